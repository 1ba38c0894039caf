"""The data model of a lesson. Texts are Markdown, and link targets are stored as written."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

MAX_LESSON_BYTES = 120_000
MAX_SLIDES = 100
MAX_TEXT_LENGTH = 2000  # characters of one text, such as a caption, without speaker's notes


class Diagnostic(NamedTuple):
    """An error or a warning about a line of a lesson file."""

    line: int
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}"


@dataclass(frozen=True)
class SceneLink:
    target: str
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Answer:
    text: str
    is_correct: bool = False


@dataclass(frozen=True)
class Question:
    answers: tuple[Answer, ...]
    reason: str = ""
    then: SceneLink | None = None  # applied to the scene when the answer is revealed
    hides_scene: bool = False  # until the answer is revealed
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Slide:
    title: str
    scene: SceneLink | None = None
    caption: str = ""
    question: Question | None = None
    line: int = field(default=0, compare=False)

    def iter_texts(self) -> Iterator[str]:
        yield from (self.title, self.caption)
        if self.question:
            yield from (answer.text for answer in self.question.answers)
            yield self.question.reason


class ImageFile(NamedTuple):
    path: Path
    name: str  # a hash of the path, size and modification time, with the file's extension


@dataclass(frozen=True)
class Lesson:
    title: str
    about: str = ""
    slides: tuple[Slide, ...] = ()
    is_built_in: bool = False  # only a built-in lesson's symbols follow `notation=`
    # By the image's target in the Markdown: its file, or the reason why it cannot be shown.
    images: frozendict[str, ImageFile | str] = frozendict()
    visible_source: str = field(default="", compare=False)  # with blank lines in place of notes

    def find_line(self, snippet: str, first_line: int) -> int:
        """Return the first line from `first_line` on that contains `snippet`, or `first_line`."""
        lines = enumerate(self.visible_source.split("\n")[first_line - 1 :], first_line)
        return next((number for number, text in lines if snippet in text), first_line)
