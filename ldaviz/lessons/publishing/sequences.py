"""The frames that keep one interaction of a slide live in a file: a slider, Play or an exercise.

Each frame has a state, which is a small mapping like a link's query. A control carries a change to
that state, and the player shows the frame that has the result.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ldaviz.lessons.exercises import AnswerSpace, Exercise
from ldaviz.lessons.slide_overlay import STEP_LABELS
from ldaviz.markup import Content
from ldaviz.scenes.codecs import format_number
from ldaviz.ui.chrome import create_sliders
from ldaviz.ui.controls import (
    Button,
    Change,
    Control,
    Group,
    PlayButton,
    Scrubber,
    Slider,
    Status,
    TextInput,
    iter_controls,
)
from ldaviz.ui.layout import select_layouts
from ldaviz.ui.page import Page
from ldaviz.ui.router import Router
from ldaviz.ui.screen import Screen

MAX_PLAY_FRAMES = 120
ROUND_COUNT = 5
_STEP_INTERVAL_SECONDS = 0.9  # for a scene that has Step and no Play


class SequenceFrame(NamedTuple):
    screen: Screen
    state: dict[str, str]
    create_controls: Callable[[int], Content]  # given the number of frames in the sequence
    is_initial: bool = False
    accepted_interval: tuple[float, float] | None = None  # of the typed answer, in percent


class FrameSequence(ABC):
    """`screen` is the slide's scene, and `page` its page as the slide shows it."""

    # Applied to the state before each change, which may override it.
    default_change: Mapping[str, str] = frozendict()

    def __init__(self, router: Router, screen: Screen, page: Page) -> None:
        self._router, self._screen, self._page = router, screen, page

    @abstractmethod
    def iter_frames(self) -> Iterator[SequenceFrame]:
        """Yield the frames. The caller finishes a screen's pending work before it continues."""

    @abstractmethod
    def is_live(self, name: str, controls: Sequence[Control]) -> bool:
        """Return whether the file has an equivalent of the `controls` that `move=` calls `name`."""

    def should_print_last_frame(self, frame_count: int) -> bool:
        return False

    def list_omitted_controls(self) -> list[str]:
        """Return the names of the controls that the slide has in the app but not in the file."""
        view = self._screen.view
        items: dict[str, Content] = {slider.name: slider for slider in create_sliders(self._screen)}
        items |= self._page.toolbar
        for layout in select_layouts(self._page, view):
            for panel in layout.iter_panels():
                items |= {k: v for k, v in panel.controls.items() if view.is_control_visible(k)}
        groups = {
            name: [control for control in iter_controls([item]) if not isinstance(control, Status)]
            for name, item in items.items()
        }
        return [name for name, group in groups.items() if group and not self.is_live(name, group)]

    def _apply_change(self, screen: Screen, change: Change) -> Screen:
        texts = {name: str(value) for name, value in change.items()}
        return self._router.apply_change(screen.get_link(), screen.upload_store, texts).screen


class SingleFrame(FrameSequence):
    def iter_frames(self) -> Iterator[SequenceFrame]:
        yield SequenceFrame(self._screen, {}, lambda _: "", is_initial=True)

    def is_live(self, name: str, controls: Sequence[Control]) -> bool:
        return False


class SliderSequence(FrameSequence):
    """One frame for each value of `slider`."""

    def __init__(self, router: Router, screen: Screen, page: Page, slider: Slider) -> None:
        super().__init__(router, screen, page)
        self._slider = slider

    def iter_frames(self) -> Iterator[SequenceFrame]:
        slider = self._slider
        values = sorted({*slider.values, slider.value})
        for value in values:
            state = {slider.name: format_number(value)}
            control = replace(slider, values=values, value=value)
            screen = self._apply_change(self._screen, state)
            yield SequenceFrame(screen, state, _wrap_controls(control), value == slider.value)

    def is_live(self, name: str, controls: Sequence[Control]) -> bool:
        return name == self._slider.name


