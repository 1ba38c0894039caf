import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ldaviz.figures import svg
from ldaviz.figures.labels import format_percent, format_probability, format_short_percent


@pytest.mark.parametrize(
    ("value", "probability", "percent"),
    [
        (0, "0", "0%"),
        (1e-300, "<.01", "<1%"),
        (0.0049, "<.01", "<1%"),
        (0.25, ".25", "25%"),
        (0.9951, ">.99", ">99%"),
        (1, "1", "100%"),
    ],
)
def test_probability_formats(value, probability, percent):
    assert (format_probability(value), format_short_percent(value)) == (probability, percent)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
@example(0.005)
@example(0.995)
def test_only_exact_zero_and_one_are_formatted_as_such(value):
    assert format_probability(value) not in ("0", ".00", "1", "1.00")
    assert format_percent(value) not in ("0%", "100%")


@given(st.text(max_size=120), st.floats(60, 400))
def test_truncated_text_is_a_prefix_that_fits(text, max_width):
    truncated = svg.truncate_to_width(text, max_width)
    assert svg.measure_text(truncated) <= max_width
    assert truncated == text or text.startswith(truncated.removesuffix("…"))
