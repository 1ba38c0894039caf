"""The SVG and HTML panels of the model pages, and their layout for each model and tab."""

from dataclasses import replace
from functools import partial

from ldaviz.figures.corpus.documents import DocumentStyle
from ldaviz.figures.corpus.lengths import draw_length_histogram
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.process import render_model_summary
from ldaviz.figures.labels import format_count
from ldaviz.figures.simplex.mixtures import MAX_POINTS
from ldaviz.figures.topics.heatmap import draw_heatmap
from ldaviz.markup import Content, join_html
from ldaviz.notation import mark_symbols
from ldaviz.scenes.scene import Scene
from ldaviz.screens.models.view import ModelView
from ldaviz.screens.models.weight_editor import create_table_panels
from ldaviz.screens.shared import FULL_WIDTH, panels
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.views import create_corner_picker, get_page_range
from ldaviz.ui.controls import Menu, Pager, Toggle
from ldaviz.ui.page import Column, Pair, Panel, Row, Stack, create_plain_panel

_NEW_VARIABLES = frozendict({1: "words", 2: "lengths", 3: "theta", 4: "phi"})  # by model
_MAX_COMPACT_TOPICS = 4  # with more, the heatmap needs a column of its own
_HALF_WIDTH = 495
_TABLE_LABELS = frozendict(phi=t"φ", theta=t"θ", words=t"the vocabulary", upload=t"the upload")


