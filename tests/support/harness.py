"""Start a server and Chromium, for the end-to-end tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

APP = Path(__file__).parents[2] / "app.py"
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


class Server(NamedTuple):
    url: str
    pid: int

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])


@contextmanager
def run_server(
    *command: str, cwd: Path, log: IO[str] | int = subprocess.DEVNULL, port: int = 0
) -> Iterator[Server]:
    """Run `command`, which takes Streamlit’s flags, on loopback `port` (0: a free one)."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("127.0.0.1", port))
        port = probe.getsockname()[1]
    flags = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen([*command, *flags], cwd=cwd, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 60
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("the server did not start")
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def run_streamlit(
    script: Path = APP, *flags: str, log: IO[str] | int = subprocess.DEVNULL, port: int = 0
) -> Iterator[Server]:
    command = [sys.executable, "-m", "streamlit", "run", script.name, *flags]
    with run_server(*command, cwd=script.parent, log=log, port=port) as server:
        yield server


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def get_slider_point(page: Page, name: str, fraction: float) -> tuple[float, float]:
    """Return the coordinates at `fraction` of the slider of the parameter `name`."""
    slider = page.locator(f"input[type=range][name={name}]").first
    slider.wait_for(state="attached")
    if not slider.is_visible():
        page.locator(".more-parameters > summary").click()
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    return box["x"] + box["width"] * fraction, box["y"] + box["height"] / 2


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
