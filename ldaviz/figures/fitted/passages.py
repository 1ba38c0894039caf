"""Text as it was written, with its words highlighted by topic."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ldaviz.figures.fitted.topic_list import render_current_attribute
from ldaviz.figures.labels import render_topic_attributes
from ldaviz.markup import Content, Markup, join_html, render_html

SEARCH_MATCH = Markup('class="match"')
UNKNOWN_WORD = Markup('class="unknown" data-tip="Not in the fit’s vocabulary"')
_MAX_BACKTRACK = 20  # characters to search backwards for a space
_MAX_LISTED_WORDS = 60


class Highlight(NamedTuple):
    start: int
    end: int
    attributes: Content

    @classmethod
    def for_topic(cls, start: int, end: int, topic_id: int, action: Content = "") -> Highlight:
        return cls(start, end, t"{render_topic_attributes(topic_id)} {action}")


class Excerpt(NamedTuple):
    heading: str
    text: Content
    action: Content = ""
    is_selected: bool = False


def truncate_text(text: str, max_length: int) -> str:
    """Truncate `text` with an ellipsis, at a space if one is near `max_length`."""
    if len(text) <= max_length:
        return text
    space = text.rfind(" ", max_length - _MAX_BACKTRACK, max_length + 1)
    return text[: space if space > 0 else max_length] + "…"


def render_highlighted_text(text: str, highlights: Iterable[Highlight]) -> Markup:
    """Render `text` with `highlights`, which are sorted and do not overlap."""
    parts, offset = [], 0
    for start, end, attributes in highlights:
        parts.append(t"{text[offset:start]}<mark {attributes}>{text[start:end]}</mark>")
        offset = end
    return join_html([*parts, text[offset:]])


def render_passage(text: str, highlights: Iterable[Highlight]) -> Markup:
    """Render a paragraph in which each highlighted word is followed by its topic's number."""
    return render_html(
        t'<p class="passage" dir="auto">{render_highlighted_text(text, highlights)}</p>'
    )


def render_excerpts(excerpts: Iterable[Excerpt]) -> Markup:
    items = []
    for heading, text, action, is_selected in excerpts:
        content = t'<span class="heading">{heading}</span> <bdi>{text}</bdi>'
        if action:
            content = t"<button {action} {render_current_attribute(is_selected)}>{content}</button>"
        items.append(t"<li>{content}</li>")
    return render_html(t'<ol class="excerpts">{items}</ol>')


def render_word_lists(lists: Mapping[str, Sequence[tuple[str, int | str]]]) -> Markup:
    """Render a disclosure for each label, with its first words and the count or note of each."""
    disclosures = []
    for label, entries in lists.items():
        listed = ", ".join(
            f"{word} ({note:{',' if isinstance(note, int) else ''}})" if note else word
            for word, note in entries[:_MAX_LISTED_WORDS]
        )
        if len(entries) > _MAX_LISTED_WORDS:
            listed += f", and {len(entries) - _MAX_LISTED_WORDS:,} more"
        disclosures.append(
            t"<details><summary>{label}: {len(entries):,}</summary><p>{listed}</p></details>"
        )
    return render_html(t'<div class="word-lists">{disclosures}</div>')
