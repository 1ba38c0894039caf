"""The Dirichlet priors of a fit: their storage, their defaults, and when they can be estimated."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.model.arrays import Floats
from ldaviz.model.inference.validation import MIN_PRIOR, validate_positive_prior
from ldaviz.model.tokens import Tokens

# "default" is a stated value, used where the data give no estimate. "unknown" is not recorded.
type PriorSource = Literal["given", "estimated", "default", "unknown"]

DEFAULT_ALPHA = DEFAULT_BETA = 0.1  # also the initial values of estimation


def build_beta_table(beta: ArrayLike, topic_count: int, word_count: int) -> Floats:
    """Validate β, and return it as (V, K), or as (1, K) if it is the same for every word."""
    table = validate_positive_prior("beta", beta, (topic_count, word_count))
    return (table[:, :1] if (table == table[:, :1]).all() else table).T.copy()


def sum_beta_table(table: Floats, word_count: int) -> Floats:
    """Return Σ_w β_kw, (K,)."""
    return np.asarray(table.sum(axis=0) * (word_count // len(table)))


def compress_beta_table(table: Floats, word_count: int) -> float | Floats:
    """Return β in the smallest shape that holds it: a scalar, (V,) or (K, V)."""
    if (table != table[:, :1]).any():
        return np.broadcast_to(table, (word_count, table.shape[1])).T.copy()
    return table[:, 0].copy() if len(table) > 1 else float(table[0, 0])


def can_estimate_alpha(tokens: Tokens, topic_count: int) -> bool:
    """Return whether the likelihood depends on the concentration Σα."""
    return topic_count > 1 and bool((tokens.lengths > 1).any())


def compute_max_beta(tokens: Tokens, topic_count: int) -> float:
    """Return the upper limit of an estimated β, which is also the default that replaces it.

    If most words occur once or twice, the counts look like draws from uniform topics, and the
    estimate grows until all topics are alike. So the pseudocounts K·V·β may total at most the
    N − 2V tokens beyond two per word, or N / 4 if that is more.
    """
    token_count, word_count = len(tokens.words), len(tokens.vocabulary)
    max_pseudocount = max(token_count - 2 * word_count, token_count / 4)
    return max(max_pseudocount / (topic_count * word_count), MIN_PRIOR)
