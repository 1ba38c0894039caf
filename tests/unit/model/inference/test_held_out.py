"""Scores and θ of held-out documents, against closed forms."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from ldaviz import Chain, InputError, generate
from ldaviz.model.inference import held_out
from ldaviz.model.inference.held_out import (
    LikelihoodScore,
    held_out_score,
    infer_theta,
    iterate_training_score,
)
from ldaviz.model.inference.inputs import convert_to_tokens
from ldaviz.model.jobs import run_steps
from ldaviz.model.tokens import Tokens, compute_document_ids

PHI, ALPHA = np.array([[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]]), np.array([0.4, 1.1])


def build_tokens(*docs):
    words = np.array([word for doc in docs for word in doc], int)
    return Tokens(("a", "b", "c"), words, np.array([len(doc) for doc in docs], int))


def compute_exact_theta(words):
    """The posterior mean, by summing over every assignment of topics."""
    assignments = list(product(range(2), repeat=len(words)))
    posteriors = np.array([ALPHA + np.bincount(z, minlength=2) for z in assignments])
    weights = special.gamma(posteriors).prod(axis=1) * [PHI[z, words].prod() for z in assignments]
    return np.average(posteriors, 0, weights) / (ALPHA.sum() + len(words))


def test_theta_is_exact_for_one_token_and_close_for_more():
    docs = [2], [0, 0, 1], [0, 2, 1, 2, 2], [0, 0, 0, 0, 0, 2, 1, 0]
    empty, *theta = infer_theta(PHI, ALPHA, build_tokens([], *docs))
    np.testing.assert_allclose([empty, theta[0]], [ALPHA / ALPHA.sum(), compute_exact_theta([2])])
    np.testing.assert_allclose(theta, list(map(compute_exact_theta, docs)), atol=0.03)


def test_each_half_is_predicted_from_the_other_half():
    score = held_out_score(PHI, ALPHA, build_tokens([0, 2], [], [1]))
    pair = (compute_exact_theta([0]) @ PHI[:, 2]) * (compute_exact_theta([2]) @ PHI[:, 0])
    alone = ALPHA @ PHI[:, 1] / ALPHA.sum()
    np.testing.assert_allclose(score.by_document, np.log([pair, 1, alone]))
    assert score.per_word == pytest.approx(np.log(pair * alone) / 3)


def test_split_of_sorted_words_is_random():
    """Of the three ways to halve a a c c, one keeps the like words together."""
    scores = held_out_score(PHI, ALPHA, build_tokens(*[[0, 0, 2, 2]] * 3000)).by_document
    assert stats.binomtest(int((scores < scores.mean()).sum()), 3000, 1 / 3).pvalue > 1e-5


@given(st.integers(0, 1000), st.integers(1, 500))
def test_score_is_independent_of_word_order_and_batch_size(seed, work):
    corpus = generate(20, xi=4, seed=seed)
    expected = held_out_score(corpus.phi, 0.5, corpus).by_document
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(held_out, "_WORK_PER_STEP", work)
        batched = held_out_score(corpus.phi, 0.5, convert_to_tokens(corpus.counts())).by_document
    np.testing.assert_allclose(batched, expected)


@pytest.mark.parametrize("seed", range(5))
def test_true_topic_count_scores_above_smaller_counts(seed):
    corpus = generate(300, seed=seed)
    training, held_out_docs = corpus.part(0, 100), corpus.part(100, 300)
    scores = []
    for k in 1, 2, 3:
        chain = Chain(training.words, training.lengths, 12, k)
        chain.sweep(200)
        scores.append(held_out_score(chain.phi, 0.5, held_out_docs).per_word)
    assert (
        scores[0] < scores[1] < scores[2] < held_out_score(corpus.phi, 0.5, held_out_docs).per_word
    )


def test_standard_error_matches_spread_over_corpora():
    corpora = (generate(40, phi=PHI, alpha=ALPHA, xi=6, seed=seed) for seed in range(300))
    scores = [held_out_score(PHI, ALPHA, corpus) for corpus in corpora]
    spread = np.std([score.per_word for score in scores], ddof=1)
    reported = np.sqrt(np.mean([score.standard_error**2 for score in scores]))
    assert reported == pytest.approx(spread, rel=4 / np.sqrt(2 * 300))


def test_score_difference_is_paired_by_document():
    first, second = np.array([-9.0, -2, -5]), np.array([-9.5, -2.1, -5.9])
    gap = LikelihoodScore(first, np.full(3, 2)) - LikelihoodScore(second, np.full(3, 2))
    assert gap.per_word == pytest.approx(0.25)
    assert gap.standard_error == pytest.approx(stats.sem((first - second) / 2))


def test_training_score_uses_theta_times_phi():
    corpus = generate(30)
    probabilities = (corpus.theta @ corpus.phi)[compute_document_ids(corpus.lengths), corpus.words]
    score = run_steps(iterate_training_score(corpus.phi, corpus.theta, corpus))
    assert score.per_word == pytest.approx(np.log(probabilities).mean())


def test_impossible_words_and_empty_corpora_do_not_raise():
    phi = [[1, 0, 0], [0, 1, 0]]
    assert held_out_score(phi, 1, build_tokens([0, 2], [1])).per_word == -np.inf
    np.testing.assert_allclose(infer_theta(phi, 1, build_tokens([0, 2])), [[2 / 3, 1 / 3]])
    for empty in build_tokens(), build_tokens([], []):
        score = held_out_score(phi, 1, empty)
        assert np.isnan([score.per_word, score.standard_error]).all()


@pytest.mark.parametrize(
    ("cause", "phi", "alpha", "words"),
    [("phi", PHI[:, :2], 1, [0]), ("alpha", PHI, [1, 1, 1], [0]), ("words", PHI, 1, [3])],
)
def test_invalid_argument_error_names_the_argument(cause, phi, alpha, words):
    with pytest.raises(InputError, match=f"^{cause} "):
        held_out_score(phi, alpha, build_tokens(words))
