"""Unicode normalization of words, and the parser of a typed vocabulary."""

import re
import unicodedata
from typing import Literal

import regex

# "turkish" has a dotted and a dotless i. "version_1" is the spelling of version 1 saved fits.
type Spelling = Literal["standard", "turkish", "version_1"]

# Unicode removes characters from Extended_Pictographic (★ in version 17), but only adds to Emoji,
# and does so in the ranges listed here. So tokens do not depend on the version of `regex`.
PICTOGRAPH = r"[[\p{Emoji}\U0001F6D5-\U0001F6DF\U0001FA70-\U0001FAFF]--[#*0-9®™©]]"
KEYCAP = r"\uFE0F?\u20E3"
_SELECTORS = r"[\uFE00-\uFE0F]{0,12}"
_ELEMENT = rf"{PICTOGRAPH}{_SELECTORS}\p{{Emoji_Modifier}}?\uFE0F?[\U000E0020-\U000E007F]{{0,12}}"
_FLAG = r"\p{Regional_Indicator}{2}\uFE0F?"
EMOJI = rf"{_FLAG}|[#*0-9]{KEYCAP}|{_ELEMENT}(?:\u200D{_ELEMENT}){{0,12}}"

_EMOJI_PATTERN = regex.compile(EMOJI, regex.V1)
_VOCABULARY_SEPARATOR = regex.compile(rf"({EMOJI})|[\s\x1c-\x1f,，、]+", regex.V1)

_INVISIBLE = dict.fromkeys(map(ord, "\ufe00\ufe0e\ufe0f\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_JOINERS = "\u200c\u200d"  # part of a word's spelling, but not words by themselves
_ASCII_PUNCTUATION = str.maketrans("’\u2010\u2011", "'--")
# Characters that are drawn in monochrome unless U+FE0F follows (Unicode TS 51).
_TEXT_PRESENTATION = regex.compile(
    r"[\p{Emoji}--[\p{Emoji_Presentation}#*0-9®™©]](?!\p{Emoji_Modifier})|[#*0-9](?=\u20E3)",
    regex.V1,
)
# Ligatures, positional forms, and full-width and mathematical letters. NFKC is limited to these,
# because it would also decompose the Thai vowel ำ and rewrite m² as m2.
_PRESENTATION_FORMS = re.compile(
    r"[ĲĳĿŀ\uFB00-\uFDF9\uFE70-\uFEFC\uFF10-\uFFDC\U0001D400-\U0001D7FF]+"
)
# Hebrew points, Arabic vowel marks and the Arabic tatweel, which writers may omit.
_OPTIONAL_MARKS = re.compile(r"[\u0591-\u05BD\u05BF\u05C1\u05C2\u05C7\u0640\u064B-\u0652\u0670]")


def parse_vocabulary(text: str) -> tuple[str, ...]:
    """Return the distinct words of a list separated by whitespace or commas.

    Emoji need no separator.
    """
    words = (canonicalize_word(item) for item in _VOCABULARY_SEPARATOR.split(text) if item)
    return tuple(dict.fromkeys(filter(None, words)))


def normalize_token(token: str, spelling: Spelling = "standard") -> str:
    """Return the lowercase word for a token of running text, or "" if it has only marks."""
    if spelling == "turkish":
        token = unicodedata.normalize("NFC", token).replace("I", "ı")
    if token.isascii():
        return token.lower()
    if is_emoji(token):
        return canonicalize_word(token)
    if spelling != "version_1":
        token = _OPTIONAL_MARKS.sub("", _PRESENTATION_FORMS.sub(_expand_presentation_forms, token))
    # str.lower maps İ to an i followed by a combining dot.
    return canonicalize_word(token.replace("İ", "i").lower().translate(_ASCII_PUNCTUATION))


def canonicalize_word(word: str) -> str:
    """Return `word` in NFC with emoji presentation, or "" if it has no visible character."""
    if word.isascii():
        return word
    composed = unicodedata.normalize("NFC", word.translate(_INVISIBLE))
    if not composed.strip(_JOINERS):
        return ""
    return _TEXT_PRESENTATION.sub("\\g<0>\ufe0f", composed)


def is_emoji(token: str) -> bool:
    return not token.isascii() and bool(_EMOJI_PATTERN.match(token))


def _expand_presentation_forms(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0]).replace(" ", "")
