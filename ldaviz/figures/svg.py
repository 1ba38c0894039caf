"""SVG primitives, styled by attributes alone so that any SVG viewer renders them as browsers do."""

import unicodedata
from functools import lru_cache
from typing import LiteralString

import numpy as np
from numpy.typing import NDArray

from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.model.arrays import Floats

FONT_SIZE, SMALL_FONT_SIZE, MIN_FONT_SIZE = 18, 17, 14
FONT_FAMILY = "Source Sans, Helvetica, Arial, sans-serif"
_MAX_TRUNCATED_LENGTH = 80


def render_rows(template: LiteralString, *columns: NDArray[np.number]) -> Markup:
    """Format `template` once for each row of the numeric `columns`, and concatenate the results.

    Numbers need no escaping, so this is several times faster than one t-string per element.
    """
    values = [column.tolist() for column in columns]
    return Markup("".join(map(template.format, *values, strict=True)))


def format_points(coordinates: Floats) -> Markup:
    """Format (n, 2) `coordinates` as the `points` attribute of a polygon or polyline."""
    return Markup("%.1f,%.1f " * len(coordinates) % tuple(coordinates.ravel().tolist()))


def draw_text(
    content: Content,
    x: float,
    y: float,
    anchor: str = "middle",
    size: float = FONT_SIZE,
    attributes: Content = "",
) -> Markup:
    """Draw one line of text, vertically centred on `y`."""
    return render_html(
        t'<text x="{x:.1f}" y="{y + 0.34 * size:.1f}" text-anchor="{anchor}" '
        t'font-size="{size:.1f}" {attributes}>{content}</text>'
    )


def render_subscript(subscript: str) -> Markup:
    """Return a subscript for use inside `draw_text`. A zero-width space restores the baseline."""
    return render_html(
        t'<tspan dy="5" font-size="{MIN_FONT_SIZE}">{subscript}</tspan>'
        t'<tspan dy="-5">\N{ZERO WIDTH SPACE}</tspan>'
    )


def draw_rect(x: float, y: float, width: float, height: float, attributes: Content) -> Markup:
    return render_html(
        t'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {attributes}/>'
    )


def draw_circle(x: float, y: float, radius: float, attributes: Content) -> Markup:
    return render_html(t'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" {attributes}/>')


def draw_line(x1: float, y1: float, x2: float, y2: float, attributes: Content) -> Markup:
    return render_html(t'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" {attributes}/>')


def draw_polygon(coordinates: Floats, attributes: Content) -> Markup:
    return render_html(t'<polygon points="{format_points(coordinates)}" {attributes}/>')


def draw_group(content: Content, attributes: Content = "") -> Markup:
    return render_html(t"<g {attributes}>{content}</g>")


def draw_layers(*layers: Content) -> Markup:
    """Wrap each layer in a group, from back to front.

    The browser patches elements by index, so a change in one layer's element count leaves the
    other layers untouched.
    """
    return join_html(t"<g>{layer}</g>" for layer in layers)


@lru_cache(maxsize=2048)
def _measure_character(character: str) -> float:
    """Return the approximate advance width of `character` in em."""
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.category(character) == "So":
        return 1.25
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%":
        return 1
    if character in " .,:;'!|ijlI":
        return 0.3
    return 0.7 if character.isupper() else 0.56


def measure_text(text: str, size: float = FONT_SIZE) -> float:
    """Return the width of `text` in pixels, slightly overestimated for common fonts."""
    return size * sum(map(_measure_character, text))


def truncate_to_width(text: str, max_width: float, size: float = FONT_SIZE) -> str:
    """Return `text`, or its longest prefix that fits `max_width` together with an ellipsis."""
    if measure_text(text, size) <= max_width:
        return text
    prefix = text[:_MAX_TRUNCATED_LENGTH]
    while len(prefix) > 1 and measure_text(prefix + "…", size) > max_width - size / 3:
        prefix = prefix[:-1]
    return prefix + "…"
