"""Click latency and drag frame rate in Chromium, beside a plain and a bare Streamlit page.

With --against, compare the drag frame rate with that of another checkout instead.
"""

import argparse
import os
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from playwright.sync_api import Browser, Page

from tests.support.harness import APP, get_slider_point, launch_chromium, run_streamlit

BASELINES = Path(__file__).with_name("baselines")
CLICK_FRACTIONS = (0.8, 0.1, 0.6, 0.3, 0.9, 0.2, 0.4)
POINT_SELECTOR = ":is([data-slot=simplex], .st-key-simplex) .point"  # also on the plain page
LARGEST_SCENE = "docs=5000&k=20&v=100&xi=500"
SLIDERS_BY_LINK = {
    "full-lda": ["k", "alpha", "beta", "xi", "docs", "v"],
    "": ["alpha"],
    "fixed-mixtures": ["xi"],
    "varying-length": ["xi"],
    "varying-mixtures": ["alpha"],
    "full-lda?k=8&v=40&docs=1500": ["alpha", "beta"],
    f"full-lda?{LARGEST_SCENE}": ["k", "alpha", "beta", "xi"],
    "full-lda?tab=explore": ["alpha"],
    "full-lda?tab=explore&k=4": ["alpha"],
    "step-by-step?step=30": ["alpha"],
    "priors": ["alpha"],
    "priors?question=beta": ["beta"],
    "priors?question=uneven": ["alpha1"],
    "priors?question=use": ["alpha", "xi"],
    "priors?question=where": ["xi"],
    "recover": ["alpha"],
    "your-data?source=labelled": ["strength"],
}
BUTTON_BY_LINK = {
    "full-lda": "new-draw",
    "step-by-step": "next",
    f"step-by-step?step=4000000&{LARGEST_SCENE}": "next",
    "recover": "next",
    "recover?preset=bars": "next",
}

# `window.latency` resolves to the ms from the press to the paint after the main area's last change.
OBSERVE_CLICK = """() => {
  const app = document.querySelector('[data-testid=stApp]');
  window.latency = new Promise((resolve, reject) => {
    let pressTime, paintTime;
    const options = {once: true, capture: true};
    addEventListener('pointerdown', () => pressTime = performance.now(), options);
    const observer = new MutationObserver(() => pressTime &&
      requestAnimationFrame(() => setTimeout(() => paintTime = performance.now())));
    observer.observe(document.querySelector('[data-testid=stMain]'), {subtree: true,
      childList: true, characterData: true, attributeFilter: ['d', 'transform', 'href']});
    const timer = setInterval(() => {
      const now = performance.now(), isIdle = app.dataset.testScriptState === 'notRunning';
      if (paintTime && isIdle && now - paintTime > 500) resolve(paintTime - pressTime);
      else if (now - pressTime > 30000) reject(new Error('the page still changes after 30 s'));
      else return;
      clearInterval(timer);
      observer.disconnect();
    }, 100);
  });
}"""

# `window.frameCount` counts the animation frames in which a figure has changed.
OBSERVE_DRAG = """() => {
  let hasChanged = false;
  window.frameCount = 0;
  const observer = new MutationObserver(() => hasChanged = true);
  for (const slot of document.querySelectorAll('[data-slot]'))
    observer.observe(slot, {subtree: true, childList: true, characterData: true, attributes: true});
  const countFrame = () => {
    window.frameCount += hasChanged;
    hasChanged = false;
    requestAnimationFrame(countFrame);
  };
  countFrame();
}"""


class DragResult(NamedTuple):
    frames_per_second: float
    cpu_ms_per_frame: float  # of the browser's main thread

    def __str__(self) -> str:
        return f"{self.frames_per_second:.0f} frames/s, {self.cpu_ms_per_frame:.1f} ms of CPU each"


@contextmanager
def open_page(browser: Browser, url: str, ready_selector: str = POINT_SELECTOR) -> Iterator[Page]:
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto(url)
        page.wait_for_selector(ready_selector, state="attached")
        yield page


def locate_slider_point(page: Page, name: str, fraction: float) -> tuple[float, float]:
    """Like `get_slider_point`, but also for a Streamlit slider whose key is `name`."""
    track = page.locator(f".st-key-{name} [role=group]")
    if not track.count():
        return get_slider_point(page, name, fraction)
    box = track.first.bounding_box()
    return box["x"] + box["width"] * fraction, box["y"] + box["height"] / 2


def measure_clicks_ms(page: Page, points: list[tuple[float, float]]) -> float:
    """Return the median time from a click at each of `points` to the finished frame."""
    latencies = []
    for point in points:
        page.evaluate(OBSERVE_CLICK)
        page.mouse.click(*point)
        latencies.append(page.evaluate("window.latency"))
    return statistics.median(latencies)


def measure_slider_click_ms(page: Page, name: str = "alpha") -> float:
    page.wait_for_timeout(1500)
    points = [locate_slider_point(page, name, fraction) for fraction in CLICK_FRACTIONS]
    return measure_clicks_ms(page, points)


