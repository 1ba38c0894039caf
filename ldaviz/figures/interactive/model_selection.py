"""Figures for choosing the number of topics K."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.figures import palette
from ldaviz.figures.figure import Size
from ldaviz.figures.interactive.figure import (
    InteractiveFigure,
    Spec,
    build_axis,
    build_category_axis,
    build_interactive_figure,
    build_reference_line,
    build_tooltips,
    escape_label,
)
from ldaviz.figures.labels import format_signed
from ldaviz.model.arrays import Floats

MIN_SCORE_RANGE = 0.2  # nats per token; a narrower axis would make noise look like a difference


def plot_model_selection(
    ks: Sequence[int],
    training: ArrayLike,
    held_out: ArrayLike,
    margins: ArrayLike,
    size: Size,
    *,
    chosen: int | None = None,
    true_k: int | None = None,
    span: tuple[float, float] | None = None,
) -> InteractiveFigure:
    """Plot the log-likelihood per token against the increasing `ks`, which are evenly spaced.

    The scores may cover only the first few `ks`. Each held-out score has an error bar of ± its
    margin. The y axis includes `span`, so that it can stay fixed while scores arrive.
    """
    training_scores, scores = np.asarray(training, float), np.asarray(held_out, float)
    errors = np.nan_to_num(np.asarray(margins, float))
    categories = list(map(str, ks))
    error_bars = {"array": errors, "color": palette.ACCENT, "thickness": 2, "width": 5}
    traces = [
        _build_curve("held-out", categories, scores, {"color": palette.ACCENT, "width": 3})
        | {"error_y": error_bars},
        _build_curve(
            "training", categories, training_scores, {"color": palette.NEUTRAL, "dash": "dash"}
        ),
    ]
    # On a category axis, shapes and annotations are positioned by index.
    shapes: list[Spec] = []
    annotations: list[Spec] = []
    if true_k in ks:
        x = ks.index(true_k)
        shapes.append(build_reference_line("x", x, palette.NEUTRAL, extent=0.93))
        annotations.append({"text": "true K", "x": x, "y": 1, "yref": "paper", "showarrow": False})
    if chosen is not None:
        index, best = ks.index(chosen), float(np.nanmax(scores))
        shapes.append(build_reference_line("y", best, palette.ACCENT))
        annotations.append(
            {"text": "chosen", "x": index, "y": float(scores[index] - errors[index])}
            | {"ax": 22 if index < len(ks) - 1 else -10, "ay": 32, "standoff": 5}
            | {"arrowcolor": palette.NEUTRAL, "bgcolor": "#33333b", "borderpad": 3}
            | {"font": {"color": "#fff"}}
        )
    y_range = _compute_range(np.r_[training_scores, scores - errors, scores + errors, span or ()])
    layout = {
        "xaxis": build_category_axis(
            categories,
            "number of topics K",
            range=[-0.5, len(ks) - 0.5],
            showgrid=False,
            showline=True,
            tickangle=0,
        ),
        "yaxis": build_axis("log-likelihood per token", range=y_range, visible=y_range is not None),
        "shapes": shapes,
        "annotations": annotations,
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    caption = "Higher is better. The smallest K whose error bar reaches the best score is chosen."
    return build_interactive_figure(traces, layout, caption, size, f"model-selection-{ks[-1]}")


def plot_coherence_exclusivity(
    coherence: ArrayLike,
    exclusivity: ArrayLike,
    names: Sequence[str],
    size: Size,
    *,
    topic_ids: Sequence[int] | None = None,
    selected: int | None = None,
) -> InteractiveFigure:
    """Plot one point per entry of `names`: fits, or topics in the colours of `topic_ids`.

    The point at the index `selected` is enlarged.
    """
    labels = list(map(escape_label, names))
    colours = (
        palette.ACCENT if topic_ids is None else list(map(palette.get_topic_colour, topic_ids))
    )
    trace = {
        "type": "scatter",
        "name": "coherence and exclusivity",
        "mode": "markers+text",
        "x": np.asarray(coherence, float),
        "y": np.asarray(exclusivity, float),
        "text": labels,
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {
            "color": colours,
            "size": [20 if i == selected else 11 for i in range(len(names))],
        },
        "hovertemplate": "%{text}<br>coherence %{x:.2f}, exclusivity %{y:.2f}<extra></extra>",
    }
    layout = {"xaxis": build_axis("coherence"), "yaxis": build_axis("exclusivity")}
    caption = (
        "Coherence: a topic’s top words occur together. Exclusivity: other topics rarely use them. "
        "The top right is best."
    )
    return build_interactive_figure([trace], layout, caption, size, "coherence-exclusivity")


def _build_curve(name: str, categories: list[str], scores: Floats, line: Spec) -> Spec:
    tooltips = [
        f"K = {k}, {name}<br>log-likelihood {format_signed(score, 3)} per token"
        f"<br>perplexity {np.exp(-score):,.1f}"
        for k, score in zip(categories, scores.tolist(), strict=False)
    ]
    return {
        "type": "scatter",
        "name": name,
        "mode": "lines+markers",
        "x": categories[: len(scores)],
        "y": scores,
        "line": line,
        "marker": {"size": 9},
        **build_tooltips(tooltips),
    }


def _compute_range(scores: Floats) -> list[float] | None:
    """Return y limits around the finite `scores`, padded for the annotations."""
    scores = scores[np.isfinite(scores)]
    if not len(scores):
        return None
    middle = float(scores.min() + scores.max()) / 2
    extent = max(float(np.ptp(scores)), MIN_SCORE_RANGE)
    return [middle - 0.68 * extent, middle + 0.64 * extent]
