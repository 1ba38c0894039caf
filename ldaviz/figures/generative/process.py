"""The generative process of a model: as a one-line summary, and as pseudocode."""

from collections.abc import Collection
from functools import cache

from ldaviz.figures.figure import Figure
from ldaviz.figures.symbols import render_math
from ldaviz.markup import Markup

# Each variable's label, its LaTeX if it is random, and its LaTeX if it is fixed.
_VARIABLES = frozendict(
    phi=("topic", r"\varphi_k \sim \text{Dirichlet}(\beta)", r"\varphi_k \text{ fixed}"),
    lengths=("length", r"N_d \sim \text{Poisson}(\xi)", r"N_d = \xi"),
    theta=("mixture", r"\theta_d \sim \text{Dirichlet}(\alpha)", r"\theta_d \text{ fixed}"),
    topics=("assignment", r"z_{dn} \sim \text{Multinomial}(\theta_d)", ""),
    words=("word", r"w_{dn} \sim \text{Multinomial}(\varphi_{z_{dn}})", ""),
)
# Each line's indentation depth, and the variable that it draws or the loop that it opens.
_PSEUDOCODE = (
    (0, "for each topic k"),
    (1, "phi"),
    (0, "for each document d"),
    (1, "lengths"),
    (1, "theta"),
    (1, "for each token n"),
    (2, "topics"),
    (2, "words"),
)


def render_model_summary(fixed: Collection[str], highlighted: str) -> Figure:
    """Return the distribution of every variable in one line, with `highlighted` emphasized."""
    items = (
        t'<li class="{"highlighted" if name == highlighted else ""}">'
        t"<span>{label}</span>{_render_distribution(name, name in fixed)}</li>"
        for name, (label, _, _) in _VARIABLES.items()
    )
    return Figure(t'<ol class="model-summary">{items}</ol>')


def render_pseudocode(fixed: Collection[str], highlighted: str) -> Figure:
    """Return the nested loops of the process, with the line of `highlighted` emphasized."""
    lines = []
    for depth, name in _PSEUDOCODE:
        if name in _VARIABLES:
            css_class = "highlighted" if name == highlighted else ""
            content = t"{_render_distribution(name, name in fixed)}"
        else:
            css_class, content = "loop", t"{name}"
        lines.append(t'<li style="--depth:{depth}" class="{css_class}">{content}</li>')
    caption = t"{render_math(r'\sim')} means “is drawn from”."
    return Figure(t'<ol class="pseudocode">{lines}</ol>', caption)


@cache
def _render_distribution(name: str, is_fixed: bool) -> Markup:
    _, random_latex, fixed_latex = _VARIABLES[name]
    return render_math(f"{{{fixed_latex if is_fixed else random_latex}}}")  # braces: never wraps
