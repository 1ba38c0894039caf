import math

import numpy as np
import pytest
from scipy import stats

from ldaviz.model.gibbs.diagnostics import R_HAT_THRESHOLD, compute_split_r_hat


@pytest.mark.parametrize("seed", range(5))
def test_r_hat_follows_from_the_anova_f_statistic_of_the_halves(seed):
    draws = np.random.default_rng(seed).normal(size=(4, 20)).cumsum(axis=1)
    f_statistic = stats.f_oneway(*draws.reshape(8, 10)).statistic
    assert compute_split_r_hat(draws).value == pytest.approx(math.sqrt((9 + f_statistic) / 10))


def test_r_hat_detects_an_offset_chain_and_a_drift_common_to_all_chains():
    noise = np.random.default_rng(0).normal(size=(4, 101))
    assert compute_split_r_hat(noise).value < R_HAT_THRESHOLD
    assert compute_split_r_hat(noise + np.c_[[0, 0, 0, 2]]).value > R_HAT_THRESHOLD
    assert compute_split_r_hat(noise + np.linspace(0, 4, 101)).value > R_HAT_THRESHOLD


def test_constant_chains_agree_only_at_the_same_value():
    assert compute_split_r_hat(np.full((2, 9), -2.1)).value == 1
    assert compute_split_r_hat(np.repeat([[-2.1], [-2.2]], 9, axis=1)).value == math.inf
