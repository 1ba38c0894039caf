"""The server's copy of the lesson draft, whose original is in the browser's local storage.

Each request carries the hash of the browser's draft. If the copy's differs, as after a restart,
the server asks for the text before it responds (see frontend/js/commands.js).
"""

import json
from hashlib import sha256
from typing import NamedTuple

from ldaviz.errors import InputError
from ldaviz.server.upload_store import UploadStore

MAX_JSON_LENGTH = 300_000  # so that a request can always carry the draft
_STORE_KEY = "lesson draft"


class _DraftCopy(NamedTuple):
    text: str = ""
    content_hash: str = ""


def get_draft_text(upload_store: UploadStore) -> str:
    return _get_copy(upload_store).text


def is_draft_stale(upload_store: UploadStore, content_hash: str | None) -> bool:
    """Return whether the copy differs from the browser's `content_hash`, if the request has one."""
    return content_hash is not None and content_hash != _get_copy(upload_store).content_hash


def store_draft(upload_store: UploadStore, text: str) -> dict[str, str]:
    """Replace the copy, and return the `text` and `content_hash` for the browser to store."""
    if len(json.dumps(text, ensure_ascii=False)) > MAX_JSON_LENGTH:
        raise InputError(f"A draft and its backup can have at most {MAX_JSON_LENGTH:,} characters")
    copy = _DraftCopy(text, sha256(text.encode()).hexdigest()[:16] if text else "")
    upload_store.put(_STORE_KEY, copy, 4 * len(text))
    return copy._asdict()


def restore_draft(upload_store: UploadStore, text: str) -> str:
    """Store the browser's `text`, and return the error message if that fails.

    It does not raise, since pages that do not use the draft must still render.
    """
    try:
        store_draft(upload_store, text)
    except InputError as error:
        return str(error)
    return ""


def _get_copy(upload_store: UploadStore) -> _DraftCopy:
    return upload_store.get(_STORE_KEY, _DraftCopy) or _DraftCopy()
