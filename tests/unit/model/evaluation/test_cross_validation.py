"""Selection of K, on corpora whose K is known."""

import numpy as np
import pytest

from ldaviz import InputError, choose_k, generate
from ldaviz.model.evaluation import cross_validation
from ldaviz.model.evaluation.selection import ModelSelection
from ldaviz.model.gibbs import Choosing
from ldaviz.model.inference.held_out import LikelihoodScore
from ldaviz.model.matching import topic_roles


@pytest.mark.parametrize("method", ["gibbs", "variational"])
@pytest.mark.parametrize("k", [1, 4])
def test_true_k_is_selected_on_well_separated_topics(k, method):
    corpus = generate(120, k, 60, 0.1, 0.05, 30)
    ks = [k + 2, *range(max(k - 1, 1), k + 2)]
    assert choose_k(corpus.counts(), ks, method=method).best == k


def test_true_k_is_selected_on_most_default_corpora():
    selected = [choose_k(generate(seed=seed), range(2, 5)).best for seed in range(20)]
    assert selected.count(3) >= 17


def test_beyond_true_k_training_score_rises_and_held_out_score_falls():
    corpus = generate(100, 3, 100, 0.2, 0.1, 30)
    table = choose_k(corpus, [2, 3, 5, 8], alpha=0.2, beta=0.1).table
    assert table.k.tolist() == [2, 3, 5, 8]
    assert np.sign(table.score.diff()[1:]).tolist() == [1, -1, -1]
    assert table.training_score.is_monotonic_increasing
    assert (table.training_score > table.score).all()
    np.testing.assert_allclose(table.gap, table.score.max() - table.score, atol=1e-12)
    np.testing.assert_allclose(table.perplexity, np.exp(-table.score))


def test_coherence_peaks_at_true_k_and_exclusivity_falls_beyond_it():
    corpus = generate(200, phi=np.kron(np.eye(4), np.ones(10)), alpha=0.05)
    table = choose_k(corpus, [1, 4, 12], alpha=0.05, beta=0.1).table.set_index("k")
    assert table.coherence.idxmax() == 4
    assert table.exclusivity[1] == 1 > table.exclusivity[4] > 0.95 > 0.6 > table.exclusivity[12]


def test_one_topic_scores_as_the_smoothed_unigram_model():
    counts = np.array([[3, 1], [0, 0], [1, 2], [0, 4]])
    others = counts.sum(axis=0) - counts + 0.5
    expected = (counts * np.log(others / others.sum(axis=1, keepdims=True))).sum() / counts.sum()
    assert choose_k(counts, [1], beta=0.5).table.score[0] == pytest.approx(expected)


def test_best_is_the_smallest_k_within_one_standard_error_of_the_highest():
    baseline, noise = np.linspace(-90, -10, 100), np.tile([1, -1], 50)  # its standard error is 0.1
    gaps = {1: 0.15 + noise, 2: 0.09 + noise, 3: 0.01, 4: 0}
    scores = {k: LikelihoodScore(baseline - gap, np.ones(100, int)) for k, gap in gaps.items()}
    selection = ModelSelection(scores, scores)
    assert (selection.best, selection.highest, selection.verdict) == (2, 4, "within_error")
    np.testing.assert_allclose(selection.margins, [0.1, 0.1, 0, 0], atol=1e-3)
    assert "best=2" in repr(selection)
    assert selection.truncate(2).verdict == "still_rising"
    peaked = {3: scores[4], 4: scores[1]}
    assert ModelSelection(peaked, peaked).verdict == "clear"


@pytest.mark.parametrize("doc_count", [80, 400], ids=["one thread", "all cores"])
def test_sliced_search_grows_in_order_to_the_same_table(doc_count):
    corpus = generate(doc_count, 2, 30, 0.1, 0.1)
    search = Choosing(corpus, [1, 2], seed=3)
    assert search.result() is None
    while not search.done:
        search.advance(seconds=0)
        finished_ks = list(search.result().held_out) if search.result() else []
        assert finished_ks == list(search.fits) == [1, 2][: len(finished_ks)]
    assert search.result().table.equals(choose_k(corpus, [1, 2], seed=3).table)
    roles = {k: topic_roles(result.phi, corpus.phi) for k, result in search.fits.items()}
    assert {k: [role.kind for role in roles[k]] for k in roles} == {1: ["merged"], 2: ["one"] * 2}


def test_large_corpus_uses_fewer_folds(monkeypatch):
    monkeypatch.setattr(cross_validation, "_TARGET_HELD_OUT_TOKENS", 150)
    assert len(choose_k(generate(50, length=10), [1]).held_out[1].lengths) == 20


@pytest.mark.parametrize(
    ("cause", "arguments"),
    [
        ("^ks ", {"ks": []}),
        ("^ks ", {"ks": 5}),
        ("^n_topics ", {"ks": range(5)}),
        ("^alpha ", {"alpha": [1, 2]}),
        ("^seed ", {"seed": -1}),
        ("^method ", {"method": "em"}),
        ("two or more documents", {"data": [[1, 2], [0, 0]]}),
    ],
)
def test_invalid_argument_error_names_the_cause(cause, arguments):
    with pytest.raises(InputError, match=cause):
        choose_k(**{"data": [[1, 2], [2, 1]], **arguments})
