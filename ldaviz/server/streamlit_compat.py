"""The only module that uses Streamlit's private API. Check it before moving the version pin."""

from pathlib import Path

from starlette.requests import HTTPConnection
from streamlit import config, net_util
from streamlit.file_util import get_static_dir
from streamlit.runtime import Runtime
from streamlit.web.server import server_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed
lazy from streamlit.web.cli import main as streamlit_command


def read_index_html() -> str:
    return Path(get_static_dir(), "index.html").read_text("utf-8")


def is_origin_allowed(connection: HTTPConnection) -> bool:
    """Apply the checks of Host and Origin that Streamlit applies to its own socket."""
    return _is_origin_allowed(connection.headers.get("origin"), connection.headers.get("host"))


def get_local_url() -> str:
    return server_util.get_url(server_util.get_display_address(config.get_option("server.address")))


def disable_address_lookups(internal_address: str | None) -> None:
    """Stop Streamlit from querying the internet for this host's address in its origin check."""
    net_util.get_internal_ip = lambda: internal_address
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def count_active_sessions() -> int:
    return Runtime.instance()._session_mgr.num_active_sessions()


def run_cli(arguments: list[str]) -> None:
    """Run the `streamlit` command with `arguments` in this process."""
    streamlit_command.main(arguments, "streamlit", standalone_mode=False)
