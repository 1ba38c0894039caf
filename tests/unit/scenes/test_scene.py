from dataclasses import dataclass, replace
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import generate
from ldaviz.scenes.codecs import BOOLEAN
from ldaviz.scenes.edits import reset_edits, with_phi_row, with_theta, with_words
from ldaviz.scenes.link import MAX_QUERY_LENGTH, join_link, read_scene, split_link, write_scene
from ldaviz.scenes.parameters import Record, parameter
from ldaviz.scenes.presets import PRESETS
from ldaviz.scenes.scene import Scene

rows = st.lists(st.floats(0, 1e9), max_size=6).filter(lambda row: not row or any(row)).map(tuple)
scenes = st.builds(
    Scene,
    preset=st.sampled_from(["", *PRESETS]),
    model=st.integers(1, 4),
    k=st.integers(1, 20),
    alpha=st.floats(0.01, 100),
    beta=st.floats(0.01, 100),
    xi=st.floats(1, 500),
    docs=st.integers(1, 30),
    v=st.integers(2, 100),
    seed=st.integers(0, 2**53 - 1),
    words=st.lists(st.sampled_from(["a&b", "🐙", "$5", "007", "x;y,z"]), unique=True).map(tuple),
    phi=st.lists(rows, max_size=4).filter(lambda phi: not phi or phi[-1]).map(tuple),
    theta=rows,
    equal_lengths=st.booleans(),
)


def generate_corpus(preset, **changes):
    return generate(**replace(PRESETS[preset].scene, **changes).to_arguments())


@given(scenes)
def test_link_round_trips_and_every_scene_generates(scene):
    assert read_scene(write_scene(scene)) == (scene, [])
    assert generate(**scene.to_arguments()).phi.shape == (scene.k, scene.v)


def test_link_values_are_parsed_exactly():
    scene, errors = read_scene({"alpha": "0.33", "beta": "10.0", "xi": "12.5", "k": "4.0"})
    assert (scene, errors) == (Scene(alpha=0.33, beta=10, xi=12.5, k=4), [])


@pytest.mark.parametrize(
    "query",
    [
        "alpha=0",
        "alpha=nan",
        "beta=x",
        "k=21",
        "k=2.5",
        "docs=",
        "v=1",
        "seed=-1",
        "model=5",
        "preset=none",
        "theta=0,0",
        "phi=1,-1",
        "phi=1;0",
        "xi=inf",
        "words=a \u200b",
    ],
)
def test_invalid_value_is_reported_and_keeps_default(query):
    name, value = query.split("=")
    scene, (error,) = read_scene({name: value, "unrelated": "1"})
    assert scene == Scene()
    assert error.startswith(f"{name} must be")


def test_presets_are_pinned():
    queries = {
        name: write_scene(replace(preset.scene, preset="", words=(), phi=()))
        for name, preset in PRESETS.items()
    }
    book = "k=2&alpha=1&beta=1&xi=10&docs=10&v=3"
    assert {name: urlencode(query) for name, query in queries.items()} == {
        "book": book,
        "book-code": book,
        "noisy": "model=1&xi=5",
        "corners": "model=3&alpha=0.02&docs=200",
        "sparse": "model=3&k=12&alpha=0.05",
        "sharp": "beta=0.02",
        "bars": "model=3&k=10&alpha=1&xi=100&docs=500&v=25&equal_lengths=1",
        "stuck": "k=6&alpha=0.05&beta=0.05&xi=40&v=24",
        "scarce": "k=4&beta=0.3&xi=10&docs=15&v=24",
    }


def test_defaults_are_pinned():
    assert Scene().to_arguments() == {
        "n_docs": 100,
        "n_topics": 3,
        "vocabulary": 12,
        "alpha": 0.5,
        "beta": 0.5,
        "xi": 20,
        "seed": 0,
    }
    scene = Scene(model=1, k=4)
    assert "".join(np.array(scene.vocabulary)[scene.word_order]) == "🐟🐙🐳🐢🐘🌳🐄🐞🎈🚁🦅🦆"
    assert scene.topic_names == ("sea", "land", "air", "")
    assert (scene.get_phi_weights()[:, scene.word_order] * 20).round(9).tolist() == [
        [7, 5, 4, 2, 0, 0, 0, 0, 0, 0, 0, 2],
        [0, 0, 0, 2, 7, 5, 4, 2, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 2, 7, 5, 4, 2],
        [0, 16, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0],
    ]


@pytest.mark.parametrize("words", [(), ("a", "b")])
@pytest.mark.parametrize("v", [2, 3, 12, 100])
@pytest.mark.parametrize("k", [1, 3, 8, 20])
def test_default_topics_are_distinct_distributions(k, v, words):
    phi = Scene(model=1, k=k, v=v, words=words).get_phi_weights()
    np.testing.assert_allclose(phi.sum(axis=1), 1)
    assert len(np.unique(phi, axis=0)) == k


def test_edits_survive_changes_of_k_and_v():
    scene = with_theta(with_phi_row(Scene(model=1, v=4), 2, (0, 0, 1, 3)), (1, 2, 3))
    assert scene.topic_names == ("sea", "land", "")
    assert replace(scene, v=5).get_phi_weights()[2].tolist() == [0, 0, 1, 3, 0]
    assert replace(scene, k=4).get_theta_weights().tolist() == [1, 2, 3, 0.25]
    assert (replace(scene, v=2).get_phi_weights() == Scene(v=2).get_phi_weights()).all()
    small = with_phi_row(with_theta(replace(scene, k=2, v=3), (5, 5)), 2, (1, 1, 1))
    restored = replace(small, k=3, v=4)
    assert restored.get_theta_weights().tolist() == [5, 5, 3]
    assert restored.get_phi_weights()[2].tolist() == [1, 1, 1, 3]


