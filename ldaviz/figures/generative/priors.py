"""Figures on the logarithmic scale of a Dirichlet concentration, from 0.01 to 100."""

import math

import numpy as np

from ldaviz.figures import palette
from ldaviz.figures.chart import Axis, Chart
from ldaviz.figures.figure import Figure, Size
from ldaviz.model.arrays import Floats
from ldaviz.notation import mark_symbols

_TICKS = (0.01, 0.1, 1, 10, 100)
_TRUTH_LABEL_EXTENT = 0.12  # a fraction of the scale, on each side


def draw_distinct_counts(
    priors: Floats,
    expected_counts: Floats,
    sample: tuple[float, float],
    outcome_count: int,
    symbol: str,
    size: Size,
) -> Figure:
    """Draw the expected number of distinct outcomes at each of the `priors`.

    `sample` is the current prior and the mean count in a sample drawn with it.
    """
    x_axis = Axis(-2.1, 2.1, {math.log10(tick): str(tick) for tick in _TICKS}, mark_symbols(symbol))
    y_axis = Axis.with_round_ticks(0, outcome_count * 1.1, max_intervals=min(outcome_count + 1, 6))
    chart = Chart(size, x_axis, y_axis)
    prior, mean = sample
    tooltips = [f"sample mean {mean:.2f}"]
    marks = [
        chart.draw_line([x_axis.low, x_axis.high], outcome_count, palette.NEUTRAL, dashed=True),
        chart.draw_label(f"all {outcome_count}", x_axis.low, outcome_count),
        chart.draw_line(np.log10(priors), expected_counts, palette.ACCENT),
        chart.draw_points(math.log10(prior), mean, "currentColor", tooltips, radius=8),
    ]
    return chart.build_figure(marks)


def render_prior_scale(guess: float, truth: float, accepted: tuple[float, float]) -> Figure:
    """Render a guess, the true value and the `accepted` range as HTML, legible on a phone."""
    low, high, guess_position, truth_position = map(_normalize_prior, (*accepted, guess, truth))
    ticks = []
    for tick in _TICKS:
        position = _normalize_prior(tick)
        is_covered = abs(position - truth_position) <= _TRUTH_LABEL_EXTENT
        label = "\N{NO-BREAK SPACE}" if is_covered else str(tick)
        ticks.append(t'<span class="tick" style="left:{position:.1%}">{label}</span>')
    return Figure(
        t'<div class="prior-scale">{ticks}'
        t'<span class="accepted" style="left:{low:.1%};right:{1 - high:.1%}"></span>'
        t'<b class="guess" style="left:{guess_position:.1%}">you</b>'
        t'<b class="truth" style="left:{truth_position:.1%}">truth</b></div>'
    )


def _normalize_prior(prior: float) -> float:
    return math.log(prior / _TICKS[0]) / math.log(_TICKS[-1] / _TICKS[0])
