"""The Gibbs chain against the posterior, enumerated from the definition of the model."""

import _thread
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from ldaviz import InputError, generate
from ldaviz.model.gibbs import Chain
from ldaviz.model.tokens import compute_document_ids, count_pairs
from ldaviz.model.uniforms import advance_states, to_uniforms
from tests.support.statistics import MIN_P_VALUE


def compute_log_joint(model, topics):
    """log p(w, z) by Pólya's urn, token by token: no Gamma function and no code of the chain's."""
    words, lengths, v, k, alpha, beta = model
    by_doc = np.broadcast_to(alpha, (len(lengths), k)).astype(float)
    by_topic = np.broadcast_to(beta, (k, v)).astype(float)
    total = 0
    for d, z, w in zip(compute_document_ids(lengths), topics, words, strict=True):
        total += math.log(by_doc[d, z] / by_doc[d].sum() * by_topic[z, w] / by_topic[z].sum())
        by_doc[d, z] += 1
        by_topic[z, w] += 1
    return total


@st.composite
def generate_models(draw, min_length=0):
    """Chain's arguments but the seed, with priors of every shape from 1e-4 to 1e6."""
    k, v = draw(st.sampled_from([1, 2, 3, 4, 5, 9, 20, 37])), draw(st.integers(1, 6))
    lengths = [draw(st.integers(min_length, 9)), *draw(st.lists(st.integers(0, 9), max_size=5))]
    rng = np.random.default_rng(draw(st.integers(0, 1000)))

    def draw_prior(*shapes):
        exponents = draw(st.sampled_from([(-1, 1), (-4, -4), (6, 6), (-4, 6)]))
        return 10 ** rng.uniform(*exponents, draw(st.sampled_from(shapes)))

    return (
        rng.integers(v, size=sum(lengths)),
        lengths,
        v,
        k,
        draw_prior((), k),
        draw_prior((), v, (k, v)),
    )


@pytest.fixture
def chain():
    corpus = generate(50, xi=40)
    return Chain(corpus.words, corpus.lengths, 12, 3)


@pytest.mark.parametrize(
    "model",
    [
        ([0, 1, 0, 2, 1, 1], [3, 0, 3], 3, 2, 0.7, 0.5),
        ([1, 0, 1, 1], [3, 1], 3, 3, [0.4, 1, 2.5], [2, 0.5, 1]),
        ([0, 1, 1, 0, 1], [2, 3], 2, 2, [1.5, 0.6], [[0.4, 2], [3, 0.7]]),
        ([0, 1, 0], [2, 1], 2, 6, np.linspace(0.5, 2, 6), np.linspace(0.5, 3, 12).reshape(6, 2)),
        ([0, 1, 2], [1, 1, 1], 3, 4, np.arange(1, 5) * 1e-4, 1e-4),
        ([0, 1, 0, 0], [4], 2, 2, [1e6, 5e5], [[1e6, 3e5], [4e5, 1e6]]),
    ],
    ids=["symmetric", "vectors", "matrix", "two blocks", "tiny priors", "huge priors"],
)
def test_state_frequencies_match_enumerated_posterior(model):
    states = list(product(range(model[3]), repeat=len(model[0])))
    posterior = special.softmax([compute_log_joint(model, z) for z in states])
    chain, observations, n = Chain(*model), Counter(), 20_000
    for _ in range(n):
        chain.sweep(200 if np.max(model[5]) < 0.1 else 20)  # far enough apart to be independent
        observations[tuple(chain.topics)] += 1
    observed, expected = np.array([observations[z] for z in states]), n * posterior
    # The χ² test needs 5 or so expected in each cell, so rarer states join the rarest other one.
    cells = np.where(
        expected < 5, np.where(expected < 5, np.inf, expected).argmin(), range(len(states))
    )
    observed, expected = (np.bincount(cells, x)[np.unique(cells)] for x in (observed, expected))
    assert stats.chisquare(observed, expected).pvalue > MIN_P_VALUE


