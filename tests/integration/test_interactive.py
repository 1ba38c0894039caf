"""`ldaviz.interactive`, and the same figures as panels."""

import json
import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

import ldaviz
from ldaviz import interactive
from ldaviz.errors import InputError
from ldaviz.figures.figure import Size
from ldaviz.figures.interactive import model_selection, simplex
from ldaviz.figures.interactive.dirichlet import TRIANGLE
from ldaviz.figures.labels import Labels
from tests.support.rendering import parse_html

SIZE = Size(500, 400)


@pytest.fixture(scope="module")
def fit():
    return ldaviz.fit(ldaviz.generate(60, 5, 40, alpha=0.2, beta=0.1), 5, sweeps=20)


def build_prevalence_table(groups, topic_ids=(0, 2)):
    table = pd.DataFrame([(g, k) for g in groups for k in topic_ids], columns=["group", "topic"])
    table["mean"] = np.linspace(0.1, 0.4, len(table))
    return table.assign(low=table["mean"] - 0.02, high=table["mean"] + 0.05)


def parse_panel_spec(figure):
    (element,) = parse_html(figure.markup).find_all("[data-plotly]")
    return json.loads(element["data-plotly"])


def test_ternary_plot_has_theta_and_each_document_in_its_hover():
    corpus = ldaviz.generate(40, xi=4)
    (trace,) = interactive.plot_simplex(corpus).data
    assert trace.type == "scatterternary"
    np.testing.assert_array_equal(np.c_[trace.b, trace.c, trace.a], corpus.theta)
    assert (corpus.lengths == 0).any()
    for doc, (tooltip, words) in enumerate(zip(trace.hovertext, corpus.documents(), strict=True)):
        title, mixture, *lines = tooltip.split("<br>")
        assert title == f"<b>Document {doc + 1}</b>"
        assert mixture.startswith(f"topic {corpus.theta[doc].argmax() + 1}:")
        assert " ".join(lines).split() == (words or ["(empty)"])


def test_tetrahedron_preserves_distances_between_mixtures():
    theta = np.r_[np.eye(4), ldaviz.generate(20, 4).theta]
    trace = interactive.plot_simplex(theta).data[0]
    assert trace.type == "scatter3d"
    distances = pdist(np.c_[trace.x, trace.y, trace.z])
    np.testing.assert_allclose(distances, pdist(theta) / np.sqrt(2), atol=2e-4)


@pytest.mark.parametrize("k", [5, 20, 30])
def test_projection_puts_a_pure_document_nearest_to_its_topics_label(k):
    figure = interactive.plot_simplex(np.eye(k))
    labels = np.array([(label.x, label.y) for label in figure.layout.annotations])
    points = np.c_[figure.data[0].x, figure.data[0].y]
    nearest = np.linalg.norm(points[:, None] - labels, axis=2).argmin(axis=1)
    assert nearest.tolist() == list(range(k))


