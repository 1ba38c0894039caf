"""Estimation of the Dirichlet prior of rows of multinomial counts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma

from ldaviz.model.arrays import Floats, Ints

_FIXED_POINT_ITERATIONS = 8  # few suffice, since each call starts from the previous estimate
# Each component of an estimated prior has a Gamma(1 + rate, rate) hyperprior. It keeps an unused
# topic's α above 0, and the estimates of a tiny corpus finite.
_HYPERPRIOR_RATE = 0.3


class CountHistogram(NamedTuple):
    """The distinct (column, count) pairs of a table with count > 0, and how often each occurs."""

    columns: Ints
    counts: Ints
    frequencies: Ints


def build_histogram(table: Ints) -> CountHistogram:
    column_count, cells = table.shape[1], np.flatnonzero(table > 0)
    keys = table.take(cells).astype(np.int64) * column_count + cells % column_count
    distinct_keys, frequencies = np.unique(keys, return_counts=True)
    return CountHistogram(distinct_keys % column_count, distinct_keys // column_count, frequencies)


def estimate_asymmetric_prior(prior: Floats, table: Ints, row_sums: Ints) -> Floats:
    """Return one concentration per column, after fixed-point iterations from `prior`."""
    cells, rows = build_histogram(table), build_histogram(row_sums[:, None])
    for _ in range(_FIXED_POINT_ITERATIONS):
        terms = _compute_gradient_terms(cells, prior[cells.columns])
        numerator = np.bincount(cells.columns, terms, len(prior))
        prior = _update_prior(prior, numerator, _compute_gradient_terms(rows, prior.sum()).sum())
    return prior


def estimate_symmetric_prior(prior: float, table: Ints, row_sums: Ints) -> float:
    """Return one concentration for all columns. `table` may be transposed."""
    column_count = table.size // len(row_sums)
    cells, rows = build_histogram(table.reshape(-1, 1)), build_histogram(row_sums[:, None])
    value = np.array(prior)
    for _ in range(_FIXED_POINT_ITERATIONS):
        denominator = column_count * _compute_gradient_terms(rows, column_count * value).sum()
        value = _update_prior(value, _compute_gradient_terms(cells, value).sum(), denominator)
    return float(value)


def _compute_gradient_terms(histogram: CountHistogram, prior: Floats | float) -> Floats:
    """Return the terms of the derivative of Σ log Γ(prior + count) / Γ(prior)."""
    return np.asarray(histogram.frequencies * (digamma(prior + histogram.counts) - digamma(prior)))


def _update_prior(prior: Floats, numerator: ArrayLike, denominator: float) -> Floats:
    """Apply one fixed-point iteration (Minka 2000), with the hyperprior."""
    scaled = prior * np.asarray(numerator) + _HYPERPRIOR_RATE
    return np.asarray(scaled / (denominator + _HYPERPRIOR_RATE))
