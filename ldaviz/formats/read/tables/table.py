"""The grid of text cells that all table readers work on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from ldaviz.errors import InputError
from ldaviz.formats.read import numerals
from ldaviz.formats.read.report import Choice
from ldaviz.formats.read.sources import SAMPLE_ROW_COUNT, check_corpus_size, quote_text
from ldaviz.model.arrays import Floats, Ints

MAX_CELLS = 30_000_000
MAX_METADATA_COLUMNS = 16_384  # as in Excel
NO_RESULT = "#NO RESULT"  # the text of a workbook formula whose value was never stored
SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!")
# Arrow's default pool retains freed memory, which the rest of a server then cannot use.
MEMORY_POOL = pa.system_memory_pool()

_SAMPLE_COLUMN_COUNT = 500
# A byte-order mark appears inside a file that was concatenated from several.
_WHITESPACE = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff\u200b"


@dataclass(frozen=True, eq=False)
class Table:
    """The non-blank rows of a file or sheet."""

    cells: Ints  # (rows, columns), indices into `texts`; 0 for an empty cell
    texts: pa.StringArray  # trimmed
    lines: Ints  # the line or sheet row of each row, from 1
    blank_row_count: int
    delimiter: str = ""
    sheet: Choice[str] | None = None
    names: Sequence[str] = ()  # of the columns, in a table from `get_body`

    def get_row(self, row: int) -> list[str]:
        return list(self._take_texts(self.cells[row]).to_pylist())

    def get_column(self, column: int) -> list[str]:
        return list(self.get_column_array(column).to_pylist())

    def get_column_array(self, column: int) -> pa.StringArray:
        return self._take_texts(self.cells[:, column])

    @cached_property
    def sample_rows(self) -> list[list[str]]:
        """The first rows, in the first columns and in any later ones that contain letters."""
        rest = self.cells[self.header_row + 1 : SAMPLE_ROW_COUNT]
        rest = rest[:, _SAMPLE_COLUMN_COUNT:MAX_METADATA_COLUMNS]
        is_text = pc.match_substring_regex(self._take_texts(rest.ravel()), r"\pL\pL|[^[:ascii:]]")
        text_columns = np.flatnonzero(np.asarray(is_text).reshape(rest.shape).any(axis=0))
        columns = [
            *range(min(self.cells.shape[1], _SAMPLE_COLUMN_COUNT)),
            *(text_columns[:_SAMPLE_COLUMN_COUNT] + _SAMPLE_COLUMN_COUNT),
        ]
        cells = self.cells[:SAMPLE_ROW_COUNT, columns]
        return list(np.asarray(self._take_texts(cells.ravel())).reshape(cells.shape).tolist())

    @cached_property
    def header_row(self) -> int:
        """The first row below any title: it has the table's width, or numbers follow it."""
        widths = _measure_widths(self.cells[:SAMPLE_ROW_COUNT])
        row = int(np.argmax(widths >= np.median(widths[len(widths) // 2 :])))
        is_data = 2 * sum(map(numerals.is_number, self.get_row(row))) >= widths[row]
        return row - 1 if row and is_data and np.count_nonzero(self.cells[row - 1]) > 1 else row

    def select_rows(self, rows: slice | NDArray[np.bool_] | Ints) -> Table:
        return replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def format_location(self, row: int) -> str:
        """Return the start of an error message about `row`."""
        if self.sheet is None:
            return f"Line {self.lines[row]:,}"
        return f"Row {self.lines[row]:,} of sheet {quote_text(self.sheet.value)}"

    def get_body(self, header_row: int, header_height: int = 1) -> Table:
        """Return the rows below a header, without repeats of it. No row may be wider than it."""
        width = _measure_widths(self.cells[header_row : header_row + header_height]).max()
        names = self.get_row(header_row)[:width]
        body = self.select_rows(slice(header_row + header_height, None))._drop_repeats(names)
        if not len(body.cells):
            raise InputError(
                f"{self.format_location(header_row)} is a header with no rows under it"
            )
        for row in np.nonzero(body.cells[:, width:])[0][:1]:
            raise InputError(
                f"{body.format_location(row)} has {_measure_widths(body.cells)[row]} cells, but "
                f"the header has {width}; name every column, and quote any cell that contains "
                "the delimiter"
            )
        return replace(body, cells=body.cells[:, :width], names=names)

    def reject_cells(self, is_invalid: ArrayLike, columns: Sequence[int], template: str) -> None:
        """Raise InputError for the first invalid cell, whose text replaces {} in `template`."""
        if np.any(is_invalid):
            row, index = divmod(int(np.argmax(is_invalid)), len(columns))
            column = columns[index]
            cause = template.format(quote_text(self.get_row(row)[column]))
            location = f"{self.format_location(row)}, column {quote_text(self.names[column])}"
            raise InputError(f"{location}: {cause}")

    def check_formula_results(self, columns: Sequence[int]) -> None:
        if self.sheet:
            is_missing = np.asarray(pc.equal(self.texts, NO_RESULT))[self.cells[:, columns]]
            advice = "open the workbook in a spreadsheet, and save it again"
            self.reject_cells(is_missing, columns, f"the formula has no stored result; {advice}")

    def encode_column(self, column: int, normalize: Callable[[str], str]) -> tuple[Ints, list[str]]:
        """Return each cell as an index into the column's distinct, non-empty normalized values."""
        self.check_formula_results([column])
        text_ids = pc.unique(self.cells[:, column]).to_numpy()
        value_ids: dict[str, int] = {}
        codes = np.zeros(len(self.texts), np.int32)
        values = map(normalize, self._take_texts(text_ids).to_pylist())
        codes[text_ids] = [value_ids.setdefault(value, len(value_ids)) for value in values]
        cells = codes.take(self.cells[:, column])
        self.reject_cells(cells == value_ids.get("", -1), [column], "the cell is empty")
        return cells, list(value_ids)

    def parse_weights(self, columns: Sequence[int]) -> Floats:
        """Return non-negative numbers, (rows, columns)."""
        self.check_formula_results(columns)
        cells = self.cells[:, columns]
        self.reject_cells(cells == 0, columns, "the cell is empty; write 0 for none")
        values = self._parse_numbers(self._take_texts(cells.ravel()), columns)
        self.reject_cells(~np.isfinite(values), columns, "{} is not a number")
        self.reject_cells(values < 0, columns, "{} is negative")
        return values.reshape(cells.shape)

    def parse_counts(self, columns: Sequence[int]) -> Ints:
        values = self.parse_weights(columns)
        self.reject_cells(values != values.round(), columns, "{} is not an integer")
        return validate_counts(values)

    def _parse_numbers(self, texts: pa.StringArray, columns: Sequence[int]) -> Floats:
        # A point separates thousands only where the delimiter is a semicolon.
        ambiguous_marks = ",." if self.delimiter == ";" else ","
        if "." not in ambiguous_marks:
            with suppress(pa.ArrowInvalid):
                return np.asarray(texts.cast(pa.float64()))
        encoded = texts.dictionary_encode()
        distinct, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        decimal = numerals.detect_decimal_mark(distinct)
        if decimal is None:
            is_ambiguous = [numerals.is_ambiguous(text, ambiguous_marks) for text in distinct]
            template = "{} " + numerals.AMBIGUOUS_SEPARATOR
            self.reject_cells(np.take(is_ambiguous, codes), columns, template)
        values = [numerals.parse_number(text, decimal or ".") for text in distinct]
        return np.asarray(np.take(values, codes))

    def _drop_repeats(self, header: list[str]) -> Table:
        rows = np.arange(len(self.cells))
        for column, name in enumerate(header):
            rows = rows[np.asarray(pc.equal(self._take_texts(self.cells[rows, column]), name))]
            if not rows.size or numerals.is_number(name):  # numbers may recur as data
                return self
        return self.select_rows(np.delete(np.arange(len(self.cells)), rows))

    def _take_texts(self, text_ids: Ints) -> pa.StringArray:
        return pc.take(self.texts, text_ids, memory_pool=MEMORY_POOL)


def build_table(texts: pa.StringArray, lines: Ints) -> Table:
    """Build a table from the text of every cell, in column-major order."""
    if len(texts[:10_000].unique()) < 5_000:  # repetitive texts, such as tokens, are stored once
        encoded = pc.dictionary_encode(texts, memory_pool=MEMORY_POOL)
        texts, cells = encoded.dictionary, encoded.indices.to_numpy() + 1
    else:
        cells = np.arange(1, len(texts) + 1, dtype=np.int32)
    texts = pa.concat_arrays([pa.array([""]), pc.utf8_trim(texts, _WHITESPACE)], MEMORY_POOL)
    cells[(pc.binary_length(texts).to_numpy() == 0).take(cells)] = 0
    cells = cells.reshape(-1, len(lines)).T
    is_filled = cells.any(axis=1)
    if not is_filled.any():
        raise InputError("The file is empty")
    table = Table(cells, texts, lines, int(np.count_nonzero(~is_filled)))
    return table.select_rows(is_filled) if table.blank_row_count else table


def validate_counts(counts: Floats | Ints) -> Ints:
    check_corpus_size(counts.clip(max=1e12).sum())  # clipped to avoid overflow
    if not counts.any():
        raise InputError("The counts are all 0")
    return counts.astype(np.int64)


def _measure_widths(cells: Ints) -> Ints:
    """Return the number of columns up to the last filled cell of each row."""
    return np.asarray(cells.shape[1] - np.argmax(cells[:, ::-1] > 0, axis=1))
