"""Tables with a document in each row. Several tables with the same header are one table."""

from collections import Counter
from collections.abc import Sequence
from copy import replace

import numpy as np
import pyarrow as pa

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus.columns import select_text_column, split_text_column
from ldaviz.formats.read.corpus.header import detect_header
from ldaviz.formats.read.corpus.raw_corpus import RawCorpus, ReadOptions
from ldaviz.formats.read.report import Choice, ReadReport, Skipped, prefix_errors
from ldaviz.formats.read.sources import MAX_LINES, check_limit, format_quoted_list
from ldaviz.formats.read.tables.table import MAX_CELLS, MAX_METADATA_COLUMNS, MEMORY_POOL, Table
from ldaviz.formats.read.tables.workbooks import resolve_selector


def read_text_tables(named_tables: Sequence[tuple[str, Table]], options: ReadOptions) -> RawCorpus:
    """Read (file name, table) pairs. Their columns may be in any order."""
    file_names, tables = zip(*named_tables, strict=True)
    error_prefixes = file_names if len(tables) > 1 else (None,)
    known_names = [options.column] if isinstance(options.column, str) else []
    bodies, header_heights = [], []
    for prefix, table in zip(error_prefixes, tables, strict=True):
        with prefix_errors(prefix):
            body, header_height = _split_header(table, options.header, known_names)
        bodies.append(body)
        header_heights.append(header_height)
        known_names = list(bodies[0].names)  # these identify the header of the later tables
    check_limit(sum(len(body.cells) for body in bodies), MAX_LINES, "rows")
    check_limit(sum(body.cells.size for body in bodies), MAX_CELLS, "cells")

    column_indices = list(map(_index_used_columns, bodies))
    for name, indices in zip(file_names, column_indices, strict=True):
        if different := sorted(indices.keys() ^ column_indices[0].keys()):
            raise InputError(
                f"The tables {format_quoted_list([file_names[0], name])} differ in the columns "
                f"{format_quoted_list(different, 3)}; open one table at a time, or give them the "
                "same header"
            )
    columns = {
        bodies[0].names[index]: _concatenate_column(bodies, column_indices, key)
        for key, index in column_indices[0].items()
    }
    if options.column is None:
        label = select_text_column(columns)
    else:
        label = bodies[0].names[resolve_selector(options.column, bodies[0].names, "column")]
        if label not in columns:
            raise InputError(f"{label} has no words or emoji")
    for prefix, body, indices in zip(error_prefixes, bodies, column_indices, strict=True):
        with prefix_errors(prefix):
            body.check_formula_results([indices[label.casefold()]])
    report = build_table_report(tables, bodies, header_heights)
    lines = np.concatenate([body.lines for body in bodies])
    row_counts = [len(body.cells) for body in bodies]
    return split_text_column(columns, label, lines, report, file_names, row_counts)


def build_table_report(
    tables: Sequence[Table], bodies: Sequence[Table], header_heights: Sequence[int]
) -> ReadReport:
    max_height = min(max(header_heights[0], 3), len(tables[0].cells) - 1)
    row_count = sum(len(table.cells) for table in tables) - sum(header_heights)
    return ReadReport(
        unit=Choice("row", ("row",)),
        sheet=tables[0].sheet,
        header=Choice(header_heights[0], tuple(range(max_height + 1))),
        position_noun="row" if tables[0].sheet else "line",
        skipped=(
            Skipped(sum(table.blank_row_count for table in tables), "row", "left blank"),
            Skipped(row_count - sum(len(b.cells) for b in bodies), "row", "repeating the header"),
        ),
    )


def _split_header(table: Table, height: int | None, known_names: list[str]) -> tuple[Table, int]:
    """Return the body with a label for each column, and the number of rows above it."""
    check_limit(table.cells.shape[1], MAX_METADATA_COLUMNS, "columns")
    header = detect_header(table, height, known_names)
    body = table.get_body(header.start, len(header)) if header else table
    return replace(body, names=_label_columns(body)), header.stop


def _label_columns(body: Table) -> list[str]:
    """Return labels that are distinct in any case: a repeated name gets its column's number."""
    names = body.names or [""] * body.cells.shape[1]
    names = [name or f"Column {number}" for number, name in enumerate(names, 1)]
    numbered = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    counts = Counter(map(str.casefold, [*names, *numbered]))
    return [
        name if counts[name.casefold()] == 1 else numbered_name
        for name, numbered_name in zip(names, numbered, strict=True)
    ]


def _index_used_columns(body: Table) -> dict[str, int]:
    """Return the index of each column that has a name or a value, by case-folded label."""
    is_filled = body.cells.any(axis=0)
    return {
        label.casefold(): index
        for index, label in enumerate(body.names)
        if is_filled[index] or label != f"Column {index + 1}"
    }


def _concatenate_column(
    bodies: Sequence[Table], column_indices: Sequence[dict[str, int]], key: str
) -> pa.StringArray:
    pairs = zip(bodies, column_indices, strict=True)
    arrays = [body.get_column_array(indices[key]) for body, indices in pairs]
    return arrays[0] if len(arrays) == 1 else pa.concat_arrays(arrays, MEMORY_POOL)
