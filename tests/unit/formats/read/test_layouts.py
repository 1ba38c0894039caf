"""What a document is, which rows are a header, and the report that says so."""

import csv
import io
import pickle
import textwrap

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import read_corpus, read_labelled, read_topics
from ldaviz.errors import InputError
from ldaviz.formats.read.report import AmbiguousError, Choice, WrongReaderError
from ldaviz.formats.read.sources import SourceFile
from ldaviz.formats.read.tables.delimited import read_delimited
from tests.support.files import (
    SAMPLES,
    build_workbook,
    create_upload,
    list_cells,
    save_workbook,
)

ANSWERS = [
    "The soup was cold and the queue went round the block",
    "Fresh bread every morning and friendly staff behind the counter",
    "Portions are small but the curry is tasty and cheap",
]
A, B, C = ANSWERS


@pytest.mark.parametrize(
    ("name", "lines", "first", "unit", "header"),
    [
        ("survey-two-headers.csv", [3, 4, 5, 6], "crowded train", "row", 2),
        ("survey-three-headers.csv", [4, 5, 6, 7], "cold soup", "row", 3),
        ("question-header.csv", [2, 3, 4], "The weekly labs", "row", 1),
        ("windows-1252.csv", [2, 3], "The café serves crêpes", "row", 1),
        ("numbered-list.txt", [1, 2, 3, 4], "1.\tFarmers", "line", None),
        ("hard-wrapped.txt", [1, 5], "The miller", "paragraph", None),
    ],
)
def test_sample_file_is_read(name, lines, first, unit, header):
    data = read_corpus(SAMPLES / name)
    assert (data.lines.tolist(), data.report.unit.value) == (lines, unit)
    assert data.texts[0].startswith(first)
    assert (data.report.header and data.report.header.value) == header
    assert not {"text", "importid", "bicycle"} & set(data.vocabulary)


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        ([f"Pays,Qu'avez-vous aimé ?\nPérou,{A}\nInde,{B}\nKenya,{C}"], 1),
        ([f"Wer,Customer feedback\nAnn,{A}\nBo,{B}\nCy,{C}"], 1),
        ([f"Datum,Was war gut\n1.3.2024,{A}\n2.3.2024,{B}\n3.3.2024,{C}"], 1),
        (["What did you think of the canteen?", *ANSWERS], 1),
        (["Antwort", *ANSWERS], 1),
        (["Open answer", *ANSWERS], 1),
        (["utterance" + ",joy" * 28, *(text + ",0" * 28 for text in ANSWERS)], 1),
        (["id,score,text", "number,out of 5,as typed", *(f"1,2,{text}" for text in ANSWERS)], 2),
        (["text,score", f"{A},n/a", f"{B},2", f"{C},3"], 1),
        (["id,text,score", f",{A},", f"2,{B},2", f"3,{C},3"], 1),
        ([f"1914-2,1914,{text}" for text in ANSWERS], 0),
        ([f"Ann,{A},good", f"Bo,{B},", f"Cy,{C}"], 0),
        (["Wer, Was, Note", f"Ann, {A}, 1", f"Bo, {B}, ", f"Cy, {C}, 3"], 1),
        (["Who,Day,Why?", ",Response,Open-Ended Response", *(f"x,Mon,{a}" for a in ANSWERS)], 2),
        (ANSWERS, 0),
    ],
)
def test_header_height_is_detected(rows, header):
    data = read_corpus(create_upload("\n".join(rows), "a.csv"))
    assert (data.texts, data.report.header.value) == (ANSWERS, header)


@pytest.mark.parametrize(
    ("source", "argument", "documents"),
    [
        (SAMPLES / "no-header.csv", "header", {0: 4, 1: 3}),
        (create_upload(f"1,{A}, sadly\n2,{B}\n3,{C}", "a.csv"), "unit", {"row": 3, "line": 3}),
        (
            create_upload("a,b\nsea,1\nland,x\n3,4", "a.csv"),
            "column",
            {"Column 1": 4, "Column 2": 4},
        ),
        (create_upload(f"{A}, sadly\n{B}, too", "a.csv"), "unit", {"row": 2, "line": 2}),
    ],
)
def test_each_option_of_ambiguous_error_is_readable(source, argument, documents):
    with pytest.raises(AmbiguousError, match=f"; set {argument} to ") as raised:
        read_corpus(source)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.argument, error.options) == (argument, tuple(documents))
    for option, count in documents.items():
        assert len(read_corpus(source, **{argument: option}).texts) == count


