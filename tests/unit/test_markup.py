from xml.etree import ElementTree

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ldaviz.markup import Markup, join_html, render_html


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"])))
def test_text_round_trips_through_elements_and_attributes(text):
    element = ElementTree.fromstring(render_html(t"<a b=\"{text}\" c='{text}'>{text}</a>"))
    assert (element.text or "", element.attrib) == (text, {"b": text, "c": text})


def test_characters_that_xml_forbids_are_replaced():
    assert render_html("a\x00\x1b\uffff\n") == "a\ufffd\ufffd\ufffd\n"


def test_markup_templates_and_iterables_nest_without_double_escaping():
    items = (t"<li>{word}</li>" for word in ["<", Markup("<br>")])
    assert render_html(t"<ul>{items}{None}</ul>") == "<ul><li>&lt;</li><li><br></li></ul>"


def test_format_specs_and_conversions_apply_before_escaping():
    rendered = render_html(t"{np.float64(0.126):.2f} {1234:,} {'<':>2} {'<'!r}")
    assert rendered == "0.13 1,234  &lt; &#x27;&lt;&#x27;"


def test_join_escapes_plain_items_and_separators():
    joined = join_html(["<", t"<hr>"], "&")
    assert (type(joined), joined) == (Markup, "&lt;&amp;<hr>")
