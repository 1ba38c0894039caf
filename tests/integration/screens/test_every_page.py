"""Properties of every view of every screen."""

import json
import re
from xml.etree import ElementTree

import pytest

from app import PAGES_DIRECTORY
from ldaviz.scenes.scene import Scene
from ldaviz.screens import SITE
from ldaviz.server.streamlit_script import get_stub_name
from ldaviz.ui.figure_export import export_figure
from ldaviz.ui.layout import merge_layouts
from tests.support.rendering import RenderedPage
from tests.support.views import VIEWS, merge_query

for_every_view = pytest.mark.parametrize("link", VIEWS)
EXTREME_QUERIES = [
    "k=1&alpha=0.01&beta=0.01&xi=1&docs=1&v=2&seed=2",
    "k=20&alpha=0.01&beta=0.01&xi=1&docs=5000&v=2&corners=20,20,99",
    "k=20&alpha=100&beta=100&xi=500&docs=30&v=100&doc=9999&token=1000",
    "k=2&v=3&words=<b>x</b>+a%26amp;+%22",
]


def serialize_content(page):
    """Return the figures and headings of `page` as one string, which must have no NaN."""
    frame = page.frame
    content = json.dumps([frame["slots"], frame["regions"]["board"], page.get_region("head").text])
    assert not re.search(r"\b(nan|inf)\b", re.sub(r"base64,[\w+/=]*", "", content))
    return content


def get_exported_text(page, panel_name):
    svg = ElementTree.fromstring(export_figure(page.screen, panel_name)["markup"])
    return " ".join(svg.itertext())


def test_pages_directory_has_exactly_one_stub_for_each_screen():
    expected = {get_stub_name(screen_class) for screen_class in SITE.screens}
    assert {path.stem for path in PAGES_DIRECTORY.glob("*.py")} == expected


def test_each_link_key_names_one_parameter():
    for screen_class in SITE.screens:
        for name, parameter in screen_class.view_type.get_parameters().items():
            assert parameter == SITE.view_parameters[name], name
            assert name not in Scene.get_parameters()


# The sliders of the excluded views affect only the download, or later steps.
@pytest.mark.parametrize(
    "link", [link for link in VIEWS if "tab=export" not in link and "step-by-step" not in link]
)
def test_every_visible_slider_changes_content(link):
    page = RenderedPage(link)
    for name in page.sliders:
        values = page.screen.get_record(name).get_parameters()[name].slider_values
        low, high = (page.apply_change(**{name: value}) for value in (values[0], values[-1]))
        assert not high.notices
        assert serialize_content(low) != serialize_content(high), f"{name} has no effect"


@for_every_view
@pytest.mark.parametrize("query", EXTREME_QUERIES)
def test_extreme_values_render_and_words_are_escaped(link, query):
    page = RenderedPage(merge_query(link, query))
    assert len(serialize_content(page)) > 300
    assert not [element for element in page.document.find_all("b") if element.text == "x"]


@for_every_view
def test_canonical_link_restores_frame_and_no_markup_is_escaped_twice(link):
    page = RenderedPage(link)
    assert RenderedPage(page.link).frame == page.frame
    assert not re.search(r"</\w+>|&#?\w+;", page.text)


@for_every_view
def test_each_panel_renders_alone_and_each_drawing_exports_as_xml(link):
    page = RenderedPage(link)
    for panel in merge_layouts(page.screen.build_page()).iter_panels():
        for alone in (page.apply_change(show=panel.name), page.apply_change(full=panel.name)):
            assert list(alone.frame["slots"]) == [panel.name]
            actual, expected = (rendered.get_slot(panel.name) for rendered in (alone, page))
            if panel.name == "key":  # it may omit a last sentence about the other panels
                assert expected.text.startswith(actual.text)
            elif actual.children or expected.children:  # a figure may have only a caption
                assert actual.children[0].children == expected.children[0].children
        if export_figure(page.screen, panel.name)["kind"] == "svg":
            assert "seed" in get_exported_text(page, panel.name)


@pytest.mark.parametrize("screen_class", SITE.screens)
def test_navigation_reaches_every_page_with_scene_and_notation(screen_class):
    page = RenderedPage(f"{screen_class.path}?k=5&notation=blei&topic=2")
    links = [a for a in page.get_region("navigation").find_all("a") if "target" not in a.attributes]
    targets = [RenderedPage(link["href"].removeprefix("./")).screen for link in links]
    assert [type(screen) for screen in targets] == list(SITE.screens)
    assert {(s.scene.k, s.view.notation, s.view.topic) for s in targets} == {(5, "blei", 0)}


@for_every_view
def test_every_link_on_page_carries_notation(link):
    page = RenderedPage(merge_query(link, "notation=blei"))
    targets = [a["href"] for a in page.document.find_all("a") if a["href"].startswith("./")]
    assert targets
    assert [target for target in targets if "notation=blei" not in target] == []


@for_every_view
def test_drawing_shown_alone_has_sentence_as_caption(link):
    page = RenderedPage(link)
    for name, markup in page.frame["slots"].items():
        if markup.startswith("<svg"):
            (caption,) = page.apply_change(show=name).get_region("board").find_all("figcaption")
            assert len(caption.text.split()) >= 5, (name, caption.text)


@pytest.mark.parametrize(
    ("link", "panel_name", "expected"),
    [
        (
            "full-lda?alpha=50&pin=model%3D3%26alpha%3D0.02",
            "pinned-simplex",
            "model 3, K = 3, α = 0.02, ξ",
        ),
        ("full-lda?alpha=50&pin=model%3D3%26alpha%3D0.02", "simplex", "LDA · K = 3, α = 50, β"),
        ("full-lda?notation=blei", "heatmap", "α = 0.5, η = 0.5"),
        ("priors", "low-simplex", "K = 3, α = 0.05, ξ"),
        ("practice?my_alpha=7&seed=3", "mystery", " · seed 3"),
        ("recover?model=3&sweep=4", "heatmap", "V = 12, sweep = 4, seed 0"),
    ],
)
def test_exported_figure_names_its_parameter_values(link, panel_name, expected):
    assert expected in get_exported_text(RenderedPage(link), panel_name)


def test_highlighted_topic_absent_from_page_dims_nothing():
    selector = "[data-highlighted-topic]"
    assert RenderedPage("priors?k=8&topic=7").document.find_all(selector)
    assert not RenderedPage("priors?k=8&topic=7&question=uneven").document.find_all(selector)


def test_presets_retain_score_and_are_offered_only_where_they_apply():
    page = RenderedPage("practice?tally=3,4,5&seed=5")
    assert page.click_button("Sharp topics").click_button("Practice").query["tally"] == "3,4,5"
    assert "tally" not in page.click_button("Start over").query
    assert "chapter" not in page.get_region("menu").text
    assert "chapter" in RenderedPage("full-lda").get_region("menu").text
