"""Diagnostics for a parsed lesson. An error stops the command; a warning does not."""

from collections.abc import Iterator

from ldaviz.errors import InputError
from ldaviz.lessons.file.lesson import Diagnostic, Lesson, Question, Slide
from ldaviz.lessons.markdown import MarkdownRenderer, RenderedText
from ldaviz.lessons.scene_links import get_slide_link
from ldaviz.scenes.link import split_link
from ldaviz.scenes.scene import Scene
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.layout import merge_layouts
from ldaviz.ui.router import Router
from ldaviz.ui.screen import NO_CONTROLS, Screen


def validate_lesson(router: Router, lesson: Lesson, upload_store: UploadStore) -> None:
    """Raise `InputError` for the first error in `lesson`."""
    if not lesson.slides:
        raise InputError("Line 1: this lesson has no slide; each begins with “## Its title”")
    for slide in lesson.slides:
        if errors := find_slide_errors(router, slide, upload_store):
            raise InputError(str(errors[0]))


def find_slide_errors(
    router: Router, slide: Slide, upload_store: UploadStore, *, build_pages: bool = True
) -> list[Diagnostic]:
    """Return the errors of `slide`. Panel and control names are checked only with `build_pages`."""
    question, errors = slide.question, []
    links = [(slide.scene, not question or question.hides_scene)]
    if question:
        links.append((question.then, True))
        errors += [Diagnostic(question.line, message) for message in _check_question(question)]
    for link, is_revealed in links:
        if link and (
            messages := list(_check_scene(router, slide, is_revealed, upload_store, build_pages))
        ):
            # Stop here, since [then] would repeat the errors of [scene].
            return errors + [Diagnostic(link.line, message) for message in messages]
    return errors


def find_lesson_warnings(lesson: Lesson) -> list[Diagnostic]:
    """Return a warning for each formula, image or list that is shown as its source."""
    renderer = MarkdownRenderer.from_lesson(lesson)
    texts = [renderer.render_label(lesson.title), renderer.render_block(lesson.about)]
    warnings = _locate_warnings(lesson, texts, first_line=1)
    for slide in lesson.slides:
        warnings += find_slide_warnings(lesson, slide)
    return warnings


def find_slide_warnings(lesson: Lesson, slide: Slide) -> list[Diagnostic]:
    renderer = MarkdownRenderer.from_lesson(lesson)
    texts = [renderer.render_label(slide.title), renderer.render_block(slide.caption)]
    if slide.question:
        texts += [renderer.render_label(answer.text) for answer in slide.question.answers]
        texts.append(renderer.render_block(slide.question.reason))
    return _locate_warnings(lesson, texts, slide.line)


def _locate_warnings(
    lesson: Lesson, texts: list[RenderedText], first_line: int
) -> list[Diagnostic]:
    return [
        Diagnostic(lesson.find_line(snippet, first_line), message)
        for text in texts
        for snippet, message in text.warnings
    ]


def _check_question(question: Question) -> Iterator[str]:
    if len(question.answers) < 2:
        yield "a question needs at least two answers"
    if not all(answer.text for answer in question.answers):
        yield "an answer is empty"
    correct_count = sum(answer.is_correct for answer in question.answers)
    if correct_count != 1:
        yield f"exactly one answer must be marked as right, [x], not {correct_count}"


def _check_scene(
    router: Router, slide: Slide, is_revealed: bool, upload_store: UploadStore, build_page: bool
) -> Iterator[str]:
    try:
        link = get_slide_link(router, slide, is_revealed=is_revealed)
    except InputError as error:
        yield str(error)
        return
    if link is None:
        yield "[then] changes the slide’s scene, and it has none"
        return
    valid_names = Scene.get_parameters().keys() | router.view_parameters.keys()
    for name in sorted(split_link(link)[1].keys() - valid_names):
        yield f"there is no parameter “{name[:40]}”"
    route = router.resolve_link(link, upload_store)
    yield from route.parameter_errors
    if build_page:
        yield from _check_names(route.screen)


def _check_names(screen: Screen) -> Iterator[str]:
    """Yield a message for each name in `show=` or `move=` that the page does not have."""
    page = screen.build_page()
    if screen.has_pending_work() or screen.is_upload_missing():  # panels may still be added
        return
    panels = list(merge_layouts(page).iter_panels())
    controls = [*screen.get_slider_names(), *page.tabs, *page.toolbar, *page.sidebar_controls]
    controls += [name for panel in panels for name in panel.controls] + ["seed", NO_CONTROLS]
    for noun, names, valid_names in (
        ("panel", screen.view.show, [panel.name for panel in panels]),
        ("control", screen.view.move, controls),
    ):
        for name in names:
            if name not in valid_names:
                yield f"this scene has no {noun} “{name}”; it has {', '.join(valid_names)}"
