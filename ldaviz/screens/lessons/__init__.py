"""The Lessons page: the list of lessons, the draft editor, and the progress of publishing."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from ldaviz.errors import InputError
from ldaviz.figures.figure import Figure
from ldaviz.lessons.file.lesson import MAX_SLIDES
from ldaviz.lessons.file.syntax import remove_notes
from ldaviz.lessons.library import slugify_title
from ldaviz.lessons.publishing.publication import Publication, get_publication
from ldaviz.lessons.scene_links import LESSONS_PATH
from ldaviz.scenes.codecs import NAME, make_integer_codec
from ldaviz.scenes.parameters import parameter
from ldaviz.screens.lessons import cards, sidebar
from ldaviz.screens.lessons.editor import Editor
from ldaviz.ui.controls import Tabs
from ldaviz.ui.page import Column, Page, create_plain_panel
from ldaviz.ui.router import Router
from ldaviz.ui.screen import CommandResult, Screen, View


@dataclass(frozen=True)
class LessonsView(View):
    edited_slide: int = parameter(
        0, make_integer_codec(0, MAX_SLIDES), "the slide of the draft to edit", key="writing"
    )
    published_lesson: str = parameter(
        "", NAME, "the lesson to publish", resets_with=("scene", "writing"), key="publishing"
    )


@dataclass(frozen=True)
class Lessons(Screen):
    path = LESSONS_PATH
    name = "Lessons"
    view_type = LessonsView

    view: LessonsView

    def uses_seed(self) -> bool:
        return False

    def uses_upload_store(self) -> bool:
        return bool(self.view.edited_slide or self.view.published_lesson)

    def has_pending_work(self) -> bool:
        return self._find_pending_work() is not None

    def advance_work(self) -> None:
        if pending := self._find_pending_work():
            pending.advance_work()

    def get_poll_delay(self) -> float:
        pending = self._find_pending_work()
        return pending.get_poll_delay() if pending else 0

    def run_command(self, command: Mapping[str, str]) -> CommandResult | None:
        if command.get("do") != cards.DOWNLOAD_ACTION:
            return None
        publication = self._get_publication()
        if not publication.html:
            raise InputError("The file is not ready")
        name = slugify_title(remove_notes(publication.request.lesson.title))
        return CommandResult(file=(f"{name}.html", publication.html))

    def build_page(self) -> Page:
        selected = self.view.edited_slide
        options = {0: "Take a lesson", selected or 1: "Write your own"}
        tabs = {"writing": Tabs("writing", "View", options, selected)}
        progress = create_plain_panel("publishing", self._render_progress)
        banner = [progress] if self.view.published_lesson else []
        if selected:
            editor = self._create_editor()
            return Page(
                "Write a lesson",
                "Your draft is saved in this browser as you type. Download it to keep or to share.",
                Column(*banner, editor.build_layout()),
                tabs,
                editor.create_toolbar(),
                sidebar_note=sidebar.MARKDOWN_REFERENCE,
            )
        params = self.get_client_params()
        return Page(
            "Lessons",
            "Slides with live figures, a few sentences each, and questions to predict first.",
            Column(*banner, create_plain_panel("lessons", lambda: cards.render_cards(params))),
            tabs,
            sidebar_note=sidebar.KEY_REFERENCE,
        )

    @cached_property
    def _base_router(self) -> Router:
        return Router(tuple(self.screen_classes))

    def _create_editor(self) -> Editor:
        return Editor(
            self._base_router, self.upload_store, self.view.edited_slide, self.get_client_params()
        )

    def _get_publication(self) -> Publication:
        view = self.view
        return get_publication(
            self._base_router, view.published_lesson, view.notation, self.upload_store
        )

    def _find_pending_work(self) -> Publication | Screen | None:
        """Return the unfinished publication, or else the edited slide's unfinished screen."""
        with suppress(InputError):  # `_render_progress` shows it
            if self.view.published_lesson and not self._get_publication().is_finished:
                return self._get_publication()
        screen = self._create_editor().scene_screen if self.view.edited_slide else None
        return screen if screen and screen.has_pending_work() else None

    def _render_progress(self) -> Figure:
        try:
            return cards.render_progress(self._get_publication())
        except InputError as error:
            return cards.render_failure(str(error))
