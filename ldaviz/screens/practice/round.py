"""One round of a game, and the seed from which it is sampled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ldaviz.lessons.exercises import AnswerSpace
from ldaviz.markup import Content
from ldaviz.screens.practice.view import GAMES
from ldaviz.ui.page import Controls, Panel, Stack


class Verdict(NamedTuple):
    is_correct: bool
    message: Content


@dataclass(frozen=True)
class Round:
    title: Content
    description: Content
    task: Content
    panels: Sequence[Panel | Stack]
    answer_space: AnswerSpace
    verdict: Verdict | None  # set once an answer has been checked
    note: Content  # in the sidebar
    answer_controls: Controls = frozendict()
    missing_answer_message: str = ""


def derive_round_seed(seed: int, game: str) -> int:
    """Return a seed beyond those of links, so that no other page shows the round's answer."""
    return (list(GAMES).index(game) + 1) * 2**64 + seed
