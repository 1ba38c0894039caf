"""`generate(one_topic=True)` against the mixture of unigrams."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from ldaviz import generate, log_joint
from ldaviz.model.generating.config import build_config
from ldaviz.model.generating.sampler import Sampler


def find_first_tokens(corpus):
    return corpus.offsets[:-1][corpus.lengths > 0]


@pytest.mark.parametrize("sizes", [{"n_docs": 300, "xi": 2}, {"n_docs": 3, "xi": 200_000}])
def test_one_topic_repeats_first_assignment_and_preserves_other_draws(sizes):
    mixed, clusters = generate(**sizes), generate(**sizes, one_topic=True)
    first_indices = find_first_tokens(mixed)
    expected = mixed.topics[first_indices].repeat(mixed.lengths[mixed.lengths > 0])
    assert np.array_equal(clusters.topics, expected)
    assert np.array_equal(clusters.words[first_indices], mixed.words[first_indices])
    for name in ("phi", "theta", "lengths"):
        assert np.array_equal(getattr(clusters, name), getattr(mixed, name))


def test_document_range_equals_slice_of_full_corpus():
    subset = Sampler(build_config(one_topic=True), threads=1).sample_documents(range(40, 50))
    assert subset.documents() == generate(one_topic=True).documents()[40:50]


@pytest.mark.parametrize("mixture", [{"theta": [3, 1]}, {"alpha": [6, 2]}])
def test_documents_follow_mixture_of_unigrams(mixture):
    phi = np.array([[0.7, 0.3], [0.1, 0.9]])
    corpus = generate(20_000, phi=phi, length=3, one_topic=True, **mixture)
    observed = Counter(map(tuple, corpus.words.reshape(-1, 3).tolist()))
    documents = list(itertools.product(range(2), repeat=3))
    probabilities = np.array([[0.75, 0.25] @ phi[:, words].prod(axis=1) for words in documents])
    assert (
        stats.chisquare([observed[words] for words in documents], 20_000 * probabilities).pvalue
        > 1e-4
    )


def test_log_joint_has_one_topic_factor_per_nonempty_document():
    corpus = generate(50, xi=2, one_topic=True)
    assert (corpus.lengths == 0).any()
    probabilities = corpus.theta[corpus.lengths > 0, corpus.topics[find_first_tokens(corpus)]]
    terms = log_joint(corpus)
    assert terms.topics == pytest.approx(np.log(probabilities).sum())
    assert terms.words == pytest.approx(np.log(corpus.phi[corpus.topics, corpus.words]).sum())
    assert log_joint(generate(3, length=0, one_topic=True)).topics == 0


def test_one_topic_must_be_boolean():
    with pytest.raises(ValueError, match="one_topic"):
        generate(one_topic="no")
