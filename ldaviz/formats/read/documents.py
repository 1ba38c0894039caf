"""The corpus that `read_corpus` returns: tokens, and the texts and metadata behind them."""

import sys
from collections.abc import Iterable, Mapping
from copy import replace
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus.metadata import parse_metadata
from ldaviz.formats.read.report import ReadReport
from ldaviz.model.arrays import Ints
from ldaviz.model.tokens import Tokens
from ldaviz.text.normalization import parse_vocabulary
from ldaviz.text.preprocessing import Preprocessing
from ldaviz.text.pruning import DroppedWords, count_tokens, list_dropped_words, select_words

CUSTOM_STOP_WORDS_REASON = "your own stop words"

_BYTES_PER_WORD = 130  # a short string and its slot in a tuple or pair


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Documents(Tokens):
    """D documents over V words. A document whose words are all dropped keeps its row.

    Attributes
    ----------
    vocabulary : tuple of str, length V
    words : ndarray of int, shape (N,)
        The word id of every token, in document order.
    lengths : ndarray of int, shape (D,)
    texts : list of str, length D
        The documents as written.
    lines : ndarray of int, shape (D,)
        Where each document starts in its file, from 1.
    report : ReadReport
        How the source was read.
    metadata_cells : mapping of str to pyarrow.StringArray
        The other columns as written, with "" for an empty cell.
    preprocessing : Preprocessing
        The steps that turned the texts into tokens, for use on new text.
    dropped : dict of str to list of (str, int)
        By reason, the dropped words and their counts, most frequent first.
    word_forms : mapping of str to tuple of str
        The forms that stemming merged into a word, most frequent first.
    doc_index : pandas.Index or None
        The index of the source, if that is a pandas Series.
    """

    texts: list[str]
    lines: Ints
    report: ReadReport
    metadata_cells: Mapping[str, pa.StringArray]
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    dropped: DroppedWords = field(default_factory=dict)
    word_forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Documents: {self.report}>"

    @property
    def column(self) -> str | None:
        """The label of the column that holds the texts, or None if the source has no columns."""
        return self.report.column.value if self.report.column else None

    @property
    def columns(self) -> tuple[str, ...]:
        """The labels of all columns of the source."""
        return self.report.column.options if self.report.column else ()

    @cached_property
    def metadata(self) -> pd.DataFrame:
        """The other columns with numbers and dates parsed, a row for each document."""
        index = pd.RangeIndex(len(self.lengths)) if self.doc_index is None else self.doc_index
        return parse_metadata(self.metadata_cells, index)

    @property
    def nbytes(self) -> int:
        """The approximate memory that the corpus holds, excluding the cached `metadata`."""
        word_lists = [self.vocabulary, *self.dropped.values(), *self.word_forms.values()]
        arrays = [self.words, self.lengths, self.offsets, self.lines, *self.metadata_cells.values()]
        return (
            sum(map(sys.getsizeof, [self.texts, *self.texts]))
            + sum(array.nbytes for array in arrays)
            + _BYTES_PER_WORD * sum(map(len, word_lists))
        )

    def spans(self, doc: int) -> Ints:
        """Locate the tokens of a document in its text.

        Parameters
        ----------
        doc : int
            The index of the document.

        Returns
        -------
        ndarray of int, shape (lengths[doc], 2)
            The start and end of each token in ``texts[doc]``.
        """
        doc = range(len(self.lengths))[doc]
        word_ids = np.unique(self.words[self.offsets[doc] : self.offsets[doc + 1]])
        vocabulary = [self.vocabulary[word_id] for word_id in word_ids]
        spans = self.preprocessing.find_spans(self.texts[doc], vocabulary)
        return np.array([span[:2] for span in spans if span.word_id >= 0], np.int64).reshape(-1, 2)

    def without(self, words: str | Iterable[str]) -> Documents:
        """Drop more words, without reading the source again.

        Parameters
        ----------
        words : str or iterable of str
            The words, in any case and, after stemming, in any form. One string is split at
            whitespace and commas; write a phrase in it as ``united_states``.

        Returns
        -------
        Documents
            The same D documents, with the words listed in `dropped`.
        """
        stop_words = parse_vocabulary(words) if isinstance(words, str) else list(words)
        if not all(isinstance(word, str) for word in stop_words):
            raise InputError("The words to drop must be strings")
        stop_keys = set(self.preprocessing.get_word_keys(stop_words))
        keys = self.preprocessing.get_word_keys(self.vocabulary)
        is_dropped = np.array([key in stop_keys for key in keys])
        if not is_dropped.any():
            return self
        tokens = select_words(self, np.flatnonzero(~is_dropped))
        if not tokens.words.size:
            raise InputError("No word would be left after dropping these words")
        reason = CUSTOM_STOP_WORDS_REASON
        pairs = list_dropped_words({reason: is_dropped}, self.vocabulary, count_tokens(self))[
            reason
        ]
        pairs = sorted(self.dropped.get(reason, []) + pairs, key=lambda pair: -pair[1])
        return replace(
            self,
            vocabulary=tokens.vocabulary,
            words=tokens.words,
            lengths=tokens.lengths,
            dropped=self.dropped | {reason: pairs},
        )
