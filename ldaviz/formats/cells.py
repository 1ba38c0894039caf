"""Escaping of spreadsheet cells: a leading apostrophe stops a word from being evaluated."""

import re

from ldaviz.text.normalization import canonicalize_word

_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    "|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)"
)
_NEEDS_ESCAPING = re.compile(
    rf"""
    [=+\-@\t\r'].*                                              # a formula, or the escape itself
    | true | false | \#(n/a|[a-z/0]+[!?])                       # a boolean or an error
    | [($€£¥.,\ ]* \d [\d.,:/\-\ ]* (e[+-]?\d+|[ap]m?)? [%)$€]* # 007, 1e5, $5, 1/2, 9:30pm
    | (\d+[-/.\ ]?)? {_MONTH} [-/.,\ ]* \d[\d\-/.,\ ]*          # MARCH1, 1-Mar-24
    | \d+[-/.\ ]? {_MONTH}
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def escape_cell(word: str) -> str:
    """Return `word` as a cell that a spreadsheet reads as text."""
    return f"'{word}" if _NEEDS_ESCAPING.fullmatch(word) else word


def unescape_cell(cell: str) -> str:
    """Invert `escape_cell`. An apostrophe that it would not have added is retained: 'tis."""
    return cell[1:] if cell.startswith("'") and _NEEDS_ESCAPING.fullmatch(cell, 1) else cell


def parse_word_cell(cell: str) -> str:
    return canonicalize_word(unescape_cell(cell))
