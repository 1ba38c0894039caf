"""A class roster: each student's id and name, from a table as a spreadsheet saves it."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import regex

from ldaviz.errors import InputError
from ldaviz.formats.cells import unescape_cell
from ldaviz.formats.read.rows import read_rows

MAX_STUDENTS = 2000
_MAX_ROSTER_BYTES = 2_000_000
_MAX_TITLE_ROWS = 10
# Patterns of normalized column names, in order of preference.
_ID_PATTERNS = (
    r"(student|matric\w*|candidate|sis user) ?(id|no|nr|number)|id ?number",
    r"id",
    r"(net|user|login) ?id|user ?name|login",
    r"e ?mail( address)?",
)
_NAME_PATTERNS = (
    r"(first|given) ?names?|forenames?",
    r"((full|student) ?)?name|student",
    r"(last|family) ?name|surname",
)


class Student(NamedTuple):
    id: str
    name: str  # "" if the roster has none

    @property
    def key(self) -> str:
        """The id without what a spreadsheet or a typist changes: case, leading zeros, and .0."""
        text = " ".join(unicodedata.normalize("NFKC", self.id).casefold().split())
        number = regex.fullmatch(r"0*(\d+)(?:[.,]0+)?", text)
        return number[1] if number else text


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    """Read the students of a CSV file or a workbook, in order.

    The id is in `id_column`, or else in a column with a usual name, or else it is the name.
    """
    if path.stat().st_size > _MAX_ROSTER_BYTES:
        raise InputError(f"a roster can be at most {_MAX_ROSTER_BYTES // 10**6} MB")
    rows = read_rows(path)
    id_patterns = [regex.escape(_normalize_name(id_column))] if id_column else _ID_PATTERNS
    header_index = _find_header([cells for _, cells in rows], id_patterns, id_column)
    header = rows[header_index][1]
    id_columns = _find_columns(header, id_patterns)[:1]
    name_columns = _find_columns(header, _NAME_PATTERNS)
    body = [(location, cells) for location, cells in rows[header_index + 1 :] if cells != header]
    if not 0 < len(body) <= MAX_STUDENTS:
        raise InputError(f"a roster needs 1 to {MAX_STUDENTS:,} students, not {len(body):,}")
    students, locations = [], dict[str, str]()
    for location, cells in body:
        name = _join_cells(cells, name_columns)
        student = Student(_join_cells(cells, id_columns), name) if id_columns else Student(name, "")
        if not regex.search(r"\w", student.id):
            raise InputError(f"{location} has no id; add one, or delete the row")
        if regex.fullmatch(r"\d[.,]\d+E\+\d+", student.id):
            raise InputError(
                f"{location} has the id {student.id}, which a spreadsheet has rounded; "
                "format the column as text, and save it again"
            )
        if (earlier := locations.setdefault(student.key, location)) != location:
            raise InputError(f"{location} repeats the id “{student.id}” of {earlier.lower()}")
        students.append(student)
    return students


def _find_header(rows: list[list[str]], id_patterns: Sequence[str], id_column: str | None) -> int:
    for patterns in [id_patterns] if id_column else [id_patterns, _NAME_PATTERNS]:
        for index, cells in enumerate(rows[:_MAX_TITLE_ROWS]):
            if _find_columns(cells, patterns):
                return index
    if id_column:
        raise InputError(f"no column is named “{id_column}”")
    raise InputError("no column is named “id” or “name”; add a header, or pass --id-column")


def _find_columns(header: Sequence[str], patterns: Sequence[str]) -> list[int]:
    """Return the indices of the columns that match, in the order of `patterns`."""
    names = list(map(_normalize_name, header))
    return [
        index
        for pattern in patterns
        for index, name in enumerate(names)
        if regex.fullmatch(pattern, name)
    ]


def _normalize_name(column_name: str) -> str:
    return " ".join(regex.findall(r"[^\W_]+", column_name.casefold()))


def _join_cells(cells: Sequence[str], columns: Sequence[int]) -> str:
    return " ".join(" ".join(unescape_cell(cells[index]) for index in columns).split())
