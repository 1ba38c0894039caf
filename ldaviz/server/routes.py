"""The routes that the app adds to Streamlit's server."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from mimetypes import guess_type

from cachetools import TTLCache
from starlette import status
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from ldaviz.server import uploads
from ldaviz.server.client_token import get_upload_store
from ldaviz.server.connection import RenderConnection
from ldaviz.server.index_page import create_index_route
from ldaviz.server.network_addresses import get_base_path, get_public_urls
from ldaviz.server.protocol import (
    DownloadRequest,
    LinkRequest,
    check_request_length,
    create_error_response,
    parse_request,
)
from ldaviz.server.static_files import CACHE_HEADERS, STATIC_PATH, serve_static_file
from ldaviz.server.streamlit_compat import is_origin_allowed
from ldaviz.ui.router import Router

FRAMES_PATH = "ldaviz/preview"
_MAX_HTTP_CLIENT_COUNT = 1000
_HTTP_CLIENT_TTL_SECONDS = 60
# An asset may be an SVG, which must not run scripts in the app's origin.
_ASSET_HEADERS = {
    **CACHE_HEADERS,
    "content-security-policy": "sandbox",
    "x-content-type-options": "nosniff",
}

type _Endpoint = Callable[[Request], Awaitable[Response]]


def create_routes(router: Router) -> list[BaseRoute]:
    # A client without a socket must retain its position in the schedulers between requests.
    http_connections: TTLCache[tuple[str, str], RenderConnection] = TTLCache(
        _MAX_HTTP_CLIENT_COUNT, _HTTP_CLIENT_TTL_SECONDS
    )

    def create_connection(client: HTTPConnection) -> RenderConnection:
        return RenderConnection(router, client.cookies, get_public_urls(_get_client_url(client)))

    async def serve_socket(socket: WebSocket) -> None:
        if not is_origin_allowed(socket):
            return await socket.close(status.WS_1008_POLICY_VIOLATION)
        await socket.accept()
        connection = create_connection(socket)
        with suppress(WebSocketDisconnect):
            while (message := await socket.receive())["type"] == "websocket.receive":
                if message.get("text") is None:
                    return await socket.close(status.WS_1003_UNSUPPORTED_DATA)
                await socket.send_text(await connection.handle_request(message["text"]))

    async def serve_frame(request: Request) -> Response:
        body = await _read_body(request)
        store = get_upload_store(request.cookies, parse_request(body, LinkRequest).token)
        key = (store.client_token, _get_client_url(request))
        connection = http_connections[key] = http_connections.get(key) or create_connection(request)
        return Response(await connection.handle_request(body), media_type="application/json")

    async def serve_download(request: Request) -> Response:
        message = parse_request(await _read_body(request), DownloadRequest)
        store = get_upload_store(request.cookies, message.token)
        screen = router.resolve_link(message.link, store).screen
        name, data = await run_in_threadpool(screen.build_download, message.name)
        # Without this media type, Streamlit's middleware would compress a zip on the event loop.
        headers = {"content-disposition": f"attachment; filename={name}"}
        return Response(data, headers=headers, media_type="application/zip")

    async def serve_admission(request: Request) -> Response:
        return _encode_json(uploads.request_admission(router, request, await _read_body(request)))

    async def serve_upload(request: Request) -> Response:
        return _encode_json(await uploads.receive_upload(router, request))

    def serve_asset(request: Request) -> Response:
        asset = router.load_asset(request.path_params["path"])
        if asset is None:
            return Response(status_code=status.HTTP_404_NOT_FOUND)
        return Response(asset.data, headers=_ASSET_HEADERS, media_type=guess_type(asset.name)[0])

    base_path = get_base_path()
    post_endpoints = {
        FRAMES_PATH: serve_frame,
        "ldaviz/download": serve_download,
        "ldaviz/upload/admission": serve_admission,
        "ldaviz/upload": serve_upload,
    }
    return [
        WebSocketRoute(base_path + FRAMES_PATH, serve_socket),
        *(
            Route(base_path + path, _guard_endpoint(endpoint), methods=["POST"])
            for path, endpoint in post_endpoints.items()
        ),
        Route(base_path + STATIC_PATH + "/{name:path}", serve_static_file),
        Route(base_path + "ldaviz/assets/{path:path}", serve_asset),
        create_index_route(base_path),
    ]


def _guard_endpoint(endpoint: _Endpoint) -> _Endpoint:
    """Wrap `endpoint` with the origin check, and with a JSON response for any exception."""

    async def handle_request(request: Request) -> Response:
        if not is_origin_allowed(request):
            return Response(status_code=status.HTTP_403_FORBIDDEN)
        try:
            return await endpoint(request)
        except ClientDisconnect:
            return Response(status_code=status.HTTP_400_BAD_REQUEST)
        except Exception as error:
            return _encode_json(create_error_response(error))

    return handle_request


def _get_client_url(client: HTTPConnection) -> str:
    """Return the app's base URL as the browser of `client` sees it."""
    return client.headers.get("origin", "") + client.query_params.get("base_path", "")


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        check_request_length(len(body))
    return bytes(body)


def _encode_json(content: object) -> Response:
    return Response(json.dumps(content), media_type="application/json")
