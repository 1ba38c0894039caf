"""Select the visible panels of a page, and render the layout around their slots."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string.templatelib import Template
from typing import NamedTuple

from ldaviz.figures.figure import NARROW_WIDTH, Figure
from ldaviz.markup import Markup, join_html, render_html
from ldaviz.ui.controls import Button, Menu, render_change_attribute
from ldaviz.ui.page import Column, Controls, Page, Pair, Panel, Stack
from ldaviz.ui.screen import View

_MAX_PAIRED_WIDTH = 260  # of a drawing that is legible in half of a phone's width


class Board(NamedTuple):
    html: Markup
    figures: dict[str, Figure]  # by panel name


def render_board(
    page: Page, view: View, *, is_narrow: bool = False, fill_slots: bool = False
) -> Board:
    """Render the visible panels of `page`, for a phone if `is_narrow`.

    Unless `fill_slots`, the HTML has an empty slot for each figure, which the browser patches
    separately.
    """
    layouts = select_layouts(page, view)
    figures = {panel.name: panel.render() for tree in layouts for panel in tree.iter_panels()}
    if is_narrow:
        figures = {name: figure.fit_to_width(NARROW_WIDTH) for name, figure in figures.items()}
    html = join_html(
        t'<div class="board">{render_layout(tree, figures, view, fill_slots)}</div>'
        for tree in layouts
    )
    return Board(html, figures)


def merge_layouts(page: Page) -> Stack:
    """Return one tree with every panel of `page`."""
    return Column(*_get_layouts(page))


def select_layouts(page: Page, view: View) -> list[Stack]:
    """Return the panels that `full=` or `show=` names, or all if `page` has none of them."""
    for names in ([view.full], view.show):
        layout = merge_layouts(page).filter_panels(names)
        if layout.children:
            return [_mark_primary_panel(layout, names)]
    return _get_layouts(page)


def render_controls(controls: Controls, view: View) -> Markup:
    """Return those of `controls` that `move=` leaves visible."""
    return join_html(item for name, item in controls.items() if view.is_control_visible(name))


def render_layout(
    node: Panel | Stack, figures: Mapping[str, Figure], view: View, fill_slots: bool = False
) -> Markup:
    style = t'style="--width:{node.width};--height:{_measure_height(node, figures)}"'
    if isinstance(node, Stack):
        children = (render_layout(child, figures, view, fill_slots) for child in node.children)
        wide = " wide" if isinstance(node, Pair) and _has_wide_drawing(node, figures) else ""
        return render_html(t'<div class="{node.kind}{wide}" {style}>{children}</div>')
    figure = figures[node.name]
    classes = ("drawn" if figure.size else "written") + (" primary" if node.is_primary else "")
    title = t"<b>{node.title}</b> " if node.title else ""
    return render_html(
        t'<figure class="panel {classes}" {style}><figcaption>'
        t'<span class="toolbar">{render_controls(node.controls, view)}</span>'
        t"{title}{figure.caption}</figcaption>"
        t'<div data-slot="{node.name}">{figure.markup if fill_slots else ""}</div>'
        t"{_render_panel_menu(node.name, figure, view) if node.is_figure else ''}</figure>"
    )


def has_topic(figure: Figure, topic_number: int) -> bool:
    """Return whether `figure` has a mark of the topic with this 1-based number. 0 is no topic."""
    return bool(topic_number) and f'data-topic="{topic_number}"' in figure.body


def render_dimming_rule(topic_number: int) -> Markup:
    """Return the CSS rule that dims the marks of every other topic."""
    return render_html(t'[data-topic]:not([data-topic="{topic_number}"]){{opacity:.2}}')


def _get_layouts(page: Page) -> list[Stack]:
    return [layout for layout in (page.layout, page.secondary_layout) if layout]


def _mark_primary_panel(layout: Stack, names: Sequence[str]) -> Stack:
    """Make the first of `names` the primary panel, if their order differs from the page's."""
    page_order = [panel.name for panel in layout.iter_panels()]
    link_order = [name for name in names if name in page_order]
    if link_order == page_order:
        return layout
    return layout.map_panels(lambda panel: replace(panel, is_primary=panel.name == link_order[0]))


def _measure_height(node: Panel | Stack, figures: Mapping[str, Figure]) -> int:
    """Return the flex-grow factor of `node`: the height of its drawings, and 0 for text."""
    if isinstance(node, Panel):
        size = figures[node.name].size
        return size.height if size else 0
    heights = [_measure_height(child, figures) for child in node.children]
    return sum(heights) if isinstance(node, Column) else max(heights, default=0)


def _has_wide_drawing(layout: Stack, figures: Mapping[str, Figure]) -> bool:
    sizes = (figures[panel.name].size for panel in layout.iter_panels())
    return any(size and size.width > _MAX_PAIRED_WIDTH for size in sizes)


def _render_panel_menu(name: str, figure: Figure, view: View) -> Template:
    label = t'<span aria-label="Enlarge or save">⋯</span>'
    items = [
        t'<button data-save="{name}.{extension}">Save as {extension.upper()}</button>'
        for extension in (("png", "svg") if figure.size else ("png",))
    ]
    if view.full == name:
        close = Button("close", "Close", {"full": ""})
        return t'<div class="tools">{Menu(label, *items)}{close}</div>'
    enlarge = t"<button {render_change_attribute({'full': name})}>Fill the screen</button>"
    return t'<div class="tools">{Menu(label, enlarge, *items)}</div>'
