"""Run the editor's commands on the draft, and record how to undo the destructive ones."""

from base64 import b64decode
from dataclasses import dataclass

from ldaviz.errors import InputError
from ldaviz.lessons import library
from ldaviz.lessons.draft import Draft, load_draft
from ldaviz.lessons.edits import CONFLICT_MESSAGE, Command, apply_edit
from ldaviz.lessons.file.parser import decode_lesson, parse_lesson
from ldaviz.lessons.file.serializer import serialize_lesson
from ldaviz.lessons.file.syntax import remove_notes
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.screen import CommandResult, Screen

_UNDO_STORE_KEY = "undo"
_REMOVAL_MESSAGES = {
    "delete": "The slide is deleted.",
    "remove-question": "The question is removed.",
    "remove-answer": "The answer is removed.",
}
_REPLACEMENT_MESSAGES = {
    "open": "The file has replaced your draft.",
    "copy": "The copy has replaced your draft.",
    "start-over": "Your draft is empty again.",
}
_RENUMBERING_ACTIONS = {*_REMOVAL_MESSAGES, *_REPLACEMENT_MESSAGES, "move", "undo", "bring-back"}


@dataclass(frozen=True)
class UndoRecord:
    message: str
    before: Draft
    after: Draft


def get_undo_record(upload_store: UploadStore) -> UndoRecord | None:
    """Return the record of the last destructive command, unless the draft has changed since."""
    record = upload_store.get(_UNDO_STORE_KEY, UndoRecord)
    return record if record and record.after == load_draft(upload_store) else None


def run_draft_command(screen: Screen, command: Command) -> CommandResult:
    upload_store = screen.upload_store
    action, before = command.get("do", ""), load_draft(upload_store)
    if action == "download":
        file_name = f"{library.slugify_title(remove_notes(before.lesson.title))}.md"
        return CommandResult(file=(file_name, before.markdown or serialize_lesson(before.lesson)))
    # A control carries the numbering that it was rendered for, so it never edits another slide.
    if command.get("numbering", str(before.numbering)) != str(before.numbering):
        raise InputError(CONFLICT_MESSAGE)
    after, slide_number = _apply_command(before, screen, command)
    if action in _RENUMBERING_ACTIONS:
        after = after._replace(numbering=before.numbering + 1)
    if record := _create_undo_record(action, before, after, upload_store):
        upload_store.put(
            _UNDO_STORE_KEY, record, 4 * len(record.before.to_json() + after.to_json())
        )
    change = {"writing": str(slide_number)} if slide_number else {}
    return CommandResult(change, draft=after.to_json())


def _apply_command(draft: Draft, screen: Screen, command: Command) -> tuple[Draft, int]:
    """Return the new draft, which parses, and the slide number to select, or 0 for no change."""
    match command.get("do"):
        case "undo":
            if record := get_undo_record(screen.upload_store):
                return record.before, 0
            raise InputError("There is nothing to undo")
        case "bring-back":
            if draft.backup:
                return draft.restore_backup(), 1
            raise InputError(CONFLICT_MESSAGE)
        case "start-over":
            return draft.replace_markdown(""), 1
        case "copy":
            original = library.load_lesson(command.get("name", ""), screen.upload_store)
            markdown = serialize_lesson(original)
        case "open":  # stored verbatim, so that diagnostics have the file's line numbers
            markdown = decode_lesson(b64decode(command.get("text", "")))
        case _:
            lesson, slide_number = apply_edit(draft.lesson, screen, command)
            markdown = serialize_lesson(lesson)
            if parse_lesson(markdown) != draft.lesson:
                draft = draft._replace(markdown=markdown, is_edited=True)
            return draft, slide_number
    parse_lesson(markdown)
    return draft.replace_markdown(markdown), 1


def _create_undo_record(
    action: str, before: Draft, after: Draft, upload_store: UploadStore
) -> UndoRecord | None:
    if action in _REMOVAL_MESSAGES:
        return UndoRecord(_REMOVAL_MESSAGES[action], before, after)
    if action not in _REPLACEMENT_MESSAGES:
        return None
    if not before.is_edited and (previous := get_undo_record(upload_store)):
        before = previous.before  # undo skips unedited copies
    message = _REPLACEMENT_MESSAGES[action]
    if before.backup not in ("", after.backup):
        message += f" The one before it, “{before.backup_title}”, is gone."
    return UndoRecord(message, before, after) if before.markdown else None
