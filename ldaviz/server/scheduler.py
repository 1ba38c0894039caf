"""Fair queueing: clients share a few threads, and each gets an equal share of their time.

A job's virtual start time is that of its client's previous job plus that job's cost. Jobs run in
order of virtual start time, so a client that has been idle goes first.
"""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from queue import PriorityQueue

_SLOW_JOB_SECONDS = 0.08
_MAX_IDLE_CREDIT_SECONDS = 0.04  # about the first ten frames of a drag
_MIN_PAUSE_SECONDS = 0.2  # an interactive request after this long a pause has the full credit
_MIN_VIRTUAL_TIME_RATE = 0.01  # per second of work, so that such requests starve no other
_BACKGROUND_COST_FACTOR = 6  # an interactive client gets this many times the share of playback


class FairQueueExecutor:
    """Runs the job with the earliest virtual start time. No job starves, and no thread idles."""

    def __init__(self, thread_count: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(thread_count, name)
        self._queue: PriorityQueue[tuple[float, int, Callable[[], None]]] = PriorityQueue()
        self._sequence_numbers = count()
        self._virtual_time = 0.0  # at least the start time of every job that has begun

    def submit(self, job: Callable[[], None], earliest_start: float) -> float:
        """Enqueue `job` and return its virtual start time in seconds."""
        start_time = max(earliest_start, self._virtual_time - _MAX_IDLE_CREDIT_SECONDS)
        self._queue.put((start_time, next(self._sequence_numbers), job))
        self._pool.submit(self._run_next_job)
        return start_time

    async def run_by_cost[Result](self, job: Callable[[], Result], cost_seconds: float) -> Result:
        """Run a `job` whose cost is known in advance, so that cheaper jobs can overtake it."""
        future: Future[Result] = Future()
        self.submit(partial(_resolve_future, future, job), self._virtual_time + cost_seconds)
        return await asyncio.wrap_future(future)

    def _run_next_job(self) -> None:
        start_time, _, job = self._queue.get()
        self._virtual_time = max(self._virtual_time, start_time)
        started_at = time.monotonic()
        job()
        self._virtual_time += _MIN_VIRTUAL_TIME_RATE * (time.monotonic() - started_at)


class ClientQueue:
    """Submits one client's jobs, and charges it for the CPU time that they take."""

    def __init__(
        self, executor: FairQueueExecutor, slow_executor: FairQueueExecutor | None = None
    ) -> None:
        """The job after a slow one goes to `slow_executor`, so that it delays no other client."""
        self._executor, self._slow_executor = executor, slow_executor or executor
        self._last_cost, self._last_finished_at = 0.0, -math.inf
        self._last_start_times = {self._executor: 0.0, self._slow_executor: 0.0}

    async def run_job[Result](
        self, job: Callable[[], Result], is_background: bool = False
    ) -> Result:
        def run_and_measure() -> Result:
            start = time.thread_time()
            try:
                return job()
            finally:
                self._last_cost = time.thread_time() - start
                self._last_finished_at = time.monotonic()

        future: Future[Result] = Future()
        is_slow = self._last_cost > _SLOW_JOB_SECONDS
        executor = self._slow_executor if is_slow else self._executor
        charge = self._last_cost * (_BACKGROUND_COST_FACTOR if is_background else 1)
        earliest_start = self._last_start_times[executor] + charge
        if not is_background and time.monotonic() - self._last_finished_at > _MIN_PAUSE_SECONDS:
            earliest_start = -math.inf
        self._last_start_times[executor] = executor.submit(
            partial(_resolve_future, future, run_and_measure), earliest_start
        )
        return await asyncio.wrap_future(future)


def _resolve_future[Result](future: Future[Result], job: Callable[[], Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)
