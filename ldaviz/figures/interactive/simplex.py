"""Topic proportions θ on the simplex: a ternary plot at K = 3, and a tetrahedron at K = 4."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from ldaviz.figures import palette
from ldaviz.figures.figure import Size
from ldaviz.figures.interactive.figure import (
    GRID_COLOUR,
    HIDDEN_AXIS,
    TRANSPARENT,
    InteractiveFigure,
    Spec,
    build_axis,
    build_interactive_figure,
    build_tooltips,
    escape_label,
    format_topic_label,
)
from ldaviz.figures.labels import Labels, format_short_percent
from ldaviz.figures.simplex.mixtures import (
    CORNER_EXPLANATION,
    compute_jitter,
    compute_point_radii,
    describe_projection,
)
from ldaviz.figures.simplex.polygon import Polygon
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.tokens import Tokens

TETRAHEDRON = np.array(
    [[0, 0, 0], [1, 0, 0], [1 / 2, 3**0.5 / 2, 0], [1 / 2, 3**0.5 / 6, (2 / 3) ** 0.5]]
)
_FULL_SIZE_POINT_COUNT = 300  # more points are drawn smaller
_MAX_TOOLTIP_TOPICS = 4
_MAX_TOOLTIP_TOKENS = 24
_TOOLTIP_LINE = re.compile(r"\S.{0,34}\S*")  # about 36 characters, up to the end of a word
_MAX_CORNERS_WITH_DIAGONALS = 20
# Opaque, because a label can lie over any part of a rotating scene.
_SCENE_LABEL_STYLE: Spec = {"bgcolor": "#f3f3f6", "borderpad": 2, "font": {"color": "#222"}}
_PLANE = Size(400, 400)


def plot_mixtures(
    theta: Floats,
    labels: Labels,
    size: Size,
    docs: Sequence[int] | Ints,
    texts: Sequence[str] = (),
    clickable: bool = False,
) -> InteractiveFigure:
    """Plot `theta`, (D, K), whose rows are the documents `docs` with the excerpts `texts`."""
    doc_ids, n_topics = np.asarray(docs), theta.shape[1]
    corners = [format_topic_label(k, labels.get_topic_name(k)) for k in range(n_topics)]
    colours = list(map("#{:06x}".format, palette.compute_mixture_colours(theta).tolist()))
    scale = np.clip((_FULL_SIZE_POINT_COUNT / max(len(theta), 1)) ** 0.25, 0.5, 1)
    diameters = (2 * scale * compute_point_radii(_find_grid_cells(theta))).round(1)
    points: Spec = {
        "name": "documents",
        "mode": "markers",
        "marker": {"color": colours, "size": diameters, "opacity": 0.85, "line": {"width": 0}},
        **build_tooltips(_format_tooltips(theta, doc_ids, texts)),
    }
    if clickable:
        points["customdata"] = [f"doc={doc + 1}" for doc in doc_ids.tolist()]
    match n_topics:
        case 1 | 2:
            traces, layout = _build_segment(points, theta, doc_ids, corners)
            hint = "The height only keeps the dots apart."
        case 3:
            traces, layout = _build_ternary(points, theta, corners, size)
            hint = "Drag to zoom."
        case 4:
            traces, layout = _build_tetrahedron(points, theta, corners)
            hint = "Drag to rotate."
        case _:
            traces, layout = _build_projection(points, theta, corners)
            hint = describe_projection(n_topics)
    caption = f"Each dot is a document: {CORNER_EXPLANATION} {hint}"
    return build_interactive_figure(traces, layout, caption, size, revision=f"simplex-{n_topics}")


def describe_documents(corpus: Tokens, docs: Sequence[int] | Ints, labels: Labels) -> list[str]:
    """Return the first tokens of each of the documents `docs`, as plain text."""
    starts, lengths = corpus.offsets[docs].tolist(), corpus.lengths[docs].tolist()
    get_word = cache(labels.get_word)
    texts = []
    for start, length in zip(starts, lengths, strict=True):
        word_ids = corpus.words[start : start + min(length, _MAX_TOOLTIP_TOKENS)].tolist()
        ellipsis = " …" if length > _MAX_TOOLTIP_TOKENS else ""
        texts.append(" ".join(map(get_word, word_ids)) + ellipsis if length else "(empty)")
    return texts


def build_scene_labels(texts: Sequence[str], coordinates: Floats) -> list[Spec]:
    """Return annotations at 3-D `coordinates`. Unlike a text trace, they render emoji and tags."""
    return [
        {"text": text, "x": x, "y": y, "z": z, "showarrow": False} | _SCENE_LABEL_STYLE
        for text, (x, y, z) in zip(texts, coordinates.tolist(), strict=True)
    ]


def build_edge_trace(corners: Floats, pairs: Sequence[Sequence[int]], colour: str) -> Spec:
    """Return the edges between `pairs` of 2-D or 3-D `corners` as one trace."""
    breaks = np.full((len(pairs), 1, corners.shape[1]), np.nan)
    path = np.concatenate([corners[np.array(pairs)], breaks], axis=1).reshape(-1, corners.shape[1])
    is_3d = corners.shape[1] == 3
    return dict(zip("xyz", path.round(4).T, strict=False)) | {
        "type": "scatter3d" if is_3d else "scatter",
        "name": "edges",
        "mode": "lines",
        "line": {"color": colour, "width": 3 if is_3d else 1},
        "hoverinfo": "skip",
    }


def _find_grid_cells(theta: Floats) -> Floats:
    """Return a key for each row of `theta`, equal for points that coincide on screen."""
    if theta.shape[1] <= 2:  # jitter separates them
        return np.arange(len(theta), dtype=float)
    irrational_weights = np.sqrt(np.arange(theta.shape[1]) + np.pi)
    return np.asarray(((theta * 100).round() * irrational_weights).sum(axis=1))


def _format_tooltips(theta: Floats, docs: Ints, texts: Sequence[str]) -> list[str]:
    """Return each document's number, its largest topics and its excerpt, if there is one."""
    topic_ids = np.argsort(-theta, axis=1, kind="stable")[:, :_MAX_TOOLTIP_TOPICS]
    # Rounded, so that the cache serves thousands of documents, but never up to exactly 1.
    largest = np.take_along_axis(theta, topic_ids, axis=1)
    rounded = np.where(largest < 1, largest.round(2).clip(max=0.999), 1)
    tooltips = []
    for doc, ids, proportions in zip(
        docs.tolist(), topic_ids.tolist(), rounded.tolist(), strict=True
    ):
        entries = filter(None, map(_format_topic_proportion, ids, proportions, strict=True))
        tooltips.append(f"<b>Document {doc + 1}</b><br>{', '.join(entries)}")
    for index, text in enumerate(texts):
        tooltips[index] += "<br>" + "<br>".join(map(escape_label, _TOOLTIP_LINE.findall(text)))
    return tooltips


