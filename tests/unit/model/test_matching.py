"""Topic matching, against exhaustive search over permutations."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import Chain, generate
from ldaviz.model.matching import match_topics, topic_error, topic_errors, topic_roles

TRUE_PHI = np.array([[0.8, 0.2, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 0.1, 0.9]])


def test_permuted_topics_match_with_zero_error():
    assert match_topics(TRUE_PHI[[1, 2, 0]], TRUE_PHI).tolist() == [1, 2, 0]
    assert topic_error(TRUE_PHI[[1, 2, 0]], TRUE_PHI) == 0


def test_unmatched_estimates_get_ids_after_true_topics():
    estimated = [[0.25] * 4, TRUE_PHI[2], [1, 0, 0, 0], TRUE_PHI[0], TRUE_PHI[1]]
    assert match_topics(estimated, TRUE_PHI).tolist() == [3, 2, 4, 0, 1]
    assert topic_error(estimated, TRUE_PHI) == 0


def test_fewer_estimates_leave_true_ids_unused():
    assert match_topics(TRUE_PHI[[2, 0]], TRUE_PHI).tolist() == [2, 0]


def test_error_is_total_variation_between_normalized_rows():
    assert topic_error([[3, 1]], [[0.5, 0.5]]) == 0.25
    assert topic_error([[1, 0]], [[0, 1]]) == 1


@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 1000))
def test_matching_is_optimal_over_all_permutations(n_estimated, n_true, seed):
    rng = np.random.default_rng(seed)
    estimated, true = (rng.dirichlet(np.ones(4), n) for n in (n_estimated, n_true))

    def compute_error(topic_ids):
        pairs = [(row, true[k]) for row, k in zip(estimated, topic_ids, strict=True) if k < n_true]
        missed = n_true - len(pairs)
        return (sum(np.abs(p - q).sum() / 2 for p, q in pairs) + missed) / n_true

    pairings = list(permutations(range(max(n_estimated, n_true)), n_estimated))
    topic_ids = tuple(match_topics(estimated, true))
    assert topic_ids in pairings
    assert compute_error(topic_ids) == pytest.approx(min(map(compute_error, pairings)))
    assert topic_error(estimated, true) == pytest.approx(compute_error(topic_ids))


@pytest.mark.parametrize(
    "estimated", [TRUE_PHI[:, 1:], TRUE_PHI[0], -TRUE_PHI, TRUE_PHI * np.nan, TRUE_PHI[:0], "a"]
)
def test_invalid_phi_error_names_the_argument(estimated):
    with pytest.raises(ValueError, match="estimated_phi"):
        match_topics(estimated, TRUE_PHI)


def test_unmatched_true_topic_has_error_one():
    assert topic_errors(TRUE_PHI[[2, 0]], TRUE_PHI).tolist() == [0, 1, 0]
    assert topic_error(TRUE_PHI[[2, 0]], TRUE_PHI) == pytest.approx(1 / 3)


def run_chain(corpus, n_topics, sweeps, alpha=0.5):
    chain = Chain(corpus.words, corpus.lengths, len(corpus.vocabulary), n_topics, alpha)
    chain.sweep(sweeps)
    return chain


@pytest.mark.parametrize("seed", range(5))
def test_error_decreases_up_to_true_topic_count(seed):
    corpus = generate(n_topics=6, seed=seed)
    two, four, six = (topic_error(run_chain(corpus, k, 300).phi, corpus.phi) for k in (2, 4, 6))
    assert two > four > six


DISJOINT_PHI = np.kron(np.eye(4), [0.4, 0.3, 0.3])  # four topics with three words each
A, B, C, D = DISJOINT_PHI


@pytest.mark.parametrize(
    ("estimated", "roles"),
    [
        ([D, C, B, A], [("one", (3,)), ("one", (2,)), ("one", (1,)), ("one", (0,))]),
        ([A + 2 * C, B + 0.1 * A], [("merged", (0, 2)), ("one", (1,))]),
        ([A + B + C + D], [("merged", (0, 1, 2, 3))]),
        ([A + 0.1 * B, A, C + D], [("spare", (0,)), ("one", (0,)), ("merged", (2, 3))]),
        ([np.eye(12)[1], B], [("spare", (0,)), ("one", (1,))]),
        ([A, B, A + B + C + D], [("one", (0,)), ("one", (1,)), ("noise", ())]),
        ([4 * A + B + C, 4 * A + B + D], [("noise", ()), ("noise", ())]),
    ],
    ids=["recovered", "merged", "all merged", "duplicate", "fragment", "mixture", "indistinct"],
)
def test_topic_roles_classifies_estimated_topics(estimated, roles):
    assert topic_roles(estimated, DISJOINT_PHI) == roles


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("alpha", [0.2, [1, 0.2, 0.2]])
def test_roles_are_noise_at_initialization_and_one_at_convergence(seed, alpha):
    corpus = generate(200, alpha=alpha, phi=DISJOINT_PHI[:3] + 0.01, seed=seed)
    for k in 2, 3, 6:
        roles = topic_roles(run_chain(corpus, k, 0).phi, corpus.phi)
        assert {role.kind for role in roles} == {"noise"}
    chain = run_chain(corpus, 3, 0, alpha).at(corpus.topics)
    chain.sweep(50)
    estimated = chain.phi[::-1]
    assert topic_roles(estimated, corpus.phi) == [
        ("one", (k,)) for k in match_topics(estimated, corpus.phi)
    ]
