"""The random token under which a browser's uploads are stored. It never appears in a link."""

import secrets
from collections.abc import Mapping

from starlette.requests import Request
from starlette.responses import Response

from ldaviz.server.upload_store import UploadStore

COOKIE_NAME = "ldaviz-shelf"  # a load balancer routes by it: see docs/hosting.md
_TOKEN_LENGTHS = range(32, 101)


def set_token_cookie(request: Request, response: Response) -> None:
    """Give a browser that has no token one for its session."""
    if COOKIE_NAME not in request.cookies:
        response.set_cookie(COOKIE_NAME, secrets.token_urlsafe(), httponly=True, samesite="lax")


def get_upload_store(cookies: Mapping[str, str], request_token: str = "") -> UploadStore:
    """Return the uploads of the client with these `cookies`.

    A proxy may drop the cookie, and a browser withholds it in a cross-site iframe. Such a client is
    identified by `request_token`, which its script generates and sends in every request body.
    """
    is_valid = len(request_token) in _TOKEN_LENGTHS
    return UploadStore(cookies.get(COOKIE_NAME) or (request_token if is_valid else ""))
