"""Figures of estimated topics, labelled by the true topics that they resemble."""

from collections.abc import Sequence

import numpy as np

from ldaviz.figures import svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels
from ldaviz.figures.topics.grids import draw_topic_grids
from ldaviz.figures.topics.heatmap import draw_heatmap
from ldaviz.model.arrays import Floats
from ldaviz.model.matching import TopicRole
from ldaviz.scenes.presets import PRESETS
from ldaviz.scenes.scene import Scene
from ldaviz.screens.recover.run import RunConfig
from ldaviz.screens.recover.snapshot import Snapshot
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.server.cache import SizedTTLCache

_MAX_NAME_WIDTH = 150


def has_grid_vocabulary(scene: Scene) -> bool:
    """Return whether the words are the pixels of the bars scene."""
    return scene.vocabulary == PRESETS["bars"].scene.vocabulary


def draw_estimated_topics(
    config: RunConfig, snapshot: Snapshot, topic_ids: Sequence[int], size: Size
) -> Figure:
    """Draw the topics under `topic_ids`, with the same columns as `draw_true_topics`."""
    if has_grid_vocabulary(config.scene):
        return draw_topic_grids(snapshot.phi, topic_ids, snapshot.displayed_topic_count, size.width)
    names = [""] * snapshot.displayed_topic_count
    for topic_id, role in zip(topic_ids, snapshot.roles, strict=True):
        names[topic_id] = _format_role(role, config.scene)
    return _draw_aligned_heatmap(
        config.scene, snapshot.phi, snapshot.true_phi, topic_ids, names, size
    )


def draw_true_topics(config: RunConfig, size: Size) -> Figure:
    return _TRUE_TOPICS((config.scene, max(config.n_topics, config.scene.n_topics), size))


def describe_merge(snapshot: Snapshot, scene: Scene, topic_ids: Sequence[int]) -> str:
    """Return a sentence on the first topic that merges several true topics, if any does."""
    for topic_id, role in sorted(zip(topic_ids, snapshot.roles, strict=True)):
        if role.kind == "merged":
            names = " and ".join(_list_names(role.true_topics, scene))
            return f"Topic {topic_id + 1} merges the true topics {names}."
    return ""


def _draw_true_topics(key: tuple[Scene, int, Size]) -> Figure:
    scene, slot_count, size = key
    phi = LazyCorpus(scene).sampler.phi
    if has_grid_vocabulary(scene):
        figure = draw_topic_grids(phi, range(len(phi)), slot_count, size.width)
    else:
        figure = _draw_aligned_heatmap(scene, phi, phi, range(len(phi)), scene.topic_names, size)
    return figure.with_caption("The darker a cell, the more probable its word.")


_TRUE_TOPICS = SizedTTLCache(_draw_true_topics, lambda figure: 4 * len(figure.body))


def _draw_aligned_heatmap(
    scene: Scene,
    phi: Floats,
    true_phi: Floats,
    topic_ids: Sequence[int],
    names: Sequence[str],
    size: Size,
) -> Figure:
    order = np.argsort(topic_ids)
    return draw_heatmap(
        phi[order],
        Labels(scene.vocabulary, names, scene.word_order),
        size,
        sorted(topic_ids),
        columns_from=true_phi,
        show_legend=False,
        name_width=_measure_roles(scene),
    )


def _measure_roles(scene: Scene) -> float:
    """Return the width of the widest possible role, so that columns stay fixed during Play."""
    names = _list_names(range(scene.n_topics), scene)
    widest = sorted(range(len(names)), key=lambda k: svg.measure_text(names[k]))[-2:]
    roles = TopicRole("spare", (widest[-1],)), TopicRole("merged", tuple(widest))
    width = max(svg.measure_text(_format_role(role, scene)) for role in roles)
    return min(width + 1, _MAX_NAME_WIDTH)


def _format_role(role: TopicRole, scene: Scene) -> str:
    match role.kind, _list_names(role.true_topics, scene):
        case "one", [name]:
            return f"like {name}"
        case "spare", [name]:
            return f"part of {name}"
        case "merged", [first, second]:
            return f"{first} + {second}"
        case "merged", names:
            return f"{len(names)} mixed"
        case _:
            return ""


def _list_names(topic_ids: Sequence[int], scene: Scene) -> list[str]:
    labels = Labels((), scene.topic_names)
    return [labels.get_topic_name(topic_id) or str(topic_id + 1) for topic_id in topic_ids]
