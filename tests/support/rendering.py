"""Render and operate a page without a server or a browser."""

import re
import secrets
from dataclasses import dataclass, field
from html.parser import HTMLParser

from ldaviz.formats.read.sources import SourceFile
from ldaviz.scenes.link import read_query, split_link
from ldaviz.screens import SITE
from ldaviz.server.connection import run_commands
from ldaviz.server.protocol import FrameRequest
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.frames import render_frame

_VOID_TAGS = {"br", "hr", "img", "input", "meta"}
_INVISIBLE_TAGS = {"style", "script"}
_INLINE_TAGS = {"a", "b", "em", "i", "mark", "strong", "sub"}


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    def __getitem__(self, name):
        return self.attributes[name]

    @property
    def text(self):
        return " ".join(self._collect_text().split())

    def _collect_text(self):
        if self.tag in _INVISIBLE_TAGS:
            return ""
        text = "".join(
            child if isinstance(child, str) else child._collect_text() for child in self.children
        )
        is_inline = self.tag in _INLINE_TAGS or "popovertarget" in self.attributes
        return text if is_inline else f" {text} "

    def find_all(self, selector):
        """Return the descendants that match `tag`, `.class` or `[attribute]`."""
        matches = []
        for child in self.children:
            if isinstance(child, Element):
                classes = (child.attributes.get("class") or "").split()
                selectors = {child.tag, *(f".{name}" for name in classes)}
                if selector in selectors | {f"[{name}]" for name in child.attributes}:
                    matches.append(child)
                matches += child.find_all(selector)
        return matches


class _TreeBuilder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open_elements = [Element("", {})]

    def handle_startendtag(self, tag, attrs):
        self.open_elements[-1].children.append(Element(tag, dict(attrs)))

    def handle_starttag(self, tag, attrs):
        self.handle_startendtag(tag, attrs)
        if tag not in _VOID_TAGS:
            self.open_elements.append(self.open_elements[-1].children[-1])

    def handle_endtag(self, tag):
        assert self.open_elements.pop().tag == tag

    def handle_data(self, data):
        self.open_elements[-1].children.append(data)


def parse_html(html):
    """Return the root `Element` of `html`, whose tags must be balanced."""
    builder = _TreeBuilder()
    builder.feed(str(html))
    builder.close()
    (root,) = builder.open_elements
    return root


def get_point_coordinates(element):
    """Return (x, y) of each document on the simplex in `element`."""
    return [
        tuple(map(float, re.findall(r"[-\d.]+", point["transform"])))
        for point in element.find_all(".point")
    ]


class RenderedPage:
    """The frame of a link once its pending work is done. Each action returns a new page."""

    def __init__(self, link, upload_store=None, change=None, *, command="", is_narrow=False):
        self.upload_store = upload_store or UploadStore(secrets.token_hex())
        route = SITE.apply_change(link, self.upload_store, change or {})
        route, self.effects = run_commands(SITE, route, FrameRequest(link=link, command=command))
        while route.screen.has_pending_work():
            route.screen.advance_work()
        self.screen, self.frame = route.screen, render_frame(SITE, route, is_narrow=is_narrow)
        self.link = self.frame["link"]
        self.path, self.query = split_link(self.link)

    def get_slot(self, name):
        return parse_html(self.frame["slots"][name])

    def get_region(self, name):
        return parse_html(self.frame["regions"][name])

    @property
    def document(self):
        """All regions and slots, but not the closed glossary popovers."""
        regions = [html for name, html in self.frame["regions"].items() if name != "popovers"]
        return parse_html("".join([*regions, *self.frame["slots"].values()]))

    @property
    def text(self):
        return self.document.text

    @property
    def notices(self):
        return self.get_region("notices").text

    @property
    def sliders(self):
        """The text of each slider's value, by parameter."""
        inputs = self.document.find_all("[aria-valuetext]")
        return {element["name"]: element["aria-valuetext"] for element in inputs}

    def apply_change(self, **values):
        change = {name: str(value) for name, value in values.items()}
        return RenderedPage(self.link, self.upload_store, change)

    def click_button(self, label):
        """Click the first control, or else link, whose text starts with `label`."""
        document = self.document
        controls = [
            control
            for selector in ("[data-set]", "[data-command]", "a")
            for control in document.find_all(selector)
            if control.text.lstrip("▶📌 ").startswith(label)
        ]
        assert controls, f"no control has the label {label!r}"
        attributes = controls[0].attributes
        if "href" in attributes:
            return RenderedPage(attributes["href"].removeprefix("./"), self.upload_store)
        if "data-command" in attributes:
            return RenderedPage(self.link, self.upload_store, command=attributes["data-command"])
        return self.apply_change(**read_query(attributes["data-set"]))

    def upload_files(self, contents):
        """Upload `contents`, a mapping of file names to text or bytes.

        The new page has the result's notice as `upload_notice`. A rejection raises `InputError`.
        """
        files = [
            SourceFile(name, data.encode() if isinstance(data, str) else data)
            for name, data in contents.items()
        ]
        result = self.screen.accept_upload(files)
        link = self.link if result.link is None else result.link
        page = RenderedPage(link, self.upload_store, result.change)
        page.upload_notice = result.notice
        return page

    def download(self, name=""):
        return self.screen.build_download(name)

    def iter_play_frames(self):
        """Yield every page from this one until Play stops."""
        page = self
        while "data-set" in (button := page.document.find_all("[data-play]")[0]).attributes:
            page = page.apply_change(**read_query(button["data-set"]))
            yield page
            if "data-last" in button.attributes:
                return
