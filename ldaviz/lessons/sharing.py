"""The dialog that shows the current link and its QR code to the room."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from urllib.parse import urlsplit

lazy import segno

from ldaviz.formats.scene_file import NAME_IN_ZIP, write_scene_file
from ldaviz.lessons.images import encode_data_url
from ldaviz.lessons.library import DRAFT_NAME
from ldaviz.lessons.playback import select_params
from ldaviz.lessons.scene_links import get_scene_link
from ldaviz.markup import Content
from ldaviz.scenes.link import join_link
from ldaviz.ui.controls import Button, Tabs
from ldaviz.ui.screen import Screen

MAX_QR_LENGTH = 1000  # characters; a denser code cannot be scanned from across a room
_UNSHARED_PARAMETERS = frozenset(("share", "resume", "present", "tally"))


def create_share_button(label: str, addresses: Sequence[str]) -> Content:
    """Return the button that opens the dialog, if the server has public `addresses`."""
    return Button("share", label, {"share": 1}) if addresses else ""


def render_share_dialog(screen: Screen, addresses: Sequence[str]) -> Content:
    """Return the dialog for the one of `addresses` that `share=` selects, if any."""
    selected = min(screen.view.share, len(addresses))
    if not selected:
        return ""
    network_choice: Content = ""
    if len(addresses) > 1:
        hosts = {number: urlsplit(url).hostname or "" for number, url in enumerate(addresses, 1)}
        network_choice = (
            t"<p>If phones cannot open it, try another of this computer’s networks.</p>"
            t"{Tabs('share', 'Network', hosts, selected)}"
        )
    return (
        t'<div class="share-dialog" role="dialog" aria-label="The address">'
        t"{Button('close', 'Close', {'share': 0})}"
        t"{_render_address(screen, addresses[selected - 1])}{network_choice}</div>"
    )


def _render_address(screen: Screen, base_url: str) -> Content:
    # The parameters carried for other pages are omitted: they can hold words of an upload.
    names = {*screen.scene.get_parameters(), *screen.view.get_parameters()} - _UNSHARED_PARAMETERS
    link, note = join_link(screen.path, select_params(screen.get_params(), names)), ""
    if screen.view.lesson == DRAFT_NAME:
        link = get_scene_link(screen)
        note = "Your draft is in this browser alone, so they get the scene without its text."
    if screen.needs_upload():
        note = "Your upload is in this browser alone: give them the file too."
    url = base_url + link
    if len(url) <= MAX_QR_LENGTH:
        return (
            t'<img alt="The QR code of this address" src="{_encode_qr_code(url)}">'
            t'<p class="address">{url}</p><p>{note}</p>'
        )
    scene_file = encode_data_url(NAME_IN_ZIP, write_scene_file(replace(screen.scene, table=None)))
    return (
        t"<p>This scene’s link is too long for a QR code. Hand out its scene file: it opens under "
        t'Edit on a model’s page, at</p><p class="address">{base_url}</p>'
        t'<a download="ldaviz-{NAME_IN_ZIP}" href="{scene_file}">Download the scene file</a>'
        t"<p>{note}</p>"
    )


@lru_cache(maxsize=20)
def _encode_qr_code(url: str) -> str:
    return segno.make_qr(url, error="L").svg_data_uri(light="#fff", omitsize=True)
