"""Variational Bayes against the definition of the ELBO and against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats
from sklearn.decomposition import LatentDirichletAllocation

from ldaviz import InputError, fit, generate
from ldaviz.model.gibbs import good_start
from ldaviz.model.tokens import compute_document_ids
from ldaviz.model.variational import special_functions
from ldaviz.model.variational.estimator import MAX_ALPHA, estimate_dirichlet
from ldaviz.model.variational.mean_field import MeanField


@st.composite
def generate_models(draw, exponents=((-1, 1), (-8, -8), (-4, 3))):
    """Return a corpus, K, and priors of every shape."""
    k, v, seed = (
        draw(st.sampled_from([1, 2, 3, 9])),
        draw(st.integers(1, 8)),
        draw(st.integers(0, 999)),
    )
    generator = np.random.default_rng(seed)

    def draw_prior(*shapes):
        bounds = draw(st.sampled_from(exponents))
        return 10 ** generator.uniform(*bounds, draw(st.sampled_from(shapes))) * (1 + 1e-9)

    corpus = generate(draw(st.integers(1, 8)), 2, v, xi=draw(st.sampled_from([1, 15])), seed=seed)
    return corpus, k, draw_prior((), k), draw_prior((), v, (k, v))


def compute_expected_logs(parameters):
    return special.digamma(parameters) - special.digamma(parameters.sum(axis=1, keepdims=True))


def compute_reference_elbo(state, alpha, beta):
    """Return E_q[log p(w, z, θ, φ)] + H(q), term by term."""
    total = 0
    for parameters, prior in (state.gamma, alpha), (state.lambda_, beta):
        priors = np.broadcast_to(prior, parameters.shape)
        total += (special.gammaln(priors.sum(axis=1)) - special.gammaln(priors).sum(axis=1)).sum()
        total += ((priors - 1) * compute_expected_logs(parameters)).sum()
        total += sum(stats.dirichlet.entropy(row) for row in parameters)
    log_theta = compute_expected_logs(state.gamma)[compute_document_ids(state.tokens.lengths)]
    log_phi = compute_expected_logs(state.lambda_).T[state.tokens.words]
    responsibilities = state.compute_responsibilities()
    return total + (responsibilities * (log_theta + log_phi) + special.entr(responsibilities)).sum()


@pytest.mark.parametrize(
    ("function", "reference", "points"),
    [
        (special_functions.compute_log, np.log, np.geomspace(1e-100, 1e100, 999)),
        (special_functions.compute_exp, np.exp, np.linspace(-80, 0, 999)),
        (special_functions.compute_digamma, special.digamma, np.geomspace(1e-8, 1e15, 999)),
        (special_functions.compute_log_gamma, special.gammaln, np.geomspace(1e-8, 1e15, 999)),
    ],
)
def test_special_functions_match_scipy(function, reference, points):
    tolerance = 1e-11 if reference in (special.digamma, special.gammaln) else 0
    np.testing.assert_allclose(list(map(function, points)), reference(points), 1e-13, tolerance)


@given(generate_models(exponents=[(-2, 2)]), st.integers(0, 3))
def test_elbo_matches_its_definition(model, iteration_count):
    state = MeanField(*model)
    state.iterate(iteration_count)
    assert state.iteration_count == iteration_count
    # Each token's weights are rounded to float32.
    tolerance = 2.0**-22 * (len(model[0].words) + 1)
    assert state.elbo == pytest.approx(compute_reference_elbo(state, *model[2:]), abs=tolerance)


def test_elbo_equals_log_evidence_for_one_topic():
    corpus = generate(10)
    counts = np.bincount(corpus.words, minlength=12)
    log_evidence = stats.dirichlet_multinomial.logpmf(counts, np.full(12, 0.3), counts.sum())
    log_evidence -= special.gammaln(counts.sum() + 1) - special.gammaln(counts + 1).sum()
    result = fit(corpus, 1, beta=0.3, sweeps=1, method="variational")
    assert result.elbo_trace.tolist() == [pytest.approx(log_evidence)]


@given(generate_models(), st.booleans(), st.booleans(), st.sampled_from(["anchors", "random"]))
def test_elbo_never_decreases(model, estimates_alpha, estimates_beta, init):
    corpus, topic_count, alpha, beta = model
    priors = None if estimates_alpha else alpha, None if estimates_beta else beta
    trace = fit(corpus, topic_count, *priors, sweeps=40, method="variational", init=init).elbo_trace
    assert trace.shape == (40,)
    assert np.diff(trace).min() > -1e-9  # rounding


def test_updates_match_scikit_learn_from_the_same_state():
    corpus = generate(60, 4, 30, 0.3, 0.1, 40)
    counts = corpus.counts().astype(float)
    state = MeanField(corpus, 4, 1.0, 0.2, topics=good_start(corpus, 4))
    # At α = 1 each E-step has one optimum, so the random initial γ of scikit-learn has no effect.
    peer = LatentDirichletAllocation(4, doc_topic_prior=1.0, topic_word_prior=0.2, random_state=0)
    peer.set_params(max_iter=0).fit(counts)
    peer.components_ = state.lambda_
    peer.exp_dirichlet_component_ = np.exp(compute_expected_logs(state.lambda_))
    for _ in range(10):
        peer._em_step(counts, total_samples=60, batch_update=True)
        state.iterate()
        np.testing.assert_allclose(state.lambda_, peer.components_, rtol=0.005, atol=0.005)
    assert state.elbo == pytest.approx(peer._approx_bound(counts, state.gamma, False), rel=1e-5)


@given(generate_models(exponents=[(-1, 1)]))
def test_token_updates_sum_to_gamma_and_lambda_at_convergence(model):
    corpus, _, alpha, beta = model
    state = MeanField(*model)
    state.iterate(300)
    responsibilities = state.compute_responsibilities()
    doc_ids = compute_document_ids(corpus.lengths)
    for token in range(len(corpus.words))[:5]:
        update = state.explain_update(token)
        product = update.doc_topic_term * update.topic_word_term
        np.testing.assert_allclose(update.probabilities, product / product.sum())
        np.testing.assert_allclose(update.probabilities, responsibilities[token], 1e-6)
        word = corpus.words[token]
        word_prior = np.broadcast_to(beta, state.phi.shape)[:, word]
        expected_gamma = alpha + responsibilities[doc_ids == doc_ids[token]].sum(axis=0)
        expected_lambda = word_prior + responsibilities[corpus.words == word].sum(axis=0)
        np.testing.assert_allclose(update.gamma, expected_gamma, atol=0.02)
        np.testing.assert_allclose(update.lambda_word, expected_lambda, atol=0.02)


def test_copy_is_independent_and_continues_identically():
    state = MeanField(generate(20), 3)
    state.iterate(2)
    duplicate, elbo = state.copy(), state.elbo
    state.iterate(3)
    assert (duplicate.iteration_count, duplicate.elbo) == (2, elbo)
    duplicate.iterate(3)
    np.testing.assert_array_equal(duplicate.lambda_, state.lambda_)


def test_batch_size_does_not_change_the_updates(monkeypatch):
    expected = fit(generate(), sweeps=10, method="variational")
    monkeypatch.setattr("ldaviz.model.variational.factors._WORK_PER_BATCH", 300)
    batched = fit(generate(), sweeps=10, method="variational")
    np.testing.assert_allclose(batched.theta, expected.theta)
    np.testing.assert_allclose(batched.elbo_trace, expected.elbo_trace)


def test_fixed_point_is_the_maximum_likelihood_dirichlet():
    points, prior = np.random.default_rng(0).dirichlet([0.3, 1, 2], 50), np.ones(3)
    solution = optimize.minimize(
        lambda x: -stats.dirichlet.logpdf(points.T, np.exp(x)).sum(), prior
    )
    for _ in range(60):
        prior = estimate_dirichlet(prior, np.log(points).mean(axis=0), np.inf)
    np.testing.assert_allclose(prior, np.exp(solution.x), rtol=1e-4)


def test_alpha_at_its_limit_is_reported_as_default():
    result = fit(generate(alpha=3), method="variational")
    assert (result.alpha.max(), result.alpha_source) == (MAX_ALPHA, "default")


def test_invalid_argument_error_names_the_argument():
    with pytest.raises(InputError, match=r"^topics "):
        MeanField(generate(5), 3, topics=[0])
    with pytest.raises(InputError, match=r"^token "):
        MeanField(generate(5), 3).explain_update(10**6)
