import os
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

import pytest

from ldaviz import cli, generate
from ldaviz.cli import serve
from ldaviz.formats.write.bundle import write_bundle
from ldaviz.formats.write.writers import FORMATS
from ldaviz.scenes.scene import Scene

ROOT = Path(__file__).parents[3]
ENDLESS = ["--docs", "1000000000"]
requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.fixture
def run_command(capsysbinary, tmp_path, monkeypatch):
    """Run the command in a temporary directory, and return (status, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)
    Path("phi.csv").write_text("name,cat,New York,dog\npets,3,0,1\ncity,0,1,0\n")
    Path("tokens.csv").write_text("doc,word,topic\n1,a,x\n1,b,y\n1,a,x\n2,b,x\n")

    def run_command(line):
        status = 0
        try:
            cli.main(line.split())
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        return status, out.decode(), err.decode()

    return run_command


@contextmanager
def start_generate(*flags, python=(), **streams):
    command = [sys.executable, *python, "-m", "ldaviz", "generate", *map(str, flags)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def generate_text(**arguments):
    return "".join(" ".join(words) + "\n" for words in generate(**arguments).documents())


PHI = {"phi": [[3, 0, 1], [0, 1, 0]], "vocabulary": ["cat", "New_York", "dog"]}
LIKE = {"n_docs": 2, "vocabulary": ["a", "b"], "alpha": [3, 1], "beta": [[2, 1], [0, 1]], "xi": 2}
BOOK = {"n_docs": 10, "n_topics": 2, "vocabulary": list("📕📘📗"), "alpha": 1, "beta": 1, "xi": 10}


@pytest.mark.parametrize(
    ("flags", "arguments"),
    [
        ("", {}),
        ("--out -", {}),
        (
            "--docs 6000 --topics 30 --vocabulary 150 --alpha 0.001 --beta 500 --xi 0.5 --seed 9",
            dict(n_docs=6000, n_topics=30, vocabulary=150, alpha=0.001, beta=500, xi=0.5, seed=9),  # noqa: C408
        ),
        ("--model 1 --xi 7", Scene(model=1, xi=7).to_arguments()),
        ("--model 3 --topics 25 --vocabulary 200", Scene(model=3, k=25, v=200).to_arguments()),
        ("--scene /full-lda?preset=book", BOOK),
        ("--scene /full-lda?preset=book --docs 100 --alpha 2", BOOK | {"n_docs": 100, "alpha": 2}),
        ("--scene /fixed-mixtures?k=4 --model 4", {"n_topics": 4}),
        ("--scene words=🐟 --vocabulary 120", {"vocabulary": 120}),
        ("--scene k=2&view=" + "x" * 5000, {"n_topics": 2}),
        ("--phi phi.csv --alpha 2", PHI | {"alpha": 2}),
        ("--phi phi.csv --model 2", PHI | {"theta": [1, 1]}),
        ("--like tokens.csv", LIKE),
        ("--like tokens.csv --docs 50 --alpha 1", LIKE | {"n_docs": 50, "alpha": 1}),
    ],
    ids=lambda value: value[:50] if isinstance(value, str) else "",
)
def test_command_output_matches_python_api(run_command, flags, arguments):
    assert run_command(f"generate {flags}") == (0, generate_text(**arguments), "")


@pytest.mark.parametrize("name", FORMATS)
def test_exported_zip_and_its_scene_reproduce_the_bytes(run_command, name):
    scene = Scene(model=2, xi=2, phi=((1, 2, 3),), theta=(5, 1))
    download = write_bundle(scene, generate(**scene.to_arguments()), name)
    Path("download.zip").write_bytes(download)
    zipfile.ZipFile("download.zip").extractall("download")
    documents = f"documents{FORMATS[name].suffix}"

    assert run_command(f"generate --scene download.zip --out {documents}") == (0, "", "")
    for file in FORMATS[name].get_writers(documents):
        assert Path(file).read_bytes() == Path("download", file).read_bytes()
    _, out, _ = run_command(f"generate --scene download/scene.json --format {name}")
    assert out.encode() == Path(documents).read_bytes()
    run_command(f"generate --scene download.zip --format {name} --out again.zip")
    assert Path("again.zip").read_bytes() == download


@pytest.mark.parametrize(
    ("flags", "has_scene"),
    [("--phi phi.csv", True), ("--topics 21", False), ("--like tokens.csv", False)],
)
def test_zip_has_scene_only_if_it_reproduces_the_corpus(run_command, flags, has_scene):
    run_command(f"generate {flags} --out a.zip")
    text = zipfile.ZipFile("a.zip").read("documents.txt").decode()
    failure = (1, "", "ldaviz: a.zip: this zip holds no scene.json\n")
    assert run_command(f"generate {flags}") == (0, text, "")
    assert run_command("generate --scene a.zip") == ((0, text, "") if has_scene else failure)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("generat", "no command 'generat'"),
        ("generate --dogs 3", "No such option"),
        ("generate --docs 0", "'--docs'"),
        ("generate --alpha 0,5", "'--alpha'"),
        ("generate --alpha nan", "alpha"),
        ("generate --format xml", "'--format'"),
        ("generate --topics 10000 --vocabulary 2000000 --model 3", "the limit is"),
        ("generate --topics 500 --model 3", "no 500 different topics"),
        ("generate --model 3 --beta 1", "--beta has no effect in model 3"),
        ("generate --scene /varying-length --alpha 1", "--alpha has no effect in model 2"),
        ("generate --model 1 --xi 2.5", "--xi must be a whole number"),
        ("generate --phi phi.csv --topics 2", "--topics has no effect"),
        ("generate --phi phi.csv --model 4", "--phi has no effect in model 4"),
        ("generate --like tokens.csv --vocabulary 5", "--vocabulary has no effect"),
        ("generate --like tokens.csv --model 3", "--model has no effect"),
        ("generate --force", "--force has no effect"),
        ("generate --scene k=2 --phi phi.csv", "only one of"),
        ("generate --scene k=0&xi=%0A", "k must be"),
        ("generate --scene missing.json", "neither a file nor a link"),
        ("generate --scene phi.csv", "not a scene file"),
        ("generate --phi missing.csv", "does not exist"),
        ("generate --like phi.csv", "no column named"),
        ("generate --out missing/a.txt", "no directory missing"),
        ("generate --out .", "is a directory"),
        ("generate --out phi.csv", "phi.csv exists already"),
    ],
)
def test_error_is_one_line_and_writes_nothing(run_command, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = run_command(line)
    assert (bool(status), out, err.count("\n")) == (True, "", 1)
    assert message in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_vocabulary_file_is_overwritten_only_with_force(run_command):
    Path("a.ldac.vocab").write_text("mine")
    assert "a.ldac.vocab exists already" in run_command("generate --out a.ldac")[2]
    assert (Path("a.ldac").exists(), Path("a.ldac.vocab").read_text()) == (False, "mine")
    assert run_command("generate --out a.ldac --force") == (0, "", "")
    assert Path("a.ldac.vocab").read_text("utf-8").split() == list(generate().vocabulary)


@requires_posix
def test_named_pipe_is_written_and_not_replaced(run_command):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert run_command("generate --docs 2 --out pipe") == (0, "", "")
        assert pipe.read().decode() == generate_text(n_docs=2)


@requires_posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_interrupted_run_leaves_no_file(name, tmp_path):
    signal_number = getattr(signal, name)
    # A shell's background job would pass on an ignored SIGINT.
    default_handler = {"preexec_fn": lambda: signal.signal(signal_number, signal.SIG_DFL)}
    with start_generate(*ENDLESS, "--out", tmp_path / "a.ldac", **default_handler) as process:
        while not any(path.stat().st_size > 1000 for path in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal_number)
        assert process.wait(30) == 128 + signal_number
        assert b"Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())


def test_closed_pipe_is_silent():
    with start_generate(*ENDLESS) as process:
        assert process.stdout.readline().decode() == generate_text(n_docs=1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait(30)) == (b"", 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_full_disk_error_is_one_line():
    with Path("/dev/full").open("wb") as full, start_generate("--docs", 1, stdout=full) as process:
        message = b"ldaviz: cannot write standard output: No space left on device\n"
        assert (process.stderr.read(), process.wait(30)) == (message, 1)


@requires_posix
def test_terminal_shows_progress():
    import termios

    primary, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with (
        start_generate(stderr=terminal) as process,
        os.fdopen(primary, "rb", buffering=0) as output,
    ):
        os.close(terminal)
        assert b"% |" in output.read(1000)
        assert process.stdout.read().decode() == generate_text()


def test_generate_loads_no_heavy_library():
    with start_generate("--docs", 1, python=["-X", "importtime"]) as process:
        lines = process.communicate()[1].decode().splitlines()
    modules = {line.rpartition("|")[2].strip() for line in lines}
    assert "ldaviz.cli" in modules
    assert not modules & {"streamlit", "plotly", "pandas", "numba"}


def test_help_and_version(run_command, monkeypatch):
    assert "ldaviz generate --help" in run_command("--help")[1]
    assert "--scene LINK_OR_FILE" in run_command("generate -h")[1]
    monkeypatch.setattr(metadata, "version", {"ldaviz": "1.2.3"}.get)
    assert run_command("--version") == (0, "ldaviz 1.2.3\n", "")


def test_flags_pass_through_to_streamlit(run_command, monkeypatch):
    served = []
    monkeypatch.setattr(
        "streamlit.web.cli._main_run",
        lambda script, args, flag_options: served.append((script, flag_options["server_port"])),
    )
    assert run_command("--server.port 8600") == (0, "", "")
    assert served == [(str(ROOT / "app.py"), 8600)]
    status, _, err = run_command("--server.prot 8600")
    assert (status, err.count("\n")) == (2, 1)


def test_installed_package_serves_its_bundled_app(tmp_path, monkeypatch):
    script = tmp_path / "dashboard" / "app.py"
    script.parent.mkdir()
    script.touch()
    monkeypatch.setattr(serve, "__file__", str(tmp_path / "cli" / "serve.py"))
    assert serve.find_app_path() == script
