"""Distributions over words as a heatmap with one row per topic."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import (
    MAX_COLUMNS,
    Labels,
    draw_topic_badge,
    format_probability,
    measure_topic_badge,
)
from ldaviz.figures.svg import MIN_FONT_SIZE, SMALL_FONT_SIZE
from ldaviz.figures.topics.word_axis import draw_word_axis
from ldaviz.markup import Markup, join_html, render_html
from ldaviz.model.arrays import Floats, Ints

CAPTION = "Each row is a topic. The darker a cell, the more probable the word."
_LINE_HEIGHT = 1.2  # in em
_MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT = _LINE_HEIGHT * MIN_FONT_SIZE, 72
_MAX_UNSTAGGERED_ROWS, _MAX_STAGGERED_ROW_HEIGHT = 9, 25
_LEGEND_HEIGHT, _RIGHT_MARGIN = 30, 8
_LEGEND_LABELS = {0: "0", 0.05: ".05", 0.25: ".25", 1: "1"}
_WORD_SEPARATOR = "\N{SYMBOL FOR UNIT SEPARATOR}"  # in `data-columns`, which tooltips read
# Whether cells show their values depends on this text alone, and so never on a slider.
_WIDEST_PROBABILITY = "<.01"


class _RowLayout(NamedTuple):
    left: float
    top: float
    cell_width: float
    height: float


def draw_heatmap(
    phi: Floats,
    labels: Labels,
    size: Size,
    topics: Sequence[int] | None = None,
    *,
    counts: Ints | None = None,
    columns_from: Floats | None = None,
    show_legend: bool = True,
    max_columns: int = MAX_COLUMNS,
    name_width: float | None = None,
) -> Figure:
    """Draw `phi`, (K, V). The figure is taller than `size` if its rows would be illegible.

    `topics` gives each row's topic id, and `counts` replaces the probabilities written in the
    cells. Heatmaps with the same `columns_from` and `name_width` have aligned columns.
    """
    topic_ids = range(len(phi)) if topics is None else topics
    reference = phi if columns_from is None else columns_from
    word_ids = labels.select_columns(reference, max_columns)
    heatmap = _Heatmap(
        probabilities=phi[:, word_ids],
        counts=None if counts is None else counts[:, word_ids],
        topic_ids=topic_ids,
        names=list(map(labels.get_topic_name, topic_ids)),
        words=list(map(labels.get_word, word_ids)),
        importance=reference[:, word_ids].max(axis=0),
        are_emoji=labels.are_emoji,
        show_legend=show_legend,
        name_width=name_width,
    )
    return heatmap.build_figure(size).with_caption(describe_heatmap(len(word_ids), labels))


def describe_heatmap(column_count: int, labels: Labels) -> str:
    caption = CAPTION
    if len(labels.words) > column_count:
        caption += f" These are the {column_count} most probable of {len(labels.words):,} words."
    return caption


@dataclass(frozen=True)
class _Heatmap:
    """The displayed columns only, so that a cached figure does not retain a large φ."""

    probabilities: Floats
    counts: Ints | None
    topic_ids: Sequence[int]
    names: list[str]
    words: list[str]
    importance: Floats
    are_emoji: bool
    show_legend: bool
    name_width: float | None

    def build_figure(self, size: Size) -> Figure:
        row_count, column_count = self.probabilities.shape
        max_name_width = self.name_width or size.width / 4.5
        name_width = self.name_width or min(max(map(svg.measure_text, self.names)), max_name_width)
        # The badges of many unnamed rows alternate between two columns, to stay at full size.
        is_staggered = not name_width and row_count > max(
            _MAX_UNSTAGGERED_ROWS, size.height / _MAX_STAGGERED_ROW_HEIGHT
        )
        badge_width = measure_topic_badge(max(self.topic_ids))
        left = badge_width + (badge_width if is_staggered else name_width) + 8
        width = size.width - left - _RIGHT_MARGIN
        axis = draw_word_axis(self.words, self.importance, self.are_emoji, left, width)
        fixed_height = axis.height + (_LEGEND_HEIGHT if self.show_legend else 2)
        height = max(size.height, math.ceil(fixed_height + row_count * _MIN_ROW_HEIGHT))
        cell_width = width / column_count
        max_row_height = min(_MAX_ROW_HEIGHT, max(1.6 * cell_width, 44))
        row_height = min((height - fixed_height) / row_count, max_row_height)

        first_row = _RowLayout(left, axis.height, cell_width, row_height)
        layouts = [first_row._replace(top=axis.height + i * row_height) for i in range(row_count)]
        labels = [
            draw_topic_badge(topic_id, badge_width * (index % 2 + 0.5), row.top + row.height / 2)
            if is_staggered
            else _draw_label(row, topic_id, name, max_name_width)
            for index, (row, topic_id, name) in enumerate(
                zip(layouts, self.topic_ids, self.names, strict=True)
            )
        ]
        rows = self._draw_rows(layouts, labels)
        bottom = axis.height + row_count * row_height
        legend = _draw_legend(left + width, bottom + 18, width) if self.show_legend else ""
        top_margin = (height - fixed_height - row_count * row_height) / 2
        body = (
            t'<g transform="translate(0 {top_margin:.0f})"><g class="words">{axis.markup}</g>'
            t'<g data-columns="{_WORD_SEPARATOR.join(self.words)}">{rows}</g><g>{legend}</g></g>'
        )
        return Figure(body, size=Size(size.width, height), redraw=self.build_figure)

    def _draw_rows(self, layouts: list[_RowLayout], labels: list[Markup]) -> Markup:
        values = self.probabilities if self.counts is None else self.counts
        widest = _WIDEST_PROBABILITY if self.counts is None else str(self.counts.max())
        font_size = _choose_value_font_size(layouts[0], widest)
        value_format = "%.3g" if self.counts is None else "%d"
        tooltip_format = " ".join([value_format] * len(self.words))
        all_shades = palette.compute_shades(self.probabilities).tolist()
        rows = []
        for row, label, topic_id, shades, row_values in zip(
            layouts, labels, self.topic_ids, all_shades, values.tolist(), strict=True
        ):
            ramp = palette.get_colour_ramp(palette.get_topic_colour(topic_id))
            fills = [ramp[shade] for shade in shades]
            texts = map(format_probability if self.counts is None else str, row_values)
            numbers = _draw_values(row, list(texts), fills, font_size) if font_size else ""
            rows.append(
                t'<g data-topic="{topic_id + 1}">{label}'
                t'<g data-cells="{tooltip_format % tuple(row_values)}" '
                t'shape-rendering="crispEdges">{_draw_cells(row, fills)}</g>{numbers}</g>'
            )
        return join_html(rows)


def _choose_value_font_size(row: _RowLayout, widest_text: str) -> float | None:
    """Return the font size of the values in the cells, or None if they would be illegible."""
    max_size = min(row.cell_width / svg.measure_text(widest_text, 1), row.height / _LINE_HEIGHT)
    size = min(max(row.cell_width / 2.6, SMALL_FONT_SIZE), max_size, 26)
    return size if round(size) >= MIN_FONT_SIZE else None


@lru_cache(maxsize=512)
def _draw_label(row: _RowLayout, topic_id: int, name: str, max_name_width: float) -> Markup:
    """Draw the topic's badge and name. A long name is set smaller before it is truncated."""
    size, y = min(svg.FONT_SIZE, row.height / _LINE_HEIGHT), row.top + row.height / 2
    badge_width = measure_topic_badge(topic_id, size)
    badge = draw_topic_badge(topic_id, badge_width / 2, y, size)
    if not name:
        return badge
    size = max(min(size, math.floor(max_name_width / svg.measure_text(name, 1))), MIN_FONT_SIZE)
    text = svg.truncate_to_width(name, max_name_width, size)
    return badge + svg.draw_text(text, badge_width + 4, y, "start", size)


