"""Type inference for the columns beside the documents: numbers, dates or text."""

import re
from collections.abc import Callable, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ldaviz.formats.read import numerals
from ldaviz.formats.read.corpus import dates
from ldaviz.formats.read.corpus.columns import sample_cells
from ldaviz.formats.read.report import format_count
from ldaviz.formats.read.sources import format_quoted_list, quote_text
from ldaviz.formats.read.tables.table import SPREADSHEET_ERRORS
from ldaviz.model.arrays import Ints
from ldaviz.text.pruning import Mask

_MISSING_WORDS = "NA N/A n.a. NaN NaT null none unknown undated n.d. n.d nd s.d. - – — ? .".split()
_MISSING_MARKERS = {
    *_MISSING_WORDS,
    *(recase(word) for word in _MISSING_WORDS for recase in (str.lower, str.upper, str.title)),
    *SPREADSHEET_ERRORS,
}
_BLANK_CELLS = {"", *_MISSING_MARKERS}
_IDENTIFIER = re.compile(r"[-+]?0\d.*|\+.*|\d{16,}|.*/.*")  # 007, +4412, a tweet's id, 3/5
_YEAR = re.compile(r"(1\d|20)\d\d(\.0)?", re.ASCII)
# In a column of years or dates, this proportion of other values counts as missing.
_MAX_INVALID_PROPORTION = 0.05
_SAMPLE_SIZE, _MAX_NOTES = 20, 3


class _ParsedColumn(NamedTuple):
    values: pd.Series | None  # None if the column stays text
    note: str = ""


def parse_metadata(columns: Mapping[str, pa.StringArray], index: pd.Index) -> pd.DataFrame:
    """Return `columns` with their inferred types. An empty cell is a missing value."""
    frame = {}
    for label, cells in columns.items():
        values = _parse_column(label, cells).values
        if values is None:
            values = pd.Series(pc.if_else(pc.equal(cells, ""), None, cells), dtype="str")
        frame[label] = values
    return pd.DataFrame(frame, pd.RangeIndex(len(index))).set_axis(index)


def describe_metadata(columns: Mapping[str, pa.StringArray]) -> list[str]:
    """Return sentences on the values that count as missing, and on ambiguous dates."""
    temporal = [label for label in columns if _is_typical(columns[label], _is_year_or_date)]
    numeric_with_markers = (
        label
        for label, cells in columns.items()
        if _is_typical(cells, numerals.is_number) and _match_cells(cells, _MISSING_MARKERS).any()
    )
    labels = dict.fromkeys([*temporal, *numeric_with_markers])
    all_notes = (_parse_column(label, columns[label]).note for label in labels)
    notes = list(islice(filter(None, all_notes), _MAX_NOTES + 1))
    if len(notes) > _MAX_NOTES:
        notes[-1] = "Further columns have such values."
    return notes


def _parse_column(label: str, cells: pa.StringArray) -> _ParsedColumn:
    """Parse each distinct cell once."""
    if not _is_typical(cells, lambda cell: numerals.is_number(cell) or dates.has_date_shape(cell)):
        return _ParsedColumn(None)
    encoded = cells.dictionary_encode()
    distinct, codes = encoded.dictionary, encoded.indices.to_numpy()
    counts = np.bincount(codes, minlength=len(distinct))
    is_known = ~_match_cells(distinct, _BLANK_CELLS)
    values, note = _parse_values(label, distinct.filter(is_known).to_pylist(), counts[is_known])
    if values is None:
        return _ParsedColumn(None, note)
    values = values.set_axis(np.flatnonzero(is_known)).reindex(range(len(distinct)))
    is_missing = values.isna().to_numpy() & ~_match_cells(distinct, {""})
    if is_missing.any():
        subject = format_count(int(counts[is_missing].sum()), "missing value")
        examples = format_quoted_list(distinct.filter(is_missing).to_pylist(), 3)
        note = f"Column {quote_text(label)} has {subject} ({examples})."
    return _ParsedColumn(values.take(codes).reset_index(drop=True), note)


def _parse_values(label: str, texts: list[str], counts: Ints) -> _ParsedColumn:
    """Parse distinct `texts`, each of which fills `counts` cells, as numbers or else as dates."""
    if (numbers := _parse_numbers(label, texts, counts)) is not None:
        return _ParsedColumn(numbers)
    reading, *alternatives = dates.parse_dates(texts, counts)
    if not _is_mostly_valid(reading.notna().to_numpy(), counts):
        return _ParsedColumn(None)
    if not alternatives:
        return _ParsedColumn(reading)
    example = texts[int(np.argmax(reading.notna() & (reading != alternatives[0])))]
    note = (
        f"Column {quote_text(label)} stays text, because the order of day, month and year in "
        f"{quote_text(example)} is ambiguous; write dates as 2024-03-14."
    )
    return _ParsedColumn(None, note)


def _parse_numbers(label: str, texts: list[str], counts: Ints) -> pd.Series | None:
    """Return numbers, or the dates that they encode, or None if `texts` could be misread."""
    if not all(map(numerals.is_number, texts)):
        is_year = np.array([bool(_YEAR.fullmatch(text)) for text in texts])
        if not _is_mostly_valid(is_year, counts):
            return None
        return pd.to_numeric(pd.Series(texts).where(is_year))
    if any(map(_IDENTIFIER.fullmatch, texts)):
        return None
    decimal = numerals.detect_decimal_mark(texts)
    if decimal is None and any(map(numerals.is_ambiguous, texts)):
        return None
    numbers = pd.Series([numerals.parse_number(text, decimal or ".") for text in texts])
    if (timestamps := dates.decode_numeric_dates(label, numbers)) is not None:
        return timestamps
    is_integral = (numbers.abs() < 2**53).all() and (numbers == numbers.round()).all()
    return numbers.astype(np.int64) if is_integral else numbers


def _is_typical(cells: pa.StringArray, predicate: Callable[[str], bool]) -> bool:
    """Return whether most of a sample of the non-missing `cells` satisfy `predicate`."""
    sample = [cell for cell in sample_cells(cells, _SAMPLE_SIZE) if cell not in _BLANK_CELLS]
    if len(sample) < _SAMPLE_SIZE // 2:  # the column is short or sparse
        sample = sample_cells(cells.filter(~_match_cells(cells, _BLANK_CELLS)), _SAMPLE_SIZE)
    return 2 * sum(map(predicate, sample)) > len(sample)


def _match_cells(cells: pa.StringArray, values: set[str]) -> Mask:
    return np.asarray(pc.is_in(cells, pa.array(values)))


def _is_year_or_date(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell)) or dates.has_date_shape(cell)


def _is_mostly_valid(is_valid: Mask, counts: Ints) -> bool:
    """Allow a few invalid cells, or a single one among three or more."""
    invalid_count, total = int(counts[~is_valid].sum()), int(counts.sum())
    return invalid_count <= max(_MAX_INVALID_PROPORTION * total, 1 if total > 2 else 0)
