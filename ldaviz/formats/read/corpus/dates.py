"""Parsing of dates and times. Results are naive; a time with an offset is converted to UTC."""

import re

import numpy as np
import pandas as pd

from ldaviz.formats.read.tables.column_names import split_name
from ldaviz.model.arrays import Ints

_MONTH = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
_DATE_SHAPE = re.compile(
    rf"""
    \d{{4}}[-/](0\d|1[012])\b | \d\d?/\d{{4}} | \d{{1,4}}(?P<mark>[-/.])\d\d?(?P=mark)\d | \d{{8}}\b
    | (?=.*\d\d) .{{0,20}} \b{_MONTH}\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ISO_8601 = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d.*)?"
_TIME = re.compile(
    r"^(?P<date>.{4,40}?)[t ,]+(?:at )?(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:\.\d+)?))?\s?(?:(?P<half>[ap])\.?m\.?)?"
    r"\s?(?:z|[a-z]{3,4})?(?:(?P<sign>[-+])(?P<offset_hour>\d\d?):?(?P<offset_minute>\d\d)?)?"
    r"(?: \([^)]*\))?(?P<year> \d{4})?$"  # Twitter writes the year last
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")
_MONTH_NAME = re.compile(rf"\b{_MONTH}\b")
_NAME_SEPARATOR = re.compile(r"(?:(?<=\d)(?:st|nd|rd|th))?[-/.,\s]+")
_VERSION_NUMBER = re.compile(r"(\d\.\d\d?|\d\d\.\d)\.\d\d")  # 1.2.10

_UNAMBIGUOUS_FORMATS = (
    *"%Y-%m-%d %Y/%m/%d %Y.%m.%d %Y%m%d %Y-%m %Y/%m %m/%Y %Y %d.%m.%Y %d.%m.%y".split(),
    *("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%b %Y", "%Y %b"),
)
# A column uses one of these orders throughout.
_FIELD_ORDERS = (
    ("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y"),
    ("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y"),
    ("%y-%m-%d",),
)

_DATE_WORDS = set("created date datetime datum fecha modified posted published timestamp".split())
_UNIX_TIME_WORDS = _DATE_WORDS | {"epoch", "time", "ts"}
# (words of the column's name, range of values, milliseconds per unit, value on 1970-01-01)
_NUMERIC_ENCODINGS = (
    (_DATE_WORDS | {"day", "when"}, (1e4, 8e4), 86_400_000, 25_569),  # Excel's serial numbers
    (_UNIX_TIME_WORDS, (1e8, 4e9), 1000, 0),
    (_UNIX_TIME_WORDS, (1e11, 4e12), 1, 0),
)


def has_date_shape(text: str) -> bool:
    return len(text) < 80 and bool(_DATE_SHAPE.match(text))


def parse_dates(texts: list[str], counts: Ints) -> list[pd.Series]:
    """Return the distinct readings that parse the most cells, with NaT for the other texts.

    `counts` has the number of cells with each text. Several readings mean that the order of day
    and month is ambiguous.
    """
    series = pd.Series(texts, dtype="str")
    if series.str.fullmatch(_ISO_8601).all():
        parsed = pd.to_datetime(series, format="ISO8601", utc=True, errors="coerce")
        if parsed.notna().all():
            return [parsed.dt.tz_localize(None)]
    series = series.str.lower()
    parts = series.str.extract(_TIME)
    codes, days = pd.factorize((parts["date"] + parts["year"].fillna("")).fillna(series))
    normalized = pd.Series(list(map(_normalize_date, days)), dtype="str")
    unambiguous = _apply_formats(normalized, _UNAMBIGUOUS_FORMATS)
    times = _parse_times(parts)
    readings = [
        unambiguous.fillna(_apply_formats(normalized, formats)).take(codes).reset_index(drop=True)
        + times
        for formats in _FIELD_ORDERS
    ]
    scores = [counts[reading.notna()].sum() for reading in readings]
    best = [
        reading for reading, score in zip(readings, scores, strict=True) if score == max(scores)
    ]
    return [best[0], *(reading for reading in best[1:] if not reading.equals(best[0]))]


def decode_numeric_dates(label: str, numbers: pd.Series) -> pd.Series | None:
    """Return the dates for 20210314, or for serial numbers or Unix times in a column of dates."""
    words = set(split_name(label))
    if "id" in words:
        return None
    if numbers.between(1500_01_01, 2100_12_31).all() and (numbers % 1 == 0).all():
        dates = pd.to_datetime(numbers.astype(int).astype(str), format="%Y%m%d", errors="coerce")
        return dates if dates.notna().all() else None
    for date_words, bounds, scale, origin in _NUMERIC_ENCODINGS:
        if words & date_words and numbers.between(*bounds).all():
            milliseconds = ((numbers - origin) * scale).round().astype(np.int64)
            return pd.to_datetime(milliseconds, unit="ms").dt.as_unit("us")
    return None


def _normalize_date(text: str) -> str:
    """Reduce “thursday, march 14th, 2024” to “mar 14 2024”."""
    if _VERSION_NUMBER.fullmatch(text) or not (has_date_shape(text) or text.isdecimal()):
        return ""
    text, name_count = _MONTH_NAME.subn(r"\1", _WEEKDAY.sub("", text))
    return _NAME_SEPARATOR.sub(" ", text + " ").strip() if name_count else text


def _apply_formats(texts: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    """Parse each text with the first of `formats` that matches it."""
    dates = np.full(len(texts), np.datetime64("NaT", "us"))
    separators = texts.str.replace(r"\w+", "", regex=True).to_numpy()
    for date_format in formats:
        is_candidate = np.isnat(dates) & (separators == re.sub("%.", "", date_format))
        if is_candidate.any():
            parsed = pd.to_datetime(texts[is_candidate], format=date_format, errors="coerce")
            dates[is_candidate] = parsed
    return pd.Series(dates)


def _parse_times(parts: pd.DataFrame) -> pd.Series:
    """Return the time of day minus the UTC offset, from the groups of `_TIME`."""
    fields = parts[["hour", "minute", "second", "offset_hour", "offset_minute"]]
    hour, minute, second, offset_hour, offset_minute = fields.astype(float).fillna(0).to_numpy().T
    hour = np.where(parts["half"].isna(), hour, hour % 12 + 12 * (parts["half"] == "p"))
    offset = np.where(parts["sign"] == "-", -1, 1) * (60 * offset_hour + offset_minute)
    microseconds = np.rint(1e6 * (60 * (60 * hour + minute - offset) + second))
    return pd.Series(microseconds.astype("timedelta64[us]"))
