"""The JSON messages that frontend/js/ exchanges with the routes."""

import logging
import secrets
from typing import Annotated

import msgspec

from ldaviz.errors import InputError

MAX_REQUEST_LENGTH = 600_000  # holds the longest link, the draft and a lesson file
SERVER_ID = secrets.token_hex(8)  # lets a browser detect a restart

_INTERNAL_ERROR_MESSAGE = (
    "Something went wrong on the server, which has logged it. Back returns to the previous view."
)
_LOGGER = logging.getLogger(__name__)
_ByteCount = Annotated[int, msgspec.Meta(ge=0)]


class LinkRequest(msgspec.Struct, frozen=True, kw_only=True):
    """Every request has the whole link, so the server holds no state for a tab."""

    link: str
    token: str = ""  # see client_token.py


class FrameRequest(LinkRequest, frozen=True):
    change: str = ""  # a query with the parameters to set
    command: str = ""  # a query for `run_command`
    export: str = ""  # the name of a panel to return as an image, in place of a frame
    is_background: bool = False  # sent by a timer, so no user is waiting
    is_preview: bool = False
    is_narrow: bool = False
    pending_edits: tuple[str, ...] = ()  # the commands of inputs edited since the last response
    draft_hash: str | None = None  # of the draft that the browser stores
    draft: str | None = None  # that draft, after a response with `needs_draft`


class DownloadRequest(LinkRequest, frozen=True):
    name: str = ""


class AdmissionRequest(LinkRequest, frozen=True):
    byte_count: _ByteCount


class UploadHeader(LinkRequest, frozen=True):
    files: list[tuple[str, _ByteCount]]  # the name and the byte count of each


def parse_request[RequestT: LinkRequest](
    body: str | bytes, request_type: type[RequestT], max_length: int = MAX_REQUEST_LENGTH
) -> RequestT:
    check_request_length(len(body), max_length)
    try:
        return msgspec.json.decode(body, type=request_type)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"This request is malformed: {error}") from None


def check_request_length(length: int, max_length: int = MAX_REQUEST_LENGTH) -> None:
    if length > max_length:
        raise InputError(f"This request is longer than {max_length:,} bytes")


def create_error_response(error: Exception) -> dict[str, str]:
    """Return the message of an `InputError`. Log any other `error`, and return a generic one."""
    if isinstance(error, InputError):
        return {"error": f"{str(error).rstrip('.')}."}
    _LOGGER.error("Request failed", exc_info=error)
    return {"error": _INTERNAL_ERROR_MESSAGE}
