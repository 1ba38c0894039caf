"""The simplex of three words, on which both topics and documents are points."""

import numpy as np
lazy from scipy.spatial import ConvexHull
lazy from scipy.spatial.distance import cdist

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels, draw_topic_badge
from ldaviz.figures.simplex.polygon import REGION_STYLE, Polygon
from ldaviz.markup import Markup, join_html
from ldaviz.model.arrays import Floats

_WORD_FONT_SIZE = 22
_BADGE_EXTENT = np.array([16, 11])  # half the width and height of a two-digit badge
_POINT_RADIUS = 3.5
# Candidate offsets of a badge from its topic, as complex numbers relative to the outward
# direction, in order of preference: nearest first, then most outward first.
_CANDIDATE_OFFSETS = np.outer(
    [28, 50, 76, 106, 140, 178], np.exp(1j * np.pi / 6 * np.r_[0, 1, -1, 2, -2, 3, -3, 4, -4, 6])
).ravel()


def draw_word_simplex(
    phi: Floats, frequencies: Floats, theta: Floats, labels: Labels, size: Size
) -> Figure:
    """Draw documents at their word `frequencies`, coloured by `theta`, over the hull of `phi`."""
    triangle = Polygon(3, size)
    topics, documents = triangle.to_coordinates(phi), triangle.to_coordinates(frequencies)
    points = svg.render_rows(
        '<circle class="point" transform="translate({:.1f} {:.1f})" r="{}" fill="#{:06x}"/>',
        *documents.T,
        np.full(len(documents), _POINT_RADIUS),
        palette.compute_mixture_colours(theta),
    )
    word_coordinates = triangle.compute_label_coordinates() + np.array([[-14, 0], [14, 0], [0, 3]])
    words = join_html(
        svg.draw_text(
            svg.truncate_to_width(labels.get_word(word_id), 200, _WORD_FONT_SIZE),
            word_coordinates[word_id, 0],
            word_coordinates[word_id, 1],
            anchor,
            _WORD_FONT_SIZE,
        )
        for word_id, anchor in enumerate(("start", "end", "middle"))
    )
    badges = _compute_badge_positions(topics, documents, triangle)
    markers = join_html(map(_draw_topic_marker, range(len(phi)), topics, badges, strict=True))
    hull = svg.draw_polygon(_compute_hull(topics), REGION_STYLE)
    return Figure(svg.draw_layers(triangle.draw_outline(), hull, markers, points, words), size=size)


def _compute_badge_positions(topics: Floats, documents: Floats, triangle: Polygon) -> Floats:
    """Greedily position each topic's badge near it, off the documents and the other badges."""
    outward = (topics - topics.mean(axis=0)) @ [1, 1j]
    offsets = np.exp(1j * np.angle(outward))[:, None] * _CANDIDATE_OFFSETS
    all_candidates = topics[:, None] + np.stack([offsets.real, offsets.imag], axis=-1)
    # The strips above and below the triangle are reserved for the words.
    top, bottom = triangle.corners[2, 1], triangle.corners[0, 1]
    lower = _BADGE_EXTENT + np.array([0, top - 5])
    upper = np.array([triangle.size.width, bottom + 5]) - _BADGE_EXTENT
    points = np.vstack([documents, topics])
    badges = np.empty_like(topics)
    for topic_id, candidates in enumerate(all_candidates.clip(lower, upper)):
        costs = _count_overlaps(candidates, points, _BADGE_EXTENT + _POINT_RADIUS)
        costs += len(points) * _count_overlaps(candidates, badges[:topic_id], 2 * _BADGE_EXTENT)
        badges[topic_id] = candidates[costs.argmin()]
    return badges


def _count_overlaps(centres: Floats, points: Floats, extent: Floats) -> Floats:
    """Count the `points` within `extent`, in both x and y, of each of the `centres`."""
    distances = cdist(centres / extent, points / extent, "chebyshev")
    return np.asarray((distances < 1).sum(axis=1))


def _draw_topic_marker(topic_id: int, point: Floats, badge: Floats) -> Markup:
    """Draw a hollow diamond around `point`, with a leader line to the topic's badge."""
    (x, y), (badge_x, badge_y) = point.tolist(), badge.tolist()
    stroke = t'stroke="{palette.get_topic_colour(topic_id)}" stroke-width="2"'
    diamond = point + 11 * np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])
    return svg.draw_group(
        svg.draw_line(x, y, badge_x, badge_y, stroke)
        + svg.draw_polygon(diamond, t'fill="none" {stroke}')
        + draw_topic_badge(topic_id, badge_x, badge_y),
        t'class="mark" data-topic="{topic_id + 1}"',
    )


def _compute_hull(points: Floats) -> Floats:
    if len(points) <= 3:
        return points
    # Qhull's joggle option accepts coincident and collinear points.
    return np.asarray(points[ConvexHull(points, qhull_options="QJ").vertices])
