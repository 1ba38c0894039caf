"""A test of whether a chain's score has reached a plateau."""

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.errors import InputError

_MIN_SWEEPS = 20  # after random initialization, a score can stay flat for a while before it rises
_MIN_WINDOW_SIZE = 3


def has_settled(
    scores: ArrayLike, sweeps: ArrayLike | None = None, tolerance: float = 0.005
) -> bool:
    """Test whether the last third of a trace is level with the third before it.

    A chain can reach a plateau in a poor local optimum, so this does not prove convergence.

    Parameters
    ----------
    scores : array-like of shape (T,)
        The trace, in nats per word.
    sweeps : array-like of shape (T,), optional
        The sweep of each score. The default is 0, 1, 2, …
    tolerance : float, default 0.005

    Returns
    -------
    bool
        True, from sweep 20 on, if the two means differ by less than `tolerance` or than the
        noise of the trace.
    """
    trace = np.asarray(scores, np.float64)
    times = np.arange(trace.size) if sweeps is None else np.asarray(sweeps)
    if trace.ndim != 1 or times.shape != trace.shape:
        raise InputError("scores and sweeps must be one-dimensional and of equal length")
    if not len(trace) or times[-1] < _MIN_SWEEPS or not np.isfinite(trace).all():
        return False
    last = trace[3 * times > 2 * times[-1]]
    middle = trace[(3 * times > times[-1]) & (3 * times <= 2 * times[-1])]
    if min(len(middle), len(last)) < _MIN_WINDOW_SIZE:
        return False
    noise = np.diff(last).std(ddof=1)  # from differences, so that a steady trend is not noise
    return bool(abs(last.mean() - middle.mean()) < max(tolerance, noise))
