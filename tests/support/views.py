"""The link of every view of every screen, for the tests that cover them all."""

from ldaviz.scenes.link import join_link, read_query
from ldaviz.screens import SITE
from tests.support.rendering import RenderedPage

# States that no tab leads to.
_EXTRA_LINKS = [
    "full-lda?pin=model%3D4",
    "varying-length?pin=model%3D2",
    "step-by-step?model=1&step=9",
    "step-by-step?step=30&maths=1",
    "priors?question=why&seen=20",
    "recover?model=3&guess=1&sweep=30",
    "recover?lens=chains&sweep=30",
    "recover?lens=token&sweep=3&redrawn=1",
    "recover?preset=bars&sweep=3",
    "why-lda?why=order&read=20",
    "how-many-topics?tried=3",
    "practice?game=alpha&checked=1",
    "practice?game=beta&checked=1",
    "practice?game=mixture&seed=2&my_mixture=2,3,5&checked=1",
    "practice?game=word&my_chance=20&checked=1",
    "practice?game=gibbs&my_chance=20&checked=1",
]


def _list_tab_links(path):
    """Return `path`, and the link of each tab in its heading."""
    page = RenderedPage(path)
    groups = page.get_region("head").find_all(".tabs")
    changes = [button["data-set"] for group in groups for button in group.find_all("button")]
    links = [path, *(page.apply_change(**read_query(change)).link for change in changes)]
    return list(dict.fromkeys(links))


VIEWS = [link for screen in SITE.screens for link in _list_tab_links(screen.path)] + _EXTRA_LINKS


def merge_query(link, query):
    path, _, link_query = link.partition("?")
    return join_link(path, read_query(link_query) | read_query(query))
