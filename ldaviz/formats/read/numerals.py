"""Numbers as spreadsheets and people write them: 0.5, 0,5, 50%, 1/2, 5e-1 or 1 200."""

import math
import re
import unicodedata
from collections.abc import Collection

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import quote_text

AMBIGUOUS_SEPARATOR = "may be decimals or thousands; remove the separator, or add a decimal digit"

_DIGIT_GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))|\s(?=%)")
_AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is either 1.234 or 1234
_DIGITS = re.compile(r"(\d{1,18})")
_FRACTION = re.compile(r"(\d{1,15})/([1-9]\d{0,15})")


def _compile_number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    integer = rf"\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+"
    return re.compile(rf"[-+]?(({integer})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?%?")


# Both by decimal mark.
_GROUP_MARKS = {".": ",", ",": "."}
_NUMBER_PATTERNS = {mark: _compile_number_pattern(mark, _GROUP_MARKS[mark]) for mark in ".,"}


def parse_weight(text: str) -> float:
    """Parse a typed non-negative number, such as 0,5, 1/2, 50% or 5e-1. 1.200 is 1.2."""
    text = text.strip()
    if not text:
        raise InputError("The cell is empty; write 0 for no weight")
    if is_ambiguous(text):
        raise InputError(f"{quote_text(text)} {AMBIGUOUS_SEPARATOR}")
    value = parse_number(text)
    if not math.isfinite(value):
        raise InputError(f"{quote_text(text)} is not a number")
    if value < 0:
        raise InputError(f"{quote_text(text)} is negative")
    return abs(value)  # -0 becomes 0


def parse_number(text: str, decimal: str = ".") -> float:
    """Return the value of `text`, or NaN. `decimal` is the mark to assume if both are possible."""
    if text.replace(decimal, "", 1).isdecimal():
        return float(text.replace(decimal, "."))
    if text[:1].isalpha():
        return math.nan
    text = _DIGIT_GROUP_SPACE.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-")
    for mark in (decimal, _GROUP_MARKS[decimal]):
        if _NUMBER_PATTERNS[mark].fullmatch(text):
            value = float(text.replace(_GROUP_MARKS[mark], "").replace(mark, ".").removesuffix("%"))
            return value / 100 if text.endswith("%") else value
    fraction = _FRACTION.fullmatch(text)
    return int(fraction[1]) / int(fraction[2]) if fraction else math.nan


def is_number(text: str) -> bool:
    return not math.isnan(parse_number(text))


def detect_decimal_mark(texts: Collection[str]) -> str | None:
    """Return the decimal mark that the unambiguous numbers in `texts` agree on, or None."""
    marks = [
        mark
        for mark, other in _GROUP_MARKS.items()
        if any(
            _NUMBER_PATTERNS[mark].fullmatch(text) and not _NUMBER_PATTERNS[other].fullmatch(text)
            for text in texts
            if mark in text or text.count(other) > 1
        )
    ]
    return marks[0] if len(marks) == 1 else None


def is_ambiguous(text: str, marks: str = ",") -> bool:
    """Return whether one of `marks` in `text` may separate either decimals or thousands."""
    return bool(_AMBIGUOUS_NUMBER.fullmatch(text)) and text[-4] in marks


def has_digit(text: str) -> bool:
    return bool(_DIGITS.search(text))


def to_natural_sort_key(label: str) -> list[str | float]:
    """Return a key that sorts 1, 2, 10, and part1, part2, part10."""
    if label.removeprefix("-").replace(".", "", 1).isdecimal():
        return ["", float(label)]
    parts = _DIGITS.split(label.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
