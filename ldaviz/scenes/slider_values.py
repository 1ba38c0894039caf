"""The values of sliders: round numbers, spaced about evenly on a log scale."""

_MANTISSAS = (
    "1 1.1 1.2 1.3 1.4 1.5 1.6 1.7 1.8 1.9 2 2.2 2.4 2.6 2.8 3 3.2 3.5 3.8 4 4.3 4.6 "
    "5 5.5 6 6.5 7 7.5 8 8.5 9 9.5"
).split()
_MAX_CONSECUTIVE_INTEGER = 40


def build_log_scale(low: float, high: float) -> tuple[float, ...]:
    values = (
        float(f"{mantissa}e{exponent}") for exponent in range(-6, 4) for mantissa in _MANTISSAS
    )
    return tuple(value for value in values if low <= value <= high)


def build_integer_log_scale(high: int) -> tuple[int, ...]:
    large_values = map(int, build_log_scale(_MAX_CONSECUTIVE_INTEGER, high))
    return (*range(1, _MAX_CONSECUTIVE_INTEGER), *large_values)


PRIOR_VALUES = build_log_scale(0.01, 100)
