"""Topic stability, on corpora that do and do not determine their topics."""

import numpy as np
import pytest

from ldaviz import InputError, fit, generate
from ldaviz.model.evaluation.stability import iterate_stability, measure_stability
from ldaviz.model.inference.importing import import_model
from ldaviz.model.jobs import run_steps
from ldaviz.model.matching import match_topics

CORPUS = generate(300, 3, 200, 0.1, 0.05, 40)


# About one variational refit in eight ends in a local optimum on this corpus.
@pytest.mark.parametrize(("method", "minimum"), [("gibbs", 0.95), ("variational", 0.75)])
def test_well_separated_topics_are_stable(method, minimum):
    table = measure_stability(fit(CORPUS, 3, method=method))
    assert table.topic.tolist() == [0, 1, 2]
    assert table.stability.between(minimum, 1).all()


@pytest.mark.parametrize("word_count", [30, 300])
def test_topics_of_a_unigram_corpus_are_unstable(word_count):
    corpus = generate(300, 1, word_count, beta=0.5, xi=30)
    assert measure_stability(fit(corpus, 4, 0.5, 0.1)).stability.between(0, 0.6).all()


def test_surplus_topics_are_less_stable_than_true_ones():
    result = fit(CORPUS, 6)
    is_true = match_topics(result.phi, CORPUS.phi) < 3
    stability = measure_stability(result).stability
    assert stability[is_true].min() > stability[~is_true].max()


def test_imported_model_and_single_topic_are_supported():
    assert measure_stability(import_model(CORPUS.phi, CORPUS), 2).stability.min() > 0.9
    assert measure_stability(fit(CORPUS, 1), 2).stability.tolist() == [1]


def test_sliced_result_is_identical_and_depends_on_the_seed():
    result = fit(generate(), 5)
    expected = measure_stability(result, 3).stability
    np.testing.assert_array_equal(run_steps(iterate_stability(result, 3)), expected)
    assert not measure_stability(result, 3, seed=1).stability.equals(expected)


@pytest.mark.parametrize("run_count", [0, 2.5, 10**6])
def test_invalid_run_count_is_rejected(run_count):
    with pytest.raises(InputError, match=r"^run_count "):
        measure_stability(fit(generate(5), sweeps=1), run_count)
