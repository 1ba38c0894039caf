"""The link parameters of the posterior screen."""

import re
from dataclasses import dataclass

from ldaviz.scenes.codecs import Codec, make_choice_codec, make_integer_codec, require_valid
from ldaviz.scenes.parameters import parameter
from ldaviz.ui.screen import View

APPROACHES = {
    "exact": "Exact",
    "size": "Intractable",
    "gibbs": "Gibbs sampling",
    "variational": "Mean-field",
}
WORDS = {"a": "🐟", "b": "🐙", "c": "🐘", "d": "🌳"}
MAX_SWEEPS, MAX_ITERATIONS = 1000, 20
TOKEN_COUNTS = (
    *range(1, 20),
    *range(20, 100, 10),
    *range(100, 400, 25),
    400,
    *(digit * 10**power for power in range(3, 8) for digit in (1, 3)),
    10**8,
)
_MAX_CORPUS_TOKENS = 14


def _parse_corpus(text: str) -> str:
    require_valid(re.fullmatch(r"[a-d]{1,6}(,[a-d]{1,6}){0,3}", text))
    require_valid(2 <= len(text.replace(",", "")) <= _MAX_CORPUS_TOKENS)
    return text


_CORPUS = Codec(
    "up to 4 documents of up to 6 letters from a to d, with commas between, and 2 to "
    f"{_MAX_CORPUS_TOKENS} letters in total",
    _parse_corpus,
)


@dataclass(frozen=True)
class PosteriorView(View):
    approach: str = parameter("exact", make_choice_codec(APPROACHES))
    corpus: str = parameter("aaba,cddc,abcd", _CORPUS, "one letter per token")
    token_count: int = parameter(
        12, make_integer_codec(1, TOKEN_COUNTS[-1]), "tokens", "N", TOKEN_COUNTS, key="tokens"
    )
    topic_count: int = parameter(
        2, make_integer_codec(2, 100), "topics", "K", range(2, 101), key="size_k"
    )
    sweep_count: int = parameter(50, make_integer_codec(0, MAX_SWEEPS), "sweeps", key="samples")
    iteration: int = parameter(MAX_ITERATIONS, make_integer_codec(0, MAX_ITERATIONS), "iterations")
