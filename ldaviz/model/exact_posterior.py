"""The exact posterior p(z | w) of a tiny corpus, by enumeration of every topic assignment."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.inputs import CorpusLike, convert_to_tokens
from ldaviz.model.inference.validation import validate_positive_prior, validate_tokens
from ldaviz.model.tokens import Tokens, compute_document_ids
from ldaviz.model.validation import validate_integer

MAX_TOKEN_COUNT = 22
MAX_TOPIC_COUNT = 100
MAX_ASSIGNMENT_COUNT = 2**MAX_TOKEN_COUNT


@dataclass(frozen=True, eq=False)
class ExactPosterior:
    """The distribution p(z | w, α, β), with θ and φ integrated out.

    Attributes
    ----------
    tokens : Tokens
        The corpus. Column n of `assignments` belongs to `tokens.words[n]`.
    assignments : ndarray of shape (K**N, N)
        Every assignment z of a topic to each token, in lexicographic order.
    probabilities : ndarray of shape (K**N,)
        p(z | w) for each row of `assignments`.
    log_evidence : float
        log p(w), in nats.
    """

    tokens: Tokens
    assignments: NDArray[np.int8]
    probabilities: Floats
    log_evidence: float

    def __repr__(self) -> str:
        count = len(self.assignments)
        return f"ExactPosterior({count:,} assignments, log_evidence={self.log_evidence:.3f})"


def enumerate_posterior(
    data: CorpusLike, n_topics: int, alpha: ArrayLike = 0.5, beta: ArrayLike = 0.5
) -> ExactPosterior:
    """Compute the exact posterior over the topic assignments of a tiny corpus.

    Parameters
    ----------
    data : corpus, (D, V) count matrix or bags of words
        Anything that `fit` accepts, with N tokens in total.
    n_topics : int
        The number of topics K, at most 100.
    alpha : float or array of shape (K,)
        The Dirichlet prior of each document's θ.
    beta : float or array of shape (V,) or (K, V)
        The Dirichlet prior of each topic's φ.

    Returns
    -------
    ExactPosterior
        `assignments` (K**N, N), `probabilities` (K**N,) and `log_evidence`.

    Raises
    ------
    InputError
        If N exceeds 22 or K**N exceeds 4,194,304.
    """
    tokens = convert_to_tokens(data)
    word_count, token_count = len(tokens.vocabulary), len(tokens.words)
    topic_count = validate_integer("n_topics", n_topics, 1, MAX_TOPIC_COUNT)
    if token_count > MAX_TOKEN_COUNT or topic_count**token_count > MAX_ASSIGNMENT_COUNT:
        raise InputError(
            f"data has {token_count:,} tokens, so n_topics={topic_count} gives "
            f"{topic_count}^{token_count} assignments; enumerate_posterior takes at most "
            f"{MAX_TOKEN_COUNT} tokens and {MAX_ASSIGNMENT_COUNT:,} assignments. "
            "Use fit to approximate the posterior"
        )
    words, lengths = validate_tokens(tokens.words, tokens.lengths, word_count)
    alpha = validate_positive_prior("alpha", alpha, (topic_count,))
    beta = validate_positive_prior("beta", beta, (topic_count, word_count))

    log_joint = _compute_log_joint(words, lengths, alpha, beta)
    weights = np.exp(log_joint - log_joint.max())
    log_evidence = float(log_joint.max() + np.log(weights.sum()))
    grid = np.indices((topic_count,) * token_count, np.int8)
    assignments = grid.reshape(token_count, len(weights)).T
    return ExactPosterior(tokens, assignments, weights / weights.sum(), log_evidence)


def _compute_log_joint(words: Ints, lengths: Ints, alpha: Floats, beta: Floats) -> Floats:
    """Return log p(w, z) for every assignment z, in lexicographic order.

    The collapsed joint has one factor per topic, which depends only on the subset of tokens
    assigned to that topic. So each factor is tabulated over the 2^N subsets, as bit masks.
    """
    token_count, topic_count = len(words), len(alpha)
    subsets = np.arange(2**token_count, dtype=np.uint32)
    token_bits = 1 << np.arange(token_count)[::-1]

    def count_in_subsets(is_member: NDArray[np.bool_]) -> NDArray[np.uint8]:
        return np.bitwise_count(subsets & int(token_bits[is_member].sum()))

    def compute_log_rising(prior: float) -> Floats:
        """Return log Γ(prior + n) / Γ(prior) for n = 0, …, N."""
        return np.append(0, np.log(prior + np.arange(token_count)).cumsum())

    docs = compute_document_ids(lengths)
    doc_counts = [count_in_subsets(docs == doc) for doc in set(docs.tolist())]
    word_counts = {word: count_in_subsets(words == word) for word in set(words.tolist())}
    log_joint = np.full(topic_count**token_count, -compute_log_rising(alpha.sum())[lengths].sum())
    for topic in range(topic_count):
        log_factors = -compute_log_rising(beta[topic].sum()).take(np.bitwise_count(subsets))
        for counts in doc_counts:
            log_factors += compute_log_rising(alpha[topic]).take(counts)
        for word, counts in word_counts.items():
            log_factors += compute_log_rising(beta[topic, word]).take(counts)
        assigned_subsets, is_topic = np.zeros(1, np.int64), np.arange(topic_count) == topic
        for bit in token_bits[::-1]:
            assigned_subsets = np.add.outer(bit * is_topic, assigned_subsets).ravel()
        log_joint += log_factors.take(assigned_subsets)
    return log_joint
