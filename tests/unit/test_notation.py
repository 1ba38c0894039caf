"""The switch between the default symbols and those of Blei et al."""

from html import unescape

from hypothesis import given, settings
from hypothesis import strategies as st

from ldaviz.markup import render_html
from ldaviz.notation import apply_notation, mark_symbols, translate_symbols


def test_literal_symbols_are_switched_simultaneously():
    markup = render_html(t"φ ~ Dirichlet(β), θ ~ Dirichlet(α)")
    assert unescape(apply_notation(markup, "blei")) == "β ~ Dirichlet(η), θ ~ Dirichlet(α)"
    assert unescape(apply_notation(markup, "default")) == "φ ~ Dirichlet(β), θ ~ Dirichlet(α)"


def test_letter_names_follow_their_symbols():
    assert translate_symbols("φ (phi) & β (beta)", "blei") == "β (beta) & η (eta)"


def test_mark_symbols_escapes_plain_text():
    assert apply_notation(mark_symbols("<b>β"), "blei") == "&lt;b&gt;η"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["φ", "β", "ϕ", "(phi)", "&#966;", "&", "#946;", "ως"])))
def test_interpolated_text_is_never_switched(parts):
    text = "".join(parts)
    assert unescape(apply_notation(render_html(t"φ: {text}"), "blei")) == f"β: {text}"
