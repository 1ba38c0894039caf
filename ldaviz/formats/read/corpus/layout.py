"""Dispatch of files to the reader of their type: plain documents, a table, records or counts."""

import re
from collections.abc import Sequence
from copy import replace
from pathlib import PurePosixPath

from ldaviz.errors import InputError
from ldaviz.formats.read.archives import FileEntry, find_bundle_files, load_files, load_single_file
from ldaviz.formats.read.corpus import counts
from ldaviz.formats.read.corpus.plain_text import TEXT_UNITS, read_plain_documents
from ldaviz.formats.read.corpus.raw_corpus import RawCorpus, ReadOptions
from ldaviz.formats.read.corpus.records import RECORD_PARSERS, read_record_files
from ldaviz.formats.read.corpus.structure import (
    TABLE_SUFFIXES,
    UNREAD_TYPES,
    check_unstructured,
    has_columns,
    is_table,
)
from ldaviz.formats.read.corpus.text_tables import read_text_tables
from ldaviz.formats.read.file_types import FileType, detect_file_type
from ldaviz.formats.read.report import Choice, Skipped, prefix_errors
from ldaviz.formats.read.sources import (
    SUPPORTED_FORMATS_ADVICE,
    UNSUPPORTED_SUFFIXES,
    SourceFile,
    quote_text,
)
from ldaviz.formats.read.tables.delimited import detect_delimiter, read_delimited
from ldaviz.formats.read.tables.selection import check_reader
from ldaviz.formats.read.tables.table import Table
from ldaviz.formats.read.tables.tokens import read_token_lines
from ldaviz.formats.read.tables.workbooks import open_sheets, read_sheet

type TypedFiles = dict[SourceFile, FileType]

_NOTES_FILE = re.compile(r"(read_?me|licen[cs]e|copying)(\.\w+)?", re.IGNORECASE)
_BINARY_TYPES = (FileType.BINARY, FileType.WORKBOOK, FileType.PDF, FileType.WORD)
# Files of one family are read together.
_FAMILIES = {
    FileType.TEXT: "documents",
    FileType.PDF: "documents",
    FileType.WORD: "documents",
    FileType.WORKBOOK: "tables",
    FileType.RIS: "bibliographies",
    FileType.PUBMED: "bibliographies",
    FileType.WEB_OF_SCIENCE: "bibliographies",
}


def read_files(entries: Sequence[FileEntry], options: ReadOptions) -> RawCorpus:
    if bundle := find_bundle_files(entries):
        vocabulary = list(load_single_file([bundle["vocabulary.txt"]]).iter_lines())
        return counts.from_tokens(read_token_lines(bundle["documents.txt"], vocabulary))
    if len(entries) == 1:
        file = load_single_file(entries, options.encoding)
        files = {file: _detect_type(file, options)}
    else:
        files = _select_files(entries, options)
    raw = _read_selected_files(files, options)
    names = {file.name for file in files}
    ignored = [quote_text(entry.name) for entry in entries if entry.name not in names]
    skipped = Skipped(len(ignored), "file", "of notes or of another type", *ignored[:1])
    # An e-mail declares the encoding of each of its parts.
    undecoded_types = (*_BINARY_TYPES, FileType.EMAIL)
    encodings = {str(file.encoding) for file in files if files[file] not in undecoded_types}
    report = replace(
        raw.report, encodings=tuple(sorted(encodings)), skipped=(skipped, *raw.report.skipped)
    )
    return replace(raw, report=report)


def _detect_type(file: SourceFile, options: ReadOptions) -> FileType:
    """Detect the type of `file`, unless the unit forces plain text."""
    file_type = detect_file_type(file)
    is_forced = options.unit == "line" or (
        options.unit in TEXT_UNITS and file.suffix in ("", ".txt")
    )
    return FileType.TEXT if is_forced and file_type not in _BINARY_TYPES else file_type


