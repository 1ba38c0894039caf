"""What a render connection reports, logs and retains."""

import asyncio
import gc
import json
import threading
import time
import weakref
from unittest import mock

import numpy as np
import pytest
from starlette.requests import Request
from starlette.routing import Route

from ldaviz.errors import InputError
from ldaviz.scenes.topics import TopicTable
from ldaviz.screens import SITE
from ldaviz.server import cache, lifespan, routes, upload_store, uploads
from ldaviz.server.connection import RenderConnection
from ldaviz.ui.screen import CommandResult
from tests.support.coroutines import run_coroutine
from tests.support.rendering import RenderedPage


def request_frame(**request):
    connection = RenderConnection(SITE, {})
    return json.loads(run_coroutine(connection.handle_request(json.dumps({"link": ""} | request))))


@pytest.mark.parametrize("method", ["build_page", "expand_change", "run_command"])
@pytest.mark.parametrize("error_type", [InputError, ValueError])
def test_only_input_errors_are_shown_and_others_are_logged(monkeypatch, caplog, method, error_type):
    def raise_error(*_):
        raise error_type("shapes (3,) and (4,) differ")

    monkeypatch.setattr(SITE.screens[0], method, raise_error)
    command = "do=anything" if method == "run_command" else ""
    response = json.dumps(request_frame(change="k=4", command=command))
    is_input_error = error_type is InputError
    assert ("shapes (3,)" in response) == is_input_error
    assert ("Traceback" in caplog.text) != is_input_error


def test_change_with_one_invalid_value_is_rejected_whole():
    frame = request_frame(link="full-lda?k=4", change="k=5&alpha=-1")
    assert (frame["link"], frame["is_rejected"]) == ("full-lda?k=4", True)
    assert "alpha must be" in frame["regions"]["notices"]


def test_preview_has_same_figures_and_omits_surrounding_regions():
    frame, preview = (request_frame(change="alpha=2", is_preview=flag) for flag in (False, True))
    assert preview["slots"] == frame["slots"]
    omitted = frame["regions"].keys() - preview["regions"].keys()
    assert omitted == {"navigation", "menu", "sliders", "side", "popovers"}


def test_no_cache_retains_expired_upload(monkeypatch):
    table, store = TopicTable(np.eye(2), ("a", "b"), ("", "")), upload_store.UploadStore("expiring")
    store.put(table.key, table, 1000)
    for screen_class in SITE.screens:
        RenderedPage(f"{screen_class.path}?model=3&upload={table.key}&sweep=2", store)
    reference = weakref.ref(table)
    del table
    expiry_time = time.monotonic() + upload_store.RETENTION_MINUTES * 60 + 1
    monkeypatch.setattr(time, "monotonic", lambda: expiry_time)
    upload_store.expire_uploads()
    cache.expire_caches()
    gc.collect()
    assert reference() is None


def post_to_route(app_routes, path, body, query=""):
    """Call the endpoint of `path` with `body`, and return its JSON response."""

    async def receive_body():
        return {"type": "http.request", "body": body}

    (route,) = [route for route in app_routes if route.path == path and isinstance(route, Route)]
    scope = {"type": "http", "headers": [], "query_string": query.encode()}
    return json.loads(run_coroutine(route.endpoint(Request(scope, receive_body))).body)


def test_http_client_reuses_its_connection(monkeypatch):
    connection_class = mock.Mock(wraps=RenderConnection)
    monkeypatch.setattr(routes, "RenderConnection", connection_class)
    app_routes = routes.create_routes(SITE)
    for token in "aaba":
        body = json.dumps({"link": "", "token": token * 32}).encode()
        assert post_to_route(app_routes, "/ldaviz/preview", body)["slots"]
    assert connection_class.call_count == 2


def test_admission_is_renewed_while_upload_is_parsed(monkeypatch):
    renewals = threading.Semaphore(0)

    def request_admission(*_):
        renewals.release()
        return 0

    def wait_for_renewals(*_):
        assert all(renewals.acquire(timeout=20) for _ in range(3))
        return CommandResult(notice="parsed")

    monkeypatch.setattr(uploads, "RENEWAL_INTERVAL_SECONDS", 0.01)
    monkeypatch.setattr(upload_store.UploadStore, "request_admission", request_admission)
    monkeypatch.setattr(SITE.screens[0], "accept_upload", wait_for_renewals)
    header = json.dumps({"link": "", "files": []}).encode()
    query = f"header_size={len(header)}"
    response = post_to_route(routes.create_routes(SITE), "/ldaviz/upload", header, query)
    assert response["notice"] == "parsed"


def test_cleanup_continues_after_exception(monkeypatch, caplog):
    expire_uploads = mock.Mock(side_effect=[0, 0, asyncio.CancelledError])
    monkeypatch.setattr(lifespan, "cancel_idle_runs", mock.Mock(side_effect=InputError("full")))
    monkeypatch.setattr(lifespan, "expire_uploads", expire_uploads)
    monkeypatch.setattr(lifespan, "expire_caches", lambda: 0)
    with pytest.raises(asyncio.CancelledError):
        run_coroutine(lifespan.run_cleanup_loop(0))
    assert caplog.text.count("Periodic cleanup failed") == 3
