import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.special import gammaln

from ldaviz import generate
from ldaviz.model.theta_posterior import compute_log_likelihood, compute_posterior_mean


@pytest.mark.parametrize("seed", range(8))
def test_posterior_mean_matches_enumeration_in_any_token_order(seed):
    rng = np.random.default_rng(seed)
    alpha, phi = 10 ** rng.uniform(-2, 2), rng.dirichlet(np.ones(4), 3)
    phi[seed % 3, 0] = 0
    words = rng.integers(4, size=seed % 6)
    evidence, weighted_sum = 0, np.zeros(3)
    for topics in itertools.product(range(3), repeat=len(words)):
        concentration = alpha + np.bincount(np.array(topics, int), minlength=3)
        weight = phi[topics, words].prod() * np.exp((gammaln(concentration) - gammaln(alpha)).sum())
        evidence += weight
        weighted_sum += weight * concentration / concentration.sum()
    for order in (words, rng.permutation(words)):
        assert compute_posterior_mean(phi, alpha, order) == pytest.approx(weighted_sum / evidence)


def test_posterior_mean_predicts_the_next_word_of_generated_documents():
    phi = np.array([[0.8, 0.2, 0], [0.1, 0.6, 0.3], [0.2, 0, 0.8]])
    documents = generate(100_000, phi=phi, alpha=0.3, length=3).words.reshape(-1, 3)
    next_words = documents[(documents[:, :2] == [0, 1]).all(axis=1), 2]
    expected = len(next_words) * compute_posterior_mean(phi, 0.3, np.array([0, 1])) @ phi
    assert stats.chisquare(np.bincount(next_words), expected).pvalue > 1e-4


def test_likelihood_is_multinomial_without_the_coefficient():
    phi, words = np.array([[0.5, 0.5, 0], [0, 0.2, 0.8]]), np.array([0, 1, 1])
    log_likelihoods = compute_log_likelihood(np.array([[0.25, 0.75], [1, 0], [0, 1]]), phi, words)
    assert np.exp(log_likelihoods) == pytest.approx([0.125 * 0.275**2, 0.125, 0])
