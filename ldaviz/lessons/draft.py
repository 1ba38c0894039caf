"""The lecturer's draft, in the format that the browser stores (see server/draft_sync.py)."""

import json
from contextlib import suppress
from typing import NamedTuple, Self

from ldaviz.lessons.file.lesson import MAX_LESSON_BYTES, Lesson
from ldaviz.lessons.file.parser import parse_lesson
from ldaviz.server import draft_sync
from ldaviz.server.cache import SizedTTLCache
from ldaviz.server.upload_store import UploadStore

_PARSED_LESSONS = SizedTTLCache(parse_lesson, lambda _: 8 * MAX_LESSON_BYTES)


class Draft(NamedTuple):
    """Stored as a JSON array of these fields, in this order."""

    markdown: str = ""
    is_edited: bool = False  # false for an unmodified copy or file
    backup: str = ""  # the Markdown of the last edited draft that was replaced
    numbering: int = 0  # incremented whenever an index comes to denote another slide or answer

    @property
    def lesson(self) -> Lesson:
        return _PARSED_LESSONS(self.markdown) if self.markdown else Lesson("My lesson")

    @property
    def backup_title(self) -> str:
        return _PARSED_LESSONS(self.backup).title

    def replace_markdown(self, markdown: str) -> Self:
        """Return an unedited draft of `markdown`. This one becomes its backup, if edited."""
        backup = self.markdown if self.is_edited else self.backup
        return self._replace(markdown=markdown, is_edited=False, backup=backup)

    def restore_backup(self) -> Self:
        """Return the backup as the draft. This one becomes its backup, if edited."""
        backup = self.markdown if self.is_edited else ""
        return self._replace(markdown=self.backup, is_edited=True, backup=backup)

    def to_json(self) -> str:
        return json.dumps(self, ensure_ascii=False)


def load_draft(upload_store: UploadStore) -> Draft:
    text = draft_sync.get_draft_text(upload_store)
    with suppress(json.JSONDecodeError):
        match json.loads(text):
            case [str(markdown), bool(is_edited), str(backup), int(numbering)]:
                return Draft(markdown, is_edited, backup, numbering)
    return Draft(text, is_edited=bool(text))  # no draft, or one stored as bare Markdown
