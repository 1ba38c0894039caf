"""Coordinate ascent on the ELBO of q(θ, φ, z) = Π q(θ_d | γ_d) Π q(φ_k | λ_k) Π q(z_i)."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, gammaln, softmax

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.priors import build_beta_table, sum_beta_table
from ldaviz.model.inference.random_streams import Stream, derive_stream_key
from ldaviz.model.inference.validation import (
    MAX_SWEEPS,
    validate_assignments,
    validate_positive_prior,
    validate_token_index,
    validate_tokens,
    validate_topic_count,
)
from ldaviz.model.jobs import Steps, run_steps
from ldaviz.model.tokens import Tokens, build_count_matrix, compute_document_ids, count_pairs
from ldaviz.model.validation import normalize_weights, validate_integer
from ldaviz.model.variational.factors import DirichletFactors

_MAX_DOC_ITERATIONS = 100  # of the E-step, as in scikit-learn
_RANDOM_CONCENTRATION = 10  # of the Gamma noise that breaks the symmetry between topics


class TokenUpdate(NamedTuple):
    """The update of one token's q(z). Each field is (K,)."""

    gamma: Floats  # γ_dk
    lambda_word: Floats  # λ_kw
    lambda_total: Floats  # Σ_v λ_kv
    doc_topic_term: Floats  # exp E[log θ_dk] = exp(ψ(γ_dk) − ψ(Σγ_d))
    topic_word_term: Floats  # exp E[log φ_kw] = exp(ψ(λ_kw) − ψ(Σλ_k))
    probabilities: Floats  # the normalized product of the two terms


