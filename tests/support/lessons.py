"""Helpers for the tests of lessons: an editor client, and a reader of published files."""

import asyncio
import gzip
import json
import re
import secrets
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ldaviz.lessons.draft import Draft
from ldaviz.lessons.file.parser import parse_lesson
from ldaviz.lessons.publishing.publication import Publication, PublicationRequest
from ldaviz.scenes.link import read_query, write_query
from ldaviz.screens import SITE
from ldaviz.server.client_token import COOKIE_NAME
from ldaviz.server.connection import RenderConnection
from tests.support.rendering import parse_html

LESSON_V1_PATH = Path(__file__).parents[1] / "compatibility" / "lesson-v1.md"
DRAFT_V1_PATH = LESSON_V1_PATH.with_name("lesson-draft-v1.json")
SCENE_SCREENS = [screen for screen in SITE.screens if screen.path != "lessons"]


def publish_lesson(lesson, notation="default", timeout_seconds=60):
    request = PublicationRequest(SITE.base_router, lesson, notation)
    publication = Publication(request, timeout_seconds)
    while not publication.is_finished:
        publication.advance_work()
    return publication


class UnpackedSlide:
    """The slide `number` of a published file."""

    def __init__(self, html, number=1):
        pack = re.findall(r"data-pack>([^<]*)", html)[number - 1]
        lines = gzip.decompress(b64decode(pack)).splitlines()
        *self.fragments, self.index = map(json.loads, lines)
        self.frames = self.index["frames"]
        (self.initial_frame,) = (frame for frame in self.frames if frame.get("isInitial"))

    def get_slots(self, frame, variant="wide"):
        return {name: self.fragments[line] for name, line in frame[variant]["slots"].items()}

    def get_controls(self, frame):
        return parse_html(self.fragments[frame["controls"]])

    def get_scene(self, frame):
        scene = self.fragments[frame["wide"]["scene"]]
        return parse_html(scene + "".join(self.get_slots(frame).values()))

    def get_text(self, vote=""):
        return parse_html(self.fragments[self.index["regionsByVote"][vote][0]])


class EditorClient:
    """Performs the browser's side of the draft protocol against a `RenderConnection`."""

    def __init__(self):
        self.storage = {"text": "", "content_hash": ""}
        self.restart_server()

    def restart_server(self):
        self._connection = RenderConnection(SITE, {COOKIE_NAME: secrets.token_hex()})

    def open_link(self, link, change="", command="", pending_edits=()):
        request = {"link": link, "change": change, "command": command}
        request["pending_edits"] = pending_edits
        self.frame = self._send_request(request | {"draft_hash": self.storage["content_hash"]})
        if "needs_draft" in self.frame:
            self.frame = self._send_request(request | {"draft": self.storage["text"]})
        self.storage = self.frame.get("draft") or self.storage
        if self.frame["has_pending_work"]:
            return self.open_link(self.frame["link"])
        html = "".join([*self.frame["regions"].values(), *self.frame["slots"].values()])
        self.page = parse_html(html)
        return self

    def _send_request(self, request):
        coroutine = self._connection.handle_request(json.dumps(request))
        with ThreadPoolExecutor(1) as pool:  # Playwright may run an event loop on this thread
            return json.loads(pool.submit(asyncio.run, coroutine).result())

    def click_button(self, label):
        controls = self.page.find_all("button") + self.page.find_all("a")
        control = next(c for c in controls if label in c.attributes.get("aria-label", c.text))
        if control.tag == "a":
            return self.open_link(control["href"].removeprefix("./"))
        change, command = (control.attributes.get(f"data-{key}", "") for key in ("set", "command"))
        return self.open_link(self.frame["link"], change, command)

    def find_command(self, action, text=None, index=0):
        commands = (element["data-command"] for element in self.page.find_all("[data-command]"))
        command = [query for query in commands if read_query(query)["do"] == action][index]
        return command if text is None else f"{command}&{write_query({'text': text})}"

    def type_text(self, action, text, index=0):
        edit = self.find_command(action, text, index)
        return self.open_link(self.frame["link"], pending_edits=[edit])

    def open_file(self, data):
        command = self.open_link("lessons?writing=1").find_command("open", b64encode(data).decode())
        return self.open_link(self.frame["link"], command=command)

    def copy_lesson(self, index):
        command = self.open_link("lessons").find_command("copy", index=index)
        return self.open_link("lessons", command=command)

    @property
    def markdown(self):
        return Draft(*json.loads(self.storage["text"])).markdown

    @property
    def titles(self):
        return [slide.title for slide in parse_lesson(self.markdown).slides]
