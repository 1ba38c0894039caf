"""`ldaviz.plot`: the static figures outside the app."""

from xml.etree import ElementTree

import numpy as np
import pytest

import ldaviz
from ldaviz.errors import InputError
from ldaviz.figures.simplex.mixtures import MAX_POINTS
from tests.support.rendering import RenderedPage, get_point_coordinates, parse_html

CORPUS = ldaviz.generate(30, vocabulary=["<b>", "a&b", '"', "$5", "x\x01"], seed=1)
DRAWINGS = [ldaviz.plot.simplex, ldaviz.plot.heatmap]
FIGURES = [*DRAWINGS, ldaviz.plot.documents]


@pytest.mark.parametrize("plot", FIGURES)
def test_notebook_output_has_its_stylesheet_and_words_as_text(plot):
    for source in (CORPUS, ldaviz.fit(CORPUS, 3, sweeps=5)):
        output = parse_html(plot(source)._repr_html_())
        assert output.find_all("style")
        assert ("<b>" in output.text) == (plot is not ldaviz.plot.simplex)


@pytest.mark.parametrize("plot", DRAWINGS)
def test_drawing_saves_as_plain_svg_with_its_caption(plot, tmp_path):
    plot(CORPUS, names=["<i>", "b", "c"]).save(tmp_path / "figure.svg")
    root = ElementTree.parse(tmp_path / "figure.svg").getroot()
    tags = {element.tag.rpartition("}")[2] for element in root.iter()}
    assert tags <= {"svg", "g", "rect", "text", "path", "circle", "polygon", "image"}
    assert not any("style" in element.attrib for element in root.iter())
    assert "Each" in " ".join(root.itertext())
    assert "<i>" in " ".join(root.itertext())


@pytest.mark.parametrize("plot", FIGURES)
def test_caption_can_be_omitted(plot, tmp_path):
    path = tmp_path / ("figure.svg" if plot in DRAWINGS else "figure.html")
    for caption in (True, False):
        plot(ldaviz.generate(n_topics=5), caption=caption).save(path)
        text = path.read_text("utf-8")
        assert ("Each " in text) == caption
    assert "projection" not in text


def test_simplex_samples_every_part_of_an_ordered_corpus():
    theta = np.eye(3).repeat([500, 300, 200], axis=0)
    topics = words = theta.argmax(axis=1)
    lengths = np.ones(1000, int)
    fit = ldaviz.Fit(("a", "b", "c"), words, lengths, np.eye(3), theta, topics, np.ones(3), 1.0)
    figure = ldaviz.plot.simplex(fit)
    dominant = [int(point["data-topic"]) for point in parse_html(figure.body).find_all(".point")]
    assert np.bincount(dominant)[1:].tolist() == [100, 60, 40]
    assert f"a sample of {MAX_POINTS} from 1,000" in figure.caption


def test_figures_match_the_dashboard():
    corpus, page = ldaviz.generate(), RenderedPage("full-lda")
    heatmap = parse_html(ldaviz.plot.heatmap(corpus).body)
    for name in ("data-cells", "data-columns"):
        actual, expected = (
            [element[name] for element in root.find_all(f"[{name}]")]
            for root in (heatmap, page.get_slot("heatmap"))
        )
        assert actual == expected
    x, page_x = (
        np.array(get_point_coordinates(root))[:, 0]
        for root in (parse_html(ldaviz.plot.simplex(corpus).body), page.get_slot("simplex"))
    )
    assert np.corrcoef(x, page_x)[0, 1] > 0.9999
    tokens = parse_html(ldaviz.plot.documents(corpus, [7]).body).find_all(".token")
    assert [token.text for token in tokens] == corpus.documents()[7]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ldaviz.plot.simplex(CORPUS.theta), "source must come from"),
        (lambda: ldaviz.plot.simplex(CORPUS, corners=[3]), "corners must be"),
        (lambda: ldaviz.plot.simplex(CORPUS, caption="Mine"), "caption must be"),
        (lambda: ldaviz.plot.heatmap(CORPUS, names=["one"]), "names needs"),
        (lambda: ldaviz.plot.heatmap(CORPUS, names="abc"), "names must be"),
        (lambda: ldaviz.plot.documents(CORPUS, [30]), "docs must be"),
        (lambda: ldaviz.plot.documents(CORPUS).save("a.svg"), "save it as .html"),
        (lambda: ldaviz.plot.heatmap(CORPUS).save("a.pdf"), "must end in .svg or .html"),
    ],
)
def test_invalid_argument_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
