"""What the three readers share: sources, encodings, workbooks and limits."""

import datetime
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ldaviz import read_corpus
from ldaviz.errors import InputError
from ldaviz.formats.read import sources
from ldaviz.formats.read.labelled import read_labelled
from ldaviz.formats.read.topics import read_topics
from tests.support.files import (
    build_workbook,
    build_zip,
    create_upload,
    list_cells,
    save_workbook,
    unpack_zip,
)

READERS = [read_topics, read_labelled, read_corpus]
TOKENS = "doc,word,topic\n1,🐟,sea\n1,café,land\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_path_and_stream_can_be_read_repeatedly(tmp_path, encoding):
    path = tmp_path / "tokens.csv"
    path.write_text(TOKENS, encoding)
    with path.open("rb") as file:
        for source in (path, str(path), file, file):
            assert read_labelled(source).vocabulary == ("🐟", "café")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "The café’s soup was cold – “not worth £5”, said the naïve critic"),
        ("mac_roman", "Le café est très bon à Noël, près de l'église"),
        ("cp1251", "Кошка спит на окне, а собака лает во дворе"),
        ("cp932", "私は昨日東京の図書館で本を読みました。"),
        ("gbk", "我们的学生都喜欢音乐，但是银行提高了利率。"),
    ],
)
def test_legacy_encoding_is_detected_and_reported(encoding, text):
    data = read_corpus(create_upload(text.encode(encoding)))
    assert data.texts == [text]
    assert text.encode(encoding).decode(*data.report.encodings) == text


