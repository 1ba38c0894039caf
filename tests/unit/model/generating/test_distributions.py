"""The sampler against closed forms and SciPy."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from ldaviz import generate
from ldaviz.model import poisson
from ldaviz.model.generating import categorical
from ldaviz.model.tokens import compute_document_ids, count_pairs
from ldaviz.model.uniforms import (
    Stage,
    advance_states,
    derive_row_keys,
    derive_stage_key,
    to_uniforms,
)
from tests.support.statistics import MIN_P_VALUE, assert_mean

EXTREMES = [2.0**-53, 1 - 2.0**-53]


def assert_dirichlet_logs(logs, prior):
    """The moments of log x stay informative where x itself underflows."""
    prior = np.asarray(prior, float)
    assert_mean(
        logs,
        special.digamma(prior) - special.digamma(prior.sum()),
        special.polygamma(1, prior) - special.polygamma(1, prior.sum()),
    )


@pytest.mark.parametrize("alpha", [[0.3] * 3, [1] * 3, [0.5, 2, 7], [100] * 2, [1e6, 3e5]])
def test_theta_has_beta_marginals(alpha):
    theta = generate(100_000, alpha=alpha, length=0).theta
    for column, a in zip(theta.T, alpha, strict=True):
        assert stats.kstest(column, stats.beta(a, sum(alpha) - a).cdf).pvalue > MIN_P_VALUE


@pytest.mark.parametrize("alpha", [[1e-4] * 3, [0.01] * 8, [1e-4, 1, 1e6], [0.7, 0.2], [1e6] * 3])
def test_log_theta_is_exact_at_every_scale(alpha):
    corpus = generate(200_000, alpha=alpha, length=0)
    assert np.isfinite(corpus.log_theta).all()
    np.testing.assert_allclose(corpus.theta.sum(axis=1), 1, rtol=1e-12)
    np.testing.assert_array_equal(corpus.theta, np.exp(corpus.log_theta))
    assert_dirichlet_logs(corpus.log_theta, alpha)


def test_gamma_variables_are_exact_after_a_rejected_proposal():
    # Beside a huge component, each other one is a Gamma variable over a constant. Few proposals
    # are rejected, so detecting an error there takes millions of draws.
    gammas = generate(20_000, alpha=[0.5] * 100 + [1e12], length=0).theta[:, :-1].ravel() * 1e12
    assert_mean(gammas, 0.5, 0.5)


def test_stages_are_independent():
    corpus = generate(1000, 300, 2, alpha=5, beta=5, xi=30)
    first = corpus.offsets[:-1]
    draws = corpus.phi[:, 0], corpus.theta[:, 0], corpus.lengths, corpus.topics[first]
    for left, right in combinations([*draws, corpus.words[first]], 2):
        rows = min(len(left), len(right))
        assert stats.pearsonr(left[:rows], right[:rows]).pvalue > MIN_P_VALUE


def test_tiny_prior_picks_corners_uniformly():
    corpus = generate(30_000, 3, alpha=0.001, length=0)
    assert (corpus.theta.max(axis=1) > 0.9).mean() > 0.99
    assert stats.chisquare(np.bincount(corpus.theta.argmax(axis=1))).pvalue > MIN_P_VALUE


@pytest.mark.parametrize("beta", [np.full(50, 0.01), np.array([0.2, 1, 30])])
def test_phi_columns_are_exchangeable(beta):
    assert_dirichlet_logs(generate(1, 10_000, beta=beta).log_phi, beta)


def test_each_topic_uses_its_row_of_beta():
    rows = np.array([[0.1, 1, 5], [8, 0.5, 0.01]])
    log_phi = generate(1, beta=np.tile(rows, (5000, 1))).log_phi
    assert_dirichlet_logs(log_phi[0::2], rows[0])
    assert_dirichlet_logs(log_phi[1::2], rows[1])


@pytest.mark.parametrize("xi", [0.01, 1, 12.5, 500, 1e6])
def test_lengths_equal_scipy_poisson_quantiles(xi):
    points = np.linspace(0.0001, 0.9999, 999)
    np.testing.assert_array_equal(poisson.invert_cdf(xi, points), stats.poisson.ppf(points, xi))
    shortest, longest = poisson.invert_cdf(xi, np.array(EXTREMES))
    assert stats.poisson.cdf(shortest - 1, xi) < 2.0**-52 > stats.poisson.sf(longest, xi)


def test_lengths_have_poisson_mean_and_zero_probability():
    corpus = generate(50_000, xi=1.5)
    assert_mean(corpus.lengths, 1.5, 1.5)
    probability = np.exp(-1.5)
    assert_mean(
        np.array([not doc for doc in corpus.documents()]),
        probability,
        probability * (1 - probability),
    )


def test_topics_follow_theta():
    corpus = generate(3000, 7, alpha=20, xi=400)
    counts = count_pairs(compute_document_ids(corpus.lengths), corpus.topics, corpus.theta.shape)
    expected = corpus.theta * corpus.lengths[:, None]
    cells = stats.chisquare(counts.ravel(), expected.ravel(), ddof=len(counts) - 1)
    assert MIN_P_VALUE < cells.pvalue < 1 - MIN_P_VALUE


def test_words_follow_phi():
    corpus = generate(3000, 5, 300, beta=5, xi=400)
    counts = count_pairs(corpus.topics, corpus.words, corpus.phi.shape)
    expected = corpus.phi * counts.sum(axis=1, keepdims=True)
    cells = stats.chisquare(counts.ravel(), expected.ravel(), ddof=len(counts) - 1)
    assert MIN_P_VALUE < cells.pvalue < 1 - MIN_P_VALUE


@pytest.mark.parametrize(("docs", "tokens"), [(0, 1), (1, 0), (1, 1), (1, -1), (0, 4)])
def test_adjacent_tokens_are_independent(docs, tokens):
    corpus = generate(1000, phi=np.ones((4, 4)), theta=np.ones(4), length=500)
    pairs = (corpus.topics * 4 + corpus.words).reshape(1000, 500)
    shifted = np.roll(pairs, (docs, tokens), axis=(0, 1))
    counts = count_pairs(pairs.ravel(), shifted.ravel(), (16, 16))
    assert stats.chisquare(counts.ravel()).pvalue > MIN_P_VALUE


def test_zero_prior_entry_is_never_drawn():
    corpus = generate(2000, alpha=[1, 0, 1e-4], beta=[[1, 0, 1], [1, 1, 1], [0, 1e-4, 0]])
    assert not corpus.theta[:, 1].any()
    assert corpus.phi[0, 1] == 0
    assert corpus.phi[2].tolist() == [0, 1, 0]
    assert (corpus.phi[corpus.topics, corpus.words] > 0).all()
    assert 1 not in corpus.topics


def test_log_of_fixed_zero_is_minus_infinity():
    corpus = generate(1, phi=[[1, 0], [0, 1]], theta=[0, 1])
    assert corpus.log_phi.tolist() == [[0, -np.inf], [-np.inf, 0]]
    assert corpus.log_theta.tolist() == [[-np.inf, 0]]


@given(
    st.lists(st.sampled_from([0, 0, 1e-300, 1e-9, 0.1, 0.2, 0.25, 1]), min_size=1, max_size=300),
    st.sampled_from([0, 100, 1e7]),
)
def test_cdf_inversions_agree_with_searchsorted_at_boundaries(row, draw_count):
    weights = np.array([[*row, 0.3, 0], [0, 0.3, *row]], np.float32).astype(float)
    cdf = categorical.compute_cdf(weights)
    points = np.concatenate([EXTREMES, cdf.ravel(), np.nextafter(cdf, 0).ravel(), np.r_[1:64] / 64])
    points = points[(points > 0) & (points < 1)]
    table = categorical.GuideTable(weights, draw_count)
    for index in range(2):
        rows = np.full(len(points), index)
        expected = np.searchsorted(cdf[index], points, side="right")
        np.testing.assert_array_equal(categorical.invert_cdf(cdf, rows, points), expected)
        np.testing.assert_array_equal(table.invert_cdf(rows, points), expected)
        assert (weights[index, expected] > 0).all()


def test_uniforms_are_splitmix64():
    # The first outputs of the reference generator from the seed 1234567.
    reference = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    values = to_uniforms(advance_states(np.array([1234567], np.uint64), np.arange(1, 4)))
    assert values.tolist() == [((bits >> 12) + 0.5) / 2**52 for bits in reference]


def test_row_keys_are_distinct_across_stages_and_seeds():
    seeds = [*range(20), 2**32, 2**64, 2**127]
    keys = [
        derive_row_keys(derive_stage_key(seed, stage), range(1000))
        for seed in seeds
        for stage in Stage
    ]
    assert len(np.unique(keys)) == np.size(keys)
