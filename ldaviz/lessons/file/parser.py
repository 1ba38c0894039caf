"""Parse a lesson file. A structural error raises `InputError` with its line number.

An incomplete slide, such as a question with no correct answer, parses, so that a draft can hold
it. lessons/validation.py reports it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from markdown_it.common.utils import unescapeAll

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import SourceFile
from ldaviz.lessons.file import syntax
from ldaviz.lessons.file.lesson import (
    MAX_LESSON_BYTES,
    MAX_SLIDES,
    MAX_TEXT_LENGTH,
    Answer,
    Diagnostic,
    Lesson,
    Question,
    SceneLink,
    Slide,
)
from ldaviz.ui.screen import ANSWER_LETTERS


class _Line(NamedTuple):
    number: int
    text: str  # with its notes encoded, so it may span several lines of the file
    is_code: bool = False

    @property
    def visible_text(self) -> str:
        return syntax.ENCODED_NOTE.sub("", self.text)

    @property
    def is_note(self) -> bool:
        return bool(self.text) and not self.visible_text.strip()

    @property
    def is_answer(self) -> bool:
        return not self.is_code and bool(syntax.ANSWER.fullmatch(self.text))


class _Section(NamedTuple):
    heading: _Line  # without its # marks
    body: list[_Line]


def decode_lesson(data: bytes) -> str:
    _check_size(data)
    file = SourceFile("", data)
    if file.is_zip or file.encoding is None:  # .docx and .odt are zip files
        raise InputError("This file is not plain text; save it as Markdown or plain text")
    return file.utf8.decode(errors="replace")


def parse_lesson(markdown: str) -> Lesson:
    _check_size(markdown.encode())
    lines = list(_split_lines(markdown))
    (title, about), *sections = _split_sections(lines)
    if len(sections) > MAX_SLIDES:
        first_excess = sections[MAX_SLIDES].heading
        _raise_error(first_excess.number, f"a lesson can have at most {MAX_SLIDES} slides")
    for line in about:
        if line.is_answer or (not line.is_code and syntax.LINK.search(line.text)):
            _raise_error(line.number, "this belongs in a slide, which begins with “## Its title”")
    visible_source = "\n".join(
        line.visible_text + "\n" * syntax.decode_notes(line.text).count("\n") for line in lines
    )
    slides = tuple(map(_parse_slide, sections))
    return Lesson(_join_lines([title]), _join_lines(about), slides, visible_source=visible_source)


def _check_size(data: bytes) -> None:
    if len(data) > MAX_LESSON_BYTES:
        raise InputError(f"A lesson can be at most {MAX_LESSON_BYTES // 1000} KB")


def _split_lines(markdown: str) -> Iterator[_Line]:
    trimmed = "\n".join(text.rstrip() for text in markdown.replace("\xa0", " ").split("\n"))
    texts = syntax.encode_notes(trimmed).split("\n")
    code_indices, unclosed_index = syntax.find_code_lines(texts)
    number = 1
    for index, text in enumerate(texts):
        if index == unclosed_index:
            _raise_error(number, "this block of code is never closed")
        yield _Line(number, text, index in code_indices)
        number += 1 + syntax.decode_notes(text).count("\n")


def _split_sections(lines: Sequence[_Line]) -> list[_Section]:
    """Return the title's section, and then one for each slide."""
    missing_title = "a lesson begins with its title, as in “# What α does”"
    sections: list[_Section] = []
    leading_notes: list[_Line] = []
    for line in lines:
        heading = None if line.is_code else syntax.HEADING.fullmatch(line.text)
        if heading and heading["marks"] == ("##" if sections else "#"):
            body = [] if sections else leading_notes
            sections.append(_Section(_Line(line.number, heading["text"]), body))
        elif heading and sections:
            _raise_error(line.number, "a lesson has one title; a slide begins with ##")
        elif sections:
            sections[-1].body.append(line)
        elif line.is_note:
            leading_notes.append(line)
        elif line.text:
            _raise_error(line.number, missing_title)
    if not sections:
        _raise_error(1, missing_title)
    return sections


