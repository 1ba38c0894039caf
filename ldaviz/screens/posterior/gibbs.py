"""What does Gibbs sampling do? Its samples approach the exact posterior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.inference.posterior import draw_count_trace, draw_distance, draw_marginal
from ldaviz.figures.labels import format_count
from ldaviz.glossary import link_term
from ldaviz.model.arrays import Floats, Ints
from ldaviz.screens.posterior.example import TOPIC_COUNT, Example, compute_distance
from ldaviz.screens.posterior.view import MAX_SWEEPS
from ldaviz.screens.shared.playback import create_play_button, create_step_controls, render_verdict
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

BURN_IN = 10
_PLAYED_SWEEPS = (*range(30), *range(30, 200, 5), *range(200, MAX_SWEEPS + 1, 25))
_AXIS_LENGTHS = (50, 200, MAX_SWEEPS)
_MIN_STUCK_SAMPLE_COUNT = 30
_MIN_STUCK_DISTANCE = 0.3


def build_gibbs_page(example: Example, sweep_count: int) -> Page:
    samples = Samples(example, sweep_count)
    last_sweep = next(length for length in _AXIS_LENGTHS if length >= sweep_count)

    def draw_histogram() -> Figure:
        histogram = samples.histograms[-1] if sweep_count > BURN_IN else None
        figure = draw_marginal(example.exact_marginal, histogram, "Gibbs samples", Size(520, 360))
        return figure.with_caption("How many tokens of document 1 each sample puts in topic 1.")

    def draw_trace() -> Figure:
        max_count = len(example.exact_marginal) - 1
        figure = draw_count_trace(samples.counts, max_count, BURN_IN, last_sweep, Size(470, 170))
        return figure.with_caption(
            t"That count at each sweep. The {link_term('burn-in', 'burn-in')} is discarded."
        )

    def draw_distances() -> Figure:
        figure = draw_distance(samples.distances, BURN_IN, last_sweep, Size(470, 140))
        return figure.with_caption("Total variation between the two histograms.")

    status = t"Sweep <b>{sweep_count:,}</b>"
    return Page(
        "What does Gibbs sampling do?",
        t"{link_term('gibbs-sampling', 'Gibbs sampling')} does not search for the best z. It "
        t"wanders, and in the long run visits each z as often as the posterior says.",
        Column(
            example.create_corpus_panel(
                "The current sample z.", np.eye(TOPIC_COUNT)[samples.assignments[-1]]
            ),
            Row(
                Panel("marginal", "Samples.", draw_histogram, 520, is_primary=True),
                Column(
                    Panel("trace", "Trace.", draw_trace),
                    Panel("distance", "Distance.", draw_distances),
                    width=470,
                ),
            ),
            create_plain_panel("verdict", samples.render_verdict, is_primary=True),
        ),
        toolbar={
            "play": create_play_button("samples", sweep_count, _PLAYED_SWEEPS, 0.12),
            **create_step_controls("samples", sweep_count, MAX_SWEEPS, status),
        },
    )


@dataclass(frozen=True)
class Samples:
    """The first `sweep_count` sweeps of the example's chain."""

    example: Example
    sweep_count: int

    @cached_property
    def assignments(self) -> Ints:
        """The random initialization, then z after each sweep: (sweep_count + 1, N)."""
        chain = self.example.create_chain()
        return np.vstack([chain.topics, chain.record_sweeps(self.sweep_count)])

    @cached_property
    def counts(self) -> Ints:
        return self.example.count_first_topic(self.assignments)

    @cached_property
    def histograms(self) -> Floats:
        """The empirical distribution of `counts` at each sweep after the burn-in."""
        one_hot = np.eye(len(self.example.exact_marginal))[self.counts[BURN_IN + 1 :]]
        return np.asarray(one_hot.cumsum(axis=0) / np.arange(1, len(one_hot) + 1)[:, None])

    @cached_property
    def distances(self) -> Floats:
        return compute_distance(self.example.exact_marginal, self.histograms)

    def render_verdict(self) -> Figure:
        sample_count = len(self.distances)
        if not sample_count:
            return render_verdict("The burn-in depends on the random start, so it is not counted.")
        # A mode switch is a change of the majority topic of document 1.
        majorities = np.sign(2 * self.counts[BURN_IN + 1 :] - self.example.tokens.lengths[0])
        switch_count = int(np.count_nonzero(np.diff(majorities[majorities != 0])))
        samples, distance = format_count(sample_count, "sample"), self.distances[-1]
        switches = f"Document 1 has switched its main topic {format_count(switch_count, 'time')}."
        is_far = sample_count >= _MIN_STUCK_SAMPLE_COUNT and distance > _MIN_STUCK_DISTANCE
        if is_far and not switch_count:
            return render_verdict(
                t"<b>Stuck in one mode.</b> In {samples} the chain never reached the mirror image."
            )
        if is_far:
            mixing = link_term("mixing", "mixing")
            return render_verdict(t"<b>Slow {mixing}: distance {distance:.2f}.</b> {switches}")
        return render_verdict(t"<b>{samples}, at distance {distance:.2f}.</b> {switches}")
