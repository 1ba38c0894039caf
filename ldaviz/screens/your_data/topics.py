"""The view Topics: the list of topics, and one of them with its words and documents."""

from typing import Literal

from ldaviz.analysis.model_figures import draw_topic_map
from ldaviz.analysis.topic_labels import MAX_NAME_LENGTH
from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.figures.figure import Figure
from ldaviz.figures.fitted.passages import render_excerpts
from ldaviz.figures.fitted.topic_list import MAX_TWO_COLUMN_TOPICS, TopicEntry, render_topic_list
from ldaviz.figures.fitted.word_bars import render_word_bars
from ldaviz.figures.labels import format_signed
from ldaviz.formats.read.sources import format_quoted_list
from ldaviz.glossary import link_term
from ldaviz.markup import Content, join_html
from ldaviz.screens.your_data.tasks import TaskGraph
from ldaviz.screens.your_data.view import YourDataView
from ldaviz.ui import controls
from ldaviz.ui.controls import render_change_attribute, render_scroll_attribute
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_EXCERPT_COUNT, _EXCERPT_LENGTH, _SHORT_EXCERPT_LENGTH = 2, 130, 100
_TOPIC_PANELS = {"topics": "topic", "compare": "comparison"}
MIN_STABILITY = 0.5  # below it, a topic is labelled unstable


def build_page(graph: TaskGraph, model: LabeledTopicModel) -> Page:
    view, k = graph.view, model.find_topic(graph.view.open_topic)
    topic_id, document_count = model.topic_ids[k], int((model.fit.lengths > 0).sum())
    rank = min(view.rank, document_count) - 1
    details = Column(
        create_plain_panel("topic", lambda: _render_heading(model, k, view)),
        Panel("words", "Top words.", lambda: _render_words(model, k, view.relevance)),
        Panel(
            "documents",
            "Top documents.",
            lambda: _render_documents(model, k, rank - rank % _EXCERPT_COUNT),
            controls={"rank": controls.Pager("rank", rank, document_count, _EXCERPT_COUNT)},
        ),
        width=13,
    )
    return Page(
        "",
        t"Each {link_term('topic')} is a distribution over words. Read it, then name it.",
        Column(Row(create_list_panel(model, topic_id), details)),
        toolbar=create_stability_controls(graph, model),
        secondary_layout=Column(Panel("map", "Topic map.", lambda: _draw_map(model, topic_id))),
    )


def create_list_panel(model: LabeledTopicModel, selected_id: int | None) -> Panel:
    def render_list() -> Figure:
        stability, caption = None, t"Proportion of tokens."
        if model.stability is not None:
            stability = model.stability[model.display_order].tolist()
            caption = t"Proportion of tokens, and {link_term('stability')}."
        if model.unmatched_names:
            names = format_quoted_list((entry.name for entry in model.unmatched_names), 3)
            caption += t" No topic matches {names} now; a name returns with its topic."
        topics = list_linked_topics(model, "topics")
        return Figure(render_topic_list(topics, selected_id, stability), caption)

    return Panel(
        "topics", "Topics.", render_list, 9 if len(model.names) <= MAX_TWO_COLUMN_TOPICS else 12
    )


def create_stability_controls(graph: TaskGraph, model: LabeledTopicModel) -> dict[str, Content]:
    if model.stability is not None or not graph.finished_fit:
        return {}
    if graph.stability_task:
        return {"stability": controls.Button("stability", "Measuring stability…", None)}
    return {"stability": controls.Button("stability", "Measure stability", {"stability": 1})}


def list_linked_topics(
    model: LabeledTopicModel, tab: Literal["topics", "compare"]
) -> list[TopicEntry]:
    """Return the topics in display order, each with the action that opens it in `tab`."""
    scroll = render_scroll_attribute(_TOPIC_PANELS[tab])
    return [
        topic._replace(
            action=t"{render_change_attribute({'part': tab, 'open': topic.topic_id + 1})} {scroll}"
        )
        for topic in model.list_topics()
    ]


def render_document_action(doc: int, **change: str) -> Content:
    """Return the attributes that open document `doc`, and also apply `change`."""
    action = render_change_attribute({"doc": doc + 1, **change})
    return t"{action} {render_scroll_attribute('document')}"


def _render_heading(model: LabeledTopicModel, k: int, view: YourDataView) -> Figure:
    topic, scores = model.get_topic(k), model.snapshot.scores
    name: Content = t"{topic.badge}<b>{topic.format_title()}</b>"
    if view.is_control_visible("name"):
        attributes = {
            "placeholder": "Name this topic",
            "maxlength": str(MAX_NAME_LENGTH),
            "autocomplete": "off",
            "aria-label": f"The name of topic {topic.topic_id + 1}",
        }
        name = controls.TextInput(f"name_{topic.topic_id + 1}", topic.badge, topic.name, attributes)
    facts: list[Content] = []
    if scores and topic.words:
        facts.append(t"{link_term('coherence')} {format_signed(scores.coherence[k])}")
    if model.stability is not None and topic.words:
        label = t"<b>unstable</b>:" if model.stability[k] < MIN_STABILITY else t"stability"
        facts.append(t"{label} {model.stability[k]:.2f}")
    scores_text = join_html(facts, " · ")
    return Figure(t'<div class="topic-heading"><span>{name}</span><span>{scores_text}</span></div>')


def _render_words(model: LabeledTopicModel, k: int, relevance: float) -> Figure:
    words = [
        word._replace(
            drop_action=render_change_attribute({"drop_word": word.text}),
            search_action=render_change_attribute({"part": "documents", "search": word.text}),
        )
        for word in model.rank_words(k, relevance)
    ]
    bars = render_word_bars(words, model.topic_ids[k], model.rank_words(k))
    return bars.with_caption(t"{bars.caption} Click a word to drop it.") if words else bars


def _render_documents(model: LabeledTopicModel, k: int, first_rank: int) -> Figure:
    length = _EXCERPT_LENGTH if len(model.names) <= MAX_TWO_COLUMN_TOPICS else _SHORT_EXCERPT_LENGTH
    docs = model.summary.rank_documents(k, first_rank + _EXCERPT_COUNT)[first_rank:]
    excerpts = (
        model.build_excerpt(k, doc, length)._replace(
            action=render_document_action(doc, part="documents", search="")
        )
        for doc in docs.tolist()
    )
    return Figure(render_excerpts(excerpts))


def _draw_map(model: LabeledTopicModel, selected_id: int) -> Figure:
    changes = [f"open={model.topic_ids[k] + 1}" for k in model.summary.used_topics]
    key = ("map", selected_id, *model.topic_ids, *model.names)
    return model.snapshot.memoize(key, lambda: draw_topic_map(model, selected_id, changes))
