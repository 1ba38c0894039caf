"""The documents in each export format, as a stream of bytes."""

import codecs
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
lazy from scipy.sparse import csr_matrix

from ldaviz.formats.cells import escape_cell
from ldaviz.formats.write.columns import (
    PADDING,
    Column,
    WordEncoder,
    encode_integers,
    encode_texts,
    join_columns,
)
from ldaviz.model.arrays import Ints
from ldaviz.model.generating.config import GenerationConfig
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.tokens import build_count_matrix, compute_document_ids, compute_offsets

# Each call iterates over the whole corpus, in batches of documents.
type Batches = Callable[[], Iterable[Corpus]]
type Writer = Callable[[GenerationConfig, Batches], Iterator[bytes]]

# Chunk sizes affect speed and memory, never the output.
_ROWS_PER_CHUNK = 32_768
_TOKENS_PER_COUNT = 2_000_000


def write_text(config: GenerationConfig, batches: Batches) -> Iterator[bytes]:
    words = WordEncoder(replace_whitespace(config.vocabulary))
    for batch in batches():
        yield from _encode_lines(words, batch.words, batch)


def write_topics(config: GenerationConfig, batches: Batches) -> Iterator[bytes]:
    """Write the text format, with each token's topic in place of its word."""
    topics = WordEncoder([str(topic + 1) for topic in range(config.n_topics)])
    for batch in batches():
        yield from _encode_lines(topics, batch.topics, batch)


def write_csv(
    config: GenerationConfig, batches: Batches, topic_names: Sequence[str] = ()
) -> Iterator[bytes]:
    cells = WordEncoder([format_csv_cell(word) for word in config.vocabulary])
    topic_cells = encode_texts([*format_topic_cells(config, topic_names), ""])
    yield codecs.BOM_UTF8 + b"doc,position,topic,word\n"
    for first_doc, batch in enumerate_batches(batches()):
        words, topics = (
            _pad_empty_documents(batch.words, batch),
            _pad_empty_documents(batch.topics, batch),
        )
        offsets = compute_offsets(np.maximum(batch.lengths, 1))
        for rows in _split_rows(len(words)):
            docs = _find_document_ids(offsets, rows)
            positions = np.arange(rows.start + 1, rows.stop + 1) - offsets[docs]
            positions[words[rows] < 0] = 0
            doc = encode_integers(docs + first_doc)
            position, topic = encode_integers(positions, zero=PADDING), topic_cells[topics[rows]]
            yield cells.join_rows([doc, b",", position, b",", topic, b","], words[rows], b"\n")


def write_ldac(config: GenerationConfig, batches: Batches) -> Iterator[bytes]:
    for counts in map(_count_words, batches()):
        # A line's first item is its number of entries, with no count after it.
        starts, sizes = counts.indptr[:-1], np.diff(counts.indptr)
        items, frequencies = (
            np.insert(counts.indices, starts, sizes),
            np.insert(counts.data, starts, 0),
        )
        ends = np.cumsum(sizes + 1) - 1
        for rows in _split_rows(len(items)):
            colons = np.where(frequencies[rows], b":", PADDING)
            count = encode_integers(frequencies[rows], zero=PADDING)
            yield join_columns(
                encode_integers(items[rows]), colons, count, _build_separators(ends, rows)
            )


def write_matrix_market(config: GenerationConfig, batches: Batches) -> Iterator[bytes]:
    # The header needs the number of entries, and a pipe cannot be rewound to fill it in.
    entries = sum(counts.nnz for counts in map(_count_words, batches()))
    yield b"%%MatrixMarket matrix coordinate real general\n"
    yield f"{config.n_docs} {len(config.vocabulary)} {entries}\n".encode()
    for first_doc, batch in enumerate_batches(batches()):
        counts = _count_words(batch)
        for rows in _split_rows(counts.nnz):
            doc = encode_integers(_find_document_ids(counts.indptr, rows) + first_doc)
            word, count = (
                encode_integers(counts.indices[rows] + 1),
                encode_integers(counts.data[rows]),
            )
            yield join_columns(doc, b" ", word, b" ", count, b"\n")


