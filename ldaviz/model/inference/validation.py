"""The limits of a fit, and validation of the arrays that compiled code indexes unchecked."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.config import MAX_PHI_ENTRIES, MAX_TOPICS
from ldaviz.model.validation import (
    check_size_limit,
    normalize_weights,
    validate_integer,
    validate_prior,
    validate_weights,
)

MIN_PRIOR = 1e-8  # keeps every sampling weight within the range of float32
MAX_TOKENS = 50_000_000
MAX_THETA_ENTRIES = 200_000_000
MAX_SWEEPS = 10**9


def validate_numeric_array(name: str, value: object) -> Floats | Ints:
    with suppress(ValueError):  # ragged rows
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return array
    raise InputError(f"{name} must hold numbers only, in rows of equal length")


def validate_integer_array(name: str, value: ArrayLike, maximum: int) -> Ints:
    """Return a 1-D array of integers from 0 to `maximum` as int32, with no writable alias."""
    array = validate_numeric_array(name, value)
    if array.ndim != 1:
        raise InputError(f"{name} must be one-dimensional, not of shape {array.shape}")
    is_valid = (array >= 0) & (array <= maximum)
    if array.dtype.kind == "f":
        is_valid &= array == np.floor(array)
    if not is_valid.all():
        invalid = array[is_valid.argmin()]
        raise InputError(f"{name} must hold integers from 0 to {maximum:,}, not {invalid}")
    is_immutable = array.flags.owndata and not array.flags.writeable
    return make_read_only(array.astype(np.int32, copy=not is_immutable))


def validate_tokens(words: ArrayLike, lengths: ArrayLike, word_count: int) -> tuple[Ints, Ints]:
    """Return `words` and `lengths` as read-only int32 arrays."""
    word_ids = validate_integer_array("words", words, word_count - 1)
    doc_lengths = validate_integer_array("lengths", lengths, MAX_TOKENS)
    if doc_lengths.sum() != len(word_ids):
        raise InputError(f"lengths must sum to {len(word_ids):,}, the number of tokens in words")
    check_size_limit("words", "tokens", MAX_TOKENS, len(word_ids))
    return word_ids, doc_lengths


def validate_assignments(topics: ArrayLike, topic_count: int, token_count: int) -> Ints:
    assignments = validate_integer_array("topics", topics, topic_count - 1)
    if len(assignments) != token_count:
        raise InputError(f"topics needs one topic for each of {token_count:,} tokens")
    return assignments


def validate_token_index(token: object, token_count: int) -> int:
    if not token_count:
        raise InputError("token is out of range, since every document is empty")
    return validate_integer("token", token, 0, token_count - 1)


def validate_topic_count(n_topics: object, doc_count: int, word_count: int) -> int:
    k = validate_integer("n_topics", n_topics, 1, MAX_TOPICS)
    check_size_limit("n_topics × vocabulary", "entries of φ", MAX_PHI_ENTRIES, k, word_count)
    check_size_limit("n_topics × documents", "entries of θ", MAX_THETA_ENTRIES, k, doc_count)
    return k


def validate_positive_prior(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Floats:
    prior = validate_prior(name, value, shape)
    if prior.min() < MIN_PRIOR:
        raise InputError(
            f"{name} must be at least {MIN_PRIOR:g} everywhere for a fit, not {prior.min():g}"
        )
    return prior


def validate_topic_matrix(name: str, phi: ArrayLike) -> Floats:
    """Return a (K, V) copy of `phi` whose rows sum to 1."""
    weights = validate_weights(name, phi)
    if weights.ndim != 2 or not weights.size:
        raise InputError(f"{name} needs a row for each topic and a column for each word")
    return normalize_weights(weights)


def validate_option[Option: str](name: str, value: Option, options: tuple[str, ...]) -> Option:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be {' or '.join(map(repr, options))}, not {value!r}")
    return value


def make_read_only[Scalar: np.generic](array: NDArray[Scalar]) -> NDArray[Scalar]:
    array.flags.writeable = False
    return array
