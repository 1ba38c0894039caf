"""The view Documents: a search, one document with its posterior θ, and a box for a new one."""

import math
import re

import numpy as np

from ldaviz.analysis.documents import Classification, SearchResult, normalize_for_search
from ldaviz.analysis.topic_model import LabeledTopicModel, format_heading
from ldaviz.figures.figure import Figure
from ldaviz.figures.fitted.passages import (
    SEARCH_MATCH,
    UNKNOWN_WORD,
    Excerpt,
    Highlight,
    render_excerpts,
    render_highlighted_text,
    render_passage,
    truncate_text,
)
from ldaviz.figures.fitted.word_bars import render_topic_proportions
from ldaviz.figures.labels import format_count
from ldaviz.formats.read.documents import Documents
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.model.arrays import Floats
from ldaviz.screens.shared.views import get_page_range
from ldaviz.screens.your_data.tasks import TaskGraph
from ldaviz.screens.your_data.topics import list_linked_topics, render_document_action
from ldaviz.ui import controls
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_PAGE_SIZE, _EXCERPT_LENGTH, _MATCH_CONTEXT_LENGTH = 5, 65, 25
_CHUNK_LENGTH, _MAX_BREAK_DISTANCE = 5000, 100  # in characters
_MAX_SCANNED_LENGTH = 200_000
_MAX_LABEL_LENGTH, _MAX_CELL_LENGTH, _MAX_CELL_COUNT = 60, 200, 30


def build_page(graph: TaskGraph, model: LabeledTopicModel) -> Page:
    view, matches = graph.view, graph.get_result(graph.search_task)
    doc, document_count = graph.get_open_document(), len(model.documents.lengths)
    search_attributes = {"placeholder": "Search", "aria-label": "Search", "autocomplete": "off"}
    list_controls: dict[str, Content] = {
        "search": controls.TextInput("search", "", view.search, search_attributes)
    }
    listed: list[int] = []
    if not view.search:
        listed = [index for index in get_page_range(doc, _PAGE_SIZE) if index < document_count]
        list_controls["pager"] = controls.Pager("doc", doc, document_count, _PAGE_SIZE)
    elif matches and len(matches.docs):
        rank = min(view.rank, len(matches.docs)) - 1
        ranks = get_page_range(rank, _PAGE_SIZE)
        listed = matches.docs[ranks.start : ranks.stop].tolist()
        list_controls["pager"] = controls.Pager("rank", rank, len(matches.docs), _PAGE_SIZE)

    if view.shows_new_text:
        classification, selected = graph.get_result(graph.classification_task), None
        details = Panel(
            "document",
            "New document.",
            lambda: _render_classification(model, view.new_text, classification),
            width=3,
        )
    else:
        details, selected = _create_document_panel(graph, model, doc), doc
    sidebar = [
        Panel(
            "documents",
            "",
            lambda: _render_list(model.documents, listed, selected, view.search),
            controls=list_controls,
            is_figure=False,
        )
    ]
    if view.is_control_visible("new_text"):
        sidebar.append(
            create_plain_panel("new-document", lambda: _render_new_text_box(view.new_text))
        )
    summary = create_plain_panel(
        "word", lambda: _render_search_summary(model, view.search, matches)
    )
    return Page(
        "",
        t"A document has a {link_term('mixture')} θ, and each token comes from one topic.",
        Column(*([summary] if view.search else []), Row(Column(*sidebar, width=2), details)),
    )


def _render_new_text_box(text: str) -> Figure:
    attributes = {
        "rows": "2",
        "placeholder": "Type or paste a new document",
        "aria-label": "A new document",
    }
    box = controls.TextArea("new_text", "", text, attributes)
    button = controls.Button("classify", "Classify", {"doc": 0, "search": ""})
    return Figure(t'<div class="new-document">{box}{button}</div>')


def _render_classification(
    model: LabeledTopicModel, text: str, result: Classification | None
) -> Figure:
    if result is None:
        return Figure(render_passage(text, []), "It is classified once the fit has finished.")
    known, unknown = result.known_spans, result.unknown_spans
    word_ids = np.array([span.word_id for span in known], np.int64)
    topics = model.summary.assign_topics(result.theta, word_ids).tolist()
    highlights = [Highlight(span.start, span.end, UNKNOWN_WORD) for span in unknown]
    highlights += [
        Highlight.for_topic(span.start, span.end, model.topic_ids[k])
        for span, k in zip(known, topics, strict=True)
    ]
    passage = render_passage(text, sorted(highlights, key=lambda highlight: highlight.start))
    if not known:
        return Figure(passage, "The fit knows none of its words, so θ cannot be estimated.")
    theta = _render_theta(model, result.theta, result.intervals)
    caption = t"{theta.caption}"
    if unknown:
        caption += t" Underlined: {format_count(len(unknown), 'unknown token')}, ignored."
    return Figure(t"{theta.body}{passage}", caption)


def _render_theta(model: LabeledTopicModel, theta: Floats, intervals: Floats | None) -> Figure:
    order = model.display_order
    bounds, caption = None, t"Posterior mean of θ."
    if intervals is not None:
        bounds = intervals[order].tolist()
        caption = t"θ, with 90% {link_term('credible-interval', 'credible intervals')}."
    topics = list_linked_topics(model, "topics")
    return Figure(render_topic_proportions(topics, theta[order].tolist(), bounds), caption)


