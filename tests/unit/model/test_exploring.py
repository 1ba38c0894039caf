"""Rankings, topic ids across refits, the topic embedding, and dispersion."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist

import ldaviz
from ldaviz.model.exploring.dispersion import Dispersion
from ldaviz.model.exploring.numbering import assign_topic_ids, compute_signature
from ldaviz.model.exploring.summary import FitSummary
from ldaviz.model.exploring.topic_map import compute_hellinger_distances, embed_topics
from ldaviz.model.matching import match_topics

CORPUS = ldaviz.generate(300, 6, 300, alpha=0.1, beta=0.05, xi=40, seed=1)


@pytest.fixture(scope="module")
def summary():
    return FitSummary(ldaviz.fit(CORPUS, 6))


def make_words(prefix):
    return [f"{prefix}{index}" for index in range(30)]


def make_signatures(prefixes):
    return [compute_signature(make_words(prefix)) for prefix in prefixes]


@pytest.mark.parametrize("relevance", [0, 0.6, 1])
def test_words_are_ranked_by_relevance(summary, relevance):
    phi, is_used = summary.fit.phi[2], summary.word_counts > 0
    frequencies = summary.word_counts.clip(1) / len(CORPUS.words)
    scores = relevance * np.log(phi) + (1 - relevance) * np.log(phi / frequencies)
    ranked = summary.rank_words(2, relevance)
    assert len(ranked.word_ids) > 20
    assert scores[ranked.word_ids[:20]] == pytest.approx(np.sort(scores[is_used])[::-1][:20])
    assert (ranked.topic_counts <= ranked.corpus_counts).all()


def test_word_topics_match_the_assignments_of_its_tokens(summary):
    fit, word_ids = summary.fit, np.argsort(-summary.word_counts)[:20]
    counts = np.array(
        [np.bincount(fit.topics[fit.words == word], minlength=6) for word in word_ids]
    )
    expected = counts / counts.sum(axis=1, keepdims=True)
    assert summary.compute_word_topics(word_ids) == pytest.approx(expected, abs=0.1)


def test_document_ranking_is_sorted_and_stable_across_lengths(summary):
    docs = summary.rank_documents(1, 10)
    assert summary.fit.theta[docs, 1].tolist() == sorted(summary.fit.theta[:, 1])[::-1][:10]
    assert summary.rank_documents(1, 999)[:10].tolist() == docs.tolist()


def test_signature_hash_is_pinned():
    assert compute_signature(["tax", "école", "猫"]) == "joxQhd"


@given(st.permutations(range(7)))
def test_permuted_topics_recover_their_ids(order):
    topics = [make_words(prefix) for prefix in "abcdefg"]
    permuted = [topics[k][1:] + topics[k][:1] for k in order]
    assert assign_topic_ids(permuted, make_signatures("abcdefg")) == list(order)


def test_new_topic_takes_the_lowest_unnamed_id():
    topics, signatures = [make_words("x"), make_words("c")], make_signatures("abc")
    assert assign_topic_ids(topics, signatures) == [0, 2]
    assert assign_topic_ids(topics, signatures, named_ids=[0, 1]) == [3, 2]
    assert assign_topic_ids(topics, [], named_ids=[0]) == [0, 1]


def test_merged_topic_takes_the_named_id():
    merged = [word for pair in zip(make_words("a"), make_words("b"), strict=True) for word in pair]
    topics, signatures = [merged, make_words("x")], make_signatures("ab")
    assert assign_topic_ids(topics, signatures)[0] == 0
    assert assign_topic_ids(topics, signatures, named_ids=[1])[0] == 1


def test_signature_matching_agrees_with_matching_on_phi(summary):
    refit = ldaviz.fit(CORPUS, 9, seed=5)
    expected = match_topics(refit.phi, summary.fit.phi)
    signatures = list(map(compute_signature, summary.top_words))
    topic_ids = np.array(assign_topic_ids(refit.top_words(30), signatures))
    assert topic_ids[expected < 6].tolist() == expected[expected < 6].tolist()


def test_hellinger_distance_is_the_euclidean_distance_of_square_roots():
    distances = compute_hellinger_distances(CORPUS.phi)[np.triu_indices(6, 1)]
    assert distances == pytest.approx(pdist(np.sqrt(CORPUS.phi)) / np.sqrt(2))


def test_embedding_keeps_near_duplicate_topics_adjacent():
    pairs = np.repeat(CORPUS.phi, 2, axis=0) + ldaviz.generate(1, 12, 300, beta=0.05).phi / 2
    coordinates, nearest = embed_topics(pairs / pairs.sum(axis=1, keepdims=True))
    distances = np.linalg.norm(coordinates[:, None] - coordinates, axis=2) + 9 * np.eye(12)
    assert nearest.tolist() == distances.argmin(axis=1).tolist() == (np.arange(12) ^ 1).tolist()


@pytest.mark.parametrize("phi", [[[1.0]], [[0.5, 0.5]] * 3, [[1, 0.0], [0, 1]]])
def test_embedding_of_few_or_equal_topics_is_finite(phi):
    assert np.isfinite(embed_topics(np.array(phi)).coordinates).all()


@pytest.mark.parametrize(("concentration", "xi"), [(0.3, 3), (2, 20), (20, 50)])
def test_estimated_strength_recovers_the_concentration(concentration, xi):
    estimates = []
    for seed in range(8):
        alpha = concentration * np.array([0.5, 0.3, 0.2])
        corpus = ldaviz.generate(2000, alpha=alpha, xi=xi, seed=seed)
        dispersion = Dispersion.from_assignments(corpus.topics, corpus.lengths)
        strength = dispersion.estimate_strength(1e-8, 1)
        assert dispersion.compute_expected(np.array([strength])) == pytest.approx(
            dispersion.observed
        )
        estimates.append(strength * len(corpus.words))
    assert np.mean(estimates) == pytest.approx(concentration, abs=4 * stats.sem(estimates))


@pytest.mark.parametrize(
    ("topics", "expected"),
    [(np.tile([0, 1], 50), 1), (np.repeat([0, 1], 50), 1e-8), (np.zeros(100, int), 1)],
    ids=["identical", "pure", "one topic"],
)
def test_extreme_dispersion_gives_a_bound_of_the_strength(topics, expected):
    assert (
        Dispersion.from_assignments(topics, np.full(10, 10)).estimate_strength(1e-8, 1) == expected
    )
