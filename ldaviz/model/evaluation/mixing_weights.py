"""Estimated topics as mixtures of the true topics, which reveals both merges and splits."""

import numpy as np
lazy from scipy.optimize import nnls

from ldaviz.model.arrays import Floats


def estimate_mixing_weights(estimated_phi: Floats, true_phi: Floats) -> Floats:
    """Return the normalized non-negative least-squares weights, (estimated K, true K).

    An estimated topic that shares no word with any true topic gets a row of zeros.
    """
    max_iterations = 100 * len(true_phi)
    weights = np.array([nnls(true_phi.T, row, maxiter=max_iterations)[0] for row in estimated_phi])
    totals = weights.sum(axis=1, keepdims=True)
    return np.asarray(weights / np.where(totals > 0, totals, 1))
