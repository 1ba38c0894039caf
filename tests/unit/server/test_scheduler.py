"""The order in which the scheduler serves clients."""

import asyncio
import threading
import time
from functools import partial

from ldaviz.server.scheduler import ClientQueue, FairQueueExecutor
from tests.support.coroutines import run_coroutine


def consume_cpu(seconds):
    deadline = time.thread_time() + seconds
    while time.thread_time() < deadline:
        pass


def test_scheduler_orders_new_then_interactive_then_background_clients():
    async def record_order():
        executor, order, barrier = FairQueueExecutor(1, "test"), [], threading.Event()
        names = [*(f"background {index}" for index in range(20)), "interactive"]
        queues = {name: ClientQueue(executor) for name in names}
        for queue in queues.values():
            await queue.run_job(partial(consume_cpu, 0.005))
        queues["new"] = ClientQueue(executor)
        executor.submit(barrier.wait, 0)
        jobs = asyncio.gather(
            *(
                queue.run_job(partial(order.append, name), "background" in name)
                for name, queue in queues.items()
            )
        )
        await asyncio.sleep(0)
        barrier.set()
        await jobs
        return order

    order = run_coroutine(record_order())
    assert order[:2] == ["new", "interactive"]
    assert len(order) == 22


def test_click_after_a_pause_overtakes_a_crowd_of_new_clients():
    async def record_order():
        executor, order, barrier = FairQueueExecutor(1, "test"), [], threading.Event()
        lecturer = ClientQueue(executor)
        for _ in range(3):
            await lecturer.run_job(partial(consume_cpu, 0.03))
        await asyncio.sleep(0.25)
        executor.submit(barrier.wait, 0)
        queues = [lecturer, *(ClientQueue(executor) for _ in range(20))]
        jobs = asyncio.gather(*(queue.run_job(partial(order.append, queue)) for queue in queues))
        await asyncio.sleep(0)
        barrier.set()
        await jobs
        return order.index(lecturer)

    assert run_coroutine(record_order()) == 0


def test_job_after_slow_job_runs_on_slow_executor():
    def get_thread_name():
        return threading.current_thread().name

    async def record_threads():
        queue = ClientQueue(FairQueueExecutor(1, "shared"), FairQueueExecutor(1, "slow"))
        first = await queue.run_job(get_thread_name)
        await queue.run_job(partial(consume_cpu, 0.1))
        return [first, await queue.run_job(get_thread_name), await queue.run_job(get_thread_name)]

    assert run_coroutine(record_threads()) == ["shared_0", "slow_0", "shared_0"]