@lru_cache(maxsize=4096)
def _format_topic_proportion(topic_id: int, proportion: float) -> str:
    text = f"topic {topic_id + 1}: {format_short_percent(proportion)}"
    return escape_label(text) if proportion else ""


def _build_segment(
    points: Spec, theta: Floats, docs: Ints, corners: list[str]
) -> tuple[list[Spec], Spec]:
    trace = points | {"type": "scatter", "x": theta[:, -1], "y": compute_jitter(docs).round(3)}
    ends = {"tickvals": [0, 0.5, 1], "ticktext": [corners[0], "half each", corners[-1]]}
    if len(corners) == 1:
        ends = {"tickvals": [1], "ticktext": corners}
    x_axis = build_axis(range=[-0.1, 1.1], showline=True, **ends)
    return [trace], {"xaxis": x_axis, "yaxis": HIDDEN_AXIS | {"range": [-0.1, 1.1]}}


def _build_ternary(
    points: Spec, theta: Floats, corners: list[str], size: Size
) -> tuple[list[Spec], Spec]:
    # Plotly's a, b and c are top, left and right. This order matches the SVG simplex.
    topic_by_axis = {"a": 2, "b": 0, "c": 1}
    trace = points | {"type": "scatterternary", "cliponaxis": False}
    # The space for the titles is a fraction, not a margin, because the font grows with the screen.
    domain = {"x": [0.2, 0.8], "y": [64 / size.height, 1 - 48 / size.height]}
    ternary: Spec = {"sum": 1, "bgcolor": TRANSPARENT, "domain": domain}
    for axis, topic_id in topic_by_axis.items():
        trace[axis] = theta[:, topic_id]
        ternary[f"{axis}axis"] = {
            "title": {"text": corners[topic_id]},
            "gridcolor": GRID_COLOUR,
            "linecolor": palette.NEUTRAL,
            "tickfont": {"color": palette.get_topic_colour(topic_id)},
            "tickangle": 0,
            "ticks": "outside",
            "tickvals": [0.25, 0.5, 0.75],
        }
    return [trace], {"ternary": ternary, "margin": dict.fromkeys("lrtb", 0)}


