"""The HTML document of every page: Streamlit's own, with the app's scripts before Streamlit's."""

from functools import cache

from starlette.convertors import StringConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ldaviz.frontend import load_script
from ldaviz.markup import Markup, render_html
from ldaviz.server import streamlit_compat
from ldaviz.server.client_token import set_token_cookie
from ldaviz.server.static_files import STATIC_PATH


class _PageConvertor(StringConvertor):
    regex = "(?:[^/.]+/?)?"  # matches an unknown page too, but no file such as favicon.png


def create_index_route(base_path: str) -> Route:
    register_url_convertor("page", _PageConvertor())
    return Route(base_path + "{page:page}", _serve_index_page)


async def _serve_index_page(request: Request) -> Response:
    page = request.path_params["page"]
    if page.endswith("/"):  # a relative redirect preserves a prefix that a proxy has stripped
        return RedirectResponse(f"../{page[:-1]}?{request.url.query}".removesuffix("?"))
    response = HTMLResponse(_render_index_page(), headers={"cache-control": "no-cache"})
    set_token_cookie(request, response)
    return response


@cache
def _render_index_page() -> str:
    # Loading the controller here lets it request the first frame while Streamlit starts.
    scripts = render_html(
        t"<script>{Markup(load_script('browser_check.js'))}</script>"
        t'<script type="module" src="./{STATIC_PATH}/js/controller.js"></script>'
    )
    return streamlit_compat.read_index_html().replace("<script", f"{scripts}<script", 1)
