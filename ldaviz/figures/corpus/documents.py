"""Documents as rows of tokens, each beside a bar of its topic proportions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ldaviz.figures import svg
from ldaviz.figures.figure import Figure
from ldaviz.figures.labels import Labels, format_percent, render_topic_attributes
from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.tokens import Tokens

_EMOJI_WIDTH = 31  # in pixels, including the margins set in corpus.css
_MIN_PROPORTION_PER_DIGIT = 0.11
_MIN_VISIBLE_PROPORTION = 0.004


@dataclass(frozen=True)
class DocumentStyle:
    show_topics: bool = True
    group_by_topic: bool = False
    tokens_per_line: int | None = 25  # counted in emoji widths; None shows every token
    show_numbers: bool = True
    selectable_tokens: bool = False


class DocumentRow(NamedTuple):
    doc: int
    words: Ints
    topics: Ints
    bars: Mapping[str, Floats] = {}  # topic proportions, by label
    is_selected: bool = False
    focus: int | None = None  # the position of a highlighted token


def slice_documents(tokens: Tokens, topics: Ints, docs: range) -> list[DocumentRow]:
    """Return a row for each document in `docs` that exists. `topics` has one id per token."""
    existing = range(len(tokens.lengths))[docs.start : docs.stop]
    spans = ((doc, slice(tokens.offsets[doc], tokens.offsets[doc + 1])) for doc in existing)
    return [DocumentRow(doc, tokens.words[span], topics[span]) for doc, span in spans]


def build_mixture_rows(
    corpus: Corpus, first_doc: int = 0, *, include_empirical: bool = False
) -> list[DocumentRow]:
    """Return every document of `corpus` with its θ, and optionally its empirical proportions."""
    bars = {"θ": corpus.theta} | ({"empirical": corpus.topic_shares()} if include_empirical else {})
    return [
        row._replace(doc=first_doc + row.doc, bars={label: bars[label][row.doc] for label in bars})
        for row in slice_documents(corpus, corpus.topics, range(len(corpus.lengths)))
    ]


def render_documents(
    rows: list[DocumentRow], labels: Labels, style: DocumentStyle, caption: Content = ""
) -> Figure:
    lines = join_html(_render_row(row, labels, style) for row in rows)
    word_class = "emoji" if labels.are_emoji else "text"
    return Figure(t'<div class="documents {word_class}">{lines}</div>', caption)


def render_proportion_bar(proportions: Floats) -> Markup:
    """Return a horizontal stacked bar, with each topic's number where it fits."""
    segments = []
    for topic_id, proportion in enumerate(proportions.tolist()):
        if proportion >= _MIN_VISIBLE_PROPORTION:
            number = str(topic_id + 1)
            label = number if proportion >= _MIN_PROPORTION_PER_DIGIT * len(number) else ""
            segments.append(
                t'<i {render_topic_attributes(topic_id)} style="width:{proportion:.1%}" '
                t'data-tip="topic {number}: {format_percent(proportion)}">{label}</i>'
            )
    return render_html(t'<span class="proportion-bar">{segments}</span>')


def _render_row(row: DocumentRow, labels: Labels, style: DocumentStyle) -> Markup:
    number = t'<b class="number">{row.doc + 1}</b>' if style.show_numbers else ""
    bars = [
        t"<span>{label}</span><div>{render_proportion_bar(proportions)}</div>"
        for label, proportions in row.bars.items()
    ]
    mixture = t'<div class="proportions">{bars}</div>' if bars else ""
    return render_html(
        t'<div class="document{" selected" if row.is_selected else ""}">{number}{mixture}'
        t'<div class="tokens">{_render_tokens(row, labels, style)}</div></div>'
    )


def _render_tokens(row: DocumentRow, labels: Labels, style: DocumentStyle) -> Content:
    if not len(row.words):
        return t'<span class="omitted-count">empty</span>'
    visible = _select_visible_positions(row, labels, style.tokens_per_line)
    positions = np.array(visible)
    if style.group_by_topic:
        positions = positions[np.argsort(row.topics[positions], kind="stable")]
    tokens = join_html(
        _render_token(
            labels.get_word(word_id),
            topic_id if style.show_topics else None,
            position == row.focus,
            f"doc={row.doc + 1}&token={position + 1}" if style.selectable_tokens else "",
        )
        for position, word_id, topic_id in zip(
            positions.tolist(),
            row.words[positions].tolist(),
            row.topics[positions].tolist(),
            strict=True,
        )
    )
    before, after = map(_render_omitted_count, (visible.start, len(row.words) - visible.stop))
    return t"{before}{tokens}{after}"


@lru_cache(maxsize=4096)
def _render_token(word: str, topic_id: int | None, has_focus: bool, change: str) -> Markup:
    """Render one token. A click on it applies the link parameters `change`, if there are any."""
    topic = "" if topic_id is None else t" {render_topic_attributes(topic_id)}"
    action = t' data-set="{change}"' if change else ""
    return render_html(
        t'<span class="token{" focus" if has_focus else ""}"{topic}{action}>{word}</span>'
    )


def _select_visible_positions(row: DocumentRow, labels: Labels, capacity: int | None) -> range:
    """Return the positions that fit on a line of `capacity` emoji and include `row.focus`."""
    if capacity is None:
        return range(len(row.words))
    if not labels.are_emoji:
        words = map(labels.get_word, row.words[:capacity])
        widths = [svg.measure_text(word, svg.SMALL_FONT_SIZE) + 8 for word in words]
        capacity = max(int(np.searchsorted(np.cumsum(widths), capacity * _EMOJI_WIDTH)), 1)
    if row.focus is not None and row.focus >= capacity:
        return range(row.focus + 1 - max(capacity - 2, 1), row.focus + 1)
    return range(min(len(row.words), capacity))


def _render_omitted_count(count: int) -> Content:
    return t'<span class="omitted-count">+{count:,}</span>' if count else ""
