"""What `fit(method="gibbs")` adds to the plain chain: averaging, priors and the stopping rule."""

import numpy as np
import pytest
from scipy import optimize, stats

from ldaviz import Chain, fit, generate
from ldaviz.model.gibbs import estimator, good_start
from ldaviz.model.gibbs.dirichlet_multinomial import (
    estimate_asymmetric_prior,
    estimate_symmetric_prior,
)
from ldaviz.model.matching import MAX_MATCH_DISTANCE, topic_errors
from ldaviz.scenes.presets import PRESETS


def test_bars_are_recovered_without_anchor_words():
    bars = PRESETS["bars"].scene.phi
    corpora = (generate(300, alpha=1, xi=100, phi=bars, seed=seed) for seed in range(3))
    max_errors = [topic_errors(fit(corpus, 10).phi, bars).max() for corpus in corpora]
    assert np.median(max_errors) < MAX_MATCH_DISTANCE / 2  # about one fit in 20 misses a bar


def test_estimates_average_the_last_third_of_the_plain_chain():
    corpus = generate(30)
    result = fit(corpus, 3, alpha=0.3, beta=0.2, sweeps=9, seed=5)
    chain = Chain(corpus.words, corpus.lengths, 12, 3, 0.3, 0.2, 5).at(good_start(corpus, 3, 5))
    chain.sweep(6)
    topic_word, doc_topic = 0.2, 0.3
    for _ in range(3):
        chain.sweep()
        topic_word += chain.topic_word_counts / 3
        doc_topic += chain.doc_topic_counts / 3
    np.testing.assert_allclose(result.phi, topic_word / topic_word.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(result.theta, doc_topic / doc_topic.sum(axis=1, keepdims=True))
    assert (result.alpha.tolist(), result.beta, result.sweeps) == ([0.3] * 3, 0.2, 9)
    assert result.topics.tolist() == chain.topics.tolist()


@pytest.mark.parametrize("doc_count", [30, 2_000], ids=["sequential", "parallel"])
def test_result_chain_continues_as_a_longer_fit(doc_count):
    corpus = generate(doc_count)
    result = fit(corpus, 3, 0.3, 0.2, sweeps=9)
    result.chain.sweep(11)
    assert result.chain.topics.tolist() == fit(corpus, 3, 0.3, 0.2, sweeps=20).topics.tolist()
    assert result.topics.tolist() == fit(corpus, 3, 0.3, 0.2, sweeps=9).topics.tolist()


@pytest.mark.parametrize(
    ("estimate_prior", "prior"),
    [(estimate_symmetric_prior, 1.0), (estimate_asymmetric_prior, np.ones(3))],
)
def test_fixed_point_is_the_posterior_mode_of_the_prior(estimate_prior, prior):
    table = np.random.default_rng(0).negative_binomial([0.3, 1, 2], 0.2, (40, 3))
    sums = table.sum(axis=1)

    def compute_negative_log_posterior(log_prior):
        alpha, rows = np.exp(log_prior), sums > 0
        logs = stats.dirichlet_multinomial.logpmf(table[rows], alpha * np.ones(3), sums[rows])
        return -logs.sum() - stats.gamma.logpdf(alpha, 1.3, scale=1 / 0.3).sum()

    expected = np.exp(optimize.minimize(compute_negative_log_posterior, np.log(prior)).x)
    for _ in range(30):
        prior = estimate_prior(prior, table, sums)
    np.testing.assert_allclose(prior, expected, rtol=1e-4)


def test_fit_stops_at_the_first_checkpoint_after_convergence(monkeypatch):
    monkeypatch.setattr(estimator, "has_settled", lambda scores, sweeps, *_: sweeps[-1] > 200)
    assert fit(generate(5)).sweeps == next(s for s in estimator.CHECKPOINT_SWEEPS if s > 200)
