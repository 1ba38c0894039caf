"""What do we want? The posterior over every assignment of the tiny corpus."""

import math

import numpy as np

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.inference.posterior import draw_assignments, render_tiny_corpus
from ldaviz.figures.symbols import render_math
from ldaviz.glossary import link_term
from ldaviz.model.exact_posterior import ExactPosterior
from ldaviz.screens.posterior.example import TOPIC_COUNT, Example
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_COLLAPSED_JOINT = (
    r"p(\mathbf w, \mathbf z) \propto \prod_k \frac{\prod_d \Gamma(n_{dk} + \alpha)"
    r"\prod_w \Gamma(n_{kw} + \beta)}{\Gamma(n_k + V\beta)}"
)


def build_exact_page(example: Example) -> Page:
    posterior = example.posterior
    modes = _find_modes(posterior)

    def draw_distribution() -> Figure:
        marked = {name: modes[name] for name in ("A", "A′")}
        return draw_assignments(posterior.probabilities, marked, Size(560, 400)).with_caption(
            t"Swapping the topics’ numbers changes no probability, so the halves mirror each "
            t"other: {link_term('label-switching', 'label switching')}."
        )

    def render_modes() -> Figure:
        rows = []
        for name, index in modes.items():
            one_hot = np.eye(TOPIC_COUNT)[posterior.assignments[index]]
            percentage = _format_percentage(posterior.probabilities[index])
            corpus = render_tiny_corpus(example.tokens, one_hot)
            rows.append(t"<b>{name}</b>{corpus}<b>{percentage}%</b>")
        return Figure(t'<div class="modes">{rows}</div>', "Each beside its mirror image.")

    title = f"All {len(posterior.probabilities):,} assignments."
    return Page(
        "What do we want?",
        t"We see only the words w. The {link_term('posterior', 'posterior')} p(z | w) is the "
        t"probability of each assignment z of two topics to the tokens, with θ and φ "
        t"{link_term('collapsed', 'integrated out')}.",
        Column(
            example.create_corpus_panel("Click a token to change its word."),
            Row(
                Panel("assignments", title, draw_distribution, 560, is_primary=True),
                Panel("modes", "The most probable.", render_modes, 430),
            ),
            create_plain_panel("formula", lambda: _render_bayes_rule(posterior, modes["A"])),
        ),
    )


def _find_modes(posterior: ExactPosterior) -> dict[str, int]:
    """Return the indices of the most probable pairs of mirror-image assignments, by label."""
    count = len(posterior.probabilities)
    # Rounding keeps exact ties in one order while a prior is dragged.
    first_half = posterior.probabilities[: count // 2].astype(np.float32)
    modes: dict[str, int] = {}
    for label, index in zip("ABC", np.argsort(-first_half, kind="stable"), strict=False):
        modes |= {label: int(index), f"{label}′": count - 1 - int(index)}
    return modes


def _render_bayes_rule(posterior: ExactPosterior, index: int) -> Figure:
    probability, evidence = float(posterior.probabilities[index]), math.exp(posterior.log_evidence)
    bayes_rule = (
        r"p(\mathrm A \mid \mathbf w) = \frac{p(\mathbf w, \mathrm A)}"
        r"{\sum_{\mathbf z} p(\mathbf w, \mathbf z)} = "
        rf"\frac{{{_format_scientific(probability * evidence)}}}{{{_format_scientific(evidence)}}}"
        rf"= {_format_percentage(probability)}\%"
    )
    formulas = [render_math(latex, display=True) for latex in (bayes_rule, _COLLAPSED_JOINT)]
    return Figure(t'<div class="formulas">{formulas}</div>')


def _format_percentage(probability: float) -> str:
    return np.format_float_positional(100 * probability, 2, fractional=False, trim="-")


def _format_scientific(value: float) -> str:
    mantissa, _, exponent = f"{value:.2e}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}"
