"""The Dirichlet distribution in log space, since draws from small priors underflow to 0."""

import numpy as np
from scipy.special import gammaincinv, gammaln, ndtri

from ldaviz.model.arrays import Floats, UInts64
from ldaviz.model.uniforms import advance_states, to_uniforms

_PROPOSAL, _ACCEPTANCE, _FALLBACK, _SHAPE_BOOST = _STREAMS = range(4)


def sample_logs(prior: Floats, keys: UInts64) -> Floats:
    """Return the log of one draw per key, (rows, n), from `prior` of shape (n,) or (rows, n).

    A draw is a normalized row of Gamma(a) variables, and Gamma(a) = Gamma(a + 1) · U^(1/a). Every
    prior uses the same uniforms, so a draw changes smoothly with the prior.
    """

    def get_states(stream: int) -> UInts64:
        return advance_states(keys[:, None], np.arange(prior.shape[-1]) * len(_STREAMS) + stream)

    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        # One proposal by Marsaglia and Tsang (2000) for Gamma(a + 1).
        d = prior + 2 / 3
        normal = ndtri(to_uniforms(get_states(_PROPOSAL)))
        root = 1 + normal / np.sqrt(9 * d)
        log_cube = 3 * np.log(root)
        bound = 0.5 * normal * normal + d * (1 - root * root * root + log_cube)
        rejected = ~(np.log(to_uniforms(get_states(_ACCEPTANCE))) < bound)
        logs = np.log(d) + log_cube
        # Rejected proposals fall back on the inverse CDF, which is slow but exact.
        shapes = np.broadcast_to(prior, logs.shape)[rejected] + 1
        logs[rejected] = np.log(gammaincinv(shapes, to_uniforms(get_states(_FALLBACK)[rejected])))
        logs += np.log(to_uniforms(get_states(_SHAPE_BOOST))) / prior
    return normalize_logs(logs)


def normalize_logs(logs: Floats) -> Floats:
    """Shift each row so that its exponentials sum to 1."""
    shifted = logs - logs.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def compute_log_density(prior: Floats, log_points: Floats) -> Floats:
    """Return log Γ(Σa) − Σ log Γ(a) + Σ (a − 1) log x per row, over the entries with a > 0."""
    support = prior > 0
    a = np.where(support, prior, 1)
    constant = gammaln(prior.sum(axis=-1)) - gammaln(a).sum(axis=-1)
    return np.asarray(constant + ((a - 1) * np.where(support, log_points, 0)).sum(axis=-1))
