import numpy as np
import pytest

from ldaviz import InputError, check_gibbs_conditional, enumerate_posterior
from ldaviz.model.tokens import Tokens


def create_conditional(*mistakes):
    """Return a student's implementation, written with plain loops, that has these `mistakes`."""

    def compute_conditional(words, docs, topics, token, n_topics, n_words, alpha, beta):
        if "swapped" in mistakes:
            alpha, beta = beta, alpha
        others = [i for i in range(len(words)) if i != token or "token" in mistakes]
        weights = []
        for k in range(n_topics):
            members = [i for i in others if topics[i] == k]
            n_dk = sum(docs[i] == docs[token] for i in members)
            n_kw = sum(words[i] == words[token] for i in members)
            n_k = sum(topics == k) if "total" in mistakes else len(members)
            denominator = n_k + beta * (n_topics if "k_beta" in mistakes else n_words)
            denominator = 1 if "denominator" in mistakes else denominator
            weights.append((n_dk + alpha) * (n_kw + beta) / denominator)
        return weights if "unnormalized" in mistakes else [w / sum(weights) for w in weights]

    return compute_conditional


def test_correct_conditional_passes_in_either_precision():
    correct = create_conditional()
    assert check_gibbs_conditional(correct).passed
    assert check_gibbs_conditional(lambda *case: np.float32(correct(*case))).passed


def test_conditional_from_the_exact_posterior_agrees_with_the_reference():
    documents = Tokens(("a", "b", "c"), np.array([0, 1, 0, 2, 1]), np.array([3, 2]))
    exact = enumerate_posterior(documents, 2, 0.3, 0.7)
    topics = np.array([0, 1, 1, 0, 1])
    is_neighbour = (exact.assignments[:, 1:] == topics[1:]).all(axis=1)
    expected = np.bincount(exact.assignments[is_neighbour, 0], exact.probabilities[is_neighbour])
    actual = create_conditional()([0, 1, 0, 2, 1], [0, 0, 0, 1, 1], topics, 0, 2, 3, 0.3, 0.7)
    assert actual == pytest.approx(expected / expected.sum())


@pytest.mark.parametrize(
    ("mistakes", "phrases", "token_count"),
    [
        (["token"], ["not removed from the counts"], 1),
        (["total"], ["not removed from the topic total"], 1),
        (["k_beta"], ["Kβ"], 2),
        (["denominator"], ["is missing"], 2),
        (["swapped"], ["swapped"], 2),
        (["unnormalized"], ["not normalized"], 1),
        (["token", "k_beta", "unnormalized"], ["not removed", "Kβ", "not normalized"], 1),
    ],
)
def test_mistakes_are_named_with_the_smallest_failing_case(mistakes, phrases, token_count):
    function = create_conditional(*mistakes)
    report = check_gibbs_conditional(function)
    causes = report.message.splitlines()[0].split("; ")
    assert not report.passed
    assert all(phrase in cause for phrase, cause in zip(phrases, causes, strict=True))
    assert len(report.case.words) == token_count
    assert function(*report.case) != pytest.approx(create_conditional()(*report.case))


@pytest.mark.parametrize(
    ("function", "phrase"),
    [
        (lambda *case: None, "expected 2 probabilities, got None"),
        (lambda *case: 1 / 0, "ZeroDivisionError"),
        (lambda words: 1, "TypeError"),
        (lambda *case: np.full(case[4], np.nan), "nan"),
        (lambda *case: np.full(case[4], 1 / case[4]), "the formula differs"),
        (lambda *case: create_conditional()(*case[:3], 0, *case[4:]), "the formula differs"),
    ],
)
def test_other_faults_fail_with_their_cause(function, phrase):
    report = check_gibbs_conditional(function)
    assert not report.passed
    assert phrase in report.message


def test_function_may_modify_its_arguments():
    def compute_destructively(*case):
        probabilities = create_conditional()(*case)
        case[2][:] = 0
        return probabilities

    assert check_gibbs_conditional(compute_destructively).passed


def test_non_callable_is_rejected():
    with pytest.raises(InputError, match="callable"):
        check_gibbs_conditional([0.5, 0.5])
