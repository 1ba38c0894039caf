"""Receive uploads into memory, after the memory budget has admitted them.

The browser polls for admission with the byte count alone. Once admitted, it posts a JSON header
followed by the bytes of its files. Nothing is written to disk.
"""

import asyncio
import io
from collections.abc import AsyncIterator
from functools import partial

import streamlit as st
from starlette.requests import Request

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import SourceFile
from ldaviz.server.cache import release_free_memory
from ldaviz.server.client_token import get_upload_store
from ldaviz.server.memory_budget import MEGABYTE
from ldaviz.server.protocol import (
    SERVER_ID,
    AdmissionRequest,
    LinkRequest,
    UploadHeader,
    check_request_length,
    parse_request,
)
from ldaviz.server.scheduler import FairQueueExecutor
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.router import Router, format_rejection
from ldaviz.ui.screen import CommandResult, Screen

RENEWAL_INTERVAL_SECONDS = 5.0  # of the admission, while a body is received and parsed
# The second thread keeps one slow file from blocking all others.
_PARSE_EXECUTOR = FairQueueExecutor(2, "parse")
_PARSED_BYTES_PER_SECOND = 10 * MEGABYTE
_MIN_TRIMMED_BYTES = 4 * MEGABYTE
_MAX_HEADER_BYTES = 5 * MEGABYTE  # a link, and the names of about 50,000 files
_CHUNK_TIMEOUT_SECONDS = 30


def request_admission(router: Router, request: Request, body: bytes) -> dict[str, object]:
    """Return the upload's 1-based `position` in the queue, or 0 if it is admitted."""
    admission = parse_request(body, AdmissionRequest)
    screen = _resolve_screen(router, request, admission)
    _check_byte_count(screen, admission.byte_count)
    return {"position": screen.upload_store.request_admission(admission.byte_count)}


async def receive_upload(router: Router, request: Request) -> dict[str, object]:
    """Pass the files in the body of `request` to the screen of its link, and return the result."""
    reader = _BodyReader(request.stream())
    header_size = request.query_params.get("header_size", "")
    if not header_size.isdecimal():
        raise InputError("The query parameter header_size must be a byte count")
    check_request_length(int(header_size), _MAX_HEADER_BYTES)
    header_bytes = await reader.read_bytes(int(header_size))
    header = parse_request(header_bytes, UploadHeader, _MAX_HEADER_BYTES)
    screen = _resolve_screen(router, request, header)
    store, byte_count = screen.upload_store, sum(size for _, size in header.files)
    _check_byte_count(screen, byte_count)
    if position := store.request_admission(byte_count):  # the reservation has expired
        return {"position": position}
    renewal_task = asyncio.create_task(_renew_admission(store, byte_count))
    try:
        files = [SourceFile(name, await reader.read_bytes(size)) for name, size in header.files]
        result = await _PARSE_EXECUTOR.run_by_cost(
            partial(_parse_files, screen, files), byte_count / _PARSED_BYTES_PER_SECOND
        )
    except InputError as error:
        return {"error": format_rejection(error)}
    finally:
        renewal_task.cancel()
        store.release_admission()
    changed = router.resolve_link(screen.get_link(), store, result.change).screen
    return {
        "link": changed.get_link() if result.link is None else result.link,
        "notice": result.notice,
        "upload_key": result.upload_key,
        "server_id": SERVER_ID,
    }


def _parse_files(screen: Screen, files: list[SourceFile]) -> CommandResult:
    """Empty `files`, and return all temporary memory to the system before the next admission."""
    byte_count = sum(len(file.data) for file in files)
    try:
        return screen.accept_upload(files)
    finally:
        files.clear()
        if byte_count >= _MIN_TRIMMED_BYTES:
            release_free_memory()


async def _renew_admission(store: UploadStore, byte_count: int) -> None:
    while True:
        await asyncio.sleep(RENEWAL_INTERVAL_SECONDS)
        store.request_admission(byte_count)


def _resolve_screen(router: Router, request: Request, message: LinkRequest) -> Screen:
    store = get_upload_store(request.cookies, message.token)
    return router.resolve_link(message.link, store).screen


def _check_byte_count(screen: Screen, byte_count: int) -> None:
    max_bytes = min(screen.max_upload_bytes, st.get_option("server.maxUploadSize") * MEGABYTE)
    if byte_count > max_bytes:
        raise InputError(
            f"This upload has {byte_count / MEGABYTE:,.1f} MB, and the limit is "
            f"{max_bytes // MEGABYTE} MB. Nothing was changed"
        )


class _BodyReader:
    """Splits a stream of chunks into parts of known sizes, copying each byte once."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks, self._unread = chunks, memoryview(b"")

    async def read_bytes(self, byte_count: int) -> bytes:
        buffer = io.BytesIO()
        while (missing_count := byte_count - buffer.tell()) > 0:
            if not self._unread:
                self._unread = memoryview(await self._receive_chunk())
            buffer.write(self._unread[:missing_count])
            self._unread = self._unread[missing_count:]
        return buffer.getvalue()

    async def _receive_chunk(self) -> bytes:
        try:
            async with asyncio.timeout(_CHUNK_TIMEOUT_SECONDS):
                return await anext(self._chunks)
        except StopAsyncIteration, TimeoutError:
            raise InputError("The upload stopped before its last byte") from None
