"""Conversion of count matrices, DataFrames, bags of words, lists of words and texts to `Tokens`."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from typing import Any, TypeIs, cast

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd
lazy from scipy.sparse import csc_array, csr_array, sparray, spmatrix

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.config import MAX_WORDS
from ldaviz.model.inference.validation import (
    MAX_TOKENS,
    make_read_only,
    validate_integer_array,
    validate_numeric_array,
)
from ldaviz.model.tokens import TextEncoder, Tokens, compute_document_ids, compute_offsets
from ldaviz.model.validation import check_size_limit

type BagsOfWords = Iterable[Iterable[tuple[int, float]]]  # gensim's (word id, count) pairs
type WordLists = Iterable[Sequence[str]]
type CorpusLike = Tokens | pd.DataFrame | ArrayLike | sparray | spmatrix | BagsOfWords | WordLists
type VocabularyLike = Iterable[str] | Mapping[int, str]

_SHAPE_MESSAGE = "counts needs a row for each document and a column for each word"
_TEXT_MESSAGE = "counts must hold numbers, not text; ldaviz.read_corpus reads texts and files"


def convert_to_tokens(data: CorpusLike, vocabulary: VocabularyLike | None = None) -> Tokens:
    """`vocabulary` names the words of a matrix or of bags, which are otherwise "0", "1", …

    Lists of words keep their token order, and lose any word that is not in `vocabulary`.
    """
    if isinstance(data, Tokens):
        return data
    if is_data_frame(data):
        return _expand_counts(_convert_frame(data), tuple(map(str, data.columns)), data.index)
    words = None if vocabulary is None else convert_vocabulary(vocabulary)
    documents = _list_documents(data)
    first = next((doc for doc in documents or [] if isinstance(doc, list | tuple) and doc), None)
    if documents and first and isinstance(first[0], str):
        return _encode_word_lists(documents, words)
    matrix = _convert_matrix(documents or data, len(words) if words else None)
    return _expand_counts(matrix, words or tuple(map(str, range(matrix.shape[1]))))


def convert_vocabulary(vocabulary: VocabularyLike) -> tuple[str, ...]:
    if not isinstance(vocabulary, Mapping):
        return tuple(map(str, vocabulary))
    if set(vocabulary) != set(range(len(vocabulary))):
        raise InputError("vocabulary must list the words in order, or map 0, 1, 2, … to words")
    return tuple(str(vocabulary[word_id]) for word_id in range(len(vocabulary)))


def is_data_frame(value: object) -> TypeIs[pd.DataFrame]:
    """Test for a DataFrame without importing pandas, which is loaded already if there is one."""
    return "pandas" in sys.modules and isinstance(value, pd.DataFrame)


def encode_documents(
    data: CorpusLike, vocabulary: tuple[str, ...], preprocessing: TextEncoder | None
) -> Tokens:
    """Return new documents over a fit's `vocabulary`, each independent of the others in `data`."""
    if isinstance(data, str | PathLike):
        raise InputError("documents must be a list of strings; ldaviz.read_corpus reads a file")
    if isinstance(data, Tokens):
        # The tokens of a read corpus were pruned by its own word counts, so use its texts.
        texts, preprocessing = getattr(data, "texts", None), preprocessing or data.preprocessing
        if texts is not None and preprocessing:
            return preprocessing.encode_texts(texts, vocabulary)
    elif documents := _list_documents(data):
        data = documents
        if any(isinstance(document, str) for document in documents):
            if preprocessing:
                return preprocessing.encode_texts(documents, vocabulary)
            return _split_on_whitespace(documents, vocabulary)
    return align_to_vocabulary(convert_to_tokens(data, vocabulary), vocabulary)


def align_to_vocabulary(tokens: Tokens, vocabulary: tuple[str, ...]) -> Tokens:
    """Return `tokens` with the word ids of `vocabulary`, and without any other word."""
    if tokens.vocabulary == vocabulary:
        return tokens
    word_ids = {word: word_id for word_id, word in enumerate(vocabulary)}
    new_ids = np.array([word_ids.get(word, -1) for word in tokens.vocabulary], np.int32)
    if len(new_ids) and new_ids.max() < 0:
        raise InputError(
            f"the documents share no word with the model: they have words such as "
            f"{tokens.vocabulary[0]!r}, and the model such as {vocabulary[0]!r}"
        )
    words = new_ids[tokens.words]
    doc_ids = compute_document_ids(tokens.lengths)[words >= 0]
    lengths = np.bincount(doc_ids, minlength=len(tokens.lengths))
    return Tokens(vocabulary, words[words >= 0], lengths)


def _list_documents(data: object) -> list[Any] | None:
    """Return the items of a sequence, an iterator or a Series, or None for any other type."""
    is_listable = isinstance(data, list | tuple | Iterator) or getattr(data, "ndim", None) == 1
    return list(cast(Iterable[Any], data)) if is_listable else None


