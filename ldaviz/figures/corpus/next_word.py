"""A partly observed document, and the predictive distribution of its next word."""

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.chart import Axis, Chart
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import (
    Labels,
    draw_topic_badge,
    format_percent,
    format_short_percent,
    measure_topic_badge,
)
from ldaviz.figures.topics.word_axis import draw_word_axis
from ldaviz.markup import Content, Markup, join_html
from ldaviz.model.arrays import Floats, Ints

_BAR_WIDTH, _REFERENCE_WIDTH = 0.76, 0.92  # fractions of a column
_TITLE_WIDTH, _MAX_NAME_WIDTH = 105, 48


def render_observed_words(words: Ints, labels: Labels) -> Figure:
    """Render `words` without their topics, followed by a blank for the next word."""
    tokens = [
        t'<span class="token">{labels.get_word(word_id)}</span>' for word_id in words.tolist()
    ]
    return Figure(
        t'<div class="observed-words {"emoji" if labels.are_emoji else "text"}">'
        t'<div class="tokens">{tokens}<span class="token blank">?</span></div></div>'
    )


def draw_predictive_distribution(
    theta: Floats, previous_theta: Floats, phi: Floats, labels: Labels, size: Size
) -> Figure:
    """Draw each word's probability under `theta`, stacked by topic.

    A dash marks its probability under `previous_theta`. The y axis ends at the maximum of `phi`,
    which no mixture exceeds, so the scale is the same for every θ.
    """
    word_ids = labels.select_columns(phi)
    words, columns = list(map(labels.get_word, word_ids)), phi[:, word_ids]
    x_axis = Axis(-0.5, len(words) - 0.5)
    y_axis = Axis.with_round_ticks(0, phi.max(), "next topic:", max_intervals=4, spec=".0%")
    left, _, right, _ = Chart(size, x_axis, y_axis).plot_area
    word_axis = draw_word_axis(words, columns.max(axis=0), labels.are_emoji, left, right - left)
    chart = Chart(Size(size.width, size.height + 22 - round(word_axis.height)), x_axis, y_axis)

    x, joint = np.arange(len(words), dtype=float), theta[:, None] * columns
    tops = joint.cumsum(axis=0)
    tooltips = [f"{word} {format_percent(p)}" for word, p in zip(words, tops[-1], strict=True)]
    bars = join_html(
        svg.draw_group(
            chart.draw_bars(x, top, _BAR_WIDTH, palette.get_topic_colour(topic_id), tooltips, base),
            t'data-topic="{topic_id + 1}"',
        )
        for topic_id, (top, base) in enumerate(zip(tops, tops - joint, strict=True))
    )
    starts = chart.to_coordinates(x - _REFERENCE_WIDTH / 2, previous_theta @ columns)
    ends = chart.to_coordinates(x + _REFERENCE_WIDTH / 2, 0)
    dashes = svg.render_rows("M{:.1f} {:.1f}H{:.1f}", *starts.T, ends[:, 0])
    marks: list[Content] = [
        bars,
        t'<path d="{dashes}" stroke="currentColor" stroke-width="3" pointer-events="none"/>',
        t'<g transform="translate(0 {chart.plot_area.bottom + 3:.0f})">{word_axis.markup}</g>',
        _draw_topic_probabilities(theta, labels, size.width),
    ]
    return Figure(chart.build_figure(marks).body, size=size)


def _draw_topic_probabilities(theta: Floats, labels: Labels, width: float) -> Markup:
    """Draw each topic's badge and probability on the line of the y axis title."""
    lefts = np.linspace(_TITLE_WIDTH, width, len(theta), endpoint=False).tolist()
    entries = []
    for topic_id, (probability, left) in enumerate(zip(theta.tolist(), lefts, strict=True)):
        name = svg.truncate_to_width(labels.get_topic_name(topic_id), _MAX_NAME_WIDTH)
        text, badge_width = (
            f"{name} {format_short_percent(probability)}",
            measure_topic_badge(topic_id),
        )
        entry = draw_topic_badge(topic_id, left + badge_width / 2, 12)
        entry += svg.draw_text(text, left + badge_width + 5, 12, "start")
        entries.append(svg.draw_group(entry, t'data-topic="{topic_id + 1}" font-weight="700"'))
    return join_html(entries)
