"""Scores of running fits against the sweep or iteration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.figures import palette, svg
from ldaviz.figures.chart import Axis, Chart
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import format_signed
from ldaviz.markup import Markup, join_html
from ldaviz.model.arrays import Floats

_MIN_SCORE_RANGE = 0.2  # nats; a narrower axis would make noise look like progress


@dataclass(frozen=True)
class TracePlot:
    """The first of `traces` is emphasized. Each maps a step to a score in nats per token."""

    traces: Sequence[Mapping[int, float]]
    last_step: int
    step_name: str
    score_name: str
    names: Sequence[str] = ()  # written at the end of each trace
    burn_in: int = 0
    true_score: float | None = None
    is_logarithmic: bool = True  # the step axis, since most of the change is early

    def build_figure(self, size: Size) -> Figure:
        chart = Chart(size, self._build_step_axis(), self._build_score_axis())
        marks = [draw_burn_in(chart, self._scale_steps(self.burn_in)) if self.burn_in else ""]
        if self.true_score is not None:
            x_range = [chart.x.low, chart.x.high]
            marks += [
                chart.draw_line(x_range, self.true_score, palette.NEUTRAL, dashed=True),
                chart.draw_label("true topics", chart.x.low, self.true_score),
            ]
        for index, trace in reversed(list(enumerate(self.traces))):
            x, y = self._scale_steps(list(trace)), list(trace.values())
            colour = palette.NEUTRAL if index else palette.ACCENT
            if index and not self.names:
                marks.append(chart.draw_line(x, y, colour, width=1.5))
                continue
            line = chart.draw_line(x, y, colour)
            tooltip = f"{format_signed(y[-1], 3)} at {self.step_name} {max(trace):,}"
            marks.append(line + chart.draw_points(x[-1], y[-1], colour, [tooltip], radius=4))
        return chart.build_figure([*marks, self._draw_names(chart)], redraw=self.build_figure)

    def _scale_steps(self, steps: ArrayLike) -> Floats:
        return np.asarray(np.log1p(steps) if self.is_logarithmic else steps, float)

    def _build_step_axis(self) -> Axis:
        if not self.is_logarithmic:
            return Axis.with_round_ticks(0, self.last_step, self.step_name)
        steps = [step for step in (0, 3, 10, 30, 100) if 3 * step <= self.last_step]
        ticks = {float(np.log1p(step)): f"{step:,}" for step in (*steps, self.last_step)}
        return Axis(-0.1, np.log1p(self.last_step), ticks, f"{self.step_name}, log scale")

    def _build_score_axis(self) -> Axis:
        scores = [score for trace in self.traces for score in trace.values()]
        scores += [] if self.true_score is None else [self.true_score]
        low, extent = min(scores), max(max(scores) - min(scores), _MIN_SCORE_RANGE)
        padding = 0.15 if self.names else 0.05  # a name is drawn below the lowest trace
        return Axis.with_round_ticks(
            low - padding * extent, low + 1.15 * extent, self.score_name, max_intervals=4
        )

    def _draw_names(self, chart: Chart) -> Markup:
        """Write the name of the highest trace above its end, and any other below its end."""
        ends = [(float(self._scale_steps(max(trace))), trace[max(trace)]) for trace in self.traces]
        highest = np.argmax([score for _, score in ends])
        return join_html(
            chart.draw_label(name, *ends[index], offset=16 if index == highest else -18)
            for index, name in enumerate(self.names)
        )


def draw_burn_in(chart: Chart, end: ArrayLike) -> Markup:
    """Shade the plot area from its left edge to the x value `end`."""
    left, top, _, bottom = chart.plot_area
    width = chart.to_coordinates(end, 0)[0, 0] - left
    style = t'fill="{palette.NEUTRAL}" fill-opacity="0.16"'
    label = svg.draw_text("burn-in", left + 5, top + 10, "start", svg.SMALL_FONT_SIZE)
    return svg.draw_rect(left, top, width, bottom - top, style) + label
