import asyncio
from functools import partial
from threading import Event

from ldaviz.server.scheduler import FairQueueExecutor


def test_waiting_jobs_run_cheapest_first():
    executor, is_released, costs = FairQueueExecutor(1, "test"), Event(), []

    async def run_jobs():
        executor.submit(is_released.wait, 0)
        jobs = [executor.run_by_cost(partial(costs.append, cost), cost) for cost in (3, 1, 2)]
        results = asyncio.gather(*jobs)
        await asyncio.sleep(0)  # lets every job enqueue itself
        is_released.set()
        await results

    asyncio.run(run_jobs())
    assert costs == [1, 2, 3]
