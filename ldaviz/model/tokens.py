"""Documents as arrays of word ids: what generated, read and labelled corpora have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike
lazy import pandas as pd
lazy from scipy.sparse import csr_matrix

from ldaviz.model.arrays import Floats, Ints

# A type alias is evaluated on demand, so a dataclass field of this type does not import pandas.
type DocumentIndex = pd.Index[Any]


class TextEncoder(Protocol):
    """The preprocessing that produced a corpus, which can be applied to further texts."""

    def encode_texts(self, texts: Iterable[str], vocabulary: Sequence[str]) -> Tokens:
        """Return one document per text over `vocabulary`, each independent of the other texts."""


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    """D documents over V words, indexed from 0. An empty document keeps its row."""

    vocabulary: tuple[str, ...]
    words: Ints  # (N,), the word id of every token, in document order
    lengths: Ints  # (D,)
    preprocessing: TextEncoder | None = field(default=None, kw_only=True)
    doc_index: DocumentIndex | None = field(default=None, kw_only=True)  # of a pandas source

    @cached_property
    def offsets(self) -> Ints:
        """(D + 1,). Document d holds the tokens from offsets[d] up to offsets[d + 1]."""
        return compute_offsets(self.lengths)

    def documents(self) -> list[list[str]]:
        """Return each document as a list of words.

        Returns
        -------
        list of list of str
            D lists, each in token order.
        """
        tokens = np.array(self.vocabulary, dtype=object)[self.words].tolist()
        return [tokens[start:stop] for start, stop in pairwise(self.offsets.tolist())]

    def counts(self) -> csr_matrix[np.int64]:
        """Return the document-term matrix.

        Returns
        -------
        scipy.sparse.csr_matrix of shape (D, V)
            The number of times that each word occurs in each document.
        """
        return build_count_matrix(self.words, self.lengths, len(self.vocabulary))


def compute_offsets(lengths: Ints) -> Ints:
    """Return the cumulative sum of `lengths`, with a leading 0."""
    return np.concatenate([[0], np.cumsum(lengths)])


def compute_document_ids(lengths: Ints) -> Ints:
    """Return the document index of every token."""
    return np.arange(len(lengths)).repeat(lengths)


def select_documents(tokens: Tokens, doc_ids: Ints) -> Tokens:
    """Return the documents at `doc_ids`, in that order, over the same vocabulary."""
    lengths = tokens.lengths[doc_ids]
    shifts = tokens.offsets[:-1][doc_ids] - compute_offsets(lengths)[:-1]
    token_indices = np.arange(lengths.sum()) + shifts.repeat(lengths)
    return Tokens(tokens.vocabulary, tokens.words[token_indices], lengths)


def count_pairs(rows: Ints, columns: Ints, shape: tuple[int, ...]) -> Ints:
    """Return the contingency table of the (row, column) pairs."""
    flat_indices = rows * np.intp(shape[1])
    flat_indices += columns
    return np.bincount(flat_indices, minlength=shape[0] * shape[1]).reshape(shape)


def normalize_counts(counts: Ints) -> Floats:
    """Return proportions along the last axis. A row of zeros stays zero."""
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1))


def build_count_matrix(
    words: Ints, lengths: Ints, word_count: int, dtype: DTypeLike = np.int64
) -> csr_matrix[Any]:
    """Return the (D, V) document-term matrix, with sorted indices."""
    ones, shape = np.ones(len(words), dtype), (len(lengths), word_count)
    counts = csr_matrix((ones, words.copy(), compute_offsets(lengths)), shape=shape)
    counts.sum_duplicates()
    return counts
