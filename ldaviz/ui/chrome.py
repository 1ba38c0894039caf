"""The parts of a frame around the page: the navigation, the lecturer's menu and the sidebar."""

from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby

from ldaviz.markup import Content, Markup, join_html, render_html
from ldaviz.notation import mark_symbols
from ldaviz.scenes.link import join_link, read_query, write_query, write_scene
from ldaviz.scenes.presets import PRESETS
from ldaviz.scenes.scene import MAX_LINK_SEED, Scene
from ldaviz.ui.controls import Button, Link, Menu, Slider, Switch, TextInput, Toggle
from ldaviz.ui.layout import merge_layouts, render_controls
from ldaviz.ui.page import Page
from ldaviz.ui.router import Router
from ldaviz.ui.screen import CLIENT_SCOPED_PARAMETERS, NO_CONTROLS, PAGE_SCOPED_PARAMETERS, Screen

_PARAMETERS_RETAINED_BY_PRESETS = (*CLIENT_SCOPED_PARAMETERS, "pin", "resume")
_PARAMETERS_CLEARED_BY_RESET = ("pin", "tally")
_CACHE_SIZE = 128  # for markup that is the same in every frame of a playback


def get_navigation_query(screen: Screen) -> str:
    """Return the suffix of a link to another page: all but page-scoped and playback parameters."""
    params = screen.get_navigation_params()
    if screen.propagates_model:
        params = write_scene(screen.scene) | params
    dropped_names = {*PAGE_SCOPED_PARAMETERS} | {
        name
        for name, parameter in screen.view.get_parameters().items()
        if "scene" in parameter.resets_with
    }
    return join_link("", {name: text for name, text in params.items() if name not in dropped_names})


def render_navigation(router: Router, screen: Screen, query: str) -> Markup:
    links = _render_page_links(tuple(router.screens), screen.path, query)
    # An iframe may be denied downloads and storage. The stylesheet shows this link only in one.
    attributes = {"class": "new-tab-link", "target": "_blank"}
    new_tab = Link("Open in its own tab ↗", screen.get_link(), attributes)
    return render_html(t'<nav aria-label="Pages">{links}{new_tab}</nav>')


def render_menu_items(screen: Screen, page: Page) -> Markup:
    """Return the items of the lecturer's menu, to which an overlay may append."""
    is_blei = screen.view.notation == "blei"
    notation_change = {"notation": "default" if is_blei else "blei"}
    return join_html(
        [
            Toggle("present", "Present", screen.view.present),
            Switch("notation", "Blei’s notation (β, η)", is_blei, notation_change),
            _create_presets_menu(screen),
            _create_simplify_menu(screen, page),
        ]
    )


def get_visible_sliders(screen: Screen) -> list[str]:
    return list(filter(screen.view.is_control_visible, screen.get_slider_names()))


def create_sliders(screen: Screen) -> list[Slider]:
    sliders = []
    for name in get_visible_sliders(screen):
        record = screen.get_record(name)
        parameter = record.get_parameters()[name]
        symbol, description = mark_symbols(parameter.symbol), mark_symbols(parameter.description)
        value = float(record.format_value(name))
        sliders.append(Slider(name, symbol, description, parameter.slider_values, value))
    return sliders


def render_sliders(screen: Screen) -> Markup:
    """Return the primary sliders, and the others in a disclosure unless `move=` names them."""
    sliders = create_sliders(screen)
    primary_names = screen.view.move or screen.get_primary_slider_names()
    primary = [_render_slider(slider) for slider in sliders if slider.name in primary_names]
    secondary = [_render_slider(slider) for slider in sliders if slider.name not in primary_names]
    if not secondary:
        return join_html(primary)
    return render_html(
        t'{primary}<details class="more-parameters"><summary>More parameters</summary>'
        t"<div>{secondary}</div></details>"
    )


def render_sidebar(screen: Screen, page: Page) -> Markup:
    """Return what follows the sliders: the page's note and controls, and the seed."""
    view, parts = screen.view, []
    if page.sidebar_note and not view.move:
        parts.append(t"<p>{page.sidebar_note}</p>")
    if controls := render_controls(page.sidebar_controls, view):
        parts.append(t"<div>{controls}</div>")
    if screen.uses_seed() and view.is_control_visible("seed"):
        seed = TextInput("seed", "Seed", str(screen.scene.seed), {"inputmode": "numeric"})
        parts.append(t"<div>{seed}{create_resample_button(screen.scene)}</div>")
    return join_html(parts)


