"""The posterior of a tiny corpus with two topics: exact, sampled and approximated."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.chart import Axis, Chart
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.inference.traces import draw_burn_in
from ldaviz.figures.labels import format_short_percent, format_signed
from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.tokens import Tokens

KL_COLOUR = "#D55E00"
_MAX_BAR_COUNT = 512  # about one per pixel
_SQUARE_ROOT_TICKS = {p**0.5: f"{p:.0%}" for p in (0, 0.01, 0.1, 0.25, 0.5)}
_BOLD = t'font-weight="700"'


def render_tiny_corpus(
    tokens: Tokens, responsibilities: Floats | None = None, actions: Sequence[Content] = ()
) -> Markup:
    """Render all documents on one line.

    `responsibilities`, (N, 2), is drawn as a strip under each token. With `actions`, one
    attribute per token, the tokens are buttons.
    """
    cells = []
    for index, word_id in enumerate(tokens.words.tolist()):
        strip = None if responsibilities is None else _render_strip(responsibilities[index])
        content = t"{tokens.vocabulary[word_id]}{strip}"
        cells.append(
            t"<button {actions[index]}>{content}</button>" if actions else t"<span>{content}</span>"
        )
    documents = [t"<div>{cells[start:stop]}</div>" for start, stop in pairwise(tokens.offsets)]
    return render_html(t'<div class="tiny-corpus">{documents}</div>')


def _render_strip(probabilities: Floats) -> Content:
    first, second = map(palette.get_topic_colour, (0, 1))
    gradient = t"linear-gradient(90deg,{first} {probabilities[0]:.0%},{second} 0)"
    label = probabilities.argmax() + 1 if probabilities.max() > 0.6 else None
    return t'<i style="background:{gradient}">{label}</i>'


def draw_assignments(probabilities: Floats, marked: dict[str, int], size: Size) -> Figure:
    """Draw one bar per assignment on a square-root scale, with labels at the `marked` indices."""
    count = len(probabilities)
    heights = np.sqrt(probabilities.reshape(min(count, _MAX_BAR_COUNT), -1).max(axis=1))
    chart = Chart(
        size,
        Axis(-0.02, 1.02, {}, "z, from all topic 1 to all topic 2"),
        Axis(0, 0.8, _SQUARE_ROOT_TICKS, "p(z | w), on a square-root scale"),
    )
    left, _, right, bottom = chart.plot_area
    tops = chart.to_coordinates((np.arange(len(heights)) + 0.5) / len(heights), heights)
    bars = svg.render_rows("M{:.1f} {:.1f}V{:.0f}", *tops.T, np.full(len(tops), bottom))
    bar_width = max(0.7 * (right - left) / len(heights), 1.6)
    x = (np.array(list(marked.values())) + 0.5) / count
    y = np.sqrt(probabilities[list(marked.values())])
    marks: list[Content] = [
        t'<path d="{bars}" stroke="{palette.ACCENT}" stroke-width="{bar_width:.1f}"/>',
        chart.draw_points(x, y, "currentColor", marked, radius=4),
        join_html(map(chart.draw_label, marked, x, y, strict=True)),
    ]
    return chart.build_figure(marks, redraw=partial(draw_assignments, probabilities, marked))


def draw_marginal(exact: Floats, approximation: Floats | None, name: str, size: Size) -> Figure:
    """Draw the `exact` distribution of a count, and inside it the `approximation` called `name`."""
    counts = np.arange(len(exact), dtype=float)
    chart = Chart(
        size,
        Axis(
            -0.6,
            len(exact) - 0.4,
            {count: f"{count:.0f}" for count in counts.tolist()},
            "tokens of document 1 in topic 1",
        ),
        Axis(0, 1.2, {0: "0", 0.5: "50%", 1: "100%"}, " "),
    )
    series = [("exact posterior", exact, palette.GREY, "currentColor", 0.84)]
    if approximation is not None:
        series.append((name, approximation, palette.ACCENT, palette.ACCENT, 0.5))
    label_positions = chart.to_coordinates(counts, np.max([row[1] for row in series], axis=0))
    marks, legend_x = [], chart.plot_area.left
    for index, (label, values, fill, ink, width) in enumerate(series):
        tooltips = [f"{label}: {value:.3f}" for value in values.tolist()]
        style = t'fill="{ink}" {_BOLD if index else None}'
        percentages = [
            svg.draw_text(format_short_percent(value), x, y - 12 - 19 * index, attributes=style)
            for value, (x, y) in zip(values.tolist(), label_positions.tolist(), strict=True)
        ]
        swatch = svg.draw_rect(legend_x, 4, 16, 16, t'fill="{fill}"')
        legend = svg.draw_text(label, legend_x + 22, 12, "start", attributes=style)
        bars = chart.draw_bars(counts, values, width, fill, tooltips)
        marks.append(t"{bars}{percentages}{swatch}{legend}")
        legend_x += svg.measure_text(label) + 26
    return chart.build_figure(marks, redraw=partial(draw_marginal, exact, approximation, name))


def draw_count_trace(
    counts: Ints, max_count: int, burn_in: int, last_sweep: int, size: Size
) -> Figure:
    """Draw `counts`, one per sweep from sweep 0, on an axis that ends at `last_sweep`."""
    ticks = {0.0: "0", float(max_count): str(max_count)}
    chart = Chart(size, _build_sweep_axis(last_sweep), Axis(-0.3, max_count * 1.3, ticks))
    sweeps = np.arange(len(counts))
    marks = [
        draw_burn_in(chart, burn_in),
        chart.draw_line(sweeps, counts, palette.ACCENT, width=2 if last_sweep <= 200 else 1),
        chart.draw_points(sweeps[-1], counts[-1], palette.ACCENT, [f"sweep {sweeps[-1]}"]),
    ]
    redraw = partial(draw_count_trace, counts, max_count, burn_in, last_sweep)
    return chart.build_figure(marks, redraw=redraw)


def draw_distance(distances: Floats, burn_in: int, last_sweep: int, size: Size) -> Figure:
    """Draw `distances`, one per sweep after `burn_in`, on an axis that ends at `last_sweep`."""
    chart = Chart(size, _build_sweep_axis(last_sweep), Axis(0, 1, {0: "0", 1: "1"}))
    stride = max(last_sweep // 200, 1)
    sweeps = burn_in + 1 + np.arange(len(distances))
    marks = [
        chart.draw_line(sweeps[::-stride], distances[::-stride], palette.ACCENT),
        join_html(
            chart.draw_label(f"{distance:.2f}", sweep, min(distance, 0.9))
            for sweep, distance in zip(sweeps[-1:], distances[-1:], strict=True)
        ),
    ]
    return chart.build_figure(marks, redraw=partial(draw_distance, distances, burn_in, last_sweep))


def _build_sweep_axis(last_sweep: int) -> Axis:
    ticks = {0: "0", last_sweep / 2: f"{last_sweep // 2} sweeps", last_sweep: f"{last_sweep:,}"}
    return Axis(0, last_sweep, ticks)


def format_gap(log_evidence: float, elbo: float) -> str:
    """Format the KL divergence so that it is the difference of the two values as displayed."""
    return f"{round(log_evidence, 2) - round(elbo, 2):.2f}"


def draw_elbo(trace: Floats, iteration: int, log_evidence: float, size: Size) -> Figure:
    """Draw the ELBO `trace` up to `iteration`, and its gap to `log_evidence`."""
    extent = max(log_evidence - trace.min(), 1)
    chart = Chart(
        size,
        Axis.with_round_ticks(-0.5, len(trace) - 0.5, "iteration"),
        Axis.with_round_ticks(log_evidence - 1.2 * extent, log_evidence + 0.16 * extent, "nats"),
    )
    elbo = float(trace[iteration])
    (x, top), (_, bottom) = chart.to_coordinates(iteration, [log_evidence, elbo]).tolist()
    anchor, offset = ("start", 10) if iteration < len(trace) / 2 else ("end", -10)
    gap_label = f"KL = {format_gap(log_evidence, elbo)}"
    marks = [
        chart.draw_line([chart.x.low, chart.x.high], log_evidence, "currentColor", dashed=True),
        chart.draw_label(f"log p(w) = {format_signed(log_evidence)}", 0, log_evidence),
        svg.draw_line(x, top, x, bottom, t'stroke="{KL_COLOUR}" stroke-width="4"'),
        svg.draw_text(
            gap_label,
            x + offset,
            (top + bottom) / 2 if bottom - top > 24 else bottom + 40,
            anchor,
            attributes=t'fill="{KL_COLOUR}" {_BOLD}',
        ),
        chart.draw_line(np.arange(iteration + 1), trace[: iteration + 1], palette.ACCENT),
        chart.draw_points(iteration, elbo, palette.ACCENT, [f"ELBO {format_signed(elbo, 3)}"]),
        svg.draw_text(
            "ELBO", x + offset, bottom + 18, anchor, attributes=t'fill="{palette.ACCENT}" {_BOLD}'
        ),
    ]
    return chart.build_figure(marks, redraw=partial(draw_elbo, trace, iteration, log_evidence))
