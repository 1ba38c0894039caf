"""The editor's inputs and buttons. Each sends a command of lessons/edits.py."""

from collections.abc import Iterator
from dataclasses import dataclass

from ldaviz.lessons.file.lesson import MAX_TEXT_LENGTH, Lesson, Question, SceneLink, Slide
from ldaviz.lessons.file.serializer import unescape_text
from ldaviz.markup import Content
from ldaviz.ui.controls import Change, CommandButton, render_command_attribute
from ldaviz.ui.screen import ANSWER_LETTERS

_MAX_LINK_LENGTH = 60_000  # enough for a fully edited φ and its pinned copy


@dataclass(frozen=True)
class CommandFactory:
    """Creates commands that all carry the parameters `target`."""

    target: Change

    def __call__(self, action: str, **arguments: int) -> Change:
        return {"do": action, **self.target, **arguments}


def render_lesson_fields(lesson: Lesson, commands: CommandFactory) -> Content:
    return (
        t"{_render_input('The lesson’s title', lesson.title, commands('lesson-title'))}"
        t"{_render_text_area('What it is about', lesson.about, commands('about'))}"
    )


def render_slide_fields(
    slide: Slide, number: int, slide_count: int, draft_commands: CommandFactory
) -> Content:
    commands = CommandFactory({**draft_commands.target, "slide": number})
    move_buttons = (
        CommandButton(label, commands("move", to=to) if 1 <= to <= slide_count else None, key=key)
        for key, label, to in (
            ("move-earlier", "↑ Earlier", number - 1),
            ("move-later", "↓ Later", number + 1),
        )
    )
    fields: list[Content] = [
        t'<div class="toolbar"><b>Slide {number}</b>{move_buttons}'
        t"{CommandButton('Delete', commands('delete'))}</div>",
        _render_input("Title", slide.title, commands("title")),
        _render_link_input("Scene", slide.scene, commands("scene"), "Paste an address of this app"),
        _render_text_area("Caption", slide.caption, commands("caption")),
    ]
    if slide.question:
        fields += _iter_question_fields(slide.question, commands, has_scene=bool(slide.scene))
    else:
        fields.append(CommandButton("+ Ask a question", commands("add-question")))
    return t"{fields}"


def _iter_question_fields(
    question: Question, commands: CommandFactory, *, has_scene: bool
) -> Iterator[Content]:
    yield t"<p>Ask in the caption. Students choose an answer; tick the right one.</p>"
    answer_count = len(question.answers)
    for number, answer in enumerate(question.answers, 1):
        name = f"Answer {ANSWER_LETTERS[number - 1].upper()}"
        state = {"aria-pressed": str(answer.is_correct).lower(), "aria-label": f"{name} is right"}
        remove_command = commands("remove-answer", answer=number) if answer_count > 2 else None
        tick = CommandButton("✓", commands("mark-right", answer=number), state)
        yield (
            t'<div class="answer">{tick}'
            t'<input aria-label="{name}" placeholder="{name}" value="{answer.text}" '
            t'maxlength="{MAX_TEXT_LENGTH}" '
            t"{render_command_attribute(commands('answer', answer=number))}>"
            t"{CommandButton('✕', remove_command, {'aria-label': f'Remove {name}'})}</div>"
        )
    can_add = answer_count < len(ANSWER_LETTERS)
    add_command = commands("add-answer", answer=answer_count + 1) if can_add else None
    yield (
        t'<div class="toolbar">{CommandButton("+ Another answer", add_command)}'
        t"{CommandButton('Remove the question', commands('remove-question'))}</div>"
    )
    yield _render_text_area(
        "The reason, shown with the answer", question.reason, commands("reason")
    )
    if has_scene or question.then or question.hides_scene:
        label, hint = "With the answer, the scene turns to", "alpha=100, or an address of this app"
        yield _render_link_input(label, question.then, commands("then"), hint)
        yield CommandButton(
            "Hide the figure until the answer",
            commands("hide-scene", text=int(not question.hides_scene)),
            {"role": "switch", "aria-checked": str(question.hides_scene).lower()},
        )


def _render_input(label: str, text: str, command: Change) -> Content:
    return (
        t'<label>{label}<input value="{text}" maxlength="{MAX_TEXT_LENGTH}" '
        t"{render_command_attribute(command)}></label>"
    )


def _render_link_input(label: str, link: SceneLink | None, command: Change, hint: str) -> Content:
    return (
        t'<label>{label}<input value="{link and link.target}" placeholder="{hint}" '
        t'maxlength="{_MAX_LINK_LENGTH}" spellcheck="false" {render_command_attribute(command)}>'
        t"</label>"
    )


def _render_text_area(label: str, text: str, command: Change) -> Content:
    return (
        t'<label>{label}<textarea maxlength="{MAX_TEXT_LENGTH}" '
        t"{render_command_attribute(command)}>{unescape_text(text)}</textarea></label>"
    )
