"""Topics as lists of their most probable words."""

import math

from ldaviz.figures.figure import Figure
from ldaviz.figures.labels import Labels, format_percent, render_topic_attributes
from ldaviz.markup import Markup, join_html
from ldaviz.model.arrays import Floats
from ldaviz.model.ranking import select_top_indices

_MAX_ONE_COLUMN_TOPICS, _MAX_TWO_COLUMN_TOPICS = 4, 10
_MIN_RELATIVE_PROBABILITY = 0.01  # of the topic's top word


def render_top_words(phi: Floats, labels: Labels, max_words: int) -> Figure:
    """Render a line for each topic, with each word's area proportional to its probability."""
    items = [
        t"<li {render_topic_attributes(topic_id)}>{labels.render_topic(topic_id)}"
        t"<div>{_render_words(row, labels, max_words)}</div></li>"
        for topic_id, row in enumerate(phi)
    ]
    word_class = "emoji" if labels.are_emoji else "text"
    column_count = 1 + (len(phi) > _MAX_ONE_COLUMN_TOPICS) + (len(phi) > _MAX_TWO_COLUMN_TOPICS)
    return Figure(
        t'<ul class="topic-words {word_class} columns-{column_count}">{items}</ul>',
        "The larger a word, the more probable it is in its topic.",
    )


def _render_words(probabilities: Floats, labels: Labels, max_words: int) -> Markup:
    word_ids = select_top_indices(probabilities, max_words)
    top = probabilities[word_ids].tolist()
    return join_html(
        t'<span class="word" style="--size:{math.sqrt(probability / top[0]):.2f}" '
        t'data-tip="{word} {format_percent(probability)}">{word}</span> '
        for word, probability in zip(map(labels.get_word, word_ids.tolist()), top, strict=True)
        if probability > _MIN_RELATIVE_PROBABILITY * top[0]
    )
