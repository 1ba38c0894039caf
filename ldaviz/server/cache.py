"""Caches for values that can be computed again. They share the server's memory budget."""

import ctypes
import platform
from collections.abc import Callable, Hashable
from typing import cast

lazy import pyarrow

from ldaviz.server.memory_budget import BUDGET
from ldaviz.server.upload_store import RETENTION_MINUTES

# At most an upload's retention time, since an entry may be derived from an upload.
_TTL_SECONDS = min(120, RETENTION_MINUTES * 60)


class SizedTTLCache[Key: Hashable, Value]:
    """Shared by all clients, so each value must be immutable or have its own lock.

    An entry expires `_TTL_SECONDS` after its last use, or earlier if the budget needs its bytes.
    """

    def __init__(
        self, compute_value: Callable[[Key], Value], get_size: Callable[[Value], int]
    ) -> None:
        self._compute_value, self._get_size = compute_value, get_size

    def peek(self, key: Key) -> Value | None:
        """Return the cached value, if any, and update its size and its time of last use."""
        with BUDGET.lock:
            entry = BUDGET.get_entry((self, key))
            if entry is None or entry.value is None:
                return None
            return self._store_value(key, cast(Value, entry.value), is_pinned=entry.is_pinned)

    def __call__(self, key: Key) -> Value:
        if (value := self.peek(key)) is not None:
            return value
        return self._compute_entry(key, is_pinned=False)

    def try_get(self, key: Key, expected_bytes: int) -> Value | None:
        """Like calling the cache, but the entry is pinned: it is not evicted while it is in use.

        Returns None, and computes nothing, while the budget lacks `expected_bytes`.
        """
        with BUDGET.lock:
            if (value := self.peek(key)) is not None:
                return self._store_value(key, value, is_pinned=True)
            # One pinned entry always fits, so that retained uploads cannot block every run.
            if BUDGET.count_pinned_bytes() and not BUDGET.has_space(expected_bytes):
                return None
            BUDGET.put_entry((self, key), None, expected_bytes, is_pinned=True)  # a reservation
        return self._compute_entry(key, is_pinned=True)

    def _compute_entry(self, key: Key, *, is_pinned: bool) -> Value:
        value = self._compute_value(key)  # outside the lock, so that no other client waits
        with BUDGET.lock:
            concurrent_value = self.peek(key)
            if concurrent_value is not None:
                return concurrent_value
            return self._store_value(key, value, is_pinned=is_pinned)

    def _store_value(self, key: Key, value: Value, *, is_pinned: bool) -> Value:
        BUDGET.put_entry((self, key), value, self._get_size(value), is_pinned=is_pinned)
        return value


def expire_caches() -> int:
    """Remove the entries unused for `_TTL_SECONDS`, and return their number."""
    return BUDGET.expire_entries(_TTL_SECONDS)


def release_free_memory() -> None:
    """Return freed memory to the operating system. glibc keeps it in per-thread arenas."""
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
