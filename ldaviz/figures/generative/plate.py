"""Plate diagrams of graphical models."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from ldaviz.figures import palette, svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.markup import Markup, join_html
from ldaviz.notation import mark_symbols

_NODE_RADIUS = 20
_SYMBOL_SIZE = 20
_OBSERVED_NODE = "words"


class Node(NamedTuple):
    symbol: str
    x: float
    y: float
    parents: tuple[str, ...] = ()
    is_prior: bool = False  # a hyperparameter, drawn as a bare symbol
    subscript: str = ""


class Plate(NamedTuple):
    symbol: str  # for the number of repetitions
    x: float
    y: float
    width: float
    height: float
    subscript: str = ""


_LDA_NODES = {
    "alpha": Node("α", 10, 104, is_prior=True),
    "beta": Node("β", 138, 28, is_prior=True),
    "xi": Node("ξ", 10, 154, is_prior=True),
    "theta": Node("θ", 68, 104, ("alpha",), subscript="d"),
    "lengths": Node("N", 68, 154, ("xi",), subscript="d"),
    "phi": Node("φ", 208, 28, ("beta",), subscript="k"),
    "topics": Node("z", 140, 104, ("theta",), subscript="dn"),
    "words": Node("w", 208, 104, ("topics", "phi"), subscript="dn"),
}
_LDA_PLATES = (
    Plate("D", 40, 64, 228, 118),
    Plate("N", 110, 74, 142, 76, subscript="d"),
    Plate("K", 178, 2, 90, 52),
)


def draw_lda_plate_diagram(fixed: Collection[str], highlighted: str = "") -> Figure:
    return draw_plate_diagram(_LDA_NODES, _LDA_PLATES, Size(270, 184), fixed, highlighted)


def draw_plate_diagram(
    nodes: Mapping[str, Node],
    plates: Collection[Plate],
    size: Size,
    fixed: Collection[str] = (),
    highlighted: str = "",
) -> Figure:
    """Draw `nodes` by name. Those in `fixed` are squares without parents; "words" is observed."""
    elements = list(map(_draw_plate, plates))
    variables = {name: node for name, node in nodes.items() if not node.is_prior}
    for name, node in variables.items():
        for parent in () if name in fixed else map(nodes.__getitem__, node.parents):
            elements.append(_draw_arrow(parent, node))
            if parent.is_prior:
                elements.append(_draw_symbol(parent))
        elements.append(
            _draw_node(node, name in fixed, name == _OBSERVED_NODE, name == highlighted)
        )
    has_fixed_nodes = not variables.keys().isdisjoint(fixed)
    return Figure(join_html(elements), describe_plate_diagram(has_fixed_nodes), size)


def describe_plate_diagram(has_fixed_nodes: bool) -> str:
    """Return the legend, which mentions squares only if the diagram has any."""
    squares = ", squares are given values" if has_fixed_nodes else ""
    return (
        f"Plate diagram: circles are random variables{squares}, the shaded one is observed, "
        "and a plate (box) repeats."
    )


def _draw_plate(plate: Plate) -> Markup:
    symbol, x, y, width, height, subscript = plate
    label = t"{symbol}{svg.render_subscript(subscript) if subscript else ''}"
    box = svg.draw_rect(x, y, width, height, t'rx="6" fill="none" stroke="{palette.NEUTRAL}"')
    baseline_offset = 15 if subscript else 12
    label_x, label_y = x + width - 5, y + height - baseline_offset
    return box + svg.draw_text(label, label_x, label_y, "end", svg.SMALL_FONT_SIZE)


def _draw_node(node: Node, is_fixed: bool, is_observed: bool, is_highlighted: bool) -> Markup:
    fill = t'fill="{palette.NEUTRAL}" fill-opacity="0.35"' if is_observed else t'fill="none"'
    stroke = t'stroke="currentColor"'
    if is_highlighted:
        stroke = t'stroke="{palette.ACCENT}" stroke-width="4"'
    style = t'rx="{2 if is_fixed else _NODE_RADIUS}" {fill} {stroke}'
    side = 2 * _NODE_RADIUS
    shape = svg.draw_rect(node.x - _NODE_RADIUS, node.y - _NODE_RADIUS, side, side, style)
    return shape + _draw_symbol(node)


def _draw_symbol(node: Node) -> Markup:
    subscript = svg.render_subscript(node.subscript) if node.subscript else ""
    y = node.y - (3 if node.subscript else 1)
    return svg.draw_text(t"{mark_symbols(node.symbol)}{subscript}", node.x, y, size=_SYMBOL_SIZE)


def _draw_arrow(parent: Node, child: Node) -> Markup:
    """Draw an edge between the two nodes' borders. Points are complex numbers."""
    start, end = complex(parent.x, parent.y), complex(child.x, child.y)
    direction = (end - start) / abs(end - start)
    start += direction * (10 if parent.is_prior else _NODE_RADIUS)
    end -= direction * (_NODE_RADIUS + 1)
    head = end - direction * np.array([0, 8 + 4j, 8 - 4j])
    shaft = svg.draw_line(start.real, start.imag, end.real, end.imag, t'stroke="currentColor"')
    return shaft + svg.draw_polygon(np.c_[head.real, head.imag], "")
