"""Labels for words, topics and numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.markup import Markup, render_html
from ldaviz.model.arrays import Floats
from ldaviz.model.ranking import select_top_indices

MAX_COLUMNS = 100
_MAX_LABEL_LENGTH = 60
_ROUNDING_THRESHOLD = 0.005  # probabilities this close to 0 or 1 round to it at two decimals


@dataclass(frozen=True)
class Labels:
    """The vocabulary and the topic names. `get_*` return plain text, and `render_*` markup."""

    words: Sequence[str]
    names: Sequence[str] = ()
    order: Sequence[int] | None = None  # word ids in column order

    def get_word(self, word_id: int) -> str:
        return _truncate_label(self.words[word_id])

    def render_word(self, word_id: int) -> Markup:
        return render_html(self.get_word(word_id))

    def get_topic_name(self, topic_id: int) -> str:
        return _truncate_label(self.names[topic_id]) if topic_id < len(self.names) else ""

    def render_topic(self, topic_id: int) -> Markup:
        """Return an HTML badge with the topic's number, followed by its name if it has one."""
        return render_html(
            t'<span class="topic" {render_topic_attributes(topic_id)}>'
            t"<b>{topic_id + 1}</b>{self.get_topic_name(topic_id)}</span>"
        )

    def select_columns(self, phi: Floats, max_count: int = MAX_COLUMNS) -> list[int]:
        """Return all word ids, or the `max_count` most probable under `phi` if there are more."""
        if len(self.words) <= max_count:
            return list(self.order or range(len(self.words)))
        # Interleaved by rank: every topic contributes its top word before any its second.
        ranked = np.array([select_top_indices(row, max_count) for row in phi]).T.ravel()
        word_ids = list(dict.fromkeys(ranked.tolist()))[:max_count]
        return sorted(word_ids, key=lambda word_id: phi[:, word_id].argmax())

    @property
    def are_emoji(self) -> bool:
        """Whether no word is ASCII or starts with a letter. Such words are set large."""
        return not any(word.isascii() or word[0].isalpha() for word in self.words)


@lru_cache(maxsize=256)
def render_topic_attributes(topic_id: int) -> Markup:
    """Return the attributes that colour an element and highlight it with its topic on hover."""
    return render_html(t'data-topic="{topic_id + 1}" {palette.render_colour_attribute(topic_id)}')


@lru_cache(maxsize=1024)
def draw_topic_badge(topic_id: int, x: float, y: float, size: float = svg.FONT_SIZE) -> Markup:
    """Draw the topic's number on its colour, centred on (`x`, `y`), at the font `size`."""
    fill = palette.get_topic_colour(topic_id)
    width, height = measure_topic_badge(topic_id, size), size * 1.2
    box_style = t'rx="{size / 4:.1f}" fill="{fill}"'
    text_style = t'fill="{palette.get_text_colour(fill)}" font-weight="700"'
    box = svg.draw_rect(x - width / 2, y - height / 2, width, height, box_style)
    return box + svg.draw_text(str(topic_id + 1), x, y, "middle", size, text_style)


def measure_topic_badge(topic_id: int, size: float = svg.FONT_SIZE) -> float:
    return size * (0.75 + 0.5 * len(str(topic_id + 1)))


def format_probability(probability: float) -> str:
    """Format with two decimals, as ".25". Only an exact 0 or 1 is written as "0" or "1"."""
    if probability in (0, 1):
        return str(int(probability))
    if probability < _ROUNDING_THRESHOLD:
        return "<.01"
    text = f"{probability:.2f}"
    return ">.99" if text == "1.00" else text.removeprefix("0")


def format_percent(proportion: float) -> str:
    """Format as "25%". Only an exact 0 or 1 is written as "0%" or "100%"."""
    text = f"{proportion:.0%}"
    if text == "0%" and proportion > 0:
        return "under 1%"
    return "over 99%" if text == "100%" and proportion < 1 else text


def format_short_percent(proportion: float) -> str:
    """Format like `format_percent`, with "<" and ">" for "under" and "over"."""
    return format_percent(proportion).replace("under ", "<").replace("over ", ">")


def format_signed(value: float, digits: int = 2, sign: str = "") -> str:
    """Format with a typographic minus. `sign` is the sign option of a format specification."""
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _truncate_label(text: str) -> str:
    return text if len(text) <= _MAX_LABEL_LENGTH else text[:_MAX_LABEL_LENGTH] + "…"
