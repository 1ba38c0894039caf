"""The base class of the dashboard's pages. An instance is the entire state of one browser tab."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import MAX_BYTES, SourceFile
from ldaviz.notation import NOTATIONS
from ldaviz.scenes.codecs import BOOLEAN, NAME, NAMES, make_choice_codec, make_integer_codec
from ldaviz.scenes.link import join_link, write_scene
from ldaviz.scenes.parameters import Record, parameter
from ldaviz.scenes.presets import get_initial_scene
from ldaviz.scenes.scene import MAX_UPLOADED_TOPICS, Scene
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.page import Page

NO_CONTROLS = "none"  # a value of `move=`, whose empty list means all controls
ANSWER_LETTERS = "abcdef"  # the values of `vote=`
NO_VOTE = "none"  # the value of `vote=` that reveals the answer without a vote

# Dropped on navigation to another page.
PAGE_SCOPED_PARAMETERS = (
    *("show", "move", "full", "topic"),
    *("lesson", "slide", "vote", "based_on", "share"),
)
# Preferences of the visitor, carried on every link and stored in no lesson.
CLIENT_SCOPED_PARAMETERS = ("present", "notation", "tally")


@dataclass(frozen=True)
class View(Record):
    """The display parameters that every screen has. None of them changes the corpus."""

    # Whether a link to a preset retains the parameters that only this view class has.
    is_preset_independent: ClassVar[bool] = False

    present: bool = parameter(False, BOOLEAN, "larger type and no prose")
    notation: str = parameter(
        "default", make_choice_codec(NOTATIONS), "the symbols for topics and priors"
    )
    show: tuple[str, ...] = parameter((), NAMES, "only these panels")
    move: tuple[str, ...] = parameter((), NAMES, "only these controls")
    full: str = parameter("", NAME, "the panel that fills the screen")
    topic: int = parameter(
        0, make_integer_codec(0, MAX_UPLOADED_TOPICS), "the highlighted topic", resets_with=("k",)
    )
    lesson: str = parameter("", NAME, "the current lesson")
    slide: int = parameter(0, make_integer_codec(0, 1000), "the current slide, from 1")
    vote: str = parameter(
        "", make_choice_codec(("", *ANSWER_LETTERS, NO_VOTE)), "the chosen answer"
    )
    based_on: str = parameter("", NAME, "the hash of the slide’s scene when the link was made")
    resume: tuple[str, ...] = parameter((), NAMES, "the lesson, slide and vote to return to")
    share: int = parameter(0, make_integer_codec(0, 99), "the server address to show, from 1")

    def is_control_visible(self, name: str) -> bool:
        return not self.move or name in self.move

    def is_panel_visible(self, name: str) -> bool:
        if self.full:
            return name == self.full
        return not self.show or name in self.show


class Download(NamedTuple):
    name: str  # ASCII
    data: bytes


class CommandResult(NamedTuple):
    """The effects of a command or an upload."""

    change: Mapping[str, str] = frozendict()  # applied to the link
    draft: str | None = None  # the lesson draft for the browser to store
    file: tuple[str, str] | None = None  # the name and text of a file to download
    link: str | None = None  # replaces the current link
    notice: str = ""
    upload_key: str = ""  # the value by which `link` names an accepted upload


@dataclass(frozen=True)
class Screen(ABC):
    """A scene and a view, resolved from a link. Any method may raise `InputError`."""

    path: ClassVar[str]
    name: ClassVar[str]  # its label in the navigation
    group: ClassVar[str] = ""  # the navigation menu that contains it, if any
    view_type: ClassVar[type[View]] = View
    model: ClassVar[int | None] = None  # overrides the scene's
    propagates_model: ClassVar[bool] = False  # whether the next page opens with `model`
    max_upload_bytes: ClassVar[int] = MAX_BYTES

    scene: Scene
    view: View
    upload_store: UploadStore
    carried_params: Mapping[str, str]  # of other screens, preserved for a return to them
    screen_classes: Sequence[type[Screen]] = ()  # all those of the router

    @abstractmethod
    def build_page(self) -> Page:
        """Return the page. This runs for every frame, so slow work belongs in `advance_work`."""

    def get_slider_names(self) -> list[str]:
        """Return the numeric parameters of the scene or the view that affect this page."""
        return []

    def get_primary_slider_names(self) -> list[str]:
        """Return the sliders to show at once. The others are under "More parameters"."""
        return self.get_slider_names()

    def has_pending_work(self) -> bool:
        """Return whether `advance_work` has anything to do. Must not block."""
        return False

    def advance_work(self) -> None:  # noqa: B027 (optional hook)
        """Run one short slice of slow work. The browser requests another after each frame."""

    def get_poll_delay(self) -> float:
        """Return the seconds to wait before the next slice, while the work is only queued."""
        return 0

    def expand_change(self, change: Mapping[str, str]) -> Mapping[str, str]:
        """Translate a `change` whose meaning depends on the current state into parameters."""
        return change

    def describe_change(self, change: Mapping[str, str]) -> str:
        """Return a notice to show once `change` has been applied to this screen, if any."""
        return ""

    def run_command(self, command: Mapping[str, str]) -> CommandResult | None:
        """Run the `command` of a `CommandButton`, or return None to leave it to the router."""
        return None

    def build_download(self, name: str) -> Download:
        """Return the file of the `DownloadButton` with this `name`. May take seconds."""
        raise InputError("This page has nothing to download")

    def accept_upload(self, files: Sequence[SourceFile]) -> CommandResult:
        """Store `files`, and return the link that shows them.

        The `upload_key` must depend only on the content: after a server restart the browser sends
        the same files again and retains its link.
        """
        raise InputError("This page accepts no upload")

    def uses_seed(self) -> bool:
        return True

    def uses_upload_store(self) -> bool:
        """Return whether an open tab must send keep-alive requests for an upload."""
        return self.scene.table is not None

    def needs_upload(self) -> bool:
        """Return whether the link names an upload, which other browsers cannot see."""
        return bool(self.scene.upload)

    def is_upload_missing(self) -> bool:
        return self.needs_upload() and self.scene.table is None

    def get_record(self, name: str) -> Record:
        """Return the scene or the view, whichever has the parameter `name`."""
        return self.scene if name in Scene.get_parameters() else self.view

    def get_params(self) -> dict[str, str]:
        """Return the link parameters whose values differ from the defaults."""
        scene = self.scene
        if self.model:  # implied by the path
            scene = replace(scene, model=get_initial_scene(scene.preset).model)
        view_params = self.view.diff_from(self.view_type())
        return write_scene(scene) | view_params | dict(self.carried_params)

    def get_navigation_params(self) -> dict[str, str]:
        """Return the parameters from which the links to other pages and presets are built."""
        return self.get_params()

    def get_client_params(self) -> dict[str, str]:
        params = self.get_params()
        return {name: params[name] for name in CLIENT_SCOPED_PARAMETERS if name in params}

    def get_link(self) -> str:
        """Return the canonical link, relative to the app's base URL."""
        return join_link(self.path, self.get_params())
