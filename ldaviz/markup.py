"""HTML and SVG as a type, built from t-strings that escape every value by default."""

from collections.abc import Iterable
from functools import cache
from string.templatelib import Template, convert
from typing import Protocol

from markupsafe import Markup

from ldaviz.notation import encode_symbols

__all__ = ["Content", "Markup", "Renderable", "join_html", "render_html"]

# Control characters that XML forbids would make a saved SVG unreadable.
_XML_INVALID = [*range(0x09), 0x0B, 0x0C, *range(0x0E, 0x20), 0xFFFE, 0xFFFF]
_ESCAPES = dict.fromkeys(_XML_INVALID, "\ufffd") | str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;"}
)


class Renderable(Protocol):
    def __html__(self) -> str: ...


type Content = str | Template | Renderable  # a plain `str` is text, and is escaped


def render_html(content: Content) -> Markup:
    """Return `content` as markup.

    An interpolated value is escaped, unless it is a t-string or has `__html__`. The items of an
    iterable are concatenated, and `None` renders as nothing. Attribute values need quotes.
    """
    return str.__new__(Markup, _render_value(content))


def join_html(items: Iterable[Content], separator: Content = "") -> Markup:
    """Render each of `items`, with `separator` between them."""
    return str.__new__(Markup, _render_value(separator).join(map(_render_value, items)))


def _render_template(template: Template) -> str:
    strings = iter(_encode_literals(template.strings))
    parts = [next(strings)]
    for field in template.interpolations:
        value = field.value
        if field.conversion:
            value = convert(value, field.conversion)
        if field.format_spec:
            # A formatted number needs no escaping, and is the common case in a figure.
            text = format(value, field.format_spec)
            parts.append(text if isinstance(value, float) else text.translate(_ESCAPES))
        else:
            parts.append(_render_value(value))
        parts.append(next(strings))
    return "".join(parts)


@cache
def _encode_literals(strings: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(encode_symbols, strings))


def _render_value(value: object) -> str:
    value_type = type(value)
    if value_type is Markup or value_type is int:
        return str(value)
    if isinstance(value, Template):
        return _render_template(value)
    if hasattr(value, "__html__"):
        return str(value.__html__())
    if isinstance(value, str):
        return str.translate(value, _ESCAPES)
    if isinstance(value, Iterable):
        return "".join(map(_render_value, value))
    return "" if value is None else str(value).translate(_ESCAPES)
