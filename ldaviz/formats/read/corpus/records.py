"""Files of records with named fields: JSON, bibliographic records and e-mail."""

from collections.abc import Callable, Iterator, Mapping
from copy import replace

import numpy as np

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus import bibliographies, emails, json_records
from ldaviz.formats.read.corpus.columns import select_text_column, split_text_column
from ldaviz.formats.read.corpus.raw_corpus import (
    RawCorpus,
    Record,
    remove_surrogates,
    to_string_array,
)
from ldaviz.formats.read.file_types import FileType
from ldaviz.formats.read.report import Choice, ReadReport, prefix_errors
from ldaviz.formats.read.sources import SourceFile, check_limit
from ldaviz.formats.read.tables.table import MAX_CELLS, MAX_METADATA_COLUMNS
from ldaviz.formats.read.tables.workbooks import resolve_selector

MAX_RECORDS = 1_000_000
RECORD_PARSERS: dict[FileType, Callable[[SourceFile], Iterator[Record]]] = {
    FileType.JSON: json_records.parse_json,
    FileType.RIS: bibliographies.parse_ris,
    FileType.PUBMED: bibliographies.parse_pubmed,
    FileType.WEB_OF_SCIENCE: bibliographies.parse_web_of_science,
    FileType.EMAIL: emails.parse_emails,
}


def read_record_files(files: Mapping[SourceFile, FileType], column: str | int | None) -> RawCorpus:
    """Read one document per record, with a column for each field that any record has."""
    cells: dict[str, list[str]] = {}
    row_count, record_counts = 0, []
    for file, file_type in files.items():
        first_row = row_count
        with prefix_errors(file.name if len(files) > 1 else None):
            for record in RECORD_PARSERS[file_type](file):
                _append_record(cells, record, row_count)
                row_count += 1
        record_counts.append(row_count - first_row)
    if not cells:
        raise InputError(f"This is {file_type} with no records")
    columns = {
        remove_surrogates(label): to_string_array(values + [""] * (row_count - len(values)))
        for label, values in cells.items()
    }
    is_bibliography = bibliographies.TEXT_FIELD in columns
    if column is not None:
        label = list(columns)[resolve_selector(column, list(columns), "column")]
    else:
        label = bibliographies.TEXT_FIELD if is_bibliography else select_text_column(columns)
    report = ReadReport(Choice("record", ("record", "line")), position_noun="record")
    file_names = [file.name for file in files]
    numbers = np.concatenate([np.arange(1, count + 1) for count in record_counts])
    raw = split_text_column(columns, label, numbers, report, file_names, record_counts)
    if not is_bibliography:
        return raw
    redundant = (bibliographies.TEXT_FIELD, "abstract")
    metadata = {name: cells for name, cells in raw.metadata_cells.items() if name not in redundant}
    return replace(raw, metadata_cells=metadata)


def _append_record(cells: dict[str, list[str]], record: Record, row: int) -> None:
    for label, value in record.items():
        values = cells.setdefault(label, [])
        if len(values) < row:
            values.extend([""] * (row - len(values)))
        values.append(value)
    check_limit(row + 1, MAX_RECORDS, "records")
    check_limit(len(cells), MAX_METADATA_COLUMNS, "distinct fields")
    check_limit((row + 1) * len(cells), MAX_CELLS, "cells (records × distinct fields)")
