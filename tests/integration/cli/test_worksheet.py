import csv
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from ldaviz import cli
from tests.support.rendering import parse_html

ROSTER = "id,name\n007,Student Ä\nb2,Student B\n"


@pytest.fixture(autouse=True)
def isolated_directories(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("click.get_app_dir", lambda name: str(tmp_path / "config" / name))
    monkeypatch.delenv("LDAVIZ_SECRET", raising=False)


def run_worksheet(roster, *flags):
    Path("roster.csv").write_bytes(roster.encode() if isinstance(roster, str) else roster)
    cli.main(["worksheet", "roster.csv", "--out", "homework.zip", "--force", *flags])
    return zipfile.ZipFile(io.BytesIO(Path("homework.zip").read_bytes()))


def read_key(archive):
    return list(csv.DictReader(io.StringIO(archive.read("key.csv").decode("utf-8-sig"))))


def read_answers(archive):
    return [list(row.values())[2:] for row in read_key(archive)]


def create_workbook(rows):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(file)
    return file.getvalue()


def test_rerun_with_the_stored_secret_is_identical(capsys):
    assert run_worksheet(ROSTER).fp.getvalue() == run_worksheet(ROSTER).fp.getvalue()
    secret_path = Path("config/ldaviz/worksheet-secret")
    assert str(secret_path) in capsys.readouterr().out
    assert secret_path.stat().st_mode & 0o077 == 0
    archive, secret = run_worksheet(ROSTER), secret_path.read_text().strip()
    assert read_key(run_worksheet(ROSTER, "--secret", secret)) == read_key(archive)
    assert not any(secret.encode() in archive.read(name) for name in archive.namelist())


def test_numbers_depend_only_on_the_id_and_the_secret():
    first, second = read_answers(run_worksheet(ROSTER, "--secret", "a"))
    assert first != second
    assert read_answers(run_worksheet("id\nnew\nB2\n7\n", "--secret", "a"))[1:] == [second, first]
    assert read_answers(run_worksheet(ROSTER, "--secret", "b"))[0] != first


def test_sheets_have_six_problems_and_only_the_key_has_solutions():
    archive = run_worksheet(ROSTER)
    sheet = parse_html(archive.read("sheets/001-Student-Ä.html").decode())
    key = parse_html(archive.read("key.html").decode())
    assert (len(sheet.find_all("section")), len(sheet.find_all(".solution"))) == (6, 0)
    assert "Student B" not in sheet.text
    solutions = [solution.text for solution in key.find_all(".solution")]
    values = [value for row in read_answers(archive) for value in row]
    for text, answer, tolerance in zip(solutions, values[::2], values[1::2], strict=True):
        assert text.endswith(f"Answer: {answer} ± {tolerance}")


@pytest.mark.parametrize(
    ("roster", "flags"),
    [
        ("\ufeffStudent ID;Name\r\n007;Student Ä\r\n;\r\nb2;Student B\r\n", []),
        ("Class list\n\nSurname,First name,ID\nÄ,Student,007\nB,Student,b2\n", []),
        ("NAME\tE-mail\tstudent_id\nStudent Ä\ta@example.org\t7\nStudent B\t\tb2\n", []),
        (ROSTER.encode("utf-16"), []),
        (ROSTER.replace("007", "7.0"), []),
        (
            create_workbook(
                [["Class list"], ["Id", "Name"], [7, "Student Ä"], ["b2", "Student B"]]
            ),
            [],
        ),
        (ROSTER.replace("id", "Matrikel"), ["--id-column", "matrikel"]),
    ],
    ids=["semicolons", "title", "tabs", "utf-16", "decimal-point", "workbook", "id-column"],
)
def test_roster_variants_give_the_same_sheets(roster, flags):
    archive = run_worksheet(roster, *flags)
    assert [row["name"] for row in read_key(archive)] == ["Student Ä", "Student B"]
    assert read_answers(archive) == read_answers(run_worksheet(ROSTER))


def test_names_stay_text_in_pages_file_names_and_cells():
    name = "=1+1 <b>β</b> ../../x"
    archive = run_worksheet(f"id,name\n1,{name}\n", "--notation", "blei")
    assert archive.namelist()[0] == "sheets/001-1-1-b-β-b-..-..-x.html"
    text = parse_html(archive.read("all-sheets.html").decode()).text
    assert name in text
    assert "φ" not in text
    assert read_key(archive)[0]["name"] == f"'{name}"


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("id,name\n1,A\n01,B\n", "Line 3 repeats the id “01” of line 2"),
        ("id,name\n1,A\n,B\n", "Line 3 has no id"),
        ("id,name\n1,A\n---,---\n", "Line 3 has no id"),
        ("id,name\n1.23457E+11,A\n", "rounded"),
        ("1,A\n2,B\n", "--id-column"),
        ("id,name\n", "not 0"),
        ("id\n" + "\n".join(map(str, range(2001))), "not 2,001"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_roster_is_reported_and_writes_nothing(roster, message, capsys):
    with pytest.raises(SystemExit):
        run_worksheet(roster)
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["roster.csv"]
