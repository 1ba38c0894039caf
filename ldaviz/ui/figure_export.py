"""Export one panel as a standalone image, with its parameter values in the caption."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypedDict

from ldaviz.errors import InputError
from ldaviz.figures.figure import Figure
from ldaviz.figures.interactive.figure import InteractiveFigure
from ldaviz.markup import Content
from ldaviz.notation import apply_notation, translate_symbols
from ldaviz.scenes.scene import Scene
from ldaviz.ui.layout import has_topic, merge_layouts, render_dimming_rule
from ldaviz.ui.screen import Screen


class ExportedFigure(TypedDict):
    kind: Literal["svg", "html"]  # the browser converts either to PNG
    markup: str


def export_figure(screen: Screen, panel_name: str) -> ExportedFigure:
    # With `full=`, a panel's caption includes what a separate legend would say.
    screen = replace(screen, view=replace(screen.view, full=panel_name))
    page, notation = screen.build_page(), screen.view.notation
    panels = {panel.name: panel for panel in merge_layouts(page).iter_panels()}
    if panel_name not in panels:
        raise InputError("This view has no such panel")
    panel = panels[panel_name]
    figure = panel.render()
    body: Content = figure.body
    if isinstance(figure, InteractiveFigure) and figure.size:  # downloads.js fills this image
        body = t'<image width="{figure.size.width}" height="{figure.size.height}"/>'
    elif has_topic(figure, screen.view.topic):
        body = t"<style>{render_dimming_rule(screen.view.topic)}</style>{body}"
    source = replace(screen, scene=panel.scene) if panel.scene else screen
    settings = t"{page.title} · {_format_settings(source, page.caption_parameters)}"
    caption = t"{panel.title} {figure.caption}"
    if figure.size:
        svg = Figure(body, caption, figure.size).to_svg(settings)
        return {"kind": "svg", "markup": apply_notation(svg, notation)}
    html = Figure(body, t"{caption}<br>{settings}").to_html()
    return {"kind": "html", "markup": apply_notation(html, notation)}


def _format_settings(screen: Screen, names: Sequence[str] | None) -> str:
    names = screen.get_slider_names() if names is None else names
    settings = []
    if screen.scene.model != screen.model and Scene.get_parameters().keys() & names:
        settings.append(f"model {screen.scene.model}")
    for name in names:
        record = screen.get_record(name)
        symbol = translate_symbols(record.get_symbol(name), screen.view.notation)
        settings.append(f"{symbol} = {record.format_value(name)}")
    return ", ".join([*settings, f"seed {screen.scene.seed}"])
