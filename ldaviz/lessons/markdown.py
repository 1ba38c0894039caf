"""Render a lesson's Markdown as HTML that runs no script and requests no external resource.

What cannot be rendered is shown as its source, and reported as a warning.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ldaviz.errors import InputError
from ldaviz.figures.formula import estimate_min_width, render_formula
from ldaviz.glossary import TERMS, link_term
from ldaviz.lessons.file import syntax
from ldaviz.lessons.file.lesson import ImageFile, Lesson
from ldaviz.markup import Content, Markup, render_html
from ldaviz.notation import mark_symbols
from ldaviz.scenes.link import join_link, read_query, split_link
from ldaviz.server.cache import SizedTTLCache

_MAX_LIST_DEPTH = 12
_MAX_TOKEN_LEVEL = 2 * _MAX_LIST_DEPTH  # a list and its item are one level each
_EXTERNAL_URL = re.compile(r"https?://|mailto:", re.IGNORECASE)
_GLOSSARY_LINK = re.compile(r"/glossary(?:\?term=|#)(?P<key>[^&]+)")
_CODE_CHARACTER_EM = 0.52
_MAX_CODE_WIDTH_EM = 26  # a longer line wraps
# The number of characters that take as much space on a slide.
_DISPLAY_FORMULA_LENGTH, _IMAGE_LENGTH = 60, 150

# The parser silently drops blocks past maxNesting, so that must exceed what _Conversion accepts.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": _MAX_TOKEN_LEVEL + 4})
    .enable(["table", "strikethrough"])
    .disable("lheading")
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,  # so that “$5 and $6” is text
        allow_digits=False,
        double_inline=True,
    )
)


class TextWarning(NamedTuple):
    snippet: str  # source text on the line that the warning is about
    message: str


@dataclass
class RenderedText:
    html: Markup = field(default_factory=Markup)
    length: int = 0  # in characters, or their equivalent in space
    min_width: float = 0  # in em, of the widest formula or line of code
    warnings: list[TextWarning] = field(default_factory=list)

    def __html__(self) -> str:
        return self.html


@dataclass(frozen=True)
class MarkdownRenderer:
    """Renders the texts of one lesson."""

    is_built_in: bool = False
    images: frozendict[str, ImageFile | str] = frozendict()
    link_query: str = ""  # added to each link into the app
    # For a published file: a link into the app becomes text, and an image has no `src`.
    is_offline: bool = False

    @classmethod
    def from_lesson(
        cls, lesson: Lesson, link_query: str = "", *, is_offline: bool = False
    ) -> MarkdownRenderer:
        return cls(lesson.is_built_in, lesson.images, link_query, is_offline)

    def render_block(self, markdown: str) -> RenderedText:
        return _RENDERED_TEXTS((self, markdown, False))

    def render_label(self, markdown: str) -> RenderedText:
        """Render one line without links or images, so that it is valid inside a button."""
        return _RENDERED_TEXTS((self, markdown, True))


def iter_image_targets(markdown: str) -> Iterator[str]:
    for block in _PARSER.parse(syntax.remove_notes(markdown)) if "![" in markdown else ():
        images = (token for token in block.children or () if token.type == "image")
        yield from (str(token.attrs["src"]) for token in images)


class _Conversion:
    """Replaces the parser's formula, link and image tokens of one text with HTML tokens."""

    def __init__(self, renderer: MarkdownRenderer, markdown: str, is_label: bool) -> None:
        self._renderer, self._is_label = renderer, is_label
        self._source = syntax.remove_notes(markdown)
        self._result = RenderedText()

    def render_text(self) -> RenderedText:
        result, source = self._result, self._source
        if syntax.has_unclosed_note(source):
            message = "this note is not closed with -->, so it is shown on the slide"
            result.warnings.append(TextWarning("<!--", message))
        tokens = _PARSER.parseInline(source.strip()) if self._is_label else _PARSER.parse(source)
        too_deep = (t.map[0] for t in tokens if t.map and t.level > _MAX_TOKEN_LEVEL + 1)
        if (line_index := next(too_deep, None)) is not None:
            message = f"lists can be nested at most {_MAX_LIST_DEPTH} deep"
            result.warnings.append(TextWarning(source.split("\n")[line_index], message))
            tokens = [Token("code_block", "code", 0, content=source)]
        html = self._render_tokens(tokens).strip()
        result.html = mark_symbols(html) if self._renderer.is_built_in else html
        return result

    def _render_tokens(self, tokens: list[Token]) -> Markup:
        converted = list(self._convert_tokens(iter(tokens)))
        # Raw HTML is disabled in the parser, so its renderer escapes all text.
        return Markup(_PARSER.renderer.render(converted, _PARSER.options, {}))

    def _convert_tokens(self, tokens: Iterator[Token]) -> Iterator[Token]:
        content: Content
        for token in tokens:
            match token.type:
                case "inline":
                    content = self._render_tokens(token.children or [])
                case "math_inline" | "math_inline_double" | "math_block":
                    content = self._render_formula(token)
                case "image":
                    content = self._render_image(str(token.attrs["src"]), token.content)
                case "link_open":
                    children = []
                    while (child := next(tokens)).type != "link_close":
                        children.append(child)
                    label = self._render_tokens(children)
                    content = self._render_link(str(token.attrs["href"]), label)
                case _:
                    self._measure_token(token)
                    yield token
                    continue
            yield Token("html_inline", "", 0, content=str(render_html(content)))

    def _measure_token(self, token: Token) -> None:
        self._result.length += len(token.content)
        if token.type in ("fence", "code_block"):
            width = _CODE_CHARACTER_EM * max(map(len, token.content.split("\n"))) + 1
            self._result.min_width = max(self._result.min_width, min(width, _MAX_CODE_WIDTH_EM))

    def _render_formula(self, token: Token) -> Content:
        latex, result = token.content.strip(), self._result
        display = token.type != "math_inline" and not self._is_label
        try:
            mathml = render_formula(latex, display=display)
        except InputError as error:
            snippet = f"${latex}$" if token.type == "math_inline" else latex
            result.warnings.append(TextWarning(snippet.partition("\n")[0], str(error)))
            result.length += len(latex)
            return t'<code title="{error}">{latex}</code>'
        width = estimate_min_width(latex, display=display)
        result.min_width = max(result.min_width, width)
        result.length += _DISPLAY_FORMULA_LENGTH * (1 + latex.count(r"\\")) if display else 6
        return mathml

    def _render_image(self, target: str, description: str) -> Content:
        default = "is shown only if the lesson is a file beside it, given to --lessons or publish"
        image = self._renderer.images.get(target, default)
        if self._is_label:
            image = "cannot be in a title or an answer"
        if isinstance(image, str):
            name = unquote(target)[:80]
            message = f"the image “{name}” {image}"
            self._result.warnings.append(TextWarning(f"![{description}]", message))
            return t'<code title="{message}">![{description}]({name})</code>'
        self._result.length += _IMAGE_LENGTH
        source = "" if self._renderer.is_offline else t' src="./ldaviz/assets/{image.name}"'
        return t'<img data-image="{image.name}"{source} alt="{description}">'

    def _render_link(self, target: str, label: Markup) -> Content:
        if self._is_label:
            return label
        if _EXTERNAL_URL.match(target):
            return t'<a href="{target}" target="_blank" rel="noreferrer">{label}</a>'
        if term := _GLOSSARY_LINK.fullmatch(target):
            if term["key"] in TERMS:
                return link_term(term["key"], label)
            message = f"the glossary has no term “{term['key'][:40]}”"
            self._result.warnings.append(TextWarning(target, message))
            return label
        if self._renderer.is_offline or not target.startswith("/"):
            return label
        path, params = split_link(target.lstrip("/"))
        link = join_link(path, read_query(self._renderer.link_query) | params)
        return t'<a href="./{link}">{label}</a>'


def _render_text(key: tuple[MarkdownRenderer, str, bool]) -> RenderedText:
    return _Conversion(*key).render_text()


_RENDERED_TEXTS = SizedTTLCache(_render_text, lambda text: 8 * len(text.html) + 1000)
