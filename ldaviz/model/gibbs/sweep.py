"""The compiled loops of the sequential Gibbs sampler.

Most tokens keep their topic, so that outcome is tested first, and it writes nothing. The float32
weights are recomputed from integer counts, so rounding errors do not accumulate.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ldaviz.model.arrays import Floats, Floats32, Ints
from ldaviz.model.inference.jit import compile_kernel, draw_uniform, float32, uint64

_GROUP_SIZE = 4  # topics per step of the search; rows of weights are zero-padded to a multiple
_MIN_STIRLING_PRIOR = 1e4  # above this, the difference of two log Γ values would cancel


class SweepWeights(NamedTuple):
    """The priors in float32, and the table that the kernel maintains between calls."""

    alpha: Floats32  # (K,)
    beta: Floats32  # (V, K), or (1, K) if it is the same for every word
    beta_sums: Floats32  # (K,)
    word_weights: Floats32  # n_kw + β, (V, padded K)


def build_sweep_weights(word_topic: Ints, *priors: NDArray[np.floating]) -> SweepWeights:
    alpha, beta, beta_sums = (prior.astype(np.float32) for prior in priors)
    word_count, topic_count = word_topic.shape
    word_weights = np.zeros((word_count, topic_count + -topic_count % _GROUP_SIZE), np.float32)
    np.add(word_topic, beta, out=word_weights[:, :topic_count], dtype=np.float32)
    return SweepWeights(alpha, beta, beta_sums, word_weights)


@compile_kernel
def resample_tokens(
    words: Ints,
    offsets: Ints,
    topics: Ints,
    doc_topic: Ints,  # (D, K)
    word_topic: Ints,  # (V, K)
    topic_sizes: Ints,  # (K,)
    weights: SweepWeights,
    key: uint64,
    update_count: Ints,  # (1,)
    stop: int,
    history: Ints,  # (S, N); receives `topics` at the end of each of the first S sweeps
) -> None:
    """Resample tokens in cyclic order until `update_count` reaches `stop`."""
    alpha, beta, beta_sums, word_weights = weights
    token_count, topic_count, width = len(words), len(alpha), uint64(word_weights.shape[1])
    factors = np.zeros(width, np.float32)  # (n_dk + α) / (n_k + Σβ) of the current document
    # mask[width − k:] zeroes topic k. Subtracting its weight instead would cancel small weights.
    mask = np.ones(2 * word_weights.shape[1], np.float32)
    mask[width] = 0

    def compute_factor(doc: uint64, k: uint64, excluded: int) -> float32:
        doc_count, topic_size = doc_topic[doc, k] - excluded, topic_sizes[k] - excluded
        return float32((float32(doc_count) + alpha[k]) / (float32(topic_size) + beta_sums[k]))

    def compute_word_weight(word: uint64, k: uint64, excluded: int) -> float32:
        row = min(word, uint64(len(beta) - 1))
        return float32(word_topic[word, k] - excluded) + float32(beta[row, k])

    def compute_move_weight(word: uint64, old: uint64, k: uint64) -> float32:
        return float32(factors[k] * word_weights[word, k] * mask[width - old + k])

    def find_new_topic(word: uint64, old: uint64, remainder: float32) -> uint64:
        """Return the topic at which the cumulative move weight exceeds `remainder`."""
        for start in range(0, topic_count, _GROUP_SIZE):
            sum1 = compute_move_weight(word, old, uint64(start))
            sum2 = sum1 + compute_move_weight(word, old, uint64(start + 1))
            sum3 = sum2 + compute_move_weight(word, old, uint64(start + 2))
            sum4 = sum3 + compute_move_weight(word, old, uint64(start + 3))
            if remainder < sum4:
                index = int(remainder >= sum1) + int(remainder >= sum2) + int(remainder >= sum3)
                return uint64(min(start + index, topic_count - 1))
            remainder -= sum4
        return old  # reached only through rounding

    def update_counts(doc: uint64, word: uint64, k: uint64, change: int) -> None:
        doc_topic[doc, k] += change
        word_topic[word, k] += change
        topic_sizes[k] += change
        factors[k] = compute_factor(doc, k, 0)
        word_weights[word, k] = compute_word_weight(word, k, 0)

    recorded_count = 0
    while update_count[0] < stop:
        first = update_count[0] % token_count
        end = min(token_count, first + stop - update_count[0])
        position = uint64(token_count + update_count[0] - first)  # initialization took N uniforms
        docs = np.searchsorted(offsets, first, side="right") - 1, np.searchsorted(offsets, end)
        for doc in range(uint64(docs[0]), uint64(docs[1])):
            doc_start, doc_end = max(first, offsets[doc]), min(end, offsets[np.int64(doc) + 1])
            for k in range(uint64(topic_count)):
                factors[k] = compute_factor(doc, k, 0)
            for token in range(uint64(doc_start), uint64(doc_end)):
                word, old = uint64(words[token]), uint64(topics[token])
                stay_weight = compute_factor(doc, old, 1) * compute_word_weight(word, old, 1)
                move_weight = float32(0)
                for k in range(width):
                    move_weight += compute_move_weight(word, old, k)
                uniform = draw_uniform(key, position + token)
                # uniform · (stay + move) − stay, without cancellation
                remainder = float32(uniform) * move_weight - float32(1 - uniform) * stay_weight
                if remainder >= 0:
                    topics[token] = new = find_new_topic(word, old, remainder)
                    update_counts(doc, word, old, -1)
                    update_counts(doc, word, new, 1)
        update_count[0] += end - first
        if end == token_count and recorded_count < len(history):
            for index in range(token_count):
                history[recorded_count, index] = topics[index]
            recorded_count += 1


@compile_kernel
def sum_log_rising_factorials(prior: Floats, counts: Ints) -> float:
    """Return Σ log Γ(a + n) / Γ(a) over a table. `prior` has its shape, or one row."""
    total = 0.0
    for row in range(len(counts)):
        prior_row = min(row, len(prior) - 1)
        for column in range(counts.shape[1]):
            a, n = prior[prior_row, column], counts[row, column]
            if n and a < _MIN_STIRLING_PRIOR:
                total += math.lgamma(a + n) - math.lgamma(a)
            elif n:
                total += (a - 0.5) * math.log1p(n / a) + n * (math.log(a + n) - 1)
                total -= n / (12 * a * (a + n))
    return total
