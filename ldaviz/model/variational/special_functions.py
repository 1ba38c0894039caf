"""Special functions for compiled loops. They call no C library, so LLVM can vectorize them."""

import math

import numpy as np

from ldaviz.model.inference.jit import inline_function

_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023  # of a float64
_SQRT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_LOG_2, _LOG_SQRT_2PI = math.log(2), 0.5 * math.log(2 * math.pi)
# Series coefficients, from the highest power down.
_ATANH_SERIES = tuple(1 / n for n in range(19, 0, -2))
_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(12, -1, -1))
_DIGAMMA_SERIES = (1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12)
_STIRLING_SERIES = (1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


@inline_function
def _evaluate_polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@inline_function
def compute_log(x: float) -> float:
    """Return log x for a normal x = m · 2^e > 0, from log m = 2 atanh((m − 1) / (m + 1))."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _SQRT_HALF_BITS) >> _MANTISSA_BITS
    mantissa = np.int64(bits - (exponent << _MANTISSA_BITS)).view(np.float64)  # from √½ to √2
    ratio = (mantissa - 1) / (mantissa + 1)
    return float(exponent * _LOG_2 + 2 * ratio * _evaluate_polynomial(_ATANH_SERIES, ratio * ratio))


@inline_function
def compute_exp(x: float) -> float:
    """Return exp x for |x| < 700, as 2^e · exp(x − e log 2)."""
    exponent = np.rint(x * (1 / _LOG_2))
    scale = np.int64(np.int64(np.int32(exponent) + _EXPONENT_BIAS) << _MANTISSA_BITS).view(
        np.float64
    )
    return float(scale * _evaluate_polynomial(_EXP_SERIES, x - exponent * _LOG_2))


@inline_function
def compute_digamma(x: float) -> float:
    """Return ψ(x) within 1e-11, from the asymptotic series at x + 6 and the recurrence."""
    pair = x * (x + 5)  # pair + 4 = (x + 1)(x + 4), and pair + 6 = (x + 2)(x + 3)
    recurrence = (2 * x + 5) * (pair * (3 * pair + 20) + 24) / (pair * (pair + 4) * (pair + 6))
    inverse = 1 / (x + 6)
    series = inverse * inverse * _evaluate_polynomial(_DIGAMMA_SERIES, inverse * inverse)
    return compute_log(x + 6) - inverse / 2 - series - recurrence


@inline_function
def compute_log_gamma(x: float) -> float:
    """Return log Γ(x) within 1e-11, from Stirling's series at x + 6 and the recurrence."""
    pair, inverse = x * (x + 5), 1 / (x + 6)
    series = inverse * _evaluate_polynomial(_STIRLING_SERIES, inverse * inverse)
    stirling = (x + 5.5) * compute_log(x + 6) - (x + 6) + _LOG_SQRT_2PI + series
    return stirling - compute_log(pair * (pair + 4) * (pair + 6))
