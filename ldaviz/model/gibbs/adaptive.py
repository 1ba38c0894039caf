"""A sequential chain whose priors can be re-estimated between sweeps."""

import numpy as np

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.gibbs.chain import Chain
from ldaviz.model.gibbs.dirichlet_multinomial import (
    estimate_asymmetric_prior,
    estimate_symmetric_prior,
)
from ldaviz.model.inference.priors import compress_beta_table, sum_beta_table
from ldaviz.model.inference.validation import MIN_PRIOR
from ldaviz.model.jobs import Steps

_WORK_PER_STEP = 2**23  # tokens × topics


class AdaptiveChain(Chain):
    """Between updates of its priors, this is the exact sampler for them."""

    @property
    def alpha(self) -> Floats:
        return self._alpha.copy()

    @property
    def beta(self) -> float | Floats:
        return compress_beta_table(self._beta, self._word_count)

    @property
    def beta_table(self) -> Floats:
        return self._beta

    @property
    def count_tables(self) -> tuple[Ints, Ints]:
        """n_dk, (D, K), and n_kw, (V, K). They are not copies, so the next sweep changes them."""
        return self._doc_topic, self._word_topic

    def iterate_sweep(self) -> Steps[None]:
        """Complete the current sweep in short steps."""
        stop = (self.sweeps + 1) * self._updates_per_sweep
        while (update_count := int(self._update_count[0])) < stop:
            yield
            self._update_until(min(stop, update_count + _WORK_PER_STEP // (len(self._alpha) + 20)))

    def update_alpha(self, symmetric: bool) -> None:
        if symmetric:
            value = estimate_symmetric_prior(self._alpha[0], self._doc_topic, self.lengths)
            alpha = np.full_like(self._alpha, value)
        else:
            alpha = estimate_asymmetric_prior(self._alpha, self._doc_topic, self.lengths)
        self._alpha, self._weights = alpha.clip(MIN_PRIOR), None

    def update_beta(self, minimum: float, maximum: float) -> bool:
        """Set a symmetric β to its clipped estimate, and return whether clipping had no effect."""
        estimate = estimate_symmetric_prior(self._beta[0, 0], self._word_topic, self._topic_sizes)
        beta = max(min(estimate, maximum), minimum, MIN_PRIOR)
        self._beta, self._weights = np.full_like(self._beta, beta), None
        self._beta_sums = sum_beta_table(self._beta, self._word_count)
        return beta == estimate
