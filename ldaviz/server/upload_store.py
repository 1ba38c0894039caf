"""Clients' uploads, held in the server's memory under each browser's token."""

import os
import time
from collections import OrderedDict
from dataclasses import dataclass, replace
from typing import Literal

from ldaviz.errors import InputError
from ldaviz.scenes.scene import Scene
from ldaviz.scenes.topics import TopicTable
from ldaviz.server.memory_budget import BUDGET, MEGABYTE, Ticket

RETENTION_MINUTES = float(os.environ.get("LDAVIZ_KEEP_MINUTES", 60))
MAX_CLIENT_MEGABYTES = 250
RETENTION_NOTICE = (
    "An upload goes to the computer that serves this page. It stays in that computer’s memory, "
    f"for this browser alone, until {RETENTION_MINUTES:g} minutes after it was last on screen."
)
_MAX_UPLOAD_FRACTION = 0.8  # of the budget; the rest is left for the results of accepted uploads
_PARSING_BYTES_PER_BYTE = 6  # peak memory of receiving and parsing a file, over its size
_MAX_PARSING_BYTES = min(300 * MEGABYTE, BUDGET.total_bytes)
_ADMISSION_TIMEOUT_SECONDS = 30
_MAX_ABSENCE_RECORDS = 10_000

type AbsenceReason = Literal["deleted", "expired", "evicted", "unknown"]
type _StoreKey = tuple[str, str]  # (client token, upload key)


@dataclass
class _Upload:
    value: object
    byte_count: int
    last_used: float

    def has_expired(self) -> bool:
        return time.monotonic() - self.last_used > RETENTION_MINUTES * 60


# All guarded by `BUDGET.lock`.
_uploads: dict[_StoreKey, _Upload] = {}
_absence_reasons: OrderedDict[_StoreKey, AbsenceReason] = OrderedDict()
_admissions: dict[str, Ticket] = {}  # by client token


