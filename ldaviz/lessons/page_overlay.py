"""What lessons add to an ordinary page: the resume link, and items of the lecturer's menu."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ldaviz.figures.figure import Figure
from ldaviz.lessons import sharing
from ldaviz.lessons.draft import load_draft
from ldaviz.lessons.scene_links import LESSONS_PATH, is_last_scene
from ldaviz.markup import Content, Markup, join_html
from ldaviz.scenes.link import join_link
from ldaviz.ui.controls import CommandButton, Link
from ldaviz.ui.page import Page
from ldaviz.ui.screen import Screen

UPLOAD_WARNING = (
    "This scene needs your upload, which a lesson does not hold. It plays in this browser while "
    "the upload lasts, and a published file keeps its figures."
)


@dataclass(frozen=True)
class PageOverlay:
    screen: Screen

    def get_modes(self, page: Page, figures: Mapping[str, Figure]) -> list[str]:
        return []

    def build_page(self) -> Page:
        return self.screen.build_page()

    def render_regions(
        self, regions: Mapping[str, Markup], page: Page, addresses: Sequence[str]
    ) -> dict[str, Markup]:
        add_button, confirmation = self._create_draft_controls()
        share_button = sharing.create_share_button("Address and QR code", addresses)
        share_dialog = sharing.render_share_dialog(self.screen, addresses)
        return {
            **regions,
            "head": join_html([self._create_resume_link(), regions["head"], share_dialog]),
            "menu": join_html([regions["menu"], add_button, share_button]),
            "side": join_html([regions["side"], confirmation]),
        }

    def _create_resume_link(self) -> Content:
        resume = self.screen.view.resume
        if len(resume) < 2:
            return ""
        params = dict(zip(("lesson", "slide", "vote"), resume, strict=False))
        target = join_link(LESSONS_PATH, params | self.screen.get_client_params())
        return Link("↩ Back to the lesson", target, {"class": "resume-link"})

    def _create_draft_controls(self) -> tuple[Content, Content]:
        """Return the menu item that adds the scene, and the confirmation once it is added."""
        screen, label = self.screen, "Add this scene to my lesson"
        if screen.path == LESSONS_PATH:
            return "", ""
        lesson = load_draft(screen.upload_store).lesson
        if not is_last_scene(lesson, screen):
            return CommandButton(label, {"do": "add-scene"}), ""
        number = len(lesson.slides)
        target = join_link(LESSONS_PATH, {"writing": str(number)} | screen.get_client_params())
        link = Link(f"✓ Slide {number}: write its caption", target, {"class": "primary-action"})
        warning = t'<p role="alert">{UPLOAD_WARNING}</p>' if screen.needs_upload() else ""
        return CommandButton(label, None), t"{link}{warning}"
