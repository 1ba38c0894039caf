"""The estimated topics and mixtures beside the true ones."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ldaviz.figures.corpus.documents import DocumentStyle, render_documents
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.simplex.mixtures import MAX_POINTS, Simplex, compute_logs
from ldaviz.figures.topics import grids
from ldaviz.glossary import link_term
from ldaviz.model.tokens import normalize_counts
from ldaviz.scenes.scene import Scene
from ldaviz.screens.recover import estimates
from ldaviz.screens.recover.convergence import Progress
from ldaviz.screens.recover.run import GibbsRun, Run
from ldaviz.screens.recover.snapshot import Snapshot
from ldaviz.screens.recover.view import RecoverView
from ldaviz.screens.shared import FULL_WIDTH
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.views import create_corner_picker, get_page_range
from ldaviz.server.cache import SizedTTLCache
from ldaviz.ui.page import Column, Page, Panel, Row

_MAX_STACKED_TOPICS = 5  # with more, the two heatmaps are side by side
_DOCUMENT_COUNT = 3
_GRIDS_WIDTH = 550


def build_truth_page(progress: Progress, view: RecoverView) -> Page:
    run, snapshot = progress.run, progress.snapshot
    panels = _Panels(run, snapshot, view)
    if estimates.has_grid_vocabulary(run.config.scene):
        draw_grids = partial(_DOCUMENT_GRIDS, run.config.scene)
        documents = Panel("documents", "Documents.", draw_grids, _GRIDS_WIDTH)
        bottom = Row(documents, progress.create_traces_panel(Size(440, 190)))
        layout = Column(*panels.create_topics(Size(FULL_WIDTH, 0)), bottom)
    elif snapshot.displayed_topic_count <= _MAX_STACKED_TOPICS:
        topics = Column(*panels.create_topics(Size(600, 135)), width=600)
        traces = progress.create_traces_panel(Size(390, 290))
        layout = Column(Row(topics, traces), panels.create_documents())
    else:
        layout = Column(Row(*panels.create_topics(Size(495, 300))), panels.create_documents())

    # These belong to other views, and appear here only if the link names them.
    optional_panels = [
        panels.create_simplex(Size(495, 380)),
        progress.create_held_out_panel(Size(640, 380)),
        progress.create_traces_panel(Size(495, 380)),
    ]
    requested = {*view.show, view.full} - {panel.name for panel in layout.iter_panels()}
    if extra := [panel for panel in optional_panels if panel.name in requested]:
        layout = Column(*layout.children, Row(*extra))

    description = (
        t"{link_term('gibbs-sampling', 'Gibbs sampling')} gets the words, K and the priors. It "
        t"gives each token "
        t"a random topic, then resamples each once per "
        t"{link_term('sweep', 'sweep')}."
        if isinstance(run, GibbsRun)
        else t"{link_term('variational-inference', 'Variational inference')} gets the words, K and "
        t"the priors. Each iteration updates the documents, then the topics."
    )
    return Page("Recover the topics", description, layout)


@dataclass(frozen=True)
class _Panels:
    run: Run
    snapshot: Snapshot
    view: RecoverView

    @cached_property
    def _corpus(self) -> LazyCorpus:
        return LazyCorpus(self.run.config.scene)

    def create_topics(self, size: Size) -> tuple[Panel, Panel]:
        config, snapshot = self.run.config, self.snapshot

        def draw_truth() -> Figure:
            return estimates.draw_true_topics(config, size)

        def draw_estimate() -> Figure:
            topic_ids = snapshot.topic_ids.tolist()
            return estimates.draw_estimated_topics(config, snapshot, topic_ids, size).with_caption(
                t"{link_term('total-variation', 'Total variation distance')} from the truth: "
                t"<b>{snapshot.distance:.2f}</b>. "
                t"{estimates.describe_merge(snapshot, config.scene, topic_ids)}"
            )

        title = "Estimated topics." if snapshot.sweep else "Random topics."
        return (
            Panel("truth", "True topics.", draw_truth, size.width, is_primary=True),
            Panel("heatmap", title, draw_estimate, size.width, is_primary=True),
        )

    def create_simplex(self, size: Size) -> Panel:
        snapshot, view, doc_count = self.snapshot, self.view, self.run.config.doc_count
        topic_count = snapshot.displayed_topic_count

        def draw_mixtures() -> Figure:
            docs = range(min(doc_count, MAX_POINTS))
            estimate = compute_logs(snapshot.align_theta(snapshot.estimate_theta(docs)))
            truth = np.full(estimate.shape, -np.inf)
            truth[:, : len(snapshot.true_phi)] = self._corpus.sample_log_theta(docs)
            simplex = Simplex(topic_count, self._corpus.labels, size, view.corner_indices)
            layers = [
                simplex.draw_hollow_points(truth),
                simplex.draw_points(estimate, clickable=True),
            ]
            if (doc := view.get_selected_index(doc_count)) is not None and doc in docs:
                layers += [
                    simplex.draw_connectors(estimate[[doc]], truth[[doc]]),
                    simplex.draw_selection(estimate[doc], doc),
                ]
            return simplex.build_figure(layers, "Each document’s θ: ● estimated, ○ true.")

        picker = create_corner_picker(topic_count, view) if view.corners else {}
        return Panel("simplex", "", draw_mixtures, size.width, controls=picker)

    def create_documents(self) -> Panel:
        snapshot, doc_count = self.snapshot, self.run.config.doc_count

        def render_rows() -> Figure:
            docs = get_page_range(self.view.get_document_index(doc_count), _DOCUMENT_COUNT)
            true_theta = self.run.true_theta[docs.start : docs.stop]
            theta = snapshot.align_theta(snapshot.estimate_theta(docs))
            rows = [
                row._replace(
                    bars={"true θ": true_theta[index], "estimate": theta[index]},
                    is_selected=row.doc == self.view.get_selected_index(doc_count),
                )
                for index, row in enumerate(
                    snapshot.align_documents(snapshot.slice_documents(docs))
                )
            ]
            qualifier = "current" if isinstance(self.run, GibbsRun) else "most probable"
            caption = f"Under each token is its {qualifier} topic."
            style = DocumentStyle(tokens_per_line=23)
            return render_documents(rows, self._corpus.labels, style, caption)

        return Panel("documents", "Documents.", render_rows)


def _draw_document_grids(scene: Scene) -> Figure:
    counts = LazyCorpus(scene).sample_documents(range(grids.DOCUMENT_COUNT)).counts().toarray()
    figure = grids.draw_document_grids(normalize_counts(counts), _GRIDS_WIDTH)
    return figure.with_caption("Each overlays a few bars. The fit sees only these.")


_DOCUMENT_GRIDS = SizedTTLCache(_draw_document_grids, lambda figure: 4 * len(figure.body))