@given(generate_models())
def test_sweeps_match_reference_implementation(model):
    """This reaches many topics, and priors at which a chain mixes too slowly to be counted."""
    words, lengths, v, k, alpha, beta = model
    chain, docs, beta = Chain(*model), compute_document_ids(lengths), np.broadcast_to(beta, (k, v))
    z, n = chain.topics, len(words)
    for step, u in enumerate(to_uniforms(advance_states(chain._key, np.arange(n, 4 * n)))):
        token = step % n
        others = np.arange(n) != token
        doc_counts = np.bincount(z[others & (docs == docs[token])], minlength=k) + alpha
        by_topic = count_pairs(z[others], words[others], (k, v)) + beta
        weights = doc_counts * by_topic[:, words[token]] / by_topic.sum(axis=1)
        order = np.argsort(np.arange(k) != z[token], kind="stable")  # the current topic comes first
        z[token] = order[np.searchsorted(weights[order].cumsum(), u * weights.sum())]
    chain.sweep(3)
    assert chain.topics.tolist() == z.tolist()


@given(generate_models(), st.integers(0, 3))
def test_counts_estimates_and_likelihood_match_assignments(model, sweeps):
    words, lengths, v, k, alpha, beta = model
    chain = Chain(*model)
    chain.sweep(sweeps)
    assert (chain.sweeps, list(chain.words), list(chain.lengths)) == (sweeps, list(words), lengths)
    by_doc = count_pairs(compute_document_ids(lengths), chain.topics, (len(lengths), k))
    by_topic = count_pairs(chain.topics, words, (k, v))
    np.testing.assert_array_equal(chain.doc_topic_counts, by_doc, strict=True)
    np.testing.assert_array_equal(chain.topic_word_counts, by_topic, strict=True)
    for means, posterior in (chain.theta, by_doc + alpha), (chain.phi, by_topic + beta):
        np.testing.assert_allclose(means, posterior / posterior.sum(axis=1)[:, None], strict=True)
    assert chain.log_likelihood() == pytest.approx(compute_log_joint(model, chain.topics), abs=1e-6)


@given(generate_models(min_length=1), st.data())
def test_conditional_equals_normalized_joint_probabilities(model, data):
    words, lengths, v, k, alpha, beta = model
    chain = Chain(*model)
    chain.sweep()
    token, z = data.draw(st.integers(0, len(words) - 1)), chain.topics
    conditional, excluded, doc = (
        chain.conditional(token),
        np.eye(k)[z[token]],
        compute_document_ids(lengths)[token],
    )
    joints = [compute_log_joint(model, [*z[:token], topic, *z[token + 1 :]]) for topic in range(k)]
    np.testing.assert_allclose(conditional.probabilities, special.softmax(joints), rtol=1e-6)
    assert (conditional.doc_topic_counts + excluded == chain.doc_topic_counts[doc]).all()
    assert (
        conditional.word_topic_counts + excluded == chain.topic_word_counts[:, words[token]]
    ).all()
    assert (conditional.topic_counts + excluded == chain.topic_word_counts.sum(axis=1)).all()
    alpha, beta = np.broadcast_to(alpha, k), np.broadcast_to(beta, (k, v))
    doc_term = (conditional.doc_topic_counts + alpha) / (lengths[doc] - 1 + alpha.sum())
    word_term = (conditional.word_topic_counts + beta[:, words[token]]) / (
        conditional.topic_counts + beta.sum(axis=1)
    )
    np.testing.assert_allclose(
        [conditional.doc_topic_term, conditional.topic_word_term], [doc_term, word_term]
    )


@given(generate_models(), st.integers(0, 4), st.integers(0, 4), st.integers(60, 900))
def test_result_is_independent_of_call_boundaries(model, first, second, work):
    uninterrupted, sliced = Chain(*model), Chain(*model)
    uninterrupted.sweep(first + second)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ldaviz.model.gibbs.chain._WORK_PER_CALL", work)
        sliced.sweep(first)
        sliced.sweep(second)
    assert (sliced.sweeps, list(sliced.topics)) == (
        uninterrupted.sweeps,
        list(uninterrupted.topics),
    )


def test_initialization_is_uniform_and_independent_of_corpus_seed():
    corpus = generate(1, xi=9000, theta=[1, 1, 1], seed=0)
    start, other = (Chain(corpus.words, corpus.lengths, 12, 3, seed=s).topics for s in (0, 1))
    for topics in corpus.topics, other:
        assert stats.chisquare(count_pairs(start, topics, (3, 3)).ravel()).pvalue > MIN_P_VALUE


