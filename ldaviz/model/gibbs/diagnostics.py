"""Split R-hat, a convergence diagnostic for Markov chains."""

import math
from typing import NamedTuple

import numpy as np

from ldaviz.model.arrays import Floats

R_HAT_THRESHOLD = 1.1
_ROUNDING_VARIANCE = 1e-20


class SplitRHat(NamedTuple):
    """Variances of a scalar that was traced by several chains, each split into halves."""

    within_variance: float  # the mean variance of a half
    pooled_variance: float  # the variance of all halves together

    @property
    def value(self) -> float:
        """1 if all draws are equal; infinite if each half is constant and the halves differ."""
        if self.within_variance < _ROUNDING_VARIANCE:
            return 1.0 if self.pooled_variance < _ROUNDING_VARIANCE else math.inf
        return math.sqrt(self.pooled_variance / self.within_variance)


def compute_split_r_hat(draws: Floats) -> SplitRHat:
    """Return the diagnostic for `draws` of shape (chains, draws), with at least 4 draws each."""
    half_length = draws.shape[1] // 2
    halves = np.vstack([draws[:, :half_length], draws[:, -half_length:]])
    within = float(halves.var(axis=1, ddof=1).mean())
    between = float(halves.mean(axis=1).var(ddof=1))
    return SplitRHat(within, (half_length - 1) / half_length * within + between)
