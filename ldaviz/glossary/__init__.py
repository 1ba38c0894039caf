"""The field's terms: their definitions, and links that open a definition on any page or slide."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ldaviz.figures.symbols import render_math
from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.scenes.link import join_link, split_link

_TERM_LINK = re.compile(r'popovertarget="term-([a-z-]+)"')


@dataclass(frozen=True)
class Term:
    """One entry of terms.toml."""

    key: str
    section: str
    name: str
    definition: str  # text, with LaTeX between dollar signs
    scene: str  # the link of the page that shows the term
    symbol: str = ""  # LaTeX
    formula: str = ""  # LaTeX


def _load_terms() -> frozendict[str, Term]:
    sections = tomllib.loads((files(__name__) / "terms.toml").read_text("utf-8"))
    return frozendict(
        (key, Term(key, section, **fields))
        for section, entries in sections.items()
        for key, fields in entries.items()
    )


TERMS = _load_terms()


def link_term(key: str, label: str = "") -> Markup:
    """Return `label`, by default the name of the term `key`, as a button that opens its entry.

    The page must also contain `render_term_popovers` of its markup.
    """
    name = TERMS[key].name
    return render_html(t'<button class="term" popovertarget="term-{key}">{label or name}</button>')


def render_term_popovers(html: str, glossary_link: str = "") -> Markup:
    """Return a closed popover with the entry of each term that `html` links.

    Each links its entry on the page at `glossary_link`, if given. A published file has none.
    """
    keys = dict.fromkeys(_TERM_LINK.findall(html))
    return join_html(_render_popover(key, glossary_link) for key in keys)


@cache
def render_definition(key: str) -> Markup:
    """Return the name, symbol, sentence and formula of the term `key`."""
    term = TERMS[key]
    symbol = render_math(term.symbol) if term.symbol else ""
    formula = render_math(term.formula, display=True) if term.formula else ""
    sentence = [
        render_math(part) if index % 2 else part
        for index, part in enumerate(term.definition.split("$"))
    ]
    return render_html(t"<h3><dfn>{term.name}</dfn> {symbol}</h3><p>{sentence}</p>{formula}")


def _render_popover(key: str, glossary_link: str) -> Content:
    path, params = split_link(glossary_link)
    target = join_link(path, params | {"term": key})
    link = t'<a href="./{target}">Open in the glossary</a>' if glossary_link else ""
    return (
        t'<aside class="term-entry" id="term-{key}" popover>{render_definition(key)}{link}</aside>'
    )
