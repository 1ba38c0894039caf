"""The planar shape of a simplex: a point, a segment, a triangle or a regular polygon."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Size
from ldaviz.markup import Markup, render_html
from ldaviz.model.arrays import Floats

SIDE_LABEL_WIDTH = 115  # on each side of a triangle
REGION_STYLE = render_html(t'fill="{palette.ACCENT}" fill-opacity="0.22" stroke="{palette.ACCENT}"')
OUTLINE_STYLE = render_html(t'fill="none" stroke="{palette.NEUTRAL}"')
_LABEL_MARGIN = 32
_SEGMENT_BOTTOM_MARGIN = 76
_MAX_CORNERS_WITH_DIAGONALS = 20


@dataclass(frozen=True)
class Polygon:
    corner_count: int
    size: Size

    @property
    def has_side_labels(self) -> bool:
        """Whether this is a triangle wide enough to use the full height, labelled at its sides."""
        width, height = self.size
        return self.corner_count == 3 and width - 2 * SIDE_LABEL_WIDTH >= height

    @cached_property
    def corners(self) -> Floats:
        """Pixel coordinates, (`corner_count`, 2), anticlockwise from the bottom left."""
        width, height = self.size
        if self.corner_count == 1:
            return np.array([[width / 2, height / 2]])
        if self.corner_count == 2:
            y = height - _SEGMENT_BOTTOM_MARGIN
            return np.array([[_LABEL_MARGIN, y], [width - _LABEL_MARGIN, y]], dtype=float)
        angles = (np.arange(self.corner_count) - 0.5) * 2 * np.pi / self.corner_count
        unit = np.c_[np.sin(angles), np.cos(angles)]
        unit -= (unit.max(axis=0) + unit.min(axis=0)) / 2
        if self.has_side_labels:
            margins = SIDE_LABEL_WIDTH, 13
        else:
            margins = _LABEL_MARGIN + (-2 if self.corner_count == 3 else 6), _LABEL_MARGIN
        scale = ((np.array(self.size) - 2 * np.array(margins)) / np.ptp(unit, axis=0)).min()
        return np.asarray(unit * scale + [width / 2, height / 2])

    def to_coordinates(self, proportions: Floats) -> Floats:
        """Convert barycentric `proportions`, (..., `corner_count`), to pixels, (..., 2)."""
        return np.asarray(proportions @ self.corners)

    def compute_label_coordinates(self) -> Floats:
        """Return a position just outside each corner."""
        if self.has_side_labels:
            return np.asarray(self.corners + np.array([[-14, 0], [14, 0], [16, 0]]))
        if self.corner_count <= 3:
            y_offsets = {1: [30], 2: [60, 60], 3: [21, 21, -21]}[self.corner_count]
            return np.asarray(self.corners + np.c_[np.zeros(self.corner_count), y_offsets])
        outward = self.corners - self.corners.mean(axis=0)
        return np.asarray(self.corners + 21 * outward / np.hypot(*outward.T)[:, None])

    def draw_outline(self) -> Markup:
        sides = svg.draw_polygon(self.corners, t'{OUTLINE_STYLE} stroke-width="1.5"')
        if not 3 < self.corner_count <= _MAX_CORNERS_WITH_DIAGONALS:
            return sides
        edges = np.array(list(combinations(self.corners, 2))).reshape(-1, 4)
        # Browsers rasterize many separate lines much faster than one self-intersecting path.
        lines = svg.render_rows('<line x1="{:.0f}" y1="{:.0f}" x2="{:.0f}" y2="{:.0f}"/>', *edges.T)
        opacity = 1.2 / self.corner_count
        return sides + svg.draw_group(lines, t'{OUTLINE_STYLE} stroke-opacity="{opacity:.2f}"')
