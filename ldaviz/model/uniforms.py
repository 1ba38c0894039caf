"""Counter-based random numbers.

The number at (seed, stage, row, column) does not depend on which others are generated. Adding a
document, topic or word therefore changes no other draw, and work can be partitioned in any way.
Each row is a SplitMix64 sequence (Steele, Lea and Flood 2014), which allows random access;
NumPy's generators are sequential.

This layout determines the corpus of every link, and must not change.
"""

from enum import IntEnum

import numpy as np

from ldaviz.model.arrays import Floats, Ints, UInts64

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_EXPONENT_OF_ONE = np.uint64(0x3FF0000000000000)


class Stage(IntEnum):
    # Any distinct values are valid. With 42, the topics of seed 0 are well separated.
    PHI = 42
    THETA = 1
    LENGTHS = 2
    TOPICS = 3
    WORDS = 4


def derive_stage_key(seed: int, stage: Stage) -> UInts64:
    return np.asarray(np.random.SeedSequence(seed, spawn_key=(stage,)).generate_state(1, np.uint64))


def derive_row_keys(key: UInts64, rows: range) -> UInts64:
    return _mix_bits(advance_states(key, np.arange(rows.start, rows.stop)))


def advance_states(keys: UInts64, columns: Ints) -> UInts64:
    """Return the states `columns` steps after `keys`. Steps are additive, and may be negative."""
    return keys + columns.astype(np.int64, copy=False).view(np.uint64) * _INCREMENT


def to_uniforms(states: UInts64) -> Floats:
    """Return one number in the open interval (0, 1) per state. Overwrites `states`."""
    bits = _mix_bits(states)
    bits >>= np.uint64(12)
    bits |= _EXPONENT_OF_ONE
    values = bits.view(np.float64)  # in [1, 2)
    values -= 1 - 2.0**-53
    return values


def _mix_bits(bits: UInts64) -> UInts64:
    shifted = bits >> np.uint64(30)
    bits ^= shifted
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= np.right_shift(bits, np.uint64(27), out=shifted)
    bits *= np.uint64(0x94D049BB133111EB)
    bits ^= np.right_shift(bits, np.uint64(31), out=shifted)
    return bits
