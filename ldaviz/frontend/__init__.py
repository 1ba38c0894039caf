"""The JavaScript and CSS of the app. A published lesson embeds part of them."""

import re
from functools import cache
from pathlib import Path

from ldaviz.figures.figure import get_stylesheet

SCRIPT_DIRECTORY = Path(__file__).with_name("js")
_STYLESHEET_DIRECTORY = Path(__file__).with_name("css")
_BASE_STYLESHEETS = ("layout.css", "controls.css")  # first, so that the others override them
_STREAMLIT_STYLESHEET = "streamlit.css"
_IMPORT_PATTERN = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


@cache
def load_stylesheet(*, in_streamlit: bool) -> str:
    """Return the CSS of the figures and of every file in css/, as one stylesheet."""
    names = dict.fromkeys(_BASE_STYLESHEETS)
    names |= dict.fromkeys(sorted(path.name for path in _STYLESHEET_DIRECTORY.glob("*.css")))
    if not in_streamlit:
        del names[_STREAMLIT_STYLESHEET]
    sources = ((_STYLESHEET_DIRECTORY / name).read_text("utf-8") for name in names)
    return str(get_stylesheet()) + "".join(sources)


def load_script(name: str) -> str:
    return (SCRIPT_DIRECTORY / name).read_text("utf-8")


def bundle_scripts(*names: str) -> str:
    """Return the modules `names` and all that they import as one module, dependencies first.

    The modules then share one scope, so their top-level names must be distinct.
    """
    sources: dict[str, str] = {}

    def add_module(name: str) -> None:
        source = load_script(name)
        for dependency in _IMPORT_PATTERN.findall(source):
            add_module(dependency)
        sources.setdefault(name, _IMPORT_PATTERN.sub("", source))

    for name in names:
        add_module(name)
    return "".join(sources.values())