def write_vocabulary(config: GenerationConfig, batches: Batches) -> Iterator[bytes]:
    """Write one word per line. Inner spaces are retained; readers would strip outer ones."""
    yield encode_word_list(_replace_with_underscores(config.vocabulary, r"[^\S ]|\A | \Z"))


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    write: Writer
    pass_count: int = 1  # over the corpus
    uses_word_ids: bool = False

    def get_writers(self, name: str) -> dict[str, Writer]:
        """Return a writer per file: the vocabulary, if needed, and the documents as `name`."""
        vocabulary = {f"{name}.vocab": write_vocabulary} if self.uses_word_ids else {}
        return {**vocabulary, name: self.write}


FORMATS = {
    "text": Format("Plain text", ".txt", write_text),
    "csv": Format("Token CSV", ".csv", write_csv),
    "ldac": Format("LDA-C", ".ldac", write_ldac, uses_word_ids=True),
    "mm": Format("Matrix Market", ".mm", write_matrix_market, pass_count=2, uses_word_ids=True),
}


def replace_whitespace(vocabulary: Sequence[str]) -> Sequence[str]:
    """Return the words as the text format writes them: "New York" becomes New_York."""
    return _replace_with_underscores(vocabulary, r"\s")


def encode_word_list(words: Sequence[str]) -> bytes:
    return ("\n".join(words) + "\n").encode()


def format_csv_cell(word: str) -> str:
    # Semicolons and tabs are quoted too, since spreadsheets may split at them.
    cell = escape_cell(word)
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', cell) else cell


def format_topic_cells(config: GenerationConfig, topic_names: Sequence[str]) -> list[str]:
    """Return a CSV cell per topic: its name, or its 1-based index if there are no names."""
    indices = [str(topic + 1) for topic in range(config.n_topics)]
    return list(map(format_csv_cell, topic_names)) or indices


def enumerate_batches(batches: Iterable[Corpus]) -> Iterator[tuple[int, Corpus]]:
    """Yield each batch with the 1-based index of its first document."""
    first_doc = 1
    for batch in batches:
        yield first_doc, batch
        first_doc += len(batch.lengths)


def _replace_with_underscores(vocabulary: Sequence[str], regex: str) -> Sequence[str]:
    """Replace each match of `regex` with _, and append more to keep the words distinct."""
    pattern = re.compile(regex)
    if not any(map(pattern.search, vocabulary)):
        return vocabulary
    used_words, words = set(vocabulary), []
    for word in vocabulary:
        spelling, changes = pattern.subn("_", word)
        while changes and spelling in used_words:
            spelling += "_"
        used_words.add(spelling)
        words.append(spelling)
    return words


def _encode_lines(words: WordEncoder, ids: Ints, batch: Corpus) -> Iterator[bytes]:
    ids = _pad_empty_documents(ids, batch)
    ends = np.cumsum(np.maximum(batch.lengths, 1)) - 1
    for rows in _split_rows(len(ids)):
        yield words.join_rows([], ids[rows], _build_separators(ends, rows))


def _pad_empty_documents(values: Ints, batch: Corpus) -> Ints:
    """Return the per-token `values`, with a placeholder of -1 for each empty document."""
    indices = batch.offsets[:-1][batch.lengths == 0]
    return np.insert(values, indices, -1) if len(indices) else values


def _build_separators(line_ends: Ints, rows: slice) -> Column:
    column = np.full(rows.stop - rows.start, b" ")
    first, stop = np.searchsorted(line_ends, [rows.start, rows.stop])
    column[line_ends[first:stop] - rows.start] = b"\n"
    return column


def _find_document_ids(offsets: Ints, rows: slice) -> Ints:
    """Return the document id of each of `rows`, which may start and stop inside a document."""
    first, last = np.searchsorted(offsets, [rows.start, rows.stop - 1], side="right") - 1
    sizes = np.diff(offsets[first : last + 2].clip(rows.start, rows.stop))
    return compute_document_ids(sizes) + int(first)


def _count_words(batch: Corpus) -> csr_matrix[np.int64]:
    """Return `batch.counts()`, in chunks, to bound the temporary memory of a long document."""

    def count_chunk(rows: slice) -> csr_matrix[np.int64]:
        lengths = np.diff(batch.offsets.clip(rows.start, rows.stop))
        return build_count_matrix(batch.words[rows], lengths, len(batch.vocabulary))

    chunks = _split_rows(len(batch.words), _TOKENS_PER_COUNT) or [slice(0, 0)]
    return reduce(operator.add, map(count_chunk, chunks))


def _split_rows(total: int, size: int = 0) -> list[slice]:
    size = size or _ROWS_PER_CHUNK
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
