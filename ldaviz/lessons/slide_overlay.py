"""The overlay that renders a screen as a slide, retaining only its panels and controls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ldaviz.figures.figure import Figure, Size
from ldaviz.lessons import library, sharing, slide_markup
from ldaviz.lessons.markdown import MarkdownRenderer
from ldaviz.lessons.playback import SlidePosition, select_params
from ldaviz.lessons.scene_links import LESSONS_PATH, get_scene_link
from ldaviz.markup import Content, Markup, render_html
from ldaviz.scenes.link import join_link, split_link, write_query
from ldaviz.ui.chrome import create_resample_button, create_sliders
from ldaviz.ui.controls import Button, Group, Link, Menu, render_attributes
from ldaviz.ui.frames import render_warnings
from ldaviz.ui.layout import merge_layouts
from ldaviz.ui.page import Column, Page, Panel, Stack
from ldaviz.ui.screen import PAGE_SCOPED_PARAMETERS, Screen

# A scene too wide for the space beside the text goes below it, if it is low enough.
_MAX_WIDTH_BESIDE_TEXT, _MAX_HEIGHT_BELOW_TEXT = 900, 350
_SOLE_DRAWING_SIZE = Size(700, 420)  # scaled by about 1.25 on a slide, for the back row
_TEXT_PANEL_SIZE = Size(450, 170)  # an estimate, since a text panel has no intrinsic size
# A scene's Next and Back are relabelled on a slide, whose navigation has those labels.
STEP_LABELS = frozendict(back="Undo step", next="Step")


@dataclass(frozen=True)
class SlideOverlay:
    screen: Screen
    position: SlidePosition

    @property
    def has_scene(self) -> bool:
        return self.screen.path != LESSONS_PATH

    @property
    def is_scene_hidden(self) -> bool:
        position = self.position
        return not self.has_scene and position.is_awaiting_vote and bool(position.slide.scene)

    def get_modes(self, page: Page, figures: Mapping[str, Figure]) -> list[str]:
        """Return the modes by which slides.css selects a layout."""
        if not self.has_scene and not self.is_scene_hidden:
            return ["slide", "text-only"]
        width, height = _measure_layout(page.layout.filter_panels(figures), figures)
        if width <= _MAX_WIDTH_BESIDE_TEXT:
            return ["slide"]
        return ["slide", "text-above" if height <= _MAX_HEIGHT_BELOW_TEXT else "text-narrow"]

    def build_page(self) -> Page:
        if not self.has_scene:
            return Page("", "", Column())
        page, view = self.screen.build_page(), self.screen.view
        layout = merge_layouts(page) if view.show or view.full else page.layout
        if len(view.show) == 1:
            layout = layout.map_panels(_enlarge_panel)
        if self.position.is_awaiting_vote:  # the page's warning may reveal the answer
            return Page("", "", layout.map_panels(remove_panel_controls))
        opt_in = {**page.tabs, **page.sidebar_controls}
        toolbar = {name: item for name, item in opt_in.items() if name in view.move}
        toolbar |= {
            name: item for name, item in page.toolbar.items() if view.is_control_visible(name)
        }
        if "seed" in view.move:
            toolbar["seed"] = create_resample_button(self.screen.scene)
        return Page(
            "",
            "",
            layout,
            toolbar={name: _relabel_step_buttons(item) for name, item in toolbar.items()},
            warning=page.warning,
        )

    def render_regions(
        self, regions: Mapping[str, Markup], page: Page, addresses: Sequence[str]
    ) -> dict[str, Markup]:
        position, client_params = self.position, self.screen.get_client_params()
        renderer = MarkdownRenderer.from_lesson(position.lesson, write_query(client_params))
        sliders = create_sliders(self.screen)
        has_slider = bool(sliders) and "play" not in page.toolbar
        text = slide_markup.render_slide_text(position, renderer, has_slider=has_slider)
        toolbar = t"{page.toolbar.values()}"
        scene = self.render_scene(regions["board"], toolbar, page, position.is_awaiting_vote)
        index_link = Link("All lessons", join_link(LESSONS_PATH, client_params))
        navigation = (
            t'<div class="slide-tools">{self._create_exit_links()}'
            t"{sharing.create_share_button('QR code', addresses)}</div>"
            t"{slide_markup.render_slide_navigation(position, renderer, index_link)}"
        )
        slide = slide_markup.render_slide(text, scene, t"{sliders}", navigation)
        board = render_html(t"{slide}{sharing.render_share_dialog(self.screen, addresses)}")
        return dict.fromkeys(regions, Markup()) | {"notices": regions["notices"], "board": board}

    def render_scene(self, board: Content, toolbar: Content, page: Page, is_static: bool) -> Markup:
        """Return the scene's part of the slide. With `is_static`, its figures ignore clicks."""
        if self.is_scene_hidden:
            board = t'<p class="cover"><b>?</b> The figure comes with your answer.</p>'
        elif not self.has_scene:
            board = ""
        question = self.position.slide.question
        plays_on_reveal = bool(question and self.position.vote and not question.then)
        flags = {"data-static": is_static, "data-plays-on-reveal": plays_on_reveal}
        return render_html(
            t'<div class="slide-scene"{render_attributes(flags)}><div class="toolbar">{toolbar}'
            t"</div>{render_warnings(self.screen, page)}{board}</div>"
        )

    def _create_exit_links(self) -> list[Link]:
        position, client_params = self.position, self.screen.get_client_params()
        path, params = split_link(get_scene_link(self.screen))
        params = select_params(params, params.keys() - PAGE_SCOPED_PARAMETERS)
        params |= {"resume": ",".join(position.get_params().values()), **client_params}
        links = [Link("Explore", join_link(path if self.has_scene else "", params))]
        if position.lesson_name == library.DRAFT_NAME:
            editor_params = {"writing": str(position.number), **client_params}
            links.append(Link("Edit", join_link(LESSONS_PATH, editor_params)))
        return links


def remove_panel_controls(panel: Panel) -> Panel:
    return replace(panel, controls={}, is_figure=False)


def _enlarge_panel(panel: Panel) -> Panel:
    """Lay a drawing out at the size of a slide, since scaling it up would magnify its labels."""

    def render_enlarged() -> Figure:
        figure = panel.render()
        if not figure.redraw or not figure.size or figure.size.width >= _SOLE_DRAWING_SIZE.width:
            return figure
        width, max_height = _SOLE_DRAWING_SIZE
        height = min(figure.size.height * width // figure.size.width, max_height)
        return figure.redraw(Size(width, height)).with_caption(figure.caption)

    return replace(panel, render=render_enlarged)


def _relabel_step_buttons(item: Content) -> Content:
    if isinstance(item, Button) and item.key in STEP_LABELS:
        return replace(item, label=STEP_LABELS[item.key])
    if isinstance(item, Group) and not isinstance(item, Menu):
        return Group(*map(_relabel_step_buttons, item.items))
    return item


def _measure_layout(node: Panel | Stack, figures: Mapping[str, Figure]) -> Size:
    if isinstance(node, Panel):
        return figures[node.name].size or _TEXT_PANEL_SIZE
    sizes = [_measure_layout(child, figures) for child in node.children] or [Size(0, 0)]
    widths, heights = [size.width for size in sizes], [size.height for size in sizes]
    if isinstance(node, Column):
        return Size(max(widths), sum(heights))
    return Size(sum(widths), max(heights))
