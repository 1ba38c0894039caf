"""Switch between the default symbols and those of Blei, Ng and Jordan (2003).

The application writes its own φ and β as character references, such as `&#966;`. Escaped user
text cannot contain one, because its `&` becomes `&amp;`. `apply_notation` replaces the references
in finished markup, so nothing that builds or caches markup depends on the notation.
"""

import re
from functools import lru_cache

from markupsafe import Markup, escape

NOTATIONS = frozendict(default="Topics φ, prior β", blei="Topics β, prior η (Blei et al.)")

# U+03D5 is the glyph of LaTeX's \phi. Lessons give the names of the letters in parentheses.
_BLEI_SYMBOLS = frozendict({"φ": "β", "ϕ": "β", "β": "η", "(phi)": "(beta)", "(beta)": "(eta)"})
_REFERENCES = frozendict({symbol: f"&#{ord(symbol[0])};{symbol[1:]}" for symbol in _BLEI_SYMBOLS})
_SYMBOL_PATTERN = re.compile("|".join(map(re.escape, _BLEI_SYMBOLS)))


@lru_cache(maxsize=4096)
def encode_symbols(literal: str) -> str:
    """Return the HTML source `literal` with its switchable symbols as character references."""
    return _SYMBOL_PATTERN.sub(lambda match: _REFERENCES[match[0]], literal)


def mark_symbols(text: str) -> Markup:
    """Return the application's own `text` as markup whose symbols follow the notation.

    A `str` is escaped and a `Markup` is not. Never pass user text.
    """
    return Markup(encode_symbols(str(escape(text))))


def apply_notation(html: str, notation: str) -> Markup:
    """Return the finished markup `html` with its marked symbols written in `notation`."""
    source = str(html)
    if notation == "blei":
        for symbol, reference in _REFERENCES.items():
            source = source.replace(reference, _BLEI_SYMBOLS[symbol])
    return Markup(source)


def translate_symbols(text: str, notation: str) -> str:
    """Return the application's own plain `text` in `notation`. Never pass user text."""
    return apply_notation(mark_symbols(text), notation).unescape()
