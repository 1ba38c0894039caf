"""Formulas of the generative model beside their current values."""

import math
from collections.abc import Collection
from string.templatelib import Template

import numpy as np

from ldaviz.figures.figure import Figure
from ldaviz.figures.labels import Labels, format_percent, format_signed, render_topic_attributes
from ldaviz.figures.symbols import color_by_topic, render_math
from ldaviz.model import dirichlet
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.joint import LogJointTerms

_LOG_JOINT_TERMS = frozendict(
    phi=r"\sum_k \log p(\varphi_k \mid \beta)",
    lengths=r"\sum_d \log p(N_d \mid \xi)",
    theta=r"\sum_d \log p(\theta_d \mid \alpha)",
    topics=r"\sum_{dn} \log \theta_{d, z_{dn}}",
    words=r"\sum_{dn} \log \varphi_{z_{dn}, w_{dn}}",
)
_DIRICHLET_DENSITY = (
    r"p(\theta \mid \alpha) = \frac{\Gamma(\sum_k \alpha_k)}{\prod_k \Gamma(\alpha_k)}"
    r" \prod_k \theta_k^{\alpha_k - 1}"
)
_MAX_DENSITY_FACTORS = 4


def render_log_joint(
    terms: LogJointTerms, fixed: Collection[str], highlighted: str, increment: float
) -> Figure:
    """Return the sums `terms`, with the latest step's `increment` under the `highlighted` one."""
    columns = [_render_log_term(r"\log p(\text{all draws})", terms.total, "", False)]
    for index, (name, latex) in enumerate(_LOG_JOINT_TERMS.items()):
        note = format_signed(increment, sign="+") if name == highlighted else ""
        column = _render_log_term(
            latex, getattr(terms, name), "fixed" if name in fixed else note, name == highlighted
        )
        columns.append(t"<b>{'+' if index else '='}</b>{column}")
    caption = t"Probabilities multiply, so their logs add."
    if max(terms.phi, terms.theta, increment) > 0:
        caption += t" φ and θ have densities, whose logs can exceed 0."
    return Figure(t'<div class="log-joint">{columns}</div>', caption)


def render_dirichlet_density(alpha: Floats) -> Figure:
    """Return the density's formula and its value at `alpha`, (K,), coloured by topic."""
    factors = [
        color_by_topic(rf"\theta_{{{topic + 1}}}^{{{value - 1:.4g}}}", topic)
        for topic, value in enumerate(alpha.tolist())
    ]
    if len(factors) > _MAX_DENSITY_FACTORS:
        factors[2:-1] = [r"\cdots"]
    log_constant = float(dirichlet.compute_log_density(alpha, np.zeros(len(alpha))))
    product = r"\,".join([_format_exponential(log_constant), *factors])
    formula = render_math(f"{_DIRICHLET_DENSITY} = {{{product}}}", display=True)
    return Figure(t'<div class="dirichlet-density">{formula}</div>')


def render_conjugate_update(counts: Ints, alpha: float, labels: Labels) -> Figure:
    """Return each topic's posterior predictive probability, given its token count in `counts`."""
    denominator = counts.sum() + len(counts) * alpha
    formula = render_math(
        r"\mathbb{E}[\theta_{dk} \mid \mathbf{z}_d] = \frac{n_{dk} + \alpha}{N_d + K\alpha}",
        display=True,
    )
    rows = (
        t'<tr {render_topic_attributes(topic)}><th scope="row">{labels.render_topic(topic)}</th>'
        t"<td>({render_topic_value(count, topic)} + {alpha:g}) / {denominator:g}</td><td>=</td>"
        t"<td><b>{format_percent((count + alpha) / denominator)}</b></td></tr>"
        for topic, count in enumerate(counts.tolist())
    )
    return Figure(t'<div class="conjugate-update">{formula}<table>{rows}</table></div>')


def render_topic_value(value: object, topic: int) -> Template:
    """Return `value` highlighted in the colour of `topic`."""
    return t'<mark class="topic-value" {render_topic_attributes(topic)}>{value}</mark>'


def _render_log_term(latex: str, value: float, note: str, is_highlighted: bool) -> Template:
    formula = render_math(f"{{{latex}}}")
    return (
        t'<div class="{"highlighted" if is_highlighted else ""}"><span>{formula}</span>'
        t"<b>{format_signed(value)}</b><span>{note}</span></div>"
    )


def _format_exponential(log_value: float) -> str:
    """Return exp(`log_value`), which may overflow a float, as LaTeX with 4 significant digits."""
    exponent, fraction = divmod(log_value / math.log(10), 1)
    if -3 <= exponent <= 3:
        return f"{math.exp(log_value):.4g}"
    return rf"{10**fraction:.4g} \times 10^{{{exponent:.0f}}}"
