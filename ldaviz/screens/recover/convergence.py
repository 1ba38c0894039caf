"""Has the fit converged? Traces of several chains, split R-hat and the held-out score."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.inference.traces import TracePlot
from ldaviz.figures.labels import format_count, format_signed
from ldaviz.figures.symbols import render_math
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.model.gibbs.diagnostics import R_HAT_THRESHOLD, SplitRHat
from ldaviz.screens.recover.run import MIN_R_HAT_SWEEP, GibbsRun, Run
from ldaviz.screens.recover.snapshot import Snapshot
from ldaviz.screens.shared.playback import render_verdict
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_CHART_SIZE = Size(495, 340)


@dataclass(frozen=True)
class Progress:
    """The first `chain_count` chains of `run`, up to `snapshot`."""

    run: Run
    snapshot: Snapshot
    chain_count: int

    @cached_property
    def r_hat(self) -> SplitRHat | None:
        if not isinstance(self.run, GibbsRun):
            return None
        return self.run.compute_r_hat(self.snapshot.sweep, self.chain_count)

    def format_position(self) -> Content:
        return t"{self.run.step_name.capitalize()} <b>{self.snapshot.sweep:,}</b>"

    def format_status(self) -> Content:
        position = self.format_position()
        if not self.snapshot.sweep:
            return t"{position}: a random start"
        if self.r_hat and self.r_hat.value > R_HAT_THRESHOLD:
            return t"{position}: not converged"
        # One chain can show that it has not converged, but is no evidence that it has.
        return t"{position}: the traces agree" if self.r_hat and self.chain_count > 1 else position

    def create_traces_panel(self, size: Size, *, is_zoomed: bool = False) -> Panel:
        """With `is_zoomed`, the sweep axis is linear and the initial climb is left out."""

        def draw_traces() -> Figure:
            run, sweep = self.run, self.snapshot.sweep
            is_gibbs = isinstance(run, GibbsRun)
            first_sweep = sweep // 10 if is_zoomed else 0
            traces = [
                truncate_trace(trace, sweep, first_sweep)
                for trace in run.traces[: self.chain_count]
            ]
            plot = TracePlot(
                [trace for trace in traces if trace],
                max(sweep, MIN_R_HAT_SWEEP) if is_zoomed else run.get_play_end(sweep),
                run.step_name,
                "log p(w, z) per token" if is_gibbs else "ELBO per token",
                burn_in=sweep // 2 if self.r_hat else 0,
                is_logarithmic=not is_zoomed,
            )
            caption = self._describe_chains() if is_gibbs else _describe_elbo()
            return plot.build_figure(size).with_caption(caption)

        return Panel("traces", "Traces.", draw_traces, size.width)

    def create_held_out_panel(self, size: Size) -> Panel:
        def draw_scores() -> Figure:
            run, sweep = self.run, self.snapshot.sweep
            scores = truncate_trace(run.held_out_scores, sweep)
            plot = TracePlot(
                [scores],
                run.get_play_end(sweep),
                run.step_name,
                "held-out log-likelihood per token",
                true_score=run.true_score,
            )
            score = scores[max(scores)]
            return plot.build_figure(size).with_caption(
                t"{link_term('perplexity', 'Perplexity')} = exp({format_signed(-score)}) = "
                t"{math.exp(-score):,.1f}; with the true topics, {math.exp(-run.true_score):,.1f}. "
                t"Lower perplexity is better."
            )

        return Panel("curves", "New documents.", draw_scores, size.width)

    def _describe_chains(self) -> Content:
        chains = format_count(self.chain_count, "chain")
        if not self.r_hat:
            return t"The log probability of the words and topics, in {chains}."
        comparison = ">" if self.r_hat.value > R_HAT_THRESHOLD else "≤"
        return (
            t"After the burn-in, {link_term('r-hat', 'split R-hat')} of {chains} is "
            t"<b>{_format_r_hat(self.r_hat)}</b>&nbsp;{comparison}&nbsp;{R_HAT_THRESHOLD}."
        )


def truncate_trace(
    trace: Mapping[int, float], last_sweep: int, first_sweep: int = 0
) -> dict[int, float]:
    return {sweep: value for sweep, value in trace.items() if first_sweep <= sweep <= last_sweep}


def build_convergence_page(progress: Progress) -> Page:
    is_gibbs = isinstance(progress.run, GibbsRun)
    charts = Row(
        progress.create_traces_panel(_CHART_SIZE, is_zoomed=is_gibbs),
        progress.create_held_out_panel(_CHART_SIZE),
    )
    if not is_gibbs:
        return Page(
            "Has it converged?",
            "Variational inference stops at a local maximum of the ELBO. A flat stretch does not "
            "prove that it is the highest one, or even a maximum.",
            Column(charts),
        )
    return Page(
        "Has it converged?",
        "Chains from different starts should end up alike. R-hat cuts each in half, and compares "
        "the halves.",
        Column(
            create_plain_panel("verdict", lambda: _render_verdict(progress), is_primary=True),
            charts,
            create_plain_panel("formula", lambda: _render_formula(progress.r_hat)),
        ),
    )


def _describe_elbo() -> Content:
    return t"The {link_term('elbo', 'ELBO')} bounds log p(w) from below, and never falls."


def _render_verdict(progress: Progress) -> Figure:
    if progress.snapshot.sweep < MIN_R_HAT_SWEEP:
        return render_verdict(f"Too early to tell: R-hat needs {MIN_R_HAT_SWEEP} sweeps.")
    if not progress.r_hat:
        return render_verdict("Running the other chains…")
    if progress.r_hat.value > R_HAT_THRESHOLD:
        return render_verdict(
            t"<b>Not converged.</b> Run longer. If the chains stay apart, some are stuck."
        )
    if progress.chain_count == 1:
        return render_verdict(t"<b>This chain is level</b>, as it would also be if it were stuck.")
    return render_verdict(
        t"<b>The traces agree.</b> That is no proof of convergence: all chains could miss a mode."
    )


def _render_formula(r_hat: SplitRHat | None) -> Figure:
    latex = r"\hat R = \sqrt{\frac{\text{variance of all halves}}{\text{variance within a half}}}"
    if r_hat and r_hat.within_variance > 1e-12:
        pooled, within = (
            np.format_float_positional(variance, 3, fractional=False, trim="-")
            for variance in (r_hat.pooled_variance, r_hat.within_variance)
        )
        latex += rf"= \sqrt{{\frac{{{pooled}}}{{{within}}}}} = {_format_r_hat(r_hat)}"
    return Figure(t'<div class="formulas">{render_math(latex, display=True)}</div>')


def _format_r_hat(r_hat: SplitRHat) -> str:
    """Round up, so that a value above the threshold is never shown as equal to it."""
    return f"{math.ceil(100 * r_hat.value) / 100:.2f}" if math.isfinite(r_hat.value) else "∞"
