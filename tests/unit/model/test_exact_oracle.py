"""Both approximate methods, checked against the exact posterior."""

import numpy as np
import pytest
from scipy import stats

from ldaviz.model.exact_posterior import enumerate_posterior
from ldaviz.model.gibbs import Chain
from ldaviz.model.tokens import Tokens
from ldaviz.model.variational.mean_field import MeanField


def generate_problem(seed):
    """Return a corpus of 5 tokens, K, and asymmetric priors."""
    rng = np.random.default_rng(seed)
    topic_count = 2 + seed % 2
    tokens = Tokens(tuple("abc"), rng.integers(3, size=5), rng.multinomial(5, [0.4, 0.4, 0.2]))
    alpha, beta = rng.uniform(0.4, 2, topic_count), rng.uniform(0.4, 2, (topic_count, 3))
    return tokens, topic_count, alpha, beta


@pytest.mark.parametrize("seed", range(6))
def test_gibbs_samples_follow_the_exact_posterior(seed):
    tokens, topic_count, alpha, beta = generate_problem(seed)
    exact = enumerate_posterior(tokens, topic_count, alpha, beta)
    chain = Chain(tokens.words, tokens.lengths, 3, topic_count, alpha, beta, seed)
    samples = chain.record_sweeps(400_000)[10::10]  # thinned to near independence
    indices = np.ravel_multi_index(samples.T, (topic_count,) * 5)
    counts = np.bincount(indices, minlength=len(exact.probabilities))
    assert stats.chisquare(counts, exact.probabilities * len(samples)).pvalue > 1e-4


@pytest.mark.parametrize("seed", range(6))
def test_chain_log_likelihood_is_the_exact_log_joint(seed):
    tokens, topic_count, alpha, beta = generate_problem(seed)
    exact = enumerate_posterior(tokens, topic_count, alpha, beta)
    chain = Chain(tokens.words, tokens.lengths, 3, topic_count, alpha, beta)
    log_joints = [chain.at(assignment).log_likelihood() for assignment in exact.assignments]
    assert log_joints == pytest.approx(np.log(exact.probabilities) + exact.log_evidence)


@pytest.mark.parametrize("seed", range(12))
def test_elbo_rises_and_its_gap_bounds_the_divergence_of_q_z(seed):
    tokens, topic_count, alpha, beta = generate_problem(seed)
    exact = enumerate_posterior(tokens, topic_count, alpha, beta)
    mean_field, previous_elbo = MeanField(tokens, topic_count, alpha, beta, seed), -np.inf
    for _ in range(10):
        q = mean_field.compute_responsibilities()[np.arange(5), exact.assignments].prod(axis=1)
        # Marginalizing θ and φ out of both distributions cannot increase their divergence.
        assert exact.log_evidence - mean_field.elbo >= stats.entropy(q, exact.probabilities)
        assert mean_field.elbo >= previous_elbo - 1e-9
        previous_elbo = mean_field.elbo
        mean_field.iterate()


def test_elbo_equals_the_evidence_with_one_topic():
    tokens, *_ = generate_problem(0)
    mean_field = MeanField(tokens, 1, 0.3, 0.7)
    mean_field.iterate()
    assert mean_field.elbo == pytest.approx(enumerate_posterior(tokens, 1, 0.3, 0.7).log_evidence)
