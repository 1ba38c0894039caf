"""The number of distinct outcomes in a sample from a symmetric Dirichlet–categorical model."""

import numpy as np
from scipy.special import hyp1f1

from ldaviz.model.arrays import Floats
from ldaviz.model.generating.sampler import generate

SAMPLE_SIZE = 200


def compute_expected_distinct_count(a: Floats, n: int, xi: float) -> Floats:
    """Return the expected number of distinct outcomes in Poisson(ξ) draws, out of `n`.

    An outcome of probability p is absent with probability exp(−ξp), whose mean is ₁F₁(a; na; −ξ).
    """
    return np.asarray(n * (1 - hyp1f1(a, n * a, -xi)))


def estimate_distinct_count(a: float, n: int, xi: float, seed: int) -> float:
    """Return the mean number of distinct outcomes in `SAMPLE_SIZE` sampled documents."""
    corpus = generate(SAMPLE_SIZE, n, 1, alpha=a, xi=xi, seed=seed)
    return np.count_nonzero(corpus.topic_shares()) / SAMPLE_SIZE
