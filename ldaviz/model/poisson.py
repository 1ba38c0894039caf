"""The Poisson distribution of document lengths."""

import math

import numpy as np
from scipy.special import gammaln, pdtr

from ldaviz.model.arrays import Floats, Ints


def list_likely_lengths(xi: float, deviations: float) -> Ints:
    radius = deviations * (math.sqrt(xi) + deviations / 6)
    return np.arange(max(0, math.floor(xi - radius)), math.ceil(xi + radius) + 1)


def invert_cdf(xi: float, uniforms: Floats) -> Ints:
    """Map `uniforms` to lengths by inverse CDF, so that a larger ξ never shortens a document."""
    # The tail mass beyond this is less than the smallest uniform, 2⁻⁵³.
    lengths = list_likely_lengths(xi, deviations=10)
    return lengths[np.searchsorted(pdtr(lengths, xi), uniforms)]


def compute_log_mass(xi: float, lengths: Ints) -> Floats:
    return np.asarray(lengths * math.log(xi) - xi - gammaln(lengths + 1))
