"""Word counts in a table, LDA-C or Matrix Market. The words keep their spelling and order."""

import io
import re
from collections import Counter
from copy import replace
from statistics import median

import numpy as np
from scipy.sparse import csr_array
lazy from scipy.io import mminfo, mmread

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus.raw_corpus import RawCorpus, to_string_array
from ldaviz.formats.read.corpus.text_tables import build_table_report
from ldaviz.formats.read.numerals import is_number, parse_number
from ldaviz.formats.read.report import Choice, ReadReport
from ldaviz.formats.read.sources import (
    MAX_LINES,
    SourceFile,
    check_corpus_size,
    check_limit,
    quote_text,
)
from ldaviz.formats.read.tables.column_names import DOC_NAMES, PROSE_NAMES, normalize_name
from ldaviz.formats.read.tables.matrix import parse_matrix
from ldaviz.formats.read.tables.table import Table, validate_counts
from ldaviz.model.tokens import Tokens, compute_offsets
from ldaviz.text.normalization import canonicalize_word
from ldaviz.text.tokenizer import NO_BREAK_SPACE, count_words

_MATRIX_MARKET_BANNER = b"%%MatrixMarket"
_VOCABULARY_SUFFIXES = (".vocab", "vocab.txt", "vocabulary.txt")
_LDAC_LINE = re.compile(r"\s*(\d{1,9})(?:\s+\d{1,9}:\d{1,9})*+\s*", re.ASCII)
_MAX_CHARACTERS = 100_000_000  # of the documents, spelled out
# From this many columns of counts, a first column of short phrases holds names and not texts.
_MIN_WIDE_COLUMNS, _MAX_NAME_WORDS = 100, 12


def from_tokens(tokens: Tokens) -> RawCorpus:
    """Return a corpus whose texts are the words of each document, joined by spaces."""
    word_lengths = np.array(list(map(len, tokens.vocabulary)))
    check_limit(word_lengths[tokens.words].sum(), _MAX_CHARACTERS, "characters")
    unbroken = tuple(word.replace(" ", NO_BREAK_SPACE) for word in tokens.vocabulary)
    texts = list(map(" ".join, replace(tokens, vocabulary=unbroken).documents()))
    report = ReadReport(Choice("counts", ("counts",)))
    return RawCorpus(texts, np.arange(1, len(texts) + 1), report, tokens=tokens)


def is_count_table(table: Table, *, strict: bool) -> bool:
    """Return whether integers fill all columns but the first, which has no prose if `strict`."""
    rows = table.sample_rows[table.header_row :]
    columns = [cells for cells in zip(*rows, strict=True) if any(cells)]
    numbers = {cell for cells in columns[1:] for cell in cells[1:]} - {""}
    if not numbers or not all(parse_number(cell).is_integer() for cell in numbers):
        return False
    corner, *names = columns[0]
    if all(map(is_number, names)):
        return True
    max_words = 1 if len(columns) < _MIN_WIDE_COLUMNS else _MAX_NAME_WORDS
    is_prose = normalize_name(corner) in PROSE_NAMES or median(map(count_words, names)) > max_words
    return len(columns) > 2 and not (strict and is_prose)


def read_count_table(table: Table, header_height: int | None) -> RawCorpus:
    header_row = table.header_row
    if header_height and header_height < len(table.cells):
        header_row = header_height - 1
    body = table.get_body(header_row)
    location = table.format_location(header_row)
    matrix = parse_matrix(body, location, (*DOC_NAMES, "id"), body.parse_counts)
    report = build_table_report([table], [body], [header_row + 1])
    unit = Choice("counts", ("counts", "row"))
    return replace(
        _from_matrix(csr_array(matrix.values), matrix.words),
        lines=body.lines[matrix.body_rows],
        report=replace(report, unit=unit, skipped=report.skipped + matrix.skipped_totals),
        metadata_cells={"doc": to_string_array(matrix.names)} if any(matrix.names) else {},
    )


