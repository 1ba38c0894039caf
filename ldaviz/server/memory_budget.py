"""The server's one memory budget, and the queue of work that waits for a share of it.

Three things count against it: retained uploads, admitted tickets and cache entries. Cache entries
are evicted to make space for the other two.
"""

import math
import os
import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from threading import RLock
from weakref import WeakSet

from ldaviz.errors import InputError

MEGABYTE = 2**20
_DEFAULT_MEGABYTES = 1000
_MAX_UNPINNED_FRACTION = 0.25  # of the budget, for cache entries that are cheap to compute again
_PIN_SECONDS = 5  # a pinned entry that was used this recently is never evicted
_WAITING_TIMEOUT_SECONDS = 5  # a waiting ticket that is not polled for this long is skipped
_RUNNING_TIMEOUT_SECONDS = 30  # a running one gives up its slot, but keeps its bytes
_DELAY_PER_COST_SECOND = 4  # how long later, cheaper tickets can overtake one
_TRANSFER_BYTES_PER_SECOND = 20 * MEGABYTE  # of reserved memory; includes the fit that follows
_TRANSFER_SLOT_SECONDS = 3  # a longer transfer waits for its network, and gives up its slot
_OVERTAKING_COST_RATIO = 4  # a job this many times cheaper than all running ones needs no slot


@dataclass
class CacheEntry:
    value: object
    byte_count: int
    is_pinned: bool
    last_used: float

    def is_in_use(self, now: float) -> bool:
        return self.is_pinned and now - self.last_used < _PIN_SECONDS


class Ticket:
    """A request for memory. It is released by `release`, or when it is garbage-collected."""

    def __init__(self, budget: MemoryBudget, byte_count: int, cost_seconds: float) -> None:
        self._budget = budget
        self.byte_count, self.cost_seconds = byte_count, cost_seconds
        self.last_polled = time.monotonic()
        duration = cost_seconds or byte_count / _TRANSFER_BYTES_PER_SECOND
        self.priority = self.last_polled + _DELAY_PER_COST_SECOND * duration  # lowest first
        self.admitted_at = math.inf

    @property
    def is_admitted(self) -> bool:
        return self.admitted_at < math.inf

    @property
    def is_job(self) -> bool:
        """Whether it needs CPU time. Other tickets are transfers, for which no job waits."""
        return self.cost_seconds > 0

    def poll(self) -> int:
        """Return 0 once the bytes are reserved, and until then the queue position, from 1."""
        return self._budget.poll_ticket(self)

    def release(self) -> None:
        self._budget.release_ticket(self)


