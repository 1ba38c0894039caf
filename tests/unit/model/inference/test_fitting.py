"""`fit` and `Fitting`, for both methods, against the truth behind generated corpora."""

import gc
import io
import sys
import weakref
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import Chain, Fit, choose_k, fit, generate, read_corpus
from ldaviz.model.gibbs import Fitting, coherence, good_start
from ldaviz.model.inference.priors import compute_max_beta
from ldaviz.model.inference.result import METHODS
from ldaviz.model.matching import MAX_MATCH_DISTANCE, match_topics, topic_error, topic_errors

both_methods = pytest.mark.parametrize("method", METHODS)

THEMES = {
    "pets": "The cat chased the dog|My dog plays with the cat|Dogs are popular pets, as is a cat|"
    "The puppy and the kitten sleep beside the dog",
    "food": "I baked bread with butter and flour|Fresh bread and cheese make lunch|"
    "She cooked soup with cheese and butter|The recipe needs flour, eggs and butter",
    "sport": "The team won the football match|He scored a goal in the match|"
    "Our team lost the game by a goal|Fans cheered the football team",
}
SENTENCES = "|".join(THEMES.values()).split("|")


def assert_fits_equal(first, second):
    for field in fields(Fit):
        if field.name != "chain":
            np.testing.assert_array_equal(getattr(first, field.name), getattr(second, field.name))


@both_methods
def test_fit_recovers_phi_theta_and_priors(method):
    alpha = np.array([0.05, 0.1, 0.2, 0.4])
    corpus = generate(600, 4, 200, alpha, beta=0.05, xi=40)
    result = fit(corpus, 4, method=method)
    # The estimates given the true assignments set the scale: no method can do much better.
    assert topic_error(result.phi, corpus.phi) < 1.5 * topic_error(corpus.word_shares(), corpus.phi)
    order = np.argsort(match_topics(result.phi, corpus.phi))
    oracle_error = abs(corpus.topic_shares() - corpus.theta).sum()
    assert abs(result.theta[:, order] - corpus.theta).sum() < 1.5 * oracle_error
    np.testing.assert_allclose(result.alpha[order], alpha, rtol=0.25)
    assert result.beta == pytest.approx(0.05, rel=0.3)
    assert (result.alpha_source, result.beta_source) == ("estimated", "estimated")
    np.testing.assert_allclose(result.topic_sizes[order], corpus.theta.mean(axis=0), atol=0.02)
    assert result.sweeps < 200


@pytest.mark.parametrize("seed", range(4))
def test_anchor_initialization_recovers_topics_that_random_initialization_misses(seed):
    corpus = generate(500, 20, 500, 0.05, 0.02, 40, seed)
    random_chain = Chain(corpus.words, corpus.lengths, 500, 20, 0.05, 0.02, seed)
    chains = random_chain.at(good_start(corpus, 20, seed)), random_chain
    for chain in chains:
        chain.sweep(40)
    anchor_error, random_error = (topic_errors(chain.phi, corpus.phi).max() for chain in chains)
    assert anchor_error < MAX_MATCH_DISTANCE < random_error


@both_methods
def test_only_random_initialization_depends_strongly_on_the_seed(method):
    corpus = generate(300, 10, 300, 0.1, 0.05, 40)

    def measure_disagreement(init):
        fits = (fit(corpus, 10, sweeps=10, seed=seed, method=method, init=init) for seed in (0, 1))
        return topic_error(*(result.phi for result in fits))

    assert measure_disagreement("random") > 3 * measure_disagreement("anchors")


