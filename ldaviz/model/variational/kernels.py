"""The compiled loops of variational Bayes.

Documents and words play symmetric roles. Each has a row of Dirichlet parameters (γ_d, or λ_w across
topics) and a row of weights proportional to exp E[log θ_dk] or exp E[log φ_kw]. A token's
q(z = k) is proportional to the product of its document's and its word's weight. Weights are stored
as float32, because reading them bounds the speed; all arithmetic is float64.
"""

import math

import numpy as np

from ldaviz.model.arrays import Floats, Floats32, Ints
from ldaviz.model.inference.jit import compile_kernel, inline_function, uint64
from ldaviz.model.variational.special_functions import (
    compute_digamma,
    compute_exp,
    compute_log,
    compute_log_gamma,
)

_MIN_LOG_WEIGHT = -80.0  # relative to the largest of a row; within the normal range of float32


@inline_function
def _store_weights(logs: Floats, weights: Floats32, row: uint64) -> None:
    """Set a row of `weights` to exp(logs), scaled to a maximum of 1."""
    maximum = -math.inf
    for k in range(uint64(len(logs))):
        maximum = max(maximum, logs[k])
    for k in range(uint64(len(logs))):
        weights[row, k] = compute_exp(max(logs[k] - maximum, _MIN_LOG_WEIGHT))


@inline_function
def _compute_normalizer(row_weights: Floats, column_weights: Floats32, column: uint64) -> float:
    total = 0.0
    for k in range(uint64(len(row_weights))):
        total += row_weights[k] * column_weights[column, k]
    return total


@compile_kernel
def update_parameters(
    offsets: Ints,  # with `columns` and `counts`, the rows of a sparse count matrix
    columns: Ints,
    counts: Ints,
    prior: Floats,  # (rows, K) or (1, K)
    parameters: Floats,  # (rows, K)
    weights: Floats32,  # (rows, K)
    column_weights: Floats32,  # (all columns, K)
    max_iterations: int,
    tolerance: float,
) -> None:
    """Set each row of `parameters` to its prior plus its expected counts under q(z).

    The E-step repeats this for each document, with the weights of its new γ, until the mean
    absolute change is under `tolerance`. The M-step does it once for each word.
    """
    topic_count = uint64(parameters.shape[1])
    row_weights, sums = np.empty(parameters.shape[1]), np.empty(parameters.shape[1])
    for row in range(uint64(len(parameters))):
        prior_row = min(row, uint64(len(prior) - 1))
        for iteration in range(1, max_iterations + 1):
            for k in range(topic_count):
                row_weights[k], sums[k] = weights[row, k], 0
            for entry in range(uint64(offsets[row]), uint64(offsets[row + uint64(1)])):
                column = uint64(columns[entry])
                scale = counts[entry] / _compute_normalizer(row_weights, column_weights, column)
                for k in range(topic_count):
                    sums[k] += scale * column_weights[column, k]
            total_change = 0.0
            for k in range(topic_count):
                value = prior[prior_row, k] + row_weights[k] * sums[k]
                total_change += abs(value - parameters[row, k])
                parameters[row, k] = value
            if iteration == max_iterations or total_change < tolerance * topic_count:
                break
            for k in range(topic_count):
                sums[k] = compute_digamma(parameters[row, k])
            _store_weights(sums, weights, row)


@compile_kernel
def update_weights(
    prior: Floats,  # (rows, K) or (1, K)
    parameters: Floats,  # (rows, K)
    log_offsets: Floats,  # (K,)
    weights: Floats32,  # (rows, K)
    digamma_sums: Floats,  # (K,), zeros; receives the column sums of ψ(parameters)
) -> float:
    """Set each row of `weights` in proportion to exp(ψ(parameters) − log_offsets).

    Return the rows' part of the ELBO, Σ (prior − parameters) · log(weights) + log Γ(parameters).
    Taking the logarithm of the stored weights cancels their scale, and their rounding to first
    order, against `sum_log_normalizers`.
    """
    topic_count, logs, total = uint64(len(log_offsets)), np.empty(len(log_offsets)), 0.0
    for row in range(uint64(len(parameters))):
        prior_row, row_total = min(row, uint64(len(prior) - 1)), 0.0
        for k in range(topic_count):
            digamma = compute_digamma(parameters[row, k])
            digamma_sums[k] += digamma
            logs[k] = digamma - log_offsets[k]
        _store_weights(logs, weights, row)
        for k in range(topic_count):
            row_total += (prior[prior_row, k] - parameters[row, k]) * compute_log(weights[row, k])
            row_total += compute_log_gamma(parameters[row, k])
        total += row_total
    return total


@compile_kernel
def sum_log_normalizers(
    offsets: Ints, columns: Ints, counts: Ints, weights: Floats32, column_weights: Floats32
) -> float:
    """Return Σ over tokens of log Σ_k weights[row, k] · column_weights[column, k]."""
    row_weights, total = np.empty(weights.shape[1]), 0.0
    for row in range(uint64(len(weights))):
        for k in range(uint64(len(row_weights))):
            row_weights[k] = weights[row, k]
        for entry in range(uint64(offsets[row]), uint64(offsets[row + uint64(1)])):
            normalizer = _compute_normalizer(row_weights, column_weights, uint64(columns[entry]))
            total += counts[entry] * compute_log(normalizer)
    return total