def _parse_slide(section: _Section) -> Slide:
    heading, body = section
    answer_index = next((index for index, line in enumerate(body) if line.is_answer), len(body))
    # A note on its own line within the question moves to the end of the caption.
    notes = [line for line in body[answer_index:] if line.is_note]
    question_lines = _trim_separator([line for line in body[answer_index:] if not line.is_note])
    caption_lines = body[:answer_index] + notes if question_lines else _trim_separator(body)

    links: dict[str, SceneLink] = {}
    caption = _join_lines(_extract_links(caption_lines, links))
    if "then" in links:
        _raise_error(links["then"].line, "[then] belongs in the quotation after a question")
    question = _parse_question(question_lines, links) if question_lines else None
    # An empty [scene]() records only that a scene, once it is set, is hidden until the reveal.
    scene = links["scene"] if "scene" in links and links["scene"].target else None
    return Slide(_join_lines([heading]), scene, caption, question, heading.number)


def _trim_separator(lines: list[_Line]) -> list[_Line]:
    """Remove trailing blank lines and one horizontal rule, which may separate slides."""
    while lines and not lines[-1].text:
        lines.pop()
    return lines[:-1] if lines and syntax.RULE.fullmatch(lines[-1].text) else lines


def _parse_question(lines: Sequence[_Line], links: dict[str, SceneLink]) -> Question:
    """Parse the answers and the reason, and add the reason's links to `links`."""
    answer_lines: list[list[_Line]] = []
    correct_flags: list[bool] = []
    reason_lines: list[_Line] = []
    follows_blank = False
    for line in lines:
        answer, quoted = syntax.ANSWER.fullmatch(line.text), syntax.QUOTATION.fullmatch(line.text)
        if answer and reason_lines:
            _raise_error(line.number, "a slide has one question; begin another slide with ##")
        elif answer and len(answer_lines) == len(ANSWER_LETTERS):
            _raise_error(line.number, f"a question can have at most {len(ANSWER_LETTERS)} answers")
        elif answer:
            answer_lines.append([_Line(line.number, answer["text"])])
            correct_flags.append((answer["box"] or answer["tick"]).strip() not in ("", "☐"))
        elif quoted:
            reason_lines.append(_Line(line.number, quoted["text"]))
        elif line.text and follows_blank:
            _raise_error(
                line.number, "only the reason can follow a question; begin its lines with >"
            )
        else:  # a continuation line, or a blank one
            (reason_lines or answer_lines[-1]).append(line)
        follows_blank = not line.text
    texts = (" ".join(_join_lines(group).split()) for group in answer_lines)
    answers = tuple(map(Answer, texts, correct_flags, strict=True))
    has_visible_scene = "scene" in links
    reason = _join_lines(_extract_links(reason_lines, links))
    hides_scene = "scene" in links and not has_visible_scene
    return Question(answers, reason, links.get("then"), hides_scene, lines[0].number)


def _extract_links(lines: Sequence[_Line], links: dict[str, SceneLink]) -> list[_Line]:
    """Add each [scene] and [then] to `links`, and return `lines` without them."""
    remaining = []
    for line in lines:
        matches = [] if line.is_code else list(syntax.LINK.finditer(line.text))
        for match in matches:
            name = match["name"].lower()
            if name in links:
                _raise_error(line.number, f"a slide has at most one [{name}]")
            if not match["end"]:
                _raise_error(line.number, "this link has no closing bracket on its line")
            links[name] = SceneLink(unescapeAll(match["target"].strip("<> ")), line.number)
        text = syntax.LINK.sub("", line.text).strip() if matches else line.text
        remaining.append(line._replace(text=text))
    return remaining


def _join_lines(lines: Sequence[_Line]) -> str:
    if len("\n".join(line.visible_text for line in lines).strip()) > MAX_TEXT_LENGTH:
        _raise_error(lines[0].number, f"the text here is over {MAX_TEXT_LENGTH:,} characters")
    return syntax.decode_notes("\n".join(line.text for line in lines).strip())


def _raise_error(line_number: int, message: str) -> NoReturn:
    raise InputError(str(Diagnostic(line_number, message)))
