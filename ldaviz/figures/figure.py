"""`Figure`: markup with a caption, for a page, a notebook or a file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from html import unescape
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from ldaviz.errors import InputError
from ldaviz.figures import palette, svg
from ldaviz.markup import Content, Markup, join_html, render_html

NARROW_WIDTH = 420  # the widest drawing whose smallest text stays legible on a phone
_CAPTION_LINE_HEIGHT = 22
_FILE_MARGIN = 12
_TEXT_STYLE = t'font-size="{svg.FONT_SIZE}" fill="currentColor"'
_TAG = re.compile(r"<[^>]*>")


class Size(NamedTuple):
    """Dimensions in pixels of a 1280×720 screen. Other screens scale a drawing uniformly."""

    width: int
    height: int


@dataclass(frozen=True, init=False, repr=False)
class Figure:
    """A drawing or a block of HTML, with its caption. It displays itself in a notebook.

    Attributes
    ----------
    body : Markup
        SVG elements if `size` is set, otherwise HTML.
    caption : Markup
        A sentence that says how to read the figure.
    size : Size or None
        The drawing's dimensions.
    redraw : callable or None
        Lays the same data out at another `Size`; see `fit_to_width`.
    """

    body: Markup
    caption: Markup
    size: Size | None
    redraw: Callable[[Size], Figure] | None

    def __init__(
        self,
        body: Content,
        caption: Content = "",
        size: Size | None = None,
        redraw: Callable[[Size], Figure] | None = None,
    ) -> None:
        vars(self).update(
            body=render_html(body), caption=render_html(caption), size=size, redraw=redraw
        )

    def with_caption(self, caption: Content) -> Self:
        """Return a copy with `caption` in place of the current one."""
        return replace(self, caption=render_html(caption))

    def fit_to_width(self, max_width: int) -> Figure:
        """Return the figure laid out within `max_width` if it can be, so that text stays large."""
        if self.redraw is None or self.size is None or self.size.width <= max_width:
            return self
        return self.redraw(Size(max_width, self.size.height)).with_caption(self.caption)

    @property
    def markup(self) -> Markup:
        """The element for a page that includes `get_stylesheet()`, without the caption."""
        if self.size is None:
            return self.body
        width, height = self.size
        return render_html(
            t'<svg class="drawing" viewBox="0 0 {width} {height}" role="img" '
            t'aria-label="{strip_tags(self.caption) or "Figure"}" {_TEXT_STYLE}>{self.body}</svg>'
        )

    def to_svg(self, *notes: Content) -> Markup:
        """Return a standalone SVG document, with the caption and `notes` below the drawing."""
        if self.size is None:
            raise InputError("This figure is HTML, not a drawing: save it as .html.")
        width, height = self.size
        lines = [
            line
            for paragraph in (self.caption, *notes)
            for line in _wrap_text(strip_tags(render_html(paragraph)), width)
        ]
        caption = join_html(
            svg.draw_text(
                line, 0, height + _CAPTION_LINE_HEIGHT * row, "start", svg.SMALL_FONT_SIZE
            )
            for row, line in enumerate(lines, 1)
        )
        width += 2 * _FILE_MARGIN
        height += _CAPTION_LINE_HEIGHT * len(lines) + (3 if lines else 2) * _FILE_MARGIN
        return render_html(
            t'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            t'viewBox="0 0 {width} {height}" color="#222" font-family="{svg.FONT_FAMILY}" '
            t'{_TEXT_STYLE}><rect width="{width}" height="{height}" fill="#fff"/>'
            t'<g transform="translate({_FILE_MARGIN} {_FILE_MARGIN})">'
            t"{self.body}{caption}</g></svg>"
        )

    def to_html(self) -> Markup:
        """Return a self-contained HTML fragment: the stylesheet, the figure and its caption."""
        width = self.size.width if self.size else 1000
        caption = t"<p>{self.caption}</p>" if self.caption else ""
        return render_html(
            t'<style>{get_stylesheet()}</style><div class="ldaviz" style="max-width:{width}px">'
            t"{self.markup}{caption}</div>"
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the figure to a file.

        Parameters
        ----------
        path : str or path-like
            Ends in ``.html``, or in ``.svg`` for a drawing.
        """
        file = Path(path)
        match file.suffix.lower():
            case ".svg":
                document = self.to_svg()
            case ".html":
                document = render_html(t'<!doctype html><meta charset="utf-8">{self.to_html()}')
            case _:
                raise InputError(f"path must end in .svg or .html, got {file.name!r}.")
        file.write_text(document, encoding="utf-8")

    def _repr_html_(self) -> str:
        return str(self.to_html())

    def __repr__(self) -> str:
        return f"Figure({self.caption.striptags()!r})"


@cache
def get_stylesheet() -> Markup:
    """Return the CSS of all figures, which applies inside an element of class `ldaviz`."""
    paths = sorted(Path(__file__).parent.rglob("*.css"), key=lambda path: (len(path.parts), path))
    return Markup(palette.build_topic_css() + "".join(path.read_text("utf-8") for path in paths))


def strip_tags(markup: Markup) -> Markup:
    """Return the text of `markup`, valid in an attribute too.

    Unlike `Markup.striptags`, it preserves character references, which `apply_notation` needs.
    """
    return Markup(_TAG.sub("", markup).replace('"', "&#34;").replace("&nbsp;", "&#160;"))


def _wrap_text(text: Markup, max_width: float) -> Iterator[Markup]:
    """Yield the lines of `text`, broken at spaces to fit `max_width`."""
    line: list[Markup] = []
    for word in text.split():
        width = svg.measure_text(unescape(" ".join([*line, word])), svg.SMALL_FONT_SIZE)
        if line and width > max_width:
            yield join_html(line, " ")
            line = []
        line.append(word)
    if line:
        yield join_html(line, " ")
