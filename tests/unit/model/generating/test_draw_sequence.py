"""The draw sequence against the corpus that it replays, and against its joint probability."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from ldaviz import generate, log_joint
from ldaviz.model.generating.draw_sequence import DrawSequence
from ldaviz.model.generating.joint import LogJointTerms
from ldaviz.scenes.scene import Scene

CORPORA = {
    **{
        f"model {model}": generate(**Scene(model=model, docs=4, xi=3).to_arguments())
        for model in (1, 2, 3, 4)
    },
    "some empty": generate(12, xi=0.7),
    "all empty": generate(3, length=0),
    "one of everything": generate(1, 1, 1, length=1),
    "tiny priors": generate(4, alpha=0.001, beta=0.001, xi=3),
}
parametrize_corpus = pytest.mark.parametrize("corpus", CORPORA.values(), ids=CORPORA)


def create_sequence(corpus):
    return DrawSequence(len(corpus.phi), corpus.lengths)


def list_draws(corpus):
    """Every step's draw, in the form of `list_expected_draws`."""
    steps, draws = create_sequence(corpus), []
    for term, drawn_topic_count, doc, position in map(
        steps.get_draw, range(1, steps.last_step + 1)
    ):
        if doc is None:
            draws.append((term, drawn_topic_count - 1, None))
        else:
            draws.append((term, doc if position is None else corpus.offsets[doc] + position, doc))
    return draws


def list_expected_draws(corpus):
    """The draws in the order of the pseudocode, as (term, index, doc)."""
    draws, token = [("phi", topic, None) for topic in range(len(corpus.phi))], 0
    for doc, length in enumerate(corpus.lengths):
        draws += [("lengths", doc, doc), ("theta", doc, doc)]
        for _ in range(length):
            draws += [("topics", token, doc), ("words", token, doc)]
            token += 1
    return draws


@parametrize_corpus
def test_sequence_replays_corpus_in_pseudocode_order(corpus):
    draws = list_draws(corpus)
    assert draws == list_expected_draws(corpus)
    documents = [[] for _ in corpus.lengths]
    for term, token, doc in draws:
        if term == "words":
            documents[doc].append(corpus.vocabulary[corpus.words[token]])
    assert documents == corpus.documents()


def test_empty_document_draws_length_and_theta():
    corpus = CORPORA["some empty"]
    draws = list_draws(corpus)
    empty = np.flatnonzero(corpus.lengths == 0)
    assert 1 < len(empty) < len(corpus.lengths)
    for doc in empty:
        assert [term for term, _, draw_doc in draws if draw_doc == doc] == ["lengths", "theta"]


@parametrize_corpus
def test_count_draws_matches_preceding_steps(corpus):
    terms = [term for term, _, _ in list_expected_draws(corpus)]
    for step in range(len(terms) + 1):
        assert Counter(create_sequence(corpus).count_draws(step)) == Counter(terms[:step])


@parametrize_corpus
def test_each_step_adds_to_one_term_and_last_equals_log_joint(corpus):
    terms, added = create_sequence(corpus).compute_running_terms(corpus, 0)
    assert (*terms, added) == (0,) * 6
    for step, (step_term, _, _) in enumerate(list_expected_draws(corpus), 1):
        before, (terms, added) = terms, create_sequence(corpus).compute_running_terms(corpus, step)
        expected = [added if term == step_term else 0 for term in LogJointTerms._fields]
        assert np.subtract(terms, before) == pytest.approx(expected, abs=1e-9)
    assert terms == pytest.approx(log_joint(corpus))


@pytest.mark.parametrize("model", [1, 2, 3, 4])
def test_step_adds_log_probability_of_its_draw_or_zero_if_fixed(model):
    corpus = CORPORA[f"model {model}"]
    phi, theta, z, w = corpus.phi, corpus.theta, corpus.topics, corpus.words
    expected = {
        "phi": lambda k, _: stats.dirichlet.logpdf(phi[k], [0.5] * 12) if model > 3 else 0,
        "theta": lambda d, _: stats.dirichlet.logpdf(theta[d], [0.5] * 3) if model > 2 else 0,
        "lengths": lambda d, _: stats.poisson.logpmf(corpus.lengths[d], 3) if model > 1 else 0,
        "topics": lambda n, d: np.log(theta[d, z[n]]),
        "words": lambda n, _: np.log(phi[z[n], w[n]]),
    }
    for step, (term, index, doc) in enumerate(list_expected_draws(corpus), 1):
        assert create_sequence(corpus).compute_running_terms(corpus, step)[1] == pytest.approx(
            expected[term](index, doc)
        )


@parametrize_corpus
def test_find_document_end_returns_last_draw_of_document(corpus):
    last_draws = {doc: step for step, (_, _, doc) in enumerate(list_expected_draws(corpus), 1)}
    ends = [last_draws[doc] for doc in range(len(corpus.lengths))]
    for step in range(ends[-1] + 1):
        expected = next((end for end in ends if end > step), ends[-1])
        assert create_sequence(corpus).find_document_end(step) == expected