def test_invalid_source_is_rejected(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*missing"):
        read_corpus(tmp_path / "missing.txt")
    with pytest.raises(InputError, match="binary mode"):
        read_corpus(io.StringIO("a b"))


def test_workbook_cells_are_text_and_small_sheet_is_skipped():
    rows = [["Title"], [], [None, "doc", "word", "topic"], [None, 1, "007", 1], [None, 1, 7, 1.0]]
    data = read_labelled(
        save_workbook(build_workbook(Notes=[["See data"]], Data=[*rows, [None, 2, True, 1]]))
    )
    assert (data.vocabulary, data.names) == (("007", "7", "TRUE"), ("1",))
    assert read_topics(save_workbook(build_workbook(Phi=[["a", "b"], [1, 3]]))).phi.tolist() == [
        [0.25, 0.75]
    ]
    assert read_corpus(
        save_workbook(build_workbook(Docs=[["text"], ["🐟🐟"], ["🐘"]]))
    ).lengths.tolist() == [
        2,
        1,
    ]


@pytest.mark.parametrize("cell", [datetime.date(2020, 1, 2), "#DIV/0!"])
def test_invalid_cell_error_names_sheet_and_row(cell):
    with pytest.raises(InputError, match=r"Row 3 of sheet “Phi”, column “b”: .* is not a number"):
        read_topics(save_workbook(build_workbook(Phi=[[], ["a", "b"], [1, cell]])))


def test_uncomputed_formula_is_rejected_except_in_metadata():
    workbook = save_workbook(
        build_workbook(Docs=[["id", "text"], ["=1+1", "cats purr"], [2, "=B2"]])
    )
    with pytest.raises(
        InputError, match="Row 3 of sheet “Docs”, column “text”: the formula has no"
    ):
        read_corpus(workbook)
    workbook = save_workbook(build_workbook(Docs=[["id", "text"], ["=1+1", "cats purr"]]))
    assert list_cells(read_corpus(workbook)) == {"id": ["#NO RESULT"]}
    with pytest.raises(InputError, match="Row 2 of sheet “Phi”, column “b”: the formula"):
        read_topics(save_workbook(build_workbook(Phi=[["a", "b"], [1, "=A2"]])))
    with pytest.raises(InputError, match="Row 2 of sheet “Z”, column “topic”: the formula"):
        read_labelled(save_workbook(build_workbook(Z=[["doc", "word", "topic"], [1, "a", "=A2"]])))


@pytest.mark.parametrize(("value", "number_format"), [(1e20, "[h]:mm:ss"), (-1e20, "yyyy-mm-dd")])
def test_date_overflow_error_names_row(value, number_format):
    workbook = build_workbook(Docs=[[], ["text", "when"], ["cats purr", value]])
    workbook["Docs"]["B3"].number_format = number_format
    with pytest.raises(InputError, match="Row 3 of sheet “Docs” has a number too large for a date"):
        read_corpus(save_workbook(workbook))


def test_two_parsable_sheets_are_ambiguous():
    header = ["doc", "word", "topic"]
    sheets = {"A": [header, [1, "a", 1], [1, "b", 1]], "B": [header, [1, "c", 1]]}
    workbook = save_workbook(build_workbook(**sheets, Key=[["topic", "name"], [1, "sea"]]))
    with pytest.raises(InputError, match=r"set sheet to one of “A”, “B”$"):
        read_labelled(workbook)
    assert read_labelled(workbook, sheet="B").vocabulary == ("c",)
    with pytest.raises(InputError, match="no sheet “C”; the sheets are “A”, “B”, “Key”"):
        read_labelled(workbook, sheet="C")


def test_distant_cell_is_rejected_unless_only_formatted():
    workbook = build_workbook(Phi=[["a", "b"], [1, 3]])
    workbook["Phi"]["ZZ20000"].number_format = "0.0"
    assert read_topics(save_workbook(workbook)).vocabulary == ("a", "b")
    workbook["Phi"]["ZZ20000"] = "stray"
    with pytest.raises(InputError, match="more than 10,000,000 cells from A1"):
        read_topics(save_workbook(workbook))


def test_workbook_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr("ldaviz.formats.read.tables.workbooks.MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(InputError, match="more than 1 MB in the unpacked workbook"):
        read_corpus(
            save_workbook(build_workbook(Docs=[[f"{row}" + "a" * 30_000] for row in range(40)]))
        )


def test_shared_string_counts_once_per_cell(monkeypatch):
    monkeypatch.setattr("ldaviz.formats.read.tables.workbooks.MAX_UNPACKED_MEGABYTES", 1)
    parts = unpack_zip(save_workbook(build_workbook(Docs=[[0]] * 40)))
    sheet = "xl/worksheets/sheet2.xml"
    parts[sheet] = parts[sheet].replace(b't="n"', b't="s"')
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'sea ' * 7000}</t></si></sst>"
    with pytest.raises(InputError, match="more than 1 MB in the unpacked workbook"):
        read_corpus(create_upload(build_zip(parts)))


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty|no words"),
        (b"%PDF-1.7", "PDF is damaged|a PDF file, not CSV"),
        (b"\xd0\xcf\x11\xe0", "not text"),
        (b"a,b\0\n" + b"1,2\n" * 100, "not text"),
        (b"abc\0\0\1", "not text"),
        (build_zip({"mimetype": "epub"}), "not a workbook"),
        (build_zip({"xl/workbook.xml": "<a"}), "damaged"),
        (build_zip({"xl/workbook.xml": "<a/>"})[:40], "damaged"),
        ("🐶,🐱\n".encode() + "café,c\n".encode("cp1252"), "Line 2 is not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_is_rejected(read, data, message):
    with pytest.raises(InputError, match=message):
        read(io.BytesIO(data))


@pytest.mark.parametrize("read", READERS)
def test_unsupported_suffix_is_rejected(read):
    with pytest.raises(InputError, match=r"\.rtf files are not supported"):
        read(create_upload(r"{\rtf1 cats purr}", "a.rtf"))


def test_byte_and_line_counts_are_limited():
    with pytest.raises(InputError, match="larger than 50 MB"):
        read_corpus(io.BytesIO(b"a" * (sources.MAX_BYTES + 1)))
    with pytest.raises(InputError, match="more than 6,000,000 lines"):
        read_corpus(io.BytesIO(b"\n" * (sources.MAX_LINES + 1)))


@pytest.mark.parametrize(("read", "text"), [(read_labelled, TOKENS), (read_corpus, "sea\nland")])
def test_token_limit_is_exact(monkeypatch, read, text):
    monkeypatch.setattr(sources, "MAX_TOKENS", 2)
    assert len(read(io.BytesIO(text.encode())).words) == 2
    monkeypatch.setattr(sources, "MAX_TOKENS", 1)
    with pytest.raises(InputError, match="more than 1 tokens"):
        read(io.BytesIO(text.encode()))


FRAGMENTS = [
    *',,;\t\n\n\n" _',
    "doc,word,topic\n",
    "text",
    "topic",
    "Total",
    "1",
    "0.5",
    "a b",
    "🐟",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=3, max_size=25).map("".join))
def test_arbitrary_csv_gives_valid_result_or_input_error(text):
    source = io.BytesIO(text.encode())
    source.name = "any.csv"
    for read in READERS:
        try:
            vocabulary = read(source).vocabulary
        except InputError as error:
            message = str(error)
        else:
            assert len(set(vocabulary)) == len(vocabulary) > 0
            continue
        assert message.startswith(("Line ", "The ", "Column ", "No column ", "This looks like "))
