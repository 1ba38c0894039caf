"""Collapsed Gibbs sampling, and the public tools for running and evaluating a chain."""

lazy from ldaviz.model.evaluation.coherence import coherence
lazy from ldaviz.model.evaluation.cross_validation import Choosing
lazy from ldaviz.model.gibbs.chain import Chain
lazy from ldaviz.model.gibbs.convergence import has_settled
lazy from ldaviz.model.inference.fitting import Fitting, warm_up
lazy from ldaviz.model.inference.held_out import held_out_score
lazy from ldaviz.model.inference.initialization import good_start

__all__ = [
    "Chain",
    "Choosing",
    "Fitting",
    "coherence",
    "good_start",
    "has_settled",
    "held_out_score",
    "warm_up",
]
