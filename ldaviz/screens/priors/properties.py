"""The tabs on asymmetric priors, on sparsity, and on the word simplex."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.formulas import render_dirichlet_density, render_topic_value
from ldaviz.figures.generative.priors import draw_distinct_counts
from ldaviz.figures.labels import format_percent, format_probability
from ldaviz.figures.simplex.mixtures import Simplex
from ldaviz.figures.simplex.words import draw_word_simplex
from ldaviz.figures.symbols import render_math
from ldaviz.glossary import link_term
from ldaviz.markup import Content, join_html
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.distinct_outcomes import (
    SAMPLE_SIZE,
    compute_expected_distinct_count,
    estimate_distinct_count,
)
from ldaviz.model.tokens import compute_document_ids, count_pairs, normalize_counts
from ldaviz.notation import mark_symbols
from ldaviz.scenes.scene import Scene
from ldaviz.screens.priors.view import PriorsView
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.views import describe_single_topic
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_FIGURE_SIZE = Size(495, 440)
_CURVE_PRIORS = np.logspace(-2, 2, 81)
_MIN_REPORTED_EMPTY_PROBABILITY = 0.005


def build_asymmetric_page(scene: Scene, view: PriorsView) -> Page:
    corpus = LazyCorpus(replace(scene, model=3, k=3, v=Scene.v, table=None))
    alpha = np.array([view.alpha1, view.alpha2, view.alpha3])
    mean = alpha / alpha.sum()
    mean_values = [
        render_topic_value(format_probability(value), topic)
        for topic, value in enumerate(mean.tolist())
    ]
    mean_formula = render_math(r"\mathbb{E}[\theta_k] = \alpha_k / \sum_j \alpha_j")

    def create_panel(name: str, prior: Floats, caption: Content) -> Panel:
        def draw_simplex() -> Figure:
            simplex = Simplex(3, corpus.labels, _FIGURE_SIZE)
            sampler = corpus.sampler.with_documents({"alpha": prior})
            _, log_theta = sampler.sample_theta(range(scene.docs))
            layers = [simplex.draw_points(log_theta), simplex.draw_cross(mean)]
            return simplex.build_figure(layers, caption, prior)

        values = ", ".join(f"{value:.3g}" for value in prior)
        return Panel(name, f"α = ({values}), Σα = {prior.sum():.4g}.", draw_simplex)

    simplices = Row(
        create_panel(
            "simplex",
            alpha,
            t"Each dot is a document. ✕ is the mean, {mean_formula}: {join_html(mean_values, ' ')}",
        ),
        create_panel(
            "rescaled", mean, "The same proportions, rescaled to sum to 1, give the same mean."
        ),
    )
    return Page(
        "Must α be symmetric?",
        t"No, nor sum to 1. Its proportions set the mean mixture, and its sum, the "
        t"{link_term('concentration')}, how close documents stay to it. A "
        t"{link_term('symmetric', 'symmetric')} α has the concentration Kα.",
        Column(simplices, create_plain_panel("density", partial(render_dirichlet_density, alpha))),
    )


def build_sparsity_page(scene: Scene, view: PriorsView) -> Page:
    empty_probability = math.exp(-scene.xi)
    empty_note = ""
    if empty_probability >= _MIN_REPORTED_EMPTY_PROBABILITY:
        empty_note = f" {format_percent(empty_probability)} of samples have no token, and count 0."

    def draw_chart(name: str, prior: float, outcome_count: int) -> Figure:
        symbol = scene.get_symbol(name)
        sampled = estimate_distinct_count(prior, outcome_count, scene.xi, scene.seed)
        expected = compute_expected_distinct_count(np.array(prior), outcome_count, scene.xi)
        curve = compute_expected_distinct_count(_CURVE_PRIORS, outcome_count, scene.xi)
        chart = draw_distinct_counts(
            _CURVE_PRIORS, curve, (prior, sampled), outcome_count, symbol, _FIGURE_SIZE
        )
        return chart.with_caption(
            t"The curve is the expected count in Poisson(ξ) tokens: {expected:.1f} of "
            t"{outcome_count} at {mark_symbols(symbol)} = {scene.format_value(name)}. The dot is "
            t"the mean of {SAMPLE_SIZE} samples: {sampled:.1f}.{empty_note}"
        )

    charts = Row(
        Panel(
            "topics",
            "Distinct topics in a document.",
            partial(draw_chart, "alpha", scene.alpha, scene.k),
        ),
        Panel(
            "words",
            "Distinct words from a topic.",
            partial(draw_chart, "beta", scene.beta, scene.v),
        ),
    )
    return Page(
        "Is every topic used?",
        t"A document need not use every topic, nor a topic every word of the "
        t"{link_term('vocabulary')}. The expected counts rise with the prior and with the mean "
        t"length ξ.",
        Column(charts),
        warning=describe_single_topic(replace(scene, table=None)),
    )


def build_word_simplex_page(scene: Scene, view: PriorsView) -> Page:
    corpus = LazyCorpus(replace(scene, v=3, table=None))
    documents = corpus.sample_documents(range(scene.docs))
    has_tokens = documents.lengths > 0
    document_ids = compute_document_ids(documents.lengths)
    counts = count_pairs(document_ids, documents.words, (scene.docs, 3))

    def create_panel(name: str, title: str, latex: str, values: Floats, caption: str) -> Panel:
        def draw_simplex() -> Figure:
            theta, labels = documents.theta[has_tokens], corpus.labels
            figure = draw_word_simplex(
                documents.phi, values[has_tokens], theta, labels, _FIGURE_SIZE
            )
            return figure.with_caption(caption)

        return Panel(name, t"{title}, {render_math(latex)}.", draw_simplex)

    simplices = Row(
        create_panel(
            "simplex",
            "Word probabilities",
            r"\sum_k \theta_{dk}\, \varphi_{kv}",
            documents.theta @ documents.phi,
            "Each dot is a document, inside the convex hull of the topics (diamonds).",
        ),
        create_panel(
            "observed",
            "Empirical frequencies",
            r"n_{dv} / N_d",
            normalize_counts(counts),
            "Each dot is a document’s word counts. Sampling noise can put it outside the hull.",
        ),
    )
    return Page(
        "Where do documents lie?",
        t"Between their topics. With a vocabulary of three words, topics and documents are "
        t"points on one {link_term('simplex')}, whose corners are words. The larger ξ, the "
        t"closer the frequencies are to the probabilities.",
        Column(simplices),
    )