def _build_tetrahedron(points: Spec, theta: Floats, corners: list[str]) -> tuple[list[Spec], Spec]:
    x, y, z = (theta @ TETRAHEDRON).round(4).T
    trace = points | {"type": "scatter3d", "x": x, "y": y, "z": z}
    edges = build_edge_trace(TETRAHEDRON, list(combinations(range(4), 2)), palette.NEUTRAL)
    centre = TETRAHEDRON.mean(axis=0)
    scene = {
        f"{name}axis": HIDDEN_AXIS | {"range": [middle - 0.8, middle + 0.8], "showspikes": False}
        for name, middle in zip("xyz", centre.tolist(), strict=True)
    } | {
        "aspectmode": "cube",
        "camera": {
            "eye": {"x": 0.88, "y": -0.72, "z": 0.42},
            "center": {"x": 0, "y": 0, "z": 0.04},
        },
        "annotations": build_scene_labels(corners, centre + 1.14 * (TETRAHEDRON - centre)),
    }
    return [trace, edges], {"scene": scene, "margin": dict.fromkeys("lrtb", 0)}


def _build_projection(points: Spec, theta: Floats, corners: list[str]) -> tuple[list[Spec], Spec]:
    n_topics = len(corners)
    polygon = Polygon(n_topics, _PLANE)
    x, y = polygon.to_coordinates(theta).round(2).T
    pairs = list(combinations(range(n_topics), 2))
    if n_topics > _MAX_CORNERS_WITH_DIAGONALS:
        pairs = [(k - 1, k) for k in range(n_topics)]
    edges = build_edge_trace(polygon.corners, pairs, palette.NEUTRAL)
    edges |= {"zorder": -1, "opacity": max(2 / n_topics, 0.12)}
    annotations = []
    for topic_id, (label_x, label_y) in enumerate(polygon.compute_label_coordinates().tolist()):
        colour = palette.get_topic_colour(topic_id)
        annotations.append(
            {"x": label_x, "y": label_y, "showarrow": False, "hovertext": corners[topic_id]}
            | {"text": f"<b>{topic_id + 1}</b>", "bgcolor": colour, "borderpad": 2}
            | {"font": {"color": palette.get_text_colour(colour)}}
        )
    layout = {
        "xaxis": HIDDEN_AXIS | {"range": [0, _PLANE.width]},
        "yaxis": HIDDEN_AXIS | {"range": [_PLANE.height, 0], "scaleanchor": "x"},
        "annotations": annotations,
    }
    return [points | {"type": "scatter", "x": x, "y": y}, edges], layout
