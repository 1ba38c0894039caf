import json
import re

import numpy as np
import pytest

import ldaviz
from ldaviz.model.evaluation.mixing_weights import estimate_mixing_weights
from ldaviz.scenes.scene import Scene
from ldaviz.scenes.topics import TopicTable
from ldaviz.screens.how_many_topics.search import SEARCHES
from ldaviz.server.upload_store import UploadStore
from tests.support.rendering import RenderedPage


def read_plot(page):
    return json.loads(page.get_slot("curves").find_all("[data-plotly]")[0]["data-plotly"])


def read_scores(page, name):
    return next(trace["y"] for trace in read_plot(page)["data"] if trace["name"] == name)


def read_verdict(page):
    return page.get_slot("verdict").text


def read_chosen_k(page):
    return int(re.search(r"K = (\d+)", read_verdict(page))[1])


def read_main_parts(row):
    """For each topic of `row`, return the true topics that make up over a quarter of it."""
    cards = (
        [part["data-tip"] for part in card.find_all("[data-topic]")]
        for card in row.find_all(".card")
    )
    return [[tip[-1] for tip in tips if int(re.search(r"\d+", tip)[0]) > 25] for tips in cards]


def test_play_grows_the_curves_to_those_of_choose_k():
    frames = list(RenderedPage("how-many-topics?tried=0&alpha=0.3&beta=0.2").iter_play_frames())
    assert [len(read_scores(page, "held-out")) for page in frames] == [*range(1, 9)]
    assert ["chosen" in str(read_plot(page)) for page in frames] == [False] * 7 + [True]
    expected = ldaviz.choose_k(ldaviz.generate(alpha=0.3, beta=0.2), alpha=0.3, beta=0.2)
    last = frames[-1]
    assert read_scores(last, "held-out") == pytest.approx(expected.table.score, abs=5e-4)
    assert read_scores(last, "training") == pytest.approx(expected.table.training_score, abs=5e-4)
    assert read_chosen_k(last) == expected.best == 3
    assert f"= {expected.held_out[3].perplexity:.1f}" in last.text


def test_axis_stays_fixed_while_scores_arrive():
    frames = RenderedPage("how-many-topics?tried=0").iter_play_frames()
    assert len({tuple(read_plot(page)["layout"]["yaxis"]["range"]) for page in frames}) == 1


def test_opens_finished_unless_the_corpus_is_large_or_the_link_keeps_play():
    assert read_chosen_k(RenderedPage("how-many-topics")) == 3
    assert not read_scores(RenderedPage("how-many-topics?move=play,tried"), "held-out")
    assert len(read_scores(RenderedPage("how-many-topics?docs=2000"), "held-out")) == 2


def test_link_names_any_stage_whatever_was_fitted_before():
    early = RenderedPage("how-many-topics?seed=7&tried=2").frame
    finished = RenderedPage("how-many-topics?seed=7&tried=24")
    assert finished.frame["slots"] == finished.apply_change(tried=8).frame["slots"]
    assert finished.apply_change(tried=2).frame == early
    assert "tried" not in finished.apply_change(xi=10).query


def test_twenty_new_draws_choose_the_true_k_at_least_18_times():
    pages = [RenderedPage(f"how-many-topics?seed={seed}") for seed in range(1, 21)]
    assert [read_chosen_k(page) for page in pages].count(3) >= 18
    for page in pages:
        selection = SEARCHES(page.screen.scene).stages[-1].selection
        best, highest = selection.best, selection.highest
        is_within_error = best < min(3, highest)
        sentence = f"{highest} scores best, but {best} is within its error"
        assert (sentence in read_verdict(page)) == is_within_error


def test_small_beta_lets_the_training_score_rise_past_the_truth():
    page = RenderedPage("how-many-topics?model=3&beta=0.05")
    training, held_out = read_scores(page, "training"), read_scores(page, "held-out")
    assert max(held_out) - held_out[2] < (max(training) - training[2]) / 4
    expected = f"K = 3, the truth. Training words would choose {np.argmax(training) + 1}."
    assert read_verdict(page).endswith(expected)


def test_too_few_topics_merge_and_too_many_split():
    rows = RenderedPage("how-many-topics?model=3").get_slot("topics").find_all(".topic-row")
    truth, too_few, as_many, too_many = map(read_main_parts, rows)
    assert truth == as_many == [["1"], ["2"], ["3"]]
    assert max(map(len, too_few)) > 1
    assert len(too_many) == 6
    assert sum(len(parts) == 1 for parts in too_many) > 3


@pytest.mark.parametrize("query", ["model=4", "preset=scarce", "preset=scarce&seed=1"])
def test_first_error_bar_to_reach_the_best_score_is_chosen(query):
    page = RenderedPage(f"how-many-topics?{query}")
    trace = read_plot(page)["data"][0]
    reaches_best = np.add(trace["y"], trace["error_y"]["array"]) >= max(trace["y"])
    assert read_chosen_k(page) == reaches_best.argmax() + 1


def test_scarce_scene_chooses_too_few_topics_until_it_has_more_documents():
    page = RenderedPage("how-many-topics?preset=scarce")
    assert read_chosen_k(page) < 4
    assert read_chosen_k(page.apply_change(docs=1000)) == 4


@pytest.mark.parametrize("query", ["docs=1", "docs=2&xi=1&seed=2", "docs=2&xi=3&k=1&v=2"])
def test_tiny_corpus_is_fitted_or_refused_with_a_reason(query):
    page = RenderedPage(f"how-many-topics?{query}")
    lengths = ldaviz.generate(**page.screen.scene.to_arguments()).lengths
    can_hold_out = np.count_nonzero(lengths) > 1
    assert ("K = 1" in page.text) == can_hold_out != ("two documents" in page.text)


@pytest.mark.parametrize("topic_count", [2, 21])
def test_uploaded_table_is_fitted_up_to_twenty_topics(topic_count):
    words = tuple(f"<b>{index}</b>" for index in range(topic_count))
    table, store = TopicTable(np.eye(topic_count), words, ("",) * topic_count), UploadStore("token")
    store.put(table.key, table, table.n_bytes)
    page = RenderedPage(f"how-many-topics?model=3&upload={table.key}&tried=2", store)
    assert ("<b>0</b>" in page.text) == (topic_count == 2)
    assert ("up to 20 topics" in page.text) == (topic_count > 20)


def test_mixing_weights_of_true_topics_are_recovered():
    phi, weights = Scene(model=3).get_phi_weights(), np.array([[0.5, 0.5, 0], [0.1, 0.2, 0.7]])
    assert estimate_mixing_weights(weights @ phi, phi) == pytest.approx(weights, abs=1e-9)
    assert not estimate_mixing_weights(np.array([[0.0, 1]]), np.array([[1.0, 0]])).any()


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("model=2", "share one θ"),
        ("model=3&alpha=100&seed=1", "This α makes the documents alike"),
        ("model=3&alpha=100", "barely"),
        ("k=12&v=40", "One topic predicts almost as well"),
        ("beta=100", "This β makes the topics alike"),
        ("k=6&v=2", "With a vocabulary of 2 words"),
    ],
)
def test_verdict_names_why_the_words_cannot_tell_k(query, cause):
    assert cause in read_verdict(RenderedPage(f"how-many-topics?{query}"))
