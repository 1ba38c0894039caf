"""Selection of the table in a file, and detection of a file that is meant for another reader."""

import re
from collections.abc import Callable
from contextlib import suppress

from ldaviz.errors import InputError
from ldaviz.formats.read.file_types import FileType, detect_file_type
from ldaviz.formats.read.numerals import is_number, parse_number
from ldaviz.formats.read.report import AmbiguousError, ReaderName, WrongReaderError
from ldaviz.formats.read.sources import SourceFile
from ldaviz.formats.read.tables.column_names import (
    DOC_NAMES,
    HEADER_NAMES,
    TOPIC_NAMES,
    WORD_NAMES,
    find_column,
    normalize_name,
)
from ldaviz.formats.read.tables.delimited import read_delimited
from ldaviz.formats.read.tables.table import Table
from ldaviz.formats.read.tables.workbooks import open_sheets, read_sheet
from ldaviz.text.tokenizer import count_words

_CONTENTS = {
    "read_corpus": "plain text",
    "read_labelled": "labelled tokens",
    "read_topics": "a φ table",
}
_REQUIREMENTS = {
    "read_corpus": "Plain text needs documents as lines, files or a column of a table",
    "read_labelled": "Labelled tokens need the columns doc, word and topic",
    "read_topics": "A φ table needs a header of words and a row of weights for each topic",
}
_CELL_DELIMITER = re.compile(r"[\t|]|[,;](?! )")
_MAX_TITLE_ROWS = 10
_SAMPLE_HEIGHT, _SAMPLE_WIDTH = 2 * _MAX_TITLE_ROWS, 100


def parse_single_table[Result](
    file: SourceFile, sheet: str | int | None, parse: Callable[[Table], Result], reader: ReaderName
) -> Result:
    """Apply `parse` to the table in `file`. Raise AmbiguousError if several sheets parse."""
    file_type = detect_file_type(file)
    if file_type not in (FileType.TEXT, FileType.WORKBOOK, FileType.BINARY):
        raise InputError(f"This is {file_type}, not CSV, TSV or .xlsx. {_REQUIREMENTS[reader]}")
    if sheet is not None and not file.is_zip:
        raise InputError("There is no sheet to choose in a file that is not a workbook")
    sheets = open_sheets(file.data) if file.is_zip else {}
    table = read_sheet(sheets, sheet) if sheets else None
    try:
        result = parse(table or read_delimited(file))
    except InputError:
        check_reader(table or file, reader)
        raise
    valid_sheets = []
    for name in sheets if sheet is None and len(sheets) > 1 else ():
        with suppress(InputError):
            candidate = read_sheet(sheets, name)
            parse(candidate)
            # A sheet of notes, with a column of labels and one of numbers, also parses as φ.
            if candidate.cells.any(axis=0).sum() > 2:
                valid_sheets.append(name)
    if len(valid_sheets) > 1:
        raise AmbiguousError("Several sheets hold such a table", "sheet", tuple(valid_sheets))
    return result


def check_reader(source: SourceFile | Table, reader: ReaderName) -> None:
    """Raise WrongReaderError if `source` is clearly input for a reader other than `reader`."""
    if isinstance(source, Table):
        rows = source.sample_rows[:_SAMPLE_HEIGHT]
    else:  # split without regard to quotes, which may be what the reader failed on
        rows = [
            [
                cell.strip('" ')
                for cell in _CELL_DELIMITER.split(line, _SAMPLE_WIDTH)[:_SAMPLE_WIDTH]
            ]
            for line in source.sample_lines[:_SAMPLE_HEIGHT]
        ]
    detected = _detect_reader(rows)
    if detected and detected != reader:
        message = f"This looks like {_CONTENTS[detected]}. {_REQUIREMENTS[reader]}"
        raise WrongReaderError(message, detected) from None


def _detect_reader(rows: list[list[str]]) -> ReaderName | None:
    prose_rows = [row for row in rows if max(map(count_words, row)) > min(len(row), 2)]
    if prose_rows and 2 * len(prose_rows) >= len(rows):
        return "read_corpus"
    for index, header in enumerate(rows[:-1][:_MAX_TITLE_ROWS]):
        body = rows[index + 1 :]
        values = [parse_number(cell) for row in body for cell in row[1:] if cell]
        if len(header) > 1 and values and all(value >= 0 for value in values):
            # A numeric table may also hold counts, θ, or documents with their scores.
            corner = normalize_name(header[0])
            has_fractions = not all(map(float.is_integer, values))
            has_doc_names = corner in HEADER_NAMES or any(count_words(row[0]) > 1 for row in body)
            is_phi = corner in TOPIC_NAMES or (has_fractions and not has_doc_names)
            return "read_topics" if is_phi else None
        has_word = find_column(header, WORD_NAMES) is not None
        if has_word and find_column(header, (*TOPIC_NAMES, "label")) is not None:
            if find_column(header, DOC_NAMES) is not None:
                return "read_labelled"
            return "read_topics" if is_number(body[0][-1]) else None
    return None
