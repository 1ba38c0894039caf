"""The games of estimating α or β from a figure of its draws."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ldaviz.exercises.sampling import pick_option
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.priors import render_prior_scale
from ldaviz.figures.labels import Labels
from ldaviz.figures.simplex.mixtures import CORNER_EXPLANATION, Simplex, compute_logs
from ldaviz.figures.topics import heatmap
from ldaviz.glossary import link_term
from ldaviz.lessons.exercises import AnswerSpace
from ldaviz.markup import Content
from ldaviz.model.acceptance_regions import MAX_Z_SCORE, find_accepted_priors
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.sampler import generate
from ldaviz.model.generating.vocabulary import build_default_vocabulary
from ldaviz.scenes.codecs import format_number
from ldaviz.scenes.slider_values import PRIOR_VALUES, build_log_scale
from ldaviz.screens.practice.mixture import LABELS
from ldaviz.screens.practice.round import Round, Verdict
from ldaviz.screens.practice.view import PracticeView
from ldaviz.screens.shared.headings import render_comparison_heading
from ldaviz.ui.page import Pair, Panel, create_plain_panel

# The guess is sampled with its own seed, or the two figures would match point for point. This
# seed's dispersion is typical at every prior, so a guess that matches the dispersion is accepted.
GUESS_SEED = 51
_DOC_COUNT, _TOPIC_COUNT, _WORD_COUNT = 50, 8, 10
_SIZE = Size(495, 365)


@dataclass(frozen=True)
class PriorGame:
    parameter: str  # the link key of the guess
    symbol: Content
    truths: tuple[float, ...]  # outside this range, the figures are hard to distinguish
    shape: tuple[int, int]  # of the sampled rows
    panel_name: str
    description: Content
    legend: Content
    draw_rows: Callable[[Floats], Figure]

    def sample_rows(self, prior: float, seed: int) -> Floats:
        return generate(*self.shape, 1, alpha=prior, length=0, seed=seed, threads=1).theta

    def build_round(self, seed: int, view: PracticeView) -> Round:
        guess, truth = view.get_value(self.parameter), pick_option(self.truths, seed)
        rows, truth_text, verdict = self.sample_rows(truth, seed), "?", None
        footer = [create_plain_panel("key", lambda: Figure(t"<p>{self.legend}</p>"))]
        if view.is_checked:
            accepted = find_accepted_priors(rows, np.array(PRIOR_VALUES), truth)
            truth_text, verdict = format_number(truth), self._grade_guess(guess, truth, accepted)
            footer.append(
                create_plain_panel("scale", lambda: render_prior_scale(guess, truth, accepted))
            )
        caption = "" if view.is_panel_visible("key") else self.legend
        truth_panel = Panel(
            "mystery",
            render_comparison_heading(t"Hidden: {self.symbol} = {truth_text}"),
            lambda: self.draw_rows(rows).with_caption(caption),
        )
        guess_panel = Panel(
            self.panel_name,
            render_comparison_heading(
                t"Yours: {self.symbol} = {format_number(guess)}", is_highlighted=True
            ),
            lambda: self.draw_rows(self.sample_rows(guess, GUESS_SEED)).with_caption(caption),
        )
        return Round(
            t"Guess {self.symbol}",
            self.description,
            t"Drag {self.symbol} until the two figures look alike. Then press Check.",
            [Pair(truth_panel, guess_panel), *footer],
            AnswerSpace(self.parameter, list(map(format_number, PRIOR_VALUES))),
            verdict,
            f"A guess is plausible if it predicts the spread within {MAX_Z_SCORE} standard errors.",
        )

    def _grade_guess(self, guess: float, truth: float, accepted: tuple[float, float]) -> Verdict:
        low, high = accepted
        outcome = "Too low" if guess < low else "Too high" if guess > high else "Plausible"
        return Verdict(
            low <= guess <= high,
            t"<b>{outcome}.</b> {self.symbol} was {truth:g}. This sample is consistent with "
            t"anything from {low:g} to {high:g}.",
        )


def _draw_mixtures(theta: Floats) -> Figure:
    simplex = Simplex(3, LABELS, _SIZE)
    return simplex.build_figure([simplex.draw_points(compute_logs(theta))], "")


def _draw_topics(phi: Floats) -> Figure:
    labels = Labels(build_default_vocabulary(_WORD_COUNT))
    return heatmap.draw_heatmap(phi, labels, _SIZE, show_legend=False)


ALPHA_GAME = PriorGame(
    "my_alpha",
    "α",
    build_log_scale(0.05, 20),
    (_DOC_COUNT, 3),
    "simplex",
    t"α is the {link_term('dirichlet', 'Dirichlet')} prior on topic mixtures. The two figures use "
    t"different random seeds, so match the spread, not the dots.",
    t"Each dot is a document: {CORNER_EXPLANATION}",
    _draw_mixtures,
)
BETA_GAME = PriorGame(
    "my_beta",
    t"β",
    build_log_scale(0.03, 10),
    (_TOPIC_COUNT, _WORD_COUNT),
    "heatmap",
    t"β is the {link_term('dirichlet', 'Dirichlet')} prior on topics. The two figures use "
    t"different random seeds, so match the contrast, not the cells.",
    heatmap.CAPTION,
    _draw_topics,
)
