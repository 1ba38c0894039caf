"""A hexagonal grid of selectable mixtures, as layers of a three-topic `Simplex`."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ldaviz.figures import palette, svg
from ldaviz.figures.simplex.polygon import Polygon
from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.model.arrays import Floats, Ints

# Barycentric offsets from a cell's centre to its vertices, in grid steps.
_HEXAGON = np.array([[2, -1, -1], [1, 1, -2], [-1, 2, -1], [-2, 1, 1], [-1, -1, 2], [1, -2, 1]]) / 3
_MAX_OPACITY = 0.85


class SimplexGrid:
    def __init__(self, polygon: Polygon, cells: Ints) -> None:
        """`cells`, (n, 3), are integer barycentric coordinates whose rows have the same sum."""
        self._polygon, self._step_count = polygon, cells[0].sum()
        vertices = cells[:, None] + _HEXAGON
        self._hexagons = self._to_coordinates(vertices)
        self._clipped_hexagons = self._to_coordinates(_project_onto_simplex(vertices))

    def draw_density(self, density: Floats) -> Markup:
        """Shade each cell by its `density`, from 0 to 1."""
        template = '<polygon points="' + "{:.1f},{:.1f} " * 6 + '" fill-opacity="{:.2f}"/>'
        vertices = self._clipped_hexagons.reshape(len(density), -1)
        cells = svg.render_rows(template, *vertices.T, _MAX_OPACITY * density)
        style = t'fill="{palette.ACCENT}" stroke="{palette.NEUTRAL}" stroke-opacity="0.25"'
        return svg.draw_group(cells, style)

    def draw_click_targets(self, actions: Sequence[Content]) -> Markup:
        """Draw transparent cells with the attributes `actions`, unclipped to suit a fingertip."""
        return join_html(
            svg.draw_polygon(hexagon, t'class="cell" fill-opacity="0" {action}')
            for hexagon, action in zip(self._hexagons, actions, strict=True)
        )

    def draw_boundary(self, is_inside: NDArray[np.bool_]) -> Markup:
        """Outline the cells in the mask `is_inside`: draw the edges that no two of them share."""
        edge_counts = Counter(
            tuple(sorted((tuple(hexagon[index - 1]), tuple(vertex))))
            for hexagon in self._clipped_hexagons[is_inside].round(1).tolist()
            for index, vertex in enumerate(hexagon)
        )
        edges = np.reshape([edge for edge, count in edge_counts.items() if count == 1], (-1, 4))
        return render_html(
            t'<path d="{svg.render_rows("M{} {}L{} {}", *edges.T)}" stroke="currentColor" '
            t'stroke-width="2.5" stroke-linecap="round" pointer-events="none"/>'
        )

    def draw_ring(self, cell: Sequence[int]) -> Markup:
        x, y = self._to_coordinates(np.array(cell, float))
        halo = svg.draw_circle(x, y, 12, t'stroke="#fff" stroke-width="8"')
        ring = svg.draw_circle(x, y, 12, t'stroke="#222" stroke-width="4"')
        return svg.draw_group(halo + ring, t'class="guess" fill="none" pointer-events="none"')

    def _to_coordinates(self, cells: Floats) -> Floats:
        return self._polygon.to_coordinates(cells / self._step_count).round(6)


def _project_onto_simplex(vertices: Floats) -> Floats:
    """Move barycentric `vertices` outside the triangle to its nearest point."""
    for _ in range(2):  # a vertex beyond a corner needs a second pass
        deficit, is_positive = np.minimum(vertices, 0).sum(axis=-1, keepdims=True), vertices > 0
        correction = deficit / is_positive.sum(axis=-1, keepdims=True)
        vertices = np.where(is_positive, vertices + correction, 0)
    return vertices
