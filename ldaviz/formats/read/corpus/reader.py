"""`read_corpus`: from files or strings to a preprocessed corpus."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import replace
from itertools import compress
from numbers import Integral
from pathlib import Path

import numpy as np
import pandas as pd

from ldaviz.errors import InputError
from ldaviz.formats.read.archives import list_files
from ldaviz.formats.read.corpus.layout import read_files
from ldaviz.formats.read.corpus.metadata import describe_metadata
from ldaviz.formats.read.corpus.raw_corpus import FILE_COLUMN, RawCorpus, ReadOptions
from ldaviz.formats.read.documents import Documents
from ldaviz.formats.read.report import Choice, ReadReport, Skipped, format_count
from ldaviz.formats.read.sources import (
    MAX_LINES,
    Readable,
    Source,
    check_byte_count,
    check_corpus_size,
    check_limit,
    check_unfiltered_size,
    format_quoted_list,
    quote_text,
)
from ldaviz.model.validation import validate_boolean, validate_integer
from ldaviz.text.languages import LANGUAGES, parse_languages
from ldaviz.text.pipeline import (
    NoWordsError,
    PreprocessedCorpus,
    PreprocessingOptions,
    preprocess_counts,
    preprocess_texts,
)
from ldaviz.text.preprocessing import validate_texts
from ldaviz.text.pruning import Mask

_FILE_NAME = re.compile(r"[^\n]{1,500}\.(txt|csv|tsv|md|xlsx|pdf|docx|jsonl?|ris|eml)", re.I)
_ESCAPED_BYTES = re.compile(r"(?:[ -\[\]-~]++|\\x[0-9a-f]{2}|\\[nrt\\'])*+")


def read_corpus(
    source: Source | Iterable[Source],
    column: str | int | None = None,
    *,
    header: int | None = None,
    sheet: str | int | None = None,
    unit: str | None = None,
    encoding: str | None = None,
    language: str | Iterable[str] | None = None,
    stop_words: str | Iterable[str] | None = None,
    keep_all: bool = False,
    phrases: bool = False,
    stem: bool = False,
    min_doc_count: int | None = None,
) -> Documents:
    """Read documents and preprocess them for fitting.

    An argument left as None is detected, and the result's ``report`` gives its value.

    Parameters
    ----------
    source : path, binary file, or iterable of those or of str
        Plain text, a table, JSON, PDF, Word, bibliographic records, e-mail, word counts, or a
        directory or zip of them. In a list or a pandas Series, each string is a document.
    column : str or int, optional
        The column that holds the texts, by name or by number from 1.
    header : int, optional
        The number of rows above the first document of a table.
    sheet : str or int, optional
        The sheet of a workbook, by name or by number from 1.
    unit : {"line", "paragraph", "page", "file", "row", "record", "counts"}, optional
        What one document is. ``"line"`` reads any text file as plain lines.
    encoding : str, optional
        The character set of text files, such as ``"iso-8859-2"``.
    language : str or iterable of str, optional
        The languages whose stop words are dropped, such as ``"German"`` or ``["de", "fr"]``.
    stop_words : str or iterable of str, optional
        More words to drop, as for `Documents.without`.
    keep_all : bool, default False
        Drop only what `stop_words` and `min_doc_count` specify.
    phrases : bool, default False
        Merge frequent pairs of words, such as "united states", into one token.
    stem : bool, default False
        Merge words with the same Snowball stem into the most frequent of them.
    min_doc_count : int, optional
        Drop words that occur in fewer documents. The default is from 1 to 5, by corpus size.

    Returns
    -------
    Documents
        D documents over V words; ``counts()`` has shape (D, V).

    Raises
    ------
    InputError
        If the source cannot be read. Its subclass `AmbiguousError` names an argument to set.
    """
    if not (header is None or (isinstance(header, Integral) and header >= 0)):
        raise InputError(f"header must be a number of rows, 0 for none; not {header!r}")
    if min_doc_count is not None:
        min_doc_count = validate_integer("min_doc_count", min_doc_count, 1, MAX_LINES)
    preprocessing_options = PreprocessingOptions(
        languages=() if language is None else parse_languages(language),
        keep_all=bool(keep_all),
        phrases=validate_boolean("phrases", phrases),
        stem=validate_boolean("stem", stem),
        min_doc_count=min_doc_count,
    )
    read_options = ReadOptions(column, header, sheet, unit, encoding)
    raw = _read_source(source, read_options)
    _check_options_applied(read_options, raw.report)
    documents = _build_documents(raw, preprocessing_options)
    if stop_words is not None:
        documents = documents.without(stop_words)
    check_corpus_size(len(documents.words))
    return documents


def _read_source(source: Source | Iterable[Source], options: ReadOptions) -> RawCorpus:
    if isinstance(source, str | os.PathLike) and Path(f"{source}.vocab").is_file():
        return read_files(list_files([source, f"{source}.vocab"]), options)
    if isinstance(source, str | os.PathLike | Readable):
        return read_files(list_files([source]), options)
    is_table = getattr(source, "ndim", 1) > 1
    if is_table or isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(
            "source must be a path, a file opened in binary mode, a list of those, or a list of "
            "strings such as one column of a table"
        )
    items = list(source)
    if items and all(isinstance(item, os.PathLike | Readable) for item in items):
        return read_files(list_files(items), options)
    check_limit(len(items), MAX_LINES, "strings")
    texts = validate_texts(items)
    check_byte_count(sum(map(len, texts)), "The strings together are")
    if texts and all(map(_FILE_NAME.fullmatch, texts)):
        raise InputError("The strings look like file names; give each as a pathlib.Path")
    report = ReadReport(Choice("string", ("string",)))
    doc_index = source.index if isinstance(source, pd.Series) else None
    return RawCorpus(texts, np.arange(1, len(texts) + 1), report, doc_index=doc_index)


def _check_options_applied(options: ReadOptions, report: ReadReport) -> None:
    if options.unit not in (None, report.unit.value):
        units = " or ".join(report.unit.options)
        raise InputError(f"The unit of these documents can be {units}, not {options.unit}")
    for name in ("column", "sheet", "header"):
        if getattr(options, name) and not getattr(report, name):
            raise InputError(f"There is no {name} to choose with the unit {report.unit.value}")


def _build_documents(raw: RawCorpus, options: PreprocessingOptions) -> Documents:
    if raw.tokens:
        corpus = preprocess_counts(raw.tokens, options)
    else:
        raw = replace(raw, texts=list(map(_decode_bytes_literal, raw.texts)))
        try:
            corpus = preprocess_texts(raw.texts, options, check_unfiltered_size)
        except NoWordsError:
            if column := raw.report.column:
                raise InputError(
                    f"Column {quote_text(column.value)} has no words or emoji"
                ) from None
            raise
    lengths = corpus.tokens.lengths
    # Counts and strings keep their empty rows, so that results align with the source by position.
    if raw.report.unit.value not in ("counts", "string") and not corpus.has_words.all():
        raw, lengths = _drop_wordless_texts(raw, corpus.has_words), lengths[corpus.has_words]
        corpus = replace(corpus, has_words=corpus.has_words[corpus.has_words])
    language = " and ".join(corpus.preprocessing.languages)
    report = replace(
        raw.report,
        document_count=len(lengths),
        language=Choice(language, tuple(dict.fromkeys([*LANGUAGES, language])))
        if language
        else None,
        skipped=tuple(entry for entry in raw.report.skipped if entry.count),
        notes=(*_describe_preprocessing(corpus, options), *describe_metadata(raw.metadata_cells)),
    )
    return Documents(
        corpus.tokens.vocabulary,
        corpus.tokens.words,
        lengths,
        texts=raw.texts,
        lines=raw.lines,
        report=report,
        metadata_cells=raw.metadata_cells,
        preprocessing=corpus.preprocessing,
        dropped=corpus.dropped,
        word_forms=corpus.word_forms,
        doc_index=raw.doc_index,
    )


def _decode_bytes_literal(text: str) -> str:
    r"""Decode b'caf\xc3\xa9', which Python writes when a script saves bytes as text."""
    is_quoted = text.startswith(("b'", 'b"')) and text.endswith(text[1])
    if is_quoted and _ESCAPED_BYTES.fullmatch(text, 2, len(text) - 1):
        with suppress(UnicodeDecodeError):
            return codecs.decode(text[2:-1], "unicode_escape").encode("latin-1").decode()
    return text


def _drop_wordless_texts(raw: RawCorpus, has_words: Mask) -> RawCorpus:
    report, first = raw.report, int(np.argmin(has_words))
    if report.file_count > 1:
        location = f"in {quote_text(raw.metadata_cells[FILE_COLUMN][first].as_py())}"
    else:
        location = f"{report.position_noun} {raw.lines[first]:,}"
    is_in_column = report.column and raw.metadata_cells
    reason = "with no words in that column" if is_in_column else "with no words"
    skipped = Skipped(int((~has_words).sum()), report.unit.value, reason, location)
    return RawCorpus(
        list(compress(raw.texts, has_words)),
        raw.lines[has_words],
        replace(report, skipped=(*report.skipped, skipped)),
        {label: cells.filter(has_words) for label, cells in raw.metadata_cells.items()},
    )


def _describe_preprocessing(corpus: PreprocessedCorpus, options: PreprocessingOptions) -> list[str]:
    notes = []
    if empty_count := int((~corpus.has_words).sum()):
        notes.append(f"Kept {format_count(empty_count, 'empty document')}.")
    if options.phrases:
        phrases = corpus.preprocessing.phrases
        examples = f" ({format_quoted_list(phrases, 3)})" if phrases else ""
        notes.append(f"Found {format_count(len(phrases), 'phrase')}{examples}.")
    if options.stem:
        merged = format_count(len(corpus.word_forms), "word")
        notes.append(f"Merged the forms of {merged} by {corpus.preprocessing.languages[0]} stems.")
    return notes
