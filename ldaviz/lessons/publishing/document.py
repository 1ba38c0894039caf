"""Assemble the published file: styles, scripts, packed slides, the glossary and a handout."""

import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from ldaviz.figures.formula import render_font_face
from ldaviz.frontend import bundle_scripts, load_stylesheet
from ldaviz.glossary import TERMS, link_term, render_definition, render_term_popovers
from ldaviz.lessons import slide_markup
from ldaviz.lessons.file.lesson import ImageFile, Lesson
from ldaviz.lessons.images import encode_data_url, read_image
from ldaviz.lessons.markdown import MarkdownRenderer
from ldaviz.lessons.playback import SlidePosition
from ldaviz.lessons.publishing.static_frames import FrameRenderer
from ldaviz.markup import Content, Markup, render_html
from ldaviz.notation import apply_notation

GLOSSARY_BUTTON = Markup('<button popovertarget="glossary">Glossary</button>')

_PLAYER_FILES = files("ldaviz.lessons.publishing")
_IMPORT_STATEMENT = re.compile(r"^import .*\n", re.MULTILINE)
_POLICY = (
    "default-src 'none'; img-src data: blob:; font-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'"
)


class PublishedSlide(NamedTuple):
    pack: str
    needs_plotly: bool
    handout: Markup
    solution: Markup  # for the end of the handout; empty if the slide has no question


def render_handout_sections(
    position: SlidePosition, renderer: MarkdownRenderer, first: FrameRenderer, last: FrameRenderer
) -> tuple[Markup, Markup]:
    """Return the slide and its solution, with the scene before (`first`) or after the reveal."""

    def render_section(text: Content, scene: Content) -> Markup:
        return render_html(t'<section style="--number:{position.number}">{text}{scene}</section>')

    text, slide = slide_markup.render_slide_text(position, renderer), position.slide
    after = last.render_frame(fill_slots=True)
    if not slide.question:
        return render_section(text, after.scene), Markup()
    before = first.render_frame(fill_slots=True)
    solution = slide_markup.render_solution(slide.title, slide.question, renderer)
    changed_scene = "" if after.slots == before.slots else after.scene
    return render_section(text, before.scene), render_section(solution, changed_scene)


def render_document(lesson: Lesson, slides: Sequence[PublishedSlide], notation: str) -> str:
    renderer = MarkdownRenderer.from_lesson(lesson, is_offline=True)
    title = renderer.render_label(lesson.title).html
    text, scene, controls, navigation = (
        t'<div data-region="{name}"></div>' for name in ("text", "scene", "controls", "navigation")
    )
    # Without scripts, as in the preview of an e-mail, only the handout shows.
    body = render_html(
        t'<main class="ldaviz player" hidden>'
        t"{slide_markup.render_slide(text, scene, controls, navigation)}</main>"
        t'<div class="ldaviz" data-region="status"></div>'
        t'<div class="ldaviz">{_render_glossary()}</div>'
        t"<noscript>{_render_handout(lesson, renderer, slides)}</noscript>\n"
    )
    packs = (t'<script type="text/plain" data-pack>{slide.pack}</script>\n' for slide in slides)
    needs_plotly = any(slide.needs_plotly for slide in slides)
    plotly = t"<script>{_load_plotly()}</script>\n" if needs_plotly else ""
    policy = _POLICY + (" 'unsafe-eval'" if needs_plotly else "")  # for plotly.js's WebGL plots
    return render_html(t"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="ldaviz"><link rel="icon" href="data:,">
<title>{apply_notation(title, notation).striptags()}</title>
<style>{_load_styles()}</style></head><body>
{_embed_images(apply_notation(body, notation), lesson)}{packs}{plotly}
<script type="module">{_load_scripts()}</script></body></html>
""")


def _render_handout(
    lesson: Lesson, renderer: MarkdownRenderer, slides: Sequence[PublishedSlide]
) -> Content:
    solutions = [slide.solution for slide in slides if slide.solution]
    return (
        t'<div class="ldaviz handout"><h1>{renderer.render_label(lesson.title)}</h1>'
        t'<div class="prose">{renderer.render_block(lesson.about)}</div>'
        t"{(slide.handout for slide in slides)}"
        t"{t'<h1 class="solutions">Answers</h1>' if solutions else ''}{solutions}</div>"
    )


def _render_glossary() -> Content:
    """Return a popover with every term, and one for each term."""
    sections = []
    for section, terms in groupby(TERMS.values(), key=lambda term: term.section):
        entries = [t'<div class="term-entry">{render_definition(term.key)}</div>' for term in terms]
        sections.append(t"<section><h2>{section}</h2><div>{entries}</div></section>")
    popovers = render_term_popovers("".join(map(link_term, TERMS)))
    return (
        t'<aside class="glossary" id="glossary" popover><header><h1>Glossary</h1>'
        t'<button popovertarget="glossary" popovertargetaction="hide">Close</button></header>'
        t"{sections}</aside>{popovers}"
    )


def _embed_images(html: Markup, lesson: Lesson) -> Markup:
    """Give each image of the handout its data. The player copies it from there to the slides."""
    for image in {image for image in lesson.images.values() if isinstance(image, ImageFile)}:
        attribute = render_html(t'data-image="{image.name}"')
        url = encode_data_url(image.name, read_image(image))
        html = html.replace(attribute, render_html(t'{attribute} src="{url}"'))
    return html


def _load_styles() -> Markup:
    player_styles = (_PLAYER_FILES / "player.css").read_text("utf-8")
    return render_font_face() + Markup(load_stylesheet(in_streamlit=False) + player_styles)


def _load_scripts() -> Markup:
    player = _IMPORT_STATEMENT.sub("", (_PLAYER_FILES / "player.js").read_text("utf-8"))
    return Markup(bundle_scripts("controls.js", "dom_patch.js", "pointer.js") + player)


def _load_plotly() -> Markup:
    return Markup((files("plotly") / "package_data/plotly.min.js").read_text("utf-8"))