@dataclass(frozen=True)
class UploadStore:
    """One browser's uploads. A link may hold a key, which is useless without `client_token`."""

    client_token: str = ""

    def request_admission(self, byte_count: int) -> int:
        """Reserve the memory for an upload of `byte_count` bytes, without blocking.

        Returns 0 once it is reserved, and until then the queue position. The request lapses
        unless it is repeated within `_ADMISSION_TIMEOUT_SECONDS`.
        """
        peak_bytes = min(_PARSING_BYTES_PER_BYTE * byte_count, _MAX_PARSING_BYTES)
        with BUDGET.lock:
            ticket = _admissions.get(self.client_token)
            if ticket is None or ticket.byte_count != peak_bytes:
                ticket = _admissions[self.client_token] = BUDGET.request(peak_bytes, 0)
            if not ticket.is_admitted:
                self._count_spare_bytes(byte_count, _MAX_UPLOAD_FRACTION * BUDGET.total_bytes)
            return ticket.poll()

    def release_admission(self) -> None:
        with BUDGET.lock:
            if ticket := _admissions.pop(self.client_token, None):
                ticket.release()

    def put(self, key: str, value: object, byte_count: int) -> None:
        """Store `value`, in place of any other under `key`."""
        if not self.client_token:
            raise InputError("Uploads need a cookie, and this browser does not send it")
        with BUDGET.lock:
            self._evict_uploads(byte_count, replaced_key=key)
            if previous := _uploads.get((self.client_token, key)):
                BUDGET.retained_bytes -= previous.byte_count
            _uploads[self.client_token, key] = _Upload(value, byte_count, time.monotonic())
            BUDGET.retained_bytes += byte_count
            BUDGET.evict_entries()

    def resize(self, key: str, value: object, byte_count: int) -> None:
        """Update the size of `value`, if `key` still holds it. This does not count as a use."""
        with BUDGET.lock:
            upload = _uploads.get((self.client_token, key))
            if upload is None or upload.value is not value:
                return
            if byte_count > upload.byte_count:
                self._evict_uploads(byte_count, replaced_key=key)
            BUDGET.retained_bytes += byte_count - upload.byte_count
            upload.byte_count = byte_count
            BUDGET.evict_entries()

    def get[Value](self, key: str, value_type: type[Value]) -> Value | None:
        with BUDGET.lock:
            upload = _uploads.get((self.client_token, key))
            if upload is None or upload.has_expired() or not isinstance(upload.value, value_type):
                return None
            upload.last_used = time.monotonic()
            return upload.value

    def remove(self, key: str) -> None:
        with BUDGET.lock:
            if (self.client_token, key) in _uploads:
                _remove_upload((self.client_token, key), "deleted")

    def remove_all(self, value_type: type) -> None:
        with BUDGET.lock:
            for key, upload in self._list_uploads():
                if isinstance(upload.value, value_type):
                    self.remove(key)

    def get_absence_reason(self, key: str) -> AbsenceReason:
        """Return why `key` is missing. "unknown" means another browser, or a server restart."""
        with BUDGET.lock:
            upload = _uploads.get((self.client_token, key))
            if upload and upload.has_expired():
                return "expired"
            return _absence_reasons.get((self.client_token, key), "unknown")

    def with_table(self, scene: Scene) -> Scene:
        return replace(scene, table=self.get(scene.upload, TopicTable)) if scene.upload else scene

    def _list_uploads(self) -> list[tuple[str, _Upload]]:
        """Return this client's uploads with their keys, least recently used first."""
        items = [
            (key, item) for (token, key), item in _uploads.items() if token == self.client_token
        ]
        return sorted(items, key=lambda item: item[1].last_used)

    def _count_spare_bytes(self, byte_count: int, max_total: float) -> float:
        """Return the bytes left for this client's other uploads beside one of `byte_count`.

        Raises `InputError` if that one does not fit even alone.
        """
        if byte_count > MAX_CLIENT_MEGABYTES * MEGABYTE:
            raise InputError(
                f"This needs {byte_count / MEGABYTE:,.0f} MB; a visitor has {MAX_CLIENT_MEGABYTES}"
            )
        client_bytes = sum(upload.byte_count for _, upload in self._list_uploads())
        available_bytes = max_total - (BUDGET.retained_bytes - client_bytes)
        if byte_count > available_bytes:
            raise InputError(
                "Other visitors’ uploads fill the server’s memory. Try a smaller file, or try later"
            )
        return min(MAX_CLIENT_MEGABYTES * MEGABYTE, available_bytes) - byte_count

    def _evict_uploads(self, byte_count: int, replaced_key: str) -> None:
        """Make space for `byte_count` by evicting this client's oldest uploads, never another's."""
        spare_bytes = self._count_spare_bytes(byte_count, BUDGET.total_bytes)
        evictable = [(key, upload) for key, upload in self._list_uploads() if key != replaced_key]
        while sum(upload.byte_count for _, upload in evictable) > spare_bytes:
            key, _ = evictable.pop(0)
            _remove_upload((self.client_token, key), "evicted")


def expire_uploads() -> int:
    """Remove lapsed admissions and expired uploads, and return the number of uploads removed."""
    with BUDGET.lock:
        cutoff = time.monotonic() - _ADMISSION_TIMEOUT_SECONDS
        for token in [
            token for token, ticket in _admissions.items() if ticket.last_polled < cutoff
        ]:
            _admissions.pop(token).release()
        expired = [key for key, upload in _uploads.items() if upload.has_expired()]
        for key in expired:
            _remove_upload(key, "expired")
    return len(expired)


def _remove_upload(key: _StoreKey, reason: AbsenceReason) -> None:
    BUDGET.retained_bytes -= _uploads.pop(key).byte_count
    _absence_reasons[key] = reason
    if len(_absence_reasons) > _MAX_ABSENCE_RECORDS:
        _absence_reasons.popitem(last=False)
