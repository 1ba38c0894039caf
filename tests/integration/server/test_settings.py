"""A server that is configured for a whole network and a base path."""

import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support import harness

FLAGS = ["--server.address", "0.0.0.0", "--server.baseUrlPath", "lda"]
LAUNCHER = Path(harness.__file__).with_name("offline_server.py")


@pytest.fixture(scope="module")
def log_path(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="module")
def server(log_path):
    command = [sys.executable, "-P", str(LAUNCHER), str(harness.APP), *FLAGS]
    with (
        log_path.open("w") as log,
        harness.run_server(*command, cwd=log_path.parent, log=log) as server,
    ):
        yield server


def open_url(url):
    return build_opener(ProxyHandler({})).open(url, timeout=60)


def test_server_makes_no_external_connection(server, log_path):
    for path in ("_stcore/stream", "ldaviz/preview"):
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws://127.0.0.1:{server.port}/lda/{path}", origin="null", proxy=None)
    assert "EXTERNAL" not in log_path.read_text()
    assert f"ldaviz is at http://localhost:{server.port}/lda\n" in log_path.read_text()


@pytest.mark.parametrize("path", ["", "/", "/full-lda?k=4", "/full-lda/", "/mistyped"])
def test_every_page_has_browser_check_first_and_sets_cookie(server, path):
    with open_url(f"{server.url}/lda{path}") as response:
        html = response.read().decode()
    assert html.index("too old") < html.index('type="module"')
    assert "HttpOnly" in response.headers["set-cookie"]


def test_streamlit_still_serves_its_static_files(server):
    assert open_url(f"{server.url}/lda/favicon.png").read().startswith(b"\x89PNG")
