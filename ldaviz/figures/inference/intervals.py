"""Credible intervals of one document's topic proportions."""

from functools import partial

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels, draw_topic_badge
from ldaviz.markup import Content, join_html
from ldaviz.model.arrays import Floats

_QUANTILES = (0.05, 0.95)
_MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT = 18, 90
_AXIS_HEIGHT, _VALUE_WIDTH, _MAX_NAME_WIDTH = 28, 140, 90


def draw_theta_intervals(draws: Floats, true_theta: Floats, labels: Labels, size: Size) -> Figure:
    """Draw the mean and the 90% interval of each column of `draws`, and a cross at the truth."""
    topic_count = len(true_theta)
    row_height = np.clip(
        (size.height - _AXIS_HEIGHT) / topic_count, _MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT
    )
    height = max(size.height, int(topic_count * row_height) + _AXIS_HEIGHT)
    top = (height - _AXIS_HEIGHT - topic_count * row_height) / 2
    bottom = top + topic_count * row_height
    font_size = min(svg.FONT_SIZE, row_height / 1.2)
    names = [
        svg.truncate_to_width(labels.get_topic_name(k), _MAX_NAME_WIDTH) for k in range(topic_count)
    ]
    left = 48 + max(map(svg.measure_text, names))
    width = size.width - _VALUE_WIDTH - left

    grid_style = t'stroke="{palette.NEUTRAL}" stroke-opacity="0.35"'
    elements = [
        svg.draw_line(left + tick * width, top, left + tick * width, bottom, grid_style)
        + svg.draw_text(f"{tick:.0%}", left + tick * width, bottom + 14, size=svg.SMALL_FONT_SIZE)
        for tick in (0, 0.5, 1)
    ]
    for k, name in enumerate(names):
        y, thickness = top + (k + 0.5) * row_height, min(0.6 * row_height, 22)
        row: list[Content] = [
            draw_topic_badge(k, 16, y, font_size),
            svg.draw_text(name, 34, y, "start", font_size),
        ]
        if len(draws):
            mean, (low, high) = draws[:, k].mean(), np.quantile(draws[:, k], _QUANTILES)
            fill = t'fill="{palette.get_topic_colour(k)}"'
            bar = left + low * width, y - thickness / 2, max((high - low) * width, 2), thickness
            value = t'<tspan font-weight="700">{mean:.0%}</tspan> ({100 * low:.0f}–{high:.0%})'
            row += [
                svg.draw_rect(*bar, t'rx="3" fill-opacity="0.45" {fill}'),
                svg.draw_circle(left + mean * width, y, thickness / 2.4, fill),
                svg.draw_text(value, size.width - 1, y, "end", font_size),
            ]
        cross = t"M{left + true_theta[k] * width - 5:.1f} {y - 5:.1f}l10 10m-10 0l10-10"
        row.append(t'<path d="{cross}" stroke="currentColor" stroke-width="3"/>')
        elements.append(svg.draw_group(join_html(row), t'data-topic="{k + 1}"'))
    redraw = partial(draw_theta_intervals, draws, true_theta, labels)
    return Figure(join_html(elements), size=Size(size.width, height), redraw=redraw)
