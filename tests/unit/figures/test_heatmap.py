import re

import numpy as np
import pytest

import ldaviz
from ldaviz.figures import palette, svg
from ldaviz.figures.figure import NARROW_WIDTH, Size
from ldaviz.figures.labels import Labels
from ldaviz.figures.topics.heatmap import draw_heatmap
from tests.support.rendering import parse_html

SIZE = Size(600, 320)


def compute_luminance(colour):
    linear = ((palette.parse_colour(colour) / 255 + 0.055) / 1.055) ** 2.4
    return linear @ [0.2126, 0.7152, 0.0722]


def draw_corpus_heatmap(corpus, size=SIZE, names=(), **options):
    return draw_heatmap(corpus.phi, Labels(corpus.vocabulary, names), size, **options)


def get_cell_fills(row):
    """Return the fills of a row's cells from left to right."""
    cells = [
        (float(x), path["fill"])
        for path in row.find_all("path")
        for x in re.findall(r"M([\d.]+)", path["d"])
    ]
    return [fill for _, fill in sorted(cells)]


@pytest.mark.parametrize(("k", "v"), [(1, 2), (3, 12), (8, 30), (20, 100)])
def test_each_cell_has_its_probability_and_darkens_with_it(k, v):
    corpus = ldaviz.generate(1, k, v)
    heatmap = parse_html(draw_corpus_heatmap(corpus).body)
    (table,) = heatmap.find_all("[data-columns]")
    assert table["data-columns"].split("␟") == list(corpus.vocabulary)
    for row, probabilities in zip(heatmap.find_all("[data-cells]"), corpus.phi, strict=True):
        values = list(map(float, row["data-cells"].split()))
        assert values == pytest.approx(probabilities, rel=0.0051)
        luminances = np.array(list(map(compute_luminance, get_cell_fills(row))))
        assert (np.diff(luminances[probabilities.argsort()]) <= 0).all()


def test_narrow_cells_omit_their_values_and_keep_the_legend():
    wide, narrow = (
        parse_html(draw_corpus_heatmap(ldaviz.generate(1, 3, v)).body) for v in (12, 40)
    )
    assert (len(wide.find_all(".numbers")), len(narrow.find_all(".numbers"))) == (3, 0)
    assert "1 .25 .05 0 probability" in narrow.text


@pytest.mark.parametrize("width", range(300, 700, 15))
def test_whether_values_are_shown_is_independent_of_beta(width):
    corpora = (ldaviz.generate(1, beta=beta) for beta in (0.001, 0.01, 0.5, 100))
    bodies = (draw_corpus_heatmap(corpus, Size(width, 200)).body for corpus in corpora)
    (row_count,) = {len(parse_html(body).find_all(".numbers")) for body in bodies}
    assert row_count == 3 or width < 495


@pytest.mark.parametrize("height", [140, 250, 305])
@pytest.mark.parametrize("names", [(), ["part of land"] * 20])
def test_twenty_rows_grow_the_figure_instead_of_shrinking_their_labels(height, names):
    figure = draw_corpus_heatmap(ldaviz.generate(1, 20, 40), Size(410, height), names)
    (table,) = parse_html(figure.body).find_all("[data-columns]")
    labels = table.find_all("text")
    assert min(float(label["font-size"]) for label in labels) >= svg.MIN_FONT_SIZE
    assert max(float(label["y"]) for label in labels) < figure.size.height


@pytest.mark.parametrize("name_width", [96, svg.measure_text("part of land")])
def test_name_shrinks_before_it_is_truncated(name_width):
    figure = draw_corpus_heatmap(
        ldaviz.generate(1, 1), names=["part of land"], name_width=name_width
    )
    assert "part of land" in parse_html(figure.body).text


def test_fit_to_width_redraws_the_same_data_with_the_same_caption():
    wide = draw_corpus_heatmap(ldaviz.generate(1), Size(1010, 200)).with_caption("Mine.")
    narrow = wide.fit_to_width(NARROW_WIDTH)
    assert (narrow.size.width, narrow.caption) == (NARROW_WIDTH, "Mine.")
    wide_rows, narrow_rows = (re.findall('data-cells="[^"]+"', f.body) for f in (wide, narrow))
    assert len(wide_rows) == 3
    assert narrow_rows == wide_rows
    assert narrow.fit_to_width(NARROW_WIDTH) is narrow


def test_large_vocabulary_includes_the_top_word_of_every_topic():
    phi = np.full((2, 500), 1e-6)
    phi[0, :200], phi[1, 499] = 1, 2e-6
    labels = Labels([f"w{n}" for n in range(500)])
    figure = draw_heatmap(phi / phi.sum(axis=1, keepdims=True), labels, SIZE)
    assert "w499" in parse_html(figure.body).find_all("[data-columns]")[0]["data-columns"]
    assert "100 most probable of 500 words" in figure.caption


@pytest.mark.parametrize("topic_id", range(20))
def test_text_colour_has_wcag_contrast_on_every_shade(topic_id):
    for fill in palette.get_colour_ramp(palette.get_topic_colour(topic_id)):
        text_luminance = 0 if palette.get_text_colour(fill) == "#000" else 1
        dark, light = sorted([text_luminance, compute_luminance(fill)])
        assert (light + 0.05) / (dark + 0.05) >= 4.5
