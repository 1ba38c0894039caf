"""Tokens with their topics: a table with a row for each, or the files of `ldaviz generate`."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ldaviz.errors import InputError
from ldaviz.formats.cells import parse_word_cell
from ldaviz.formats.read.archives import FileEntry, load_single_file
from ldaviz.formats.read.numerals import has_digit, to_natural_sort_key
from ldaviz.formats.read.sources import check_corpus_size, quote_text
from ldaviz.formats.read.tables.column_names import (
    DOC_NAMES,
    TOPIC_NAMES,
    WORD_NAMES,
    find_column,
    normalize_name,
)
from ldaviz.formats.read.tables.table import SPREADSHEET_ERRORS, Table
from ldaviz.model.arrays import Ints
from ldaviz.model.tokens import Tokens

_REQUIRED_COLUMNS = {
    "doc": (*DOC_NAMES, "d"),
    "word": (*WORD_NAMES, "w"),
    "topic": (*TOPIC_NAMES, "label", "z"),
}
_COUNT_NAMES = ("count", "counts", "n", "freq", "frequency")
_INTEGRAL_FLOAT = re.compile(r"^(\d+)[.,]00?$")  # pandas writes 1.0 in a column with gaps


def parse_token_table(table: Table) -> tuple[Tokens, Ints, list[str]]:
    """Return the tokens, the topic of each token, and the names of the topics."""
    header_row, required_columns = _find_header(table)
    doc_column, word_column, topic_column = required_columns
    body = table.get_body(header_row)
    is_token = (body.cells[:, word_column] | body.cells[:, topic_column]) > 0
    check_corpus_size(int(is_token.sum()))
    if not is_token.any():
        raise InputError(f"{table.format_location(header_row)} is a header with no words under it")
    docs, doc_labels = encode_labels(body, doc_column)
    if not is_token.all():
        is_note = _find_notes(doc_labels, np.bincount(docs, is_token) > 0)[docs]
        template = "{} has no word or topic; delete the row if it is a note"
        body.reject_cells(is_note, [doc_column], template)
        body, docs = body.select_rows(is_token), docs[is_token]

    position_column = find_column(body.names, ["position"])
    count_column = find_column(body.names, _COUNT_NAMES)
    # Sorting by document and position restores a table that was sorted by word.
    sort_keys = docs * np.int64(len(docs))
    if position_column is not None and body.cells[:, position_column].any():
        sort_keys, count_column = sort_keys + encode_labels(body, position_column)[0], None
    if (sort_keys[:-1] > sort_keys[1:]).any():
        order = np.argsort(sort_keys, kind="stable")
        body, docs = body.select_rows(order), docs[order]
    if count_column is not None and _is_count_column(body, count_column, docs, required_columns):
        rows = np.arange(len(docs)).repeat(body.parse_counts([count_column])[:, 0])
        body, docs = body.select_rows(rows), docs[rows]

    words, vocabulary = body.encode_column(word_column, parse_word_cell)
    lengths = np.bincount(docs, minlength=len(doc_labels))
    return Tokens(tuple(vocabulary), words, lengths), *encode_labels(body, topic_column)


def encode_labels(body: Table, column: int) -> tuple[Ints, list[str]]:
    """Encode document or topic labels. Sea is sea, 1.0 is 1, and numbered labels sort 1, 2, 10."""
    spellings: dict[str, str] = {}

    def normalize_label(cell: str) -> str:
        label = cell if cell.isdecimal() else _INTEGRAL_FLOAT.sub(r"\1", parse_word_cell(cell))
        key = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        return spellings.setdefault(key, label)

    codes, labels = body.encode_column(column, normalize_label)
    for error in sorted({*SPREADSHEET_ERRORS, "NaN", "nan"}.intersection(labels)):
        body.reject_cells(codes == labels.index(error), [column], "{} is an error, not a label")
    return _sort_labels(codes, labels) if all(map(has_digit, labels)) else (codes, labels)


def read_bundle_tokens(bundle: dict[str, FileEntry]) -> tuple[Tokens, Ints, list[str]]:
    """Return what `parse_token_table` does, from documents.txt and z.txt."""
    tokens, topics = read_token_lines(bundle["documents.txt"]), read_token_lines(bundle["z.txt"])
    if not np.array_equal(tokens.lengths, topics.lengths):
        raise InputError("The file z.txt does not have a topic for each word of documents.txt")
    return tokens, *_sort_labels(topics.words, list(topics.vocabulary))


def read_token_lines(entry: FileEntry, vocabulary: Sequence[str] = ()) -> Tokens:
    """Read one document per line, split at whitespace. New words are appended to `vocabulary`."""
    file = load_single_file([entry])
    check_corpus_size(file.utf8.count(b" "))
    next_id = count()
    word_ids = defaultdict(next_id.__next__, zip(dict.fromkeys(vocabulary), next_id, strict=False))
    words, ends = array("i"), array("q", [0])
    for line in file.iter_lines():
        words.extend(map(word_ids.__getitem__, line.split()))
        ends.append(len(words))
        check_corpus_size(len(words), len(word_ids))
    if not words:
        raise InputError("The documents have no words")
    return Tokens(tuple(word_ids), np.asarray(words), np.diff(ends))


def _sort_labels(codes: Ints, labels: list[str]) -> tuple[Ints, list[str]]:
    order = sorted(range(len(labels)), key=lambda index: to_natural_sort_key(labels[index]))
    return np.argsort(order).astype(np.int32)[codes], [labels[index] for index in order]


def _find_header(table: Table) -> tuple[int, list[int]]:
    """Return the header row, and the indices of the columns doc, word and topic."""
    rows = table.sample_rows
    matches = [[find_column(row, names) for names in _REQUIRED_COLUMNS.values()] for row in rows]
    header_row = min(range(len(rows)), key=lambda row: matches[row].count(None))
    header, location = rows[header_row], table.format_location(header_row)
    names, columns = list(map(normalize_name, header)), []
    for required_name, column in zip(_REQUIRED_COLUMNS, matches[header_row], strict=True):
        if column is None:
            raise InputError(
                f"{location} has no column named “{required_name}”. Labelled tokens need the "
                "columns doc, word and topic, and a row for each token"
            )
        if names.count(names[column]) > 1:
            raise InputError(f"{location} has two columns {quote_text(header[column])}")
        columns.append(column)
    return header_row, columns


def _find_notes(labels: list[str], has_words: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Mark the labels that are longer than those of non-empty documents, or lack their digits."""
    sizes = np.array([len(label.split()) for label in labels])
    is_numbered = np.array(list(map(has_digit, labels)))
    needs_number = has_words.sum() > 1 and is_numbered[has_words].all()
    return np.asarray((sizes > sizes[has_words].max()) | (needs_number & ~is_numbered))


def _is_count_column(body: Table, column: int, docs: Ints, token_columns: list[int]) -> bool:
    """Rule out “n” as the position of a token, and “freq” as a word's corpus frequency."""
    cells = body.get_column(column)
    if normalize_name(body.names[column]) in ("count", "counts"):
        return any(cells)
    if not all(map(str.isdecimal, cells)):
        return False
    steps = np.diff(np.array(cells, float))[np.diff(docs) == 0]
    if steps.size and (steps == 1).all():
        return False
    distinct_rows = set(zip(*map(body.get_column, token_columns), strict=True))
    return len(distinct_rows) == len(docs)
