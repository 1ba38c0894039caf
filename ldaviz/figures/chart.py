"""An SVG chart with two numeric axes. Its marks take data values and return markup."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.svg import SMALL_FONT_SIZE
from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.model.arrays import Floats

_TITLE_HEIGHT = 26
_TICK_LABEL_HEIGHT = 26
_AXIS_STYLE = render_html(t'stroke="{palette.NEUTRAL}"')
_GRID_STYLE = render_html(t'{_AXIS_STYLE} stroke-opacity="0.25"')


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Mapping[float, str] = field(default_factory=dict)  # the label at each value
    title: Content = ""

    @classmethod
    def with_round_ticks(
        cls, low: float, high: float, title: Content = "", max_intervals: int = 5, spec: str = "g"
    ) -> Self:
        """Create an axis with ticks at multiples of 1, 2 or 5 × 10ⁿ, formatted by `spec`."""
        min_step = (high - low) / max_intervals
        power = 10 ** math.floor(math.log10(min_step))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= min_step)
        multiples = range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
        ticks = {n * step: f"{n * step:z{spec}}".replace("-", "−") for n in multiples}
        return cls(low, high, ticks, title)

    def normalize_values(self, values: ArrayLike) -> Floats:
        """Map `values` from [`low`, `high`] to [0, 1], clipping those outside."""
        fractions = (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)
        return np.asarray(fractions.clip(0, 1))


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Chart:
    size: Size
    x: Axis
    y: Axis

    @cached_property
    def plot_area(self) -> Bounds:
        tick_widths = (svg.measure_text(text, SMALL_FONT_SIZE) for text in self.y.ticks.values())
        return Bounds(
            left=max(max(tick_widths, default=0) + 8, 18),
            top=12 + (_TITLE_HEIGHT if self.y.title else 0),
            right=self.size.width - 22,
            bottom=self.size.height - _TICK_LABEL_HEIGHT - (_TITLE_HEIGHT if self.x.title else 0),
        )

    def to_coordinates(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Convert data values, broadcast against each other, to (n, 2) pixel coordinates."""
        left, top, right, bottom = self.plot_area
        coordinates = np.empty((np.broadcast(x, y).size, 2))
        coordinates[:, 0] = left + self.x.normalize_values(x) * (right - left)
        coordinates[:, 1] = bottom - self.y.normalize_values(y) * (bottom - top)
        return coordinates

    def draw_line(
        self, x: ArrayLike, y: ArrayLike, colour: str, *, dashed: bool = False, width: float = 3
    ) -> Markup:
        """Draw a solid line of stroke `width`, or a thin dashed reference line."""
        stroke = t'stroke-width="2" stroke-dasharray="7 5"' if dashed else t'stroke-width="{width}"'
        return render_html(
            t'<polyline points="{svg.format_points(self.to_coordinates(x, y))}" fill="none" '
            t'stroke="{colour}" stroke-linejoin="round" {stroke}/>'
        )

    def draw_points(
        self, x: ArrayLike, y: ArrayLike, colour: str, tooltips: Iterable[str], radius: float = 5
    ) -> Markup:
        return join_html(
            svg.draw_circle(cx, cy, radius, t'fill="{colour}" data-tip="{tooltip}"')
            for (cx, cy), tooltip in zip(self.to_coordinates(x, y).tolist(), tooltips, strict=True)
        )

    def draw_ring(self, x: float, y: float, colour: str) -> Markup:
        cx, cy = self.to_coordinates(x, y)[0]
        style = t'fill="none" stroke="{colour}" stroke-width="3" pointer-events="none"'
        return svg.draw_circle(cx, cy, 10, style)

    def draw_bars(
        self,
        x: Floats,
        y: Floats,
        width: float,
        colour: str,
        tooltips: Iterable[str],
        base: Floats | None = None,
    ) -> Markup:
        """Draw bars from `base`, by default the x axis, up to `y`. `width` is in data units."""
        top_left = self.to_coordinates(x - width / 2, y)
        bottom_right = self.to_coordinates(x + width / 2, self.y.low if base is None else base)
        bars = svg.render_rows(
            '<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" data-tip="{{}}"/>',
            *top_left.T,
            *(bottom_right - top_left).T,
        )
        return svg.draw_group(bars.format(*tooltips), t'fill="{colour}"')

    def draw_label(self, text: str, x: float, y: float, offset: float = 14) -> Markup:
        """Draw `text` `offset` pixels above (`x`, `y`), shifted sideways to stay in the chart."""
        pixel_x, pixel_y = self.to_coordinates(x, y)[0]
        half_width = svg.measure_text(text, SMALL_FONT_SIZE) / 2
        pixel_x = min(max(pixel_x, self.plot_area.left + half_width), self.size.width - half_width)
        return svg.draw_text(text, pixel_x, pixel_y - offset, size=SMALL_FONT_SIZE)

    def build_figure(
        self,
        marks: Iterable[Content],
        caption: Content = "",
        redraw: Callable[[Size], Figure] | None = None,
    ) -> Figure:
        return Figure(svg.draw_layers(self._draw_axes(), *marks), caption, self.size, redraw)

    def _draw_axes(self) -> Markup:
        left, _, right, bottom = self.plot_area
        tick_x = self.to_coordinates(list(self.x.ticks), self.y.low)[:, 0].tolist()
        tick_y = self.to_coordinates(self.x.low, list(self.y.ticks))[:, 1].tolist()
        elements = [svg.draw_line(left, bottom, right, bottom, _AXIS_STYLE)]
        for y, text in zip(tick_y, self.y.ticks.values(), strict=True):
            elements.append(svg.draw_line(left, y, right, y, _GRID_STYLE))
            elements.append(svg.draw_text(text, left - 6, y, "end", SMALL_FONT_SIZE))
        for x, text in zip(tick_x, self.x.ticks.values(), strict=True):
            elements.append(svg.draw_line(x, bottom, x, bottom + 5, _AXIS_STYLE))
            elements.append(svg.draw_text(text, x, bottom + 17, size=SMALL_FONT_SIZE))
        if self.x.title:
            elements.append(svg.draw_text(self.x.title, (left + right) / 2, self.size.height - 12))
        if self.y.title:
            elements.append(svg.draw_text(self.y.title, 0, 12, "start"))
        return join_html(elements)
