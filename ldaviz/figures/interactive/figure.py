"""`InteractiveFigure`, and the styling and escaping that all Plotly figures share."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, override

import numpy as np

from ldaviz.errors import InputError
from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.markup import Content, Markup, render_html

type Spec = dict[str, Any]  # a trace, a layout or one of their parts, in Plotly's JSON schema

TRANSPARENT = "rgba(0,0,0,0)"
GRID_COLOUR = "rgba(133,133,143,0.25)"
HIDDEN_AXIS: Spec = {"visible": False}
_BASE_LAYOUT: Spec = {
    "paper_bgcolor": TRANSPARENT,
    "plot_bgcolor": TRANSPARENT,
    "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
    "font": {"family": svg.FONT_FAMILY},
    "showlegend": False,
    "hovermode": "closest",
    "hoverlabel": {"bgcolor": "#222", "bordercolor": "#222", "font": {"color": "#fff", "size": 16}},
    "modebar": {"bgcolor": TRANSPARENT, "color": palette.NEUTRAL, "activecolor": palette.ACCENT},
}
_CONFIG: Spec = {
    "displaylogo": False,
    "responsive": True,
    "showSendToCloud": False,  # by default, a button uploads the figure's data to Plotly's service
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "resetCameraLastSave3d", "toImage"],
}


@dataclass(frozen=True, repr=False, kw_only=True)
class InteractiveFigure(Figure):
    """A Plotly figure. Its body is an element whose `data-plotly` attribute the browser plots."""

    spec: Spec  # `data` and `layout`

    @property
    @override
    def markup(self) -> Markup:
        return self.body

    @override
    def to_svg(self, *notes: Content) -> Markup:
        raise InputError("Only plotly.js can export an interactive figure as SVG.")


def build_interactive_figure(
    traces: list[Spec],
    layout: Spec,
    caption: Content,
    size: Size,
    revision: str,
    redraw: Callable[[Size], Figure] | None = None,
) -> InteractiveFigure:
    """Assemble a figure. Zoom and camera persist across frames while `revision` is unchanged."""
    spec = {"data": traces, "layout": _BASE_LAYOUT | layout | {"uirevision": revision}}
    encoded = json.dumps(
        spec | {"config": _CONFIG},
        default=_convert_array,
        ensure_ascii=False,
        separators=(",", ":"),
        allow_nan=False,
    )
    body = render_html(
        t'<div class="drawing plotly-figure" style="aspect-ratio:{size.width}/{size.height}" '
        t'data-plotly="{encoded}"></div>'
    )
    return InteractiveFigure(body, render_html(caption), size, redraw, spec=spec)


def escape_label(text: str) -> str:
    """Escape `text` for Plotly, which interprets HTML tags, and `$…$` as LaTeX."""
    return escape(text, quote=False).replace("$", "&#36;")


def format_topic_label(topic_id: int, name: str = "") -> str:
    """Return a square in the topic's colour, followed by its number and `name`."""
    text = f"{topic_id + 1} {escape_label(name)}" if name else f"topic {topic_id + 1}"
    return f'<span style="color:{palette.get_topic_colour(topic_id)}">■</span> {text}'


def build_axis(title: str = "", /, **attributes: object) -> Spec:
    """Return a Cartesian axis for any theme. None, which plotly.js rejects, omits an attribute."""
    return {
        "title": {"text": title},
        "automargin": True,
        "gridcolor": GRID_COLOUR,
        "linecolor": palette.NEUTRAL,
        "zeroline": False,
    } | {name: value for name, value in attributes.items() if value is not None}


def build_category_axis(labels: Sequence[str], title: str = "", /, **attributes: object) -> Spec:
    """Return an axis with one position for each of the escaped `labels`, even numeric ones."""
    order = {"type": "category", "categoryorder": "array", "categoryarray": list(labels)}
    return build_axis(title, **order, **attributes)


def build_reference_line(axis: str, value: float, colour: str, extent: float = 1) -> Spec:
    """Return a dashed line at `value` on `axis`, "x" or "y", across `extent` of the plot."""
    other_axis = "y" if axis == "x" else "x"
    return {
        "type": "line",
        f"{axis}0": value,
        f"{axis}1": value,
        f"{other_axis}ref": "paper",
        f"{other_axis}0": 0,
        f"{other_axis}1": extent,
        "line": {"color": colour, "dash": "dash", "width": 1.5},
    }


def build_tooltips(texts: Sequence[str]) -> Spec:
    """Return the trace attributes that show only the escaped `texts` on hover."""
    return {"hoverinfo": "text", "hovertext": list(texts)}


def _convert_array(array: np.ndarray[Any, Any] | np.generic) -> object:
    """Convert NumPy data for JSON, with NaN as null and dates as ISO strings."""
    if array.dtype.kind == "M":
        return np.asarray(array).astype("datetime64[ms]").astype(str).tolist()
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        return np.where(
            np.isfinite(array), np.asarray(array, dtype=object), np.array(None)
        ).tolist()
    return array.tolist()
