"""The interface of a screen that checks answers, by which a published lesson does so offline."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable


class AnswerSpace(NamedTuple):
    """The possible answers of one round: either `values` or `accepted_interval` is given."""

    parameter: str  # the link parameter that holds the answer
    values: Sequence[str] = ()  # every value that a slider or a click can give it
    accepted_interval: tuple[float, float] | None = None  # of a typed probability, in percent


@runtime_checkable
class Exercise(Protocol):
    """A screen whose seed selects a round, and which shows its verdict with `checked=1`."""

    def get_answer_space(self) -> AnswerSpace: ...
