"""The score, which is stored only in the link."""

from typing import NamedTuple, Self

from ldaviz.scenes.codecs import Codec, make_integer_codec, require_valid
from ldaviz.scenes.scene import MAX_LINK_SEED

_COUNT = make_integer_codec(0, MAX_LINK_SEED + 1)


class Score(NamedTuple):
    correct_count: int = 0
    round_count: int = 0
    next_seed: int = 0  # earlier rounds no longer count, so that none counts twice

    def with_round(self, seed: int, is_correct: bool) -> Self:
        if seed < self.next_seed:
            return self
        return type(self)(self.correct_count + is_correct, self.round_count + 1, seed + 1)


def _parse_score(text: str) -> Score:
    correct_count, round_count, next_seed = map(_COUNT.parse, text.split(","))
    require_valid(correct_count <= round_count <= next_seed)
    return Score(correct_count, round_count, next_seed)


SCORE_CODEC = Codec(
    "the rounds right, the rounds played and the next seed, with commas between",
    _parse_score,
    lambda score: ",".join(map(str, score)),
)
