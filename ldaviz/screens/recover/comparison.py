"""Two runs on the same corpus: do they differ only in their labels?"""

from functools import partial

import numpy as np

from ldaviz.figures.corpus.documents import DocumentStyle, render_documents
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.inference.topic_cards import TopicCard, render_topic_cards
from ldaviz.figures.inference.traces import TracePlot
from ldaviz.glossary import link_term
from ldaviz.model.evaluation.mixing_weights import estimate_mixing_weights
from ldaviz.model.matching import match_topics, topic_errors
from ldaviz.scenes.scene import MAX_K
from ldaviz.screens.recover import estimates
from ldaviz.screens.recover.convergence import Progress, truncate_trace
from ldaviz.screens.recover.run import GibbsRun, RunConfig
from ldaviz.screens.recover.view import RecoverView
from ldaviz.screens.shared import FULL_WIDTH
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.playback import render_verdict
from ldaviz.ui.controls import Toggle
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_MAX_EQUIVALENT_DISTANCE = 0.25  # total variation between matched topics
_MAX_TOPICS_BESIDE_TRACES = 6
_FULL_SIZE = Size(FULL_WIDTH, 200)


def build_comparison_page(first: Progress, second: Progress, view: RecoverView) -> Page:
    config, named = first.run.config, {"A": first, "B": second}
    topics = [Panel("truth", "True topics.", partial(_render_true_topics, config))]
    for name, progress in named.items():
        topics.append(
            Panel(f"topics-{name}", f"Run {name}.", partial(_render_topics, name, progress))
        )
        if f"documents-{name}" in (*view.show, view.full):
            topics.append(Panel(f"documents-{name}", "", partial(_render_documents, progress)))
    traces = Panel("traces", "New documents.", partial(_draw_traces, first, second), 390)
    verdict = create_plain_panel(
        "verdict", partial(_render_verdict, first, second), is_primary=True
    )
    is_compact = first.snapshot.displayed_topic_count <= _MAX_TOPICS_BESIDE_TRACES
    return Page(
        "Run it twice",
        t"Two runs on the same documents may find the same topics under other numbers, which is "
        t"{link_term('label-switching', 'label switching')}. Or one may get stuck.",
        Column(verdict, Row(Column(*topics, width=600), traces))
        if is_compact
        else Column(verdict, *topics),
        toolbar={
            "good_start": Toggle("good_start", "Start B from anchor words", view.uses_anchors)
        },
        secondary_layout=None if is_compact else Column(traces),
    )


def _uses_cards(config: RunConfig) -> bool:
    return config.scene.n_topics <= MAX_K and not estimates.has_grid_vocabulary(config.scene)


def _render_true_topics(config: RunConfig) -> Figure:
    if not _uses_cards(config):
        return estimates.draw_true_topics(config, _FULL_SIZE)
    corpus = LazyCorpus(config.scene)
    phi, names = corpus.sampler.phi, config.scene.topic_names
    cards = list(map(TopicCard, names, phi, np.eye(len(phi)), strict=True))
    return render_topic_cards(cards, corpus.labels).with_caption("Their most probable words.")


def _render_topics(name: str, progress: Progress) -> Figure:
    """Render a run's topics under its own numbers."""
    config, snapshot = progress.run.config, progress.snapshot
    if _uses_cards(config):
        weights = estimate_mixing_weights(snapshot.phi, snapshot.true_phi)
        cards = [
            TopicCard(f"{name}{k + 1}", snapshot.phi[k], weights[k], snapshot.roles[k].kind)
            for k in np.argsort(snapshot.topic_ids).tolist()
        ]
        figure = render_topic_cards(cards, LazyCorpus(config.scene).labels)
    else:
        topic_ids = range(len(snapshot.phi))
        figure = estimates.draw_estimated_topics(config, snapshot, topic_ids, _FULL_SIZE)
    method = "Gibbs sampling" if isinstance(progress.run, GibbsRun) else "Variational"
    start = "anchor words" if config.uses_anchors else "a random start"
    legend = (
        " Each bar shows the true topics inside." if name == "A" and _uses_cards(config) else ""
    )
    return figure.with_caption(f"{method} from {start}.{legend}")


def _render_documents(progress: Progress) -> Figure:
    labels = LazyCorpus(progress.run.config.scene).labels
    rows = progress.snapshot.slice_documents(range(2))
    return render_documents(rows, labels, DocumentStyle(tokens_per_line=13))


def _draw_traces(first: Progress, second: Progress) -> Figure:
    plot = TracePlot(
        [truncate_trace(p.run.held_out_scores, p.snapshot.sweep) for p in (first, second)],
        first.run.get_play_end(first.snapshot.sweep),
        "sweep" if isinstance(second.run, GibbsRun) else "sweep or iteration",
        "held-out log-likelihood per token",
        names=("A", "B"),
        true_score=first.run.true_score,
    )
    return plot.build_figure(Size(390, 380)).with_caption("How well each run predicts them.")


def _render_verdict(first: Progress, second: Progress) -> Figure:
    a, b = first.snapshot, second.snapshot
    if not a.sweep:
        return render_verdict("Press Play, and compare what the runs find.")
    if topic_errors(b.phi, a.phi).max() > _MAX_EQUIVALENT_DISTANCE:
        return render_verdict(
            t"<b>Different topics</b>, however they are numbered. Distance from the truth: "
            t"A {a.distance:.2f}, B {b.distance:.2f}."
        )
    matches = match_topics(a.phi, b.phi)
    if not len(switched := np.flatnonzero(matches != np.arange(len(matches)))):
        return render_verdict(t"<b>Much the same topics</b>, under the same numbers.")
    topic = int(switched[0])
    return render_verdict(
        t"<b>Much the same topics</b>, under other numbers: A{topic + 1} is B{matches[topic] + 1}."
    )
