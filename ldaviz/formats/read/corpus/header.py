"""Detection of the header rows in a table of documents."""

import re
from collections.abc import Iterable
from statistics import median

from ldaviz.errors import InputError
from ldaviz.formats.read.numerals import has_digit, is_number
from ldaviz.formats.read.report import AmbiguousError
from ldaviz.formats.read.sources import format_quoted_list
from ldaviz.formats.read.tables.column_names import HEADER_NAMES, PROSE_NAMES, normalize_name
from ldaviz.formats.read.tables.table import Table
from ldaviz.text.tokenizer import count_words

type Row = list[str]

_MIN_NUMBERED_COLUMNS = 10  # fewer cells 0, 1, 2, … could be data
_SURVEY_MARKERS = ('{"ImportId"', "Open-Ended Response")  # of Qualtrics and SurveyMonkey
# Orange writes a row of types under the names, and then a row of roles.
_ORANGE_TYPE = re.compile(r"continuous|discrete|string|text|time|[cdst]")
_ORANGE_ROLE = re.compile(r"((class|meta|ignore|weight|[cmiw]|\w+=\S+) ?)*+")


def detect_header(table: Table, height: int | None, known_names: Iterable[str] = ()) -> range:
    """Return the rows from the column names up to the first document; empty for no header.

    `height` is the number of rows above the first document, if the caller gave it.
    """
    rows, start = table.sample_rows, table.header_row
    names_to_find = HEADER_NAMES | set(map(normalize_name, known_names)) - {""}
    named = [row for row in range(start + 2) if _has_names(rows[row : row + 2], names_to_find)]
    start = named[0] if named else start
    if height is not None:
        if height >= len(table.cells):
            raise InputError(f"The table has no rows under {height:,} header rows")
        return range(max(min(start, height - 1), 0), height)
    names, body = rows[start], rows[start + 1 :]
    header = range(start, start + 1 + _count_subheader_rows(body))
    if named or len(header) > 1 or _has_numbered_columns(names):
        return header
    columns = [(name, _get_filled_cells(body, index)) for index, name in enumerate(names) if name]
    columns = [(name, cells) for name, cells in columns if cells]
    if any(is_number(name) or cells.count(name) > 1 for name, cells in columns):
        return range(0)
    if any(_is_column_name(name, cells) for name, cells in columns):
        return header
    is_short = len(columns) > 1 and max(map(count_words, names)) <= 4
    if is_short and any(_is_much_shorter(name, cells) for name, cells in columns):
        subject = f"{table.format_location(start)} ({format_quoted_list(names, 3)})"
        cause = f"{subject} may be the first document or a header row"
        raise AmbiguousError(cause, "header", (start, header.stop))
    return range(0)


def _has_names(rows: list[Row], names: set[str]) -> bool:
    """Return whether the first of `rows` has one of `names`, and is not a title over the second."""
    if not rows or names.isdisjoint(map(normalize_name, rows[0])) or _is_code(rows[0][0]):
        return False
    widths = [sum(map(bool, row)) for row in rows]
    return widths[0] > 1 or max(widths) == 1


def _has_numbered_columns(row: Row) -> bool:
    """Return whether `row` counts up from 0 or 1, as pandas labels the columns of an array."""
    numbers = [cell for cell in row if cell.isdecimal()][:_MIN_NUMBERED_COLUMNS]
    expected = list(map(str, range(_MIN_NUMBERED_COLUMNS + 1)))
    return numbers in (expected[:-1], expected[1:])


def _count_subheader_rows(body: list[Row]) -> int:
    """Count the rows that Orange or a survey tool adds, or one row of words over numbers."""
    for count, row in enumerate(body[:2], 1):
        if any(cell.startswith(_SURVEY_MARKERS) for cell in row):
            return count
    if len(body) > 1 and any(map(_ORANGE_TYPE.fullmatch, body[0])):
        if all(map(_ORANGE_ROLE.fullmatch, body[1])) and body[1] != body[0]:
            return 2
        if all(map(_ORANGE_TYPE.fullmatch, filter(None, body[0]))) and "string" in body[0]:
            return 1
    if len(body) < 3:
        return 0
    over_codes = [
        cell
        for index, cell in enumerate(body[0])
        if _is_code_column(_get_filled_cells(body[1:], index))
    ]
    return int(len(over_codes) > 1 and all(cell and not _is_code(cell) for cell in over_codes))


def _is_column_name(name: str, cells: list[str]) -> bool:
    """Return whether `name` differs in kind from the `cells` below it."""
    if _is_code_column(cells):
        return all(map(is_number, cells)) or not has_digit(name)
    if name.endswith(("?", "？", ":")):
        return 20 * sum(cell.endswith(name[-1]) for cell in cells) < len(cells)
    words = re.split("[ _]", name)
    if len(words) <= 3 and normalize_name(words[-1]) in PROSE_NAMES:  # review_text, Open answer
        return True
    is_over_categories = name not in cells and len(cells) >= 5 * len(set(cells))
    is_over_phrases = min(map(count_words, cells)) > 2 or _is_much_shorter(name, cells)
    return count_words(name) == 1 and (is_over_categories or is_over_phrases)


def _is_much_shorter(name: str, cells: list[str]) -> bool:
    return 0 < 3 * count_words(name) < median(map(count_words, cells))


def _get_filled_cells(rows: list[Row], column: int) -> list[str]:
    return [row[column] for row in rows if row[column]]


def _is_code(cell: str) -> bool:
    """Return whether `cell` is a number, a date or an identifier."""
    return has_digit(cell) and count_words(cell) <= 1


def _is_code_column(cells: list[str]) -> bool:
    return bool(cells) and all(map(_is_code, cells))
