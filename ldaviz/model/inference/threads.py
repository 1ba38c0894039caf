"""One thread pool for all inference. Callers partition work by the data, never by the cores."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from threading import Lock

lazy from threadpoolctl import ThreadpoolController

from ldaviz.model.jobs import Job, Steps

_MIN_CONCURRENT_TOKENS = 5_000  # a smaller fit spends most of its time holding the GIL
_BLAS_LOCK = Lock()  # the thread limit of BLAS is global, so one caller at a time changes it


def get_thread_count() -> int:
    return os.process_cpu_count() or 1


@cache
def _get_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(get_thread_count() - 1, 1), "ldaviz-inference")


if os.name == "posix":  # a forked process inherits the pool without its threads
    os.register_at_fork(after_in_child=_get_pool.cache_clear)


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def limit_blas_threads() -> Generator[None]:
    """Keep BLAS and LAPACK calls on the calling thread. Never yield a step inside this context.

    OpenBLAS's threads busy-wait during and after each call. Under load, that makes small products
    25 times slower, and it takes cores from the sweeps that follow.
    """
    with _BLAS_LOCK, _get_blas_controller().limit(limits=1):
        yield


def map_in_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """Return `[function(item) for item in items]`, computed on all cores.

    The calling thread takes items too, and never waits for a pool thread that has not started, so
    calls can nest. No call of `function` is still running when this returns or raises.
    """
    queue = deque(enumerate(items))
    results: dict[int, Result] = {}

    def consume_queue() -> None:
        while entry := _pop_first(queue):
            index, item = entry
            results[index] = function(item)

    helper_count = min(get_thread_count(), len(queue)) - 1
    futures = [_get_pool().submit(consume_queue) for _ in range(helper_count)]
    try:
        consume_queue()
    finally:
        queue.clear()
        if futures := [future for future in futures if not future.cancel()]:
            wait(futures)
    for future in futures:
        future.result()
    return [results[index] for index in range(len(results))]


def iterate_concurrently(
    fits: Iterable[Steps[None]], token_count: int, step_seconds: float = 0.02
) -> Steps[None]:
    """Run `fits` of about `token_count` tokens each, started in order, one per core at a time.

    It yields after each step, when no fit is running.
    """
    queue = deque(map(Job, fits))
    thread_count = get_thread_count() if token_count >= _MIN_CONCURRENT_TOKENS else 1

    def advance_jobs(deadline: float) -> None:
        while job := _pop_first(queue):
            job.advance(deadline - time.perf_counter())
            if not job.done:
                queue.appendleft(job)
            if time.perf_counter() >= deadline:
                return

    while queue:
        map_in_parallel(advance_jobs, [time.perf_counter() + step_seconds] * thread_count)
        yield


def _pop_first[Item](queue: deque[Item]) -> Item | None:
    try:
        return queue.popleft()
    except IndexError:
        return None
