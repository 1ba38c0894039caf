"""Controls as immutable data that render themselves as HTML.

A control carries the absolute parameter values that it sets, never an increment, so a repeated
request is idempotent. frontend/js/controls.js and inputs.js handle the events.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string.templatelib import Template

from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.scenes.codecs import format_number
from ldaviz.scenes.link import write_query

type Change = Mapping[str, str | int | float]
type Attributes = Mapping[str, str | int | bool]  # True: no value; False: omitted

_DISABLED = Markup('aria-disabled="true"')


def render_attributes(attributes: Attributes) -> Markup:
    """Return `attributes` as the text of a start tag, each with a leading space."""
    return join_html(
        t" {name}" if value is True else t' {name}="{value}"'
        for name, value in attributes.items()
        if value is not False
    )


def render_change_attribute(change: Change) -> Markup:
    """Return the attribute that makes a click on any element apply `change` to the link."""
    return render_html(t'data-set="{_encode_query(change)}"')


def render_scroll_attribute(panel_name: str) -> Markup:
    """Return the attribute that scrolls `panel_name` into view after the element's change."""
    return render_html(t'data-reveal="{panel_name}"')


def render_command_attribute(command: Change) -> Markup:
    """Return the attribute that makes an element send `command`.

    A text input adds its value as `text`, and a file input its bytes in base64.
    """
    return render_html(t'data-command="{_encode_query(command)}"')


class Control(ABC):
    @abstractmethod
    def to_template(self) -> Template: ...

    def __html__(self) -> str:
        return render_html(self.to_template())


@dataclass(frozen=True)
class Button(Control):
    """Applies `change`, or is disabled if that is None.

    A presentation remote presses the buttons whose `key` is next, back, finish, play or close. A
    `key` that is a `KeyboardEvent.key`, such as ArrowUp, binds that keyboard key.
    """

    key: str
    label: Content
    change: Change | None
    attributes: Attributes = frozendict()

    def to_template(self) -> Template:
        action = _DISABLED if self.change is None else render_change_attribute(self.change)
        return (
            t'<button data-key="{self.key}" {action}{render_attributes(self.attributes)}>'
            t"{self.label}</button>"
        )


@dataclass(frozen=True)
class CommandButton(Control):
    """Sends `command` to `run_command` of the screen or the router, or is disabled if that is None.

    With a `key`, every click counts and sends the command of the latest frame. Without one, the
    second click of a double click is ignored.
    """

    label: Content
    command: Change | None
    attributes: Attributes = frozendict()
    key: str = ""

    def to_template(self) -> Template:
        action = _DISABLED if self.command is None else render_command_attribute(self.command)
        key = render_attributes({"data-key": self.key or False})
        attributes = render_attributes(self.attributes)
        return t"<button {action}{key}{attributes}>{self.label}</button>"


@dataclass(frozen=True)
class DownloadButton(Control):
    """Fetches `Screen.build_download(name)` for the link that results from all earlier input."""

    label: Content
    name: str = ""
    attributes: Attributes = frozendict()

    def to_template(self) -> Template:
        return (
            t'<button data-download="{self.name}"{render_attributes(self.attributes)}>'
            t"{self.label}</button>"
        )


@dataclass(frozen=True)
class PlayButton(Control):
    """While playing, the browser applies the `change` of each frame after `interval_seconds`.

    It waits for each response, so a slow server receives fewer requests. Playback stops after the
    change of a button with `is_last`.
    """

    label: Content
    change: Change | None
    interval_seconds: float
    is_last: bool = False
    key = "play"

    def to_template(self) -> Template:
        label = t'<span class="to-play">▶ {self.label}</span><span class="to-pause">❚❚ Pause</span>'
        timing = {"data-play": round(self.interval_seconds * 1000), "data-last": self.is_last}
        return Button(self.key, label, self.change, timing).to_template()


@dataclass(frozen=True)
class Switch(Control):
    key: str
    label: Content
    is_on: bool
    change: Change | None

    def to_template(self) -> Template:
        state = {"role": "switch", "aria-checked": _format_boolean(self.is_on)}
        return Button(self.key, self.label, self.change, state).to_template()


