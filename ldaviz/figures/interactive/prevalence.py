"""Topic prevalence over time or across groups, with confidence intervals."""

from collections.abc import Sequence

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Size
from ldaviz.figures.fitted.prevalence import Groups
from ldaviz.figures.fitted.topic_list import TopicEntry
from ldaviz.figures.interactive.figure import (
    InteractiveFigure,
    Spec,
    build_axis,
    build_interactive_figure,
    build_reference_line,
    build_tooltips,
    escape_label,
)
from ldaviz.figures.labels import format_count
from ldaviz.model.arrays import Floats, Ints

_MAX_GROUP_NAME_WIDTH = 190
_BAND_OPACITY = 0.2
_DODGE_HEIGHT = 0.7  # the part of a group's row over which several topics are spread
_MAX_EXPLICIT_TICKS = 8


def plot_prevalence(
    topics: Sequence[TopicEntry],
    mean: Floats,
    low: Floats,
    high: Floats,
    groups: Groups,
    size: Size,
    *,
    overall: Floats | None = None,
    document_counts: Ints | None = None,
    y_max: float | None = None,
) -> InteractiveFigure:
    """Plot `mean` with its 95% interval from `low` to `high`, all of shape (G, len(`topics`)).

    Groups with positions lie along the x axis, and others get a row each. A NaN bound means that
    there is no interval. `overall` has each topic's mean over all groups.
    """
    is_ordered = groups.positions is not None
    has_bands = is_ordered and len(mean) > 1 and bool(np.isfinite(high - low).all())
    value_axis, group_axis = "yx" if is_ordered else "xy"
    traces, bands, shapes = [], [], []
    for index, topic in enumerate(topics):
        colour = palette.get_topic_colour(topic.topic_id)
        name = escape_label(
            f"{topic.topic_id + 1} {topic.name}" if topic.name else f"topic {topic.topic_id + 1}"
        )
        estimates = mean[:, index], low[:, index], high[:, index]
        dodge = _DODGE_HEIGHT * ((index + 0.5) / len(topics) - 0.5)
        trace: Spec = {
            "type": "scatter",
            "name": name,
            "legendgroup": name,
            "mode": "lines+markers" if is_ordered else "markers",
            group_axis: groups.positions if is_ordered else np.arange(len(mean)) + dodge,
            value_axis: mean[:, index],
            "marker": {"color": colour, "size": 9 if is_ordered else 12},
            "line": {"color": colour, "width": 3},
            "cliponaxis": False,
            **build_tooltips(_format_tooltips(name, groups.names, *estimates, document_counts)),
        }
        if has_bands:
            bands.append(_build_band(trace, low[:, index], high[:, index], colour))
        else:
            errors = {"array": (high - mean)[:, index], "arrayminus": (mean - low)[:, index]}
            trace[f"error_{value_axis}"] = errors | {"color": colour, "thickness": 3, "width": 4}
        traces.append(trace)
        if overall is not None:
            shapes.append(build_reference_line(value_axis, overall[index], palette.NEUTRAL))
    limits: Spec = {"rangemode": "tozero"} if y_max is None else {"range": [0, y_max]}
    layout = {
        f"{value_axis}axis": build_axis("mean topic proportion", tickformat=".1~%", **limits),
        f"{group_axis}axis": _build_group_axis(groups),
        "shapes": shapes,
        "showlegend": len(topics) > 1,
    }
    caption = "Prevalence: the topic’s mean proportion of a document."
    if np.isfinite(high - low).any():
        caption += f" {'The band' if has_bands else 'Each bar'} is a 95% confidence interval."
    if overall is not None:
        caption += " The dashed line is the overall mean."
    revision = f"prevalence-{len(groups.names)}-{escape_label(groups.names[0])}"
    return build_interactive_figure(traces + bands, layout, caption, size, revision)


def _build_band(line: Spec, low: Floats, high: Floats, colour: str) -> Spec:
    red, green, blue = palette.parse_colour(colour).astype(int).tolist()
    return {
        "type": "scatter",
        "name": f"{line['name']}: interval",
        "legendgroup": line["legendgroup"],
        "showlegend": False,
        "mode": "none",
        "x": np.concatenate([line["x"], line["x"][::-1]]),
        "y": np.concatenate([low, high[::-1]]),
        "fill": "toself",
        "fillcolor": f"rgba({red},{green},{blue},{_BAND_OPACITY})",
        "hoverinfo": "skip",
        "zorder": -1,
    }


def _build_group_axis(groups: Groups) -> Spec:
    """Label the axis with the groups' names: all rows, or a few well-spaced positions."""
    names = [svg.truncate_to_width(name, _MAX_GROUP_NAME_WIDTH) for name in groups.names]
    if groups.positions is None:
        ticks = {"tickvals": np.arange(len(names)), "ticktext": list(map(escape_label, names))}
        return build_axis(range=[len(names) - 0.5, -0.5], showgrid=False, **ticks)
    if groups.positions.dtype.kind == "M":
        return build_axis(type="date", showgrid=False, showline=True, ticks="outside")
    min_gap = np.ptp(groups.positions) / _MAX_EXPLICIT_TICKS
    labels: dict[float, str] = {}
    for position, name in zip(groups.positions.tolist(), names, strict=True):
        if not labels or position - max(labels) >= min_gap:
            labels[position] = escape_label(name)
    ticks = {"tickvals": list(labels), "ticktext": list(labels.values())}
    return build_axis(showgrid=False, showline=True, ticks="outside", **ticks)


def _format_tooltips(
    topic_label: str,
    group_names: Sequence[str],
    mean: Floats,
    low: Floats,
    high: Floats,
    document_counts: Ints | None,
) -> list[str]:
    tooltips = []
    for group, name in enumerate(group_names):
        interval = f"{low[group]:.1%} to {high[group]:.1%}"
        if not np.isfinite(high[group] - low[group]):
            interval = "no interval"
        lines = [f"<b>{escape_label(name)}</b>", f"{topic_label}: {mean[group]:.1%} ({interval})"]
        if document_counts is not None:
            lines.append(format_count(int(document_counts[group]), "document"))
        tooltips.append("<br>".join(lines))
    return tooltips
