"""An upload's files, with the running and finished tasks that derive results from them.

Every result can be computed again from the files and a link, so any of them may be evicted.
"""

import hashlib
import time
from collections.abc import Callable, Collection, Hashable, Sequence
from compression import zstd
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock
from typing import Any
from weakref import WeakSet

from cachetools import LRUCache

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import SourceFile
from ldaviz.model.jobs import Job, Steps
from ldaviz.server.cache import release_free_memory
from ldaviz.server.memory_budget import BUDGET, MEGABYTE, Ticket
from ldaviz.server.upload_store import UploadStore

SLICE_SECONDS = 0.04
_FIRST_SLICE_SECONDS = 0.15  # until a task's first result, so that a small fit never shows empty
_STEP_SECONDS = 0.005
_MIN_QUEUED_BYTES = 6 * MEGABYTE  # a task with a lower peak starts without a ticket
_MAX_CACHED_BYTES, _MAX_CACHED_RUNS = 30 * MEGABYTE, 60  # beyond those that the link requires
_ACTIVE_SECONDS = 3  # a run that was accessed this recently may belong to another tab
_ABANDONED_SECONDS = 30
_RETRY_SECONDS = 5  # after the store had no space for a result
_MAX_RETAINED_FRACTION = 0.7  # of the budget; above it, idle workspaces lose their results
_MAX_HISTORY_ENTRIES = 120
_PREVIEW_BYTES = 20_000
_KEY_LENGTH = 10

_workspaces: WeakSet[Workspace] = WeakSet()  # guarded by `BUDGET.lock`


@dataclass(frozen=True)
class Task[Result]:
    key: Hashable  # everything that the result depends on, apart from the files
    start: Callable[[], Steps[Result, Result | None]]  # may yield partial results
    get_size: Callable[[Result], int] = lambda _: 0  # in bytes
    peak_bytes: int = 0
    cost_seconds: float = SLICE_SECONDS


def wrap_as_steps[Result](compute: Callable[[], Result]) -> Callable[[], Steps[Result]]:
    """Adapt a computation that cannot be sliced to `Task.start`.

    It runs on its own thread, so that other clients' slices do not wait for it.
    """

    def poll_future() -> Steps[Result]:
        executor = ThreadPoolExecutor(1, "task")
        future = executor.submit(compute)
        executor.shutdown(wait=False)
        while not wait([future], _STEP_SECONDS).done:
            yield
        return future.result()

    return poll_future


class TaskRun[Result]:
    """The state of a task: queued, running, finished, or failed with an `InputError`."""

    def __init__(self, task: Task[Result]) -> None:
        self.value: Result | None = None  # partial until `is_done`
        self.error: InputError | None = None
        self.is_done = False
        self.queue_position = 0  # from 1 while it waits for admission
        self.needs_ticket = task.peak_bytes >= _MIN_QUEUED_BYTES
        self.byte_count = 0 if self.needs_ticket else task.peak_bytes  # apart from its ticket
        self.elapsed_seconds = 0.0
        self.last_used, self.expires_at = time.monotonic(), float("inf")
        self._job: Job[Result, Result | None] | None = Job(task.start())
        self._get_size, self._demand = task.get_size, (task.peak_bytes, task.cost_seconds)
        self._ticket: Ticket | None = None
        self._lock = Lock()

    def advance(self) -> None:
        """Run a step if the task is admitted. Tabs that share the run take turns."""
        if not self._lock.acquire(timeout=SLICE_SECONDS):
            return
        start = time.perf_counter()
        try:
            if self._job and self._poll_admission():
                self._job.advance(_STEP_SECONDS)
                self.elapsed_seconds += time.perf_counter() - start
                self.value = self._job.return_value if self._job.done else self._job.last_yielded
                if self._job.done:
                    self.finish(self.value)
        except InputError as error:
            self.fail(error)
        except BaseException:
            self.finish(None)
            self.expires_at = 0  # the server logs the defect, and the next request starts again
            raise
        finally:
            self._lock.release()

    def finish(self, value: Result | None) -> None:
        self.value, self.byte_count = value, 0 if value is None else self._get_size(value)
        self._job = self._ticket = None  # releases the ticket
        self.queue_position, self.is_done = 0, True

    def fail(self, error: InputError) -> None:
        error.__traceback__ = error.__context__ = None  # they reference the task's arrays
        self.error = error
        self.finish(None)

    def _poll_admission(self) -> bool:
        if self.needs_ticket:
            self._ticket = self._ticket or BUDGET.request(*self._demand)
            self.queue_position = self._ticket.poll()
        return not self.queue_position


