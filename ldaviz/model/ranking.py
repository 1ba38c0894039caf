"""Top-n selection without a full sort."""

import numpy as np

from ldaviz.model.arrays import Floats, Ints


def select_top_indices(scores: Floats, n: int) -> Ints:
    """Return the indices of the `n` highest scores, in descending order of score.

    Ties are broken by index, so the result for `n` is a prefix of the result for `n + 1`.
    """
    threshold = np.partition(scores, -n)[-n] if n < len(scores) else -np.inf
    candidates = np.flatnonzero(scores >= threshold)
    return candidates[np.argsort(-scores[candidates], kind="stable")[:n]]
