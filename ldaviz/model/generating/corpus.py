"""A generated corpus, with its latent variables."""

from dataclasses import dataclass, replace

import numpy as np
lazy import pandas as pd

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.config import GenerationConfig
from ldaviz.model.tokens import Tokens, compute_document_ids, count_pairs, normalize_counts


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Tokens):
    """D documents over K topics and V words, as `generate` returns them. Indices start at 0.

    Attributes
    ----------
    vocabulary : tuple of str
        The V words, in the order of the columns of `phi`.
    lengths : ndarray of shape (D,)
        The number of tokens in each document.
    words, topics : ndarray of shape (N,)
        The word id w and the topic assignment z of each token, in document order.
    phi, log_phi : ndarray of shape (K, V)
        The topics, and their natural logs, which are exact where `phi` underflows to 0.
    theta, log_theta : ndarray of shape (D, K)
        The topic mixtures, and their natural logs.
    """

    config: GenerationConfig
    phi: Floats
    log_phi: Floats
    theta: Floats
    log_theta: Floats
    topics: Ints

    def to_frame(self) -> pd.DataFrame:
        """Return the tokens as a table.

        Returns
        -------
        DataFrame of shape (N, 4)
            The columns `doc`, `position` and `topic`, from 0, and `word` as text.
        """
        docs = compute_document_ids(self.lengths)
        return pd.DataFrame(
            {
                "doc": docs,
                "position": np.arange(len(docs)) - self.offsets[docs],
                "topic": self.topics,
                "word": pd.Index(self.vocabulary).take(self.words),
            }
        )

    def part(self, start: int, stop: int) -> Corpus:
        """Return a range of documents.

        Parameters
        ----------
        start, stop : int
            Document indices, as in a slice.

        Returns
        -------
        Corpus
            With `theta` of shape (stop − start, K), and the same `phi`.
        """
        docs = slice(start, stop)
        doc_start, doc_stop, _ = docs.indices(len(self.lengths))
        token_start, token_stop = self.offsets[doc_start], self.offsets[doc_stop]
        return replace(
            self,
            theta=self.theta[docs],
            log_theta=self.log_theta[docs],
            lengths=self.lengths[docs],
            topics=self.topics[token_start:token_stop],
            words=self.words[token_start:token_stop],
        )

    def topic_shares(self) -> Floats:
        """Return the empirical topic frequencies of each document.

        Returns
        -------
        ndarray of shape (D, K)
            Rows sum to 1, or to 0 for an empty document.
        """
        return normalize_counts(
            count_pairs(compute_document_ids(self.lengths), self.topics, self.theta.shape)
        )

    def word_shares(self) -> Floats:
        """Return the empirical word frequencies of each topic.

        Returns
        -------
        ndarray of shape (K, V)
            Rows sum to 1, or to 0 for a topic with no token.
        """
        return normalize_counts(count_pairs(self.topics, self.words, self.phi.shape))

    def __repr__(self) -> str:
        return (
            f"Corpus({len(self.lengths):,} documents, {len(self.words):,} tokens, "
            f"{len(self.phi)} topics, {len(self.vocabulary):,} words)"
        )
