"""Serialize a lesson. Structural syntax within a text is escaped, so it stays in that text."""

import re
from html import unescape
from urllib.parse import quote

from ldaviz.lessons.file import syntax
from ldaviz.lessons.file.lesson import Lesson, Question, SceneLink, Slide

_RESERVED_IN_LINK = re.compile(r"[\s()<>\[\]\\;]")
_ESCAPE_REFERENCE = re.compile("|".join(f"&#{ord(character)};" for character in "#`~[<\\☐☑☒"))


def serialize_lesson(lesson: Lesson) -> str:
    blocks = [f"# {_escape_single_line(lesson.title)}", _escape_prose(lesson.about)]
    for slide in lesson.slides:
        blocks += _serialize_slide(slide)
    return "\n\n".join(filter(None, blocks)) + "\n"


def unescape_text(text: str) -> str:
    """Return a parsed `text` without the character references that serializing added."""
    unescaped = _ESCAPE_REFERENCE.sub(lambda match: unescape(match[0]), text)
    is_escaped = text in (_escape_prose(unescaped), _escape_reason(unescaped))
    return unescaped if is_escaped else text


def _serialize_slide(slide: Slide) -> list[str]:
    heading, question = f"## {_escape_single_line(slide.title)}", slide.question
    if slide.scene and not (question and question.hides_scene):
        heading += f"\n{_serialize_link('scene', slide.scene)}"
    caption = _escape_prose(slide.caption)
    if question:
        return [heading, caption, *_serialize_question(question, slide.scene)]
    # The parser drops one trailing rule as a slide separator.
    ends_with_rule = syntax.RULE.fullmatch(caption.rpartition("\n")[2])
    return [heading, caption, "---" if ends_with_rule else ""]


def _serialize_question(question: Question, scene: SceneLink | None) -> list[str]:
    answers = [
        f"- [{'x' if answer.is_correct else ' '}] {_escape_single_line(answer.text)}"
        for answer in question.answers
    ]
    lines = syntax.encode_notes(_escape_reason(question.reason)).splitlines()
    if question.hides_scene:
        lines.append(_serialize_link("scene", scene or SceneLink("")))
    if question.then:
        lines.append(_serialize_link("then", question.then))
    quotation = "\n".join(f"> {line}".rstrip() for line in lines)
    return ["\n".join(answers), syntax.decode_notes(quotation)]


def _serialize_link(name: str, link: SceneLink) -> str:
    return f"[{name}]({_RESERVED_IN_LINK.sub(lambda match: quote(match[0]), link.target)})"


def _split_lines(text: str) -> list[str]:
    """Return the lines of `text`, with its notes encoded."""
    lines = (line.rstrip() for line in text.replace("\xa0", " ").strip().splitlines())
    return syntax.encode_notes("\n".join(lines)).split("\n")


def _escape_single_line(text: str) -> str:
    return _escape_unclosed_note(" ".join(text.split()))


def _escape_prose(text: str) -> str:
    lines = _split_lines(text)
    code_indices, _ = syntax.find_code_lines(lines)
    escaped = (
        line if index in code_indices else _escape_inline_syntax(_escape_line_start(line))
        for index, line in enumerate(lines)
    )
    return syntax.decode_notes("\n".join(escaped))


def _escape_reason(text: str) -> str:
    return syntax.decode_notes("\n".join(map(_escape_inline_syntax, _split_lines(text))))


def _escape_line_start(line: str) -> str:
    if syntax.HEADING.fullmatch(line) or syntax.FENCE.fullmatch(line):
        return re.sub("[#`~]", _encode_characters, line, count=1)
    if syntax.ANSWER.fullmatch(line):
        # A preceding backslash is encoded too, or it would escape the reference.
        return re.sub(r"\\?[\[☐☑☒]", _encode_characters, line, count=1)
    return line


def _escape_inline_syntax(line: str) -> str:
    escaped = syntax.LINK_START.sub(lambda match: match[0].replace("[", "&#91;"), line)
    return _escape_unclosed_note(escaped)


def _escape_unclosed_note(line: str) -> str:
    """Escape a `<!--` that a `-->` in a later text would otherwise close."""
    is_unclosed = syntax.has_unclosed_note(f"> {line}")  # the prefix rules out a code fence
    return re.sub("<(?=!--(?!.*-->))", "&#60;", line) if is_unclosed else line


def _encode_characters(match: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in match[0])
