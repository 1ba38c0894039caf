"""The glossary page, term popovers, and the notation on every page and built-in slide."""

import re
from html import unescape

import pytest

from ldaviz.glossary import TERMS
from ldaviz.lessons.library import BUILT_IN_LESSONS, load_lesson_file
from ldaviz.scenes.link import split_link
from tests.support.rendering import RenderedPage
from tests.support.views import VIEWS, merge_query

# Symbols that no notation switches, because they are not character references.
UNMARKED_SYMBOL = re.compile(r".{0,40}[φϕβ].{0,20}")


def list_unmarked_symbols(page):
    """Return the context of each one, outside the places that name both notations."""
    parts = {**page.frame["regions"], **page.frame["slots"]}
    return [
        f"{name}: {match}"
        for name, html in parts.items()
        for match in UNMARKED_SYMBOL.findall(html)
        if "Blei" not in match
    ]


def test_glossary_lists_every_term_once():
    names = [element.text for element in RenderedPage("glossary").get_slot("terms").find_all("dfn")]
    assert names == [term.name for term in TERMS.values()]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("scene", sorted({term.scene for term in TERMS.values()}))
def test_scene_link_is_valid(scene):
    page = RenderedPage(scene)
    path, params = split_link(scene)
    assert (page.path, page.notices) == (path, "")
    assert all(name in page.screen.get_record(name).get_parameters() for name in params)


def test_term_parameter_shows_its_entry_first():
    page = RenderedPage("glossary?term=simplex&notation=blei")
    assert next(iter(page.frame["slots"])) == "entry"
    assert page.get_slot("entry").text.startswith("simplex")
    assert page.click_button("See it live").query["notation"] == "blei"
    assert "term" not in page.click_button("Start").query


@pytest.mark.parametrize("link", VIEWS)
def test_page_has_a_popover_for_each_term_and_no_unmarked_symbol(link):
    page = RenderedPage(link)
    targets = {button["popovertarget"] for button in page.document.find_all(".term")}
    assert {entry["id"] for entry in page.get_region("popovers").find_all("aside")} == targets
    assert list_unmarked_symbols(page) == []


@pytest.mark.parametrize("lesson", BUILT_IN_LESSONS)
def test_built_in_slides_have_no_unmarked_symbol(lesson):
    for number, slide in enumerate(load_lesson_file(BUILT_IN_LESSONS[lesson]).slides, 1):
        vote = "&vote=none" if slide.question else ""
        page = RenderedPage(f"?lesson={lesson}&slide={number}{vote}")
        assert list_unmarked_symbols(page) == [], number


@pytest.mark.parametrize("link", ["", "full-lda", "step-by-step?maths=1", "priors?question=use"])
def test_blei_notation_switches_symbols_but_not_user_words(link):
    link = merge_query(link, "words=φως+βίος&v=2")
    default, blei = RenderedPage(link), RenderedPage(merge_query(link, "notation=blei"))
    for name, html in default.frame["slots"].items():
        if name not in ("notation", "models"):  # constant symbols of Blei et al., and links
            expected = re.sub("φ(?!ως)|β(?!ίος)", lambda m: "βη"[m[0] == "β"], unescape(html))
            assert unescape(blei.frame["slots"][name]) == expected
    assert blei.sliders == default.sliders
    assert "φ" not in blei.get_region("board").text.replace("φως", "")
