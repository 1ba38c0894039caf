"""The cards of the served lessons, and the banner that reports on publishing."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ldaviz.errors import InputError
from ldaviz.figures.figure import Figure
from ldaviz.figures.labels import format_count
from ldaviz.lessons import library
from ldaviz.lessons.file.lesson import Diagnostic
from ldaviz.lessons.markdown import MarkdownRenderer
from ldaviz.lessons.publishing.publication import Publication
from ldaviz.lessons.scene_links import LESSONS_PATH
from ldaviz.lessons.validation import find_lesson_warnings
from ldaviz.markup import Content
from ldaviz.scenes.link import join_link, write_query
from ldaviz.ui.controls import Button, CommandButton, Link, render_change_attribute

DOWNLOAD_ACTION = "download-publication"
_CLOSE_BUTTON = Button("close", "Close", {"publishing": ""})


def render_cards(client_params: Mapping[str, str]) -> Figure:
    files = library.list_lesson_files()
    cards = (_render_card(name, path, client_params) for name, path in files.items())
    return Figure(t'<ul class="lesson-cards">{cards}</ul>')


def render_progress(publication: Publication) -> Figure:
    if publication.error:
        return render_failure(publication.error)
    lesson = publication.request.lesson
    title = MarkdownRenderer.from_lesson(lesson).render_label(lesson.title)
    if publication.html:
        download = CommandButton("Download the file", {"do": DOWNLOAD_ACTION}, {"class": "primary"})
        content = (
            t"<p><b>{title}</b> is ready: one HTML file that needs no server and no network. "
            t"Printed, it is a handout.</p>{download}{_CLOSE_BUTTON}"
            t"{_render_warnings(publication.warnings)}"
        )
    else:
        done, total = publication.rendered_slide_count, len(lesson.slides)
        content = (
            t"<p>Rendering <b>{title}</b>: slide {min(done + 1, total)} of {total}.</p>"
            t'<progress aria-label="Slides rendered" max="{total}" value="{done}"></progress>'
            t"{_CLOSE_BUTTON}"
        )
    return Figure(t'<div class="banner" role="status">{content}</div>')


def render_failure(message: str) -> Figure:
    return Figure(
        t'<div class="banner" role="alert"><p>No file was made. {message}.</p>{_CLOSE_BUTTON}</div>'
    )


def _render_card(name: str, path: Path, client_params: Mapping[str, str]) -> Content:
    try:
        lesson = library.load_lesson_file(path)
    except InputError as error:
        return t'<li><h2>{path.name}</h2><p class="warning">{error}.</p></li>'
    renderer = MarkdownRenderer.from_lesson(lesson, write_query(client_params))
    question_count = sum(slide.question is not None for slide in lesson.slides)
    size = (
        f"{format_count(len(lesson.slides), 'slide')}, {format_count(question_count, 'question')}"
    )
    target = join_link(LESSONS_PATH, {"lesson": name, **client_params})
    actions = [
        Link("Start ›", target, {"class": "primary-action"}),
        t"<button {render_change_attribute({'publishing': name})}>Get it as one file</button>",
        CommandButton("Edit a copy", {"do": "copy", "name": name}),
    ]
    warnings = [] if lesson.is_built_in else find_lesson_warnings(lesson)
    return (
        t"<li><h2>{renderer.render_label(lesson.title)}</h2>"
        t'<p class="lesson-size">{size}</p>'
        t'<div class="prose">{renderer.render_block(lesson.about)}</div>'
        t'{_render_warnings(warnings)}<div class="toolbar">{actions}</div></li>'
    )


def _render_warnings(warnings: Sequence[Diagnostic]) -> Content:
    items = [t"<li>{str(warning)}.</li>" for warning in warnings]
    return t'<ul class="warning">{items}</ul>' if items else ""
