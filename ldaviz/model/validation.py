"""Validation of arguments. Every failure is an `InputError` that names the argument."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats

MIN_PRIOR, MAX_PRIOR = 1e-12, 1e12
MAX_SEED = 2**128 - 1


def validate_integer(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def validate_positive_number(name: str, value: object, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value <= 0 or not value <= high:
        raise InputError(f"{name} must be a number above 0 and at most {high:,}, not {value!r}")
    return float(value)


def validate_boolean(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def validate_weights(name: str, value: ArrayLike) -> Floats:
    """Return a float copy of `value`: finite, non-negative, with a positive entry in each row."""
    try:
        array = np.asarray(value).astype(np.float64, casting="same_kind")
    except TypeError, ValueError:
        raise InputError(f"{name} must hold numbers only, in rows of equal length") from None
    if not np.isfinite(array).all() or (array < 0).any():
        raise InputError(f"{name} must be finite and not negative")
    zero_rows = np.flatnonzero(~np.atleast_1d(array).any(axis=-1))
    if zero_rows.size:
        location = f" in row {zero_rows[0] + 1}" if array.ndim > 1 else ""
        raise InputError(f"{name} needs a value above 0{location}")
    return array


def validate_shape(name: str, array: Floats, *shapes: tuple[int, ...]) -> Floats:
    if array.shape not in shapes:
        allowed = " or ".join(f"shape {shape}" if shape else "one number" for shape in shapes)
        raise InputError(f"{name} has shape {array.shape}, but needs {allowed}")
    return array


def validate_prior(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """Return Dirichlet parameters, broadcast to `shape` from a scalar, a row or a matrix."""
    array = validate_shape(
        name, validate_weights(name, value), *(shape[i:] for i in range(len(shape), -1, -1))
    )
    row_maxima = np.atleast_1d(array).max(axis=-1)
    if row_maxima.min() < MIN_PRIOR or row_maxima.max() > MAX_PRIOR:
        raise InputError(f"{name} must lie between {MIN_PRIOR:g} and {MAX_PRIOR:g}")
    return np.broadcast_to(array, shape)


def normalize_weights(array: Floats) -> Floats:
    """Rescale validated weights so that each row sums to 1."""
    # Scaling by a power of two is exact, and keeps the sum of huge weights finite.
    scaled = np.ldexp(array, -np.frexp(array.max(axis=-1, keepdims=True))[1])
    return np.asarray(scaled / scaled.sum(axis=-1, keepdims=True))


def check_size_limit(names: str, unit: str, limit: int, *factors: float) -> None:
    size = math.prod(factors)
    if size > limit:
        raise InputError(f"{names} asks for {size:,.0f} {unit}; the limit is {limit:,}")
