"""Distributions over a square vocabulary, drawn as small images with one pixel per word."""

import math
from collections.abc import Sequence

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import draw_topic_badge
from ldaviz.markup import Markup, join_html
from ldaviz.model.arrays import Floats

DOCUMENT_COUNT = 5
_MIN_SLOT_COUNT, _MIN_SLOT_WIDTH = 10, 45
_BADGE_HEIGHT = 26
_TILE_FRACTION = 0.86  # of a slot's width
# The probabilities drawn darkest. A bar's words, at 1/5 each, then have the topic's own colour.
_TOPIC_SCALE, _DOCUMENT_SCALE = 1 / 3, 1 / 6


def draw_topic_grids(phi: Floats, topics: Sequence[int], slot_count: int, width: int) -> Figure:
    """Draw each row of `phi` in the slot of its topic id, so that matched topics are aligned.

    The slots wrap into several rows if they would be narrower than `_MIN_SLOT_WIDTH`.
    """
    padded_count = max(slot_count, _MIN_SLOT_COUNT)
    row_count = math.ceil(padded_count * _MIN_SLOT_WIDTH / width)
    column_count = math.ceil(padded_count / row_count)
    pitch = width / column_count
    side = pitch * _TILE_FRACTION
    row_height = round(side) + _BADGE_HEIGHT + 2
    tiles = []
    for topic_id, probabilities in zip(topics, phi, strict=True):
        row, column = divmod(topic_id, column_count)
        tile = _draw_tile(probabilities / _TOPIC_SCALE, palette.get_topic_colour(topic_id), 1, side)
        tiles.append(
            t'<g data-topic="{topic_id + 1}" '
            t'transform="translate({column * pitch:.1f} {row * row_height})">'
            t"{tile}{draw_topic_badge(topic_id, side / 2, side + 15)}</g>"
        )
    return Figure(
        join_html(tiles),
        size=Size(width, row_count * row_height),
        redraw=lambda size: draw_topic_grids(phi, topics, slot_count, size.width),
    )


def draw_document_grids(frequencies: Floats, width: int) -> Figure:
    pitch = width / DOCUMENT_COUNT
    side = pitch * _TILE_FRACTION
    tiles = join_html(
        _draw_tile(row / _DOCUMENT_SCALE, palette.ACCENT, doc * pitch + 1, side)
        for doc, row in enumerate(frequencies)
    )
    return Figure(tiles, size=Size(width, round(side) + 2))


def _draw_tile(intensities: Floats, colour: str, left: float, side: float) -> Markup:
    """Shade linearly, unlike a heatmap, so that stray counts do not blur the bars."""
    column_count = math.isqrt(len(intensities))
    rows, columns = np.divmod(np.arange(len(intensities)), column_count)
    ramp = np.array([int(shade[1:], 16) for shade in palette.get_colour_ramp(colour)])
    fills = ramp[(np.minimum(intensities, 1) * palette.MAX_SHADE).round().astype(int)]
    template = '<rect x="{}" y="{}" width="1" height="1" fill="#{:06x}"/>'
    pixels = svg.draw_group(
        svg.render_rows(template, columns, rows, fills),
        t'transform="translate({left:.1f} 1) scale({side / column_count:.3f})" '
        t'shape-rendering="crispEdges"',
    )
    return pixels + svg.draw_rect(left, 1, side, side, t'fill="none" stroke="{palette.GREY}"')
