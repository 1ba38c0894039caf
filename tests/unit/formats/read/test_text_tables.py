"""Exported tables: the choice of the text column, several parts, and irregular cells."""

import pandas as pd
import pytest

from ldaviz import fit, read_corpus
from ldaviz.errors import InputError
from ldaviz.formats.read.report import AmbiguousError
from tests.support.files import SAMPLES, build_workbook, create_upload, list_cells, save_workbook

RESEARCH = SAMPLES / "research"
ABSTRACTS = pd.read_csv(RESEARCH / "abstracts-with-references.csv")


def test_abstract_outranks_longer_references():
    corpus = read_corpus(RESEARCH / "abstracts-with-references.csv")
    assert corpus.texts == ABSTRACTS["Abstract"].tolist()
    assert corpus.metadata["Year"].tolist() == [2021, 2022, 2023]


@pytest.mark.parametrize("names", [("AB", "CR"), ("Resumen", "Bibliografía")])
def test_prose_outranks_citations_under_other_names(names):
    table = ABSTRACTS.rename(columns=dict(zip(["Abstract", "References"], names, strict=True)))
    assert read_corpus(create_upload(table.to_csv(sep="\t", index=False))).column == names[0]


def test_abstract_placeholder_is_an_empty_cell():
    table = ABSTRACTS.assign(Abstract=[*ABSTRACTS["Abstract"][:2], "[No abstract available]"])
    assert len(read_corpus(create_upload(table.to_csv(), "a.csv")).texts) == 2


def test_two_similar_prose_columns_are_ambiguous():
    answers = ABSTRACTS["Abstract"].tolist()
    table = pd.DataFrame({"id": [1, 2, 3], "Liked": answers, "Disliked": answers[::-1]})
    source = create_upload(table.to_csv(index=False), "a.csv")
    with pytest.raises(AmbiguousError) as raised:
        read_corpus(source)
    assert (raised.value.argument, raised.value.options) == ("column", ("Liked", "Disliked"))
    assert read_corpus(source, column="Disliked").texts == answers[::-1]


def test_tables_with_one_header_are_concatenated():
    corpus = read_corpus(RESEARCH / "export-parts")
    assert corpus.metadata.to_dict("list") == {
        "file": ["part1.csv"] * 2 + ["part2.csv"] * 2,
        "year": [2021, 2021, 2022, 2022],
    }
    assert corpus.lines.tolist() == [2, 3, 2, 3]
    assert "from column “text” of 2 files" in str(corpus.report)


def test_parts_may_differ_in_format_case_and_column_order():
    workbook = save_workbook(build_workbook(Data=[["Text", "YEAR"], ["Dogs bark", 2022]]))
    sources = [create_upload("year;text\n2021;Cats purr", "a.csv")]
    corpus = read_corpus([*sources, create_upload(workbook.getvalue(), "b.xlsx")])
    assert (corpus.texts, list_cells(corpus)["year"]) == (
        ["Cats purr", "Dogs bark"],
        ["2021", "2022"],
    )


def test_tab_delimited_txt_parts_are_tables():
    text = ABSTRACTS.to_csv(sep="\t", index=False)
    corpus = read_corpus([create_upload(text, name) for name in ("1.txt", "2.txt")])
    assert corpus.texts == ABSTRACTS["Abstract"].tolist() * 2


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("id,text\n1,Dogs bark", "“a.csv”, “b.csv” differ in the columns “id”, “year”"),
        ("year,text\n1,Dogs,bark", "^“b.csv”: Line 2 has 3 cells"),
    ],
)
def test_invalid_part_is_named(second, message):
    sources = [create_upload("year,text\n2021,Cats purr", "a.csv"), create_upload(second, "b.csv")]
    with pytest.raises(InputError, match=message):
        read_corpus(sources)


@pytest.mark.parametrize("column", ["Venue", "Abstract"])
def test_inner_quotes_are_read_as_pandas_does(column):
    path = RESEARCH / "inner-quotes.csv"
    assert read_corpus(path, column).texts == pd.read_csv(path)[column].tolist()
    assert read_corpus(path).column == "Abstract"


def test_unclosed_quote_does_not_consume_the_next_row():
    with pytest.raises(InputError, match="Line 2 has a cell that opens with a double quote"):
        read_corpus(create_upload('id,text\n1,"Cats purr\n2,Dogs "bark" loudly\n', "a.csv"))


def test_bytes_literals_are_decoded():
    assert read_corpus(RESEARCH / "escaped-bytes.csv").texts == [
        "The café is closed… again",
        "Buses don’t run late\nTaxis cost more",
        "Rain all week 😀",
    ]


@pytest.mark.parametrize(
    "subheader",
    [
        "discrete\tstring\nclass\tmeta",
        "d\ts\nc\t",
        "cat dog\tstring\nclass\tinclude=True",
        "d\tstring\n\t",
    ],
)
def test_orange_type_and_role_rows_are_header(subheader):
    text = f"Category\tText\n{subheader}\ncat\tCats purr\ndog\tDogs bark"
    assert read_corpus(create_upload(text, "a.tab")).texts == ["Cats purr", "Dogs bark"]


def test_series_with_empty_cells_joins_back_by_index():
    frame = pd.read_csv(RESEARCH / "gaps.csv", index_col="id")
    corpus = read_corpus(frame["text"])
    assert corpus.lengths.tolist() == [3, 0, 3, 0, 3]
    assert corpus.metadata.index.equals(frame.index)
    result = fit(corpus, 2, sweeps=2)
    assert result.theta.shape == (5, 2)
    assert result.theta_frame.index.equals(frame.index)


def test_short_metadata_cells_are_stored_compactly():
    table = pd.DataFrame({f"q{n}": ["yes", "no"] * 250 for n in range(200)}).assign(
        text="Cats purr"
    )
    corpus = read_corpus(create_upload(table.to_csv(index=False), "a.csv"))
    assert len(corpus.metadata_cells) == 200
    assert corpus.nbytes < 8 * table.size