class PlaySequence(FrameSequence):
    """The frames of Play, or of repeated Step. In the file, both advance by one frame."""

    def __init__(self, router: Router, screen: Screen, page: Page, button: PlayButton) -> None:
        super().__init__(router, screen, page)
        self._button = button
        buttons = (c for c in iter_controls(page.toolbar.values()) if isinstance(c, Button))
        self._step_keys = STEP_LABELS.keys() & {button.key for button in buttons}

    def iter_frames(self) -> Iterator[SequenceFrame]:
        screen, is_last = self._screen, False
        for index in range(MAX_PLAY_FRAMES):
            controls = partial(self._create_controls, index)
            yield SequenceFrame(screen, {"frame": str(index)}, controls, is_initial=index == 0)
            if is_last or not (button := _find_play_button(screen)) or not button.change:
                return
            screen, is_last = self._apply_change(screen, button.change), button.is_last

    def is_live(self, name: str, controls: Sequence[Control]) -> bool:
        return name in (self._button.change or {}) or any(
            isinstance(control, PlayButton | Scrubber)
            or (isinstance(control, Button) and control.key in self._step_keys)
            for control in controls
        )

    def should_print_last_frame(self, frame_count: int) -> bool:
        """Return true unless the sequence was truncated and the slide chose its first frame."""
        is_start_chosen = (self._button.change or {}).keys() & self._screen.get_params().keys()
        return frame_count < MAX_PLAY_FRAMES or not is_start_chosen

    def _create_controls(self, index: int, frame_count: int) -> Content:
        last = frame_count - 1
        label, next_index = ("Again", 0) if index == last else ("Play", index + 1)
        seconds = self._button.interval_seconds
        steps = (
            Button(key, STEP_LABELS[key], {"frame": target} if 0 <= target <= last else None)
            for key, target in (("back", index - 1), ("next", index + 1))
            if key in self._step_keys
        )
        play = PlayButton(label, {"frame": next_index}, seconds, is_last=next_index == last)
        return Group(play, *steps, Scrubber("frame", "Playback position", index, last))


class ExerciseSequence(FrameSequence):
    """`ROUND_COUNT` rounds, each with a frame for every answer before and after Check.

    A typed answer has two representatives, "correct" and "incorrect", which the player selects.
    """

    default_change = frozendict(checked="0")

    def iter_frames(self) -> Iterator[SequenceFrame]:
        for index in range(ROUND_COUNT):
            first = self._apply_change(self._screen, {"seed": self._screen.scene.seed + index})
            assert isinstance(first, Exercise)
            space = first.get_answer_space()
            default = first.view_type().format_value(space.parameter)
            for answer, text in ({default: default} | _list_answers(space)).items():
                for checked in "01":
                    screen = self._apply_change(first, {space.parameter: text, "checked": checked})
                    state = {"round": str(index), space.parameter: answer, "checked": checked}
                    controls = _wrap_controls(_create_round_controls(screen, space, index, default))
                    is_initial = (index, answer, checked) == (0, default, "0")
                    yield SequenceFrame(
                        screen, state, controls, is_initial, space.accepted_interval
                    )

    def is_live(self, name: str, controls: Sequence[Control]) -> bool:
        assert isinstance(self._screen, Exercise)
        return name in ("check", "round", self._screen.get_answer_space().parameter)


def select_sequence(
    router: Router, screen: Screen, page: Page, revealed_changes: Collection[str]
) -> FrameSequence:
    """Return the sequence for the interaction that matters most on the slide.

    After an exercise, that is a slider among `revealed_changes`, the parameters that [then] sets;
    or else the first slider or Play in `move=`; or else Play; or else the first slider.
    """
    if isinstance(screen, Exercise) and "check" in page.toolbar:
        return ExerciseSequence(router, screen, page)
    sliders = {slider.name: slider for slider in create_sliders(screen)}
    button = _find_play_button(screen)
    revealed_names = (name for name in sliders if name in revealed_changes)
    for name in (*revealed_names, *screen.view.move, "play", *sliders):
        if name in sliders:
            return SliderSequence(router, screen, page, sliders[name])
        if name == "play" and button and button.change:
            return PlaySequence(router, screen, page, button)
    return SingleFrame(router, screen, page)


def _wrap_controls(controls: Content) -> Callable[[int], Content]:
    return lambda _frame_count: controls


def _find_play_button(screen: Screen) -> PlayButton | None:
    """Return the visible Play of `screen`, or else its Step as a Play."""
    toolbar = screen.build_page().toolbar
    visible = (item for name, item in toolbar.items() if screen.view.is_control_visible(name))
    step = None
    for control in iter_controls(visible):
        if isinstance(control, PlayButton):
            return control
        if isinstance(control, Button) and control.key == "next":
            step = PlayButton("Play", control.change, _STEP_INTERVAL_SECONDS)
    return step


def _list_answers(space: AnswerSpace) -> dict[str, str]:
    """Return the link value of each answer, by its value in the state."""
    if space.accepted_interval is None:
        return {value: value for value in space.values}
    low, high = space.accepted_interval
    return {"correct": f"{(low + high) / 2:.2f}%", "incorrect": "0%" if low > 0 else "100%"}


def _create_round_controls(
    screen: Screen, space: AnswerSpace, index: int, default_answer: str
) -> Content:
    """Return the screen's controls that set the answer, Check, and the button of the next round."""
    next_round = {"round": str((index + 1) % ROUND_COUNT), space.parameter: default_answer}
    controls: list[Content] = [*create_sliders(screen)]
    for control in iter_controls(screen.build_page().toolbar.values()):
        match control:
            case TextInput():  # the id makes the browser replace the input for each round
                controls.append(t'<span id="answer-{index}">{replace(control, value="")}</span>')
            case Button(key="round"):
                controls.append(replace(control, change=next_round))
            case Button():
                controls.append(control)
    return Group(*controls, Status(f"Round {index + 1} of {ROUND_COUNT}"))