class ModelLayouts:
    """Builds the layouts of one scene. The model's new variable gets the largest panel."""

    def __init__(self, scene: Scene, view: ModelView) -> None:
        self.scene, self.view, self.corpus = scene, view, LazyCorpus(scene)

    def build_overview(self) -> Stack:
        model, is_compact = self.scene.model, self.scene.n_topics <= _MAX_COMPACT_TOPICS
        simplex, heatmap, lengths = self._create_simplex, self._create_heatmap, self._create_lengths
        if model == 1:
            figures = Row(simplex(Size(450, 290), is_primary=True), heatmap(Size(540, 290)))
        elif model == 2 and is_compact:
            side = Column(simplex(Size(460, 150)), heatmap(Size(460, 140)), width=460)
            figures = Row(lengths(Size(530, 330), is_primary=True), side)
        elif model == 2:
            side_panels = simplex(Size(240, 270)), heatmap(Size(280, 290))
            figures = Row(lengths(Size(450, 310), is_primary=True), *side_panels)
        elif model == 3:
            figures = Row(simplex(Size(530, 325), is_primary=True), heatmap(Size(460, 305)))
        else:
            figures = Row(heatmap(Size(650, 325), is_primary=True), simplex(Size(340, 305)))
        fixed = self.corpus.sampler.config.fixed_variables
        summary = partial(render_model_summary, fixed, _NEW_VARIABLES[model])
        return Column(
            create_plain_panel("process", summary), figures, self.create_documents_panel()
        )

    def build_frequencies(self) -> Stack:
        size = Size(_HALF_WIDTH, min(110 + 20 * self.scene.n_topics, 340))
        title = t"Empirical frequencies, n<sub>kv</sub> / n<sub>k</sub>."
        empirical = Panel("drawn", title, partial(self._draw_frequencies, size), _HALF_WIDTH)
        return Column(
            Row(self._create_heatmap(size), empirical),
            self._create_lengths(Size(FULL_WIDTH, 160)),
            self.create_documents_panel(),
        )

    def build_editor(self) -> Stack:
        size = Size(FULL_WIDTH, min(90 + 36 * self.scene.n_topics, 460))
        tables = create_table_panels(self.scene)
        return Column(*tables, self._create_heatmap(size), self.create_documents_panel())

    def build_comparison(self, pinned_scene: Scene) -> Stack:
        """Return each figure of `pinned_scene` beside that of the current scene."""
        pinned = ModelLayouts(pinned_scene, self.view)
        size = Size(_HALF_WIDTH, 250)
        topic_count = max(self.scene.n_topics, pinned_scene.n_topics)
        heatmap_size = Size(_HALF_WIDTH, min(130 + 15 * topic_count, 340))
        pairs = [
            (pinned._create_simplex(size), self._create_simplex(size)),
            (pinned._create_heatmap(heatmap_size), self._create_heatmap(heatmap_size)),
        ]
        if self.scene.model == 4:
            pairs.reverse()
        if self.scene.model == 2:
            pairs.insert(0, (pinned._create_lengths(size), self._create_lengths(size)))

        def mark_pinned(panel: Panel, title: Content) -> Panel:
            return replace(panel, name=f"pinned-{panel.name}", title=title, scene=pinned_scene)

        rows: list[Panel | Stack] = [
            Pair(mark_pinned(before, t"📌 Pinned."), replace(now, title="Now."))
            for before, now in pairs
        ]
        if self.view.doc:  # a click on a pinned dot leads to the document of the pinned scene
            document = replace(pinned.create_documents_panel(page_size=1), controls={})
            rows.append(mark_pinned(document, "📌 Pinned document."))
        changes = _describe_changes(pinned_scene, self.scene)
        return Column(
            panels.create_text_panel("changes", changes, is_primary=True),
            *rows,
            self.create_documents_panel(page_size=1 if self.view.doc else 3),
        )

    def create_documents_panel(self, page_size: int = 3) -> Panel:
        view, document_count = self.view, self.scene.docs
        include_empirical = view.tab == "drawn" or self.scene.model == 1
        tokens_per_line = None if view.show_all_tokens else 24 if include_empirical else 25
        style = DocumentStyle(view.show_topics, view.group_by_topic, tokens_per_line)
        doc = view.get_document_index(document_count)
        options = Menu(
            "Show",
            Toggle("marks", "Topic assignments", view.show_topics),
            Toggle("grouped", "Group by topic", view.group_by_topic),
            Toggle("whole", "All tokens", view.show_all_tokens),
        )
        draw = partial(
            panels.draw_documents,
            self.corpus,
            get_page_range(doc, page_size),
            style,
            view.get_selected_index(document_count),
            include_empirical=include_empirical,
        )
        controls = {"marks": options, "doc": Pager("doc", doc, document_count, page_size)}
        return Panel("documents", "Documents.", draw, controls=controls)

    def _create_simplex(self, size: Size, is_primary: bool = False) -> Panel:
        scene, view = self.scene, self.view

        def draw_simplex() -> Figure:
            selected = view.get_selected_index(scene.docs)
            figure = panels.draw_mixtures(
                self.corpus, size, view.corner_indices, selected, clickable=True
            )
            if scene.model == 3 and scene.n_topics in (2, 3):  # the model that introduces α
                return figure.with_caption(t"{figure.caption} Purple is the prior’s density.")
            return figure

        title = t"Proportions n<sub>dk</sub> / N<sub>d</sub>."
        if scene.draws_theta:
            title = t"Mixtures θ<sub>d</sub>."
        controls = create_corner_picker(scene.n_topics, view)
        return Panel("simplex", title, draw_simplex, size.width, is_primary, controls)

    def _create_heatmap(self, size: Size, is_primary: bool = False) -> Panel:
        draw = partial(panels.draw_topics, self.corpus, size)
        return Panel("heatmap", t"Topics φ<sub>k</sub>.", draw, size.width, is_primary)

    def _create_lengths(self, size: Size, is_primary: bool = False) -> Panel:
        xi = self.scene.xi if self.scene.draws_lengths else None

        def draw_histogram() -> Figure:
            return draw_length_histogram(self.corpus.lengths, xi, size)

        return Panel("lengths", t"Lengths N<sub>d</sub>.", draw_histogram, size.width, is_primary)

    def _draw_frequencies(self, size: Size) -> Figure:
        documents = self.corpus.sample_documents(range(MAX_POINTS))
        subset = "the first " if self.scene.docs > MAX_POINTS else ""
        figure = draw_heatmap(
            documents.word_shares(), self.corpus.labels, size, columns_from=documents.phi
        )
        return figure.with_caption(
            t"How often topic k drew word v in {subset}"
            t"{format_count(len(documents.lengths), 'document')}. They converge to φ as the "
            t"topic’s tokens grow in number."
        )


def _describe_changes(pinned: Scene, scene: Scene) -> Content:
    changes = []
    for name, value in scene.diff_from(pinned).items():
        if name in _TABLE_LABELS:
            changes.append(t"{_TABLE_LABELS[name]} has changed")
        elif scene.get_parameters()[name].flag:
            symbol = mark_symbols(scene.get_symbol(name))
            changes.append(t"{symbol} was <b>{pinned.format_value(name)}</b>, now <b>{value}</b>")
    return t"📌 {join_html(changes, '; ') or 'Move a slider to compare'}."
