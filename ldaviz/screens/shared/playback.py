"""Controls that play, step and scrub through an algorithm, and the line that reports its result."""

from collections.abc import Sequence

from ldaviz.figures.figure import Figure
from ldaviz.markup import Content
from ldaviz.ui.controls import Button, Group, PlayButton, Scrubber, Status
from ldaviz.ui.page import Controls


def create_play_button(
    name: str, value: int, values: Sequence[int], interval_seconds: float, label: str = "Play"
) -> PlayButton:
    """Return a button that advances `name` through `values`, and restarts after the last."""
    next_value = next((candidate for candidate in values if candidate > value), values[0])
    return PlayButton(
        label if next_value > value else "Replay",
        {name: next_value},
        interval_seconds,
        is_last=next_value == values[-1],
    )


def create_step_controls(
    name: str, value: int, maximum: int, status: Content, scrubber_maximum: int | None = None
) -> Controls:
    """Return the Step and Reset buttons of `name`, and its scrubber with the `status` text."""
    scrubber = Scrubber(name, name.capitalize(), value, scrubber_maximum or maximum)
    return {
        "step": Group(
            Button("next", "Step", {name: value + 1} if value < maximum else None),
            Button("restart", "Reset", {name: 0} if value else None),
        ),
        name: Group(scrubber, Status(status)),
    }


def render_verdict(content: Content) -> Figure:
    """Return the one-line conclusion of a view, which screen readers announce."""
    return Figure(t'<p class="verdict" role="status">{content}</p>')
