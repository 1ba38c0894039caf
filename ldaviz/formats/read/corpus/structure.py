"""Detection of structure in a text file: a table, or a format that no reader knows."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import dropwhile, islice

from ldaviz.formats.read.corpus.header import detect_header
from ldaviz.formats.read.file_types import FileType
from ldaviz.formats.read.report import AmbiguousError, prefix_errors
from ldaviz.formats.read.sources import SAMPLE_ROW_COUNT, SourceFile
from ldaviz.formats.read.tables.column_names import PROSE_NAMES, normalize_name
from ldaviz.formats.read.tables.delimited import detect_delimiter, sample_unquoted_rows
from ldaviz.formats.read.tables.table import Table
from ldaviz.text.tokenizer import count_words

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx")
# The types that are recognized but not read, and what to export instead.
UNREAD_TYPES = {
    FileType.BIBTEX: "export the references as RIS or CSV",
    FileType.SUBTITLES: "convert it to a table with a row for each cue",
    FileType.CHAT: "convert it to a table with a row for each message",
}

_MIN_REGULAR_PROPORTION = 0.7  # of the rows of a table
_LIST_MARKER = re.compile(r"\s*(\(?\w{1,3}[.)]|[-*•·◦▪])\t")  # as a word processor writes it
_NUMBER_IN_PROSE = re.compile(r"(?<![^ ])[$€£]?\d+(,\d+)+(?=[ .%])")  # 1,000 people; 1,5 Liter
_LINE_PREFIX = re.compile(
    r"""\s*+(?:
      (?P<tag> </?(?!(?i:p|br|b|i|em|strong|a|span|div|li|h\d)\b)[A-Za-z?][\w:-]*[\s>/]
             | %[A-Z0-9]\s | [A-Z][A-Z0-9]{1,3}\s{1,3}-\s )
    | (?P<label> [A-Za-z][\w-]{1,19}+(?::\s|\s?=) )
    | (?P<timestamp> [\[(]?(?:\d{1,4}[./-]\d\d?[./-]\d{1,4}[\sT,]+)?\d\d?:\d\d(?::\d\d|[\])]|\s*$) )
    | (?P<brace> [{}] | "[^"]{1,40}"\s?: )
    )""",
    re.VERBOSE,
)
_MIN_STRUCTURED_LINES = 3
_MAX_SAMPLED_FILES = 20


def is_table(file: SourceFile) -> bool:
    """Return whether a text file is a table. Pasted text has no suffix, and a .txt may be one."""
    if file.suffix in TABLE_SUFFIXES:
        return True
    delimiter = detect_delimiter(file)
    if delimiter is None:
        return _is_single_column(file)
    rows = list(dropwhile(lambda row: delimiter not in row, sample_unquoted_rows(file)))
    if len(rows) > 1 and _is_prose_header(rows[0].split(delimiter)):
        return True
    return (
        _is_tab_delimited(rows) if delimiter == "\t" else _is_regularly_delimited(rows, delimiter)
    )


def has_columns(file: SourceFile, table: Table, header_height: int | None) -> bool:
    """Return False if the delimiters of a table with no header only separate single words."""
    if table.cells.shape[1] == 1 or detect_header(table, header_height):
        return True
    delimiter = table.delimiter
    if delimiter in ",;" and any(f"{delimiter} " in row for row in sample_unquoted_rows(file)):
        cause = f"The file has no header, so “{delimiter}” may separate cells or belong to a text"
        raise AmbiguousError(cause, "unit", ("row", "line"))
    cells = (cell for row in table.sample_rows for cell in row)
    return any(cell.isdecimal() or count_words(cell) > 1 for cell in cells)


def check_unstructured(files: Mapping[SourceFile, FileType]) -> None:
    """Raise AmbiguousError if reading `files` as prose would count their syntax as words."""
    causes = {}
    for file, file_type in islice(files.items(), _MAX_SAMPLED_FILES):
        if file_type in UNREAD_TYPES:
            causes[file.name] = f"This is {file_type}, which is not read; {UNREAD_TYPES[file_type]}"
        elif file_type == FileType.TEXT and (prefix := _detect_line_prefix(file.sample_lines)):
            causes[file.name] = (
                f"Most lines begin with a {prefix}, so this is a structured format that no reader "
                "knows; export it as CSV or JSON"
            )
    if 2 * len(causes) > min(len(files), _MAX_SAMPLED_FILES):
        name, cause = next(iter(causes.items()))
        allows_whole_files = len(files) > 1 and UNREAD_TYPES.keys().isdisjoint(files.values())
        units = ("file", "line") if allows_whole_files else ("line",)
        with prefix_errors(name if len(files) > 1 else None):
            raise AmbiguousError(f"{cause}, or read it as plain text", "unit", units)


def _detect_line_prefix(lines: list[str]) -> str | None:
    """Return the most frequent kind of prefix, if most of `lines` have one."""
    matches = list(filter(None, map(_LINE_PREFIX.match, lines)))
    # A label that never recurs is the first word of a sentence, as in a glossary.
    label_counts = Counter(match["label"] for match in matches)
    kinds = Counter(m.lastgroup for m in matches if not m["label"] or label_counts[m["label"]] > 1)
    is_structured = kinds.total() >= _MIN_STRUCTURED_LINES and 2 * kinds.total() > len(lines)
    return kinds.most_common(1)[0][0] if is_structured else None


def _is_single_column(file: SourceFile) -> bool:
    """Return whether a name such as “Comments” heads the lines. An article has blank lines."""
    lines = (
        "\n".join(map(str.strip, islice(file.iter_lines(), SAMPLE_ROW_COUNT))).strip().split("\n")
    )
    return len(lines) > 2 and all(lines) and _is_prose_header(lines[:1])


def _is_prose_header(cells: list[str]) -> bool:
    has_prose_name = not PROSE_NAMES.isdisjoint(map(normalize_name, cells))
    return has_prose_name and max(map(count_words, cells)) <= 2


def _is_tab_delimited(rows: list[str]) -> bool:
    tabbed = [row for row in rows if "\t" in row and not _LIST_MARKER.match(row)]
    inner_tab_count = sum("\t" in row.strip() for row in tabbed)
    return inner_tab_count > 1 and len(tabbed) > _MIN_REGULAR_PROPORTION * len(rows)


def _is_regularly_delimited(rows: list[str], delimiter: str) -> bool:
    """Return whether most rows have the same number of delimiters with no space after them."""
    pattern = re.compile(rf"{re.escape(delimiter)}(?! )")
    stripped = (_NUMBER_IN_PROSE.sub("", row) for row in rows)
    # A trailing delimiter is no evidence, because a line of verse may have one.
    counts = Counter(
        len(pattern.findall(row)) for row in stripped if pattern.search(row.rstrip(delimiter))
    )
    regular_count = max(counts.values(), default=0)
    return regular_count > 1 and regular_count > _MIN_REGULAR_PROPORTION * len(rows)
