"""The dashboard's entry point: `streamlit run app.py`."""

from functools import partial
from pathlib import Path

import streamlit as st

from ldaviz.screens import SITE
from ldaviz.server.lifespan import manage_lifespan
from ldaviz.server.routes import create_routes
from ldaviz.server.streamlit_script import run_script

PAGES_DIRECTORY = Path(__file__).with_name("pages")


def main() -> None:
    run_script(SITE, PAGES_DIRECTORY)


# With a plain script, a cold server would run the page of a deep link without main().
app = st.App(main, routes=create_routes(SITE), lifespan=partial(manage_lifespan, SITE))
