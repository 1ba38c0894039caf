"""A histogram of document lengths, against the Poisson distribution."""

from functools import partial

import numpy as np

from ldaviz.figures import palette
from ldaviz.figures.chart import Axis, Chart
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import format_count
from ldaviz.model import poisson
from ldaviz.model.arrays import Ints

# The axis changes only in a few steps, so that between them the histogram visibly moves with ξ.
_AXIS_LIMITS = (12, 50, 200, 600)


def draw_length_histogram(lengths: Ints, xi: float | None, size: Size) -> Figure:
    """Draw the histogram of `lengths`. `xi` is the Poisson mean, or None for fixed lengths."""
    values, counts = np.unique(lengths, return_counts=True)
    max_length, y_max = int(values[-1]), float(counts.max())
    x_max = next((limit for limit in _AXIS_LIMITS if limit > max_length), max_length + 1)
    caption = f"Every document has {format_count(max_length, 'word')}."
    if xi is not None:
        support = poisson.list_likely_lengths(xi, deviations=4)
        expected_counts = np.exp(poisson.compute_log_mass(xi, support)) * len(lengths)
        y_max = max(y_max, 1.6 * expected_counts.max())
        caption = (
            "Bars count the documents of each length. The curve is the expected count under a "
            f"Poisson distribution with mean ξ = {xi:g}."
        )
    chart = Chart(
        size,
        Axis.with_round_ticks(-0.6, x_max, "document length N", max_intervals=6),
        Axis.with_round_ticks(0, max(y_max, 4), "documents", max_intervals=4, spec=",.0f"),
    )
    tooltips = (
        f"{format_count(length, 'word')}: {format_count(count, 'document')}"
        for length, count in zip(values.tolist(), counts.tolist(), strict=True)
    )
    width = x_max / 50 if xi is None else 0.85
    marks = [
        chart.draw_bars(values.astype(float), counts.astype(float), width, palette.GREY, tooltips)
    ]
    if xi is not None:
        marks.append(chart.draw_line(support, expected_counts, palette.ACCENT))
    return chart.build_figure(marks, caption, partial(draw_length_histogram, lengths, xi))