@dataclass(frozen=True)
class Toggle(Control):
    """A switch for the parameter `name`, whose value is 0 or 1."""

    name: str
    label: Content
    is_on: bool

    def to_template(self) -> Template:
        change = {self.name: int(not self.is_on)}
        return Switch(self.name, self.label, self.is_on, change).to_template()


@dataclass(frozen=True)
class Tabs[OptionT: (str, int)](Control):
    """Sets the parameter `name`. Every tab but the `selected` one also applies `extra_change`."""

    name: str
    label: str
    options: Mapping[OptionT, Content]
    selected: OptionT
    extra_change: Change | None = None

    def to_template(self) -> Template:
        buttons = []
        for value, label in self.options.items():
            is_selected = value == self.selected
            change = {self.name: value, **({} if is_selected else self.extra_change or {})}
            buttons.append(
                t"<button {render_change_attribute(change)} "
                t'aria-pressed="{_format_boolean(is_selected)}">{label}</button>'
            )
        return t'<div class="tabs" role="group" aria-label="{self.label}">{buttons}</div>'


@dataclass(frozen=True)
class Slider(Control):
    """Sets the parameter `name` to one of `values`. A `value` between two of them is inserted."""

    name: str
    symbol: Content
    description: Content
    values: Sequence[float]
    value: float

    def to_template(self) -> Template:
        scale: Attributes
        if isinstance(self.values, range) and self.value in self.values:
            values: Sequence[float] = self.values
            scale = {"min": self.values[0], "max": self.values[-1], "value": int(self.value)}
        else:  # the input's value is an index into data-values
            values = sorted({*self.values, self.value})
            scale = {
                "max": len(values) - 1,
                "value": values.index(self.value),
                "data-values": _format_values(tuple(values)),
            }
        fraction = values.index(self.value) / max(len(values) - 1, 1)
        text = format_number(self.value)
        return (
            t'<div class="slider" data-slider="{self.name}" style="--fraction:{fraction:.3f}">'
            t'<label for="slider-{self.name}"><b class="symbol">{self.symbol}</b> '
            t'<span class="description">{self.description}</span></label>'
            t'<output aria-hidden="true">{text}</output>'
            t'<input type="range" id="slider-{self.name}" name="{self.name}"'
            t'{render_attributes(scale)} aria-valuetext="{text}"></div>'
        )


@dataclass(frozen=True)
class Scrubber(Control):
    """A slider from 0 to `maximum` for the parameter that Play advances."""

    name: str
    label: str
    value: int
    maximum: int

    def to_template(self) -> Template:
        return (
            t'<input type="range" name="{self.name}" aria-label="{self.label}" '
            t'max="{self.maximum}" value="{self.value}">'
        )


@dataclass(frozen=True)
class TextInput(Control):
    """Sets the parameter `name` on Enter, on blur, and before any click.

    Enter also presses the button whose key is `submit_key`. Rejected text stays in the input, and
    cancels the click that committed it.
    """

    name: str
    label: Content
    value: str
    attributes: Attributes = frozendict()
    submit_key: str = ""

    def to_template(self) -> Template:
        submit = render_attributes({"data-submit": self.submit_key or False})
        return (
            t'<label>{self.label} <input name="{self.name}" value="{self.value}"'
            t"{submit}{render_attributes(self.attributes)}></label>"
        )


@dataclass(frozen=True)
class TextArea(Control):
    """A multi-line `TextInput`, which commits on Ctrl+Enter in place of Enter."""

    name: str
    label: Content
    value: str
    attributes: Attributes = frozendict()

    def to_template(self) -> Template:
        return (
            t'<label class="text-area">{self.label} <textarea name="{self.name}"'
            t"{render_attributes(self.attributes)}>{self.value}</textarea></label>"
        )


