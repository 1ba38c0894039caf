"""The reader of a pasted dashboard link: a whole URL, or only its query."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from ldaviz.errors import InputError
from ldaviz.formats.scene_file import PARAMETERS, parse_scene_strictly
from ldaviz.scenes.link import split_link
from ldaviz.scenes.scene import Scene


def read_link(link: str, models: Mapping[str, int | None]) -> Scene | None:
    """Return the scene that the dashboard shows at `link`, or None for any other string.

    `models` maps the path of each page to the model that it always shows, or to None.
    """
    link = link.strip()
    is_query = bool(re.match(r"[^/?]*=", link))
    address, parameters = split_link(f"?{link}" if is_query else link)
    if not link or (is_query and not PARAMETERS & parameters.keys()):
        return None
    page = address.rstrip("/").rpartition("/")[2]
    if page and page in models:
        model = models[page]
    elif not address:
        model = None
    elif _is_start_page(address, has_query=bool(parameters)):
        model = models[""]
    else:
        return None
    if "upload" in parameters:
        raise InputError("this link does not carry its uploaded table; give the page's download")
    return parse_scene_strictly(parameters | ({"model": str(model)} if model else {}))


def _is_start_page(address: str, has_query: bool) -> bool:
    """Accept a host with no path, or a path that ends in a slash, as `server.baseUrlPath` does."""
    if not (has_query or re.match(r"https?://|[\w.-]+:\d", address)):
        return False  # more likely a mistyped file name
    try:
        path = urlsplit(address if "://" in address else f"//{address}").path
    except ValueError:  # an invalid host
        return False
    return path.endswith("/") or (not path and bool(re.search(r"[:.]", address)))
