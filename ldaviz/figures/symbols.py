"""The application's own formulas, whose φ and β follow the notation."""

from ldaviz.figures import palette
from ldaviz.figures.formula import color_term, render_formula
from ldaviz.markup import Markup
from ldaviz.notation import mark_symbols


def render_math(latex: str, *, display: bool = False) -> Markup:
    """Return `latex` as MathML that follows the notation. It must contain no user text."""
    return mark_symbols(render_formula(latex, display=display))


def color_by_topic(latex: str, topic: int) -> str:
    """Return LaTeX that sets `latex` in the colour of the 0-based `topic`."""
    return color_term(latex, palette.get_topic_colour(topic))