class MeanField:
    """Batch variational Bayes with fixed priors. The state is γ and λ, with q(z) optimal for them.

    Parameters
    ----------
    tokens : Corpus or the result of `read_corpus`
    n_topics : int
    alpha : float or array-like of shape (K,), default 0.5
    beta : float or array-like of shape (V,) or (K, V), default 0.5
    seed : int, default 0
        Of the random initialization.
    topics : array-like of shape (N,), optional
        Assignments whose counts initialize γ and λ in place of random values.
    """

    def __init__(
        self,
        tokens: Tokens,
        n_topics: int,
        alpha: ArrayLike = 0.5,
        beta: ArrayLike = 0.5,
        seed: int = 0,
        *,
        topics: ArrayLike | None = None,
    ) -> None:
        word_count = len(tokens.vocabulary)
        words, lengths = validate_tokens(tokens.words, tokens.lengths, word_count)
        topic_count = validate_topic_count(n_topics, len(lengths), word_count)
        alpha_table = validate_positive_prior("alpha", alpha, (topic_count,))[None].copy()
        beta_table = build_beta_table(beta, topic_count, word_count)
        generator = np.random.default_rng(derive_stream_key(seed, Stream.INITIALIZATION))
        self.tokens = Tokens(tokens.vocabulary, words, lengths)
        counts = build_count_matrix(words, lengths, word_count, np.int32)
        self._word_frequencies = np.asarray(counts.sum(axis=0, dtype=np.int32)).ravel()
        self.docs = DirichletFactors(counts, alpha_table)
        self.words = DirichletFactors(counts.T.tocsr(), beta_table)
        self.iteration_count = 0
        self._elbo: float | None = None  # None while the weights are stale
        if topics is None:
            noise = generator.standard_gamma(_RANDOM_CONCENTRATION, out=self.words.parameters)
            self.initialize_from_weights(noise)
        else:
            self._initialize_from_assignments(validate_assignments(topics, topic_count, len(words)))

    def initialize_from_weights(self, weights: Floats) -> None:
        """Divide each word's tokens among the topics by `weights`, (V, K), and make γ uniform."""
        scales = self._word_frequencies / weights.sum(axis=1)
        np.multiply(weights, scales[:, None], out=self.words.parameters)
        self.words.parameters += self.words.prior
        uniform_counts = self.tokens.lengths[:, None] / weights.shape[1]
        np.add(uniform_counts, self.docs.prior, out=self.docs.parameters)
        self._elbo = None

    def _initialize_from_assignments(self, topics: Ints) -> None:
        doc_ids = compute_document_ids(self.tokens.lengths)
        for factors, rows in (self.docs, doc_ids), (self.words, self.tokens.words):
            counts = count_pairs(rows, topics, factors.parameters.shape)
            np.add(counts, factors.prior, out=factors.parameters)

    def copy(self) -> Self:
        """Return an independent copy, which continues exactly as this one would."""
        duplicate = copy(self)
        duplicate.docs, duplicate.words = self.docs.copy(), self.words.copy()
        return duplicate

    def iterate(self, n: int = 1) -> None:
        """Run `n` iterations: an E-step for every document, then the M-step."""
        for _ in range(validate_integer("n", n, 0, MAX_SWEEPS)):
            run_steps(self.iterate_update())

    def iterate_update(self, max_doc_iterations: int = _MAX_DOC_ITERATIONS) -> Steps[None]:
        """Run one iteration in short steps. Each E-step starts from the document's current γ."""
        yield from self.iterate_elbo()
        self._elbo = None
        yield from self.docs.iterate_parameter_update(self.words, max_doc_iterations)
        doc_term = yield from self._iterate_doc_term()
        yield from self.words.iterate_parameter_update(self.docs, 1)
        self._elbo = doc_term + (yield from self._iterate_word_term())
        self.iteration_count += 1

    def iterate_elbo(self) -> Steps[float]:
        """Return the ELBO, after recomputing it and the weights if they are stale."""
        if self._elbo is None:
            doc_term = yield from self._iterate_doc_term()
            self._elbo = doc_term + (yield from self._iterate_word_term())
        return self._elbo

    def _iterate_doc_term(self) -> Steps[float]:
        alpha, lengths = self.docs.prior[0], self.tokens.lengths
        # ψ(Σγ_d) is the same for every topic, so it only scales a document's weights.
        term = yield from self.docs.iterate_weight_update(np.zeros(len(alpha)))
        log_normalizer = gammaln(alpha.sum()) - gammaln(alpha).sum()
        return term + float(len(lengths) * log_normalizer - gammaln(lengths + alpha.sum()).sum())

    def _iterate_word_term(self) -> Steps[float]:
        beta, totals = self.words.prior, self.lambda_totals
        word_count = len(self.tokens.vocabulary)
        term = yield from self.words.iterate_weight_update(digamma(totals))
        term += yield from self.docs.iterate_log_normalizers(self.words)
        log_normalizers = gammaln(sum_beta_table(beta, word_count)) - gammaln(totals)
        return term + float((log_normalizers - sum_beta_table(gammaln(beta), word_count)).sum())

    @property
    def elbo(self) -> float:
        """The evidence lower bound, log p(w) − KL(q ‖ posterior), in nats."""
        return run_steps(self.iterate_elbo())

    @property
    def gamma(self) -> Floats:
        """The parameters of each q(θ_d), (D, K)."""
        return self.docs.parameters.copy()

    @property
    def lambda_(self) -> Floats:
        """The parameters of each q(φ_k), (K, V)."""
        return self.words.parameters.T.copy()

    @property
    def lambda_totals(self) -> Floats:
        """Σ_w λ_kw, (K,)."""
        return np.asarray(self.words.parameters.sum(axis=0))

    @property
    def theta(self) -> Floats:
        """The mean of each q(θ_d), (D, K)."""
        return np.asarray(self.docs.parameters / self.docs.parameters.sum(axis=1, keepdims=True))

    @property
    def phi(self) -> Floats:
        """The mean of each q(φ_k), (K, V)."""
        return np.divide(self.words.parameters.T, self.lambda_totals[:, None], order="C")

    def compute_responsibilities(self) -> Floats:
        """Return q(z_i = k) for every token, (N, K)."""
        run_steps(self.iterate_elbo())
        doc_weights = self.docs.weights.repeat(self.tokens.lengths, axis=0)
        word_weights = self.words.weights[self.tokens.words]
        return normalize_weights(np.multiply(doc_weights, word_weights, dtype=np.float64))

    def explain_update(self, token: int) -> TokenUpdate:
        """Return the terms of q(z) for the token at index `token` of the corpus."""
        token = validate_token_index(token, len(self.tokens.words))
        doc = np.searchsorted(self.tokens.offsets, token, side="right") - 1
        gamma, totals = self.docs.parameters[doc].copy(), self.lambda_totals
        lambda_word = self.words.parameters[self.tokens.words[token]].copy()
        log_theta = digamma(gamma) - digamma(gamma.sum())
        log_phi = digamma(lambda_word) - digamma(totals)
        probabilities = softmax(log_theta + log_phi)
        return TokenUpdate(
            gamma, lambda_word, totals, np.exp(log_theta), np.exp(log_phi), probabilities
        )
