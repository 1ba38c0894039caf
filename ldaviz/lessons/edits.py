"""Apply one edit to a lesson. A command that adds names its index, so it is idempotent."""

from collections.abc import Mapping
from dataclasses import replace

from ldaviz.errors import InputError
from ldaviz.lessons.file.lesson import Answer, Lesson, Question, SceneLink, Slide
from ldaviz.lessons.scene_links import get_scene_link, is_last_scene
from ldaviz.markup import render_html
from ldaviz.ui.screen import Screen

# `do` is the action, `slide`, `to` and `answer` are 1-based, and `text` is an input's value.
# The browser stores unacknowledged commands, so these keys and the actions are a stored format.
type Command = Mapping[str, str]

CONFLICT_MESSAGE = "The draft had changed meanwhile, by an earlier click or in another tab"


def apply_edit(lesson: Lesson, screen: Screen, command: Command) -> tuple[Lesson, int]:
    """Return the edited lesson, and the slide number to select, or 0 for no change."""
    slides, text, selected_number = list(lesson.slides), command.get("text", ""), 0
    match command.get("do"):
        case "lesson-title":
            return replace(lesson, title=text), 0
        case "about":
            return replace(lesson, about=text), 0
        case "add-scene":
            if not is_last_scene(lesson, screen):
                title = render_html(screen.build_page().title).striptags()
                slides.append(Slide(title, SceneLink(f"/{get_scene_link(screen)}")))
        case "add-slide":
            selected_number = _parse_index(command, "slide", len(slides) + 1) + 1
            if selected_number > len(slides):
                slides.append(Slide("A new slide"))
        case "delete":
            index = _parse_index(command, "slide", len(slides))
            del slides[index]
            selected_number = max(min(index + 1, len(slides)), 1)
        case "move":
            index = _parse_index(command, "slide", len(slides))
            selected_number = _parse_index(command, "to", len(slides)) + 1
            slides.insert(selected_number - 1, slides.pop(index))
        case _:
            index = _parse_index(command, "slide", len(slides))
            slides[index] = _edit_slide(slides[index], command)
    return replace(lesson, slides=tuple(slides)), selected_number


def _edit_slide(slide: Slide, command: Command) -> Slide:
    text = command.get("text", "")
    match command.get("do"):
        case "title":
            return replace(slide, title=text)
        case "caption":
            return replace(slide, caption=text)
        case "scene":
            return replace(slide, scene=_parse_link(text))
        case "add-question":
            empty_question = Question((Answer("", is_correct=True), Answer("")))
            return replace(slide, question=slide.question or empty_question)
        case "remove-question":
            return replace(slide, question=None)
    if not slide.question:
        raise InputError(CONFLICT_MESSAGE)
    return replace(slide, question=_edit_question(slide.question, command))


def _edit_question(question: Question, command: Command) -> Question:
    text, answers = command.get("text", ""), list(question.answers)
    match command.get("do"):
        case "reason":
            return replace(question, reason=text)
        case "then":
            return replace(question, then=_parse_link(text))
        case "hide-scene":
            return replace(question, hides_scene=text == "1")
        case "add-answer":
            if _parse_index(command, "answer", len(answers) + 1) == len(answers):
                answers.append(Answer(""))
        case "answer":
            index = _parse_index(command, "answer", len(answers))
            answers[index] = replace(answers[index], text=text)
        case "mark-right":
            correct_index = _parse_index(command, "answer", len(answers))
            answers = [Answer(answer.text, i == correct_index) for i, answer in enumerate(answers)]
        case "remove-answer":
            del answers[_parse_index(command, "answer", len(answers))]
        case action:
            raise InputError(f"There is no command “{action}”")
    return replace(question, answers=tuple(answers))


def _parse_link(text: str) -> SceneLink | None:
    return SceneLink(text.strip()) if text.strip() else None


def _parse_index(command: Command, key: str, item_count: int) -> int:
    """Return the 1-based `command[key]` as a 0-based index below `item_count`."""
    text = command.get(key, "")
    if not (text.isdecimal() and 1 <= int(text) <= item_count):
        raise InputError(CONFLICT_MESSAGE)
    return int(text) - 1
