"""Publish each built-in lesson, and measure the build time, the size and the drag frame rate.

Then measure the latency of a click while another visitor publishes on the same server.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import Browser
from websockets.sync.client import ClientConnection, connect

from ldaviz.lessons.library import BUILT_IN_LESSONS, load_lesson_file
from ldaviz.server.routes import FRAMES_PATH
from tests.support import harness

# Moves the slider by one value per animation frame, and returns the rendered frames per second.
# If `shouldMove` is false, it returns the display's rate.
_MEASURE_FRAME_RATE = """async (shouldMove) => {
  const slider = document.querySelector('.slider input'), start = performance.now();
  let [hasChanged, frameCount, step] = [false, 0, 0];
  const observer = new MutationObserver(() => (hasChanged = true));
  observer.observe(document.querySelector('[data-region=scene]'),
    {subtree: true, attributes: true, childList: true, characterData: true});
  while (performance.now() - start < 2000) {
    if (shouldMove) {
      slider.value = Math.abs((++step % (2 * slider.max)) - slider.max);
      slider.dispatchEvent(new Event('input', {bubbles: true}));
    }
    await new Promise(requestAnimationFrame);
    if (hasChanged || !shouldMove) frameCount++;
    hasChanged = false;
  }
  observer.disconnect();
  slider.dispatchEvent(new Event('change', {bubbles: true}));
  return frameCount / ((performance.now() - start) / 1000);
}"""


def time_publish_command(name: str, output_path: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "ldaviz", "publish", name, "--out", str(output_path)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def measure_frame_rates(browser: Browser, name: str, path: Path) -> tuple[float, list[float]]:
    """Return the display's frame rate, and that of a drag on each slide with a slider."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    display_rate, drag_rates = 0.0, []
    for number in range(1, len(load_lesson_file(BUILT_IN_LESSONS[name]).slides) + 1):
        page.goto(f"{path.as_uri()}#slide={number}&vote=none")
        page.locator("summary").get_by_text(f"{number} of").wait_for()
        if page.locator(".slider").count():
            display_rate = display_rate or page.evaluate(_MEASURE_FRAME_RATE, False)
            drag_rates.append(page.evaluate(_MEASURE_FRAME_RATE, True))
    page.close()
    return display_rate, drag_rates


def request_frame(socket: ClientConnection, link: str, *, is_background: bool = False) -> dict:
    socket.send(json.dumps({"link": link, "is_background": is_background}))
    return json.loads(socket.recv())


def measure_click_ms(socket: ClientConnection, seed: int) -> float:
    time.sleep(0.1)
    start = time.perf_counter()
    request_frame(socket, f"full-lda?seed={seed}")
    return 1000 * (time.perf_counter() - start)


def report_click_latency() -> None:
    with harness.run_streamlit() as server:
        url = f"{server.url.replace('http', 'ws')}/{FRAMES_PATH}"

        def publish_lesson() -> None:
            link = "lessons?publishing=class"
            with connect(url, proxy=None, max_size=None) as socket:
                while request_frame(socket, link, is_background=True)["has_pending_work"]:
                    pass

        with connect(url, proxy=None, max_size=None) as socket:
            idle_times = [measure_click_ms(socket, seed) for seed in range(60)][30:]
            publisher, loaded_times = threading.Thread(target=publish_lesson), []
            publisher.start()
            while publisher.is_alive():
                loaded_times.append(measure_click_ms(socket, 100 + len(loaded_times)))
    for label, times in (("alone", idle_times), ("while `class` is published", loaded_times)):
        print(f"A click {label}: median {statistics.median(times):.0f} ms, max {max(times):.0f}")


def main() -> None:
    print("| Lesson | Seconds | MB | Drag frames a second: min, median | The display's |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory, harness.launch_chromium() as browser:
        for name in BUILT_IN_LESSONS:
            path = Path(directory) / f"{name}.html"
            seconds = time_publish_command(name, path)
            display_rate, rates = measure_frame_rates(browser, name, path)
            summary = f"{min(rates):.0f}, {statistics.median(rates):.0f}" if rates else "no slider"
            print(
                f"| `{name}` | {seconds:.1f} | {path.stat().st_size / 10**6:.1f} | "
                f"{summary} | {display_rate:.0f} |"
            )
    report_click_latency()


if __name__ == "__main__":
    main()
