"""The random number streams that inference needs besides the Gibbs chain's."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from ldaviz.model.arrays import Floats, UInts64
from ldaviz.model.uniforms import advance_states, to_uniforms
from ldaviz.model.validation import MAX_SEED, validate_integer

_BATCH_SIZE = 2**14


class Stream(IntEnum):
    # Disjoint from the stages of `generate`, so a fit is independent of a corpus with its seed.
    EIGENVECTORS = 100
    INITIALIZATION = 101
    DOCUMENT_HALVES = 102
    FOLDS = 103
    ASSIGNMENTS = 104
    THETA = 105
    PHI = 106
    RESTARTS = 107


def derive_stream_key(seed: int, stream: Stream) -> UInts64:
    """Return the key of a stream, of shape (1,)."""
    sequence = np.random.SeedSequence(
        validate_integer("seed", seed, 0, MAX_SEED), spawn_key=[stream]
    )
    return np.asarray(sequence.generate_state(1, np.uint64), np.uint64)


def draw_uniforms(seed: int, stream: Stream, start: int, stop: int) -> Floats:
    """Return positions `start` to `stop` of a stream, so that batching does not affect results."""
    return to_uniforms(advance_states(derive_stream_key(seed, stream), np.arange(start, stop)))


def iter_uniform_batches(seed: int, stream: Stream, count: int) -> Iterator[tuple[int, Floats]]:
    """Yield the first `count` numbers of a stream in small batches, each with its position."""
    for start in range(0, count, _BATCH_SIZE):
        yield start, draw_uniforms(seed, stream, start, min(start + _BATCH_SIZE, count))
