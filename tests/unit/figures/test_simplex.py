from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import stats

import ldaviz
from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Size
from ldaviz.figures.labels import Labels
from ldaviz.figures.simplex.density import draw_density
from ldaviz.figures.simplex.mixtures import Simplex, compute_logs, sample_documents
from ldaviz.figures.simplex.polygon import Polygon
from ldaviz.figures.simplex.words import draw_word_simplex
from tests.support.rendering import get_point_coordinates, parse_html

SIZE = Size(400, 360)


def create_simplex(k, face=()):
    return Simplex(k, Labels(()), SIZE, face)


def draw_points(simplex, theta):
    return parse_html(simplex.draw_points(compute_logs(np.array(theta, dtype=float))))


@given(st.integers(3, 20), st.sampled_from([0.001, 0.1, 5]), st.integers(0, 99))
def test_point_is_the_weighted_mean_of_the_corners(k, alpha, seed):
    corpus, simplex = ldaviz.generate(20, k, alpha=alpha, seed=seed), create_simplex(k)
    coordinates = get_point_coordinates(parse_html(simplex.draw_points(corpus.log_theta)))
    np.testing.assert_allclose(coordinates, corpus.theta @ simplex.polygon.corners, atol=0.06)


@pytest.mark.parametrize("k", [3, 4, 8, 20])
def test_every_topic_has_a_corner_of_a_regular_polygon_inside_the_figure(k):
    corners = create_simplex(k).polygon.corners
    sides = np.hypot(*(corners - np.roll(corners, 1, axis=0)).T)
    np.testing.assert_allclose(sides, sides[0])
    assert ((corners > 0) & (corners < SIZE)).all()
    figure = create_simplex(k).build_figure([], "")
    assert len(parse_html(figure.body).find_all(".corner")) == k
    assert ("2-D projection" in figure.caption) == (k > 3)


@pytest.mark.parametrize("k", [20, 50, 100])
def test_corner_labels_keep_the_minimum_font_size(k):
    labels = parse_html(create_simplex(k).build_figure([], "").body).find_all("text")
    assert len(labels) >= 20
    assert min(float(label["font-size"]) for label in labels) >= svg.MIN_FONT_SIZE


def test_document_dominated_by_topic_7_is_nearest_to_corner_7():
    simplex = create_simplex(8)
    (point,) = get_point_coordinates(draw_points(simplex, [[0.11, 0, 0, 0, 0, 0, 0.89, 0]]))
    assert np.hypot(*(simplex.polygon.corners - point).T).argmin() == 6


def test_face_is_exact_and_fades_documents_of_other_topics():
    simplex = create_simplex(8, face=[0, 1, 2])
    theta = [[0.11, 0, 0, 0, 0, 0, 0.89, 0], [0.5, 0.25, 0.25, 0, 0, 0, 0, 0], [0] * 7 + [1]]
    points = draw_points(simplex, theta)
    expected = np.array([[1, 0, 0], [0.5, 0.25, 0.25]]) @ simplex.polygon.corners
    np.testing.assert_allclose(get_point_coordinates(points), expected, atol=0.06)
    faded, opaque = (float(point["fill-opacity"]) for point in points.find_all(".point"))
    assert faded < 0.2 < 0.8 < opaque
    assert points.find_all(".point")[0]["data-topic"] == "7"


def test_point_has_the_colour_of_its_dominant_topic_and_a_tie_is_grey():
    theta = [[1, 0, 0], [0, 0, 1], [0.5, 0, 0.5], [1 / 3] * 3, [0.6, 0, 0.4]]
    points = draw_points(create_simplex(3), theta).find_all(".point")
    *fills, faded = (point["fill"].upper() for point in points)
    assert fills == [*map(palette.get_topic_colour, (0, 2)), palette.GREY, palette.GREY]
    red, green, blue = palette.parse_colour(faded)
    assert blue > green > red  # pale blue, not the green of topic 2


def test_coincident_points_are_enlarged_and_counted():
    points = draw_points(create_simplex(3), [[1, 0, 0]] * 30 + [[0, 1, 0]])
    radii = [float(point["r"]) for point in points.find_all(".point")]
    assert radii[0] > 2 * radii[-1]
    assert points.text == "×30"


@given(st.integers(1, 100_000), st.integers(1, 300))
def test_sample_documents_is_distinct_and_spans_the_corpus(n_docs, max_count):
    docs = sample_documents(n_docs, max_count)
    assert len(docs) == min(n_docs, max_count)
    gaps = np.diff(np.r_[-1, docs, n_docs])
    assert gaps.min() >= 1
    assert gaps.max() <= 2 * np.ceil(n_docs / max_count)


@pytest.mark.parametrize("alpha", [(1, 1, 1), (0.3, 0.3, 0.3), (6, 3, 1)])
def test_shading_follows_the_log_density_on_a_fixed_scale(alpha):
    (image,) = parse_html(draw_density(Polygon(3, SIZE), np.array(alpha, float))).find_all("image")
    png = Image.open(BytesIO(b64decode(image["href"].partition(",")[2])))
    opacity = np.asarray(png.convert("RGBA"))[..., 3] / 255
    row, column = (np.indices(opacity.shape) + 0.5) / len(opacity)
    theta = np.stack([1 - column - (1 - row) / 2, column - (1 - row) / 2, 1 - row])
    is_inside = (theta > 0).all(axis=0)
    ratio = stats.dirichlet.pdf(theta[:, is_inside], alpha) / 2
    expected = 0.75 * (np.log(ratio / 0.1) / np.log(300)).clip(0, 1)
    np.testing.assert_allclose(opacity[is_inside], expected, atol=0.008)
    assert not opacity[~is_inside].any()


@pytest.mark.parametrize("alpha", [(1, 1), (2, 2), (20, 20), (100, 100), (100, 3)])
def test_curve_is_the_unclipped_beta_density_on_one_scale_for_symmetric_priors(alpha):
    segment = Polygon(2, SIZE)
    layer = parse_html(draw_density(segment, np.array(alpha, float)))
    points = [point.split(",") for point in layer.find_all("polygon")[0]["points"].split()]
    y = np.array(points, float)[1:-1, 1]
    heights = 1 - y / segment.corners[0, 1]
    expected = stats.beta.pdf(np.linspace(0.001, 0.999, len(y)), *alpha[::-1])
    limit = 11.7 if alpha[0] == alpha[1] else 1.03 * expected.max()
    np.testing.assert_allclose(heights, expected / limit, atol=0.001)
    assert heights.max() < 1


@pytest.mark.parametrize("k", [2, 3, 8, 20])
@pytest.mark.parametrize(("alpha", "beta"), [(0.01, 100), (100, 100), (0.5, 0.5), (0.01, 0.01)])
def test_word_simplex_badges_cover_no_document(k, alpha, beta):
    corpus = ldaviz.generate(100, k, 3, alpha, beta, length=200)
    frequencies = corpus.counts().toarray() / 200
    labels, size = Labels(corpus.vocabulary), Size(495, 480)
    body = parse_html(draw_word_simplex(corpus.phi, frequencies, corpus.theta, labels, size).body)
    points = np.array(get_point_coordinates(body))
    badges = [mark.find_all("rect")[0] for mark in body.find_all(".mark")]
    assert len(badges) == k
    for badge in badges:
        x, y, width, height = (float(badge[name]) for name in ("x", "y", "width", "height"))
        assert not ((points > (x, y)) & (points < (x + width, y + height))).all(axis=1).any()
