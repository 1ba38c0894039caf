"""The view Choose K: held-out likelihood, coherence against exclusivity, and the current fit."""

from ldaviz.analysis.model_figures import render_priors, render_score_table
from ldaviz.analysis.model_selection import TOPIC_COUNTS, SelectionSnapshot, list_topic_counts
from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.interactive.model_selection import (
    plot_coherence_exclusivity,
    plot_model_selection,
)
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.screens.your_data.tasks import TaskGraph
from ldaviz.screens.your_data.topics import create_stability_controls
from ldaviz.ui import controls
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_SIZE = Size(495, 530)


def build_page(graph: TaskGraph, model: LabeledTopicModel) -> Page:
    snapshot, toolbar = graph.get_value(graph.selection_task), {}
    if snapshot and snapshot.selection and snapshot.is_finished:
        best = snapshot.selection.best
        change = None if best == graph.view.topic_count else {"topics": best}
        toolbar = create_stability_controls(graph, model)
        toolbar["best"] = controls.Button("best", f"Use K = {best}", change)
    layout = Column(
        create_plain_panel("verdict", lambda: _render_verdict(snapshot, len(model.fit.lengths))),
        Row(
            Panel("scores", "Held-out likelihood.", lambda: _plot_scores(snapshot)),
            Panel("exclusivity", "", lambda: _plot_tradeoff(snapshot, len(model.names))),
        ),
    )
    current_fit = Column(
        Panel("priors", "Priors.", lambda: render_priors(model.fit), is_figure=False),
        Panel(
            "coherence", f"The fit with K = {len(model.names)}.", lambda: render_score_table(model)
        ),
    )
    description = (
        t"Real text has no true K. Choose one that predicts "
        t"{link_term('held-out', 'held-out words')} and reads well."
    )
    return Page("", description, layout, toolbar=toolbar, secondary_layout=current_fit)


def _render_verdict(snapshot: SelectionSnapshot | None, document_count: int) -> Figure:
    if snapshot is None:  # queued or failed, which the page's head reports
        return Figure("")
    verdict: Content = "Fitting each K to some documents, and scoring it on the others…"
    if (selection := snapshot.selection) and snapshot.is_finished:
        best = t"<b>K = {selection.best}</b>"
        verdict = {
            "clear": t"{best} predicts held-out words best.",
            "within_error": t"K = {selection.highest} scores best, but {best} is within its error.",
            "still_rising": t"The score still rises at {best}, the largest tried.",
        }[selection.verdict]
    if snapshot.document_count < document_count:
        verdict = (
            t"{verdict} This uses {snapshot.document_count:,} documents; all {document_count:,} "
            t"may support more topics."
        )
    return Figure(t'<p class="headline">{verdict}</p>')


def _plot_scores(snapshot: SelectionSnapshot | None) -> Figure:
    if not (snapshot and (selection := snapshot.selection)):
        return plot_model_selection(TOPIC_COUNTS, [], [], [], _SIZE)
    table = selection.table
    return plot_model_selection(
        table.k.tolist() if snapshot.is_finished else list_topic_counts(snapshot.document_count),
        table.training_score,
        table.score,
        selection.margins,
        _SIZE,
        chosen=selection.best if snapshot.is_finished else None,
    )


def _plot_tradeoff(snapshot: SelectionSnapshot | None, topic_count: int) -> Figure:
    coherence, exclusivity = {}, {}
    if snapshot and (selection := snapshot.selection):
        coherence, exclusivity = selection.coherence, selection.exclusivity
    topic_counts = [k for k in coherence if k > 1]  # one topic is trivially exclusive
    figure = plot_coherence_exclusivity(
        [coherence[k] for k in topic_counts],
        [exclusivity[k] for k in topic_counts],
        list(map(str, topic_counts)),
        _SIZE,
        selected=topic_counts.index(topic_count) if topic_count in topic_counts else None,
    )
    return figure.with_caption(
        t"<b>{link_term('coherence', 'Coherence')} against {link_term('exclusivity')}.</b> Each "
        t"point is a K, averaged over its topics. Higher is better on both axes."
    )
