"""Users' words stay text in every figure, and only our own symbols follow the notation."""

from xml.etree import ElementTree

import numpy as np
import pytest

import ldaviz
from ldaviz.figures.corpus import documents, next_word
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.plate import draw_lda_plate_diagram
from ldaviz.figures.generative.token_flow import draw_token_flow
from ldaviz.figures.inference.tables import SymmetricPriors, render_gibbs_conditional
from ldaviz.figures.interactive.topics import plot_heatmap
from ldaviz.figures.labels import Labels
from ldaviz.figures.simplex.mixtures import Simplex
from ldaviz.figures.simplex.words import draw_word_simplex
from ldaviz.figures.topics.heatmap import draw_heatmap
from ldaviz.figures.topics.top_words import render_top_words
from ldaviz.figures.topics.topic_sets import TopicSet, draw_topic_sets
from ldaviz.model.generating.draw_sequence import DrawSequence
from ldaviz.notation import apply_notation
from tests.support.rendering import parse_html

WORDS = ['"><q>φ', "'{0}<q>", "&<q>β"]
CORPUS = ldaviz.generate(1, 3, WORDS, beta=5, length=6)
LABELS = Labels(WORDS, WORDS)
PHI, THETA, SIZE = CORPUS.phi, CORPUS.theta, Size(900, 400)


def draw_last_token():
    sequence = DrawSequence(3, CORPUS.lengths)
    return draw_token_flow(CORPUS, sequence.get_draw(sequence.last_step), LABELS)


FIGURES = {
    "heatmap": lambda: draw_heatmap(PHI, LABELS, SIZE),
    "interactive heatmap": lambda: plot_heatmap(PHI, LABELS, SIZE),
    "top words": lambda: render_top_words(PHI, LABELS, 3),
    "topic sets": lambda: draw_topic_sets(
        {"fit": TopicSet(PHI, THETA[0], np.eye(3))}, LABELS, SIZE
    ),
    "simplex": lambda: Simplex(3, LABELS, Size(600, 600)).build_figure([], ""),
    "word simplex": lambda: draw_word_simplex(PHI, THETA, THETA, LABELS, SIZE),
    "documents": lambda: documents.render_documents(
        documents.build_mixture_rows(CORPUS), LABELS, documents.DocumentStyle()
    ),
    "observed words": lambda: next_word.render_observed_words(CORPUS.words, LABELS),
    "next word": lambda: next_word.draw_predictive_distribution(
        THETA[0], THETA[0], PHI, LABELS, SIZE
    ),
    "token flow": draw_last_token,
    "conditional": lambda: render_gibbs_conditional(
        ldaviz.Chain(CORPUS.words, CORPUS.lengths, 3, 3).conditional(0),
        np.arange(3),
        SymmetricPriors(1, 1),
        0,
        LABELS,
        1,
    ),
}


@pytest.mark.parametrize("name", FIGURES)
def test_words_and_names_are_escaped(name):
    markup = FIGURES[name]().markup
    assert "lt;q&" in markup
    assert not parse_html(markup).find_all("q")


@pytest.mark.parametrize("name", FIGURES)
def test_blei_notation_replaces_our_phi_and_preserves_users_words(name):
    figure = FIGURES[name]()
    default = figure.markup + figure.caption
    blei = apply_notation(default, "blei")
    assert "&#966;" not in blei
    assert blei.count("φ") == default.count("φ") == default.count("gt;φ")
    assert default.count("β") == default.count("gt;β")


def test_plain_string_is_text_in_a_body_and_in_a_caption():
    figure = Figure("<b>").with_caption("<i>")
    assert (figure.body, figure.caption) == ("&lt;b&gt;", "&lt;i&gt;")


def test_saved_svg_has_the_text_of_a_caption_with_tags_and_follows_the_notation():
    figure = Figure(t"<g/>", t'Topics <b class="x">φ</b>&nbsp;of "{"<a & b>"}"', Size(400, 10))
    for notation, symbol in [("default", "φ"), ("blei", "β")]:
        root = ElementTree.fromstring(apply_notation(figure.to_svg(), notation))
        assert "".join(root.itertext()) == f'Topics {symbol}\N{NO-BREAK SPACE}of "<a & b>"'


@pytest.mark.parametrize("fixed", [set(), {"phi"}, {"phi", "theta", "lengths"}])
def test_plate_diagram_legend_matches_its_shapes(fixed):
    figure = draw_lda_plate_diagram(fixed)
    nodes = [rect for rect in parse_html(figure.body).find_all("rect") if rect["width"] == "40.0"]
    assert sum(node["rx"] == "2" for node in nodes) == len(fixed)
    assert sum(node["fill"] != "none" for node in nodes) == 1
    assert figure.caption.startswith("Plate diagram")
    assert ("squares" in figure.caption) == bool(fixed)


@pytest.mark.parametrize(
    ("notation", "topic", "prior"), [("default", "φ", "β"), ("blei", "β", "η")]
)
def test_plate_diagram_has_subscripts_in_either_notation(notation, topic, prior):
    root = ElementTree.fromstring(apply_notation(draw_lda_plate_diagram(()).markup, notation))
    labels = {"".join(text.itertext()).rstrip("\u200b") for text in root.iter("text")}
    assert labels == {"α", "ξ", prior, "θd", "Nd", "zdn", "wdn", f"{topic}k", "D", "K"}
