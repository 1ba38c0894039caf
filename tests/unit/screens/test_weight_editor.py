"""Text typed or pasted into a cell of φ or θ."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ldaviz.errors import InputError
from ldaviz.scenes.scene import Scene
from ldaviz.screens.models.weight_editor import apply_cell_edits

ONES = (1, 1, 1, 1)
SCENE = Scene(model=1, k=2, v=4, words=tuple("abcd"), phi=(ONES, ONES))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 0.2 0.3 0.4", (0.1, 0.2, 0.3, 0.4)),
        ("0,1 0,2 0,3 0,4", (0.1, 0.2, 0.3, 0.4)),
        ("0.1, 0.2, 0.3", (0.1, 0.2, 0.3, 1)),
        (" 0.1\t0.2 ;3\r\n", (0.1, 0.2, 3, 1)),
        ("100 200 300", (100, 200, 300, 1)),
        ("50 % 1/4", (0.5, 0.25, 1, 1)),
        ("0,5", (0.5, 1, 1, 1)),
        ("", (0, 1, 1, 1)),
    ],
)
def test_weights_fill_the_cells_to_the_right(text, expected):
    assert apply_cell_edits(SCENE, {"phi_0_0": text}).phi == (expected, ONES)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    weights=st.lists(st.integers(1, 99_999).map(lambda n: n / 100), min_size=1, max_size=4),
    separator=st.sampled_from([" ", "  ", "\t", ", ", ";", "; "]),
)
def test_any_separator_gives_the_typed_weights(weights, separator):
    change = {"phi_1_0": separator.join(map(str, weights))}
    assert apply_cell_edits(SCENE, change).phi[1] == (*weights, *ONES)[:4]


def test_pasted_lines_fill_the_rows_below():
    scene = apply_cell_edits(SCENE, {"phi_0_1": "2\t3\u20284\t5\u2028"})
    assert scene.phi == ((1, 2, 3, 1), (1, 4, 5, 1))


def test_weights_follow_the_display_order_of_the_words():
    scene = Scene(model=3)
    assert scene.word_order != sorted(scene.word_order)
    edited = apply_cell_edits(scene, {f"phi_0_{scene.word_order[0]}": "7 8 9"})
    assert edited.get_phi_weights()[0, scene.word_order[:3]].tolist() == [7, 8, 9]


def test_later_edit_retains_the_other_cells():
    scene = apply_cell_edits(replace(SCENE, k=4), {"theta_0_0": "0.1 0.2 0.3 0.4"})
    assert apply_cell_edits(scene, {"theta_0_0": "5"}).theta == (5, 0.2, 0.3, 0.4)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("phi_0_0", "-1", "negative"),
        ("phi_1_2", "many", "In row 2, under c"),
        ("phi_0_1", "1 2 3 4", "4 weights do not fit"),
        ("phi_0_0", "1\n2\n3", "3 rows do not fit"),
        ("phi_0_0", "0 0 0 0", "needs a weight above 0"),
        ("phi_0_0", "1\t\t2", "empty"),
        ("phi_0_0", "\t2", "empty"),
        ("phi_2_0", "1", "no longer"),
        ("theta_0_2", "1", "no longer"),
    ],
)
def test_invalid_cell_raises_an_error_that_names_the_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        apply_cell_edits(SCENE, {name: text})
