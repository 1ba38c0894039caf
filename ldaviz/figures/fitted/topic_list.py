"""Fitted topics as a list of buttons, and as a table of their scores."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ldaviz.figures import svg
from ldaviz.figures.figure import Figure
from ldaviz.figures.labels import format_percent, format_short_percent
from ldaviz.figures.palette import render_colour_attribute
from ldaviz.markup import Content, Markup, render_html

MAX_SINGLE_COLUMN_TOPICS, MAX_TWO_COLUMN_TOPICS = 22, 44


class _ListLayout(NamedTuple):
    css_class: str
    max_topic_count: float
    label_length: int  # in characters


_LAYOUTS = (
    _ListLayout("spacious", 10, 30),
    _ListLayout("compact", MAX_SINGLE_COLUMN_TOPICS, 26),
    _ListLayout("two-columns", MAX_TWO_COLUMN_TOPICS, 17),
    _ListLayout("four-columns", float("inf"), 9),
)


class TopicEntry(NamedTuple):
    topic_id: int  # from 0
    name: str
    words: Sequence[str]  # most probable first
    proportion: float  # of the corpus's tokens
    action: Content = ""  # the attributes that select it

    @property
    def badge(self) -> Markup:
        """Its number on its colour. Unlike `Labels.render_topic`, it is not a hover target."""
        colour = render_colour_attribute(self.topic_id)
        return render_html(t'<span class="topic" {colour}><b>{self.topic_id + 1}</b></span>')

    def format_title(self, length: int = 24) -> str:
        """Return its name, or else its top words, in the width of `length` average characters."""
        title = self.name or self.format_top_words(length) or "(unused)"
        return svg.truncate_to_width(title, _to_pixels(length))

    def format_top_words(self, length: int) -> str:
        """Return as many words as fit the width of `length` characters, and at least one."""
        widths = accumulate(svg.measure_text(f" {word}") for word in self.words)
        overflows = (index for index, width in enumerate(widths) if width > _to_pixels(length))
        return " ".join(self.words[: max(next(overflows, len(self.words)), 1)])

    def render_label(self, length: int = 24) -> Markup:
        """Return the badge and the title."""
        title = self.format_title(length)
        return render_html(t"{self.badge}<bdi>{t'<b>{title}</b>' if self.name else title}</bdi>")


def render_current_attribute(is_selected: bool) -> Content:
    return t'aria-current="true"' if is_selected else ""


def render_topic_list(
    topics: Sequence[TopicEntry], selected_id: int | None, stability: Sequence[float] | None = None
) -> Markup:
    """Render a button for each topic, with its proportion and, if given, its `stability`."""
    layout = next(layout for layout in _LAYOUTS if len(topics) <= layout.max_topic_count)
    is_single_column = len(topics) <= MAX_SINGLE_COLUMN_TOPICS
    max_proportion = max(topic.proportion for topic in topics)
    items = []
    for index, topic in enumerate(topics):
        label: Content = topic.render_label(layout.label_length)
        spare_length = layout.label_length - len(topic.name) - 3
        if topic.name and topic.words and spare_length >= len(topic.words[0]):
            words = topic.format_top_words(spare_length)
            label = t"{topic.badge}<bdi><b>{topic.name}</b> {words}</bdi>"
        tooltip = f"{topic.name} {topic.format_top_words(45)}: {format_percent(topic.proportion)}"
        values = []
        if is_single_column:
            values.append(t"<span>{format_short_percent(topic.proportion)}</span>")
        if stability is not None and topic.words:
            tooltip += f", stability {stability[index]:.2f}"
            if len(topics) <= MAX_TWO_COLUMN_TOPICS:
                values.append(t'<span class="stability">{stability[index]:.2f}</span>')
        items.append(
            t"<li {render_colour_attribute(topic.topic_id)} "
            t'style="--size:{topic.proportion / max_proportion:.0%}">'
            t"<button {topic.action} {render_current_attribute(topic.topic_id == selected_id)} "
            t'data-tip="{tooltip.strip()}">{label}{values}</button></li>'
        )
    return render_html(t'<ul class="topic-list {layout.css_class}">{items}</ul>')


def render_topic_table(
    topics: Sequence[TopicEntry], columns: Mapping[str, Sequence[str]], caption: Content
) -> Figure:
    """Render a row for each topic, with its words, its proportion and the formatted `columns`."""
    rows = (
        t'<tr><th scope="row">{topic.badge}{topic.name}</th>'
        t"<td><bdi>{topic.format_top_words(50)}</bdi></td><td>{topic.proportion:.1%}</td>"
        t"{[t'<td>{cells[index]}</td>' for cells in columns.values()]}</tr>"
        for index, topic in enumerate(topics)
    )
    headings = (t"<th>{label}</th>" for label in ("Topic", "Words", "Proportion", *columns))
    return Figure(
        t'<div class="topic-table"><table><thead><tr>{headings}</tr></thead>'
        t"<tbody>{rows}</tbody></table></div>",
        caption,
    )


def _to_pixels(length: int) -> float:
    return length * svg.measure_text("n")
