"""Documents' topic proportions θ as points on the simplex.

The figure is exact for up to three topics. With more it is a 2-D projection in which every topic
has a corner or, on request, the exact face of three topics.
"""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels, draw_topic_badge, format_count, measure_topic_badge
from ldaviz.figures.simplex.density import draw_density
from ldaviz.figures.simplex.polygon import OUTLINE_STYLE, SIDE_LABEL_WIDTH, Polygon
from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.model import dirichlet
from ldaviz.model.arrays import Floats, Ints

MAX_POINTS = 200
CORNER_EXPLANATION = "the nearer a corner, the more of that topic."
_POINT_RADIUS, _MAX_POINT_RADIUS = 4.5, 11
_CORNER_THRESHOLD = 0.98  # a document with more of one topic counts as lying in its corner
_MIN_CORNER_COUNT = 3
_CORNER_COUNT_OFFSETS = {
    1: [(40, 0)],
    2: [(8, -20), (-8, -20)],
    3: [(-12, -28), (12, -28), (-36, 8)],
}
_GOLDEN_RATIO_CONJUGATE = (5**0.5 - 1) / 2
_build_polygon = lru_cache(maxsize=256)(Polygon)


class ProjectedPoints(NamedTuple):
    """The documents that have a positive proportion of any displayed topic."""

    docs: Ints
    proportions: Floats  # renormalized over the displayed topics
    weights: Floats  # each document's total proportion of those topics
    coordinates: Floats