@pytest.mark.parametrize("k", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("alpha", [0.001, 100])
def test_simplex_panel_is_valid_plotly_with_a_change_for_each_point(k, alpha):
    theta = ldaviz.generate(3, k, alpha=alpha).theta
    spec = parse_panel_spec(simplex.plot_mixtures(theta, Labels(()), SIZE, [0, 4, 9], (), True))
    assert go.Figure(spec["data"], spec["layout"]).data[0].customdata == (
        "doc=1",
        "doc=5",
        "doc=10",
    )


def test_large_corpus_is_sampled_throughout_and_titled_as_a_sample():
    figure = interactive.plot_simplex(np.eye(3).repeat([6000, 3000, 1000], axis=0))
    trace = figure.data[0]
    assert [trace.b.sum(), trace.c.sum(), trace.a.sum()] == [3000, 1500, 500]
    assert "5,000 from 10,000" in figure.layout.title.text


@pytest.mark.parametrize("alpha", [[1, 1, 1], [0.5] * 3, [100] * 3, [6, 3, 1], [2, 3, 1, 4, 2]])
def test_surface_is_the_dirichlet_density_up_to_its_axis_limit(alpha):
    figure = interactive.plot_dirichlet(alpha)
    x, y, z = (np.ravel(figure.data[0][name]) for name in "xyz")
    theta = np.linalg.solve(np.c_[TRIANGLE[:, :2], np.ones(3)].T, [x, y, np.ones_like(x)])
    expected = stats.dirichlet.pdf(theta, [*alpha[:2], sum(alpha[2:])])
    limit = figure.layout.scene.zaxis.range[1]
    np.testing.assert_allclose(z.clip(max=limit), expected.clip(max=limit), rtol=0.003, atol=1e-3)
    trace = figure.data[0]
    edges = [np.c_[x, y][end] - np.c_[x, y][trace.i] for end in (trace.j, trace.k)]
    areas = np.linalg.det(np.stack(edges, axis=1)) / 2
    assert areas.sum() == pytest.approx(np.abs(areas).sum()) == pytest.approx(3**0.5 / 4, rel=0.02)
    assert (z.max() < limit) == (min(alpha) >= 1)


def test_surface_grid_resolves_a_narrow_peak():
    peak = stats.dirichlet.pdf([1 / 3] * 3, [1000] * 3)
    assert interactive.plot_dirichlet(1000).data[0].z.max() == pytest.approx(peak, rel=0.01)


@pytest.mark.parametrize("alpha", [[2, 5], [100, 100]])
def test_two_topics_give_the_beta_density(alpha):
    figure = interactive.plot_dirichlet(alpha)
    (trace,) = figure.data
    np.testing.assert_allclose(trace.y, stats.beta.pdf(trace.x, *alpha[::-1]), atol=1e-9)
    assert trace.y.max() < figure.layout.yaxis.range[1]


@pytest.mark.parametrize("alpha", [1e-12, 0.001, 1e12, [1e-12, 1e12], [1e-3, 1, 1e6]])
def test_extreme_alpha_gives_finite_heights(alpha):
    trace = interactive.plot_dirichlet(alpha).data[0]
    assert np.isfinite(trace.z if trace.type == "mesh3d" else trace.y).all()


def test_heatmap_has_phi_on_a_category_axis_even_for_numeric_words():
    phi = pd.DataFrame([[1, 1, 2], [0, 3, 1]], columns=[1, 2, "many"])
    figure = interactive.plot_heatmap(phi)
    assert (figure.data[0].x, figure.layout.xaxis.type) == (("1", "2", "many"), "category")
    np.testing.assert_array_equal(figure.data[0].z, [[0.25, 0.25, 0.5], [0, 0.75, 0.25]])


def test_heatmap_columns_match_their_words(fit):
    (trace,) = interactive.plot_heatmap(fit).data
    np.testing.assert_array_equal(trace.z, fit.phi[:, list(map(fit.vocabulary.index, trace.x))])


def test_top_words_match_the_fit(fit):
    figure = interactive.plot_top_words(fit, word_count=4, relevance=0.5)
    for trace, words, row in zip(figure.data, fit.top_words(4, 0.5), fit.phi, strict=True):
        assert list(trace.y) == words
        np.testing.assert_array_equal(trace.x, row[list(map(fit.vocabulary.index, words))])


def test_topic_map_discs_grow_with_their_topics_and_do_not_overlap(fit):
    discs = interactive.plot_topic_map(fit).data[0]
    diameters = discs.marker.size
    assert (np.diff(diameters[fit.topic_sizes.argsort()]) >= 0).all()
    contact_distances = [(a + b) / 2 for a, b in combinations(diameters, 2)]
    assert (pdist(np.c_[discs.x, discs.y]) > contact_distances).all()


@pytest.mark.parametrize(
    "groups",
    [
        [2001, 1999, 2000],
        pd.to_datetime(["2020-03-01", "2020-01-01", "2020-02-01"]),
        pd.to_datetime(["2020-03-01", "2020-01-01", "2020-02-01"], utc=True),
    ],
)
def test_ordered_groups_give_sorted_lines_inside_their_bands(groups):
    table = build_prevalence_table(groups)
    _, line, _, band = interactive.plot_prevalence(table, names=["a", "b", "c"]).data
    expected = table[table["topic"] == 2].sort_values("group")
    assert line.name == "3 c"
    assert (line.x[:-1] < line.x[1:]).all()
    np.testing.assert_array_equal(line.y, expected["mean"])
    np.testing.assert_array_equal(band.y, [*expected["low"], *expected["high"][::-1]])


@pytest.mark.parametrize("groups", [["b", "a"], [True, False], pd.Categorical(["b", "a"])])
def test_unordered_groups_give_rows_with_error_bars_where_there_is_an_interval(groups):
    table = build_prevalence_table(groups, topic_ids=[1])
    table.loc[1, ["low", "high"]] = np.nan
    figure = interactive.plot_prevalence(table)
    (trace,) = figure.data
    assert figure.layout.yaxis.ticktext == tuple(map(str, groups))
    np.testing.assert_array_equal(trace.x, table["mean"])
    np.testing.assert_allclose(trace.error_x.array, [0.05, np.nan])
    np.testing.assert_allclose(trace.error_x.arrayminus, [0.02, np.nan])
    assert "no interval" in trace.hovertext[1]


def test_model_selection_marks_the_smallest_k_whose_error_bar_reaches_the_best_score():
    choice = ldaviz.choose_k(ldaviz.generate(), [1, 2, 3, 5])
    figure = interactive.plot_model_selection(choice)
    held_out, training = figure.data
    np.testing.assert_array_equal(held_out.y, choice.table["score"])
    np.testing.assert_array_equal(training.y, choice.table["training_score"])
    index = int(np.argmax(held_out.y + held_out.error_y.array >= held_out.y.max()))
    assert (held_out.x[index], figure.layout.annotations[0].x) == (str(choice.best), index)


@pytest.mark.parametrize("scores", [[], [-7, np.nan]])
def test_model_selection_panel_accepts_an_unfinished_search(scores):
    figure = model_selection.plot_model_selection([2, 5, 9], scores, scores, scores, SIZE, true_k=5)
    spec = parse_panel_spec(figure)
    assert None not in spec["layout"]["yaxis"].values()
    layout = go.Figure(spec["data"], spec["layout"]).layout
    assert (layout.xaxis.categoryarray, layout.annotations[0].x) == (("2", "5", "9"), 1)


def test_importing_the_module_loads_neither_plotly_nor_pandas():
    code = (
        "import sys, ldaviz.interactive; sys.exit(bool({'plotly', 'pandas'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


TABLE = build_prevalence_table([1, 2])


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("plot_simplex", ([0.5, 0.5],), r"shape \(D, K\)"),
        ("plot_simplex", ([[0.5, np.nan]],), "finite"),
        ("plot_simplex", ("text",), "numbers"),
        ("plot_simplex", (np.eye(3), ["a"]), "names needs"),
        ("plot_heatmap", ([[1, -1]],), "negative"),
        ("plot_heatmap", (np.eye(2), (), ["a"]), "vocabulary needs"),
        ("plot_heatmap", (np.eye(2), (), ["a", "a"]), "repeat"),
        ("plot_dirichlet", ([1],), "K ≥ 2"),
        ("plot_dirichlet", ([0, 1],), "at least"),
        ("plot_top_words", (np.eye(2),), "ldaviz.fit"),
        ("plot_topic_map", (None,), "ldaviz.fit"),
        ("plot_prevalence", ({},), "DataFrame"),
        ("plot_prevalence", (TABLE.drop(columns="low"),), "low"),
        ("plot_prevalence", (TABLE[:0],), "at least one row"),
        ("plot_prevalence", (TABLE.assign(topic="a"),), "topic ids"),
        ("plot_prevalence", (pd.concat([TABLE, TABLE]),), "at most one row"),
        ("plot_prevalence", (TABLE, ["a"]), "names needs"),
        ("plot_model_selection", (TABLE,), "choose_k"),
    ],
)
def test_invalid_argument_is_named(function, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(interactive, function)(*arguments)
