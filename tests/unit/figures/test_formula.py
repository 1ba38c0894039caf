"""LaTeX to MathML."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz.errors import InputError
from ldaviz.figures.formula import color_term, quote_text, render_formula
from tests.support.rendering import parse_html


def parse_formula(latex):
    return parse_html(render_formula(latex, display=True))


def test_aligned_environment_has_one_row_per_line():
    formula = parse_formula(r"\begin{aligned} a &= b \\ &= c \end{aligned}")
    assert [row.text for row in formula.find_all("mtr")] == ["a = b", "= c"]


def test_font_commands_select_mathematical_alphabets():
    assert parse_formula(r"\mathbf{z} \mathbb{E} \mathcal{L}").text.startswith("𝐳 𝔼 ℒ")


def test_long_formula_splits_only_at_operators_outside_brackets():
    formula = parse_formula(r"p(z_i = k \mid w) \propto (n + \alpha) \times \frac{a + b}{c} = -1")
    assert [segment.text for segment in formula.find_all("math")] == [
        "p ( z i = k ∣ w )",
        "∝ ( n + α )",
        "× a + b c",
        "= − 1",
    ]


def test_color_term_colors_only_its_argument():
    (term,) = parse_formula(color_term("a + b", "#0072B2") + "+ c").find_all("mrow")
    assert (term["style"], term.text) == ("color:#0072B2;", "a + b")


@given(st.text(alphabet="ab🐢{}$&#%_\\^~<>/='-", min_size=1))
def test_quote_text_preserves_every_character(text):
    assert parse_formula(quote_text(text)).text.replace(" ", "") == text


def test_references_add_no_id_or_link_to_the_page():
    formula = parse_formula(r"\begin{align} a \label{x} \end{align} \eqref{x}")
    assert "(1)" in formula.text
    assert not formula.find_all("[id]") + formula.find_all("[href]")


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\alpah", r'Unknown command "\\alpah"'),
        (r"\frac{a}", "Expected argument"),
        (r"\newcommand{\a}{\a\a x}\a", "Too many expansions"),
        (r"\hat" * 400 + " x", "nested more than 40 levels"),
        ("\\text{\uffff}", "control character"),
    ],
    ids=["command", "argument", "recursion", "depth", "character"],
)
def test_invalid_formula_raises_input_error_with_cause(latex, cause):
    with pytest.raises(InputError, match=cause):
        render_formula(latex)
