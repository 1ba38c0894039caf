"""The start page: what a topic is, and what LDA assumes about documents."""

from dataclasses import dataclass

from ldaviz.figures.corpus.documents import DocumentStyle
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.topics.top_words import render_top_words
from ldaviz.glossary import link_term
from ldaviz.lessons.library import INTRO_LESSON_NAME
from ldaviz.markup import Content
from ldaviz.scenes.link import join_link
from ldaviz.screens.models import MODEL_SCREENS
from ldaviz.screens.shared import panels
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.views import (
    DocumentsView,
    describe_single_topic,
    get_page_range,
    list_scene_sliders,
)
from ldaviz.screens.start.symbols import render_symbols
from ldaviz.ui.controls import Link
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel
from ldaviz.ui.screen import PAGE_SCOPED_PARAMETERS, Screen

_RANDOM_VARIABLES = ("Random words", "and lengths", "and mixtures", "and topics")
_MAX_TOPICS_WITH_LONG_LISTS = 10


@dataclass(frozen=True)
class Start(Screen):
    path = ""
    name = "Start"
    view_type = DocumentsView
    model = 3

    view: DocumentsView

    def get_slider_names(self) -> list[str]:
        return list_scene_sliders(self.scene)

    def get_primary_slider_names(self) -> list[str]:
        return ["k", "alpha"]

    def build_page(self) -> Page:
        scene, view, corpus = self.scene, self.view, LazyCorpus(self.scene)
        doc, selected = view.get_document_index(scene.docs), view.get_selected_index(scene.docs)
        word_count = 6 if scene.n_topics <= _MAX_TOPICS_WITH_LONG_LISTS else 4
        topics = Panel(
            "topics",
            "Topics.",
            lambda: render_top_words(corpus.sampler.phi, corpus.labels, word_count),
            430,
        )
        simplex = Panel(
            "simplex",
            t"Mixtures, on the {link_term('simplex')}.",
            lambda: panels.draw_mixtures(
                corpus, Size(560, 352), view.corner_indices, selected, clickable=True
            ),
            560,
            is_primary=True,
        )
        documents = Panel(
            "documents",
            "Documents, each beside its mixture θ.",
            lambda: panels.draw_documents(
                corpus, get_page_range(doc, 3), DocumentStyle(), selected
            ),
        )
        lesson_link = join_link("", {"lesson": INTRO_LESSON_NAME, **self.get_client_params()})
        return Page(
            "How LDA writes a document",
            self._describe_model(),
            Column(Row(topics, simplex), documents),
            tabs={
                "lesson": Link(
                    "Take the 15-minute lesson ›", lesson_link, {"class": "primary-action"}
                )
            },
            warning=describe_single_topic(scene),
            secondary_layout=Column(
                create_plain_panel("models", self._render_model_links),
                Panel("notation", "Notation.", lambda: render_symbols(corpus, doc)),
            ),
        )

    def _describe_model(self) -> Content:
        has_default_words = not (self.scene.words or self.scene.table)
        return (
            t"A {link_term('topic')} gives every word a probability, so topics can share "
            t"words{'; our words are emoji' if has_default_words else ''}. "
            t"{link_term('lda', 'Latent Dirichlet allocation')} (LDA) treats each document as a "
            t"mixture of topics. <b>Drag α</b> to change the mixtures."
        )

    def _render_model_links(self) -> Figure:
        params = {
            name: value
            for name, value in self.get_params().items()
            if name not in PAGE_SCOPED_PARAMETERS
        }
        links = (
            Link(t"<b>Model {screen.model}</b> {label}", join_link(screen.path, params))
            for screen, label in zip(MODEL_SCREENS, _RANDOM_VARIABLES, strict=True)
        )
        return Figure(t'<nav class="model-links" aria-label="Models">{links}</nav>')
