"""Topics as cards: the most probable words, over the true topics that the topic consists of."""

from collections.abc import Sequence
from typing import NamedTuple

from ldaviz.figures.corpus.documents import render_proportion_bar
from ldaviz.figures.figure import Figure
from ldaviz.figures.labels import Labels
from ldaviz.model.arrays import Floats
from ldaviz.model.ranking import select_top_indices

_MAX_WORD_COUNT = 4
_MIN_RELATIVE_PROBABILITY = 0.15  # of the topic's most probable word
_ROLE_LABELS = {"merged": ": merged", "spare": ": a part"}


class TopicCard(NamedTuple):
    label: str
    phi: Floats  # (V,)
    mixing_weights: Floats  # (true K,)
    role: str = "one"  # a `TopicRole.kind`


def render_topic_cards(cards: Sequence[TopicCard], labels: Labels) -> Figure:
    items = []
    for card in cards:
        words = " ".join(
            labels.get_word(word_id)
            for word_id in select_top_indices(card.phi, _MAX_WORD_COUNT).tolist()
            if card.phi[word_id] > _MIN_RELATIVE_PROBABILITY * card.phi.max()
        )
        items.append(
            t'<li class="{card.role}"><div class="card-words" data-tip="{words}">{words}</div>'
            t"{render_proportion_bar(card.mixing_weights)}"
            t"{card.label}{_ROLE_LABELS.get(card.role)}</li>"
        )
    return Figure(t'<ul class="topic-cards {"emoji" if labels.are_emoji else "text"}">{items}</ul>')
