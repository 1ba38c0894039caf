"""Words as column labels. Labels never overlap: the least important are omitted if need be."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ldaviz.figures import svg
from ldaviz.figures.svg import MIN_FONT_SIZE
from ldaviz.markup import Markup, join_html
from ldaviz.model.arrays import Floats

_MAX_EMOJI_SIZE, _MAX_STAGGERED_SIZE = 30, 20
_MAX_HEIGHT = 84


class WordAxis(NamedTuple):
    markup: Markup
    height: float


def draw_word_axis(
    words: Sequence[str], importance: Floats, are_emoji: bool, left: float, width: float
) -> WordAxis:
    """Label equal columns that span `width` from `left`: horizontally, staggered or vertically."""
    column_width = width / len(words)
    labels = tuple((word, left + column_width * (i + 0.5)) for i, word in enumerate(words))
    max_em_width = max(svg.measure_text(word, 1) for word in words)
    max_size = _MAX_EMOJI_SIZE if are_emoji else svg.FONT_SIZE
    size = min(0.96 * column_width / max_em_width, max_size)
    if size > MIN_FONT_SIZE:
        return _draw_horizontal(labels, size, line_count=1)
    if are_emoji and 2 * size >= MIN_FONT_SIZE:
        return _draw_horizontal(labels, min(2 * size, _MAX_STAGGERED_SIZE), line_count=2)
    if are_emoji:
        visible = _select_labels(labels, importance, svg.FONT_SIZE * max_em_width, left + width)
        return _draw_horizontal(visible, svg.FONT_SIZE, line_count=1)
    size = min(max(column_width / 1.25, MIN_FONT_SIZE), svg.FONT_SIZE)
    return _draw_vertical(_select_labels(labels, importance, size * 1.24, left + width), size)


type _Labels = tuple[tuple[str, float], ...]  # each word with the x of its centre


@lru_cache(maxsize=64)
def _draw_horizontal(labels: _Labels, size: float, line_count: int) -> WordAxis:
    line_height = size * 1.3
    markup = join_html(
        svg.draw_text(word, x, line_height * (index % line_count + 0.5), size=size)
        for index, (word, x) in enumerate(labels)
    )
    return WordAxis(markup, line_height * line_count + 2)


@lru_cache(maxsize=64)
def _draw_vertical(labels: _Labels, size: float) -> WordAxis:
    truncated = [(svg.truncate_to_width(word, _MAX_HEIGHT, size), x) for word, x in labels]
    height = max(svg.measure_text(word, size) for word, _ in truncated) + 6
    markup = join_html(
        svg.draw_text(word, 4 - height, x, "start", size, t'transform="rotate(-90)"')
        for word, x in truncated
    )
    return WordAxis(markup, height)


def _select_labels(labels: _Labels, importance: Floats, spacing: float, right: float) -> _Labels:
    """Greedily select labels by `importance`, at least `spacing` apart and left of `right`."""
    selected: dict[int, float] = {}
    for index in (-importance).argsort(kind="stable").tolist():
        x = labels[index][1]
        is_inside = x + spacing / 2 <= right + 4
        if is_inside and all(abs(x - other_x) >= spacing for other_x in selected.values()):
            selected[index] = x
    return tuple(labels[index] for index in sorted(selected))