class MemoryBudget:
    def __init__(self, total_bytes: int, slot_count: int) -> None:
        """`slot_count` is the number of jobs that run at once."""
        self.total_bytes, self._slot_count = total_bytes, slot_count
        self.retained_bytes = 0  # maintained by the upload store
        self.lock = RLock()
        self._tickets: WeakSet[Ticket] = WeakSet()
        self._entries: OrderedDict[Hashable, CacheEntry] = OrderedDict()  # least recent first
        self._cached_bytes = 0

    @property
    def used_bytes(self) -> int:
        with self.lock:
            return self._count_committed_bytes() + self._cached_bytes

    def request(self, byte_count: int, cost_seconds: float) -> Ticket:
        """Enqueue a request for `byte_count` bytes and about `cost_seconds` of CPU time."""
        if byte_count > self.total_bytes:
            raise InputError(
                f"This needs {byte_count / MEGABYTE:,.0f} MB of memory, and the server has "
                f"{self.total_bytes / MEGABYTE:,.0f} MB"
            )
        ticket = Ticket(self, byte_count, cost_seconds)
        with self.lock:
            self._tickets.add(ticket)
        return ticket

    def poll_ticket(self, ticket: Ticket) -> int:
        with self.lock:
            ticket.last_polled = now = time.monotonic()
            if ticket.is_admitted:
                return 0
            preceding = [
                other
                for other in self._tickets
                if not other.is_admitted
                and (other.is_job or not ticket.is_job)
                and other.priority < ticket.priority
                and now - other.last_polled < _WAITING_TIMEOUT_SECONDS
            ]
            if not self._can_admit(ticket, preceding):
                return len(preceding) + 1
            ticket.admitted_at = now
            self.evict_entries()
            return 0

    def release_ticket(self, ticket: Ticket) -> None:
        with self.lock:
            self._tickets.discard(ticket)

    def has_space(self, byte_count: int) -> bool:
        """Whether `byte_count` more bytes fit, after evicting every cache entry not in use."""
        with self.lock:
            required_bytes = self._count_committed_bytes() + self.count_pinned_bytes()
            return required_bytes + byte_count <= self.total_bytes

    def count_pinned_bytes(self) -> int:
        now = time.monotonic()
        with self.lock:
            return sum(entry.byte_count for entry in self._entries.values() if entry.is_in_use(now))

    def get_entry(self, key: Hashable) -> CacheEntry | None:
        with self.lock:
            return self._entries.get(key)

    def put_entry(self, key: Hashable, value: object, byte_count: int, *, is_pinned: bool) -> None:
        """Store a cache entry as the most recently used one."""
        with self.lock:
            previous_bytes = self.remove_entry(key)
            self._entries[key] = CacheEntry(value, byte_count, is_pinned, time.monotonic())
            self._cached_bytes += byte_count
            if byte_count > previous_bytes:
                self.evict_entries()

    def remove_entry(self, key: Hashable) -> int:
        """Return the number of bytes freed."""
        with self.lock:
            entry = self._entries.pop(key, None)
            byte_count = entry.byte_count if entry else 0
            self._cached_bytes -= byte_count
            return byte_count

    def evict_entries(self) -> None:
        """Evict least recently used entries that are not in use, until the caches fit."""
        with self.lock:
            max_bytes = self.total_bytes - self._count_committed_bytes()
            max_unpinned_bytes = _MAX_UNPINNED_FRACTION * self.total_bytes
            if self._cached_bytes <= min(max_bytes, max_unpinned_bytes):
                return
            max_bytes = min(max_bytes, int(self.count_pinned_bytes() + max_unpinned_bytes))
            now = time.monotonic()
            # The newest entry stays, since its caller is about to use it.
            for key, entry in list(self._entries.items())[:-1]:
                if self._cached_bytes <= max_bytes:
                    return
                if not entry.is_in_use(now):
                    self.remove_entry(key)

    def expire_entries(self, ttl_seconds: float) -> int:
        """Remove the entries unused for `ttl_seconds`, and return their number."""
        cutoff = time.monotonic() - ttl_seconds
        with self.lock:
            expired = [key for key, entry in self._entries.items() if entry.last_used < cutoff]
            for key in expired:
                self.remove_entry(key)
        return len(expired)

    def _count_committed_bytes(self) -> int:
        reserved_bytes = sum(ticket.byte_count for ticket in self._tickets if ticket.is_admitted)
        return self.retained_bytes + reserved_bytes

    def _can_admit(self, ticket: Ticket, preceding: list[Ticket]) -> bool:
        """Whether `ticket` can start, and leave memory and slots for the `preceding` tickets."""
        has_space = self.has_space(sum(other.byte_count for other in (ticket, *preceding)))
        can_admit = self._can_admit_job if ticket.is_job else self._can_admit_transfer
        return can_admit(ticket, preceding, has_space)

    def _can_admit_transfer(self, ticket: Ticket, preceding: list[Ticket], has_space: bool) -> bool:
        admitted = [other for other in self._tickets if other.is_admitted]
        if not admitted and not preceding:
            return True
        cutoff = ticket.last_polled - _TRANSFER_SLOT_SECONDS
        recent_count = sum(not other.is_job and other.admitted_at > cutoff for other in admitted)
        has_slot = recent_count + len(preceding) < self._slot_count
        return has_space and has_slot and not any(other.is_job for other in preceding)

    def _can_admit_job(self, ticket: Ticket, preceding: list[Ticket], has_space: bool) -> bool:
        running_costs = [
            other.cost_seconds
            for other in self._tickets
            if other.is_admitted
            and other.is_job
            and ticket.last_polled - other.last_polled < _RUNNING_TIMEOUT_SECONDS
        ]
        if not running_costs and not preceding:
            return True  # one job always runs, or retained uploads could block the queue for good
        if len(running_costs) + len(preceding) < self._slot_count:
            return has_space
        is_short = ticket.cost_seconds * _OVERTAKING_COST_RATIO < min(running_costs, default=0)
        return has_space and is_short and not preceding


BUDGET = MemoryBudget(
    int(os.environ.get("LDAVIZ_MEMORY_MB", _DEFAULT_MEGABYTES)) * MEGABYTE,
    slot_count=(os.process_cpu_count() or 1) + 1,
)
