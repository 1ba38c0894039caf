"""Resolve a link to a screen, apply changes to it, and build the links between screens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from ldaviz.errors import InputError
from ldaviz.figures.figure import Figure
from ldaviz.markup import Markup
from ldaviz.scenes.link import read_scene, split_link, write_scene
from ldaviz.scenes.parameters import Parameter
from ldaviz.scenes.scene import Scene
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.page import Page
from ldaviz.ui.screen import CommandResult, Download, Screen


class Overlay(Protocol):
    """A higher layer's modification of a screen's frame, such as a slide of a lesson."""

    def build_page(self) -> Page:
        """Return the page to render in place of the screen's."""

    def render_regions(
        self, regions: Mapping[str, Markup], page: Page, addresses: Sequence[str], /
    ) -> dict[str, Markup]:
        """Return the replacement of `regions`. `addresses` are the server's public URLs."""

    def get_modes(self, page: Page, figures: Mapping[str, Figure], /) -> list[str]:
        """Return the modes to add to the frame's."""


class ResolvedRoute(NamedTuple):
    screen: Screen
    notices: list[str]  # plain text
    overlay: Overlay | None = None
    parameter_errors: Sequence[str] = ()  # one clause for each invalid value in the link
    is_rejected: bool = False  # whether the requested change was invalid


@dataclass(frozen=True)
class Router:
    screens: Sequence[type[Screen]]  # the first is the start page

    @cached_property
    def view_parameters(self) -> dict[str, Parameter]:
        """The parameters of every screen's view, by name."""
        return {
            name: parameter
            for screen_class in self.screens
            for name, parameter in screen_class.view_type.get_parameters().items()
        }

    def resolve_link(
        self, link: str, upload_store: UploadStore, change: Mapping[str, str] | None = None
    ) -> ResolvedRoute:
        """Return the screen of `link` after `change`.

        An invalid value in `link` falls back to its default, with a notice. An invalid value in
        `change` raises `InputError`.
        """
        path, params = split_link(link)
        screen_class = next((cls for cls in self.screens if cls.path == path), self.screens[0])
        scene, scene_errors = read_scene(params)
        view, view_errors = screen_class.view_type().apply_overrides(params)
        errors = scene_errors + view_errors
        notices = [f"In this link, {error}. It keeps its default." for error in errors]

        foreign_names = self.view_parameters.keys() - view.get_parameters().keys()
        carried_params = {name: text for name, text in params.items() if name in foreign_names}
        overrides_model = screen_class.model and not screen_class.propagates_model
        if overrides_model and "model" in write_scene(scene):
            carried_params["model"] = str(scene.model)
        screen = _attach_scene(
            screen_class(scene, view, upload_store, carried_params, self.screens)
        )
        if change:
            previous = screen
            screen = _attach_scene(_update_screen(screen, screen.expand_change(change)))
            notices += filter(None, [previous.describe_change(change)])
        return ResolvedRoute(screen, notices, parameter_errors=errors)

    def apply_change(
        self, link: str, upload_store: UploadStore, change: Mapping[str, str]
    ) -> ResolvedRoute:
        """Like `resolve_link`, but an invalid `change` gives the unchanged screen and a notice."""
        try:
            return self.resolve_link(link, upload_store, change)
        except InputError as error:
            route = self.resolve_link(link, upload_store)
            return route._replace(notices=[format_rejection(error)], is_rejected=True)

    def run_command(self, screen: Screen, command: Mapping[str, str]) -> CommandResult:
        """Run a `command` that `screen` does not handle, or raise `InputError`."""
        raise InputError("This page does not have this command")

    def load_asset(self, path: str) -> Download | None:
        """Return the file at ./ldaviz/assets/`path`, if any. Browsers cache it indefinitely."""
        return None


def format_rejection(error: InputError) -> str:
    return f"{str(error).rstrip('.')}. Nothing was changed."


def _attach_scene(screen: Screen) -> Screen:
    """Return `screen` with the model of its page and the uploaded table that its link names."""
    scene = replace(screen.scene, model=screen.model or screen.scene.model, table=None)
    return replace(screen, scene=screen.upload_store.with_table(scene))


def _update_screen(screen: Screen, change: Mapping[str, str]) -> Screen:
    """Apply `change`, and reset the view parameters that depend on a changed value."""
    # A preset replaces the defaults, so only a new link can select one.
    change = {name: text for name, text in change.items() if name != "preset"}
    scene, scene_errors = screen.scene.apply_overrides(change)
    view, view_errors = screen.view.apply_overrides(change)
    if scene_errors or view_errors:
        raise InputError("; ".join(scene_errors + view_errors))
    changed_names = scene.diff_from(screen.scene).keys() | view.diff_from(screen.view).keys()
    if changed_names & Scene.get_parameters().keys():
        changed_names.add("scene")
    resets = {
        name: screen.view_type().format_value(name)
        for name, parameter in view.get_parameters().items()
        if name not in change and changed_names & set(parameter.resets_with)
    }
    return replace(screen, scene=scene, view=view.apply_overrides(resets)[0])
