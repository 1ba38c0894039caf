"""Tables whose cells are delimited by commas, semicolons, tabs or |."""

import io
import re
from collections import Counter
from contextlib import suppress
from copy import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import SAMPLE_ROW_COUNT, SourceFile, check_limit
from ldaviz.formats.read.tables.table import MAX_CELLS, MEMORY_POOL, Table, build_table

MAX_COLUMNS = 1_000_001  # the words, and a column of row names

_DELIMITERS = "\t;,|"  # rarest in prose first, which breaks a tie
_DELIMITER_DECLARATION = re.compile(rb'"?sep=([\t!#-~])"?(?=\n)')  # as Excel writes it
_QUOTED_CELL = re.compile(r'"(?<![^\n\t;,| ]")(?:[^"]++|"")*+"?')
# Two control characters that do not occur in text, and are trimmed as whitespace.
_NO_DELIMITER, _END_OF_CELL = "\x1e", "\x1f"
_MAX_ARROW_COLUMNS = 2000


def read_delimited(file: SourceFile) -> Table:
    """Split `file` with Arrow, the parser of `pandas.read_csv(engine="pyarrow")`."""
    data, delimiter = file.utf8, detect_delimiter(file) or _NO_DELIMITER
    if declaration := _DELIMITER_DECLARATION.match(data):
        data, delimiter = data[declaration.end() :], declaration[1].decode()
    data = data.replace(_NO_DELIMITER.encode(), b" ").replace(_END_OF_CELL.encode(), b" ")
    data, has_quotes = _validate_quotes(data, delimiter) if b'"' in data else (data, False)
    data = data if data.endswith(b"\n") else data + b"\n"
    texts, row_count = _split_cells(data, delimiter, has_quotes)
    line_counts = np.ones(row_count, np.int32)
    if has_quotes:
        line_counts += pc.count_substring(texts, "\n").to_numpy().reshape(-1, row_count).sum(axis=0)
    return replace(build_table(texts, line_counts.cumsum() - line_counts + 1), delimiter=delimiter)


def detect_delimiter(file: SourceFile) -> str | None:
    """Return the delimiter that splits the most sampled rows into the same number of cells."""
    rows, scores = sample_unquoted_rows(file), {}
    for delimiter in _DELIMITERS:
        counts = Counter(row.count(delimiter) for row in rows if delimiter in row)
        if 3 * counts.total() > len(rows) and not _is_punctuation(delimiter, rows):
            scores[delimiter] = max(counts.values())
    return max(scores, key=scores.__getitem__, default="\t" if file.suffix == ".tsv" else None)


def sample_unquoted_rows(file: SourceFile) -> list[str]:
    """Return the first non-blank rows, with each quoted cell replaced by a dash."""
    start = b"".join(io.BytesIO(file.utf8).readlines(500_000)).decode(errors="replace")
    return list(filter(str.strip, _QUOTED_CELL.sub("-", start).split("\n")))[:SAMPLE_ROW_COUNT]


def _is_punctuation(delimiter: str, rows: list[str]) -> bool:
    """Return whether a space usually follows `delimiter` and its count varies between rows."""
    first = next(index for index, row in enumerate(rows) if delimiter in row)
    if any(" " not in cell.strip() for cell in rows[first].split(delimiter)):
        rows = rows[first:]  # the rows above a header are its title
    if delimiter not in ",;" or re.search(rf"{delimiter}\S", rows[0]):
        return False
    expected_count = rows[0].count(delimiter)
    is_regular = sum(row.count(delimiter) == expected_count > 0 for row in rows) > 0.8 * len(rows)
    text = " ".join(rows) + " "
    return not is_regular and 2 * text.count(f"{delimiter} ") > text.count(delimiter)


def _split_cells(data: bytes, delimiter: str, has_quotes: bool) -> tuple[pa.StringArray, int]:
    """Return the cells in column-major order, and the number of rows."""
    width = data.count(delimiter.encode(), 0, data.index(b"\n")) + 1
    if width < _MAX_ARROW_COLUMNS and width * data.count(b"\n") <= MAX_CELLS:
        with suppress(pa.ArrowInvalid):
            texts = _parse_csv(data, delimiter, width, has_quotes)
            return texts, len(texts) // width
    # Arrow rejects ragged rows and is slow on many columns, so it is given one cell per line.
    check_limit(data.count(delimiter.encode()), MAX_CELLS, "cells")
    cell_end = f"{_END_OF_CELL}\n"
    data = data.replace(delimiter.encode(), cell_end.encode())
    texts = _parse_csv(data, _NO_DELIMITER, 1, has_quotes)
    widths = np.diff(np.flatnonzero(~np.asarray(pc.ends_with(texts, _END_OF_CELL))), prepend=-1)
    check_limit(len(widths) * widths.max(), MAX_CELLS, "cells")
    check_limit(widths.max(), MAX_COLUMNS, "columns")
    indices = np.full((len(widths), widths.max()), len(texts), np.int32)
    indices[np.arange(widths.max()) < widths[:, None]] = np.arange(len(texts), dtype=np.int32)
    texts = pa.concat_arrays([pc.replace_substring(texts, cell_end, delimiter), pa.array([""])])
    return texts.take(indices.T.ravel()), len(widths)


def _parse_csv(data: bytes, delimiter: str, width: int, has_quotes: bool) -> pa.StringArray:
    names, quote = list(map(str, range(width))), '"' if has_quotes else False
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(column_names=names, block_size=len(data), use_threads=False),
        csv.ParseOptions(delimiter=delimiter, quote_char=quote, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        MEMORY_POOL,
    )
    return pa.concat_arrays([column.chunk(0) for column in table.columns], MEMORY_POOL)


def _validate_quotes(data: bytes, delimiter: str) -> tuple[bytes, bool]:
    """Return `data`, and whether its quotes delimit cells.

    Arrow would let an unclosed quote consume the following rows without an error.
    """
    ends = rf"\n{re.escape(delimiter)}"
    # In a TSV, a quoted line break followed by a tab means that a stray quote spans rows.
    single_row = r'(?![^"\n]*+\n[^"\t]*+\t)' if delimiter == "\t" else ""
    quoted = rf'"{single_row}(?:[^"]++|"")*+" *+(?![^{ends}])'
    if re.search(rf'"(?<=[ {ends}] ")'.encode(), data):  # a space before the quote: 1, "a, b"
        data = re.sub(rf"(?<![^{ends}]) *+({quoted})".encode(), rb"\1", data)
    # Spreadsheets quote the cells of a TSV, but most programs write its quotes literally.
    is_optional = delimiter in ("\t", _NO_DELIMITER)
    if not is_optional:
        # As in pandas, a cell may continue after its closing quote, though only on the same line.
        quoted += rf'|"(?:[^"\n]++|"")*+"[^{ends}]++'
    valid_prefix = re.match(rf'(?:[^"]++|(?<=[^{ends}])"|{quoted})*+'.encode(), data)
    end = valid_prefix.end() if valid_prefix else 0
    if end == len(data) or is_optional:
        return data, end == len(data)
    line = data.count(b"\n", 0, end) + 1
    raise InputError(
        f"Line {line:,} has a cell that opens with a double quote but does not end with one; "
        'put the whole cell in quotes, and write each one inside it as ""'
    )