def _render_search_summary(
    model: LabeledTopicModel, query: str, matches: SearchResult | None
) -> Figure:
    if matches is None:
        return Figure(t"<p>Searching for <b>“{query}”</b>…</p>")
    if not matches.match_count:
        return Figure(t"<p>No document has <b>“{query}”</b>.</p>")
    counts = (
        t"<b>“{query}”</b> occurs {format_count(matches.match_count, 'time')}, in "
        t"{format_count(len(matches.docs), 'document')}"
    )
    word, vocabulary = matches.word, model.fit.vocabulary
    if not word:
        return Figure(t"<p>{counts}, inside longer words too. It is not in the vocabulary.</p>")
    if word not in vocabulary:
        restore = controls.Button("keep", "Restore it", {"keep_word": word})
        return Figure(t"<p>{counts}. You have dropped it. {restore}</p>")
    (probabilities,) = model.summary.compute_word_topics(np.array([vocabulary.index(word)]))
    topics = list_linked_topics(model, "topics")
    bars = render_topic_proportions(topics, probabilities[model.display_order].tolist())
    drop = controls.Button("drop", "Drop this word", {"drop_word": word})
    return Figure(t"<p>{counts}. Its tokens come from these topics: {drop}</p>{bars}")


def _render_list(documents: Documents, docs: list[int], selected: int | None, query: str) -> Figure:
    excerpts = []
    for doc in docs:
        text = documents.texts[doc]
        match = _find_first_match(text, query)
        if match and match.end() > _EXCERPT_LENGTH - _MATCH_CONTEXT_LENGTH:
            start = max(match.start() - _MATCH_CONTEXT_LENGTH, 0)
            start = max(start, text.find(" ", start, match.start()) + 1)
            text = "… " + text[start : start + 2 * _EXCERPT_LENGTH]
        text = truncate_text(text, _EXCERPT_LENGTH)
        match = _find_first_match(text, query)
        content = render_highlighted_text(
            text, [Highlight(*match.span(), SEARCH_MATCH)] if match else []
        )
        heading = format_heading(documents, doc)
        excerpts.append(Excerpt(heading, content, render_document_action(doc), doc == selected))
    return Figure(render_excerpts(excerpts))


def _create_document_panel(graph: TaskGraph, model: LabeledTopicModel, doc: int) -> Panel:
    text = model.documents.texts[doc]
    chunk_count = max(1, math.ceil(len(text) / _CHUNK_LENGTH))
    chunk = min(graph.view.chunk, chunk_count) - 1

    def render_document() -> Figure:
        start, end = (_find_break(text, index * _CHUNK_LENGTH) for index in (chunk, chunk + 1))
        scroll, highlights = controls.render_scroll_attribute("word"), []
        for span, topic_id in model.assign_tokens(doc, text[start:end]):
            change = {"search": span.word, "doc": str(doc + 1), "piece": str(chunk + 1)}
            action = t"{controls.render_change_attribute(change)} {scroll}"
            highlights.append(Highlight.for_topic(span.start, span.end, topic_id, action))
        metadata = _render_metadata(model.documents, doc)
        passage = render_passage(text[start:end], highlights)
        if not model.fit.lengths[doc]:
            return Figure(
                t"{metadata}{passage}", "All its words were dropped, so it has no topics."
            )
        theta = _render_theta(model, model.fit.theta[doc], graph.get_result(graph.intervals_task))
        caption = t"{theta.caption} Words show their most probable topic."
        return Figure(t"{metadata}{theta.body}{passage}", caption)

    pager = {"piece": controls.Group("Part", controls.Pager("piece", chunk, chunk_count, 1))}
    title = f"Document {doc + 1:,}."
    return Panel(
        "document", title, render_document, width=3, controls=pager if chunk_count > 1 else {}
    )


def _render_metadata(documents: Documents, doc: int) -> Content:
    cells = ((label, column[doc].as_py()) for label, column in documents.metadata_cells.items())
    filled = [(label, cell) for label, cell in cells if cell]
    position = documents.report.position_noun
    items = [
        t"<li>{truncate_text(label, _MAX_LABEL_LENGTH)} "
        t"<b>{truncate_text(cell, _MAX_CELL_LENGTH)}</b></li>"
        for label, cell in [(position, f"{documents.lines[doc]:,}"), *filled[:_MAX_CELL_COUNT]]
    ]
    if len(filled) > _MAX_CELL_COUNT:
        items.append(t"<li>and {len(filled) - _MAX_CELL_COUNT:,} more</li>")
    return t'<ul class="facts">{items}</ul>'


def _find_break(text: str, offset: int) -> int:
    """Return the offset after the last whitespace before `offset`, if there is one nearby."""
    if not 0 < offset < len(text):
        return offset
    space = max(text.rfind(character, offset - _MAX_BREAK_DISTANCE, offset) for character in " \n")
    return space + 1 if space >= 0 else offset


def _find_first_match(text: str, query: str) -> re.Match[str] | None:
    """Prefer a match of whole words to an earlier one inside a word."""
    if not query:
        return None
    pattern = re.escape(normalize_for_search(query)).replace("'", "['’]").replace("\\ ", "[ \n]")
    head = text[:_MAX_SCANNED_LENGTH]
    return re.search(rf"(?i)\b{pattern}\b", head) or re.search(f"(?i){pattern}", head)
