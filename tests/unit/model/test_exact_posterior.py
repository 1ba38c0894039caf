import itertools
import math
from collections import Counter

import numpy as np
import pytest

from ldaviz import generate
from ldaviz.errors import InputError
from ldaviz.model.exact_posterior import enumerate_posterior
from ldaviz.model.tokens import Tokens

WORKED_EXAMPLE = Tokens(
    tuple("abcd"), np.array([0, 0, 1, 0, 2, 3, 3, 2, 0, 1, 2, 3]), np.full(3, 4)
)


def compute_chain_rule_joint(tokens, assignment, alpha, beta):
    """p(w, z) as a product of Pólya-urn predictive probabilities, one token at a time."""
    joint, counts = 1.0, Counter()
    docs = np.repeat(range(len(tokens.lengths)), tokens.lengths)
    for doc, word, topic in zip(docs, tokens.words, assignment, strict=True):
        keys = ("doc-topic", doc, topic), ("doc", doc), ("topic-word", topic, word), topic
        n_dk, n_d, n_kw, n_k = (counts[key] for key in keys)
        joint *= (n_dk + alpha[topic]) / (n_d + alpha.sum())
        joint *= (n_kw + beta[topic, word]) / (n_k + beta[topic].sum())
        counts.update(keys)
    return joint


@pytest.mark.parametrize("seed", range(24))
def test_matches_the_chain_rule_on_random_corpora_and_asymmetric_priors(seed):
    rng = np.random.default_rng(seed)
    topic_count, lengths = seed % 4 + 1, rng.multinomial(seed % 6, [1 / 3] * 3)
    tokens = Tokens(tuple("abcd"), rng.integers(3, size=lengths.sum()), lengths)
    alpha, beta = 10 ** rng.uniform(-3, 3, topic_count), 10 ** rng.uniform(-3, 3, (topic_count, 4))
    assignments = list(itertools.product(range(topic_count), repeat=lengths.sum()))
    joints = np.array([compute_chain_rule_joint(tokens, z, alpha, beta) for z in assignments])

    exact = enumerate_posterior(tokens, topic_count, alpha, beta)

    assert list(map(tuple, exact.assignments)) == assignments
    assert exact.probabilities == pytest.approx(joints / joints.sum(), rel=1e-9, abs=0)
    assert exact.log_evidence == pytest.approx(math.log(joints.sum()))


def test_worked_example_has_mirror_symmetric_modes():
    exact = enumerate_posterior(WORKED_EXAMPLE, 2, 0.5, 0.5)
    counts = (exact.assignments[:, :4] == 0).sum(axis=1)
    assert exact.log_evidence == pytest.approx(-18.117, abs=5e-4)
    assert np.bincount(counts, exact.probabilities) == pytest.approx(
        [0.376, 0.100, 0.048, 0.100, 0.376], abs=5e-4
    )
    assert exact.probabilities == pytest.approx(exact.probabilities[::-1])


def test_evidence_sums_to_one_over_all_corpora_of_one_shape():
    corpora = (
        Tokens(("a", "b", "c"), np.array(words), np.array([3, 1]))
        for words in itertools.product(range(3), repeat=4)
    )
    evidences = [math.exp(enumerate_posterior(c, 2, 0.3, 2).log_evidence) for c in corpora]
    assert sum(evidences) == pytest.approx(1)


def test_count_matrix_and_corpus_have_the_same_evidence():
    corpus = generate(3, length=3)
    expected = enumerate_posterior(corpus, 3).log_evidence
    assert enumerate_posterior(corpus.counts(), 3).log_evidence == pytest.approx(expected)


@pytest.mark.parametrize(("token_count", "topic_count"), [(23, 2), (14, 3), (1_000_000, 100)])
def test_refuses_too_many_assignments(token_count, topic_count):
    with pytest.raises(InputError, match=rf"{topic_count}\^{token_count} .* 4,194,304"):
        enumerate_posterior([[token_count - 1, 1]], topic_count)


@pytest.mark.parametrize(
    "arguments", [{"n_topics": 0}, {"alpha": [1, 0]}, {"beta": [1, 2, 3]}, {"alpha": -1}]
)
def test_invalid_argument_is_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        enumerate_posterior(WORKED_EXAMPLE, **{"n_topics": 2} | arguments)
