"""A rerun with a later release must give the sheets that were handed out."""

import pytest

from ldaviz.exercises.roster import Student
from ldaviz.exercises.worksheet import build_sheet


def test_id_and_secret_give_the_released_answers():
    problems = build_sheet(Student("1001", ""), "secret").problems.values()
    expected = [0.28, 0.000588, 0.2857, 0.5806, 0.5343, 2.484]
    assert [problem.answer for problem in problems] == pytest.approx(expected, rel=5e-4)
