"""The number of assignments, K^N, written out and on a logarithmic scale."""

import math
from decimal import MAX_EMAX, Context
from functools import partial

from ldaviz.figures import palette, svg
from ldaviz.figures.chart import Axis, Chart
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import format_count

TERMS_PER_SECOND = 10**9
SECONDS_PER_YEAR = 365.25 * 24 * 3600
UNIVERSE_AGE_SECONDS = 13.8e9 * SECONDS_PER_YEAR
_MAX_DIGIT_COUNT = 480
_MAX_LARGE_DIGIT_COUNT = 60
_ARITHMETIC = Context(prec=_MAX_DIGIT_COUNT + 30, Emax=MAX_EMAX)
_MAX_PLOTTED_TOKENS, _MAX_PLOTTED_EXPONENT = 400, 100
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LANDMARK_EXPONENTS = {
    "one second of summing": math.log10(TERMS_PER_SECOND),
    "age of the universe": math.log10(TERMS_PER_SECOND * UNIVERSE_AGE_SECONDS),
    "atoms in the universe": 80,
}


def render_assignment_count(topic_count: int, token_count: int) -> Figure:
    """Write out the leading decimal digits of `topic_count ** token_count`."""
    power = _ARITHMETIC.power(topic_count, token_count)
    digit_count = power.adjusted() + 1
    omitted_count = 3 * math.ceil(max(digit_count - _MAX_DIGIT_COUNT, 0) / 3)
    leading = int(power.scaleb(-omitted_count, _ARITHMETIC))
    size_class = "large" if digit_count <= _MAX_LARGE_DIGIT_COUNT else ""
    digits = f"{leading:,}".replace(",", ",\N{ZERO WIDTH SPACE}")
    caption = f"The number has {format_count(digit_count, 'digit')}"
    return Figure(
        t'<p class="digits {"truncated" if omitted_count else size_class}">{digits}</p>',
        caption + (f"; {omitted_count:,} do not fit here." if omitted_count else "."),
    )


def draw_assignment_growth(topic_count: int, token_count: int, size: Size) -> Figure:
    """Draw log₁₀ K^N against N, up to `token_count` or the top of the chart."""
    ticks = {float(n): "10" + str(n).translate(_SUPERSCRIPTS) for n in range(0, 101, 25)}
    chart = Chart(
        size,
        Axis.with_round_ticks(0, _MAX_PLOTTED_TOKENS, "tokens N"),
        Axis(0, _MAX_PLOTTED_EXPONENT, ticks, "assignments"),
    )
    slope = math.log10(topic_count)
    last_token = min(token_count, _MAX_PLOTTED_EXPONENT / slope)
    x, y = chart.to_coordinates(last_token, last_token * slope)[0]
    marks = []
    for label, exponent in _LANDMARK_EXPONENTS.items():
        # The label goes on the side that the curve leaves free.
        is_left = exponent / slope > _MAX_PLOTTED_TOKENS / 2
        anchor, label_token = ("start", 0) if is_left else ("end", _MAX_PLOTTED_TOKENS)
        label_x, label_y = chart.to_coordinates(label_token, exponent)[0]
        marks += [
            chart.draw_line([0, _MAX_PLOTTED_TOKENS], exponent, palette.NEUTRAL, dashed=True),
            svg.draw_text(label, label_x, label_y - 12, anchor, svg.SMALL_FONT_SIZE),
        ]
    end_style = t'fill="{palette.ACCENT}" font-weight="700"'
    marks += [
        chart.draw_line([0, last_token], [0, last_token * slope], palette.ACCENT),
        svg.draw_circle(x, y, 6, end_style)
        if last_token == token_count
        else svg.draw_text("off the chart ↗", max(x, 250), y - 14, "end", attributes=end_style),
    ]
    redraw = partial(draw_assignment_growth, topic_count, token_count)
    return chart.build_figure(marks, redraw=redraw)