def _draw_cells(row: _RowLayout, fills: list[str]) -> Markup:
    """Draw one path per colour: thousands of elements would be too slow to patch in a drag."""
    paths: defaultdict[str, str] = defaultdict(str)
    outlines, hit_area = _format_cell_outlines(row, len(fills))
    for fill, outline in zip(fills, outlines, strict=True):
        paths[fill] += outline
    # Only numbers and palette colours are interpolated, up to 660 times a frame.
    return hit_area + Markup("".join(f'<path fill="{fill}" d="{d}"/>' for fill, d in paths.items()))


@lru_cache(maxsize=128)
def _format_cell_outlines(row: _RowLayout, column_count: int) -> tuple[list[str], Markup]:
    """Return each cell's path data, and a transparent rectangle that covers the gaps for hover."""
    gap = 1 if min(row.cell_width, row.height) > 12 else 0
    width, height = row.cell_width - gap, row.height - gap
    outline = f" {row.top:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z"
    outlines = [f"M{row.left + i * row.cell_width:.1f}{outline}" for i in range(column_count)]
    row_width = row.cell_width * column_count
    return outlines, svg.draw_rect(row.left, row.top, row_width, row.height, t'fill-opacity="0"')


def _draw_values(row: _RowLayout, texts: list[str], fills: list[str], size: float) -> Markup:
    y = row.top + row.height / 2 + 0.34 * size
    values = join_html(
        _draw_value(text, row.left + (column + 0.5) * row.cell_width, palette.get_text_colour(fill))
        for column, (text, fill) in enumerate(zip(texts, fills, strict=True))
    )
    return render_html(
        t'<g class="numbers" transform="translate(0 {y:.1f})" font-size="{size:.1f}" '
        t'text-anchor="middle" pointer-events="none">{values}</g>'
    )


@lru_cache(maxsize=4096)
def _draw_value(text: str, x: float, colour: str) -> Markup:
    """Draw one cell's value. Negligible ones are grey, so that the others stand out."""
    fill = "#66666e" if text == _WIDEST_PROBABILITY else colour
    return render_html(t'<text x="{x:.1f}" fill="{fill}">{text}</text>')


@lru_cache(maxsize=64)
def _draw_legend(right: float, y: float, max_width: float) -> Markup:
    """Draw the scale from right to left, in grey because it applies to every topic's colour."""
    ramp = palette.get_colour_ramp(palette.NEUTRAL)
    elements, x = [], right
    for probability, label in reversed(_LEGEND_LABELS.items()):
        x -= svg.measure_text(label, SMALL_FONT_SIZE)
        fill = ramp[int(palette.compute_shades(np.array(probability)))]
        elements += [
            svg.draw_text(label, x, y, "start", SMALL_FONT_SIZE),
            svg.draw_rect(x - 19, y - 8, 16, 16, t'fill="{fill}" stroke="{palette.GREY}"'),
        ]
        x -= 28
    if right - x + svg.measure_text("probability", SMALL_FONT_SIZE) < max_width:
        elements.append(svg.draw_text("probability", x, y, "end", SMALL_FONT_SIZE))
    return join_html(elements)