class Workspace:
    def __init__(self, name: str, files: Sequence[SourceFile]) -> None:
        self.name = name
        self.key = _hash_files(files)
        self.file_bytes = sum(len(file.data) for file in files)
        self.preview = SourceFile(files[0].name, files[0].data[:_PREVIEW_BYTES])
        # The top words of recent fits, by task key. A drag of K can evict the fits themselves.
        self._top_words: LRUCache[Hashable, list[list[str]]] = LRUCache(_MAX_HISTORY_ENTRIES)
        self.last_used = time.monotonic()
        self._compressed_files = [(file.name, zstd.compress(file.data, 1)) for file in files]
        self.stored_bytes = sum(len(data) for _, data in self._compressed_files)
        self._store: UploadStore | None = None
        self._runs: dict[Hashable, TaskRun[Any]] = {}
        self._lock = Lock()
        with BUDGET.lock:
            _workspaces.add(self)

    @property
    def byte_count(self) -> int:
        with self._lock:
            return self.stored_bytes + sum(run.byte_count for run in self._runs.values())

    def load_files(self) -> list[SourceFile]:
        return [SourceFile(name, zstd.decompress(data)) for name, data in self._compressed_files]

    def add_to_store(self, store: UploadStore) -> None:
        reclaim_memory(self.byte_count)
        store.put(self.key, self, self.byte_count)
        self._store = store

    def get_run[Result](self, task: Task[Result]) -> TaskRun[Result] | None:
        with self._lock:
            self.last_used = now = time.monotonic()
            run = self._runs.get(task.key)
            if run is None or run.expires_at < now:
                return None
            run.last_used = now
            return run

    def start_run[Result](self, task: Task[Result]) -> TaskRun[Result]:
        """Return the run of `task`, which is created if there is none."""
        run = self.get_run(task) or TaskRun(task)
        with self._lock:
            self._runs[task.key] = run
        return run

    def is_pending(self, task: Task[Any]) -> bool:
        run = self.get_run(task)
        return run is None or not run.is_done

    def advance(self, list_tasks: Callable[[], list[Task[Any]]]) -> None:
        """Work on the first pending task for one time slice.

        `list_tasks` is called after every step, since a finished task can enable others.
        """
        start = time.perf_counter()
        while task := next(filter(self.is_pending, tasks := list_tasks()), None):
            run, required_keys = self.start_run(task), {task.key for task in tasks}
            if not run.elapsed_seconds:
                self.evict_runs(required_keys)
            run.advance()
            if run.is_done:
                self._store_result(run, required_keys)
            is_starting = run.value is None and run.elapsed_seconds < _FIRST_SLICE_SECONDS
            slice_seconds = _FIRST_SLICE_SECONDS if is_starting else 0.9 * SLICE_SECONDS
            if run.queue_position or time.perf_counter() - start >= slice_seconds:
                return

    def evict_runs(self, required_keys: Collection[Hashable]) -> None:
        """Evict the runs not in `required_keys` that hold a ticket or exceed the cache's limits.

        The most advanced active run and the latest active result stay. Otherwise two tabs with
        different links could evict each other's work indefinitely.
        """
        with self._lock:
            runs = {key: run for key, run in self._runs.items() if key not in required_keys}
            newest_first = sorted(runs, key=lambda key: -runs[key].last_used)
            cutoff = time.monotonic() - _ACTIVE_SECONDS
            active = [key for key in newest_first if runs[key].last_used > cutoff]
            unfinished = [key for key in active if not runs[key].is_done]
            unfinished.sort(key=lambda key: -runs[key].elapsed_seconds)
            protected = unfinished[:1] + [key for key in active if runs[key].is_done][:1]
            byte_count = 0
            for index, key in enumerate(newest_first):
                byte_count += runs[key].byte_count
                is_cached = byte_count <= _MAX_CACHED_BYTES and index < _MAX_CACHED_RUNS
                has_ticket = runs[key].needs_ticket and not runs[key].is_done
                if key not in protected and (has_ticket or not is_cached):
                    del self._runs[key]

    def remove_runs(self, predicate: Callable[[Hashable, TaskRun[Any]], bool]) -> None:
        with self._lock:
            self._runs = {key: run for key, run in self._runs.items() if not predicate(key, run)}
        with suppress(InputError):  # runs in progress may exceed the limit; their ends report it
            self._report_size()

    def record_top_words(self, key: Hashable, top_words: list[list[str]]) -> None:
        with self._lock:
            self._top_words[key] = top_words

    def get_top_words(self, key: Hashable) -> list[list[str]] | None:
        with self._lock:
            return self._top_words.get(key)

    def _store_result(self, run: TaskRun[Any], required_keys: Collection[Hashable]) -> None:
        if run.needs_ticket:
            release_free_memory()
        reclaim_memory(run.byte_count)
        try:
            self._report_size()
        except InputError:
            self.remove_runs(lambda key, _: key not in required_keys)
            try:
                self._report_size()
            except InputError as error:
                run.fail(error)
                run.expires_at = time.monotonic() + _RETRY_SECONDS

    def _report_size(self) -> None:
        with BUDGET.lock:  # so that a deleted upload is never stored again
            if self._store:
                self._store.resize(self.key, self, self.byte_count)


def reclaim_memory(byte_count: int) -> None:
    """Evict the results of idle workspaces, oldest first, until `byte_count` more bytes fit."""
    with BUDGET.lock:
        max_bytes = _MAX_RETAINED_FRACTION * BUDGET.total_bytes - byte_count
        cutoff = time.monotonic() - _ABANDONED_SECONDS
        for workspace in sorted(_workspaces, key=lambda workspace: workspace.last_used):
            if BUDGET.retained_bytes <= max_bytes or workspace.last_used > cutoff:
                return
            workspace.remove_runs(lambda *_: True)


def cancel_idle_runs() -> None:
    """Cancel the unfinished runs that no tab has asked for lately, which releases their tickets."""
    with BUDGET.lock:
        cutoff = time.monotonic() - _ABANDONED_SECONDS
        for workspace in list(_workspaces):
            workspace.remove_runs(lambda _, run: not run.is_done and run.last_used < cutoff)
        reclaim_memory(0)


def _hash_files(files: Sequence[SourceFile]) -> str:
    """Return a key of the content, so that uploading it again restores every link to it."""
    digest = hashlib.sha256()
    for file in files:
        # A single file may have been renamed, but its suffix decides how it is read.
        name = file.name if len(files) > 1 else file.suffix
        digest.update(repr((name, len(file.data))).encode())
        digest.update(file.data)
    return digest.hexdigest()[:_KEY_LENGTH]
