"""`has_settled` on traces of known shape."""

import numpy as np
import pytest

from ldaviz.model.gibbs import has_settled


@pytest.mark.parametrize("noise", [0, 0.002, 0.02])
def test_trace_converges_only_after_its_rise(noise):
    rng, sweeps = np.random.default_rng(0), np.arange(200)
    traces = -2 - 0.6 * np.exp(-sweeps / 12) + rng.normal(0, noise, (100, 200))
    assert not any(has_settled(trace[:n]) for trace in traces for n in (0, 1, 10, 30))
    assert all(map(has_settled, traces))


def test_linear_trend_never_converges_at_any_sampling_interval():
    for sweeps in np.arange(300), np.unique(np.geomspace(1, 300, 40).astype(int)):
        assert not has_settled(sweeps * 1e-3, sweeps)
        assert not has_settled(sweeps * -1e-3, sweeps)
        assert has_settled(np.minimum(sweeps, 50) * 1e-3, sweeps)
