"""The columns of a saved fit's tables: formula escaping, and parsing against a schema."""

import io
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ldaviz.errors import InputError
from ldaviz.formats.read.archives import FileEntry
from ldaviz.formats.read.sources import quote_text

# Both allow leading apostrophes, so that escaping is reversible.
_FORMULA_PATTERN = r"(?s)^'*[=+\-@\t\r]."
_NUMBER_PATTERN = r"^'*[+-][\d.,]+([eE][+-]?\d+)?%?$"


def escape_formulas(cells: pa.Array) -> pa.Array:
    """Prefix an apostrophe to the `cells` that a spreadsheet would evaluate, and to no others."""
    is_formula = _match_formulas(cells)
    if not is_formula.true_count:
        return cells
    return pc.if_else(is_formula, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def unescape_formulas(cells: pa.Array) -> pa.Array:
    is_escaped = pc.and_(_match_formulas(cells), pc.starts_with(cells, "'"))
    if not is_escaped.true_count:
        return cells
    return pc.if_else(is_escaped, pc.utf8_slice_codeunits(cells, 1), cells)


def read_columns(entry: FileEntry, schema: Sequence[tuple[str, pa.DataType]]) -> list[pa.Array]:
    """Parse a CSV whose headings start with the words in `schema`, in that order."""
    data = entry.load().data
    column_types = {str(index): data_type for index, (_, data_type) in enumerate(schema)}
    try:
        header = pd.read_csv(io.BytesIO(data), header=None, nrows=1, dtype=str, na_filter=False)
        _check_headings(header.iloc[0].tolist(), [prefix for prefix, _ in schema])
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(
                use_threads=False,
                block_size=len(data) + 1,  # one block, since a cell can hold an entire book
                column_names=list(column_types),
                skip_rows_after_names=1,
            ),
            csv.ParseOptions(newlines_in_values=True),
            csv.ConvertOptions(column_types=column_types),
            pa.system_memory_pool(),
        )
    except ValueError as error:  # the base of pandas's and Arrow's parse errors
        raise InputError(f"{entry.name}: {error}") from None
    return [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        for column in table.columns
    ]


def _match_formulas(cells: pa.Array) -> pa.BooleanArray:
    return pc.and_not(
        pc.match_substring_regex(cells, _FORMULA_PATTERN),
        pc.match_substring_regex(cells, _NUMBER_PATTERN),
    )


def _check_headings(headings: Sequence[str], prefixes: Sequence[str]) -> None:
    """Detect moved columns, which would otherwise swap two topics silently."""
    if len(headings) != len(prefixes):
        raise InputError(
            f"expected {len(prefixes):,} comma-separated columns, got {len(headings):,}"
        )
    for number, (heading, prefix) in enumerate(zip(headings, prefixes, strict=True), 1):
        actual, expected = (text.lstrip("'").casefold().split() for text in (heading, prefix))
        if actual[: len(expected)] != expected:
            raise InputError(f"column {number:,} should be {quote_text(prefix)}")
