"""A class on one laptop: simulated tabs, and one more visitor who is timed among them.

python -m benchmarks.classroom [LOAD ...] [--seconds N]. Each load gets a new server.
"""

import argparse
import asyncio
import os
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial

import psutil

from benchmarks.simulated_tab import SimulatedTab, open_tab
from benchmarks.workbench import generate_tsv
from ldaviz.scenes.link import split_link
from tests.support.harness import Server, run_streamlit

LARGEST_SCENE = "full-lda?docs=5000&k=20&v=100&xi=500"
LARGEST_RUN = "recover?docs=5000&xi=200&k=10&v=100"
BARS = "recover?preset=bars"
RETENTION_MINUTES = 1
STREAMLIT_SESSION_SECONDS = 120

type Behaviour = Callable[[SimulatedTab], Awaitable[object]]


@cache
def build_largest_text() -> bytes:
    return generate_tsv(64_000)


@cache
def build_text(megabytes: float) -> bytes:
    return build_largest_text()[: int(megabytes * 10**6)].rpartition(b"\n")[0]


async def play_forever(tab: SimulatedTab) -> None:
    await tab.finish_work()
    while True:
        await tab.play_step()


async def drag_forever(tab: SimulatedTab) -> None:
    while True:
        await tab.drag_slider(3)
        await tab.click_slider()


async def click_forever(tab: SimulatedTab) -> None:
    while True:
        await asyncio.sleep(random.uniform(2, 4))
        await tab.click_slider()


async def fit_forever(tab: SimulatedTab) -> None:
    await tab.upload_text(build_text(20))
    while True:
        await tab.request_frame(f"topics={random.randint(8, 20)}")
        await tab.finish_work()


async def fit_once(tab: SimulatedTab, megabytes: float, topic_count: int) -> float:
    """Return the seconds from the upload to the finished fit."""
    start = time.monotonic()
    if await tab.upload_text(build_text(megabytes)):
        await tab.request_frame(f"topics={topic_count}")
        await tab.finish_work()
        if "data-download" not in str(tab.frame):
            tab.errors.append(re.sub("<[^>]*>", "", tab.frame["regions"]["head"]))
    return time.monotonic() - start


