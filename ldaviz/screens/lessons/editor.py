"""The draft editor: the outline, the form of the selected slide, and its preview."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from ldaviz.errors import InputError
from ldaviz.figures.figure import Figure
from ldaviz.lessons import library, validation
from ldaviz.lessons.draft import load_draft
from ldaviz.lessons.draft_commands import get_undo_record
from ldaviz.lessons.file.lesson import MAX_LESSON_BYTES, Diagnostic, Slide
from ldaviz.lessons.markdown import MarkdownRenderer
from ldaviz.lessons.page_overlay import UPLOAD_WARNING
from ldaviz.lessons.scene_links import LESSONS_PATH, normalize_link
from ldaviz.markup import Content
from ldaviz.scenes.link import join_link
from ldaviz.screens.lessons import fields
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.controls import (
    Button,
    CommandButton,
    Link,
    render_change_attribute,
    render_command_attribute,
)
from ldaviz.ui.layout import select_layouts
from ldaviz.ui.page import Controls, Panel, Row, Stack
from ldaviz.ui.router import Router
from ldaviz.ui.screen import Screen

_INSTRUCTIONS = Figure(
    t'<div class="prose headline"><ol><li>Go to any page, and set the scene to show.</li>'
    t"<li>In the <b>Teach</b> menu, <b>Simplify</b> hides the panels and controls that it does "
    t"not need.</li><li>In the same menu, choose <b>Add this scene to my lesson</b>.</li>"
    t"<li>Come back here to write its caption, and perhaps a question.</li></ol>"
    t"<p>Or begin from an existing lesson, with <b>Edit a copy</b>.</p></div>"
)
_RENDERER = MarkdownRenderer()  # a draft has no image files


class Editor:
    def __init__(
        self,
        router: Router,
        upload_store: UploadStore,
        slide_number: int,
        client_params: Mapping[str, str],
    ) -> None:
        self._router, self._upload_store, self._client_params = router, upload_store, client_params
        self._draft = load_draft(upload_store)
        self._lesson = self._draft.lesson
        self._slide_number = min(slide_number, len(self._lesson.slides))  # 0 for an empty draft
        self._commands = fields.CommandFactory({"numbering": self._draft.numbering})

    @property
    def _slide(self) -> Slide:
        return self._lesson.slides[self._slide_number - 1]

    @cached_property
    def scene_screen(self) -> Screen | None:
        """The screen of the selected slide's scene, if it has a valid one."""
        with suppress(InputError):  # the preview lists it
            if self._slide_number and self._slide.scene:
                link = normalize_link(self._router, self._slide.scene.target)
                return self._router.resolve_link(link, self._upload_store).screen
        return None

    def create_toolbar(self) -> Controls:
        file_input = (
            t'<label class="file-input">Open a file<input type="file" '
            t"{render_command_attribute({'do': 'open'})} "
            t'data-max-bytes="{MAX_LESSON_BYTES + 1}"></label>'
        )
        toolbar: dict[str, Content] = {"open": file_input}
        if self._slide_number:
            position = {"lesson": library.DRAFT_NAME, "slide": str(self._slide_number)}
            target = join_link(LESSONS_PATH, {**position, **self._client_params})
            toolbar = {
                "try": Link("▶ Play from this slide", target, {"class": "primary-action"}),
                "download": CommandButton("Download the lesson", {"do": "download"}),
                "publish": Button("publish", "Publish", {"publishing": library.DRAFT_NAME}),
                "open": file_input,
                "empty": CommandButton("Empty the draft", self._commands("start-over")),
            }
        if record := get_undo_record(self._upload_store):
            undo = CommandButton("Undo", self._commands("undo"))
            toolbar["undo"] = t'<span class="warning" role="status">{record.message} {undo}</span>'
        return toolbar

    def build_layout(self) -> Stack:
        outline = Panel("outline", "", self._render_outline, 4, is_figure=False)
        if not self._slide_number:
            return Row(outline, Panel("slide", "", lambda: _INSTRUCTIONS, 11, is_figure=False))
        form = Panel("slide", "", self._render_form, 7, is_figure=False)
        return Row(outline, form, Panel("preview", "", self._render_preview, 4, is_figure=False))

    def _find_diagnostics(self, slide: Slide, *, build_pages: bool) -> list[Diagnostic]:
        errors = validation.find_slide_errors(
            self._router, slide, self._upload_store, build_pages=build_pages
        )
        return errors + validation.find_slide_warnings(self._lesson, slide)

    def _render_outline(self) -> Figure:
        items = []
        for number, slide in enumerate(self._lesson.slides, 1):
            has_diagnostics = self._find_diagnostics(slide, build_pages=False)
            flag = t' <span aria-label="has a mistake">⚠️</span>' if has_diagnostics else ""
            items.append(
                t"<li><button {render_change_attribute({'writing': number})} "
                t'aria-pressed="{"true" if number == self._slide_number else "false"}">'
                t"{number}. {_RENDERER.render_label(slide.title)}{flag}</button></li>"
            )
        add_command = self._commands("add-slide", slide=len(self._lesson.slides) + 1)
        # The <div> is present even when empty, or the inputs after it would lose the focus.
        return Figure(
            t'<div class="editor"><div class="backup">{self._create_backup_button()}</div>'
            t"{fields.render_lesson_fields(self._lesson, self._commands)}"
            t'<ol class="outline">{items}</ol>'
            t"{CommandButton('+ A slide of text alone', add_command)}</div>"
        )

    def _create_backup_button(self) -> Content:
        if self._draft.backup in ("", self._draft.markdown):
            return ""
        label = t"↩ Your earlier draft: {_RENDERER.render_label(self._draft.backup_title)}"
        return CommandButton(label, self._commands("bring-back"))

    def _render_form(self) -> Figure:
        slide_count = len(self._lesson.slides)
        form = fields.render_slide_fields(
            self._slide, self._slide_number, slide_count, self._commands
        )
        return Figure(t'<div class="editor">{form}</div>')

    def _render_preview(self) -> Figure:
        """Return the slide's diagnostics, its first drawing and its rendered caption."""
        messages = [f"{item}." for item in self._find_diagnostics(self._slide, build_pages=True)]
        scene: Content = ""
        if screen := self.scene_screen:
            if screen.needs_upload():
                messages.append(UPLOAD_WARNING)
            panels = select_layouts(screen.build_page(), screen.view)[0].iter_panels()
            figures = (panel.render() for panel in panels)
            drawing = next((figure.markup for figure in figures if figure.size), "")
            target = join_link(screen.path, {**screen.get_params(), **self._client_params})
            scene = t"<div data-static>{drawing}</div>{Link('Open this scene', target)}"
        warnings = (t'<p class="warning">{message}</p>' for message in messages)
        return Figure(
            t'<div class="editor preview">{warnings}{scene}'
            t'<div class="prose">{_RENDERER.render_block(self._slide.caption)}</div></div>'
        )