def read_count_files(files: list[SourceFile]) -> RawCorpus | None:
    """Read LDA-C or Matrix Market, alone or with its vocabulary. Return None for other files."""
    vocabulary = next((f for f in files if f.name.lower().endswith(_VOCABULARY_SUFFIXES)), None)
    others = [file for file in files if file is not vocabulary]
    if len(others) != 1 or not _is_count_file(file := others[0]):
        return None
    is_matrix_market = file.utf8.startswith(_MATRIX_MARKET_BANNER)
    matrix = _parse_matrix_market(file) if is_matrix_market else _parse_ldac(file)
    word_count = matrix.shape[1]
    check_corpus_size(0, max(word_count, vocabulary.utf8.count(b"\n") if vocabulary else 0))
    if vocabulary is None:
        return _from_matrix(matrix, [f"word{number}" for number in range(1, word_count + 1)])
    words = [canonicalize_word(line.strip()) for line in vocabulary.iter_lines()]
    if len(words) < word_count or not all(words[:word_count]):
        raise InputError(
            f"The counts are of {word_count:,} words, but {quote_text(vocabulary.name)} has "
            f"{sum(map(bool, words)):,}"
        )
    return _from_matrix(matrix, list(filter(None, words)))


def _from_matrix(matrix: csr_array, words: list[str]) -> RawCorpus:
    counts = validate_counts(matrix.data)
    vocabulary = tuple(" ".join(word.split()) for word in words)
    word, occurrences = Counter(vocabulary).most_common(1)[0]
    if occurrences > 1:
        raise InputError(f"The vocabulary has {quote_text(word)} more than once")
    lengths = np.diff(compute_offsets(counts)[matrix.indptr])
    return from_tokens(Tokens(vocabulary, matrix.indices.astype(np.int32).repeat(counts), lengths))


def _is_count_file(file: SourceFile) -> bool:
    if file.utf8.startswith(_MATRIX_MARKET_BANNER) or file.suffix in (".ldac", ".lda-c"):
        return True
    lines = file.sample_lines
    return all(map(_is_ldac_line, lines)) and any(":" in line for line in lines)


def _is_ldac_line(line: str) -> bool:
    match = _LDAC_LINE.fullmatch(line)
    return match is not None and int(match[1]) == line.count(":")


def _parse_ldac(file: SourceFile) -> csr_array:
    check_corpus_size(file.utf8.count(b":"))
    for number, line in enumerate(file.iter_lines(), 1):
        if line.strip(" \t") and not _is_ldac_line(line):
            layout = "the number of distinct words and then word:count for each"
            raise InputError(f"Line {number:,} is not LDA-C, which is {layout}")
    sizes = np.array([line.count(":") for line in file.iter_lines() if line.strip()], int)
    numbers = np.fromstring(file.utf8.replace(b":", b" ").strip(), np.int64, sep=" ")
    words, counts = np.delete(numbers, compute_offsets(2 * sizes + 1)[:-1]).reshape(-1, 2).T
    shape = (len(sizes), words.max(initial=0) + 1)
    return csr_array((counts, words, compute_offsets(sizes)), shape)


def _parse_matrix_market(file: SourceFile) -> csr_array:
    try:
        doc_count, _, entry_count, *_ = mminfo(io.BytesIO(file.utf8))
        # SciPy allocates whatever the header declares.
        if doc_count > MAX_LINES or entry_count > len(file.utf8):
            raise ValueError("its header declares too many documents or entries")
        matrix = csr_array(mmread(io.BytesIO(file.utf8), spmatrix=False))
    except (ValueError, OverflowError) as error:
        raise InputError(f"The file is not valid Matrix Market: {error}") from None
    counts = matrix.data
    if np.iscomplexobj(counts) or not ((counts >= 0) & (counts == counts.round())).all():
        raise InputError("The matrix must hold counts: non-negative integers")
    return matrix
