"""Find and load lessons: the lecturer's files, the built-in ones, and the visitor's draft."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ldaviz.errors import InputError
from ldaviz.lessons.draft import load_draft
from ldaviz.lessons.file.lesson import MAX_LESSON_BYTES, ImageFile, Lesson
from ldaviz.lessons.file.parser import decode_lesson, parse_lesson
from ldaviz.lessons.images import find_image
from ldaviz.lessons.markdown import iter_image_targets
from ldaviz.server.upload_store import UploadStore

LESSON_PATH_VARIABLE = "LDAVIZ_LESSONS"  # files and directories, separated as in PATH
DRAFT_NAME = "my.draft"  # `slugify_title` never returns a dot
INTRO_LESSON_NAME = "intro"
BUILT_IN_LESSONS = frozendict(
    (name, Path(__file__).with_name("built_in") / f"{name}.md")
    for name in (INTRO_LESSON_NAME, "class", "backwards", "inference")
)


def slugify_title(title: str) -> str:
    """Return `title` as a name for a link or a file."""
    return "-".join(re.findall(r"\w+", title.lower()))[:40] or "lesson"


def is_readme(path: Path) -> bool:
    return path.name.lower().startswith("readme.")


def find_lesson_files(paths: Iterable[Path]) -> dict[str, Path]:
    """Return the files among `paths`, and the Markdown files of its directories, by unique name."""
    files: dict[str, Path] = {}
    for entry in paths:
        for path in filter(_is_lesson_file, sorted(entry.iterdir())) if entry.is_dir() else [entry]:
            slug = name = slugify_title(path.stem.removesuffix(".md"))
            suffix = 1
            while files.get(name, path) != path:
                suffix += 1
                name = f"{slug[:35]}-{suffix}"
            files[name] = path
    return files


def list_lesson_files() -> dict[str, Path]:
    """Return the lecturer's files by name, and then the built-in lessons with other names."""
    entries = filter(None, os.environ.get(LESSON_PATH_VARIABLE, "").split(os.pathsep))
    files = find_lesson_files(map(Path, entries))
    return files | {name: path for name, path in BUILT_IN_LESSONS.items() if name not in files}


def load_lesson_file(path: Path) -> Lesson:
    """Return the current content of `path` and its images, which may change while served."""
    try:
        status = path.stat()
        lesson, image_targets = _parse_file_version(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}") from None
    images: dict[str, ImageFile | str] = {}
    for target in image_targets:
        try:
            images[target] = find_image(path.parent, target)
        except InputError as error:
            images[target] = str(error)
    return replace(lesson, is_built_in=path in BUILT_IN_LESSONS.values(), images=frozendict(images))


def load_lesson(name: str, upload_store: UploadStore) -> Lesson:
    """Return the lesson `name`, which has at least one slide."""
    if name == DRAFT_NAME:
        if not (lesson := load_draft(upload_store).lesson).slides:
            raise InputError("This link plays a draft, and this browser holds none")
        return lesson
    files = list_lesson_files()
    if not (path := files.get(name.lower())):
        raise InputError(f"There is no lesson “{name}” here; there are {', '.join(files)}")
    try:
        lesson = load_lesson_file(path)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    if not lesson.slides:
        raise InputError(f"{path.name} has no slide")
    return lesson


def find_served_image(name: str) -> ImageFile | None:
    """Return the image with this `name` among those that the served lessons show."""
    for path in list_lesson_files().values():
        with suppress(InputError):  # the page Lessons reports an invalid file
            for image in load_lesson_file(path).images.values():
                if isinstance(image, ImageFile) and image.name == name:
                    return image
    return None


def _is_lesson_file(path: Path) -> bool:
    name = path.name.lower()
    is_markdown = name.endswith((".md", ".markdown", ".md.txt"))  # Notepad appends .txt
    return is_markdown and not name.startswith((".", "~")) and not is_readme(path)


@lru_cache(maxsize=200)
def _parse_file_version(path: Path, mtime_ns: int, size: int) -> tuple[Lesson, frozenset[str]]:
    """Return the lesson and the targets of its images. `mtime_ns` and `size` are cache keys."""
    with path.open("rb") as file:
        lesson = parse_lesson(decode_lesson(file.read(MAX_LESSON_BYTES + 1)))
    texts = [lesson.about, *(text for slide in lesson.slides for text in slide.iter_texts())]
    return lesson, frozenset(target for text in texts for target in iter_image_targets(text))
