import numpy as np
import pytest
from scipy import stats

from ldaviz import InputError, generate, log_joint


def test_terms_agree_with_scipy():
    alpha, beta = [0.7, 2, 1.5], np.linspace(0.6, 3, 15).reshape(3, 5)
    corpus = generate(30, alpha=alpha, beta=beta, xi=2.5)
    tokens = list(zip(corpus.to_frame().doc, corpus.topics, corpus.words, strict=True))
    expected = (
        sum(map(stats.dirichlet.logpdf, corpus.phi, beta, strict=False)),
        sum(stats.dirichlet.logpdf(row, alpha) for row in corpus.theta),
        stats.poisson.logpmf(corpus.lengths, 2.5).sum(),
        sum(stats.multinomial.logpmf(np.eye(3)[z], 1, corpus.theta[d]) for d, z, _ in tokens),
        sum(stats.multinomial.logpmf(np.eye(5)[w], 1, corpus.phi[z]) for _, z, w in tokens),
    )
    terms = log_joint(corpus)
    assert (terms.phi, terms.theta, terms.lengths, terms.topics, terms.words) == pytest.approx(
        expected
    )
    assert terms.total == pytest.approx(sum(expected))


def test_tiny_alpha_term_is_finite_and_averages_negative_entropy():
    corpus = generate(20_000, alpha=0.001, beta=0.001, xi=2)
    assert (corpus.theta == 0).any()
    terms = log_joint(corpus)
    assert np.isfinite(terms).all()
    error = corpus.log_theta.sum(axis=1).std() / np.sqrt(20_000)
    entropy = stats.dirichlet.entropy([0.001] * 3)
    assert terms.theta / 20_000 == pytest.approx(-entropy, abs=4.5 * error)


def test_tiny_beta_term_averages_negative_entropy():
    corpus = generate(1, 5000, 3, beta=0.001)
    assert (corpus.phi == 0).any()
    error = corpus.log_phi.sum(axis=1).std() / np.sqrt(5000)
    entropy = stats.dirichlet.entropy([0.001] * 3)
    assert log_joint(corpus).phi / 5000 == pytest.approx(-entropy, abs=4.5 * error)


def test_fixed_variables_contribute_zero():
    terms = log_joint(generate(10, phi=[[1, 1, 0], [0, 1, 1]], theta=[1, 1], length=7))
    assert terms == pytest.approx((0, 0, 0, 70 * np.log(0.5), 70 * np.log(0.5)))


def test_zero_prior_entry_is_excluded_from_density():
    corpus = generate(5, alpha=[2, 0, 3])
    expected = stats.beta.logpdf(corpus.theta[:, 0], 2, 3).sum()
    assert log_joint(corpus).theta == pytest.approx(expected)


def test_log_joint_rejects_other_corpora():
    with pytest.raises(InputError, match="corpus"):
        log_joint([["a"]])
