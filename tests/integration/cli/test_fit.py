"""The command `ldaviz fit`."""

import gc
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from ldaviz import cli
from tests.support.your_data import FIRST_LETTERS, LETTERS, extract_zip, upload_file


@pytest.fixture
def run_fit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("letters.csv").write_bytes(FIRST_LETTERS)

    def run_fit(line, *arguments):
        try:
            cli.main(["fit", *line.split(), *arguments])
        except SystemExit as stop:
            return stop.code, capsys.readouterr()
        return 0, capsys.readouterr()

    return run_fit


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        ("--header 1", {}),
        (
            "--method variational --stem --phrases --min-doc-count 3",
            {"method": "variational", "stem": 1, "phrases": 1, "min_doc_count": 3},
        ),
    ],
)
def test_command_writes_the_same_zip_as_the_page(run_fit, flags, change):
    status, output = run_fit(
        f"letters.csv --topics 4 --drop Editor,left --seed 1 --stability --out r.zip {flags}"
    )
    assert (status, output.out.count("stability"), output.err[:17]) == (0, 4, "Read 40 documents")
    page = upload_file(FIRST_LETTERS, "letters.csv")
    page = page.apply_change(topics=4, drop="editor,left", seed=1, known="", **change)
    assert extract_zip(Path("r.zip").read_bytes()) == extract_zip(page.download().data)


def test_command_imports_no_screen_or_server(run_fit):
    code = (
        "import sys, ldaviz.cli; ldaviz.cli.main(['fit', 'letters.csv', '--out', 'r.zip']); "
        "sys.exit(bool({'ldaviz.screens', 'ldaviz.ui', 'ldaviz.server'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_garbage_collection_is_disabled_only_during_the_command(run_fit, monkeypatch):
    states = set()
    monkeypatch.setattr("click.echo", lambda *_, **__: states.add(gc.isenabled()))
    run_fit("letters.csv")
    assert (states, gc.isenabled()) == ({False}, True)


def test_saved_fit_reopens_zipped_or_not_and_keeps_its_names_in_a_refit(run_fit, monkeypatch):
    page = upload_file(LETTERS).apply_change(topics=8).apply_change(name_2="mine")
    Path("work.zip").write_bytes(page.download().data)
    zipfile.ZipFile("work.zip").extractall("work")
    monkeypatch.setattr("ldaviz.formats.read.sources.MAX_BYTES", 1000)
    assert run_fit("work.zip")[1].out == run_fit("work")[1].out != ""
    assert "mine: " in run_fit("work.zip --topics 9")[1].out
    assert "cannot be read with other options" in run_fit("work.zip --stem")[1].err


def test_choose_k_prints_the_scores_and_fits_the_chosen_k(run_fit):
    Path("letters.csv").write_bytes(LETTERS)
    table, topics = run_fit("letters.csv --choose-k")[1].out.split("\n\n")
    assert table.split()[:5] == ["k", "score", "perplexity", "coherence", "exclusivity"]
    assert "Chose K = 8" in table
    assert len(topics.splitlines()) == 8


def test_classify_prints_theta_and_the_unknown_words(run_fit):
    Path("letters.csv").write_bytes(LETTERS)
    output = run_fit("letters.csv --topics 8", "--classify", "The herring, cod and zebras")[1].out
    count, unknown, top_topic, *_ = output.partition("\n\n")[2].splitlines()
    assert (count, unknown) == ("New document: 2 known tokens", "Unknown words: zebras")
    assert "90% interval" in top_topic
    assert "herring" in top_topic


def test_encoding_flag_decodes_the_file(run_fit):
    Path("a.txt").write_bytes("šola knjižnica\nšola mačka".encode("iso-8859-2"))
    assert "šola" in run_fit("a.txt --topics 1 --encoding iso-8859-2")[1].out


def test_output_inside_the_input_directory_is_not_read(run_fit):
    status, output = run_fit(". --out r.zip")
    assert (status, output.err[:17]) == (0, "Read 40 documents")


def test_unwritable_output_is_reported_before_reading(run_fit, monkeypatch):
    open_path = Path.open

    def reject_writes(path, mode="r", *arguments, **options):
        if "x" in mode:
            raise PermissionError(13, "Permission denied", str(path))
        return open_path(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", reject_writes)
    status, output = run_fit("letters.csv --out r.zip")
    assert (status, output.err) == (1, "ldaviz: cannot write r.zip: Permission denied\n")


@pytest.mark.parametrize(
    ("line", "expected_status", "message"),
    [
        ("letters.csv --out letters.csv", 2, "must name a .zip"),
        ("letters.csv --out old.zip", 1, "--force"),
        ("letters.csv --topics 101", 2, "1<=x<=100"),
        ("letters.csv --topics 3 --choose-k", 2, "exclude each other"),
        ("letters.csv --column nowhere --out r.zip", 1, "no column “nowhere”"),
        ("letters.csv --encoding nonsense", 1, "nonsense"),
        ("missing.csv", 2, "does not exist"),
        ("two.csv", 1, "(with --column)"),
    ],
)
def test_error_names_its_cause_and_nothing_is_written(run_fit, line, expected_status, message):
    Path("old.zip").write_bytes(b"old")
    Path("two.csv").write_text("a,b\nsea,1\nland,x\n3,4")
    contents = {path: path.read_bytes() for path in Path().iterdir()}
    status, output = run_fit(line)
    assert status == expected_status
    assert message in output.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == contents