def create_resample_button(scene: Scene) -> Button:
    return Button("new-draw", "New draw", {"seed": (scene.seed + 1) % (MAX_LINK_SEED + 1)})


@lru_cache(_CACHE_SIZE)
def _render_slider(slider: Slider) -> Markup:
    return render_html(slider)


@lru_cache(_CACHE_SIZE)
def _render_page_links(screen_classes: tuple[type[Screen], ...], path: str, query: str) -> Markup:
    items: list[Content] = []
    for group, members in groupby(screen_classes, key=lambda screen_class: screen_class.group):
        links = {
            cls.path: Link(
                cls.name, cls.path + query, {"aria-current": cls.path == path and "page"}
            )
            for cls in members
        }
        label = t"<b>{group}</b>" if path in links else group
        items += [Menu(label, *links.values())] if group else links.values()
    return join_html(items)


def _create_presets_menu(screen: Screen) -> Markup:
    names = _get_preset_independent_names(tuple(screen.screen_classes))
    params = screen.get_navigation_params()
    retained = {name: text for name, text in params.items() if name in names}
    shows_scene = bool(Scene.get_parameters().keys() & screen.get_slider_names())
    return _render_presets_menu(screen.path, screen.scene.model, write_query(retained), shows_scene)


@cache
def _get_preset_independent_names(screen_classes: tuple[type[Screen], ...]) -> set[str]:
    names: dict[bool, set[str]] = {True: set(), False: set()}
    for view_type in (cls.view_type for cls in screen_classes):
        names[view_type.is_preset_independent].update(view_type.get_parameters())
    return names[True] - names[False] | {*_PARAMETERS_RETAINED_BY_PRESETS}


@lru_cache(_CACHE_SIZE)
def _render_presets_menu(path: str, model: int, retained_query: str, shows_scene: bool) -> Markup:
    """Return the Scenes menu. A preset with no page of its own needs a page that `shows_scene`."""
    retained, links = read_query(retained_query), []
    for preset in PRESETS.values():
        if preset.page or shows_scene:
            scene = preset.scene if preset.page else replace(preset.scene, model=model)
            params = write_scene(scene) | read_query(preset.view) | retained
            links.append(Link(mark_symbols(preset.title), join_link(preset.page or path, params)))
    initial = {k: v for k, v in retained.items() if k not in _PARAMETERS_CLEARED_BY_RESET}
    links.append(Link("Start over", join_link(path, initial)))
    return render_html(Menu("Scenes", *links, name="submenu"))


def _create_simplify_menu(screen: Screen, page: Page) -> Menu:
    """Return the menu that sets `show=` and `move=`."""
    panels = list(merge_layouts(page).iter_panels())
    labels = {name: screen.get_record(name).get_symbol(name) for name in screen.get_slider_names()}
    groups = (page.tabs, page.toolbar, page.sidebar_controls, *(panel.controls for panel in panels))
    labels |= {name: name for controls in groups for name in controls}
    if screen.uses_seed():
        labels["seed"] = "seed"
    panel_labels = tuple((panel.name, panel.name) for panel in panels)
    return Menu(
        "Simplify",
        t"<b>Panels</b>{_render_switches('show', panel_labels, screen.view.show)}",
        t"<b>Controls</b>{_render_switches('move', tuple(labels.items()), screen.view.move)}",
        name="submenu",
    )


@lru_cache(_CACHE_SIZE)
def _render_switches(
    parameter: str, labels: tuple[tuple[str, str], ...], selected: tuple[str, ...]
) -> Markup:
    """Return a switch for each (name, label) of the list `parameter`. One panel must remain."""
    names, switches = [name for name, _ in labels], []
    visible = {name for name in names if not selected or name in selected}
    for name, label in labels:
        toggled = [other for other in names if other in visible ^ {name}]
        value = "" if toggled == names else ",".join(toggled) or NO_CONTROLS
        change = None if parameter == "show" and not toggled else {parameter: value}
        switches.append(Switch(f"{parameter}-{name}", mark_symbols(label), name in visible, change))
    return join_html(switches)
