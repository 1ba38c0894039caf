"""Posterior samples of θ against quadrature, and their calibration on generated corpora."""

import numpy as np
import pytest
from scipy import stats

from ldaviz import InputError, fit, generate
from ldaviz.model.inference.inputs import convert_to_tokens
from ldaviz.model.inference.result import METHODS
from ldaviz.model.inference.theta_sampling import sample_assignments, sample_theta
from ldaviz.model.matching import match_topics
from tests.support.statistics import MIN_P_VALUE, assert_mean

PHI, ALPHA = np.array([[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]]), np.array([1.4, 2.1])


@pytest.mark.parametrize("counts", [[0, 0, 0], [1, 0, 0], [9, 4, 6]])
def test_samples_follow_the_posterior_computed_by_quadrature(counts):
    grid = np.linspace(0, 1, 10_001)
    likelihood = ((np.c_[grid, 1 - grid] @ PHI) ** counts).prod(axis=1)
    cdf = np.cumsum(stats.beta.pdf(grid, *ALPHA) * likelihood)
    samples = sample_theta(PHI, ALPHA, convert_to_tokens([counts] * 4_000), 2)[-1, :, 0]
    assert stats.kstest(samples, lambda x: np.interp(x, grid, cdf / cdf[-1])).pvalue > MIN_P_VALUE


@pytest.mark.parametrize("method", METHODS)
def test_ninety_percent_intervals_cover_ninety_percent(method):
    corpus = generate(600, 4, 200, 0.3, 0.05, 30)
    training, new = corpus.part(0, 300), corpus.part(300, 600)
    result = fit(training, 4, method=method)
    order = np.argsort(match_topics(result.phi, corpus.phi))
    for docs, truth in (range(300), training.theta), (new, new.theta):
        low, high = np.quantile(result.sample_theta(docs)[..., order], [0.05, 0.95], axis=0)
        assert_mean(((low <= truth) & (truth <= high)).mean(axis=1), 0.9)


def test_samples_include_the_uncertainty_of_phi_in_a_small_corpus():
    result, long_document = fit(generate()), generate(1, length=3_000, theta=[1, 1, 1])
    conditional = sample_theta(result.phi, result.alpha, long_document)
    assert (
        result.sample_theta(long_document).std(axis=0).sum() > 1.5 * conditional.std(axis=0).sum()
    )


def test_posterior_width_shrinks_with_the_square_root_of_length():
    samples = sample_theta(PHI, ALPHA, convert_to_tokens([[35, 25, 40], [560, 400, 640]]), 1_000)
    short, long = samples[..., 0].std(axis=0)
    assert short / long == pytest.approx(4, rel=0.2)


def test_tiny_alpha_and_impossible_words_give_valid_samples():
    phi, tokens = [[1, 0, 0], [0, 1, 0]], convert_to_tokens([[0, 0, 0], [0, 0, 2]])
    np.testing.assert_allclose(sample_theta(phi, 1e-8, tokens).sum(axis=2), 1)


def test_indices_select_fitted_documents_and_seed_selects_draws():
    corpus = generate(20)
    result, documents = fit(corpus, sweeps=8), corpus.documents()
    expected = result.sample_theta([documents[7], documents[2]], sample_count=30, seed=1)
    assert expected.shape == (30, 2, 3)
    for docs in [7, 2], np.array([7, 2]), range(7, 1, -5):
        np.testing.assert_array_equal(result.sample_theta(docs, 30, 1), expected)
    assert not np.array_equal(result.sample_theta([7, 2], 30, 2), expected)
    assert result.sample_theta([], 3).shape == (3, 0, 3)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("docs", {"docs": [5]}),
        ("docs", {"docs": [-1]}),
        ("sample_count", {"sample_count": 0}),
        ("sample_count", {"docs": [0] * 100, "sample_count": 10**6}),
        ("seed", {"seed": -1}),
    ],
)
def test_invalid_argument_error_names_the_argument(name, arguments):
    with pytest.raises(InputError, match=f"^{name} "):
        fit(generate(5), sweeps=1).sample_theta(**{"docs": [0], **arguments})


def test_assignments_follow_the_product_of_weights():
    tokens, theta = convert_to_tokens([[0, 0, 20_000]]), np.array([[0.9, 0.1]])
    topics = sample_assignments(tokens, theta, PHI.T.copy(), seed=0)
    assert_mean(topics, 0.07 / (0.09 + 0.07))
