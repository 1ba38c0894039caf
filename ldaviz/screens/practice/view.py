"""The game, the visitor's answer and the score. A link never holds the correct answer."""

from dataclasses import dataclass

from ldaviz.markup import Content
from ldaviz.model.acceptance_regions import GRID_RESOLUTION
from ldaviz.scenes.codecs import (
    BOOLEAN,
    PRIOR,
    Codec,
    format_number,
    make_choice_codec,
    make_integer_codec,
    make_list_codec,
    require_valid,
)
from ldaviz.scenes.parameters import parameter
from ldaviz.scenes.slider_values import PRIOR_VALUES
from ldaviz.screens.practice.score import SCORE_CODEC, Score
from ldaviz.ui.screen import View

# A round's seed depends on the order: append new games.
GAMES: dict[str, Content] = {
    "alpha": "Guess α",
    "beta": t"Guess β",
    "mixture": "Mixture",
    "word": "Next word",
    "gibbs": "Gibbs draw",
}
_ROUND_KEYS = ("scene", "game")
_ANSWER_KEYS = ("my_alpha", "my_beta", "my_mixture", "my_chance")
_TENTHS = make_list_codec(
    make_integer_codec(0, GRID_RESOLUTION), ",", 3, "three numbers of tenths that add up to 10"
)


def _parse_tenths(text: str) -> tuple[int, ...]:
    tenths = _TENTHS.parse(text)
    require_valid(not tenths or (len(tenths), sum(tenths)) == (3, GRID_RESOLUTION))
    return tenths


def _parse_percent(text: str) -> float | None:
    """Parse 35, 35%, 0.35, 0,35 and 7/20 alike."""
    text = text.strip().replace(",", ".")
    if not text:
        return None
    numerator, slash, denominator = text.partition("/")
    if slash:
        require_valid(float(denominator) > 0)
        percent = 100 * float(numerator) / float(denominator)
    elif text.endswith("%"):
        percent = float(text.removesuffix("%"))
    else:
        percent = 100 * float(text) if float(text) < 1 else float(text)
    require_valid(0 <= percent <= 100)
    return round(percent, 2)


def _format_percent(percent: float | None) -> str:
    return "" if percent is None else f"{format_number(percent)}%"


_MIXTURE = Codec(_TENTHS.expectation, _parse_tenths, _TENTHS.format)
_PERCENT = Codec("a probability, such as 35%, 0.35 or 7/20", _parse_percent, _format_percent)


@dataclass(frozen=True)
class PracticeView(View):
    game: str = parameter("alpha", make_choice_codec(GAMES))
    alpha_guess: float = parameter(
        1, PRIOR, "your guess", "α", PRIOR_VALUES, key="my_alpha", resets_with=_ROUND_KEYS
    )
    beta_guess: float = parameter(
        1, PRIOR, "your guess", "β", PRIOR_VALUES, key="my_beta", resets_with=_ROUND_KEYS
    )
    mixture_guess: tuple[int, ...] = parameter(
        (), _MIXTURE, key="my_mixture", resets_with=_ROUND_KEYS
    )
    percent_guess: float | None = parameter(
        None, _PERCENT, key="my_chance", resets_with=_ROUND_KEYS
    )
    is_checked: bool = parameter(
        False, BOOLEAN, key="checked", resets_with=(*_ROUND_KEYS, *_ANSWER_KEYS)
    )
    score: Score = parameter(Score(), SCORE_CODEC, key="tally")