@pytest.mark.parametrize("theme_count", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_fit_separates_themes_of_a_dozen_sentences(theme_count, seed):
    corpus = read_corpus(SENTENCES[: 4 * theme_count])
    topics = fit(corpus, theme_count, seed=seed).theta.argmax(axis=1).reshape(-1, 4)
    assert (topics == topics[:, :1]).all()
    assert len(set(topics[:, 0])) == theme_count


def test_choose_k_rejects_fifty_topics_for_a_dozen_sentences():
    assert choose_k(read_corpus(SENTENCES), [1, 3, 50]).best < 50


@both_methods
def test_beta_at_its_limit_is_reported_as_default(method):
    corpus = read_corpus(SENTENCES)  # most words occur once
    result = fit(corpus, 3, method=method)
    assert (result.beta, result.beta_source) == (compute_max_beta(corpus, 3), "default")
    assert f"β = {result.beta:.2g} is a stated default" in result.describe_priors()
    assert "default β" in repr(result)


def test_gibbs_estimates_beta_with_few_tokens_per_word():
    corpus = generate(150, 3, 900, 0.2, 0.5, 30)  # the true β is 0.3 times the mean count n_kw
    result = fit(corpus, 3)
    assert (result.beta, result.beta_source) == (pytest.approx(0.5, rel=0.3), "estimated")


@both_methods
@pytest.mark.parametrize(
    ("arguments", "sources"),
    [
        ({"alpha": 0.3}, ("given", "estimated")),
        ({"beta": 0.3}, ("estimated", "given")),
        ({"n_topics": 1}, ("default", "estimated")),
        ({"sweeps": 1}, ("default", "default")),
        ({"data": generate(300, length=1), "beta": 1}, ("default", "given")),
    ],
)
def test_prior_is_reported_as_estimated_only_if_it_is(method, arguments, sources):
    result = fit(**{"data": generate(alpha=0.1, beta=0.1), "method": method, **arguments})
    assert (result.alpha_source, result.beta_source) == sources


@both_methods
@given(st.integers(0, 6), st.integers(1, 9), st.integers(1, 12), st.sampled_from([0.3, 2, 30]))
def test_fit_accepts_any_tiny_corpus(method, doc_count, topic_count, word_count, xi):
    counts = generate(6, 2, word_count, beta=0.1, xi=xi, seed=topic_count).counts()[:doc_count]
    result = fit(counts, topic_count, sweeps=12, method=method)
    assert (result.phi > 0).all()
    np.testing.assert_allclose(result.theta.sum(axis=1), 1)
    assert (result.counts() != counts).nnz == 0


@both_methods
@pytest.mark.parametrize("doc_count", [0, 2])
def test_corpus_without_tokens_gives_prior_means(method, doc_count):
    result = fit(np.zeros((doc_count, 2)), 2, alpha=[1, 3], beta=[4, 1], method=method)
    assert result.theta.tolist() == [[0.25, 0.75]] * doc_count
    assert result.phi.tolist() == [[0.8, 0.2]] * 2
    assert (result.top_words(), coherence(result).tolist()) == ([[], []], [0, 0])


@both_methods
@pytest.mark.parametrize("seed", range(3))
def test_asymmetric_priors_determine_topic_order(method, seed):
    alpha = [0.4, 0.02, 1.5, 0.1]
    corpus = generate(200, 4, 100, alpha, beta=0.02, seed=seed)
    for priors in {"alpha": alpha}, {"beta": 0.01 + corpus.phi}:
        result = fit(corpus, 4, sweeps=20, seed=seed, method=method, **priors)
        assert match_topics(result.phi, corpus.phi).tolist() == [0, 1, 2, 3]


@both_methods
def test_slicing_and_intermediate_results_do_not_change_the_fit(method, monkeypatch):
    corpus = generate(30)
    expected = fit(corpus, method=method)
    monkeypatch.setattr("ldaviz.model.gibbs.adaptive._WORK_PER_STEP", 23 * 400)  # half a sweep
    fitting, snapshots = Fitting(corpus, method=method), {}
    while not fitting.done:
        fitting.advance(seconds=0)
        snapshots.setdefault(fitting.sweeps, fitting.result())
    assert_fits_equal(fitting.result(), expected)
    assert_fits_equal(fit(corpus, sweeps=expected.sweeps, method=method), expected)
    assert list(snapshots) == list(range(expected.sweeps + 1))
    assert snapshots[5].topics.tolist() == fit(corpus, sweeps=5, method=method).topics.tolist()


@both_methods
def test_large_fit_is_independent_of_thread_count(method, monkeypatch):
    corpus, results = generate(3_000, 20, 500, 0.1, 0.05, 50), []
    for thread_count in 1, 5:
        monkeypatch.setattr("os.process_cpu_count", lambda count=thread_count: count)
        results.append(fit(corpus, 20, sweeps=9, method=method))
    assert_fits_equal(*results)


@both_methods
def test_dropped_fitting_is_freed_without_garbage_collection(method):
    fitting = Fitting(generate(), method=method)
    fitting.advance(seconds=0)
    estimator = weakref.ref(fitting.estimator)
    gc.disable()
    try:
        del fitting
        assert estimator() is None
    finally:
        gc.enable()


def test_failed_fitting_is_never_done(monkeypatch):
    monkeypatch.setattr("ldaviz.model.gibbs.adaptive.estimate_asymmetric_prior", lambda *_: 1 / 0)
    fitting = Fitting(generate(5))
    with pytest.raises(ZeroDivisionError):
        fitting.advance(seconds=60)
    with pytest.raises(RuntimeError, match="earlier step raised"):
        fitting.advance()
    assert not fitting.done


@pytest.mark.parametrize(
    ("output", "delay", "is_visible"),
    [("terminal", 0, True), ("notebook", 0, True), ("pipe", 0, False), ("terminal", 60, False)],
)
def test_progress_bar_is_shown_only_for_long_interactive_fits(
    monkeypatch, output, delay, is_visible
):
    stream = io.StringIO()
    stream.isatty = lambda: output == "terminal"
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr("ldaviz.model.inference.progress._DELAY_SECONDS", delay)
    if output == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", None)
    else:
        monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    fit([[1, 2]], sweeps=2)
    assert ("Fitting" in stream.getvalue()) == is_visible
