"""The Why LDA? page."""

import numpy as np
import pytest

from ldaviz.model.theta_posterior import compute_posterior_mean
from ldaviz.scenes.scene import Scene
from tests.support.rendering import RenderedPage, get_point_coordinates


def count_topics_per_document(slot):
    return [
        len({token["data-topic"] for token in document.find_all(".token")})
        for document in slot.find_all(".document")
    ]


def read_percentages(page, name):
    """Return each word's probability in percent, from the tooltip of its bar."""
    tips = (bar["data-tip"].split(" ", 1) for bar in page.get_slot(name).find_all("[data-tip]"))
    return {word: 0 if "under" in text else int(text.removesuffix("%")) for word, text in tips}


def read_observed_words(page):
    return page.get_slot("documents").text.split()[:-1]  # without the blank


def test_only_lda_documents_both_differ_and_mix_topics():
    page = RenderedPage("why-lda")
    clusters, lda, unigram = (
        set(get_point_coordinates(page.get_slot(name)))
        for name in ("clusters", "simplex", "unigram")
    )
    assert (len(clusters), len(lda), len(unigram)) == (3, 100, 1)
    assert np.mean(list(clusters), axis=0) == pytest.approx(*unigram, abs=0.1)
    is_mixed = [
        max(count_topics_per_document(page.get_slot(name))) > 1
        for name in ("clusters-documents", "documents", "unigram-documents")
    ]
    assert is_mixed == [False, True, True]


@pytest.mark.parametrize("k", [3, 8])
@pytest.mark.parametrize(("alpha", "limit"), [(0.01, "clusters"), (100, "unigram")])
def test_lda_approaches_each_limit_while_the_limit_stays_constant(k, alpha, limit):
    def compute_median_distance(page):
        points = (get_point_coordinates(page.get_slot(name)) for name in ("simplex", limit))
        return np.median(np.hypot(*np.subtract(*points).T))

    start = RenderedPage(f"why-lda?k={k}")
    end = start.apply_change(alpha=alpha)
    assert compute_median_distance(end) < compute_median_distance(start) / 5
    for name in (limit, f"{limit}-documents"):
        assert end.frame["slots"][name] == start.frame["slots"][name]


@pytest.mark.parametrize(
    ("name", "per_document", "per_token"),
    [("clusters-plate", "z", "w"), ("plate", "θ", "zw"), ("unigram-plate", "", "zw")],
)
def test_plates_contain_the_variables_that_the_model_repeats(name, per_document, per_token):
    diagram = RenderedPage("why-lda").get_slot(name)

    def list_variables(plate):
        left, right = float(plate["x"]), float(plate["x"]) + float(plate["width"])
        labels = (text.text for text in diagram.find_all("text") if left < float(text["x"]) < right)
        return "".join(label[0] for label in labels if label[0] not in "DN")

    in_document_plate, in_token_plate = map(list_variables, diagram.find_all("rect")[:2])
    assert (in_document_plate, in_token_plate) == (per_document + per_token, per_token)


def test_observed_words_change_the_lda_prediction_but_not_the_unigram_one():
    scene, start = Scene(model=3), RenderedPage("why-lda?why=order&read=0")
    phi, initial = scene.get_phi_weights(), read_percentages(start, "lda")
    assert initial == read_percentages(start, "unigram")
    for page in start.iter_play_frames():
        words = np.array([scene.vocabulary.index(word) for word in read_observed_words(page)])
        expected = 100 * compute_posterior_mean(phi, scene.alpha, words) @ phi
        actual = read_percentages(page, "lda")
        assert [actual[word] for word in scene.vocabulary] == pytest.approx(expected, abs=0.501)
        assert actual != initial
        assert page.frame["slots"]["unigram"] == start.frame["slots"]["unigram"]
    assert len(words) == 20


def test_reversed_words_give_the_same_prediction():
    page = RenderedPage("why-lda?why=order&read=9")
    reversed_page, words = page.click_button("Reverse the order"), read_observed_words(page)
    assert read_observed_words(reversed_page) == words[::-1] != words
    assert reversed_page.frame["slots"]["lda"] == page.frame["slots"]["lda"]


@pytest.mark.parametrize("tab", ["ways", "order"])
@pytest.mark.parametrize(
    "query", ["k=1&xi=1", "k=2&v=2", "k=20&v=100&corners=4,5,6", "preset=bars", "words=<b> x"]
)
def test_extreme_scene_renders_its_words_as_text(tab, query):
    documents = RenderedPage(f"why-lda?why={tab}&{query}").get_slot("documents")
    assert documents.find_all(".token")
    assert not documents.find_all("b")