def measure_button_click_ms(page: Page, key: str) -> float:
    page.wait_for_timeout(1500)
    box = page.locator(f"[data-key={key}]").first.bounding_box()
    return measure_clicks_ms(page, [(box["x"] + 9, box["y"] + 9)] * len(CLICK_FRACTIONS))


def measure_drag(page: Page, name: str = "alpha", throttle: float = 1) -> DragResult:
    """Drag the slider back and forth for 3 s, by one step of α in each mouse event."""
    (left, y), (right, _) = (locate_slider_point(page, name, end) for end in (0.05, 0.95))
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": throttle})

    def read_cpu_seconds() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.mouse.move(left, y)
    page.mouse.down()
    page.evaluate(OBSERVE_DRAG)
    initial_cpu_seconds, start_time = read_cpu_seconds(), time.monotonic()
    for step in count(1):
        x = right - (right - left) * abs(step / 80 % 2 - 1)
        # Playwright's mouse.move makes several round trips, and so can miss every second frame.
        event = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
        devtools.send("Input.dispatchMouseEvent", event)
        if (seconds := time.monotonic() - start_time) > 3:
            break
    frame_count = page.evaluate("window.frameCount")
    cpu_seconds = read_cpu_seconds() - initial_cpu_seconds
    page.mouse.up()
    return DragResult(frame_count / seconds, 1000 * cpu_seconds / frame_count)


def measure_startup_seconds(browser: Browser, script: Path, path: str) -> float:
    """Return the median time from starting the server to the first chart, of five starts."""
    durations = []
    for _ in range(5):
        start_time = time.monotonic()
        with run_streamlit(script) as server, open_page(browser, f"{server.url}/{path}"):
            durations.append(time.monotonic() - start_time)
    return statistics.median(durations)


def compare_with_baselines(browser: Browser) -> None:
    bare_app, plain_app = BASELINES / "bare_app.py", BASELINES / "plain_app.py"
    with (
        run_streamlit(bare_app, "--runner.postScriptGC", "false") as server,
        open_page(browser, server.url, ".st-key-alpha") as page,
    ):
        print(f"bare page: {measure_slider_click_ms(page):.0f} ms")
    for document_count in (200, 5000):
        query = f"?docs={document_count}"
        with run_streamlit(plain_app) as server, open_page(browser, server.url + query) as page:
            plain_ms = measure_slider_click_ms(page)
        with run_streamlit() as server, open_page(browser, f"{server.url}/full-lda{query}") as page:
            app_ms = measure_slider_click_ms(page)
            print(
                f"{document_count} documents: plain {plain_ms:.0f} ms, ldaviz {app_ms:.0f} ms, "
                f"{plain_ms / app_ms:.1f}× faster; drag {measure_drag(page)}"
            )
    plain_seconds = measure_startup_seconds(browser, plain_app, "")
    app_seconds = measure_startup_seconds(browser, APP, "full-lda")
    print(f"server start to first chart: plain {plain_seconds:.2f} s, ldaviz {app_seconds:.2f} s")


def measure_controls(browser: Browser, link_filter: str) -> None:
    with run_streamlit() as server:
        for link, names in SLIDERS_BY_LINK.items():
            for name in names if link_filter in link else []:
                with open_page(browser, f"{server.url}/{link}", "[data-slot] > *") as page:
                    click_ms = measure_slider_click_ms(page, name)
                    drag = measure_drag(page, name)
                    print(f"/{link}, {name}: click {click_ms:.0f} ms; drag {drag}")
        for link, key in BUTTON_BY_LINK.items():
            if link_filter in link:
                with open_page(browser, f"{server.url}/{link}", "[data-slot] > *") as page:
                    print(f"/{link}, {key}: click {measure_button_click_ms(page, key):.0f} ms")


def compare_drag(browser: Browser, checkout: Path, throttle: float) -> None:
    """Alternate three drags of α in this checkout and in `checkout`, and print the medians."""
    with (
        run_streamlit() as server,
        mock.patch.dict(os.environ, PYTHONPATH=str(checkout)),
        run_streamlit(checkout / "app.py") as other_server,
    ):
        for link in ("varying-mixtures", "full-lda"):
            results: dict[str, list[DragResult]] = {server.url: [], other_server.url: []}
            for url in [*results] * 3:
                with open_page(browser, f"{url}/{link}") as page:
                    page.wait_for_timeout(1500)
                    results[url].append(measure_drag(page, throttle=throttle))
            current, other = map(statistics.median, results.values())
            ratio = current.frames_per_second / other.frames_per_second
            print(f"/{link}: {current}; {checkout}: {other}; {ratio:.2f}× the frame rate")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="measure only the links that contain this text")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--throttle", type=float, default=1, help="CPU slowdown, with --against")
    arguments = parser.parse_args()
    with launch_chromium() as browser:
        if arguments.against:
            return compare_drag(browser, arguments.against.resolve(), arguments.throttle)
        if not arguments.only:
            compare_with_baselines(browser)
        measure_controls(browser, arguments.only)


if __name__ == "__main__":
    main()
