"""Render a slide's scene for a file, in which no server responds to its controls."""

from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from ldaviz.figures.interactive.figure import InteractiveFigure
from ldaviz.lessons.exercises import Exercise
from ldaviz.lessons.slide_overlay import SlideOverlay, remove_panel_controls
from ldaviz.markup import Markup
from ldaviz.ui.controls import Status, iter_controls
from ldaviz.ui.layout import render_board
from ldaviz.ui.page import Page, Panel

PLOTLY_MODE = "plotly"  # marks a frame that needs plotly.js


class StaticFrame(NamedTuple):
    scene: Markup
    slots: dict[str, Markup]
    modes: list[str]


class FrameRenderer:
    """Renders one screen for any device, and each of its panels only once.

    Unless `is_static`, clicks on the figures reach the player.
    """

    def __init__(self, overlay: SlideOverlay, *, is_static: bool = True) -> None:
        self._overlay, self._is_static = overlay, is_static

    @cached_property
    def page(self) -> Page:
        page = self._overlay.build_page()
        return replace(page, layout=page.layout.map_panels(_prepare_panel))

    def render_frame(self, *, is_narrow: bool = False, fill_slots: bool = False) -> StaticFrame:
        overlay, page = self._overlay, self.page
        board, figures = render_board(
            page, overlay.screen.view, is_narrow=is_narrow, fill_slots=fill_slots
        )
        # An exercise's status is its score, which a file does not keep.
        controls = [] if isinstance(overlay.screen, Exercise) else page.toolbar.values()
        statuses = (control for control in iter_controls(controls) if isinstance(control, Status))
        modes = overlay.get_modes(page, figures)
        if any(isinstance(figure, InteractiveFigure) for figure in figures.values()):
            modes.append(PLOTLY_MODE)
        scene = overlay.render_scene(board, t"{statuses}", page, self._is_static)
        return StaticFrame(scene, {name: figure.markup for name, figure in figures.items()}, modes)


def _prepare_panel(panel: Panel) -> Panel:
    return replace(remove_panel_controls(panel), render=cache(panel.render))
