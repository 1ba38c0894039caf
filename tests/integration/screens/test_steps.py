"""The Step by step page."""

import pytest

import ldaviz
from ldaviz.figures.labels import format_short_percent, format_signed
from ldaviz.screens.steps import StepsView
from tests.support.rendering import RenderedPage


def read_words(page):
    return [token.text for token in page.get_slot("draw").find_all(".token")]


def format_relation(probability):
    return f"= {format_short_percent(probability)}".replace("= <", "<")


def test_each_step_shows_its_draw_with_the_true_probability():
    corpus, page = ldaviz.generate(), RenderedPage("step-by-step?step=5")
    words = corpus.documents()[0]
    for position, word in enumerate(words):
        topic = corpus.topics[position]
        page = page.click_button("Next")
        probability = format_relation(corpus.theta[0, topic])
        assert f"topic {topic + 1}, with probability θ1,{topic + 1} {probability}" in page.text
        assert read_words(page) == words[:position]
        page = page.click_button("Next")
        probability = format_relation(corpus.phi[topic, corpus.words[position]])
        assert f"draws {word}, with probability φ{topic + 1},{word} {probability}" in page.text
    assert read_words(page) == words
    assert page.link == RenderedPage("step-by-step?step=5").click_button("Finish").link


def test_page_opens_within_the_first_document():
    assert read_words(RenderedPage("step-by-step")) == ldaviz.generate().documents()[0][:6]


@pytest.mark.parametrize("query", ["k=1&docs=1&xi=1", "k=20"])
def test_page_opens_with_a_draw_in_any_scene(query):
    assert "Nothing is drawn" not in RenderedPage(f"step-by-step?{query}").text


def test_slide_without_a_step_opens_before_the_first_draw():
    assert StepsView(lesson="intro").resolve_step() == 0
    assert StepsView(lesson="intro", step=9).resolve_step() == 9


def test_play_runs_from_the_first_step_to_the_last():
    frames = RenderedPage("step-by-step?model=1&docs=1&xi=2&step=0").iter_play_frames()
    assert [int(page.query["step"]) for page in frames] == list(range(1, 10))


@pytest.mark.parametrize(("label", "step"), [("Back", "6"), ("Next", "8"), ("Restart", "0")])
def test_button_sets_the_step(label, step):
    assert RenderedPage("step-by-step?step=7").click_button(label).query["step"] == step


def test_maths_switch_shows_the_log_joint_probability():
    page = RenderedPage("step-by-step?docs=2&step=9999")
    assert "equation" not in page.frame["slots"]
    total = page.click_button("Show the maths").get_slot("equation").find_all("div")[1].text
    assert total.startswith("log")
    assert total.endswith(format_signed(ldaviz.log_joint(ldaviz.generate(2)).total))
