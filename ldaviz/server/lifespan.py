"""The server's startup, and its periodic release of expired data."""

import asyncio
import gc
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

import click

from ldaviz.model.gibbs import warm_up
from ldaviz.server import streamlit_compat
from ldaviz.server.cache import expire_caches, release_free_memory
from ldaviz.server.network_addresses import get_public_urls
from ldaviz.server.upload_store import UploadStore, expire_uploads
from ldaviz.server.workspace import cancel_idle_runs
from ldaviz.ui.frames import render_frame
from ldaviz.ui.router import Router

_LOGGER = logging.getLogger(__name__)
# Rendering releases the GIL often, and would wait the default 5 ms to regain it each time.
_GIL_SWITCH_INTERVAL_SECONDS = 0.001


@asynccontextmanager
async def manage_lifespan(router: Router, _app: object) -> AsyncIterator[None]:
    public_urls = get_public_urls()
    streamlit_compat.disable_address_lookups(urlsplit(next(iter(public_urls), "")).hostname)
    sys.setswitchinterval(_GIL_SWITCH_INTERVAL_SECONDS)
    _print_urls(public_urls)
    Thread(target=_warm_up_server, args=(router,), daemon=True).start()
    cleanup_task = asyncio.create_task(run_cleanup_loop())
    try:
        yield
    finally:
        cleanup_task.cancel()


async def run_cleanup_loop(interval_seconds: float = 10) -> None:
    while True:
        await asyncio.sleep(interval_seconds)
        for cleanup in (cancel_idle_runs, _release_expired_data):
            try:
                cleanup()
            except Exception:
                _LOGGER.exception("Periodic cleanup failed")


def _print_urls(public_urls: list[str]) -> None:
    """Replace Streamlit's welcome message, which queries the internet for the host's address."""
    lines = [f"ldaviz is at {streamlit_compat.get_local_url()}"]
    lines += [f"For others: {url}" for url in public_urls]
    with suppress(OSError):  # stdout may be closed
        click.echo("\n".join([*lines, "Ctrl+C stops it."]))


def _warm_up_server(router: Router) -> None:
    """Compile the kernels and resolve the lazy imports, which would stall the first requests."""
    warm_up()
    for screen_class in router.screens:
        render_frame(router, router.resolve_link(screen_class.path, UploadStore()))
    gc.freeze()  # or every full collection would traverse the imported libraries


def _release_expired_data() -> None:
    upload_count, cache_entry_count = expire_uploads(), expire_caches()
    # A full collection pauses every thread, so cache entries alone wait for an idle server.
    if upload_count or (cache_entry_count and not streamlit_compat.count_active_sessions()):
        gc.collect()
        release_free_memory()