def _select_files(entries: Sequence[FileEntry], options: ReadOptions) -> TypedFiles:
    """Return the family with the most files; on a tie a single table, or else the most bytes."""
    candidates = [
        entry
        for entry in entries
        if (path := PurePosixPath(entry.name.lower())).suffix not in UNSUPPORTED_SUFFIXES
        and not _NOTES_FILE.fullmatch(path.name)
    ]
    families: dict[str, TypedFiles] = {}
    for file in load_files(candidates, options.encoding):
        with prefix_errors(file.name):
            file_type = _detect_type(file, options)
        family = "tables" if file.suffix in TABLE_SUFFIXES else _FAMILIES.get(file_type, file_type)
        is_other_package = file_type == FileType.WORKBOOK and file.suffix not in TABLE_SUFFIXES
        if file_type != FileType.BINARY and not is_other_package:
            families.setdefault(family, {})[file] = file_type
    if not families:
        raise InputError(f"None of the files is text; {SUPPORTED_FORMATS_ADVICE}")

    def rank_family(name: str) -> tuple[int, bool, int]:
        members = families[name]
        is_single_table = name == "tables" and len(members) == 1
        return len(members), is_single_table, sum(len(file.data) for file in members)

    largest = max(families, key=rank_family)
    if largest != "documents":
        return families[largest]
    # Among plain texts, a .txt that begins like an e-mail or a record is a plain text too.
    files = {
        file: file_type if name == "documents" else FileType.TEXT
        for name, members in families.items()
        for file, file_type in members.items()
        if name == "documents" or file.suffix in ("", ".txt")
    }
    order = {entry.name: index for index, entry in enumerate(entries)}
    return dict(sorted(files.items(), key=lambda item: order[item[0].name]))


def _read_selected_files(files: TypedFiles, options: ReadOptions) -> RawCorpus:
    first, file_type = next(iter(files.items()))
    if file_type in RECORD_PARSERS:
        return read_record_files(files, options.column)
    are_texts = set(files.values()) == {FileType.TEXT}
    may_be_counts = are_texts and options.unit in (None, "counts")
    if may_be_counts and (raw := counts.read_count_files(list(files))):
        return raw
    if len(files) == 1 and file_type in (FileType.TEXT, FileType.BINARY):
        return _read_text_file(first, options)
    if file_type == FileType.WORKBOOK or (
        options.unit not in TEXT_UNITS and _is_table_set(list(files), are_texts)
    ):
        return _read_table_files(list(files), options)
    if options.unit is None or file_type in UNREAD_TYPES:
        check_unstructured(files)
    return read_plain_documents(files, options.unit)


def _is_table_set(files: Sequence[SourceFile], are_texts: bool) -> bool:
    """Return whether `files` are tables by suffix, or texts that start with one table header."""
    if files[0].suffix in TABLE_SUFFIXES:
        return True
    return (
        are_texts
        and all(file.sample_lines[:1] == files[0].sample_lines[:1] for file in files)
        and detect_delimiter(files[0]) is not None
        and is_table(files[0])
    )


def _read_text_file(file: SourceFile, options: ReadOptions) -> RawCorpus:
    is_requested = options.column is not None or options.header or options.unit in ("row", "counts")
    if options.unit not in TEXT_UNITS and (is_requested or is_table(file)):
        table = read_delimited(file)
        if is_requested or has_columns(file, table, options.header):
            return _add_unit_option(_read_table(table, options), "line")
    files = {file: FileType.TEXT}
    if options.unit is None:
        check_reader(file, "read_corpus")
        check_unstructured(files)
    raw = read_plain_documents(files, options.unit)
    return _add_unit_option(raw, "row") if detect_delimiter(file) else raw


def _read_table_files(files: Sequence[SourceFile], options: ReadOptions) -> RawCorpus:
    tables = []
    for file in files:
        with prefix_errors(file.name if len(files) > 1 else None):
            is_workbook = file.is_zip
            table = read_sheet(open_sheets(file.data), options.sheet) if is_workbook else None
            tables.append((file.name, table or read_delimited(file)))
    if len(tables) == 1:
        return _read_table(tables[0][1], options)
    return read_text_tables(tables, options)


def _read_table(table: Table, options: ReadOptions) -> RawCorpus:
    is_unspecified = options.column is None and options.unit is None
    if is_unspecified:
        check_reader(table, "read_corpus")
    if options.unit == "counts" or (is_unspecified and counts.is_count_table(table, strict=True)):
        return counts.read_count_table(table, options.header)
    raw = read_text_tables([("", table)], options)
    return _add_unit_option(raw, "counts") if counts.is_count_table(table, strict=False) else raw


def _add_unit_option(raw: RawCorpus, unit: str) -> RawCorpus:
    choice = Choice(raw.report.unit.value, (*raw.report.unit.options, unit))
    return replace(raw, report=replace(raw.report, unit=choice))
