"""`ldaviz publish`: write a lesson as one HTML file."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
lazy from tqdm import tqdm

from ldaviz.errors import InputError
from ldaviz.formats.write.atomic import open_atomic_files
from ldaviz.notation import NOTATIONS
lazy from ldaviz.lessons.file.lesson import Diagnostic, Lesson
lazy from ldaviz.lessons.library import BUILT_IN_LESSONS, load_lesson_file
lazy from ldaviz.lessons.publishing.publication import Publication, PublicationRequest
lazy from ldaviz.lessons.validation import find_lesson_warnings, validate_lesson
lazy from ldaviz.screens import SITE
lazy from ldaviz.server.upload_store import UploadStore


@click.command
@click.argument("lesson")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Default: the lesson's name with .html, in the current directory.",
)
@click.option(
    "--notation",
    type=click.Choice(NOTATIONS),
    default="default",
    help="blei: the symbols of Blei, Ng and Jordan, in figures and built-in lessons.",
)
@click.option("--force", is_flag=True, help="Replace a file that exists.")
def publish(lesson: str, out: Path | None, notation: str, force: bool) -> None:
    """Turn LESSON into one HTML file that needs no server, no Python and no network.

    LESSON is a Markdown file, or a built-in lesson: intro, class, backwards or inference.
    """
    path = Path(lesson) if Path(lesson).is_file() else BUILT_IN_LESSONS.get(lesson)
    if path is None:
        raise InputError(f"{lesson} is neither a file nor one of {', '.join(BUILT_IN_LESSONS)}")
    out = out or Path(f"{path.stem.removesuffix('.md')}.html")
    if out.exists() and out.samefile(path):
        raise InputError(f"{out} is the lesson itself")
    with open_atomic_files([out], force) as (file,), _prefix_errors(path):
        request = PublicationRequest(SITE.base_router, _load_valid_lesson(path), notation)
        request.check_uploads()
        publication, slide_count = Publication(request), len(request.lesson.slides)
        with tqdm(total=slide_count, unit="slide", disable=None, leave=False) as progress_bar:
            while not publication.is_finished:
                time.sleep(publication.get_poll_delay())
                publication.advance_work()
                progress_bar.update(publication.rendered_slide_count - progress_bar.n)
        if publication.error:
            raise InputError(publication.error)
        file.write(publication.html.encode())
    _print_warnings(path, publication.warnings)
    click.echo(f"Wrote {out} ({out.stat().st_size / 10**6:.1f} MB).", err=True)


def load_validated_lesson(path: Path) -> Lesson:
    """Return the lesson at `path`, after printing its warnings. An error raises `InputError`."""
    with _prefix_errors(path):
        lesson = _load_valid_lesson(path)
    _print_warnings(path, find_lesson_warnings(lesson))
    return lesson


def _load_valid_lesson(path: Path) -> Lesson:
    lesson = load_lesson_file(path)
    validate_lesson(SITE.base_router, lesson, UploadStore())
    return lesson


@contextmanager
def _prefix_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _print_warnings(path: Path, warnings: Iterable[Diagnostic]) -> None:
    for warning in warnings:
        click.echo(f"ldaviz: warning: {path}: {warning}", err=True)
