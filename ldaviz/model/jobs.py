"""Long computations as generators of short steps, which a caller can display, pause or cancel."""

import inspect
import time
from collections.abc import Callable, Generator, Iterator
from itertools import pairwise

import numpy as np

from ldaviz.model.arrays import Ints

# Yields between steps of a few milliseconds, optionally with its progress, and returns its result.
type Steps[Result, Progress = None] = Generator[Progress, None, Result]


class Job[Result = None, Progress = None]:
    """Runs `steps` one time slice per call. Use it from one thread at a time."""

    def __init__(self, steps: Steps[Result, Progress]) -> None:
        self._steps = steps
        self.done = False
        self.last_yielded: Progress | None = None
        self.return_value: Result | None = None  # set once `done`

    def advance(self, seconds: float = 0.03, *, until: Callable[[], bool] | None = None) -> None:
        """Run one step, and more until `seconds` have passed. Slicing never changes the result.

        Parameters
        ----------
        seconds : float
            The length of the time slice.
        until : callable, optional
            Called after each step; a true result ends the slice early.
        """
        deadline = time.perf_counter() + seconds
        while not self.done:
            if inspect.getgeneratorstate(self._steps) == inspect.GEN_CLOSED:
                raise RuntimeError("Cannot call advance(): an earlier step raised an exception.")
            try:
                self.last_yielded = next(self._steps)
            except StopIteration as stop:
                self.done, self.return_value = True, stop.value
            if time.perf_counter() >= deadline or (until and until()):
                return


def run_steps[Result](steps: Steps[Result, object]) -> Result:
    """Run `steps` to completion, and return their result."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            result: Result = stop.value
            return result


def iter_document_batches(offsets: Ints, size: int) -> Iterator[tuple[slice, slice]]:
    """Yield (document slice, token slice) pairs, each with about `size` documents plus tokens."""
    doc_count = len(offsets) - 1
    cumulative_sizes = offsets + np.arange(doc_count + 1)
    starts = np.searchsorted(cumulative_sizes, np.arange(0, cumulative_sizes[-1], max(size, 1)))
    for start, stop in pairwise(sorted({*starts.tolist(), doc_count})):
        yield slice(start, stop), slice(offsets[start], offsets[stop])