class Simplex:
    """Draws the layers of a simplex figure. They take log θ, (D, K), exact at tiny priors."""

    def __init__(self, n_topics: int, labels: Labels, size: Size, face: Sequence[int] = ()) -> None:
        self.n_topics, self.labels, self.size = n_topics, labels, size
        self.is_face = bool(face) and n_topics > 3
        self.topics = list(range(n_topics))
        if self.is_face:
            self.topics = list(dict.fromkeys(k for k in (*face, 0, 1, 2) if k < n_topics))[:3]
        self.polygon = _build_polygon(len(self.topics), size)

    def project_documents(self, log_theta: Floats, first_doc: int = 0) -> ProjectedPoints:
        """Project the first `MAX_POINTS` rows. A renormalized face is again exactly Dirichlet."""
        displayed = log_theta[:MAX_POINTS, self.topics]
        rows = np.flatnonzero(np.isfinite(displayed).any(axis=1))
        proportions = np.exp(dirichlet.normalize_logs(displayed[rows]))
        docs, coordinates = rows + first_doc, self.polygon.to_coordinates(proportions)
        if len(self.topics) == 2:
            coordinates[:, 1] += 36 * compute_jitter(docs)
        return ProjectedPoints(docs, proportions, np.exp(displayed[rows]).sum(axis=1), coordinates)

    def draw_points(self, log_theta: Floats, *, clickable: bool = False) -> Markup:
        """Draw a point for each document, and the number of documents in each corner."""
        docs, proportions, weights, coordinates = self.project_documents(log_theta)
        theta = np.exp(log_theta[docs])
        template = (
            '<circle class="point" transform="translate({0:.1f} {1:.1f})" r="{2:.1f}" '
            'fill="#{3:06x}" data-topic="{4}"'
            + (' data-set="doc={5}"' if clickable else "")
            + (' fill-opacity="{6:.2f}"' if self.is_face else "")
            + "/>"
        )
        circles = svg.render_rows(
            template,
            *coordinates.T,
            compute_point_radii((coordinates / 3).round() @ [1, self.size.width], weights),
            palette.compute_mixture_colours(theta),
            theta.argmax(axis=1) + 1,
            docs + 1,
            0.06 + 0.84 * weights,
        )
        counts = self._draw_corner_counts(proportions * weights[:, None])
        return render_html(t'<g fill-opacity="0.88">{circles}</g><g>{counts}</g>')

    def draw_selection(self, log_theta: Floats, doc: int) -> Markup:
        """Draw a ring and a label on document `doc`, whose log θ, (K,), is `log_theta`."""
        coordinates = self.project_documents(log_theta[None], doc).coordinates
        callouts = join_html(self._draw_callout(f"doc {doc + 1}", point) for point in coordinates)
        return svg.draw_group(callouts, t'class="selection" pointer-events="none"')

    def draw_hollow_points(self, log_theta: Floats) -> Markup:
        """Draw reference points, for comparison with the filled ones."""
        x, y = self.project_documents(log_theta).coordinates.T
        template = '<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>'
        circles = svg.render_rows(template, x, y, np.full_like(x, _POINT_RADIUS))
        return svg.draw_group(circles, OUTLINE_STYLE)

    def draw_connectors(self, log_theta: Floats, other_log_theta: Floats) -> Markup:
        """Draw a line between each document's two positions."""
        endpoints = np.full((len(log_theta), 2, 2), np.nan)
        for index, points in enumerate(map(self.project_documents, (log_theta, other_log_theta))):
            endpoints[points.docs, index] = points.coordinates
        lines = endpoints[np.isfinite(endpoints).all(axis=(1, 2))].reshape(-1, 4)
        path = svg.render_rows("M{:.0f} {:.0f}L{:.0f} {:.0f}", *lines.T)
        return render_html(t'<path d="{path}" {OUTLINE_STYLE} stroke-width="2"/>')

    def draw_cross(self, theta: Floats) -> Markup:
        """Draw ✕ at `theta`, (K,)."""
        proportions = self.project_documents(compute_logs(theta[None])).proportions
        top_left = self.polygon.to_coordinates(proportions) - 6
        path = svg.render_rows("M{:.1f} {:.1f}l12 12m-12 0l12-12", *top_left.T)
        return render_html(
            t'<path d="{path}" stroke="#fff" stroke-width="8" stroke-linecap="square"/>'
            t'<path class="cross" d="{path}" stroke="#222" stroke-width="4"/>'
        )

    def build_figure(
        self, layers: Sequence[Content], caption: Content, alpha: Floats | None = None
    ) -> Figure:
        """Draw `layers` over Dirichlet(`alpha`). The caption gains the projection's caveat."""
        density = "" if alpha is None else draw_density(self.polygon, alpha[self.topics])
        names = tuple(map(self.labels.get_topic_name, self.topics))
        outline, corners = _draw_frame(self.polygon, tuple(self.topics), names)
        body = svg.draw_layers(density, outline, *layers, corners)
        caption = render_html(t"{caption} {self._describe_projection()}").strip()
        # A polygon is as wide as it is tall, so a narrower figure only needs its margins cropped.
        crop = partial(_crop_margins, body, self.size) if len(self.topics) > 3 else None
        return Figure(body, caption, self.size, crop)

    def _describe_projection(self) -> str:
        if self.is_face:
            return f"Only 3 of {self.n_topics} topics: a dot fades as it has less of them."
        return describe_projection(self.n_topics) if self.n_topics > 3 else ""

    def _draw_callout(self, label: str, point: Floats) -> Markup:
        """Draw a ring at `point`, with `label` offset towards the centre, off the corner labels."""
        inward = self.polygon.corners.mean(axis=0) - point
        distance = np.hypot(*inward)
        direction = inward / distance if distance > 25 and len(self.topics) > 2 else np.r_[0, -1]
        (x, y), (rim_x, rim_y), (label_x, label_y) = point + np.outer([0, 9, 50], direction)
        width = svg.measure_text(label) + 8
        label_x = min(max(label_x, width / 2), self.size.width - width / 2)
        stroke = t'fill="none" stroke="currentColor" stroke-width="2"'
        return (
            svg.draw_circle(x, y, 9, stroke)
            + svg.draw_line(rim_x, rim_y, label_x, label_y, stroke)
            + svg.draw_rect(label_x - width / 2, label_y - 11, width, 22, t'rx="11" fill="#33333b"')
            + svg.draw_text(label, label_x, label_y, "middle", svg.SMALL_FONT_SIZE, t'fill="#fff"')
        )

    def _draw_corner_counts(self, theta: Floats) -> Markup:
        if len(self.topics) > 3:
            return Markup()
        counts = (theta > _CORNER_THRESHOLD).sum(axis=0).tolist()
        coordinates = (self.polygon.corners + _CORNER_COUNT_OFFSETS[len(counts)]).tolist()
        attributes = t'class="corner-count" pointer-events="none"'
        return join_html(
            svg.draw_text(f"×{count}", x, y, "middle", svg.SMALL_FONT_SIZE, attributes)
            for count, (x, y) in zip(counts, coordinates, strict=True)
            if count >= _MIN_CORNER_COUNT
        )


