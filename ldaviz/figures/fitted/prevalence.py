"""Every topic's prevalence as a sparkline, in a list of buttons."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.fitted.topic_list import TopicEntry, render_current_attribute
from ldaviz.markup import Markup, render_html
from ldaviz.model.arrays import Floats
from ldaviz.model.exploring.prevalence import Prevalence

RANGE_SEPARATOR = "–"  # in the name of a group that is a range
_SPARKLINE_SIZE = Size(200, 50)
_MAX_NAME_WIDTH = 190


class Groups(NamedTuple):
    names: Sequence[str]
    positions: Floats | None  # on a scale such as time; None for unordered groups


def render_prevalence_sparklines(
    topics: Sequence[TopicEntry],
    columns: Sequence[int],
    prevalence: Prevalence,
    groups: Groups,
    selected_id: int | None,
) -> Figure:
    """Render a sparkline for each of the `topics`, from its column of `prevalence`."""
    y_max = compute_axis_limit(prevalence.mean, prevalence.high)
    items = []
    for topic, column in zip(topics, columns, strict=True):
        estimates = [
            values[:, column] / y_max
            for values in (prevalence.mean, prevalence.low, prevalence.high)
        ]
        current = render_current_attribute(topic.topic_id == selected_id)
        items.append(
            t"<li><button {topic.action} {current}>{topic.render_label(15)}"
            t"{draw_sparkline(topic.topic_id, *estimates, positions=groups.positions)}"
            t"</button></li>"
        )
    if groups.positions is None:
        names = (svg.truncate_to_width(name, _MAX_NAME_WIDTH) for name in groups.names)
        extent = f"The bars are {', '.join(names)}"
    else:
        first, last = (groups.names[index].split(RANGE_SEPARATOR)[index] for index in (0, -1))
        extent = f"From {first} to {last}"
    return Figure(
        t'<ul class="sparks">{items}</ul>', t"{extent}. All axes run from 0 to {y_max:.0%}."
    )


def compute_axis_limit(mean: Floats, high: Floats) -> float:
    """Return one limit for all topics, which the wide interval of a tiny group does not stretch."""
    return max(min(float(np.fmax(mean, high).max()), 1.5 * float(mean.max())), 0.05)


def draw_sparkline(topic_id: int, *estimates: Floats, positions: Floats | None) -> Markup:
    """Draw the mean, low and high `estimates`, from 0 to 1: a line in a band, or else bars."""
    width, height = _SPARKLINE_SIZE
    colour = palette.get_topic_colour(topic_id)
    mean, low, high = (height * (1 - values.clip(0, 1)) for values in estimates)
    if positions is None:
        pitch = width / len(mean)
        lefts, widths = (np.arange(len(mean)) + 0.15) * pitch, np.full(len(mean), 0.7 * pitch)
        template = '<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>'
        marks = svg.render_rows(template, lefts, mean, widths, height - mean)
    else:
        x = (positions - positions[0]) / np.ptp(positions) * width
        # The band has a gap where a group has no interval: a zero width would look certain.
        bands = (
            svg.draw_polygon(
                np.r_[np.c_[x, low][run], np.c_[x, high][run][::-1]], t'fill-opacity="0.22"'
            )
            for run in np.ma.clump_unmasked(np.ma.masked_invalid(low))
        )
        marks = render_html(
            t'{bands}<polyline points="{svg.format_points(np.c_[x, mean])}" fill="none" '
            t'stroke="{colour}" stroke-width="2" vector-effect="non-scaling-stroke"/>'
        )
    return render_html(
        t'<svg viewBox="0 0 {width} {height}" preserveAspectRatio="none" fill="{colour}" '
        t'aria-hidden="true">{marks}</svg>'
    )
