"""The properties of the priors and the models that the pages state."""

import numpy as np
import pytest
from scipy import optimize, stats

from ldaviz import generate
from ldaviz.model.generating import distinct_outcomes
from ldaviz.scenes.scene import Scene
from tests.support.statistics import MAX_Z_SCORE, MIN_P_VALUE, assert_mean

PRIORS = np.logspace(-2, 2, 17)
SIZES = [1, 2, 3, 5, 12, 20, 50, 100]
XIS = [1, 2.5, 7, 20, 55, 150, 320, 500]


def generate_corpus(**scene):
    return generate(**Scene(**scene).to_arguments())


def compute_distinct_count_by_urn(priors, n, xi):
    """Pólya's urn skips an outcome at draw j + 1 with probability ((n − 1)a + j) / (na + j)."""
    a, draws = priors[:, None], np.arange(1000)
    absence = np.cumprod(((n - 1) * a + draws) / (n * a + draws), axis=1)
    return n * (1 - absence) @ stats.poisson.pmf(draws + 1, xi)


@pytest.mark.parametrize("n", SIZES)
def test_expected_distinct_count_matches_polya_urn(n):
    for xi in XIS:
        expected = compute_distinct_count_by_urn(PRIORS, n, xi)
        np.testing.assert_allclose(
            distinct_outcomes.compute_expected_distinct_count(PRIORS, n, xi), expected, rtol=1e-8
        )


@pytest.mark.parametrize("n", SIZES[1:])
def test_distinct_count_increases_with_prior_and_length_up_to_n(n):
    distinct_counts = np.array(
        [distinct_outcomes.compute_expected_distinct_count(PRIORS, n, xi) for xi in XIS]
    )
    assert (distinct_counts <= np.minimum(n, XIS)[:, None]).all()
    # Once every outcome occurs, rounding leaves the count at n.
    assert (np.diff(distinct_counts, axis=0) > 0)[distinct_counts[:-1] < n - 1e-6].all()
    assert (np.diff(distinct_counts, axis=1) > 0)[distinct_counts[:, :-1] < n - 1e-6].all()


@pytest.mark.parametrize("xi", [1, 20, 500])
@pytest.mark.parametrize("n", [1, 3, 100])
@pytest.mark.parametrize("a", [0.01, 0.5, 100])
def test_sampled_distinct_count_matches_expectation(a, n, xi):
    expected = distinct_outcomes.compute_expected_distinct_count(np.array(a), n, xi)
    # Both outcomes of a pair are absent when their sum, Beta(2a, (n − 2)a), is.
    absence, draws = 1 - expected / n, np.arange(1000)
    urn = np.cumprod((max(n - 2, 0) * a + draws) / (n * a + draws))
    joint_absence = np.exp(-xi) + urn @ stats.poisson.pmf(draws + 1, xi)
    variance = n * absence + n * (n - 1) * joint_absence - (n * absence) ** 2
    error = np.sqrt(variance / (5 * distinct_outcomes.SAMPLE_SIZE))
    sampled = np.mean(
        [distinct_outcomes.estimate_distinct_count(a, n, xi, seed) for seed in range(5)]
    )
    assert sampled == pytest.approx(expected, abs=MAX_Z_SCORE * error + 1e-9)


def test_expected_distinct_count_applies_to_words_of_one_topic():
    corpora = [generate(1, 1, 30, beta=0.2, xi=25, seed=seed) for seed in range(300)]
    distinct_counts = np.array([len(set(corpus.words)) for corpus in corpora])
    assert_mean(
        distinct_counts, distinct_outcomes.compute_expected_distinct_count(np.array(0.2), 30, 25)
    )


@pytest.mark.parametrize("total", [0.1, 1, 50])
def test_alpha_sets_mean_and_concentration_sets_variance(total):
    mean = np.array([0.1, 0.3, 0.6])
    theta = generate(10_000, alpha=total * mean, length=0).theta
    assert_mean(theta, mean)
    assert_mean((theta - mean) ** 2, mean * (1 - mean) / (total + 1))


@pytest.mark.parametrize("prior", [0.01, 1, 100])
def test_collision_probability_matches_closed_form(prior):
    """Σp², the collision probability, is near 1 at a low prior and near 1/n at a high one."""
    corpus = generate(2000, 200, 12, alpha=prior, beta=prior, length=0)
    for rows in (corpus.theta, corpus.phi):
        assert_mean((rows**2).sum(axis=1), (prior + 1) / (rows.shape[1] * prior + 1))


@pytest.mark.parametrize("model", [1, 2])
def test_models_1_and_2_are_unigram_models(model):
    corpus = generate_corpus(model=model, docs=1000, xi=150, theta=(5, 3, 2))
    unigram = np.array([0.5, 0.3, 0.2]) @ corpus.phi
    counts = corpus.counts().toarray()
    assert stats.chisquare(counts.sum(axis=0), unigram * counts.sum()).pvalue > MIN_P_VALUE
    # Nor do documents differ by more than sampling noise, as they do from model 3 on.
    assert MIN_P_VALUE < stats.chi2_contingency(counts).pvalue < 1 - MIN_P_VALUE
    mixed = generate_corpus(model=3, docs=1000, xi=150, alpha=100).counts().toarray()
    assert stats.chi2_contingency(mixed).pvalue < MIN_P_VALUE


def test_topics_with_equal_unigram_mixture_are_indistinguishable():
    corpus = generate_corpus(model=2, docs=2000)
    unigram = corpus.theta[0] @ corpus.phi
    other = generate(2000, phi=np.eye(12), theta=unigram, seed=1)
    totals = [np.bincount(words) for words in (corpus.words, other.words)]
    assert stats.chi2_contingency(totals).pvalue > MIN_P_VALUE


@pytest.mark.parametrize("k", [2, 3, 8])
def test_long_documents_lie_in_convex_hull_of_topics(k):
    def measure_distance_from_hull(length):
        corpus = generate(30, k, 3, beta=3, length=length)
        corners = np.vstack([corpus.phi.T, np.ones(k)])
        observed = corpus.counts().toarray() / length
        return max(optimize.nnls(corners, np.r_[row, 1])[1] for row in observed)

    # The error of a vector of frequencies is at most 1 / √N.
    assert (
        measure_distance_from_hull(10_000)
        < MAX_Z_SCORE / np.sqrt(10_000)
        < measure_distance_from_hull(3)
    )


@pytest.mark.parametrize("xi", [2, 20, 500])
def test_frequency_variance_is_inverse_to_length(xi):
    corpus = generate_corpus(v=3, xi=xi, docs=2000)
    is_nonempty = corpus.lengths > 0
    lengths, expected = corpus.lengths[is_nonempty, None], (corpus.theta @ corpus.phi)[is_nonempty]
    residuals = corpus.counts().toarray()[is_nonempty] / lengths - expected
    assert_mean(residuals, 0)
    assert_mean(residuals**2 - expected * (1 - expected) / lengths, 0)
