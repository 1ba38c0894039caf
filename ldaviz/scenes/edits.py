"""Edits of a scene's vocabulary, fixed φ and fixed θ."""

from dataclasses import replace

from ldaviz.scenes.codecs import Weights
from ldaviz.scenes.presets import get_initial_scene
from ldaviz.scenes.scene import Scene


def with_phi_row(scene: Scene, topic: int, weights: Weights) -> Scene:
    rows = list(scene.phi) + [()] * (topic + 1 - len(scene.phi))
    rows[topic] = weights + rows[topic][len(weights) :]
    return replace(scene, phi=tuple(rows))


def with_theta(scene: Scene, weights: Weights) -> Scene:
    return replace(scene, theta=weights + scene.theta[len(weights) :])


def with_words(old: Scene, words: tuple[str, ...]) -> tuple[Scene, list[str]]:
    """Return the scene with the vocabulary `words`, and the words that lost their edited weights.

    A retained word keeps its weights. New words inherit the weights of removed words, from left to
    right, so that correcting a word or renaming the columns loses nothing.
    """
    new = replace(old, words=words, v=len(words) or old.v, upload="", table=None)
    old = replace(old, table=None)
    columns = {word: column for column, word in enumerate(old.all_words)}
    removed_columns = [
        column for column in old.word_order if old.vocabulary[column] not in new.vocabulary
    ]
    source_columns: dict[int, int] = {}
    for column in new.word_order:
        word = new.vocabulary[column]
        if word in old.vocabulary or not removed_columns:
            source_columns[column] = columns.get(word, len(columns))
        else:
            source_columns[column] = removed_columns.pop(0)
    edits = [dict(enumerate(row)) for row in old.phi]
    remapped_rows = [
        tuple(edit.get(source_columns[column], 0.0) for column in range(new.v)) for edit in edits
    ]
    rows = [row if any(row) else () for row in remapped_rows]
    while rows and not rows[-1]:
        rows.pop()
    dropped_words = [
        word
        for word, column in columns.items()
        if column not in source_columns.values() and any(edit.get(column) for edit in edits)
    ]
    return replace(new, phi=tuple(rows)), dropped_words


def reset_edits(scene: Scene) -> Scene:
    """Return the scene with its preset's vocabulary, φ and θ."""
    initial = get_initial_scene(scene.preset)
    v = scene.v if scene.words == initial.words else initial.v  # `with_words` set it
    return replace(
        scene, words=initial.words, v=v, phi=initial.phi, theta=(), upload="", table=None
    )
