"""Removal of tags, entities, links and hyphenation. Every character keeps its offset."""

import html
import re
from functools import lru_cache

import regex

_TAG_NAME = r"[A-Za-z][\w:-]{0,40}+"
_TAG = re.compile(
    rf"""
    <(script|style)\b [^<>]*+ > (?:[^<]++|<(?!/?\1))*+ </\1>
    | <!-- (?:[^<-]++|<(?!!--)|-(?!->))*+ -->
    | <!DOCTYPE [^<>]*+ >
    | </? {_TAG_NAME} (?: \s [^<>=]*+ = [^<>]*+ | \s*+/? ) >    # but not “a <b and c> d”
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ESCAPED_TAG = re.compile(rf"&lt;/?{_TAG_NAME} ?/?&gt;")
_ENTITY = re.compile(r"&(?:amp;)?#?\w{1,10};")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}m")
_LINE_END_HYPHEN = regex.compile(r"[-\u2010\u00AD](?<=\p{Ll}.) ?\r?\n[ \t]*+(?=\p{Ll})")
# A variation selector: it pads a replacement to its length, and normalization removes it.
_PADDING = "\ufe00"

# A link ends at whitespace, or where Thai, Chinese, Japanese or emoji follow it directly.
_LINK_TAIL = r"[^\s<>\"\u0E00-\u0EFF\u2600-\u9FFF\uFF00-\U0010FFFF]*"
_HOST = r"[A-Z0-9][A-Z0-9.-]{0,60}\.[A-Z]{2,12}"
_URL = rf"(?:(?:https?|ftp)://|www\.(?=\w)|{_HOST}/){_LINK_TAIL}"
_LINK = re.compile(rf"(?<![A-Z0-9])(?:{_URL}|[A-Z0-9._+-]{{1,64}}+@{_HOST})", re.IGNORECASE)


def mask_tags(text: str) -> str:
    """Replace tags with spaces, and an entity such as &eacute; with its character."""
    if "<" in text:
        text = _TAG.sub(_mask_match, text)
    if "&" in text:
        text = _ESCAPED_TAG.sub(_mask_match, text)
        text = _ENTITY.sub(lambda match: _unescape_entity(match[0]), text)
    return text


def mask_links(text: str) -> str:
    """Replace URLs and e-mail addresses with spaces."""
    if "/" in text or "@" in text or "www." in text.lower():
        return _LINK.sub(_mask_match, text)
    return text


def mask_colour_codes(text: str) -> str:
    """Replace the colour escape sequences of a terminal with spaces."""
    return _COLOUR_CODE.sub(_mask_match, text) if "\x1b" in text else text


def join_hyphenated_words(text: str) -> str:
    """Replace a hyphen and a line break between lowercase letters with a soft hyphen."""
    if "\n" not in text:
        return text
    return _LINE_END_HYPHEN.sub(lambda match: "\u00ad".ljust(len(match[0]), _PADDING), text)


def _mask_match(match: re.Match[str]) -> str:
    return " " * len(match[0])


@lru_cache(1000)
def _unescape_entity(entity: str) -> str:
    """Unescape twice, because text from the web often contains &amp;nbsp;."""
    return html.unescape(html.unescape(entity)).ljust(len(entity), _PADDING)