CORPORA = sorted(
    path
    for path in SAMPLES.iterdir()
    if not path.name.startswith(("phi", "label", "tagged", "research"))
)


@pytest.mark.parametrize("path", CORPORA, ids=lambda path: path.name)
def test_reported_choices_reproduce_the_corpus(path):
    data = read_corpus(path, header=0 if path.name == "no-header.csv" else None)
    names = ("column", "header", "sheet", "unit", "language")
    choices = {name: choice for name in names if (choice := getattr(data.report, name))}
    again = read_corpus(path, **{name: choice.value for name, choice in choices.items()})
    assert (again.documents(), again.report) == (data.documents(), data.report)
    assert all(choice.value in choice.options for choice in choices.values())


def test_report_lists_each_skipped_row_type():
    rows = [["Lunch survey"], ["id", "text"], [1, A], [], [2, "..."], ["id", "text"], [3], [4, B]]
    workbook = save_workbook(build_workbook(Notes=[["See the answers"]], Answers=rows))
    report = read_corpus(workbook).report
    assert str(report) == (
        "Read 2 documents as English, one a row, from column “text” of sheet “Answers” "
        "(not “Notes”), under 2 header rows; skipped 1 row left blank, 1 row repeating the "
        "header, 2 rows with no words in that column (first: row 5)."
    )
    assert report.sheet == Choice("Answers", ("Notes", "Answers"))
    assert report.column == Choice("text", ("id", "text"))
    assert read_corpus(workbook, sheet="notes").texts == read_corpus(workbook, sheet=1).texts
    assert read_corpus(workbook, sheet=1).texts == ["See the answers"]


@given(
    st.lists(st.sampled_from([A, B, "", "...", "id,text", "7,", f'8,"{C}\n{A}"', f"9,{B}"])),
    st.sampled_from(["a.txt", "a.csv"]),
)
def test_read_and_skipped_rows_sum_to_row_count(rows, name):
    rows = ["id,text", f"1,{A}", *rows]
    text = "\n".join(rows) + "\n"
    report = read_corpus(create_upload(text, name), unit="line" if name == "a.txt" else None).report
    header = report.header.value if report.header else 0
    total = header + report.document_count + sum(skipped.count for skipped in report.skipped)
    assert total == (len(rows) if name == "a.csv" else text.count("\n"))


@pytest.mark.parametrize("between", ["\n\n", "\n \n\n"])
@pytest.mark.parametrize("width", [40, 72])
def test_wrapped_lines_are_joined_into_paragraphs(between, width):
    paragraphs = [f"{A}, {B}, and {C}.", f"{C}, and {A}, they say.", f"{B}, though {A} too."]
    wrapped = [textwrap.fill(paragraph, width) for paragraph in paragraphs]
    source = create_upload(between.join(wrapped))
    assert read_corpus(source, unit="file").texts == [between.join(wrapped)]
    assert len(read_corpus(source, unit="line").texts) == "\n".join(wrapped).count("\n") + 1
    found = read_corpus(source)
    assert found.report.unit.value == "paragraph"
    assert found.texts == wrapped


@pytest.mark.parametrize("stop", ["", "."])
def test_grouped_unwrapped_lines_are_separate_documents(stop):
    lines = [f"{text}{stop}" for text in ANSWERS * 2]
    assert read_corpus(create_upload("\n".join([*lines[:3], "", *lines[3:]]))).texts == lines


@pytest.mark.parametrize("marks", [["-", "-", "-"], ["", "a)", "b)"], ["1", "", "2"]])
def test_tab_indented_list_is_not_a_table(marks):
    lines = [f"{mark}\t{text}".strip() for mark, text in zip(marks, ANSWERS, strict=True)]
    assert read_corpus(create_upload("\n".join(lines))).texts == lines


