"""Serve the scripts, the stylesheet, the math font and plotly.js from this server."""

import gzip
import hashlib
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from mimetypes import guess_file_type

from starlette.requests import Request
from starlette.responses import Response

from ldaviz.figures.formula import FONT_PATH
from ldaviz.frontend import SCRIPT_DIRECTORY, load_stylesheet

SCRIPT_NAMES = sorted(path.name for path in SCRIPT_DIRECTORY.glob("*.js"))

# Each is read on its first request. The browser requests the last two only if a page uses them.
_LOADERS: dict[str, Callable[[], bytes]] = {
    **{f"js/{name}": (SCRIPT_DIRECTORY / name).read_bytes for name in SCRIPT_NAMES},
    "css/app.css": lambda: load_stylesheet(in_streamlit=True).encode(),
    "math.woff2": FONT_PATH.read_bytes,
    "plotly.min.js": lambda: (files("plotly") / "package_data/plotly.min.js").read_bytes(),
}


def _compute_content_hash() -> str:
    sources = [load() for name, load in _LOADERS.items() if name != "plotly.min.js"]
    return hashlib.sha256(b"".join(sources) + version("plotly").encode()).hexdigest()[:8]


# The path changes with the content, so browsers may cache these files indefinitely.
STATIC_PATH = f"ldaviz/static-{_compute_content_hash()}"
CACHE_HEADERS = frozendict({"cache-control": "public, max-age=31536000, immutable"})


def serve_static_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _LOADERS:
        return Response(status_code=404)
    headers = {**CACHE_HEADERS, "vary": "accept-encoding"}
    media_type = "text/javascript" if name.endswith(".js") else guess_file_type(name)[0]
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(_LOADERS[name](), headers=headers, media_type=media_type)
    headers["content-encoding"] = "gzip"
    return Response(_compress_file(name), headers=headers, media_type=media_type)


@cache  # Streamlit's middleware would compress plotly.js again for each visitor
def _compress_file(name: str) -> bytes:
    return gzip.compress(_LOADERS[name](), compresslevel=6)
