"""One run of the Streamlit script.

It routes to the page and lays out the sidebar and the main area, whose regions
frontend/js/streamlit.js fills. It runs again only when the browser reports another page.
"""

from pathlib import Path

import streamlit as st

from ldaviz.frontend import load_script
from ldaviz.server.static_files import STATIC_PATH
from ldaviz.ui.router import Router
from ldaviz.ui.screen import Screen

_LOADER_SCRIPT = load_script("loader.js")


def run_script(router: Router, pages_directory: Path) -> None:
    st.set_page_config(page_icon="🐙", layout="wide", initial_sidebar_state="expanded")
    pages = {
        cls.path: st.Page(
            pages_directory / f"{get_stub_name(cls)}.py",
            title=cls.name,
            url_path=cls.path or "start",
        )
        for cls in router.screens
    }
    page = st.navigation(list(pages.values()), position="hidden")
    with st.sidebar:
        _mount_component("sidebar")
    _mount_component("head")
    browser_path = _mount_component("board")
    if browser_path in pages and browser_path != page.url_path:
        st.switch_page(pages[browser_path])
    page.run()


def get_stub_name(screen_class: type[Screen]) -> str:
    """Return the name of the script in pages/ that shows `screen_class`."""
    return screen_class.path.replace("-", "_") or "start"


def show_screen(screen_class: type[Screen]) -> None:
    """Configure Streamlit's page for `screen_class`. Each script in pages/ calls this."""
    st.set_page_config(page_title=f"{screen_class.name} · ldaviz")


def _mount_component(name: str) -> str | None:
    """Add the container of a group of regions. Return the path that the browser has set on it."""
    component = st.components.v2.component("ldaviz", js=_LOADER_SCRIPT, isolate_styles=False)
    data = {"name": name, "entry": f"./{STATIC_PATH}/js/controller.js"}
    path: str | None = component(key=name, data=data, on_path_change=lambda: None).get("path")
    return path
