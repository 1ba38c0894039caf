"""The view Simulate: observed documents beside those that the fitted model generates."""

import numpy as np

from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.figures.corpus.documents import render_proportion_bar, slice_documents
from ldaviz.figures.figure import Figure
from ldaviz.figures.fitted.passages import Highlight, render_passage, truncate_text
from ldaviz.glossary import link_term
from ldaviz.markup import Content, join_html
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.corpus import Corpus
from ldaviz.screens.your_data.tasks import SIMULATED_PAGE_SIZE, TaskGraph
from ldaviz.ui import controls
from ldaviz.ui.page import Column, Page, Panel, Row

_EXCERPT_LENGTH, _MAX_SIMULATED_TOKENS = 150, 16


def build_page(graph: TaskGraph, model: LabeledTopicModel) -> Page | None:
    if not (corpus := graph.get_result(graph.simulation_task)):
        return None
    docs, document_count = graph.get_simulated_documents(), len(model.fit.lengths)
    doc = graph.view.get_document_index(document_count)
    panels = Row(
        Panel("originals", "Observed documents.", lambda: _render_observed(model, docs)),
        Panel("look-alikes", "Simulated documents.", lambda: _render_simulated(model, corpus)),
    )
    return Page(
        "",
        t"The fitted model generates a {link_term('bag-of-words', 'bag of words')}: plausible "
        t"words, in no order.",
        Column(panels),
        toolbar={"doc": controls.Pager("doc", doc, document_count, SIMULATED_PAGE_SIZE)},
    )


def _render_observed(model: LabeledTopicModel, docs: range) -> Figure:
    rows = []
    for doc in docs:
        head = model.documents.texts[doc][: 2 * _EXCERPT_LENGTH]
        text = truncate_text(" ".join(head.split()), _EXCERPT_LENGTH)
        highlights = [
            Highlight.for_topic(span.start, span.end, topic_id)
            for span, topic_id in model.assign_tokens(doc, text)
        ]
        rows.append(_render_row(model, model.fit.theta[doc], render_passage(text, highlights)))
    return Figure(join_html(rows), "The bar is the estimated θ.")


def _render_simulated(model: LabeledTopicModel, corpus: Corpus) -> Figure:
    rows = []
    for row in slice_documents(corpus, corpus.topics, range(len(corpus.lengths))):
        words = [corpus.vocabulary[word_id] for word_id in row.words[:_MAX_SIMULATED_TOKENS]]
        highlights, start = [], 0
        for word, k in zip(words, row.topics, strict=False):
            highlights.append(Highlight.for_topic(start, start + len(word), model.topic_ids[k]))
            start += len(word) + 1
        if omitted_count := len(row.words) - len(words):
            words.append(f"+{omitted_count:,}")
        passage = render_passage(" ".join(words) or "empty", highlights)
        rows.append(_render_row(model, corpus.theta[row.doc], passage))
    return Figure(join_html(rows), "Each draws a new θ, then its words.")


def _render_row(model: LabeledTopicModel, theta: Floats, passage: Content) -> Content:
    theta_by_id = np.bincount(model.topic_ids, theta).astype(np.float64)
    return t'<div class="mixture-passage">{render_proportion_bar(theta_by_id)}{passage}</div>'
