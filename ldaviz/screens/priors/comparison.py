"""The α and β tabs: the slider's value between a low and a high one, at the same random seed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.formulas import render_dirichlet_density
from ldaviz.figures.simplex.mixtures import CORNER_EXPLANATION, Simplex
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.model.arrays import Floats
from ldaviz.scenes.scene import Scene
from ldaviz.scenes.slider_values import PRIOR_VALUES
from ldaviz.screens.priors.view import TABS, PriorsView
from ldaviz.screens.shared import panels
from ldaviz.screens.shared.headings import render_comparison_heading
from ldaviz.screens.shared.lazy_corpus import LazyCorpus, reduce_to_topics
from ldaviz.screens.shared.views import create_corner_picker, describe_single_topic
from ldaviz.server.cache import SizedTTLCache
from ldaviz.ui.controls import Button, Group, PlayButton
from ldaviz.ui.page import Column, Controls, Page, Panel, Row, Stack, create_plain_panel

_LOW_PRIOR, _HIGH_PRIOR = 0.05, 20
_ANIMATED_PRIORS = PRIOR_VALUES[::2]
_FIGURE_SIZE = Size(324, 280)
_COVERAGE = 0.9


def build_alpha_page(scene: Scene, view: PriorsView) -> Page:
    priors = _list_priors(scene.alpha, view)
    scenes = [replace(scene, model=3, alpha=prior) for prior in priors]
    corners = tuple(view.corner_indices)
    shading = " Purple is the density." if scene.n_topics in (2, 3) else ""
    simplex = Simplex(scene.n_topics, LazyCorpus(scene).labels, _FIGURE_SIZE, corners)
    legend = simplex.build_figure([], t"Each dot is a document: {CORNER_EXPLANATION}{shading}")
    density = create_plain_panel(
        "density", lambda: render_dirichlet_density(np.full(scene.n_topics, priors[1]))
    )
    columns = _create_columns(
        scenes, "simplex", lambda scene: _MIXTURES((scene, corners)), legend.caption, view, 2
    )
    return Page(
        "What does α do?",
        t"It sets the {link_term('dirichlet', 'Dirichlet')} {link_term('prior')} on mixtures. "
        t"A lower α concentrates a document on fewer topics; a higher α mixes them more evenly.",
        Column(*columns, density),
        toolbar={**_create_animation_controls(view), **create_corner_picker(scene.n_topics, view)},
        warning=describe_single_topic(scene),
    )


def build_beta_page(scene: Scene, view: PriorsView) -> Page:
    scenes = [replace(scene, beta=prior) for prior in _list_priors(scene.beta, view)]
    legend = panels.draw_topics(LazyCorpus(scenes[0]), _FIGURE_SIZE).caption
    columns = _create_columns(
        scenes, "heatmap", lambda scene: _TOPICS(reduce_to_topics(scene)), legend, view, 3
    )
    return Page(
        t"What does β do?",
        t"This {link_term('hyperparameter')} sets the prior on topics. A lower β concentrates a "
        t"topic on fewer words. It changes no {link_term('topic-assignment')}.",
        Column(*columns),
        toolbar=_create_animation_controls(view),
    )


def _list_priors(slider_value: float, view: PriorsView) -> tuple[float, float, float]:
    middle = max(view.animated_prior, PRIOR_VALUES[0]) if view.animated_prior else slider_value
    return _LOW_PRIOR, middle, _HIGH_PRIOR


def _create_columns(
    scenes: list[Scene],
    slot: str,
    draw: Callable[[Scene], Figure],
    legend: Content,
    view: PriorsView,
    preview_count: int,
) -> tuple[Panel, Stack]:
    """Return the legend's panel, and a row with a figure and documents for each of `scenes`."""
    note = "" if view.is_panel_visible("key") else legend

    def create_column(scene: Scene, prefix: str) -> Stack:
        def draw_figure() -> Figure:
            figure = draw(scene)
            return figure.with_caption(t"{figure.caption} {note}")

        value, corpus, is_middle = scene.format_value(view.question), LazyCorpus(scene), not prefix
        title = t"{TABS[view.question]} = {value}{', the uniform prior' if value == '1' else ''}"
        heading = render_comparison_heading(title, is_middle)
        create_panel = partial(Panel, is_primary=is_middle, scene=scene)
        return Column(
            create_panel(prefix + slot, heading, draw_figure),
            create_panel(
                f"{prefix}documents",
                "",
                lambda: panels.draw_document_previews(corpus, corpus.sampler, preview_count),
            ),
        )

    columns = map(create_column, scenes, ("low-", "", "high-"), strict=True)
    return panels.create_text_panel("key", legend, is_primary=True), Row(*columns)


def _create_animation_controls(view: PriorsView) -> Controls:
    """Return Play and Stop. The animation leaves the scene's prior unchanged, and ends on it."""
    current = view.animated_prior
    next_prior = next((prior for prior in _ANIMATED_PRIORS if prior > current), 0)
    label = "Resume" if current else t"Animate {TABS[view.question]}"
    play = PlayButton(label, {"swept": next_prior}, 0.1, is_last=not next_prior)
    return {"play": Group(play, Button("restart", "Stop", {"swept": 0})) if current else play}


def _describe_sparsity(distributions: Floats, subject: str, outcomes: str) -> str:
    """Return the median count of outcomes that hold `_COVERAGE` of a row of `distributions`."""
    cumulative = np.sort(distributions, axis=1)[:, ::-1].cumsum(axis=1)
    counts = (cumulative < _COVERAGE).sum(axis=1) + 1
    median, total = np.median(counts), distributions.shape[1]
    return f"Median {subject}: {_COVERAGE:.0%} in {median:,g} of {total:,} {outcomes}."


def _draw_mixtures(key: tuple[Scene, tuple[int, ...]]) -> Figure:
    scene, corner_indices = key
    corpus = LazyCorpus(scene)
    caption = _describe_sparsity(np.exp(corpus.sample_log_theta()), "document", "topics")
    return panels.draw_mixtures(corpus, _FIGURE_SIZE, corner_indices).with_caption(caption)


def _draw_topics(scene: Scene) -> Figure:
    corpus = LazyCorpus(scene)
    caption = _describe_sparsity(corpus.sampler.phi, "topic", "words")
    return panels.draw_topics(corpus, _FIGURE_SIZE).with_caption(caption)


# The low and high figures do not change during a drag of the prior.
_MIXTURES = SizedTTLCache(_draw_mixtures, lambda figure: 4 * len(figure.body))
_TOPICS = SizedTTLCache(_draw_topics, lambda figure: 4 * len(figure.body))
