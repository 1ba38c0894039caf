"""A browser tab without a browser: it speaks the frame socket, Streamlit's socket and HTTP."""

import asyncio
import json
import random
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from html import unescape

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from ldaviz.scenes.link import split_link, write_query
from ldaviz.scenes.slider_values import PRIOR_VALUES
from ldaviz.server.routes import FRAMES_PATH
from tests.support.harness import Server
from tests.support.upload_client import upload_files

_FRAME_SECONDS = 1 / 60
_PLAY_INTERVAL_SECONDS = 0.1
_PLAY_BUTTON = re.compile(r'data-key="play" data-set="([^"]*)"([^>]*)')


@dataclass
class SimulatedTab:
    server: Server
    socket: ClientConnection
    token: str
    link: str
    errors: list[str] = field(default_factory=list)
    frame_count: int = 0
    step_count: int = 0  # of Play, without the frames that only report pending work
    frame: dict = field(default_factory=dict)
    opened_at: float = field(default_factory=time.monotonic)

    @property
    def frame_rate(self) -> float:
        return (self.step_count or self.frame_count) / (time.monotonic() - self.opened_at)

    async def request_frame(self, change: str = "", **flags: bool) -> float:
        """Return the seconds until the response. A preview leaves the link unchanged."""
        start = time.monotonic()
        request = {"link": self.link, "token": self.token, "change": change, **flags}
        await self.socket.send(json.dumps(request))
        self.frame = json.loads(await self.socket.recv())
        self.frame_count += 1
        if "error" in self.frame:
            self.errors.append(self.frame["error"])
        elif _get_seed(self.frame["link"]) != _get_seed(f"{self.link}&{change}"):
            self.errors.append("The frame belongs to another link")
        elif not flags.get("is_preview"):
            self.link = self.frame["link"]
        return time.monotonic() - start

    async def click_slider(self) -> float:
        """Return the seconds until the first frame. The release requests a second one."""
        change = f"alpha={random.choice(PRIOR_VALUES)}"
        seconds = await self.request_frame(change, is_preview=True)
        await self.request_frame(change)
        return seconds

    async def drag_slider(self, seconds: float) -> float:
        """Return the frames per second."""
        deadline, initial_count = time.monotonic() + seconds, self.frame_count
        while time.monotonic() < deadline:
            request = self.request_frame(f"alpha={random.choice(PRIOR_VALUES)}", is_preview=True)
            await asyncio.gather(request, asyncio.sleep(_FRAME_SECONDS))
        return (self.frame_count - initial_count) / seconds

    async def play_step(self) -> None:
        """Show the next frame of Play. Where Play stops, start again with a new seed."""
        change, attributes = _PLAY_BUTTON.search(self.frame["regions"]["head"]).groups()
        request = self.request_frame(unescape(change), is_background=True)
        await asyncio.gather(request, asyncio.sleep(_PLAY_INTERVAL_SECONDS))
        await self.finish_work()
        self.step_count += 1
        if "data-last" in attributes:
            await self.request_frame(f"seed={random.randrange(10**9)}")

    async def finish_work(self) -> None:
        while self.frame.get("has_pending_work"):
            await asyncio.sleep(self.frame.get("poll_delay", 0))
            await self.request_frame(is_background=True)

    async def upload_text(self, data: bytes) -> bool:
        """Return whether the server accepted the upload."""
        response = await asyncio.to_thread(
            upload_files, self.server.url, self.token, self.link, {"text.tsv": data}
        )
        if "error" in response:
            self.errors.append(response["error"])
        self.link = response.get("link", self.link)
        return "link" in response


@asynccontextmanager
async def open_tab(server: Server, link: str) -> AsyncIterator[SimulatedTab]:
    """Load `link` as a new visitor: run Streamlit's script once, and request the first frame."""
    address = server.url.replace("http", "ws")
    options = {"max_size": None, "proxy": None, "open_timeout": 60, "ping_interval": None}
    async with (
        connect(f"{address}/{FRAMES_PATH}", **options) as frame_socket,
        connect(f"{address}/_stcore/stream", **options) as streamlit_socket,
    ):
        tab = SimulatedTab(server, frame_socket, random.randbytes(16).hex(), link)
        message, (path, params) = BackMsg(), split_link(link)
        message.rerun_script.page_name = path
        message.rerun_script.query_string = write_query(params)
        await streamlit_socket.send(message.SerializeToString())
        async for data in streamlit_socket:
            response = ForwardMsg.FromString(data)
            if response.delta.new_element.HasField("exception"):
                tab.errors.append(response.delta.new_element.exception.message)
            if response.HasField("script_finished"):
                break
        await tab.request_frame()
        yield tab


def _get_seed(link: str) -> str | None:
    return split_link(link)[1].get("seed")
