"""The sequential collapsed Gibbs sampler (Griffiths and Steyvers 2004)."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.config import MAX_WORDS
from ldaviz.model.inference.inputs import CorpusLike, convert_to_tokens
from ldaviz.model.inference.priors import build_beta_table, sum_beta_table
from ldaviz.model.inference.validation import (
    MAX_SWEEPS,
    MAX_TOKENS,
    make_read_only,
    validate_assignments,
    validate_positive_prior,
    validate_token_index,
    validate_tokens,
    validate_topic_count,
)
from ldaviz.model.tokens import compute_document_ids, compute_offsets, count_pairs
from ldaviz.model.uniforms import advance_states, to_uniforms
from ldaviz.model.validation import MAX_SEED, normalize_weights, validate_integer
lazy from ldaviz.model.gibbs.sweep import (
    SweepWeights,
    build_sweep_weights,
    resample_tokens,
    sum_log_rising_factorials,
)

_WORK_PER_CALL = 2**26  # tokens × topics; Python handles Ctrl+C only between compiled calls


class FullConditional(NamedTuple):
    """The distribution of one token's topic. Each field is (K,), and excludes that token."""

    doc_topic_counts: Ints  # n_dk
    word_topic_counts: Ints  # n_kw
    topic_counts: Ints  # n_k
    doc_topic_term: Floats  # (n_dk + α) / (N_d − 1 + Σα)
    topic_word_term: Floats  # (n_kw + β) / (n_k + Σβ)
    probabilities: Floats  # the normalized product of the two terms