def test_retained_and_corrected_words_keep_their_weights():
    old = Scene(model=1, v=3, words=("appel", "pear", "fig"), phi=((9, 2, 3), (), (0, 0, 5)))
    new, dropped_words = with_words(old, ("fig", "apple", "pear"))
    assert (new.phi, dropped_words) == (((3, 9, 2), (), (5, 0, 0)), [])
    assert read_scene(write_scene(new)) == (new, [])


def test_custom_words_inherit_columns_in_display_order():
    old = Scene(model=1, v=6, phi=((1, 2, 3, 4, 5, 6),))
    new, dropped_words = with_words(old, tuple("abcdef"))
    assert (list(new.phi[0]), dropped_words) == (
        old.get_phi_weights()[0, old.word_order].tolist(),
        [],
    )
    assert with_words(new, ()) == (old, [])


def test_dropped_weights_are_reported():
    old = Scene(model=1, v=4, words=tuple("abcd"), phi=((1, 2, 0, 4),))
    assert with_words(old, ("a", "b")) == (
        replace(old, v=2, words=("a", "b"), phi=((1, 2),)),
        ["d"],
    )


def test_reset_edits_restores_words_but_not_sliders():
    typed, _ = with_words(Scene(k=5, phi=((1, 2),), theta=(3, 1)), ("a", "b", "c"))
    assert reset_edits(typed) == Scene(k=5)
    assert reset_edits(Scene(v=30, phi=((1, 2),))) == Scene(v=30)
    assert reset_edits(with_words(PRESETS["book"].scene, ("x", "y"))[0]) == PRESETS["book"].scene


def test_long_values_move_to_the_fragment():
    scene = Scene(model=3, k=20, v=100, phi=((0.123456,) * 100,) * 20)
    link = join_link("recover", write_scene(scene))
    assert len(link.partition("#")[0]) < MAX_QUERY_LENGTH < len(link)
    assert read_scene(split_link(link)[1]) == (scene, [])


def test_book_presets_match_the_chapter():
    text, code = generate_corpus("book", model=1), generate_corpus("book-code", model=1)
    assert text.vocabulary == ("📕", "📘", "📗")
    np.testing.assert_allclose(text.phi, [[0.8, 0.2, 0], [0.2, 0.1, 0.7]])
    np.testing.assert_allclose(code.phi, [[0, 0.1, 0.9], [0.4, 0.4, 0.2]])
    assert text.theta.tolist() == [[0.5, 0.5]] * 10
    assert text.lengths.tolist() == [10] * 10


def test_bars_are_rows_and_columns_of_a_grid():
    corpus = generate_corpus("bars")
    grids = corpus.phi.reshape(10, 5, 5)
    np.testing.assert_allclose(grids[:5].sum(axis=2), np.eye(5))
    np.testing.assert_allclose(grids[5:].sum(axis=1), np.eye(5))
    assert corpus.lengths.tolist() == [100] * 500
    assert corpus.config.alpha.tolist() == [1] * 10


@pytest.mark.parametrize("seed", range(3))
def test_preset_instructions_are_true(seed):
    def measure_deviation(xi):
        return np.abs(generate_corpus("noisy", xi=xi, seed=seed).topic_shares() - 1 / 3).mean()

    def count_used_topics(alpha):
        return np.median(
            (generate_corpus("sparse", alpha=alpha, seed=seed).topic_shares() > 0).sum(1)
        )

    assert measure_deviation(500) < measure_deviation(5) / 5
    assert (generate_corpus("corners", seed=seed).theta.max(axis=1) > 0.9).mean() > 0.8
    assert np.abs(generate_corpus("corners", alpha=100, seed=seed).theta - 1 / 3).max() < 0.12
    assert 2 <= count_used_topics(0.05) <= 3
    assert 9 <= count_used_topics(10) <= 11
    assert np.median(np.sort(generate_corpus("sharp", seed=seed).phi)[:, -2:].sum(axis=1)) > 0.9
    assert np.abs(generate_corpus("sharp", beta=100, seed=seed).phi - 1 / 12).max() < 0.03


def test_instruction_is_valid_only_for_its_scene():
    corners = PRESETS["corners"]
    assert corners.is_valid_for(replace(corners.scene, alpha=5, seed=3))
    assert not corners.is_valid_for(replace(corners.scene, k=1))
    assert not corners.is_valid_for(replace(corners.scene, model=1))
    book = PRESETS["book"]
    assert [book.is_valid_for(replace(book.scene, model=m)) for m in (1, 3, 4)] == [1, 1, 0]


def test_link_key_can_differ_from_field_name():
    @dataclass(frozen=True)
    class Example(Record):
        is_checked: bool = parameter(False, BOOLEAN, key="checked")

    record, errors = Example().apply_overrides({"checked": "1", "is_checked": "x"})
    assert (record, errors) == (Example(is_checked=True), [])
    assert record.diff_from(Example()) == {"checked": "1"}