def test_counts_are_exact_beyond_float32_precision():
    n = 2**24 + 3
    chain = Chain.from_counts([[n]], 2, alpha=[1e12, 1e-8])
    chain.sweep(3)
    assert chain.topic_word_counts.tolist() == [[n], [0]]
    assert chain.doc_topic_counts.tolist() == [[n, 0]]


def test_returned_arrays_are_not_modified_by_later_sweeps(chain):
    arrays = [chain.topics, chain.doc_topic_counts, chain.topic_word_counts, *chain.conditional(0)]
    copies = [array.copy() for array in arrays]
    chain.sweep(5)
    assert all(map(np.array_equal, arrays, copies, strict=False))
    for array in chain.words, chain.lengths, *chain.conditional(0):
        assert not array.flags.writeable


def test_sweep_releases_the_gil(chain, monkeypatch):
    monkeypatch.setattr("ldaviz.model.gibbs.chain._WORK_PER_CALL", 2**50)
    observations = set()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(chain.sweep, 10_000)
        while not running.done():
            observations.add(chain.sweeps)
    assert observations - {0, 10_000}


def test_chain_resumes_after_keyboard_interrupt(chain):
    reference = Chain(chain.words, chain.lengths, 12, 3)

    def interrupt_sweep():
        while not chain.sweeps:
            pass
        _thread.interrupt_main()

    with ThreadPoolExecutor() as pool:
        pool.submit(interrupt_sweep)
        with pytest.raises(KeyboardInterrupt):
            chain.sweep(200_000)
    assert chain.sweeps < 200_000
    chain.sweep()
    reference.sweep(chain.sweeps)
    assert chain.topics.tolist() == reference.topics.tolist()


@pytest.mark.parametrize(
    ("cause", "call"),
    [
        ("words", lambda: Chain([0, 2], [2], 2, 3)),
        ("words", lambda: Chain([0, -1], [2], 2, 3)),
        ("words", lambda: Chain([[0, 1]], [2], 2, 3)),
        ("lengths", lambda: Chain([0, 1], [3], 2, 3)),
        ("lengths", lambda: Chain([0, 1], [3, -1], 2, 3)),
        ("entries of φ", lambda: Chain([0], [1], 10**6, 10**4)),
        ("entries of θ", lambda: Chain([], [0] * 10**5, 2, 10**4)),
        ("token", lambda: Chain([0, 1], [2], 2, 3).conditional(2)),
        ("every document is empty", lambda: Chain([], [0], 2, 3).conditional(0)),
        ("topics", lambda: Chain([0, 1], [2], 2, 3).at([0, 3])),
        ("topics", lambda: Chain([0, 1], [2], 2, 3).at([0])),
        ("n must", lambda: Chain([0, 1], [2], 2, 3).sweep(-1)),
    ],
)
def test_invalid_argument_error_names_the_cause(cause, call):
    with pytest.raises(InputError, match=cause):
        call()


def test_chain_restored_at_earlier_state_repeats_its_trajectory():
    corpus = generate(20)
    chain = Chain(corpus.words, corpus.lengths, 12, 3)
    chain.sweep(3)
    earlier_topics = chain.topics
    chain.sweep(2)
    restored = chain.at(earlier_topics, sweeps=3)
    restored.redraw(7)
    assert (restored.sweeps, restored.topics[7:].tolist()) == (3, earlier_topics[7:].tolist())
    restored.sweep(2)
    assert (restored.sweeps, restored.topics.tolist()) == (5, chain.topics.tolist())
    assert chain.sweeps == 5


@given(generate_models(), st.integers(0, 5), st.integers(60, 900))
def test_record_sweeps_returns_the_state_after_each_sweep(model, sweep_count, work):
    chain, reference = Chain(*model), Chain(*model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ldaviz.model.gibbs.chain._WORK_PER_CALL", work)
        history = chain.record_sweeps(sweep_count)
    assert history.shape == (sweep_count, len(chain.words))
    for topics in history:
        reference.sweep()
        assert topics.tolist() == reference.topics.tolist()
    assert chain.sweeps == sweep_count


@pytest.mark.parametrize("prior", [1e-8, 9_999, 10_001, 1e12])
def test_log_likelihood_is_accurate_at_extreme_priors(prior):
    corpus = generate(5)
    model = corpus.words, corpus.lengths, 12, 3, prior, prior
    chain = Chain(*model)
    assert chain.log_likelihood() == pytest.approx(compute_log_joint(model, chain.topics), abs=1e-7)
