"""The game of inferring a document's topic mixture θ from its words."""

from collections.abc import Sequence

import numpy as np

from ldaviz.exercises.sampling import pick_option
from ldaviz.figures.corpus.documents import DocumentRow, DocumentStyle, render_documents
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels, format_percent
from ldaviz.figures.simplex.grid import SimplexGrid
from ldaviz.figures.simplex.mixtures import CORNER_EXPLANATION, Simplex
from ldaviz.figures.topics.heatmap import draw_heatmap
from ldaviz.glossary import link_term
from ldaviz.lessons.exercises import AnswerSpace
from ldaviz.model.acceptance_regions import (
    GRID_RESOLUTION,
    MAX_LIKELIHOOD_RATIO,
    GridPosterior,
    build_simplex_grid,
    compute_grid_posterior,
)
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.sampler import generate
from ldaviz.scenes.scene import Scene
from ldaviz.screens.practice.round import Round, Verdict
from ldaviz.screens.practice.view import PracticeView
from ldaviz.ui.controls import Button, Group, render_change_attribute
from ldaviz.ui.page import Column, Panel, Row

_SCENE = Scene(model=3)
LABELS = Labels(_SCENE.vocabulary, _SCENE.topic_names, _SCENE.word_order)
_LENGTHS = (20, 30, 40)
_SIMPLEX_SIZE, _HEATMAP_SIZE = Size(470, 420), Size(520, 225)
_CENTRE_CELL = (3, 3, 4)

type Cell = Sequence[int]  # a mixture in tenths


def build_mixture_round(seed: int, view: PracticeView) -> Round:
    length = pick_option(_LENGTHS, seed)
    corpus = generate(1, alpha=1, phi=_SCENE.get_phi_weights(), length=length, seed=seed)
    truth, guess, cells = corpus.theta[0], view.mixture_guess, build_simplex_grid().tolist()
    verdict, posterior = None, None
    task = "Click the simplex where you think this document lies. Then press Check."
    if guess:
        task = f"You say {_format_cell(guess)}. Now press Check."
    if guess and view.is_checked:
        posterior = compute_grid_posterior(corpus.phi, corpus.words, truth)
        is_accepted = bool(posterior.is_accepted[cells.index(list(guess))])
        verdict = Verdict(
            is_accepted,
            t"<b>{'Plausible' if is_accepted else 'Too far'}.</b> It was "
            t"{_format_mixture(truth)}. You said {_format_cell(guess)}.",
        )

    def draw_simplex() -> Figure:
        return _draw_posterior(posterior, truth, guess) if posterior else _draw_picker(guess)

    evidence = Column(
        Panel(
            "documents",
            f"A document of {length} words.",
            lambda: _render_document(corpus, show_topics=verdict is not None),
            is_primary=True,
        ),
        Panel("heatmap", "Its topics.", lambda: draw_heatmap(corpus.phi, LABELS, _HEATMAP_SIZE)),
        width=_HEATMAP_SIZE.width,
    )
    return Round(
        "Which mixture wrote it?",
        t"A document’s words are evidence for its {link_term('mixture', 'topic mixture')} θ, but "
        t"never proof. The {link_term('prior')} is uniform.",
        task,
        [Row(evidence, Panel("simplex", "", draw_simplex, _SIMPLEX_SIZE.width, is_primary=True))],
        AnswerSpace("my_mixture", list(map(_encode_cell, cells))),
        verdict,
        t"A guess is plausible if its {link_term('likelihood')} is within a factor of "
        t"{MAX_LIKELIHOOD_RATIO} of the maximum.",
        {"my_mixture": _build_arrow_buttons(guess, is_enabled=verdict is None)},
        "Click the simplex first, or use the arrow keys.",
    )


def _render_document(corpus: Corpus, show_topics: bool) -> Figure:
    style = DocumentStyle(show_topics=show_topics, tokens_per_line=None, show_numbers=False)
    body = render_documents([DocumentRow(0, corpus.words, corpus.topics)], LABELS, style).body
    caption = "Under each word is its topic." if show_topics else ""
    return Figure(t'<div class="exercise-documents">{body}</div>', caption)


def _draw_picker(guess: Cell) -> Figure:
    simplex, cells = Simplex(3, LABELS, _SIMPLEX_SIZE), build_simplex_grid()
    grid = SimplexGrid(simplex.polygon, cells)
    actions = [
        t"{render_change_attribute({'my_mixture': _encode_cell(cell)})} "
        t'data-tip="{_format_cell(cell)}"'
        for cell in cells.tolist()
    ]
    layers = [grid.draw_density(np.full(len(cells), 0.1)), grid.draw_click_targets(actions)]
    layers += [grid.draw_ring(guess)] if guess else []
    caption = t"Each cell is a mixture: {CORNER_EXPLANATION} ◯ is your guess."
    return simplex.build_figure(layers, caption)


def _draw_posterior(posterior: GridPosterior, truth: Floats, guess: Cell) -> Figure:
    simplex = Simplex(3, LABELS, _SIMPLEX_SIZE)
    grid = SimplexGrid(simplex.polygon, build_simplex_grid())
    layers = [
        grid.draw_density(posterior.density),
        grid.draw_boundary(posterior.is_accepted),
        grid.draw_ring(guess),
        simplex.draw_cross(truth),
    ]
    return simplex.build_figure(
        layers,
        "The shade is the posterior density of θ, and the line encloses the plausible guesses. "
        "◯ is yours, and ✕ the truth.",
    )


def _build_arrow_buttons(guess: Cell, is_enabled: bool) -> Group:
    """Return buttons, bound to the arrow keys, that move a tenth from one topic to another."""
    left, right, _ = guess or _CENTRE_CELL
    larger, smaller = (0, 1) if left > right else (1, 0)
    moves = {"Left": (1, 0), "Up": (larger, 2), "Down": (2, smaller), "Right": (0, 1)}
    buttons = []
    for (direction, (source, target)), arrow in zip(moves.items(), "←↑↓→", strict=True):
        cell = list(guess or _CENTRE_CELL)
        cell[source] -= 1
        cell[target] += 1
        change = {"my_mixture": _encode_cell(cell)} if is_enabled and cell[source] >= 0 else None
        attributes = {"aria-label": f"Move your guess {direction.lower()}"}
        buttons.append(Button(f"Arrow{direction}", arrow, change, attributes))
    return Group(*buttons)


def _encode_cell(cell: Cell) -> str:
    return ",".join(map(str, cell))


def _format_cell(cell: Cell) -> str:
    return _format_mixture(np.array(cell) / GRID_RESOLUTION)


def _format_mixture(theta: Floats) -> str:
    return ", ".join(
        f"{format_percent(proportion)} {LABELS.get_topic_name(topic_id)}"
        for topic_id, proportion in enumerate(theta)
    )
