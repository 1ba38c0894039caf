"""θ and log-likelihood of documents under fixed topics. All methods share this estimator."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.random_streams import Stream, draw_uniforms
from ldaviz.model.inference.validation import (
    validate_positive_prior,
    validate_tokens,
    validate_topic_matrix,
)
from ldaviz.model.jobs import Steps, iter_document_batches, run_steps
from ldaviz.model.tokens import Tokens, compute_document_ids
lazy from ldaviz.model.inference.kernels import fold_in_documents

_WORK_PER_STEP = 2**18  # tokens × topics


@dataclass(frozen=True, eq=False)
class LikelihoodScore:
    """The log-likelihood of each document's words, in nats. Higher is better."""

    by_document: Floats  # (D,)
    lengths: Ints  # (D,)

    @property
    def per_word(self) -> float:
        """The mean log-likelihood per token; NaN if there is no token."""
        token_count = int(self.lengths.sum())
        return float(self.by_document.sum()) / token_count if token_count else math.nan

    @property
    def perplexity(self) -> float:
        """exp(−per_word). Lower is better."""
        return math.exp(-self.per_word)

    @property
    def standard_error(self) -> float:
        """Of `per_word`, with documents as the independent units; NaN with fewer than two."""
        doc_count = np.count_nonzero(self.lengths)
        if doc_count < 2 or not math.isfinite(self.per_word):
            return math.nan
        residuals = self.by_document - self.per_word * self.lengths
        variance = np.sum(residuals**2) * doc_count / (doc_count - 1)
        return math.sqrt(variance) / int(self.lengths.sum())

    def __sub__(self, other: LikelihoodScore) -> LikelihoodScore:
        """Return the paired difference of two scores on the same documents."""
        return LikelihoodScore(self.by_document - other.by_document, self.lengths)


def held_out_score(phi: ArrayLike, alpha: ArrayLike, tokens: Tokens) -> LikelihoodScore:
    """Score topics by document completion: each half of a document is predicted from the other.

    The split is random, but the same in every call and for every order of a document's words.

    Parameters
    ----------
    phi : array-like of shape (K, V)
        The topics, over the vocabulary of `tokens`.
    alpha : float or array-like of shape (K,)
    tokens : Corpus or the result of `read_corpus`

    Returns
    -------
    LikelihoodScore
        With `per_word`, `perplexity`, `standard_error` and `by_document`.
    """
    return run_steps(iterate_held_out_score(phi, alpha, tokens))


def iterate_held_out_score(
    phi: ArrayLike, alpha: ArrayLike, tokens: Tokens
) -> Steps[LikelihoodScore]:
    model = FixedTopicModel(phi, alpha, tokens)
    by_document = np.zeros(len(model.lengths))
    for docs, span in model.batches:
        yield
        by_document[docs] = model.score_completion(docs, span)
    return LikelihoodScore(by_document, model.lengths)


def iterate_training_score(phi: Floats, theta: Floats, tokens: Tokens) -> Steps[LikelihoodScore]:
    """Return the log-likelihood of the words that φ and θ were fitted to. It favours large K."""
    model = FixedTopicModel(phi, 1, tokens)
    by_document = np.zeros(len(theta))
    for docs, span in model.batches:
        yield
        doc_ids = compute_document_ids(model.lengths[docs])
        by_document[docs] = model.score_words(doc_ids, model.words[span], theta[docs])
    return LikelihoodScore(by_document, model.lengths)


def infer_theta(phi: ArrayLike, alpha: ArrayLike, tokens: Tokens) -> Floats:
    """Return the posterior mean of each document's θ, (D, K)."""
    model = FixedTopicModel(phi, alpha, tokens)
    theta = np.empty((len(model.lengths), len(model.alpha)))
    for docs, span in model.batches:
        lengths = model.lengths[docs]
        doc_ids = compute_document_ids(lengths)
        theta[docs] = model.infer_theta(doc_ids, model.words[span], len(lengths))
    return theta


class FixedTopicModel:
    """Validated φ, α and documents, in the layout that the kernels take."""

    def __init__(self, phi: ArrayLike, alpha: ArrayLike, tokens: Tokens) -> None:
        self.word_weights = validate_topic_matrix("phi", phi).T.copy()
        word_count, topic_count = len(tokens.vocabulary), self.word_weights.shape[1]
        if len(self.word_weights) != word_count:
            raise InputError(f"phi needs a column for each of {word_count:,} words")
        self.alpha = validate_positive_prior("alpha", alpha, (topic_count,)).copy()
        self.words, self.lengths = validate_tokens(tokens.words, tokens.lengths, word_count)
        batch_size = _WORK_PER_STEP // (topic_count + 10)
        self.batches = list(iter_document_batches(tokens.offsets, batch_size))

    def infer_theta(self, doc_ids: Ints, words: Ints, doc_count: int) -> Floats:
        """Return θ, (doc_count, K), from tokens in any order."""
        word_count = len(self.word_weights)
        keys, frequencies = np.unique(doc_ids * word_count + words, return_counts=True)
        offsets = np.searchsorted(keys // word_count, np.arange(doc_count + 1))
        counts = fold_in_documents(
            offsets, keys % word_count, frequencies, self.word_weights, self.alpha
        )
        weights = counts.clip(0) + self.alpha
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def score_words(self, doc_ids: Ints, words: Ints, theta: Floats) -> Floats:
        """Return Σ log Σ_k θ_dk φ_kw over each document's tokens."""
        likelihoods = np.vecdot(theta.take(doc_ids, 0), self.word_weights.take(words, 0))
        with np.errstate(divide="ignore"):
            return np.bincount(doc_ids, np.log(likelihoods), len(theta)).astype(np.float64)

    def score_completion(self, docs: slice, span: slice) -> Floats:
        """Return the document-completion log-likelihood of each document of a batch."""
        doc_count, word_count = len(self.lengths[docs]), len(self.word_weights)
        doc_ids = compute_document_ids(self.lengths[docs])
        # Sorting makes the split independent of word order; shuffling then makes it random.
        words = np.sort(doc_ids * word_count + self.words[span]) % word_count
        uniforms = draw_uniforms(0, Stream.DOCUMENT_HALVES, span.start, span.stop)
        words = words[np.argsort(doc_ids + uniforms)]
        half_ids = 2 * doc_ids + np.arange(len(words)) % 2
        theta = self.infer_theta(half_ids, words, 2 * doc_count)
        by_half = self.score_words(half_ids ^ 1, words, theta)  # ^ 1 is the other half
        return by_half[::2] + by_half[1::2]