def describe_points(subject: str, n_docs: int) -> str:
    """Return the start of a caption, which says if only the first documents are drawn."""
    subset = f" (the first {MAX_POINTS} of {format_count(n_docs, 'document')})"
    return f"Each dot is {subject}{subset if n_docs > MAX_POINTS else ''}"


def describe_projection(n_topics: int) -> str:
    return f"A 2-D projection of {n_topics} topics: a central dot need not be an equal mix."


def compute_logs(proportions: Floats) -> Floats:
    """Return the natural logs of `proportions`, with −inf for 0 and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(proportions)


def compute_jitter(docs: Ints) -> Floats:
    """Return a fixed offset in [0, 1) for each document, from a low-discrepancy sequence."""
    return np.asarray(docs * _GOLDEN_RATIO_CONJUGATE % 1)


def compute_point_radii(cells: Floats, weights: Floats | None = None) -> Floats:
    """Return radii that grow with the total weight of the points in the same grid cell."""
    _, cell_indices = np.unique(cells, return_inverse=True)
    totals = np.maximum(np.bincount(cell_indices, weights)[cell_indices], 1)
    return np.asarray(np.minimum(_POINT_RADIUS * totals**0.3, _MAX_POINT_RADIUS))


def sample_documents(n_docs: int, max_count: int) -> Ints:
    """Return all document ids, or a fixed stratified sample of `max_count` across the corpus."""
    if n_docs <= max_count:
        return np.arange(n_docs)
    bounds = np.arange(max_count + 1) * n_docs // max_count
    return np.random.default_rng(0).integers(bounds[:-1], bounds[1:])


def _crop_margins(body: Markup, size: Size, target: Size) -> Figure:
    width = min(max(target.width, size.height + 12), size.width)
    shift = t'transform="translate({(width - size.width) / 2} 0)"'
    return Figure(svg.draw_group(body, shift), size=Size(width, size.height))


@lru_cache(maxsize=128)
def _draw_frame(
    polygon: Polygon, topic_ids: tuple[int, ...], names: tuple[str, ...]
) -> tuple[Markup, Markup]:
    """Draw the outline and the corner labels, which do not change during a drag."""
    coordinates = polygon.compute_label_coordinates().tolist()
    if len(topic_ids) <= 3:
        labels = {
            topic_id: _draw_corner_name(polygon, topic_id, name, x, y, topic_id == topic_ids[0])
            for topic_id, name, (x, y) in zip(topic_ids, names, coordinates, strict=True)
        }
    else:
        # Where the badges would overlap at the minimum font size, only every nth corner has one.
        fitting_size = math.dist(*coordinates[:2]) / 1.8
        size = min(max(fitting_size, svg.MIN_FONT_SIZE), svg.FONT_SIZE)
        stride = math.ceil(size / fitting_size)
        labels = {
            topic_id: draw_topic_badge(topic_id, *coordinates[topic_id], size)
            for topic_id in range(0, len(topic_ids) - stride + 1, stride)
        }
    corners = join_html(
        svg.draw_group(label, t'class="corner" data-topic="{topic_id + 1}"')
        for topic_id, label in labels.items()
    )
    return polygon.draw_outline(), corners


def _draw_corner_name(
    polygon: Polygon, topic_id: int, name: str, x: float, y: float, is_leftmost: bool
) -> Markup:
    """Draw the topic's badge followed by its name, or preceded by "topic" if it has none."""
    max_width = SIDE_LABEL_WIDTH - 45 if polygon.has_side_labels else polygon.size.width * 0.27
    text = svg.truncate_to_width(name, max_width) or "topic"
    badge_width = measure_topic_badge(topic_id)
    width = badge_width + 4 + svg.measure_text(text)
    if polygon.has_side_labels:
        left = x - width if is_leftmost else x
    else:
        left = min(max(x - width / 2, 1), polygon.size.width - width - 1)
    if name:
        label = svg.draw_text(
            text, left + badge_width + 4, y, "start", attributes=t'font-weight="700"'
        )
        return draw_topic_badge(topic_id, left + badge_width / 2, y) + label
    label = svg.draw_text(text, left + width - badge_width - 4, y, "end")
    return label + draw_topic_badge(topic_id, left + width - badge_width / 2, y)
