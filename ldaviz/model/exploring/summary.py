"""Rankings of a fit's words and documents, each at the cost of one topic or one word."""

from typing import NamedTuple

import numpy as np

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.result import Fit
from ldaviz.model.ranking import select_top_indices

TOP_WORD_COUNT = 30
_MIN_EXPECTED_COUNT = 0.5  # of a ranked word's tokens in its topic


class RankedWords(NamedTuple):
    word_ids: Ints
    topic_counts: Floats  # the expected number of each word's tokens in the topic
    corpus_counts: Ints


class FitSummary:
    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.proportions = fit.topic_sizes
        self.used_topics: list[int] = np.flatnonzero(self.proportions).tolist()
        self.word_counts = np.bincount(fit.words, minlength=len(fit.vocabulary))
        self._top_word_ids = fit.top_word_numbers(TOP_WORD_COUNT)
        self.top_words = [self._get_words(word_ids) for word_ids in self._top_word_ids]
        # In a small topic, most of `top_words` owe their probability to β alone.
        self.supported_words = [
            self._get_words(self.rank_words(k, 1).word_ids) for k in range(len(fit.phi))
        ]

    def rank_words(self, k: int, relevance: float) -> RankedWords:
        """Return row `k` of `Fit.top_word_numbers`, less the words below `_MIN_EXPECTED_COUNT`."""
        word_ids = self._top_word_ids[k]
        if relevance < 1:
            used = np.flatnonzero(self.word_counts)
            scores = self.fit.phi[k, used] / self.word_counts[used] ** (1 - relevance)
            word_ids = used[select_top_indices(scores, TOP_WORD_COUNT)]
        corpus_counts = self.word_counts[word_ids]
        counts = self.compute_word_topics(word_ids)[:, k] * corpus_counts
        is_supported = (counts >= min(_MIN_EXPECTED_COUNT, counts.max())) & (counts > 0)
        return RankedWords(
            word_ids[is_supported], counts[is_supported], corpus_counts[is_supported]
        )

    def rank_documents(self, k: int, count: int) -> Ints:
        """Return the `count` non-empty documents with the largest θ for topic `k`."""
        docs = np.flatnonzero(self.fit.lengths)
        return docs[select_top_indices(self.fit.theta[docs, k], count)]

    def compute_word_topics(self, word_ids: Ints) -> Floats:
        """Return p(topic | word) over the corpus, (len(word_ids), K)."""
        joint = self.fit.phi[:, word_ids].T * self.proportions
        return np.asarray(joint / joint.sum(axis=1, keepdims=True).clip(1e-300))

    def assign_topics(self, theta: Floats, word_ids: Ints) -> Ints:
        """Return the topic that maximizes θ_k φ_kw for each word, given one document's `theta`."""
        return np.asarray((self.fit.phi[:, word_ids].T * theta).argmax(axis=1))

    def _get_words(self, word_ids: Ints) -> list[str]:
        return [self.fit.vocabulary[word_id] for word_id in word_ids.tolist()]
