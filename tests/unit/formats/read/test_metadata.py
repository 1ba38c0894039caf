"""Type inference for metadata: dates, numbers and missing values."""

import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ldaviz import read_corpus
from tests.support.files import SAMPLES, create_upload


def read_column(cells, name="value"):
    """Return the parsed column, and the report."""
    rows = [f"{name}\ttext", *(f"{cell}\tCats purr" for cell in cells)]
    corpus = read_corpus(create_upload("\n".join(rows), "a.tsv"))
    return corpus.metadata[name], str(corpus.report)


def test_sample_date_formats_agree():
    metadata = read_corpus(SAMPLES / "research" / "dates.csv").metadata
    expected = pd.to_datetime(["2023-01-14 09:15", "2023-02-20 09:15", "2023-03-25 09:15"])
    for label in ("offset", "us_short", "epoch"):
        assert metadata[label].tolist() == expected.tolist()
    for label in ("written", "compact"):
        assert metadata[label].tolist() == expected.normalize().tolist()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2021-03-14T01:05:09.250+02:00", "2021-03-13 23:05:09.25"),
        ("2021/03/14 9:05:00 PM GMT+1", "2021-03-14 20:05"),
        ("3/14/21 12:05 am", "2021-03-14 00:05"),
        ("14/03/2021 12:05 p.m.", "2021-03-14 12:05"),
        ("04.03.21", "2021-03-04"),
        ("14-Mar-21", "2021-03-14"),
        ("Sunday, March 14th, 2021 at 9:05", "2021-03-14 09:05"),
        ("Sept. 4, 2021", "2021-09-04"),
        ("2021-03", "2021-03-01"),
        ("March 2021", "2021-03-01"),
        ("2021 Mar", "2021-03-01"),
        ("20210314", "2021-03-14"),
        ("Sun Mar 14 09:05:00 +0000 2021", "2021-03-14 09:05"),
        ("Sun, 14 Mar 2021 09:05:00 -0530 (X)", "2021-03-14 14:35"),
        ("44269.5", "2021-03-14 12:00"),
        ("1615712700000", "2021-03-14 09:05"),
    ],
)
def test_date_format_is_parsed(cell, expected):
    assert read_column([cell, ""], "date")[0].tolist() == [pd.Timestamp(expected), pd.NaT]


@settings(max_examples=25)
@given(
    st.lists(
        st.datetimes(datetime.datetime(1970, 1, 1), datetime.datetime(2060, 1, 1)), max_size=4
    ),
    st.sampled_from(["%m/%d/%y %I:%M %p", "%d/%m/%Y %H:%M", "%B %d, %Y %H:%M", "%Y-%m-%d %H:%M"]),
)
def test_formatted_dates_round_trip(dates, date_format):
    dates = [datetime.datetime(2021, 3, 14), *(d.replace(second=0, microsecond=0) for d in dates)]
    assert read_column([date.strftime(date_format) for date in dates])[0].tolist() == dates


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("salary", ["44269", "45000"], [44269, 45000]),
        ("candidate", ["44269", "45000"], [44269, 45000]),
        ("id", ["20210314", "20210315"], [20210314, 20210315]),
        ("pmid", ["20210314", "20219999"], [20210314, 20219999]),
        ("version", ["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        ("season", ["2011-12", "2012-13"], ["2011-12", "2012-13"]),
        ("answer_code", ["may", "now"], ["may", "now"]),
        ("rating", [*"12345" * 8, "5+"], [*"12345" * 8, "5+"]),
    ],
)
def test_other_values_are_not_dates(name, cells, expected):
    assert read_column(cells, name)[0].tolist() == expected


@pytest.mark.parametrize("cells", [["01/02/2024", "03/04/2024"], ["21-03-14", "21-03-15"]])
def test_ambiguous_date_order_stays_text_and_is_reported(cells):
    values, report = read_column(cells)
    assert values.tolist() == cells
    assert "“value” stays text, because the order of" in report
    assert f"“{cells[0]}” is ambiguous" in report


@pytest.mark.parametrize("marker", ["n.d.", "unknown", "#DIV/0!", "in press"])
@pytest.mark.parametrize("cells", [["1990", "2001"], ["1990-03-14", "2001-09-04"]])
def test_marker_among_years_or_dates_is_missing_and_reported(cells, marker):
    values, report = read_column([cells[0], marker, cells[1]])
    assert values.isna().tolist() == [False, True, False]
    assert values.dropna().tolist() == read_column(cells)[0].tolist()
    assert f"Column “value” has 1 missing value (“{marker}”)." in report


def test_marker_in_text_column_is_a_category():
    values, report = read_column(["left", "unknown", "right"])
    assert (values.tolist(), "missing" in report) == (["left", "unknown", "right"], False)
