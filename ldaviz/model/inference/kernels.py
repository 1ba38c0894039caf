"""Compiled loops for documents under fixed topics. `word_weights` is φ transposed, (V, K)."""

import numpy as np

from ldaviz.model.arrays import Floats, Floats32, Ints
from ldaviz.model.inference.jit import compile_kernel, draw_uniform, inline_function, uint64

_MAX_FOLD_IN_ITERATIONS = 100
_FOLD_IN_TOLERANCE = 0.002  # the proportion of a document's tokens that moved in one iteration
_MIN_TOTAL_WEIGHT = 1e-300
_BURN_IN_SWEEPS = 30
_SWEEPS_PER_SAMPLE = 3


@compile_kernel
def fold_in_documents(
    offsets: Ints,  # document d holds the entries from offsets[d] up to offsets[d + 1]
    words: Ints,  # one entry per distinct word of a document
    frequencies: Ints,
    word_weights: Floats,
    alpha: Floats,
) -> Floats:
    """Return the expected counts n_dk, (D, K), by CVB0 (Asuncion et al. 2009).

    This is the Gibbs conditional with expected counts in place of sampled ones.
    """
    topic_count = uint64(len(alpha))
    responsibilities = np.zeros((len(words), len(alpha)))
    counts, weights = np.zeros((len(offsets) - 1, len(alpha))), np.empty(len(alpha))
    for doc in range(len(counts)):
        for _ in range(_MAX_FOLD_IN_ITERATIONS):
            total_change = length = 0.0
            for entry in range(uint64(offsets[doc]), uint64(offsets[doc + 1])):
                word, total = uint64(words[entry]), 0.0
                for k in range(topic_count):
                    other_count = max(counts[doc, k] - responsibilities[entry, k], 0.0)
                    weights[k] = (other_count + alpha[k]) * word_weights[word, k]
                    total += weights[k]
                if total < _MIN_TOTAL_WEIGHT:
                    continue  # the word has probability 0 in every topic
                scale = 1 / total
                for k in range(topic_count):
                    change = weights[k] * scale - responsibilities[entry, k]
                    responsibilities[entry, k] += change
                    counts[doc, k] += frequencies[entry] * change
                    total_change += frequencies[entry] * abs(change)
                length += frequencies[entry]
            if total_change <= 2 * _FOLD_IN_TOLERANCE * length:
                break
    return counts


@inline_function
def _draw_topic(
    doc_weights: Floats, word_weights: Floats | Floats32, word: uint64, uniform: float
) -> uint64:
    """Draw k ∝ doc_weights[k] · word_weights[word, k]. Every word weight must be positive."""
    last, total = uint64(len(doc_weights) - 1), 0.0
    for k in range(uint64(len(doc_weights))):
        total += doc_weights[k] * word_weights[word, k]
    remainder = uniform * total
    for k in range(last):
        remainder -= doc_weights[k] * word_weights[word, k]
        if remainder < 0:
            return k
    return last


@compile_kernel
def draw_assignments(
    offsets: Ints,
    words: Ints,
    doc_weights: Floats32,
    word_weights: Floats32,
    key: uint64,
    topics: Ints,
) -> None:
    """Fill in `topics` for the documents of `offsets`, drawing each token independently."""
    for doc in range(len(doc_weights)):
        weights = doc_weights[doc].astype(np.float64)
        for token in range(uint64(offsets[doc]), uint64(offsets[doc + 1])):
            uniform = draw_uniform(key, token)
            topics[token] = _draw_topic(weights, word_weights, uint64(words[token]), uniform)


@compile_kernel
def sample_topic_counts(
    offsets: Ints, words: Ints, word_weights: Floats, alpha: Floats, key: uint64, sample_count: int
) -> Floats:
    """Return samples of n_dk, (sample_count, D, K), by collapsed Gibbs sampling with φ fixed."""
    samples = np.zeros((sample_count, len(offsets) - 1, len(alpha)))
    sweep_count = _BURN_IN_SWEEPS + sample_count * _SWEEPS_PER_SAMPLE
    counts, weights = np.empty(len(alpha)), np.empty(len(alpha))
    for doc in range(len(offsets) - 1):
        topics = np.empty(offsets[doc + 1] - offsets[doc], np.uint64)
        position = uint64(offsets[doc] * sweep_count)
        for k in range(len(alpha)):
            counts[k], weights[k] = 0, alpha[k]
        for sweep in range(sweep_count):
            for index in range(len(topics)):
                if sweep:  # sweep 0 adds the tokens one at a time
                    counts[topics[index]] -= 1
                    weights[topics[index]] = counts[topics[index]] + alpha[topics[index]]
                position += uint64(1)
                word = uint64(words[offsets[doc] + index])
                topic = _draw_topic(weights, word_weights, word, draw_uniform(key, position))
                topics[index] = topic
                counts[topic] += 1
                weights[topic] = counts[topic] + alpha[topic]
            if sweep >= _BURN_IN_SWEEPS:
                for k in range(len(alpha)):
                    samples[(sweep - _BURN_IN_SWEEPS) // _SWEEPS_PER_SAMPLE, doc, k] = counts[k]
    return samples
