"""A topic's words, and a distribution over topics, as bars."""

from collections.abc import Sequence
from typing import NamedTuple

from ldaviz.figures.figure import Figure
from ldaviz.figures.fitted.topic_list import TopicEntry
from ldaviz.figures.labels import format_percent, render_topic_attributes
from ldaviz.figures.palette import render_colour_attribute
from ldaviz.markup import Content, Markup, render_html

_MIN_LISTED_PROPORTION, _MAX_LISTED_TOPICS = 0.02, 6


class WordCounts(NamedTuple):
    text: str
    topic_count: float  # expected tokens in the topic
    corpus_count: int
    drop_action: Content = ""  # the attributes that make the word a control
    search_action: Content = ""  # the same for its bar


def render_word_bars(
    words: Sequence[WordCounts], topic_id: int, scale_words: Sequence[WordCounts]
) -> Figure:
    """Render a bar for each word. `scale_words` fix the scale while the ranking changes.

    The grey bar of a word that is very frequent in other topics is clipped, and fades out.
    """
    if not words:
        return Figure("", "None: the fit assigned no token to this topic.")
    max_count = min(
        max(word.corpus_count for word in scale_words),
        2 * max(word.topic_count for word in scale_words),
    )
    items = []
    for word in words:
        tooltip = (
            f"{word.text}: {word.topic_count:,.0f} of its {word.corpus_count:,} tokens are in this "
            "topic"
        )
        bar = (
            t'class="{"bar clipped" if word.corpus_count > max_count else "bar"}" '
            t'style="--in-topic:{min(word.topic_count / max_count, 1):.1%};'
            t'--in-corpus:{min(word.corpus_count / max_count, 1):.1%}" data-tip="{tooltip}"'
        )
        if word.drop_action:
            items.append(
                t'<li><button {word.drop_action} aria-label="Drop {word.text}" '
                t'data-tip="Drop this word">{word.text}</button>'
                t'<button {word.search_action} {bar} aria-label="{tooltip}"></button></li>'
            )
        else:
            items.append(t"<li><span>{word.text}</span><span {bar}></span></li>")
    return Figure(
        t'<ol class="word-bars" {render_colour_attribute(topic_id)}>{items}</ol>',
        "Grey: tokens in other topics.",
    )


def render_topic_proportions(
    topics: Sequence[TopicEntry],
    proportions: Sequence[float],
    intervals: Sequence[Sequence[float]] | None = None,
) -> Markup:
    """Render the largest `proportions`, each with its topic and its (low, high) in `intervals`."""
    ranked = sorted(range(len(topics)), key=lambda index: -proportions[index])[:_MAX_LISTED_TOPICS]
    listed = ranked[:1] + [i for i in ranked[1:] if proportions[i] >= _MIN_LISTED_PROPORTION]
    items = []
    for index in listed:
        topic, proportion = topics[index], proportions[index]
        interval: Content = ""
        if intervals is not None:
            low, high = intervals[index]
            interval = (
                t' <span class="interval" style="--low:{low:.1%};--high:{high:.1%}">'
                t"({100 * low:.0f}–{high:.0%})</span>"
            )
        items.append(
            t'<li {render_topic_attributes(topic.topic_id)} style="--size:{proportion:.1%}">'
            t"<button {topic.action}>{topic.render_label(20)}"
            t"<span>{format_percent(proportion)}{interval}</span></button></li>"
        )
    remainder = 1 - sum(proportions[index] for index in listed)
    if remainder >= _MIN_LISTED_PROPORTION:
        percent = format_percent(remainder)
        items.append(t'<li class="remainder">other topics <span>{percent}</span></li>')
    return render_html(t'<ul class="topic-list proportions">{items}</ul>')