class Chain:
    """A Markov chain over topic assignments, with fixed priors and random initialization.

    Arrays that it returns are never modified by later sweeps.

    Parameters
    ----------
    words : array-like of shape (N,)
        The word id of every token, in document order.
    lengths : array-like of shape (D,)
    n_words, n_topics : int
        V and K.
    alpha : float or array-like of shape (K,), default 0.5
    beta : float or array-like of shape (V,) or (K, V), default 0.5
    seed : int, default 0
    """

    def __init__(
        self,
        words: ArrayLike,
        lengths: ArrayLike,
        n_words: int,
        n_topics: int,
        alpha: ArrayLike = 0.5,
        beta: ArrayLike = 0.5,
        seed: int = 0,
    ) -> None:
        self._word_count = validate_integer("n_words", n_words, 1, MAX_WORDS)
        self.words, self.lengths = validate_tokens(words, lengths, self._word_count)
        self._offsets = compute_offsets(self.lengths)
        topic_count = validate_topic_count(n_topics, len(self.lengths), self._word_count)
        self._alpha = validate_positive_prior("alpha", alpha, (topic_count,)).copy()
        self._beta = build_beta_table(beta, topic_count, self._word_count)
        self._beta_sums = sum_beta_table(self._beta, self._word_count)
        # No stage of `generate` has this key, so a chain is independent of a corpus with its seed.
        sequence = np.random.SeedSequence(validate_integer("seed", seed, 0, MAX_SEED))
        self._key = np.asarray(sequence.generate_state(1, np.uint64), np.uint64)
        uniforms = to_uniforms(advance_states(self._key, np.arange(len(self.words))))
        self._set_state((uniforms * topic_count).astype(np.int32), 0)

    def _set_state(self, topics: Ints, update_count: int) -> None:
        topic_count, doc_ids = len(self._alpha), compute_document_ids(self.lengths)
        doc_shape, word_shape = (len(self.lengths), topic_count), (self._word_count, topic_count)
        self._topics = topics
        self._doc_topic = count_pairs(doc_ids, topics, doc_shape).astype(np.int32)
        self._word_topic = count_pairs(self.words, topics, word_shape).astype(np.int32)
        self._topic_sizes = self._word_topic.sum(axis=0, dtype=np.int32)
        # The kernel increments this, so it agrees with `_topics` after a KeyboardInterrupt.
        self._update_count = np.array([update_count], np.int64)
        self._weights: SweepWeights | None = None

    def _get_topics(self) -> Ints:
        """Return z in corpus order, not copied. A subclass may keep it in another order."""
        return self._topics

    def at(self, topics: ArrayLike, sweeps: int = 0) -> Self:
        """Return a copy of this chain in another state.

        Given one of this chain's earlier states, the copy continues exactly as this chain did.

        Parameters
        ----------
        topics : array-like of shape (N,)
        sweeps : int, default 0
            The number of complete sweeps, which sets the position in the random stream.

        Returns
        -------
        Chain
        """
        assignments = validate_assignments(topics, len(self._alpha), len(self.words))
        sweep_count = validate_integer("sweeps", sweeps, 0, MAX_SWEEPS)
        chain = copy(self)
        chain._set_state(assignments.copy(), sweep_count * self._updates_per_sweep)
        return chain

    @classmethod
    def from_counts(
        cls,
        counts: CorpusLike,
        n_topics: int,
        alpha: ArrayLike = 0.5,
        beta: ArrayLike = 0.5,
        seed: int = 0,
    ) -> Self:
        """Create a chain from a document-term matrix. Each document's tokens are sorted by word.

        Parameters
        ----------
        counts : dense or sparse matrix of shape (D, V)
        n_topics, alpha, beta, seed : as for `Chain`

        Returns
        -------
        Chain
        """
        tokens = convert_to_tokens(counts)
        word_count = len(tokens.vocabulary)
        return cls(tokens.words, tokens.lengths, word_count, n_topics, alpha, beta, seed)

    def sweep(self, n: int = 1) -> None:
        """Resample every token's topic, in order. An unfinished sweep counts as the first.

        Parameters
        ----------
        n : int, default 1
            The number of sweeps.
        """
        target_sweeps = self.sweeps + validate_integer("n", n, 0, MAX_SWEEPS)
        self._update_until(target_sweeps * self._updates_per_sweep)

    def redraw(self, n: int = 1) -> None:
        """Resample the topics of the next tokens of the current sweep.

        Parameters
        ----------
        n : int, default 1
            The number of tokens.
        """
        self._update_until(int(self._update_count[0]) + validate_integer("n", n, 0, MAX_TOKENS))

    def record_sweeps(self, sweep_count: int) -> Ints:
        """Run sequential sweeps, and return the state after each.

        Parameters
        ----------
        sweep_count : int

        Returns
        -------
        ndarray of shape (sweep_count, N)
        """
        max_count = MAX_TOKENS // self._updates_per_sweep
        sweep_count = validate_integer("sweep_count", sweep_count, 0, max_count)
        history = np.empty((sweep_count, len(self.words)), np.int32)
        self._update_until((self.sweeps + sweep_count) * self._updates_per_sweep, history)
        return history

    def _update_until(self, stop: int, history: Ints | None = None) -> None:
        if not len(self.words):
            self._update_count[0] = stop
        history, first_sweep = (
            np.empty((0, 0), np.int32) if history is None else history,
            self.sweeps,
        )
        while self._update_count[0] < stop:
            if self._weights is None:
                self._weights = build_sweep_weights(
                    self._word_topic, self._alpha, self._beta, self._beta_sums
                )
            resample_tokens(
                self.words,
                self._offsets,
                self._get_topics(),
                self._doc_topic,
                self._word_topic,
                self._topic_sizes,
                self._weights,
                self._key[0],
                self._update_count,
                min(stop, self._update_count[0] + _WORK_PER_CALL // (len(self._alpha) + 20)),
                history[self.sweeps - first_sweep :],
            )

    @property
    def sweeps(self) -> int:
        """The number of complete sweeps."""
        return int(self._update_count[0]) // self._updates_per_sweep

    @property
    def _updates_per_sweep(self) -> int:
        return max(len(self.words), 1)

    @property
    def topics(self) -> Ints:
        """z for every token, (N,), in the order of `words`."""
        return self._get_topics().copy()

    @property
    def doc_topic_counts(self) -> Ints:
        """n_dk, (D, K)."""
        return self._doc_topic.astype(np.int64)

    @property
    def topic_word_counts(self) -> Ints:
        """n_kw, (K, V)."""
        return self._word_topic.T.astype(np.int64, order="C")

    @property
    def phi(self) -> Floats:
        """The posterior mean of φ given z, (K, V)."""
        means = (self._word_topic + self._beta) / (self._topic_sizes + self._beta_sums)
        return np.ascontiguousarray(means.T)

    @property
    def theta(self) -> Floats:
        """The posterior mean of θ given z, (D, K)."""
        totals = self.lengths[:, None] + self._alpha.sum()
        return np.asarray((self._doc_topic + self._alpha) / totals)

    def log_likelihood(self) -> float:
        """Return log p(w, z | α, β), with θ and φ integrated out.

        Returns
        -------
        float
            In nats. It is comparable only between chains with the same K and priors.
        """
        return (
            sum_log_rising_factorials(self._alpha[None], self._doc_topic)
            - sum_log_rising_factorials(
                np.full((1, 1), self._alpha.sum()), self.lengths[:, None].copy()
            )
            + sum_log_rising_factorials(self._beta, self._word_topic)
            - sum_log_rising_factorials(self._beta_sums[None], self._topic_sizes[None])
        )

    def conditional(self, token: int) -> FullConditional:
        """Return one token's full conditional, p(z_i | z_−i, w).

        Parameters
        ----------
        token : int
            An index into `words`.

        Returns
        -------
        FullConditional
            The counts, both terms and the probabilities, each of shape (K,).
        """
        token = validate_token_index(token, len(self.words))
        doc, word = np.searchsorted(self._offsets, token, side="right") - 1, self.words[token]
        excluded = (np.arange(len(self._alpha)) == self._get_topics()[token]).astype(np.int64)
        doc_counts, word_counts = self._doc_topic[doc] - excluded, self._word_topic[word] - excluded
        topic_counts = self._topic_sizes - excluded
        beta = np.broadcast_to(self._beta, self._word_topic.shape)[word]
        doc_term = normalize_weights(doc_counts + self._alpha)
        word_term = (word_counts + beta) / (topic_counts + self._beta_sums)
        probabilities = normalize_weights(doc_term * word_term)
        conditional = FullConditional(
            doc_counts, word_counts, topic_counts, doc_term, word_term, probabilities
        )
        for array in conditional:
            make_read_only(array)
        return conditional
