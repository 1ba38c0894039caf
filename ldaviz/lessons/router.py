"""The router that overlays lessons on the screens."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ldaviz.errors import InputError
from ldaviz.lessons import library, playback
from ldaviz.lessons.draft_commands import run_draft_command
from ldaviz.lessons.images import read_image
from ldaviz.lessons.page_overlay import PageOverlay
from ldaviz.lessons.slide_overlay import SlideOverlay
from ldaviz.scenes.link import split_link
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.router import ResolvedRoute, Router
from ldaviz.ui.screen import CommandResult, Download, Screen, View


@dataclass(frozen=True)
class LessonRouter(Router):
    @cached_property
    def base_router(self) -> Router:
        """A hashable router of the same screens, which adds no overlay."""
        return Router(tuple(self.screens))

    def resolve_link(
        self, link: str, upload_store: UploadStore, change: Mapping[str, str] | None = None
    ) -> ResolvedRoute:
        params, change = split_link(link)[1], dict(change or {})
        if "slide" in change:
            params.pop("vote", None)
        position_params = playback.select_params(params | change, playback.POSITION_PARAMETERS)
        view, errors = View().apply_overrides(position_params)
        lesson, notices = None, []
        if view.lesson:
            try:
                lesson = library.load_lesson(view.lesson, upload_store)
            except InputError as error:
                notices.append(f"{error}.")
        if lesson is None:
            route = self.base_router.resolve_link(link, upload_store, change)
            return ResolvedRoute(route.screen, route.notices + notices, PageOverlay(route.screen))

        position = playback.resolve_position(view, lesson)
        screen, slide_notices, *_ = playback.resolve_modified_slide(
            self.base_router, position, link, upload_store, change
        )
        notices += [f"In this link, {error}." for error in errors]
        if view.slide > position.number:
            notices.append(f"This lesson ends at slide {position.number}.")
        return ResolvedRoute(screen, slide_notices + notices, SlideOverlay(screen, position))

    def run_command(self, screen: Screen, command: Mapping[str, str]) -> CommandResult:
        return run_draft_command(screen, command)

    def load_asset(self, path: str) -> Download | None:
        image = library.find_served_image(path)
        return image and Download(image.name, read_image(image))
