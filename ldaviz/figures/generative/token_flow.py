"""The generation of one token: a topic drawn from θ, then a word from that topic's row of φ."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels, draw_topic_badge, format_percent
from ldaviz.markup import Markup, join_html, render_html
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.draw_sequence import Draw

_SIZE = Size(720, 470)
_BAR_LEFT, _BADGE_X, _MARGIN = 44, 20, 4
_THETA_TOP, _BAR_HEIGHT = 28, 42
_PHI_TOP, _PHI_HEIGHT = 118, 156
_DOCUMENT_TOP, _LINE_HEIGHT, _LINE_COUNT = 318, 72, 2
_EMOJI_WIDTH, _WORD_WIDTH = 51, 102  # the minimum width of a token's slot
_MAX_WORDS = 30  # per bar; the remaining words share one grey segment
_PLACEHOLDER_STYLE = render_html(
    t'rx="4" fill="none" stroke="{palette.GREY}" stroke-dasharray="4 4"'
)

type _Point = tuple[float, float]


class _Segment(NamedTuple):
    probability: float
    fill: str
    label: str
    short_label: str


class _Layer(NamedTuple):
    markup: Markup
    anchor: _Point = (0, 0)  # the centre of the sampled outcome, or of the current token


def draw_token_flow(document: Corpus, draw: Draw, labels: Labels, size: Size = _SIZE) -> Figure:
    """Draw the state after `draw`. `document` is a corpus of only the current document."""
    position = draw.position
    topic_id = None if position is None else int(document.topics[position])
    word_id = None if position is None or draw.term != "words" else int(document.words[position])
    bar_width = size.width - _BAR_LEFT - _MARGIN
    has_theta = draw.term in ("theta", "topics", "words")
    theta = _draw_theta(document.theta[0] if has_theta else None, topic_id, bar_width)

    tops, heights = _compute_row_layout(len(document.phi), topic_id)
    rows = [
        _draw_phi_row(row, k, word_id if k == topic_id else None, labels, top, bar_width, height)
        if k < draw.drawn_topic_count
        else _Layer(svg.draw_rect(_BAR_LEFT, top, bar_width, height, _PLACEHOLDER_STYLE))
        for k, (row, top, height) in enumerate(zip(document.phi, tops, heights, strict=True))
    ]
    phi = join_html(
        svg.draw_group(row.markup, "" if topic_id in (None, k) else t'opacity="0.3"')
        for k, row in enumerate(rows)
    )
    badge_y = [top + height / 2 for top, height in zip(tops, heights, strict=True)]
    badge_sizes = [min(svg.FONT_SIZE, height / 1.05) for height in heights]
    # A topic that was just drawn has the animated badge. Rows too thin to read have none.
    badges = join_html(
        draw_topic_badge(k, _BADGE_X, badge_y[k], badge_sizes[k])
        for k in range(draw.drawn_topic_count)
        if badge_sizes[k] >= svg.MIN_FONT_SIZE and not (k == topic_id and word_id is None)
    )
    tokens = _draw_document(document, draw, labels, size.width)

    trail = moving_mark = Markup()
    if topic_id is not None and word_id is not None:
        word = _draw_word(word_id, labels, 0, 0)
        trail, moving_mark = _animate_mark(word, rows[topic_id].anchor, tokens.anchor, "word")
    elif topic_id is not None:
        badge, target = draw_topic_badge(topic_id, 0, 0, 26), (_BADGE_X, badge_y[topic_id])
        trail, moving_mark = _animate_mark(badge, theta.anchor, target, "topic")
    layers = theta.markup, phi, badges, trail, _draw_headings(draw), tokens.markup, moving_mark
    redraw = partial(draw_token_flow, document, draw, labels)
    return Figure(svg.draw_layers(*layers), size=size, redraw=redraw)


def _draw_headings(draw: Draw) -> Markup:
    theta = t"θ{svg.render_subscript('d')}: the document’s topic probabilities"
    phi = t"φ{svg.render_subscript('k')}: each topic’s word probabilities"
    title = "The document" if draw.doc is None else f"Document {draw.doc + 1}"
    return (
        svg.draw_text(theta, _BAR_LEFT, _THETA_TOP - 17, "start")
        + svg.draw_text(phi, _BAR_LEFT, _PHI_TOP - 17, "start")
        + svg.draw_text(title, _MARGIN, _DOCUMENT_TOP - 18, "start", 22, t'font-weight="700"')
    )


def _draw_theta(theta: Floats | None, topic_id: int | None, width: float) -> _Layer:
    if theta is None:
        return _Layer(svg.draw_rect(_BAR_LEFT, _THETA_TOP, width, _BAR_HEIGHT, _PLACEHOLDER_STYLE))
    segments = [
        _Segment(p, palette.get_topic_colour(k), f"topic {k + 1}: {format_percent(p)}", str(k + 1))
        for k, p in enumerate(theta.tolist())
    ]
    return _draw_bar(segments, topic_id, _THETA_TOP, width, _BAR_HEIGHT, font_size=20)


def _compute_row_layout(n_topics: int, active: int | None) -> tuple[list[float], list[float]]:
    """Return the top and height of each row of φ. The `active` row always has full height."""
    heights = np.full(n_topics, min(_PHI_HEIGHT / n_topics, _BAR_HEIGHT + 10))
    if active is not None and heights[0] < _BAR_HEIGHT:
        heights[:] = (_PHI_HEIGHT - _BAR_HEIGHT) / (n_topics - 1)
        heights[active] = _BAR_HEIGHT
    tops = _PHI_TOP + np.cumsum(heights) - heights
    return tops.tolist(), (heights * 0.88).tolist()


def _draw_phi_row(
    probabilities: Floats,
    topic_id: int,
    sampled_word: int | None,
    labels: Labels,
    top: float,
    width: float,
    height: float,
) -> _Layer:
    word_ids = labels.select_columns(probabilities[None], _MAX_WORDS)
    if sampled_word is not None and sampled_word not in word_ids:
        word_ids.append(sampled_word)
    fill = palette.get_colour_ramp(palette.get_topic_colour(topic_id))[8]
    visible = probabilities[word_ids].tolist()
    segments = [
        _Segment(probability, fill, f"{word} {format_percent(probability)}", word)
        for word, probability in zip(map(labels.get_word, word_ids), visible, strict=True)
    ]
    segments.append(_Segment(max(1 - sum(visible), 0), palette.GREY, "other words", "…"))
    sampled = None if sampled_word is None else word_ids.index(sampled_word)
    return _draw_bar(segments, sampled, top, width, height, font_size=22)


def _draw_bar(
    segments: list[_Segment],
    sampled: int | None,
    top: float,
    width: float,
    height: float,
    font_size: float,
) -> _Layer:
    """Draw a categorical distribution as a stacked bar, and outline the segment `sampled`."""
    widths = width * np.array([segment.probability for segment in segments])
    lefts, y = _BAR_LEFT + np.cumsum(widths) - widths, top + height / 2
    elements = []
    for (_, fill, *labels), left, extent in zip(
        segments, lefts.tolist(), widths.tolist(), strict=True
    ):
        if extent < 0.5:
            continue
        attributes = t'fill="{fill}" data-tip="{labels[0]}"'
        elements.append(svg.draw_rect(left, top, max(extent - 1.5, 0.5), height, attributes))
        fitting = (label for label in labels if svg.measure_text(label, font_size) < extent - 2)
        if height > font_size * 1.2 and (label := next(fitting, "")):
            style = t'fill="{palette.get_text_colour(fill)}" pointer-events="none"'
            elements.append(svg.draw_text(label, left + extent / 2, y, "middle", font_size, style))
    if sampled is None:
        return _Layer(join_html(elements))
    left, extent = lefts[sampled], widths[sampled]
    outline = t'fill="none" stroke="currentColor" stroke-width="3"'
    elements.append(svg.draw_rect(left, top, max(extent - 1.5, 1), height, outline))
    return _Layer(join_html(elements), (left + extent / 2, y))


def _draw_document(document: Corpus, draw: Draw, labels: Labels, width: int) -> _Layer:
    """Draw the last lines generated so far, with placeholders for the remaining tokens."""
    if draw.doc is None:
        box = _MARGIN, _DOCUMENT_TOP, width - 2 * _MARGIN, _LINE_HEIGHT * _LINE_COUNT
        return _Layer(svg.draw_rect(*box, _PLACEHOLDER_STYLE))
    tokens_per_line = (width - _MARGIN) // (_EMOJI_WIDTH if labels.are_emoji else _WORD_WIDTH)
    pitch, length = (width - _MARGIN) / tokens_per_line, len(document.words)
    current = -1 if draw.position is None else draw.position
    start = max(current // tokens_per_line + 1 - _LINE_COUNT, 0) * tokens_per_line
    stop = min(length, start + _LINE_COUNT * tokens_per_line)
    elements, anchor = [], (0.0, 0.0)
    for position in range(start, stop):
        line, column = divmod(position - start, tokens_per_line)
        left, top = _MARGIN / 2 + pitch * column, _DOCUMENT_TOP + _LINE_HEIGHT * line
        x, y = left + pitch / 2, top + 24
        if position > current:
            slot = left + 3, top + 2, pitch - 6, _LINE_HEIGHT - 8
            elements.append(svg.draw_rect(*slot, _PLACEHOLDER_STYLE))
            continue
        if position == current:
            anchor = x, y
            outline = t'rx="6" fill="none" stroke="{palette.ACCENT}" stroke-width="3"'
            elements.append(svg.draw_rect(left, top, pitch, _LINE_HEIGHT - 1, outline))
        else:
            elements.append(_draw_word(int(document.words[position]), labels, x, y))
        elements.append(draw_topic_badge(int(document.topics[position]), x, y + 34))
    extent = f"length {length}"
    if stop - start < length:
        extent = f"words {start + 1} to {stop} of {length}"
    elements.append(svg.draw_text(extent, width - _MARGIN, _DOCUMENT_TOP - 18, "end"))
    return _Layer(join_html(elements), anchor)


def _draw_word(word_id: int, labels: Labels, x: float, y: float) -> Markup:
    word, size = labels.get_word(word_id), 35
    if not labels.are_emoji:
        size = 20
        word = svg.truncate_to_width(word, _WORD_WIDTH - 8, size)
    return svg.draw_text(word, x, y, "middle", size, t'class="token"')


def _animate_mark(mark: Markup, start: _Point, end: _Point, name: str) -> tuple[Markup, Markup]:
    """Return a curved trail, and `mark` at its `end`. CSS animates the mark from `start`."""
    (x1, y1), (x2, y2) = start, end
    trail = render_html(
        t'<path d="M{x1:.0f} {y1 + 20:.0f}C{x1:.0f} {y1 + 70:.0f} {x2:.0f} {y2 - 80:.0f} '
        t'{x2:.0f} {y2 - 24:.0f}" fill="none" stroke="{palette.ACCENT}" stroke-width="3" '
        t'opacity="0.7"/>'
    )
    origin = t'class="moving-{name}" style="--x:{x1 - x2:.0f}px;--y:{y1 - y2:.0f}px"'
    translation = t'transform="translate({x2:.1f} {y2:.1f})"'
    return trail, svg.draw_group(svg.draw_group(mark, origin), translation)
