"""Topics in Plotly: the heatmap of φ, bars of the top words, and the intertopic distance map."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Size
from ldaviz.figures.fitted.topic_list import TopicEntry
from ldaviz.figures.interactive.figure import (
    GRID_COLOUR,
    HIDDEN_AXIS,
    InteractiveFigure,
    Spec,
    build_axis,
    build_category_axis,
    build_interactive_figure,
    build_tooltips,
    escape_label,
    format_topic_label,
)
from ldaviz.figures.interactive.simplex import build_edge_trace
from ldaviz.figures.labels import MAX_COLUMNS, Labels, format_short_percent
from ldaviz.figures.topics.heatmap import describe_heatmap
from ldaviz.model.arrays import Floats, Ints

TOP_WORDS_COLUMN_COUNT = 4
_COLUMNS_PER_TOPIC, _MAX_HEATMAP_COLUMNS = 10, 1000
_MAX_TICK_WIDTH = 160
_MAX_LARGE_EMOJI_COLUMNS = 12
_MIN_DISC_RADIUS, _MAX_DISC_RADIUS = 15, 34
_MAX_TITLED_DISCS, _TITLE_LENGTH, _TITLE_HEIGHT = 20, 15, 22
_MAX_SEPARATION_ROUNDS = 100
_PADDING_FACTOR = 1.25  # discs keep their pixel size when the map is shown smaller


def plot_heatmap(phi: Floats, labels: Labels, size: Size) -> InteractiveFigure:
    """Plot `phi`, (K, V), over all words or, of a large vocabulary, the most probable."""
    max_columns = min(max(MAX_COLUMNS, _COLUMNS_PER_TOPIC * len(phi)), _MAX_HEATMAP_COLUMNS)
    word_ids = labels.select_columns(phi, max_columns)
    words = [labels.words[word_id] for word_id in word_ids]
    columns = list(map(escape_label, words))
    rows = [format_topic_label(k, labels.get_topic_name(k)) for k in range(len(phi))]
    ramp = palette.get_colour_ramp(palette.ACCENT)
    heatmap = {
        "type": "heatmap",
        "name": "probability",
        "x": columns,
        "y": rows,
        "z": phi[:, word_ids],
        # A small vocabulary has a fixed scale. No word of a large one comes close to 1.
        "zmin": 0,
        "zmax": 1 if len(labels.words) <= MAX_COLUMNS else phi.max(),
        # Quadratic stops give the square-root scale of the SVG heatmap.
        "colorscale": [[(i / 8) ** 2, colour] for i, colour in enumerate(ramp[::4])],
        "colorbar": {"thickness": 14},
        "xgap": int(len(columns) <= 50),
        "ygap": 1,
        "hovertemplate": "%{x} in %{y}<br>probability %{z:.3g}<extra></extra>",
    }
    aliases = _build_tick_aliases(words)
    if labels.are_emoji and len(words) <= _MAX_LARGE_EMOJI_COLUMNS:
        aliases = {word: f'<span style="font-size:130%">{word}</span>' for word in columns}
    layout = {
        "xaxis": build_category_axis(
            columns,
            side="top",
            showgrid=False,
            labelalias=aliases,
            tickangle=0 if labels.are_emoji else None,
        ),
        "yaxis": build_category_axis(rows, autorange="reversed", showgrid=False),
    }
    caption = f"{describe_heatmap(len(columns), labels)} Drag to zoom."
    revision = f"heatmap-{len(rows)}-{len(columns)}"
    return build_interactive_figure([heatmap], layout, caption, size, revision)


def plot_top_words(phi: Floats, word_ids: Ints, labels: Labels, size: Size) -> InteractiveFigure:
    """Plot one bar chart per topic, of its probabilities of the words `word_ids`, (K, n)."""
    probabilities = np.take_along_axis(phi, word_ids, axis=1)
    column_count = min(len(phi), TOP_WORDS_COLUMN_COUNT)
    row_count = math.ceil(len(phi) / column_count)
    title_height = 70 / size.height  # as a fraction, including the tick labels of the row above
    traces: list[Spec] = []
    layout: Spec = {"annotations": [], "margin": {"l": 10, "r": 10, "t": 0, "b": 40}}
    for topic_id, ids in enumerate(word_ids.tolist()):
        row, column = divmod(topic_id, column_count)
        left, right = (column + 0.45) / column_count, (column + 1) / column_count
        bottom, top = 1 - (row + 1) / row_count, 1 - row / row_count - title_height
        suffix = str(topic_id + 1) if topic_id else ""
        words = [labels.words[word_id] for word_id in ids]
        categories = list(map(escape_label, words))
        title = format_topic_label(topic_id, labels.get_topic_name(topic_id))
        traces.append(
            {"type": "bar", "orientation": "h", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
            | {"name": f"topic {topic_id + 1}", "x": probabilities[topic_id], "y": categories}
            | {"marker": {"color": palette.get_topic_colour(topic_id)}}
            | {"hovertemplate": "%{y}: probability %{x:.3g}<extra></extra>"}
        )
        layout[f"xaxis{suffix}"] = build_axis(
            domain=[left, right], anchor=f"y{suffix}", range=[0, probabilities.max()], nticks=3
        )
        layout[f"yaxis{suffix}"] = build_category_axis(
            categories,
            domain=[max(bottom, 0), top],
            anchor=f"x{suffix}",
            autorange="reversed",
            dtick=1,
            labelalias=_build_tick_aliases(words),
        )
        layout["annotations"].append(
            {"text": title, "x": left, "y": top, "xref": "paper", "yref": "paper"}
            | {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        )
    caption = "Each bar is a word’s probability in its topic."
    return build_interactive_figure(traces, layout, caption, size, revision="top-words")


def plot_topic_map(
    topics: Sequence[TopicEntry],
    coordinates: Floats,
    nearest: Ints,
    size: Size,
    *,
    selected: int | None = None,
    changes: Sequence[str] = (),
) -> InteractiveFigure:
    """Plot `topics` as discs at `coordinates`, (K, 2), each joined to the index in `nearest`.

    The topic with id `selected` is outlined. A click on a disc applies its entry in `changes`.
    """
    proportions = np.array([topic.proportion for topic in topics])
    max_radius = min(_MAX_DISC_RADIUS, 60 * len(topics) ** -0.25)
    radii = (max_radius * np.sqrt(proportions / proportions.max())).clip(_MIN_DISC_RADIUS)
    has_titles = len(topics) <= _MAX_TITLED_DISCS
    titles = [topic.format_title(_TITLE_LENGTH) if has_titles else "" for topic in topics]
    title_widths = np.array([svg.measure_text(title, svg.SMALL_FONT_SIZE) for title in titles])
    title_height = _TITLE_HEIGHT if has_titles else 0
    extents = np.c_[np.maximum(radii, title_widths / 2), radii + title_height / 2] * _PADDING_FACTOR
    centres = _separate_boxes(_scale_to_fit(coordinates, extents.max(axis=0), size), extents, size)
    centres[:, 1] -= title_height / 2

    colours = [palette.get_topic_colour(topic.topic_id) for topic in topics]
    position = {"type": "scatter", "x": centres[:, 0].round(1), "y": centres[:, 1].round(1)}
    marker = {"size": (2 * radii).round(1), "color": colours, "opacity": 1}
    outline_widths = [5 * (topic.topic_id == selected) for topic in topics]
    discs = position | {
        "name": "topics",
        "mode": "markers+text",
        "marker": marker | {"line": {"width": outline_widths, "color": palette.ACCENT}},
        "text": [f"<b>{topic.topic_id + 1}</b>" for topic in topics],
        "textfont": {"color": list(map(palette.get_text_colour, colours))},
        "customdata": list(changes),
        "cliponaxis": False,
        **build_tooltips(
            [
                escape_label(f"{t.format_title(40)}: {format_short_percent(t.proportion)}")
                for t in topics
            ]
        ),
    }
    title_trace = position | {
        "name": "titles",
        "mode": "markers+text",  # invisible markers offset the text by their size
        "marker": marker | {"opacity": 0},
        "text": list(map(escape_label, titles)),
        "textposition": "bottom center",
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    edges = build_edge_trace(centres, list(enumerate(nearest.tolist())), GRID_COLOUR)
    layout = {
        "xaxis": HIDDEN_AXIS | {"range": [0, size.width]},
        "yaxis": HIDDEN_AXIS | {"range": [size.height, 0], "scaleanchor": "x"},
    }
    caption = (
        "Topics with similar words lie close together, as far as two dimensions allow. "
        "A line joins each to its nearest neighbour by Hellinger distance."
    )
    traces = [discs, title_trace, edges | {"zorder": -1, "line": {"color": palette.GREY}}]
    # Discs and titles have a fixed pixel size, so a narrower map needs a layout of its own.
    redraw = partial(
        plot_topic_map, topics, coordinates, nearest, selected=selected, changes=changes
    )
    revision = f"topic-map-{len(topics)}-{size.width}"
    return build_interactive_figure(traces, layout, caption, size, revision, redraw)


def _build_tick_aliases(words: Sequence[str]) -> dict[str, str]:
    """Map long words to truncated tick labels. The categories themselves stay distinct."""
    truncated = {word: svg.truncate_to_width(word, _MAX_TICK_WIDTH) for word in words}
    return {
        escape_label(word): escape_label(text) for word, text in truncated.items() if text != word
    }


def _scale_to_fit(coordinates: Floats, margins: Floats, size: Size) -> Floats:
    """Scale `coordinates` uniformly to fill `size`, inside the x and y `margins`."""
    centred = coordinates - (coordinates.min(axis=0) + coordinates.max(axis=0)) / 2
    scale = ((np.array(size) - 2 * margins) / np.ptp(centred, axis=0).clip(1e-9)).min()
    return np.asarray(centred * scale + np.array(size) / 2)


def _separate_boxes(centres: Floats, extents: Floats, size: Size) -> Floats:
    """Push overlapping boxes apart along the axis of least overlap. `extents` are half sizes."""
    indices = np.arange(len(centres))
    tie_breakers = 1e-6 * (indices[:, None] - indices)[..., None]
    for _ in range(_MAX_SEPARATION_ROUNDS):
        offsets = centres[:, None] - centres + tie_breakers
        overlaps = extents[:, None] + extents - np.abs(offsets)
        collides = (overlaps > 0.5).all(axis=2) & (indices[:, None] != indices)
        if not collides.any():
            break
        is_shortest_axis = overlaps.argmin(axis=2)[..., None] == [0, 1]
        shifts = np.sign(offsets) * (overlaps + 1) * (is_shortest_axis & collides[..., None])
        centres = (centres + 0.6 * shifts.sum(axis=1)).clip(extents, np.array(size) - extents)
    return centres
