"""The view Compare: topic prevalence over time or across groups."""

from ldaviz.analysis.grouping import POSITION_COLUMN, Comparison, GroupedMetadata
from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.fitted.passages import truncate_text
from ldaviz.figures.fitted.prevalence import compute_axis_limit, render_prevalence_sparklines
from ldaviz.figures.interactive.prevalence import plot_prevalence
from ldaviz.figures.labels import format_count
from ldaviz.glossary import link_term
from ldaviz.screens.shared import FULL_WIDTH
from ldaviz.screens.your_data.tasks import TaskGraph
from ldaviz.screens.your_data.topics import MIN_STABILITY, list_linked_topics
from ldaviz.screens.your_data.view import NO_CLUSTERS
from ldaviz.ui import controls
from ldaviz.ui.page import Column, Controls, Page, Panel, Row, create_plain_panel

_MAX_SIDE_SPARKLINES = 10
_MAX_OPTION_LENGTH = 40


def build_page(graph: TaskGraph, model: LabeledTopicModel) -> Page | None:
    metadata, run = graph.get_result(graph.metadata_task), graph.get_run(graph.comparison_task)
    if not (metadata and run and run.is_done):
        return None
    description = (
        t"The fit saw only words. Does a topic’s {link_term('prevalence')} differ by group?"
    )
    comparison = run.value
    toolbar = _create_selects(metadata, graph.view.by, comparison)
    if comparison is None:
        message = Figure(t"<p>A comparison needs two or more groups of documents with words.</p>")
        layout = Column(create_plain_panel("comparison", lambda: message))
        return Page("", description, layout, toolbar=toolbar)

    k, (groups, estimate) = model.find_topic(graph.view.open_topic), comparison
    is_side_by_side = len(model.names) <= _MAX_SIDE_SPARKLINES
    size = Size(615, 440) if is_side_by_side else Size(FULL_WIDTH, 350)
    selected = Panel(
        "comparison",
        t"{model.get_topic(k).render_label()}.",
        lambda: _plot_topic(model, k, comparison, size),
        width=13,
        is_primary=True,
    )
    overview = Panel(
        "topics",
        "All topics.",
        lambda: render_prevalence_sparklines(
            list_linked_topics(model, "compare"),
            model.display_order,
            estimate.prevalence,
            groups,
            model.topic_ids[k],
        ),
        width=8,
    )
    layout = Column(Row(overview, selected)) if is_side_by_side else Column(selected, overview)
    return Page("", description, layout, toolbar=toolbar)


def _create_selects(metadata: GroupedMetadata, by: str, comparison: Comparison | None) -> Controls:
    selects, by = {}, metadata.select_column(by)
    if metadata.groupings:
        options = {label: _format_option(label) for label in metadata.groupings}
        selects["by"] = controls.Select("by", "Compare by", options, by)
    if comparison:
        cluster = comparison.estimate.cluster_column
        if labels := metadata.cluster_columns:
            options = {NO_CLUSTERS: "no column"} | {
                label: _format_option(label) for label in labels
            }
            selected = NO_CLUSTERS if cluster is None else str(cluster)
            selects["cluster"] = controls.Select("cluster", "Cluster by", options, selected)
    return selects


def _format_option(label: str) -> str:
    is_position = label == POSITION_COLUMN
    return "position in the file" if is_position else truncate_text(label, _MAX_OPTION_LENGTH)


def _plot_topic(model: LabeledTopicModel, k: int, comparison: Comparison, size: Size) -> Figure:
    prevalence = comparison.estimate.prevalence
    y_max = compute_axis_limit(prevalence.mean, prevalence.high)
    figure = plot_prevalence(
        [model.get_topic(k)],
        prevalence.mean[:, [k]],
        prevalence.low[:, [k]],
        prevalence.high[:, [k]],
        comparison.groups,
        size,
        overall=prevalence.overall[[k]],
        document_counts=prevalence.document_counts,
        y_max=y_max,
    )
    caption = t"{figure.caption} {comparison.estimate.describe_intervals()}"
    if (prevalence.high[:, k] > y_max).any():
        caption += t" The axis cuts them off at {y_max:.0%}."
    if model.stability is not None and model.stability[k] < MIN_STABILITY:
        caption += t" <b>Unstable topic: refits differ from it.</b>"
    if excluded_count := len(model.fit.lengths) - int(prevalence.document_counts.sum()):
        caption += (
            t" It excludes {format_count(excluded_count, 'document')} with no value or words."
        )
    return figure.with_caption(caption)
