"""Tolerances for tests of random code."""

import numpy as np
from scipy import stats

MAX_Z_SCORE = 4.5
MIN_P_VALUE = 2 * stats.norm.sf(MAX_Z_SCORE)


def assert_mean(samples, expected, variance=None):
    """Assert that the mean over axis 0 is within `MAX_Z_SCORE` standard errors of `expected`."""
    errors = stats.sem(samples, axis=0) if variance is None else np.sqrt(variance / len(samples))
    assert (np.abs(samples.mean(axis=0) - expected) <= MAX_Z_SCORE * errors).all()