def _encode_word_lists(documents: list[Any], vocabulary: tuple[str, ...] | None) -> Tokens:
    """Without `vocabulary`, words get their ids in order of first occurrence."""
    for index, document in enumerate(documents):
        if not isinstance(document, list | tuple) or not all(isinstance(w, str) for w in document):
            raise InputError(f"document {index} must be a list of strings, as the others are")
    vocabulary = vocabulary or tuple(dict.fromkeys(chain.from_iterable(documents)))
    word_ids = {word: word_id for word_id, word in enumerate(vocabulary)}
    rows = [[word_ids[word] for word in document if word in word_ids] for document in documents]
    words = np.fromiter(chain.from_iterable(rows), np.int32)
    return Tokens(vocabulary, words, np.array(list(map(len, rows))))


def _split_on_whitespace(texts: list[str], vocabulary: tuple[str, ...]) -> Tokens:
    """Encode texts for a fit with no preprocessing, where an unknown word may be a misreading."""
    documents, known_words = [str(text).split() for text in texts], set(vocabulary)
    for word in chain.from_iterable(documents):
        if word not in known_words:
            raise InputError(
                f"{word!r} is not in the vocabulary, and this fit has no preprocessing, since it "
                "was not made from text. Pass ldaviz.read_corpus(texts), or lists of words"
            )
    return _encode_word_lists(documents, vocabulary)


def _expand_counts(
    matrix: csr_array, vocabulary: tuple[str, ...], doc_index: pd.Index | None = None
) -> Tokens:
    """Return one token per count. Each document's tokens are sorted by word id."""
    if matrix.shape[1] != len(vocabulary):
        raise InputError(
            f"counts has {matrix.shape[1]:,} columns, but the vocabulary {len(vocabulary):,} words"
        )
    matrix.sum_duplicates()
    values = validate_numeric_array("counts", matrix.data)
    if np.isnan(values).any():
        raise InputError("counts has missing values; if they stand for 0, fill them with 0")
    fractions = values[values != np.floor(values)]
    if fractions.size:
        raise InputError(
            f"counts must be integers, not {fractions[0]:.4g}: LDA models how often each word "
            "occurs, so pass raw counts, not tf-idf weights or proportions"
        )
    counts = validate_integer_array("counts", values, MAX_TOKENS)
    check_size_limit("counts", "tokens", MAX_TOKENS, int(counts.sum()))
    lengths = np.diff(compute_offsets(counts)[matrix.indptr])
    words = make_read_only(matrix.indices.repeat(counts))
    return Tokens(vocabulary, words, lengths, doc_index=doc_index)


def _convert_matrix(data: object, word_count: int | None) -> csr_array:
    """Return a CSR copy of a sparse matrix, a dense matrix or bags of words."""
    if isinstance(data, np.ndarray) and data.dtype == object:  # as from a nullable DataFrame
        data = data.tolist()
    if isinstance(data, sparray | spmatrix):
        table = cast("csr_array | Floats | Ints", data)
    else:
        try:
            table = validate_numeric_array("counts", data)
        except InputError:
            return _convert_bags(data, word_count)
        if table.ndim == 3 or table.shape[-1:] == (0,):  # bags that all have the same length
            return _convert_bags(data, word_count)
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(_SHAPE_MESSAGE)
    check_size_limit("counts", "columns", MAX_WORDS, table.shape[1])
    return csr_array(table, copy=True)


def _convert_bags(bags: object, word_count: int | None) -> csr_array:
    if isinstance(bags, str | PathLike):
        raise InputError(_TEXT_MESSAGE)
    if not isinstance(bags, Iterable):
        raise InputError(_SHAPE_MESSAGE)
    documents = [_convert_bag(bag) for bag in bags]
    word_ids, counts = np.concatenate([np.empty((0, 2)), *documents]).T
    words = validate_integer_array("counts' word ids", word_ids, (word_count or MAX_WORDS) - 1)
    if not len(words) and not word_count:
        raise InputError(_SHAPE_MESSAGE)
    offsets = compute_offsets(np.array(list(map(len, documents)), np.int64))
    shape = len(documents), word_count or int(words.max()) + 1
    return csr_array((counts, words, offsets), shape=shape, copy=True)


def _convert_bag(bag: object) -> Floats | Ints:
    items = list(bag) if isinstance(bag, Iterable) else [bag]
    if items and isinstance(items[0], str):
        raise InputError(_TEXT_MESSAGE)
    pairs = validate_numeric_array("counts", items or np.empty((0, 2)))
    if pairs.shape[1:] != (2,):
        raise InputError("counts needs rows of equal length, or bags of (word id, count) pairs")
    return pairs


def _convert_frame(frame: pd.DataFrame) -> csr_array:
    """Convert column by column, since each may have its own dtype: nullable, Arrow or sparse."""
    if frame.columns.empty:
        raise InputError(_SHAPE_MESSAGE)
    rows, counts = [], []
    for name, column in frame.items():
        if not pd.api.types.is_numeric_dtype(column):
            raise InputError(
                f"counts must hold numbers only, but column {name!r} does not. Make a column of "
                "names the index, and pass a column of text to ldaviz.read_corpus"
            )
        values = column.to_numpy(np.float64, na_value=np.nan)
        rows.append(np.flatnonzero(values))
        counts.append(values[rows[-1]])
    offsets = compute_offsets(np.array(list(map(len, rows))))
    return csc_array((np.concatenate(counts), np.concatenate(rows), offsets), frame.shape).tocsr()
