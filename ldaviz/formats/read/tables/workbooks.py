"""The sheets of an .xlsx workbook, as tables of text.

calamine is called directly, because `pandas.read_excel` would turn #DIV/0! into an empty cell
and does not report which sheets are hidden.
"""

import io
import re
from collections.abc import Sequence
from copy import replace
from itertools import chain, zip_longest

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from ldaviz.errors import InputError
from ldaviz.formats.read.archives import list_zip_entries, pack_zip
from ldaviz.formats.read.report import Choice
from ldaviz.formats.read.sources import (
    SUPPORTED_FORMATS_ADVICE,
    check_limit,
    format_quoted_list,
    quote_text,
)
from ldaviz.formats.read.tables.table import NO_RESULT, Table, build_table

MAX_UNPACKED_MEGABYTES = 250
MAX_SHEET_CELLS = 10_000_000

type Sheets = dict[str, calamine.CalamineSheet]

# A cell with a format but no value is an empty element.
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,18})["'](?![^<>/]{0,200}+(?:/>|></))""")
_SHARED_STRING_CELL = re.compile(rb"""t=["']s["'][^<>]{0,200}+>\s*+<(?:\w+:)?v>(\d{1,9})""")
# With t="str", an empty value is the formula's result.
_UNCOMPUTED_CELL = re.compile(
    rb'<c (r="\w++")(?![^<>]*t="str"[^<>]*+><f[^<]*+(?:</f>)?<v)[^<>/]*+>'
    rb"\s*+<f\b[^<]*+(?:</f>\s*+)?(?:<v ?/>|<v></v>)?\s*+</c>"
)


def open_sheets(data: bytes) -> Sheets:
    """Return the visible, non-empty sheets by name."""
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(_prepare_workbook(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
        ]
    except calamine.CalamineError:
        raise InputError("The workbook is damaged or incomplete; save it again") from None
    if not any(sheet.end for sheet in sheets):
        raise InputError("The workbook is empty")
    return {sheet.name: sheet for sheet in sheets if sheet.end}


def read_sheet(sheets: Sheets, selector: str | int | None) -> Table:
    """Read the selected sheet, or else the first that is at least half as large as the largest."""
    if selector is None:
        sizes = {name: sheet.height * sheet.width for name, sheet in sheets.items()}
        selector = next(name for name, size in sizes.items() if 2 * size >= max(sizes.values()))
    name = list(sheets)[resolve_selector(selector, list(sheets), "sheet")]
    margin, rows = [""] * (sheets[name].start or (0, 0))[1], []
    try:
        for values in sheets[name].iter_rows(preserve_errors=True):
            rows.append([*margin, *map(_format_cell, values)])
    except BaseException as error:
        # calamine panics on some such cells. PanicException cannot be imported.
        if type(error).__name__ not in ("OverflowError", "PanicException"):
            raise
        raise InputError(
            f"Row {len(rows) + 1:,} of sheet {quote_text(name)} has a number too large for a date "
            "or a time; format its cell as a number"
        ) from None
    texts = pa.array(chain.from_iterable(zip_longest(*rows, fillvalue="")))
    table = build_table(texts, np.arange(1, len(rows) + 1))
    return replace(table, sheet=Choice(name, tuple(sheets)))


def resolve_selector(selector: str | int, names: Sequence[str], noun: str) -> int:
    """Return the index of a sheet or column, given its name in any case or its number from 1."""
    text, folded_names = str(selector).strip(), [name.strip().casefold() for name in names]
    if isinstance(selector, str) and text.casefold() in folded_names:
        return names.index(text) if text in names else folded_names.index(text.casefold())
    if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(names):
        return int(text) - 1
    options = format_quoted_list(names)
    raise InputError(f"There is no {noun} {quote_text(text)}; the {noun}s are {options}")


def _prepare_workbook(data: bytes) -> io.BytesIO:
    """Check the limits, and write `NO_RESULT` into each formula that calamine would leave empty."""
    entries = list_zip_entries(data)
    if not any(entry.name == "xl/workbook.xml" for entry in entries):
        raise InputError(
            f"The file is an archive or a document, not a workbook; {SUPPORTED_FORMATS_ADVICE}"
        )
    _check_unpacked_size(sum(entry.size for entry in entries))
    parts = {entry.name: entry.load().data for entry in entries}
    sheets = [xml for xml in parts.values() if b"sheetData" in xml]
    # A shared string is stored once, and copied into each cell that refers to it.
    sizes = dict(enumerate(map(len, parts.get("xl/sharedStrings.xml", b"").split(b"si>")[1::2])))
    references = (cell[1] for xml in sheets for cell in _SHARED_STRING_CELL.finditer(xml))
    _check_unpacked_size(sum(sizes.get(int(reference), 0) for reference in references))
    # A sheet is loaded as a dense rectangle, so one distant cell could exhaust memory.
    check_limit(
        sum(map(_count_cells, sheets)), MAX_SHEET_CELLS, "cells from A1 to the farthest one"
    )
    marked_cell = rf'<c \1 t="str"><v>{NO_RESULT}</v></c>'.encode()
    return pack_zip({name: _UNCOMPUTED_CELL.sub(marked_cell, xml) for name, xml in parts.items()})


def _check_unpacked_size(byte_count: int) -> None:
    check_limit(byte_count / 2**20, MAX_UNPACKED_MEGABYTES, "MB in the unpacked workbook")


def _count_cells(xml: bytes) -> int:
    """Return the area of the rectangle from A1 to the last filled row and column of a sheet."""
    columns, height = set(), 0
    for address in _FILLED_CELL.finditer(xml):
        columns.add(address[1].upper())
        height = max(height, int(address[2]))
    last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    return height * sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(last[::-1]))


def _format_cell(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
