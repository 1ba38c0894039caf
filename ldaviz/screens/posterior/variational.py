"""What does mean-field do? It maximizes the ELBO over distributions that factorize."""

from functools import reduce

import numpy as np

from ldaviz.figures import palette
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.formula import color_term
from ldaviz.figures.inference.posterior import KL_COLOUR, draw_elbo, draw_marginal, format_gap
from ldaviz.figures.labels import format_percent
from ldaviz.figures.symbols import render_math
from ldaviz.glossary import link_term
from ldaviz.model.arrays import Floats
from ldaviz.model.variational.mean_field import MeanField
from ldaviz.screens.posterior.example import TOPIC_COUNT, Example, compute_distance
from ldaviz.screens.posterior.view import MAX_ITERATIONS
from ldaviz.screens.shared.playback import create_play_button, create_step_controls, render_verdict
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_MAX_CLOSE_DISTANCE = 0.1
_MIN_ONE_MODE_PROBABILITY = 0.9


def build_variational_page(example: Example, iteration: int) -> Page:
    elbo_trace, responsibilities = run_mean_field(example, iteration)
    # The tokens are independent under q, so their count has the convolution as its distribution.
    marginal = reduce(np.convolve, responsibilities[: example.tokens.lengths[0], ::-1])
    log_evidence = example.posterior.log_evidence

    def draw_approximation() -> Figure:
        figure = draw_marginal(example.exact_marginal, marginal, "mean-field q", Size(520, 310))
        return figure.with_caption("How many tokens of document 1 are in topic 1.")

    def draw_bound() -> Figure:
        return draw_elbo(elbo_trace, iteration, log_evidence, Size(470, 310)).with_caption(
            t"The gap that stays is the {link_term('kl-divergence', 'KL divergence')}."
        )

    status = t"Iteration <b>{iteration}</b>"
    return Page(
        "What does mean-field do?",
        t"{link_term('mean-field', 'Mean-field')} variational inference fits a simpler "
        t"distribution q, in which θ, φ and every z are independent. Each iteration raises the "
        t"{link_term('elbo', 'ELBO')}, a lower bound on log p(w).",
        Column(
            example.create_corpus_panel("Each token’s topic under q.", responsibilities),
            Row(
                Panel("marginal", "Approximation.", draw_approximation, 520, is_primary=True),
                Panel("elbo", "ELBO.", draw_bound, 470),
            ),
            create_plain_panel(
                "verdict",
                lambda: _render_verdict(example.exact_marginal, marginal),
                is_primary=True,
            ),
            create_plain_panel(
                "formula", lambda: _render_identity(log_evidence, elbo_trace[iteration])
            ),
        ),
        toolbar={
            "play": create_play_button("iteration", iteration, range(MAX_ITERATIONS + 1), 0.4),
            **create_step_controls("iteration", iteration, MAX_ITERATIONS, status),
        },
    )


def run_mean_field(example: Example, iteration: int) -> tuple[Floats, Floats]:
    """Return the ELBO at every iteration, and q(z) at `iteration`, (N, K)."""
    scene = example.scene
    mean_field = MeanField(example.tokens, TOPIC_COUNT, scene.alpha, scene.beta, scene.seed)
    elbo_trace = []
    for current in range(MAX_ITERATIONS + 1):
        if current == iteration:
            responsibilities = mean_field.compute_responsibilities()
        elbo_trace.append(mean_field.elbo)
        mean_field.iterate()
    return np.array(elbo_trace), responsibilities


def _render_verdict(exact: Floats, approximation: Floats) -> Figure:
    if (distance := compute_distance(exact, approximation)) < _MAX_CLOSE_DISTANCE:
        return render_verdict(t"<b>q is close</b> for this count, at distance {distance:.2f}.")
    count, half = int((approximation - exact).argmax()), len(exact) // 2
    one_side_probability = max(approximation[:half].sum(), approximation[-half:].sum())
    heading = "q takes one mode" if one_side_probability > _MIN_ONE_MODE_PROBABILITY else "q misses"
    mirror_count = len(exact) - 1 - count
    mirror = "" if mirror_count == count else f" each to {count} and {mirror_count}"
    return render_verdict(
        t"<b>{heading}, and is too sure.</b> It gives {format_percent(approximation[count])} to "
        t"a count of {count}; the posterior gives {format_percent(exact[count])}{mirror}."
    )


def _render_identity(log_evidence: float, elbo: float) -> Figure:
    divergence = r"\mathrm{KL}\big(q \,\|\, p(\theta, \varphi, \mathbf z \mid \mathbf w)\big)"
    formulas = [
        render_math(
            f"{total} = {color_term(bound, palette.ACCENT)} + {color_term(rest, KL_COLOUR)}",
            display=True,
        )
        for total, bound, rest in (
            (r"\log p(\mathbf w)", r"\mathrm{ELBO}(q)", divergence),
            (f"{log_evidence:.2f}", f"{elbo:.2f}", format_gap(log_evidence, elbo)),
        )
    ]
    return Figure(t'<div class="formulas">{formulas}</div>')