def test_metadata_is_typed_and_aligned_with_documents():
    text = (
        "id;year;score;when;zip;size;text\n"
        f"a-1;1914;0,5;2024-03-01;007;1;{A}\nx;0;0;;0;0;\nb-2;1915;NA;2024-03-02 09:00;123;few;{B}"
    )
    expected = {
        "id": ["a-1", "b-2"],
        "year": [1914, 1915],
        "score": [0.5, None],
        "when": pd.to_datetime(["2024-03-01 00:00", "2024-03-02 09:00"]),
        "zip": ["007", "123"],
        "size": ["1", "few"],
    }
    pd.testing.assert_frame_equal(
        read_corpus(create_upload(text, "a.csv")).metadata, pd.DataFrame(expected)
    )
    assert read_corpus(ANSWERS).metadata.shape == (3, 0)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["31/01/2024", "01/02/2024"], pd.to_datetime(["2024-01-31", "2024-02-01"])),
        (
            ["1/31/2024 9:05", "2/1/2024 9:05"],
            pd.to_datetime(["2024-01-31 9:05", "2024-02-01 9:05"]),
        ),
        (["01/02/2024", "02/01/2024"], ["01/02/2024", "02/01/2024"]),
        (["1,200", "3"], ["1,200", "3"]),
    ],
)
def test_ambiguous_metadata_stays_text(cells, expected):
    text = f"when\ttext\n{cells[0]}\t{A}\n{cells[1]}\t{B}"
    assert list(read_corpus(create_upload(text)).metadata["when"]) == list(expected)


CELLS = st.lists(st.sampled_from(["a", "é", " ", ",", ";", '"', "\n", "007"])).map("".join)


@given(st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=6), st.sampled_from(",;"))
def test_cells_and_lines_match_csv_module(rows, delimiter):
    text, expected = io.StringIO(), {}
    for row in [["first"], *rows]:
        if any(map(str.strip, row)):
            expected[text.getvalue().count("\n") + 1] = [cell.strip() for cell in row]
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerow(row)
    table = read_delimited(SourceFile("", f"sep={delimiter}\n{text.getvalue()}".encode()))
    width = table.cells.shape[1]
    assert (table.lines - 1).tolist() == list(expected)
    assert table.sample_rows == [row + [""] * (width - len(row)) for row in expected.values()]


def test_unique_value_above_categories_is_a_header():
    rows = ["Party,What they said", *[f"Left,{A}", f"Right,{B}"] * 5]
    assert read_corpus(create_upload("\n".join(rows), "a.csv")).column == "What they said"


def test_unquoted_prose_is_one_column():
    lines = [f"{A}, {B}, or 1,000 more", f"{B}, and {C}", C]
    data = read_corpus(create_upload("\n".join(["Antwort", *lines]), "a.csv"))
    assert (data.texts, data.column) == (lines, "Antwort")


def test_pasted_table_may_have_empty_cells():
    data = read_corpus(create_upload(f"text\tnote\n{A}\t\n{B}\tx\n{C}\t"))
    assert (data.texts, list_cells(data)) == (ANSWERS, {"note": ["", "x", ""]})


def read_or_get_error(content, name):
    try:
        data = read_corpus(create_upload(content, name))
    except InputError as error:
        return str(error)
    return data.texts, list_cells(data), data.report


@pytest.mark.parametrize("name", ["", "a.txt"])
@pytest.mark.parametrize(
    "table",
    [
        *(pytest.param(path.read_bytes(), id=path.name) for path in sorted(SAMPLES.glob("*.csv"))),
        f'year,speech\n1990,"Well, {A}"\n1991,{B}',
        f"Jahr;Rede\n1990;{A}, ja\n1991;{B}",
        f"id, text\n1, {A}\n2, {B}",
        f"Lunch survey\n\nid,text\n1,{A}\n2,{B}\n3,{C}",
        f"n\ttext\n1.\t{A}\n2.\t{B}\n3.\t{C}",
        f"Comments\n{A}, really\n{B}\n{C}",
        f"1,{A}, sadly\n2,{B}\n3,{C}",
    ],
)
def test_pasted_table_equals_csv_file(table, name):
    assert read_or_get_error(table, name) == read_or_get_error(table, "a.csv")


