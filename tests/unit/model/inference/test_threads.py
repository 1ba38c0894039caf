"""The thread pool that inference shares."""

import threading
import time

import pytest

from ldaviz.model.inference.threads import get_thread_count, iterate_concurrently, map_in_parallel
from ldaviz.model.jobs import run_steps


def test_map_uses_every_core():
    barrier = threading.Barrier(get_thread_count(), timeout=30)
    arrival_order = map_in_parallel(lambda _: barrier.wait(), range(barrier.parties))
    assert sorted(arrival_order) == list(range(barrier.parties))


def test_nested_maps_return_results_in_order():
    table = map_in_parallel(lambda a: map_in_parallel(lambda b: a * b, range(30)), range(30))
    assert table == [[a * b for b in range(30)] for a in range(30)]


@pytest.mark.parametrize("failing_item", range(4))
def test_exception_propagates_after_running_calls_finish(failing_item):
    running = set()

    def process_item(item):
        running.add(item)
        time.sleep(0.002 * (item != failing_item))
        running.remove(item)
        return 1 / (item - failing_item)

    with pytest.raises(ZeroDivisionError):
        map_in_parallel(process_item, range(8))
    assert not running


def test_at_most_one_fit_per_core_is_in_progress():
    active, active_counts = set(), []

    def iterate_task(task_id):
        active.add(task_id)
        for _ in range(5):
            yield
            active_counts.append(len(active))
        active.remove(task_id)

    run_steps(iterate_concurrently(map(iterate_task, range(200)), 10**6, step_seconds=0))
    assert len(active_counts) == 1_000
    assert max(active_counts) <= get_thread_count()
