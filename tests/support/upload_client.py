"""Upload files over HTTP as frontend/js/uploads.js does."""

import json
import time
from urllib.request import ProxyHandler, build_opener

_POLL_INTERVAL_SECONDS = 0.5
_OPENER = build_opener(ProxyHandler({}))  # building one loads every CA certificate


def post_request(url, body):
    """POST `body`, which is bytes or a JSON value, and return the JSON response."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    with _OPENER.open(url, data, timeout=300) as response:
        return json.load(response)


def upload_files(base_url, token, link, contents, on_position=lambda position: None):
    """Wait for admission and send `contents`, a mapping of file names to bytes.

    `on_position` receives each queue position. Return the response, with a `link` or an `error`.
    """
    request = {"link": link, "token": token}
    admission = request | {"byte_count": sum(map(len, contents.values()))}
    sizes = [(name, len(data)) for name, data in contents.items()]
    header = json.dumps(request | {"files": sizes}).encode()
    while True:
        response = post_request(f"{base_url}/ldaviz/upload/admission", admission)
        if response.get("position") == 0:
            body = b"".join([header, *contents.values()])
            response = post_request(f"{base_url}/ldaviz/upload?header_size={len(header)}", body)
        if "position" not in response:
            return response
        on_position(response["position"])
        time.sleep(_POLL_INTERVAL_SECONDS)