@dataclass(frozen=True)
class Select(Control):
    name: str
    label: Content
    options: Mapping[str, Content]
    selected: str

    def to_template(self) -> Template:
        options = (
            t"<option{render_attributes({'value': value, 'selected': value == self.selected})}>"
            t"{label}</option>"
            for value, label in self.options.items()
        )
        return t'<label>{self.label} <select name="{self.name}">{options}</select></label>'


@dataclass(frozen=True)
class Pager(Control):
    """Pages through items. `selected_index` is 0-based, and the parameter `name` is 1-based."""

    name: str
    selected_index: int
    item_count: int
    page_size: int

    def to_template(self) -> Template:
        page_index = self.selected_index // self.page_size
        has_next = page_index + 1 < math.ceil(self.item_count / self.page_size)
        first = page_index * self.page_size + 1
        previous = {self.name: first - self.page_size} if page_index else None
        following = {self.name: first + self.page_size} if has_next else None
        return (
            t'<span class="pager">'
            t"{Button('earlier', '‹', previous, {'aria-label': 'Earlier documents'})}"
            t'<input name="{self.name}" value="{self.selected_index + 1}" inputmode="numeric" '
            t'aria-label="Document"> of {self.item_count:,}'
            t"{Button('later', '›', following, {'aria-label': 'Later documents'})}</span>"
        )


@dataclass(frozen=True)
class FileInput(Control):
    """Sends the files that are chosen, or dropped on the page, to `Screen.accept_upload`."""

    label: Content
    multiple: bool = False

    def to_template(self) -> Template:
        return (
            t'<label class="file-input">{self.label}<input type="file" data-upload'
            t"{render_attributes({'multiple': self.multiple})}></label>"
        )


@dataclass(frozen=True)
class PasteInput(Control):
    """Sends pasted text to `Screen.accept_upload`, as one file whose name is empty."""

    label: Content
    description: Content

    def to_template(self) -> Template:
        return (
            t'<details class="paste-input"><summary>{self.label}</summary>'
            t'<label class="text-area">{self.description} <textarea rows="6"></textarea></label>'
            t'<button class="primary" data-upload>Read this text</button></details>'
        )


@dataclass(frozen=True)
class Link(Control):
    """Navigates to `target`, a link relative to the app's base URL."""

    label: Content
    target: str
    attributes: Attributes = frozendict()

    def to_template(self) -> Template:
        return t'<a href="./{self.target}"{render_attributes(self.attributes)}>{self.label}</a>'


@dataclass(frozen=True)
class Status(Control):
    """The position of a playback, such as "Sweep 30". A published lesson retains it."""

    text: Content

    def to_template(self) -> Template:
        return t'<span class="status">{self.text}</span>'


@dataclass(frozen=True, init=False)
class Group(Control):
    """Several controls under one name in `move=`."""

    items: tuple[Content, ...]

    def __init__(self, *items: Content) -> None:
        object.__setattr__(self, "items", items)

    def to_template(self) -> Template:
        return t"{self.items}"


@dataclass(frozen=True, init=False)
class Menu(Group):
    """A drop-down menu. At most one of the menus with the same `name` is open."""

    label: Content
    name: str

    def __init__(self, label: Content, *items: Content, name: str = "menu") -> None:
        super().__init__(*items)
        object.__setattr__(self, "label", label)
        object.__setattr__(self, "name", name)

    def to_template(self) -> Template:
        return (
            t'<details name="{self.name}"><summary>{self.label}</summary>'
            t"<div>{super().to_template()}</div></details>"
        )


def iter_controls(items: Iterable[Content]) -> Iterator[Control]:
    """Yield the controls among `items`, with each group or menu replaced by its members."""
    for item in items:
        if isinstance(item, Group):
            yield from iter_controls(item.items)
        elif isinstance(item, Control):
            yield item


def _encode_query(change: Change) -> str:
    return write_query({name: str(value) for name, value in change.items()})


def _format_boolean(value: bool) -> str:
    return "true" if value else "false"


@lru_cache(maxsize=64)
def _format_values(values: tuple[float, ...]) -> str:
    return " ".join(map(format_number, values))
