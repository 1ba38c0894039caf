"""The cells of a small table, with no interpretation of a header."""

from ldaviz.formats.read.sources import Source, load_source
from ldaviz.formats.read.tables.delimited import read_delimited
from ldaviz.formats.read.tables.workbooks import open_sheets, read_sheet


def read_rows(source: Source) -> list[tuple[str, list[str]]]:
    """Return the location, such as "Line 3", and the cells of each non-blank row."""
    file = load_source(source)
    table = read_sheet(open_sheets(file.data), None) if file.is_zip else read_delimited(file)
    return [(table.format_location(row), table.get_row(row)) for row in range(len(table.cells))]
