"""One family of Dirichlet factors of the mean-field distribution: all q(θ_d), or all q(φ_k)."""

from collections.abc import Callable
from copy import copy
from itertools import batched
from typing import Self

import numpy as np
lazy from scipy.sparse import csr_matrix

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.threads import map_in_parallel
from ldaviz.model.jobs import Steps, iter_document_batches
lazy from ldaviz.model.variational.kernels import (
    sum_log_normalizers,
    update_parameters,
    update_weights,
)

_WORK_PER_BATCH = 2**19  # nonzero counts × topics
_BATCH_PASSES_PER_STEP = 64
_ROW_COST = 8  # the special functions of one row, in nonzero counts
_TOLERANCE = 1e-3  # of the mean absolute change of γ_d in the E-step, as in scikit-learn


class DirichletFactors:
    """Variational parameters with one row per row of `counts`: γ for documents, λᵀ for words.

    Attributes
    ----------
    prior : ndarray of shape (1, K) or (rows, K)
    parameters : ndarray of shape (rows, K)
    weights : ndarray of shape (rows, K)
        exp E[log θ_dk] or exp E[log φ_kw], with each row scaled to a maximum of 1.
    digamma_sums : ndarray of shape (K,)
        The column sums of ψ(parameters).
    """

    def __init__(self, counts: csr_matrix[np.int32], prior: Floats) -> None:
        self._offsets, self._columns, self._counts = counts.indptr, counts.indices, counts.data
        row_count, topic_count = counts.shape[0], prior.shape[1]
        self.prior = prior
        self.parameters = np.empty((row_count, topic_count))
        self.weights = np.empty((row_count, topic_count), np.float32)
        self.digamma_sums = np.zeros(topic_count)
        costs = self._offsets + _ROW_COST * np.arange(row_count + 1)
        batches = iter_document_batches(costs, _WORK_PER_BATCH // (topic_count + 10))
        self._batches = [rows for rows, _ in batches]

    def copy(self) -> Self:
        duplicate = copy(self)
        duplicate.parameters, duplicate.weights = self.parameters.copy(), self.weights.copy()
        return duplicate

    def release_counts(self) -> None:
        """Free the count matrix. No update is possible afterwards."""
        del self._offsets, self._columns, self._counts

    def iterate_parameter_update(self, other: Self, max_iterations: int) -> Steps[None]:
        """Update `parameters` given the `other` family. `weights` are stale afterwards."""

        def update_batch(rows: slice) -> None:
            update_parameters(
                *self._get_counts(rows),
                self._get_prior(rows),
                self.parameters[rows],
                self.weights[rows],
                other.weights,
                max_iterations,
                _TOLERANCE,
            )

        yield from self._iterate_batches(update_batch, max_iterations)

    def iterate_weight_update(self, log_offsets: Floats) -> Steps[float]:
        """Recompute `weights` and `digamma_sums`, and return this family's part of the ELBO."""

        def update_batch(rows: slice) -> tuple[float, Floats]:
            digamma_sums = np.zeros(len(log_offsets))
            term = update_weights(
                self._get_prior(rows),
                self.parameters[rows],
                log_offsets,
                self.weights[rows],
                digamma_sums,
            )
            return term, digamma_sums

        results = yield from self._iterate_batches(update_batch)
        self.digamma_sums = sum((sums for _, sums in results), np.zeros(len(log_offsets)))
        return sum(term for term, _ in results)

    def iterate_log_normalizers(self, other: Self) -> Steps[float]:
        """Return the sum over tokens of the logarithm of the normalizer of q(z)."""

        def sum_batch(rows: slice) -> float:
            return sum_log_normalizers(*self._get_counts(rows), self.weights[rows], other.weights)

        return sum((yield from self._iterate_batches(sum_batch)))

    def _iterate_batches[Result](
        self, function: Callable[[slice], Result], pass_count: int = 1
    ) -> Steps[list[Result]]:
        results, step_size = [], max(_BATCH_PASSES_PER_STEP // pass_count, 2)
        for batches in batched(self._batches, step_size, strict=False):
            yield
            results += map_in_parallel(function, batches)
        return results

    def _get_counts(self, rows: slice) -> tuple[Ints, Ints, Ints]:
        return self._offsets[rows.start : rows.stop + 1], self._columns, self._counts

    def _get_prior(self, rows: slice) -> Floats:
        return self.prior if len(self.prior) == 1 else self.prior[rows]
