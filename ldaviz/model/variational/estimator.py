"""`fit(method="variational")`: iterate to convergence, maximizing the ELBO over the priors too."""

from functools import cached_property
from typing import override

import numpy as np
from scipy.special import digamma, zeta

from ldaviz.model.arrays import Floats
from ldaviz.model.inference.estimator import Estimator, FitConfig
from ldaviz.model.inference.initialization import align_with_priors, iterate_anchor_weights
from ldaviz.model.inference.priors import DEFAULT_ALPHA, DEFAULT_BETA, compress_beta_table
from ldaviz.model.inference.result import Fit, build_fit
from ldaviz.model.inference.theta_sampling import sample_assignments
from ldaviz.model.inference.validation import MIN_PRIOR, validate_positive_prior
from ldaviz.model.jobs import Steps
from ldaviz.model.variational.mean_field import MeanField

MIN_ITERATIONS, MAX_ITERATIONS = 20, 500
_CONVERGENCE_TOLERANCE = 5e-5  # gain in the ELBO per token and iteration
# Each E-step resumes from the previous γ, so a few updates per iteration suffice.
_DOC_ITERATIONS = 3
# Where topics overlap, the mean-field bound is tighter at a large α, which biases the estimate
# upward until the topics degrade. Estimates on real text are far below this limit.
MAX_ALPHA = 0.5
_FIXED_POINT_ITERATIONS = _NEWTON_ITERATIONS = 5


class VariationalEstimator(Estimator):
    def __init__(self, config: FitConfig) -> None:
        super().__init__(config)
        default_beta = min(DEFAULT_BETA, self.max_beta) if self.estimates_beta else DEFAULT_BETA
        # At a small α, documents would commit to random topics before the topics had separated.
        default_alpha = MAX_ALPHA if config.init == "random" else DEFAULT_ALPHA
        self._initial_alpha = validate_positive_prior(
            "alpha", default_alpha if config.alpha is None else config.alpha, (config.topic_count,)
        )
        self._initial_beta = default_beta if config.beta is None else config.beta
        self._elbo_trace: list[float] = []

    @cached_property
    def _state(self) -> MeanField:
        """Created on demand, so that it does not add to the peak memory of the anchor search."""
        tokens, topic_count, seed = self.config.tokens, self.config.topic_count, self.config.seed
        return MeanField(tokens, topic_count, self._initial_alpha, self._initial_beta, seed)

    @property
    @override
    def sweeps(self) -> int:
        return len(self._elbo_trace)

    @override
    def iterate_fit(self) -> Steps[None]:
        config = self.config
        if config.init == "anchors":
            yield from self._iterate_initialization()
        state = self._state
        for iteration in range(MAX_ITERATIONS if config.sweeps is None else config.sweeps):
            if iteration and len(config.tokens.words):
                self._update_priors()
            yield from state.iterate_update(_DOC_ITERATIONS)
            self._elbo_trace.append(state.elbo)
            if config.sweeps is None and self._has_converged():
                break
        state.docs.release_counts()
        state.words.release_counts()

    @override
    def build_result(self) -> Fit:
        state, tokens = self._state, self.config.tokens
        docs, words, seed = state.docs, state.words, self.config.seed
        if self.sweeps:
            topics = sample_assignments(tokens, docs.weights, words.weights, seed)
        else:  # the weights may not have been computed yet
            topics = sample_assignments(tokens, docs.parameters, words.parameters, seed)
        return build_fit(
            tokens,
            phi=state.phi,
            theta=state.theta,
            topics=topics,
            alpha=state.docs.prior[0],
            beta=compress_beta_table(state.words.prior, len(tokens.vocabulary)),
            sweeps=self.sweeps,
            method="variational",
            elbo_trace=self._elbo_trace,
            alpha_source=self.alpha_source,
            beta_source=self.beta_source,
        )

    def _iterate_initialization(self) -> Steps[None]:
        config = self.config
        weights = yield from iterate_anchor_weights(config.tokens, config.topic_count, config.seed)
        yield
        state = self._state
        # A word that starts with no weight in a topic never gains any, so half is spread uniformly.
        weights += 1 / config.topic_count
        state.initialize_from_weights(
            align_with_priors(weights, config.tokens.words, state.docs.prior[0], state.words.prior)
        )

    def _has_converged(self) -> bool:
        trace, token_count = self._elbo_trace, len(self.config.tokens.words)
        min_gain = _CONVERGENCE_TOLERANCE * max(token_count, 1)
        return len(trace) >= MIN_ITERATIONS and trace[-1] - trace[-2] < min_gain

    def _update_priors(self) -> None:
        """Increase the ELBO over α and β, with q fixed."""
        docs, words, tokens = self._state.docs, self._state.words, self.config.tokens
        if self.estimates_alpha:
            log_totals = digamma(tokens.lengths + docs.prior.sum())
            mean_logs = (docs.digamma_sums - log_totals.sum()) / len(tokens.lengths)
            alpha = estimate_dirichlet(docs.prior[0], mean_logs, MAX_ALPHA)
            docs.prior = alpha[None]
            self.alpha_source = "estimated" if alpha.max() < MAX_ALPHA else "default"
        if self.estimates_beta:
            word_count = len(tokens.vocabulary)
            mean_logs = words.digamma_sums / word_count - digamma(self._state.lambda_totals)
            beta = estimate_dirichlet(
                words.prior[0, :1], mean_logs.mean(keepdims=True), self.max_beta, word_count
            )
            words.prior = np.full_like(words.prior, beta[0])
            self.beta_source = "estimated" if beta[0] < self.max_beta else "default"


def estimate_dirichlet(
    prior: Floats, mean_logs: Floats, maximum: float, multiplicity: int = 1
) -> Floats:
    """Return concentrations with a likelihood at least that of `prior`, given the mean of log p.

    Each component stands for `multiplicity` tied ones. This is Minka's (2000) fixed point
    ψ(a_k) = ψ(Σa) + mean_logs_k, in which every iteration maximizes a lower bound.
    """
    for _ in range(_FIXED_POINT_ITERATIONS):
        prior = _invert_digamma(digamma(multiplicity * prior.sum()) + mean_logs)
        prior = prior.clip(MIN_PRIOR, maximum)
    return prior


def _invert_digamma(y: Floats) -> Floats:
    """Solve ψ(x) = y by Newton's method, from Minka's initial approximation."""
    x = np.where(y >= -2.22, np.exp(y) + 0.5, -1 / (np.minimum(y, -2.22) + np.euler_gamma))
    for _ in range(_NEWTON_ITERATIONS):
        x -= (digamma(x) - y) / zeta(2, x)  # ζ(2, x) is the derivative of ψ
    return x
