"""`fit(method="gibbs")`: sweep to a plateau, estimate the priors, and average the last samples."""

from typing import override

import numpy as np

from ldaviz.model.arrays import Floats, Floats32
from ldaviz.model.gibbs.adaptive import AdaptiveChain
from ldaviz.model.gibbs.convergence import has_settled
from ldaviz.model.gibbs.parallel import MIN_PARALLEL_TOKENS, ParallelChain
from ldaviz.model.inference.estimator import Estimator, FitConfig
from ldaviz.model.inference.initialization import (
    align_with_priors,
    iterate_anchor_weights,
    iterate_initial_assignments,
)
from ldaviz.model.inference.priors import DEFAULT_ALPHA, DEFAULT_BETA
from ldaviz.model.inference.result import Fit, build_fit
from ldaviz.model.jobs import Steps

# Where a fit may stop. Each is 1.5 times the previous one, at which its last third begins.
CHECKPOINT_SWEEPS = (96, 144, 216, 324, 486, 729)
_CONVERGENCE_TOLERANCE = 0.0006  # change of log p(w, z) per token and sweep
_DENSE_MEAN_COUNT = 20  # tokens per entry of φ
_AVERAGED_SAMPLE_COUNT = 30  # approximate


class GibbsEstimator(Estimator):
    def __init__(self, config: FitConfig) -> None:
        super().__init__(config)
        tokens = config.tokens
        chain_class = ParallelChain if len(tokens.words) >= MIN_PARALLEL_TOKENS else AdaptiveChain
        self.chain = chain_class(
            tokens.words,
            tokens.lengths,
            len(tokens.vocabulary),
            config.topic_count,
            DEFAULT_ALPHA if config.alpha is None else config.alpha,
            DEFAULT_BETA if config.beta is None else config.beta,
            config.seed,
        )
        self._average: _CountAverage | None = None
        self._trace: dict[int, float] = {}  # log p(w, z) per token, by sweep

    @property
    @override
    def sweeps(self) -> int:
        return self.chain.sweeps

    @override
    def iterate_fit(self) -> Steps[None]:
        sweeps = self.config.sweeps
        if not len(self.chain.words):
            self.chain.sweep(sweeps or 0)
            return
        if self.config.init == "anchors":
            yield from self._iterate_initialization()
        for stop in CHECKPOINT_SWEEPS if sweeps is None else [sweeps]:
            yield from self._iterate_sweeps(stop)
            tolerance = _CONVERGENCE_TOLERANCE * stop / 3
            if has_settled(list(self._trace.values()), list(self._trace), tolerance):
                return

    @override
    def build_result(self) -> Fit:
        chain = self.chain
        average = self._average or _CountAverage(chain)
        alpha, beta = chain.alpha, chain.beta
        return build_fit(
            self.config.tokens,
            phi=average.compute_phi(beta),
            theta=average.compute_theta(alpha),
            topics=chain.topics,
            alpha=alpha,
            beta=beta,
            sweeps=chain.sweeps,
            alpha_source=self.alpha_source,
            beta_source=self.beta_source,
        )

    def _iterate_initialization(self) -> Steps[None]:
        config, chain = self.config, self.chain
        weights = yield from iterate_anchor_weights(config.tokens, config.topic_count, config.seed)
        weights = align_with_priors(weights, chain.words, chain.alpha, chain.beta_table)
        topics = yield from iterate_initial_assignments(chain.words, weights, config.seed)
        yield
        self.chain = chain.at(topics)

    def _iterate_sweeps(self, stop: int) -> Steps[None]:
        chain, stride = self.chain, max(1, stop // (3 * _AVERAGED_SAMPLE_COUNT))
        averaged_sweeps = range(stop, 2 * stop // 3, -stride)
        for sweep in range(chain.sweeps + 1, stop + 1):
            yield from chain.iterate_sweep()
            if sweep % (4 if sweep < 32 else 8) == 0:  # the priors change fastest at first
                is_early = 2 * sweep < min(stop, CHECKPOINT_SWEEPS[0])
                yield from self._iterate_prior_update(is_early)
            # The convergence test reads nothing from the first third of a run.
            if self.config.sweeps is None and sweep % 8 == 0 and 3 * sweep > CHECKPOINT_SWEEPS[0]:
                yield
                self._trace[sweep] = chain.log_likelihood() / len(chain.words)
            if sweep in averaged_sweeps:
                yield
                if self._average is None or sweep == averaged_sweeps[-1]:
                    self._average = _CountAverage(chain)
                else:
                    self._average.add_sample(chain)

    def _iterate_prior_update(self, is_early: bool) -> Steps[None]:
        # With many tokens per entry of φ, as in the bars, topics separate slowly, and a small β or
        # an asymmetric α would trap the chain before they have. Real text is far sparser.
        phi_size = self.config.topic_count * len(self.config.tokens.vocabulary)
        mean_count = len(self.chain.words) / phi_size
        is_constrained = is_early and mean_count > _DENSE_MEAN_COUNT
        if self.estimates_alpha:
            yield
            self.chain.update_alpha(symmetric=is_constrained)
            self.alpha_source = "estimated"
        if self.estimates_beta:
            yield
            min_beta = min(1, mean_count / (10 * _DENSE_MEAN_COUNT)) if is_constrained else 0
            # Until topics have separated, they look uniform, which inflates the estimate.
            max_beta = min(self.max_beta, mean_count / 4) if is_early else self.max_beta
            is_estimate = self.chain.update_beta(min_beta, max_beta)
            self.beta_source = "estimated" if is_estimate else "default"


class _CountAverage:
    """Counts averaged over sweeps. One sweep's counts are noisy, especially for rare words."""

    def __init__(self, chain: AdaptiveChain) -> None:
        self._sums = [counts.astype(np.float32) for counts in chain.count_tables]
        self._sample_count = 1

    def add_sample(self, chain: AdaptiveChain) -> None:
        for total, counts in zip(self._sums, chain.count_tables, strict=True):
            np.add(total, counts, out=total, dtype=np.float32)
        self._sample_count += 1

    def compute_theta(self, alpha: Floats) -> Floats:
        return self._compute_posterior_means(self._sums[0], alpha)

    def compute_phi(self, beta: float | Floats) -> Floats:
        return self._compute_posterior_means(self._sums[1].T, beta)

    def _compute_posterior_means(self, sums: Floats32, prior: float | Floats) -> Floats:
        means = sums.astype(np.float64, order="C")
        means += self._sample_count * prior
        means /= means.sum(axis=1, keepdims=True)
        return means
