"""Render a frame: everything that a browser tab shows for one link."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from ldaviz.figures.figure import Figure
from ldaviz.glossary import render_term_popovers
from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.notation import apply_notation, mark_symbols
from ldaviz.scenes.presets import PRESETS
from ldaviz.ui import chrome, layout
from ldaviz.ui.controls import Button, Menu
from ldaviz.ui.page import Page
from ldaviz.ui.router import ResolvedRoute, Router
from ldaviz.ui.screen import Screen, View

MISSING_TABLE_MESSAGE = (
    "This link names an uploaded table that is not here, so these are the built-in topics. "
    "Upload the same file, under Edit, to get it back."
)
_EXPIRED_TABLE_MESSAGE = MISSING_TABLE_MESSAGE.replace("is not here", "has expired")
_GLOSSARY_PATH = "glossary"

# A drag does not update these until the slider is released.
_CHROME_REGIONS = ("navigation", "menu", "sliders", "side")


class Frame(TypedDict):
    link: str  # canonical, for the address bar
    regions: dict[str, Markup]  # by `data-region`
    slots: dict[str, Markup]  # the figures, by `data-slot`
    modes: list[str]  # `data-modes` of the root element, for the stylesheets
    has_pending_work: bool  # whether the browser must request the next frame
    poll_delay: float  # seconds before that request
    uses_upload_store: bool
    is_upload_missing: bool
    is_rejected: bool


def render_frame(
    router: Router,
    route: ResolvedRoute,
    addresses: Sequence[str] = (),
    *,
    is_preview: bool = False,
    is_narrow: bool = False,
) -> Frame:
    """Return the frame of `route`.

    `addresses` are the server's public URLs. With `is_preview`, for a slider in mid-drag, the frame
    omits the regions around the page. With `is_narrow`, figures are drawn for a phone.
    """
    screen, view, overlay = route.screen, route.screen.view, route.overlay
    # Read first: work that finishes during rendering would otherwise never be shown.
    has_pending_work = screen.has_pending_work()
    page = (overlay or screen).build_page()
    board, figures = layout.render_board(page, view, is_narrow=is_narrow)
    # Pending work may still add the panels that `show=` names.
    notices = route.notices + ([] if has_pending_work else _check_panel_names(view, figures))

    regions = dict.fromkeys(_CHROME_REGIONS, Markup()) | {
        "head": _render_heading(screen, page),
        "notices": join_html(t'<p role="alert">{notice}</p>' for notice in notices),
        "board": render_html(t"{board}{_render_topic_highlight(view.topic, figures)}"),
    }
    if not is_preview:
        navigation_query = chrome.get_navigation_query(screen)
        regions |= {
            "navigation": chrome.render_navigation(router, screen, navigation_query),
            "menu": chrome.render_menu_items(screen, page),
            "sliders": chrome.render_sliders(screen),
            "side": chrome.render_sidebar(screen, page),
        }
    flags = {"present": view.present, "full": view.full in figures}
    modes = [mode for mode, is_set in flags.items() if is_set]
    if overlay:
        regions = overlay.render_regions(regions, page, addresses)
        modes += overlay.get_modes(page, figures)
    slots = {name: figure.markup for name, figure in figures.items()}
    if is_preview:
        regions = {name: html for name, html in regions.items() if name not in _CHROME_REGIONS}
    else:
        if regions["menu"]:
            regions["menu"] = render_html(Menu("Teach", regions["menu"]))
        content = "".join([*regions.values(), *slots.values()])
        regions["popovers"] = render_term_popovers(content, _GLOSSARY_PATH + navigation_query)
    return {
        "link": screen.get_link(),
        "regions": {name: apply_notation(html, view.notation) for name, html in regions.items()},
        "slots": {name: apply_notation(html, view.notation) for name, html in slots.items()},
        "modes": modes,
        "has_pending_work": has_pending_work,
        "poll_delay": screen.get_poll_delay() if has_pending_work else 0,
        "uses_upload_store": screen.uses_upload_store(),
        "is_upload_missing": screen.is_upload_missing(),
        "is_rejected": route.is_rejected,
    }


def render_warnings(screen: Screen, page: Page) -> Markup:
    warnings = [page.warning]
    if screen.scene.upload and not screen.scene.table:
        has_expired = screen.upload_store.get_absence_reason(screen.scene.upload) == "expired"
        warnings.append(_EXPIRED_TABLE_MESSAGE if has_expired else MISSING_TABLE_MESSAGE)
    return join_html(t'<p class="warning">{warning}</p>' for warning in warnings if warning)


def _render_heading(screen: Screen, page: Page) -> Markup:
    view, preset = screen.view, PRESETS.get(screen.scene.preset)
    instruction: Content = ""
    if preset and preset.is_valid_for(screen.scene) and preset.page in ("", screen.path):
        instruction = t" <b>{mark_symbols(preset.instruction)}</b>"
    description = t'<p class="sentence">{page.description}{instruction}</p>'
    return render_html(
        t"<header><h1>{page.title}</h1>{layout.render_controls(page.tabs, view)}</header>"
        t"{'' if view.present else description}{render_warnings(screen, page)}"
        t'<div class="toolbar">{layout.render_controls(page.toolbar, view)}</div>'
    )


def _check_panel_names(view: View, figures: Mapping[str, Figure]) -> list[str]:
    if not view.show or view.full or figures.keys() & view.show:
        return []
    return [f"This view has none of the panels that show= names. It has {', '.join(figures)}."]


def _render_topic_highlight(topic_number: int, figures: Mapping[str, Figure]) -> Content:
    """Return the style that dims all other topics, and the button that removes it."""
    if not any(layout.has_topic(figure, topic_number) for figure in figures.values()):
        return ""
    label = f"Topic {topic_number} is highlighted. Show all ✕"
    return (
        t'<style data-highlighted-topic="{topic_number}">'
        t"[data-slot] {layout.render_dimming_rule(topic_number)}</style>"
        t"{Button('clear-topic', label, {'topic': 0})}"
    )