class Classroom:
    def __init__(self, server: Server, seconds: float) -> None:
        self.server, self.seconds = server, seconds
        self.tabs: list[tuple[Behaviour, SimulatedTab]] = []

    async def run_visitor(self, behaviour: Behaviour, link: str) -> object:
        """Join within 5 s, with a seed that no other visitor has."""
        await asyncio.sleep(random.uniform(0, 5))
        async with open_tab(self.server, f"{link}&seed={random.randrange(10**9)}") as tab:
            self.tabs.append((behaviour, tab))
            return await behaviour(tab)

    async def run_for_duration(self, visitors: list[tuple[Behaviour, str]]) -> None:
        """Run `visitors` for `seconds`, and print the frame rate of each behaviour."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self.seconds):
                await asyncio.gather(*(self.run_visitor(*visitor) for visitor in visitors))
        for behaviour in dict(visitors):
            rates = [tab.frame_rate for key, tab in self.tabs if key is behaviour]
            print(f"  {behaviour.__name__}: {min(rates):.1f} to {max(rates):.1f} frames/s")

    async def run_lecture(self) -> None:
        """40 play the bars, 10 drag the largest scene, 5 fit 20 MB, and 45 click"""
        await self.run_for_duration(
            [(play_forever, BARS)] * 40
            + [(drag_forever, LARGEST_SCENE)] * 10
            + [(fit_forever, "your-data?")] * 5
            + [(click_forever, "full-lda?k=4")] * 45
        )

    async def run_players(self) -> None:
        """40 play Recover"""
        await self.run_for_duration([(play_forever, "recover?")] * 40)

    async def run_bars(self) -> None:
        """40 play the bars"""
        await self.run_for_duration([(play_forever, BARS)] * 40)

    async def run_large_players(self) -> None:
        """40 play a million tokens"""
        await self.run_for_duration([(play_forever, LARGEST_RUN)] * 40)
        sweeps = [int(split_link(tab.link)[1].get("sweep", 0)) for _, tab in self.tabs]
        print(f"  reached sweeps {min(sweeps)} to {max(sweeps)}")

    async def run_lab(self) -> None:
        """30 upload 2 to 20 MB each, and fit K = 10 to 50"""

        async def fit_and_report(megabytes: int, topic_count: int, tab: SimulatedTab) -> None:
            seconds = await fit_once(tab, megabytes, topic_count)
            print(f"  {megabytes} MB, K = {topic_count}: {seconds:.0f} s")

        generator = random.Random(0)
        jobs = [(generator.randint(2, 20), generator.randint(10, 50)) for _ in range(30)]
        await asyncio.gather(
            *(self.run_visitor(partial(fit_and_report, *job), "your-data?") for job in jobs)
        )

    async def run_memory(self) -> None:
        """26 open a million tokens at sweep 8, and then 30 upload 28 MB each"""
        link = f"{LARGEST_RUN}&sweep=8"
        await asyncio.gather(*(self.run_visitor(SimulatedTab.finish_work, link) for _ in range(26)))
        await asyncio.gather(
            *(self.run_visitor(lambda tab: fit_once(tab, 28, 10), "your-data?") for _ in range(30))
        )


LOADS = {
    name.removeprefix("run_"): getattr(Classroom, name)
    for name in "run_lecture run_players run_bars run_large_players run_lab run_memory".split()
}


async def time_visitor(server: Server, load: asyncio.Future) -> tuple[float, float, int]:
    """Return the 95th percentile of clicks, the slowest drag and the peak MB during `load`."""
    clicks, drag_rates = [], []
    peak_megabytes = asyncio.create_task(track_peak_megabytes(server, load))
    async with open_tab(server, "full-lda?docs=200") as tab:
        while not load.done():
            for _ in range(15):
                await asyncio.sleep(0.3)
                clicks.append(await tab.click_slider())
            drag_rates.append(await tab.drag_slider(2))
    await load
    assert not tab.errors, tab.errors
    return statistics.quantiles(clicks, n=20)[-1], min(drag_rates), await peak_megabytes


async def track_peak_megabytes(server: Server, load: asyncio.Future) -> int:
    peak = 0
    while not load.done():
        peak = max(peak, measure_megabytes(server))
        await asyncio.sleep(0.02)
    return peak


def measure_megabytes(server: Server) -> int:
    return psutil.Process(server.pid).memory_info().rss // 2**20


async def measure_load(server: Server, name: str, seconds: float, waits_for_expiry: bool) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(40))  # one per upload
    # Load every code path first, so that idle memory includes it.
    async with open_tab(server, "recover?sweep=1") as tab:
        await tab.finish_work()
    async with open_tab(server, "your-data") as tab:
        await fit_once(tab, 1, 5)
    idle_click, rate, idle = await time_visitor(server, asyncio.create_task(asyncio.sleep(15)))
    print(f"{name}: {LOADS[name].__doc__}")
    print(f"  alone: click p95 {idle_click * 1e3:.0f} ms, drag {rate:.0f}/s, {idle} MB")
    classroom = Classroom(server, seconds)
    click, rate, peak = await time_visitor(server, asyncio.create_task(LOADS[name](classroom)))
    errors = Counter(error for _, tab in classroom.tabs for error in tab.errors)
    print(
        f"  in the class: click p95 {click * 1e3:.0f} ms ({click / idle_click:.1f}×), slowest drag "
        f"{rate:.0f}/s, peak {peak} MB, errors: {dict(errors) or 0}"
    )
    if waits_for_expiry:
        await asyncio.sleep(STREAMLIT_SESSION_SECONDS + 25)
        print(f"  after expiry: {measure_megabytes(server) / idle:.2f}× the idle memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loads", nargs="*", choices=list(LOADS))
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--expiry", action="store_true", help="also measure memory afterwards")
    arguments = parser.parse_args()
    random.seed(0)
    if arguments.expiry:
        os.environ["LDAVIZ_KEEP_MINUTES"] = str(RETENTION_MINUTES)
    for name in arguments.loads or LOADS:
        with run_streamlit() as server:
            asyncio.run(measure_load(server, name, arguments.seconds, arguments.expiry))


if __name__ == "__main__":
    main()
