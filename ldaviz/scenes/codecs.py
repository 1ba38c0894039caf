"""Codecs: how one value is formatted in a link, and validated when it is parsed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ldaviz.text.normalization import canonicalize_word

type Weights = tuple[float, ...]

MAX_WEIGHT = 1e9
MAX_WORD_LENGTH = 60


def format_number(value: float) -> str:
    """Return the shortest text that parses to exactly `value`."""
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True)
class Codec[Value]:
    expectation: str  # completes "… must be"
    parse: Callable[[str], Value]  # raises ValueError
    format: Callable[[Value], str] = str


def require_valid(condition: object) -> None:
    if not condition:
        raise ValueError


def make_float_codec(low: float, high: float) -> Codec[float]:
    def parse_text(text: str) -> float:
        require_valid(low <= float(text) <= high)
        return float(text)

    return Codec(f"a number from {low:g} to {high:g}", parse_text, format_number)


def make_integer_codec(low: int, high: int) -> Codec[int]:
    def parse_text(text: str) -> int:
        value = int(text.removesuffix(".0"))
        require_valid(low <= value <= high)
        return value

    return Codec(f"a whole number from {low:,} to {high:,}", parse_text)


def make_choice_codec(options: Collection[str]) -> Codec[str]:
    def parse_text(text: str) -> str:
        require_valid(text.lower() in options)
        return text.lower()

    return Codec(f"one of {', '.join(filter(None, options))}", parse_text)


def make_text_codec(max_length: int) -> Codec[str]:
    def parse_text(text: str) -> str:
        require_valid(len(text) <= max_length)
        return text.strip()

    return Codec(f"at most {max_length} characters", parse_text)


def make_list_codec[Value](
    item_codec: Codec[Value], separator: str, max_count: int, expectation: str
) -> Codec[tuple[Value, ...]]:
    def parse_text(text: str) -> tuple[Value, ...]:
        parts = text.split(separator) if text else []
        require_valid(len(parts) <= max_count)
        return tuple(map(item_codec.parse, parts))

    return Codec(
        expectation, parse_text, lambda values: separator.join(map(item_codec.format, values))
    )


def make_weights_codec(max_count: int) -> Codec[Weights]:
    expectation = f"up to {max_count} weights, none negative and not all 0, with commas between"
    list_codec = make_list_codec(make_float_codec(0, MAX_WEIGHT), ",", max_count, expectation)

    def parse_text(text: str) -> Weights:
        row = list_codec.parse(text)
        require_valid(not row or any(row))
        return row

    return Codec(expectation, parse_text, list_codec.format)


def make_weight_rows_codec(max_rows: int, max_columns: int) -> Codec[tuple[Weights, ...]]:
    row_codec = make_weights_codec(max_columns)
    return make_list_codec(
        row_codec, ";", max_rows, f"rows, with semicolons between, of {row_codec.expectation}"
    )


def make_words_codec(max_count: int) -> Codec[tuple[str, ...]]:
    def parse_text(text: str) -> tuple[str, ...]:
        words = tuple(text.split())
        require_valid(len(set(words)) == len(words) <= max_count)
        require_valid(
            all(len(word) <= MAX_WORD_LENGTH and canonicalize_word(word) for word in words)
        )
        return words

    expectation = (
        f"up to {max_count} different, visible words of at most {MAX_WORD_LENGTH} characters"
    )
    return Codec(expectation, parse_text, " ".join)


BOOLEAN = Codec(
    "0 or 1", lambda text: bool(make_integer_codec(0, 1).parse(text)), lambda value: str(int(value))
)
PRIOR = make_float_codec(0.01, 100)
NAME = make_text_codec(40)
NAMES = make_list_codec(NAME, ",", 30, "names, with commas between")
