"""The routes of a running server."""

import gzip
import json
import re
import secrets
from functools import partial
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from ldaviz.server.protocol import MAX_REQUEST_LENGTH
from ldaviz.server.static_files import STATIC_PATH
from tests.support import harness
from tests.support.rendering import RenderedPage
from tests.support.upload_client import post_request, upload_files

EDIT_LINK = "varying-mixtures?tab=edit"
TOPICS = b"topic,cat,dog\npets,1,1\nroad,0,1\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    log_path = tmp_path_factory.mktemp("server") / "log"
    flags = ("--server.maxUploadSize", "5")
    with log_path.open("w") as log, harness.run_streamlit(harness.APP, *flags, log=log) as server:
        yield server
    assert "Traceback" not in log_path.read_text()


@pytest.fixture
def open_socket(server):
    url = f"ws://127.0.0.1:{server.port}/ldaviz/preview"
    return partial(connect, url, proxy=None, max_size=None)


def open_url(url, body=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return build_opener(ProxyHandler({})).open(Request(url, body, headers), timeout=60)


def test_socket_returns_frame_of_link_after_change(open_socket):
    with open_socket() as socket:
        socket.send(json.dumps({"link": "full-lda?k=4", "change": "alpha=2"}))
        response = json.loads(socket.recv())
    assert response.pop("server_id")
    assert response == RenderedPage("full-lda?k=4&alpha=2").frame


@pytest.mark.parametrize(
    "message", ["", "[]", "[" * 9999, '{"link": 1}', "x" * (MAX_REQUEST_LENGTH + 1)], ids=len
)
def test_malformed_request_returns_error_and_socket_stays_usable(open_socket, message):
    with open_socket() as socket:
        socket.send(message)
        assert json.loads(socket.recv())["error"].startswith("This request is")
        socket.send(json.dumps({"link": ""}))
        assert json.loads(socket.recv())["slots"]


def test_binary_message_closes_socket(open_socket):
    with open_socket() as socket:
        socket.send(b"\0")
        with pytest.raises(ConnectionClosed, match="1003"):
            socket.recv()


def test_foreign_origin_is_rejected(server, open_socket):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(origin="null")
    for path in ("preview", "download", "upload", "upload/admission"):
        with pytest.raises(HTTPError, match="403"):
            open_url(f"{server.url}/ldaviz/{path}", b"{}", origin="null")


def test_upload_is_visible_only_with_its_token_and_cookie_takes_precedence(server):
    def is_upload_missing(token, **headers):
        body = json.dumps({"link": link, "token": token}).encode()
        with open_url(f"{server.url}/ldaviz/preview", body, **headers) as response:
            return json.load(response)["is_upload_missing"]

    token = secrets.token_hex()
    link = upload_files(server.url, token, EDIT_LINK, {"topics.csv": TOPICS})["link"]
    assert token not in link
    assert not is_upload_missing(token)
    assert is_upload_missing(secrets.token_hex())
    assert is_upload_missing("")
    assert is_upload_missing(token, cookie=f"ldaviz-shelf={secrets.token_hex()}")


def test_upload_over_configured_limit_is_rejected_before_its_bytes(server):
    request = {"link": EDIT_LINK, "token": secrets.token_hex(), "byte_count": 6 * 2**20}
    response = post_request(f"{server.url}/ldaviz/upload/admission", request)
    assert "6.0 MB, and the limit is 5 MB" in response["error"]


@pytest.mark.parametrize(
    ("byte_count", "message"),
    [(999, "stopped before its last byte"), (-1, "malformed"), (6 * 2**20, "the limit is 5 MB")],
)
def test_upload_with_wrong_byte_count_is_rejected(server, byte_count, message):
    request = {"link": EDIT_LINK, "token": secrets.token_hex(), "files": [["a.csv", byte_count]]}
    header = json.dumps(request).encode()
    url = f"{server.url}/ldaviz/upload?header_size={len(header)}"
    assert message in post_request(url, header + TOPICS)["error"]


def test_files_are_split_at_their_sizes(server):
    contents = {"a.txt": b"boat herring net\n" * 9000, "b.txt": b"wheat barn plough\n" * 9000}
    response = upload_files(server.url, secrets.token_hex(), "your-data", contents)
    assert response["upload_key"] in response["link"]
    assert response["link"] == RenderedPage("your-data").upload_files(contents).link


def test_page_without_download_returns_message(server):
    response = post_request(f"{server.url}/ldaviz/download", {"link": "priors"})
    assert response == {"error": "This page has nothing to download."}


def test_plotly_and_every_font_are_served_locally_and_cacheable(server):
    static_url = f"{server.url}/{STATIC_PATH}"
    with open_url(f"{static_url}/plotly.min.js", accept_encoding="gzip") as response:
        assert "immutable" in response.headers["cache-control"]
        assert b"plotly.js v" in gzip.decompress(response.read())[:100]
    stylesheet = open_url(f"{static_url}/css/app.css").read().decode()
    (font_path,) = set(re.findall(r'url\("\.\./(.+?)"\)', stylesheet))
    assert open_url(f"{static_url}/{font_path}").read().startswith(b"wOF2")
    with pytest.raises(HTTPError, match="404"):
        open_url(f"{static_url}/__init__.py")
