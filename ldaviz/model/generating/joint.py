"""The joint probability of a generated corpus (equation 5.1)."""

from typing import NamedTuple

import numpy as np

from ldaviz.errors import InputError
from ldaviz.model import dirichlet, poisson
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.tokens import compute_document_ids


class LogJointTerms(NamedTuple):
    """Natural logs. A fixed variable contributes 0."""

    phi: float  # Σₖ log p(φₖ | β)
    theta: float  # Σ_d log p(θ_d | α)
    lengths: float  # Σ_d log p(N_d | ξ)
    topics: float  # Σ log θ_d[z], token by token; with one_topic, once a document
    words: float  # Σ log φ_z[w], token by token

    @property
    def total(self) -> float:
        """The log of equation 5.1, plus the length term."""
        return sum(self)


def log_joint(corpus: Corpus) -> LogJointTerms:
    """Compute log p(φ, θ, N, z, w | α, β, ξ), term by term.

    Parameters
    ----------
    corpus : Corpus
        A result of `generate`.

    Returns
    -------
    LogJointTerms
        The floats `phi`, `theta`, `lengths`, `topics` and `words`, and their sum `total`.
    """
    if not isinstance(corpus, Corpus):
        raise InputError(f"corpus must come from ldaviz.generate, not be a {type(corpus).__name__}")
    return LogJointTerms(*(float(logs.sum()) for logs in compute_log_factors(corpus).values()))


def compute_log_factors(corpus: Corpus) -> dict[str, Floats]:
    """Return the log probability of each draw, by term. A fixed variable has no draws."""
    alpha, beta, xi = corpus.config.alpha, corpus.config.beta, corpus.config.xi
    empty = np.empty(0)
    return {
        "phi": empty if beta is None else dirichlet.compute_log_density(beta, corpus.log_phi),
        "theta": empty if alpha is None else dirichlet.compute_log_density(alpha, corpus.log_theta),
        "lengths": empty if xi is None else poisson.compute_log_mass(xi, corpus.lengths),
        "topics": _compute_topic_factors(corpus),
        "words": corpus.log_phi[corpus.topics, corpus.words],
    }


def _compute_topic_factors(corpus: Corpus) -> Floats:
    docs = compute_document_ids(corpus.lengths)
    logs: Floats = corpus.log_theta[docs, corpus.topics]
    if corpus.config.one_topic:  # z is deterministic after a document's first token
        logs[np.diff(docs, prepend=-1) == 0] = 0
    return logs
