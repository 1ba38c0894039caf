"""The address and QR code for the room. The network interfaces are mocked."""

import socket
from base64 import b64decode
from types import SimpleNamespace

import psutil
import pytest
import segno
import streamlit

from ldaviz.formats.scene_file import read_scene_bytes
from ldaviz.screens import SITE
from ldaviz.server.network_addresses import get_public_urls
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.frames import render_frame
from tests.support.rendering import parse_html

BASE_URL = "http://192.168.0.7:8501/"
ADDRESSES = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.2", "wlan0": "192.168.0.7"}


def render_regions(link, addresses=(BASE_URL,)):
    frame = render_frame(SITE, SITE.resolve_link(link, UploadStore()), addresses)
    return parse_html("".join(frame["regions"].values()))


def render_dialog(link):
    (dialog,) = render_regions(link).find_all(".share-dialog")
    return dialog


def get_shared_address(link):
    return render_dialog(link).find_all(".address")[0].text


@pytest.mark.parametrize(
    ("bind_address", "public_name", "client_url", "expected_hosts"),
    [
        ("127.0.0.1", "localhost", "http://localhost:8501/", []),
        ("0.0.0.0", "localhost", "http://localhost:8501/", ["192.168.0.7", "172.17.0.1"]),
        ("0.0.0.0", "localhost", "http://0.0.0.0:8501/", ["192.168.0.7", "172.17.0.1"]),
        ("0.0.0.0", "lda.example", "http://[::1]:8501/", ["lda.example"]),
        ("192.168.0.7", "localhost", "", ["192.168.0.7"]),
        ("127.0.0.1", "localhost", "http://proxy.example:8501/", ["proxy.example"]),
    ],
)
def test_public_urls_are_reachable(
    monkeypatch, bind_address, public_name, client_url, expected_hosts
):
    options = {
        "server.address": bind_address,
        "browser.serverAddress": public_name,
        "browser.serverPort": 8501,
        "server.baseUrlPath": "",
    }
    states = {name: SimpleNamespace(isup=name != "eth0") for name in ADDRESSES}
    interfaces = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in ADDRESSES.items()
    }
    monkeypatch.setattr(streamlit, "get_option", options.get)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(socket, "socket", None)
    assert get_public_urls(client_url) == [f"http://{host}:8501/" for host in expected_hosts]


@pytest.mark.parametrize("link", ["priors?k=4", "?lesson=intro"])
def test_share_button_needs_a_public_address(link):
    assert "QR code" in render_regions(link).text
    assert "QR code" not in render_regions(f"{link}&share=1", ()).text


def test_qr_code_encodes_the_displayed_address():
    link = "priors?k=5&present=1&notation=blei&share=1"
    expected = f"{BASE_URL}priors?k=5&notation=blei"
    assert get_shared_address(link) == expected
    image_url = segno.make_qr(expected, error="L").svg_data_uri(light="#fff", omitsize=True)
    assert render_dialog(link).find_all("img")[0]["src"] == image_url
    assert "lesson=intro&slide=2" in get_shared_address("?lesson=intro&slide=2&share=1")


def test_long_link_is_replaced_by_its_scene_file():
    phi = ";".join([",".join(["0.123456789"] * 100)] * 20)
    link = f"varying-mixtures?k=20&v=100&share=1#phi={phi}"
    dialog = render_dialog(link)
    assert not dialog.find_all("img")
    data = b64decode(dialog.find_all("[download]")[0]["href"].partition(",")[2])
    assert read_scene_bytes(data) == SITE.resolve_link(link, UploadStore()).screen.scene


def test_address_omits_the_parameters_of_other_pages():
    link = "full-lda?k=5&drop=smith&search=cancer&tally=1,1,1&share=1"
    assert "smith" in SITE.resolve_link(link, UploadStore()).screen.get_link()
    assert get_shared_address(link) == f"{BASE_URL}full-lda?k=5"


def test_address_has_a_value_changed_back_to_its_default(serve_lesson):
    serve_lesson("# T\n## S\n[scene](/full-lda?k=5)")
    assert "k=3" in get_shared_address("full-lda?lesson=custom&k=3&share=1")
