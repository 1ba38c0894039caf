"""Several sets of topics, one row each, which show how true topics merge and split."""

import math
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels, format_percent
from ldaviz.figures.svg import MIN_FONT_SIZE, SMALL_FONT_SIZE
from ldaviz.markup import Content, Markup, join_html
from ldaviz.model.arrays import Floats
from ldaviz.model.ranking import select_top_indices

_MAX_ROW_HEIGHT, _TITLE_HEIGHT, _BAR_HEIGHT = 110, 34, 24
_MAX_GAP = 9
_MAX_WORDS, _EMOJI_SIZE = 6, 27
_MIN_RELATIVE_PROBABILITY = 0.15  # of the topic's top word
_MIN_VISIBLE_WEIGHT = 0.01


class TopicSet(NamedTuple):
    phi: Floats  # (K, V)
    proportions: Floats  # (K,), each topic's proportion of the tokens
    mixing_weights: Floats  # (K, true K), each topic as a mixture of the true topics


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def draw_topic_sets(rows: Mapping[str, TopicSet | None], labels: Labels, size: Size) -> Figure:
    """Draw each set under its title. A row of None is an empty placeholder."""
    row_height, groups = min(size.height / len(rows), _MAX_ROW_HEIGHT), []
    for index, (title, topics) in enumerate(rows.items()):
        top = index * row_height + _TITLE_HEIGHT
        box = _Box(1, top, size.width - 2, row_height - _TITLE_HEIGHT - 2)
        heading = svg.draw_text(title, 1, top - 14, "start", attributes=t'font-weight="700"')
        if topics is None:
            cards = _draw_border(box, t'stroke-dasharray="3 5"')
        else:
            cards = _draw_cards(topics, labels, box)
        groups.append(svg.draw_group(heading + cards, t'class="topic-row"'))
    return Figure(join_html(groups), size=size, redraw=partial(draw_topic_sets, rows, labels))


def _draw_cards(topics: TopicSet, labels: Labels, row: _Box) -> Markup:
    """Draw the cards in the order of the true topics. An unused topic has a minimum width."""
    weights = topics.mixing_weights
    order = np.lexsort((weights @ np.arange(weights.shape[1]), weights.argmax(axis=1)))
    gap = min(_MAX_GAP, 55 / len(order))
    widths = (0.7 * topics.proportions + 0.3 / len(order)) * (row.width - gap * (len(order) - 1))
    cards, left = [], row.left
    for topic_id in order.tolist():
        box = row._replace(left=left, width=widths[topic_id])
        cards.append(_draw_card(topics.phi[topic_id], weights[topic_id], labels, box))
        left += box.width + gap
    return join_html(cards)


def _draw_card(probabilities: Floats, weights: Floats, labels: Labels, box: _Box) -> Markup:
    """Draw as many of a topic's top words as fit, over a bar of its mixing `weights`."""
    words = [
        labels.get_word(word_id)
        for word_id in select_top_indices(probabilities, _MAX_WORDS).tolist()
        if probabilities[word_id] > _MIN_RELATIVE_PROBABILITY * probabilities.max()
    ]
    tooltip = t'data-tip="{" ".join(words)}"'
    size, separator = SMALL_FONT_SIZE, " "
    if labels.are_emoji:  # shrink so that one emoji fits, but not below MIN_FONT_SIZE
        max_size = math.floor(box.width / svg.measure_text(words[0], 1))
        size, separator = max(min(_EMOJI_SIZE, max_size), MIN_FONT_SIZE), ""
    while words and svg.measure_text(separator.join(words), size) > box.width:
        words.pop()
    x, y = box.left + box.width / 2, box.top + (box.height - _BAR_HEIGHT) / 2
    text = svg.draw_text(separator.join(words), x, y, "middle", size, tooltip)
    card = _draw_border(box, tooltip) + text + _draw_weight_bar(weights, box)
    return svg.draw_group(card, t'class="card"')


def _draw_weight_bar(weights: Floats, box: _Box) -> Markup:
    segments, top = [], box.top + box.height - _BAR_HEIGHT
    lefts = box.left + (weights.cumsum() - weights) * box.width
    for topic_id in np.flatnonzero(weights >= _MIN_VISIBLE_WEIGHT).tolist():
        left, width = lefts[topic_id], weights[topic_id] * box.width
        fill, number = palette.get_topic_colour(topic_id), str(topic_id + 1)
        segment = svg.draw_rect(left, top, width, _BAR_HEIGHT, t'fill="{fill}"')
        if width > svg.measure_text(number, SMALL_FONT_SIZE):
            style = t'fill="{palette.get_text_colour(fill)}" font-weight="700"'
            x, y = left + width / 2, top + _BAR_HEIGHT / 2
            segment += svg.draw_text(number, x, y, "middle", SMALL_FONT_SIZE, style)
        tooltip = f"{format_percent(weights[topic_id])} true topic {number}"
        segments.append(svg.draw_group(segment, t'data-topic="{number}" data-tip="{tooltip}"'))
    return join_html(segments)


def _draw_border(box: _Box, attributes: Content) -> Markup:
    return svg.draw_rect(*box, t'rx="3" fill-opacity="0" stroke="{palette.GREY}" {attributes}')