@pytest.mark.parametrize(
    "lines",
    [
        [f"Well, {text}" for text in ANSWERS],
        [f"{text}," for text in ANSWERS],
        [f"Some 1,000 say {text}" for text in ANSWERS],
        [f"Text, they say, {C}", f"Yes, no, {A}", f"So, so, {B}"],
        ["student,exam", "milk,bread,jam", "tea,jam,bun,milk"],
        ["Summary", "", *ANSWERS],
    ],
)
def test_pasted_prose_is_not_a_table(lines):
    assert read_corpus(create_upload("\n".join(lines))).texts == list(filter(None, lines))


@pytest.mark.parametrize("number", ["3", "0.25", "-1e-05"])
@pytest.mark.parametrize("label", ["f{}", "{}"])
@pytest.mark.parametrize("text_index", [0, 1200, 2000])
def test_text_column_is_detected_in_wide_numeric_table(number, label, text_index):
    rows = [[label.format(n) for n in range(2000)], *([number] * 2000 for _ in ANSWERS)]
    for row, text in zip(rows, ["text", *ANSWERS], strict=True):
        row.insert(text_index, text)
    data = read_corpus(create_upload("\n".join(map(",".join, rows)), "a.csv"))
    assert (data.texts, data.column, len(data.metadata_cells)) == (ANSWERS, "text", 2000)


def test_unnamed_column_is_reported_by_number():
    assert "from column 2, with" in str(read_corpus(create_upload(f"1\t{A}\n2\t{B}")).report)


def test_comma_after_the_sample_does_not_split_column():
    lines = [A] * 150 + [f"{B}, and {C}"]
    assert read_corpus(create_upload("\n".join(lines), "a.csv")).texts == lines


def test_space_before_quoted_cell_is_ignored():
    text = f'id, text\n1, "{A}, ""sadly""" \n2,  "{B}"\n3,5" of {C}'
    assert read_corpus(create_upload(text, "a.csv")).texts == [f'{A}, "sadly"', B, f'5" of {C}']


PROSE = f'"Well," she said, "{A}\n{B}, too.\n{C}.'
TOKENS = "doc,word,topic\n1,cat,pets\n"
PHI = "topic,cat,dog\npets,3,1\n"


@pytest.mark.parametrize("name", ["", "a.csv"])
@pytest.mark.parametrize(
    ("text", "expected_reader"),
    [
        (PROSE, read_corpus),
        (f"id,year,text\n1,1990,{A}\n2,1991,{B}", read_corpus),
        ("🐶🐶🐱\n🍞🍞🐶", read_corpus),
        (TOKENS, read_labelled),
        (PHI, read_topics),
        ("cat,dog\n0.5,0.5\n0.1,0.9", read_topics),
        ("topic,term,beta\n1,cat,0.75\n1,dog,0.25", read_topics),
    ],
)
def test_wrong_reader_error_names_the_correct_reader(text, name, expected_reader):
    for read in {read_corpus, read_labelled, read_topics} - {expected_reader}:
        with pytest.raises(
            WrongReaderError, match=f"Use ldaviz.{expected_reader.__name__}"
        ) as raised:
            read(create_upload(text, name))
        assert "read_" not in str(raised.value)
        assert raised.value.reader == expected_reader.__name__


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unit": "page"}, "can be line or paragraph or file"),
        ({"unit": "line", "column": 1}, "no column to choose with the unit line"),
        ({"header": -1}, "header must be a number of rows"),
        ({"header": 3}, "no rows under 3 header rows"),
        ({"sheet": "Data"}, "no sheet to choose"),
        ({"language": "Klingon"}, "language must be one of English"),
        ({"stop_words": [1]}, "must be strings"),
    ],
)
def test_invalid_option_is_rejected(options, message):
    with pytest.raises(InputError, match=message):
        read_corpus(create_upload("\n".join(ANSWERS)), **options)
