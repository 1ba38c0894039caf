"""The formula renderer of pages and slides: LaTeX to MathML, by math-core.

Browsers neither wrap nor scale MathML. A long formula is therefore split into segments that wrap
like words, and carries its estimated width, by which formula.css scales it to its container.
"""

import re
import unicodedata
from base64 import b64encode
from functools import cache, lru_cache
from html import escape, unescape
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

lazy from math_core import LatexError, LatexToMathML

from ldaviz.errors import InputError
from ldaviz.markup import Markup, join_html, render_html

# STIX Two Math 2.12 without its hinting instructions, which distort Greek letters.
FONT_PATH = Path(__file__).with_name("fonts") / "STIXTwoMath-Regular.woff2"

_MAX_UNSPLIT_WIDTH_EM = 10
_MAX_NESTING_DEPTH = 40
_SCRIPT_SCALE = 0.72
_RELATIONS = frozenset("=∝≈∼≤≥<>→⇒")
_BREAK_OPERATORS = _RELATIONS | frozenset("+−×⋅")
_BRACKET_DEPTHS = frozendict(dict.fromkeys("([{⟨", 1) | dict.fromkeys(")]}⟩", -1))
_HTML_ONLY_ENTITY = re.compile(r"&(?!lt;|gt;|amp;)\w+;")
# Printable ASCII passes through math-core as private-use characters, which have no syntax.
_PRIVATE_USE_OFFSET = 0xF0000
_QUOTE_TABLE = {code: _PRIVATE_USE_OFFSET + code for code in range(0x21, 0x7F)}
_UNQUOTE_TABLE = {quoted: escape(chr(code)) for code, quoted in _QUOTE_TABLE.items()}


@lru_cache(maxsize=256)
def render_formula(latex: str, *, display: bool = False) -> Markup:
    """Return `latex` as MathML: a block if `display` is true, and otherwise inline.

    Raises
    ------
    InputError
        If `latex` has a syntax error or an unsupported command.
    """
    segments = _split_formula(_parse_formula(latex, display))
    widths = [_estimate_width(segment) for segment in segments]
    if not display:
        return join_html(map(_serialize_element, segments), t"<wbr/>")
    # The segments from one relation to the next form a group, which wraps only if it must.
    groups: list[list[Markup]] = []
    for segment in segments:
        if not groups or segment[0].text in _RELATIONS:
            groups.append([])
        groups[-1].append(_serialize_element(segment))
    spans = (t"<span>{group}</span>" for group in groups)
    style = f"--segment-width:{max(widths):.1f};--total-width:{sum(widths):.1f}"
    return render_html(t'<span class="formula" style="{style}">{spans}</span>')


def estimate_min_width(latex: str, *, display: bool) -> float:
    """Return the width in em of the widest part of `latex` that cannot wrap."""
    return max(map(_estimate_width, _split_formula(_parse_formula(latex, display))))


def color_term(latex: str, color: str) -> str:
    """Return LaTeX that sets the term `latex` in `color`, given as #RRGGBB."""
    return rf"{{\color[HTML]{{{color.removeprefix('#')}}} {latex}}}"


def quote_text(text: str) -> str:
    """Return LaTeX that sets `text` literally."""
    return rf"\text{{{text.translate(_QUOTE_TABLE)}}}"


def render_font_face(url: str = "") -> Markup:
    """Return the CSS rule that loads the math font from `url`, or by default embeds it."""
    url = url or f"data:font/woff2;base64,{b64encode(FONT_PATH.read_bytes()).decode()}"
    return render_html(t'@font-face{{font-family:"STIX Two Math";src:url({url})}}')


def _serialize_element(element: Element) -> Markup:
    return Markup(tostring(element, encoding="unicode"))  # which escapes all text


@cache
def _get_converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def _parse_formula(latex: str, display: bool) -> Element:
    try:
        mathml = _get_converter().convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        reason = str(error).partition(": ")[2].rstrip(".")  # without the leading offset
        raise InputError(f"{_describe_formula(latex)} cannot be typeset: {reason}") from None
    xml = _HTML_ONLY_ENTITY.sub(lambda match: unescape(match[0]), mathml)
    try:
        root = fromstring(xml.translate(_UNQUOTE_TABLE))
    except ParseError:
        raise InputError(f"{_describe_formula(latex)} has a control character") from None
    level = [root]
    for _ in range(_MAX_NESTING_DEPTH):
        for element in level:  # \label and \eqref would change the page's ids and URL fragment
            element.attrib.pop("id", None)
            element.attrib.pop("href", None)
        level = [child for element in level for child in element]
    if level:
        raise InputError(
            f"{_describe_formula(latex)} is nested more than {_MAX_NESTING_DEPTH} levels deep"
        )
    root.attrib = {"displaystyle": "true"} if display else {}
    return root


def _describe_formula(latex: str) -> str:
    return f"the formula “{' '.join(latex.split())[:40]}”"


def _split_formula(root: Element) -> list[Element]:
    """Split a long <math> element before each binary operator that is outside all brackets."""
    if _estimate_width(root) <= _MAX_UNSPLIT_WIDTH_EM:
        return [root]
    segments, depth, follows_operand = [Element("math", root.attrib)], 0, False
    for child in root:
        operator = (child.text or "") if child.tag == "mo" else ""
        if operator in _BREAK_OPERATORS and depth == 0 and follows_operand:
            child.set("form", "infix")  # a leading operator is otherwise spaced as a prefix
            segments.append(Element("math", root.attrib))
        segments[-1].append(child)
        depth += _BRACKET_DEPTHS.get(operator, 0)
        follows_operand = operator not in _BREAK_OPERATORS
    return segments


def _estimate_width(element: Element) -> float:
    """Return the width of `element` in em, slightly above its width in the bundled font."""
    if element.tag == "mtable":
        rows = [[_estimate_width(cell) for cell in row] for row in element]
        column_count = max(map(len, rows), default=0)
        return sum(
            max(row[column] for row in rows if column < len(row)) + 0.8 * (column > 0)
            for column in range(column_count)
        )
    widths = [_estimate_width(child) for child in element]
    match element.tag:
        case "mfrac":
            return max(widths) + 0.2
        case "msub" | "msup" | "msubsup":
            return widths[0] + _SCRIPT_SCALE * max(widths[1:]) + 0.05
        case "munder" | "mover" | "munderover":
            return max(widths[0], _SCRIPT_SCALE * max(widths[1:]))
        case "msqrt" | "mroot" | "menclose":
            return sum(widths) + 0.9
        case "mspace":
            return _parse_em(element.get("width", "0"))
        case "mo":
            default = "0.28" if element.text in _BREAK_OPERATORS | {"∣"} else "0.05"
            widths += [_parse_em(element.get(side, default)) for side in ("lspace", "rspace")]
    return sum(widths) + sum(map(_estimate_character_width, element.text or ""))


def _parse_em(length: str) -> float:
    """Return a CSS length in em, or 1 for a length in another unit."""
    return float(match[1]) if (match := re.fullmatch(r"(-?\d*\.?\d+)(?:em)?", length)) else 1


def _estimate_character_width(character: str) -> float:
    if unicodedata.category(character) in ("Cf", "Mn"):
        return 0
    if character in "∑∏∫" or unicodedata.east_asian_width(character) == "W":
        return 1.35
    if character in "()[]{},.;:|∣ \xa0ijl":
        return 0.34
    return 0.8 if character.isupper() or character in "mw" else 0.6
