"""The Explore tab: the scene as Plotly figures, to zoom, rotate and hover."""

from functools import partial

import numpy as np

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.formulas import render_dirichlet_density
from ldaviz.figures.interactive.dirichlet import plot_dirichlet_density
from ldaviz.figures.interactive.simplex import describe_documents, plot_mixtures
from ldaviz.figures.interactive.topics import plot_heatmap
from ldaviz.screens.shared import FULL_WIDTH
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.ui.page import Column, Panel, Row, Stack, create_plain_panel


def build_explore_layout(corpus: LazyCorpus) -> Stack:
    """Return the mixtures and the topics, and the prior's density if the model has one."""
    scene, labels = corpus.scene, corpus.labels
    has_density = scene.draws_theta and scene.n_topics > 1
    heatmap_height = min(90 + 22 * scene.n_topics, 560)
    title = t"Mixtures θ<sub>d</sub>." if scene.draws_theta else t"Empirical topic proportions."
    mixtures = Panel("simplex", title, lambda: _plot_documents(corpus), 530, is_primary=True)

    def create_heatmap(size: Size) -> Panel:
        draw = partial(plot_heatmap, corpus.sampler.phi, labels, size)
        return Panel("heatmap", t"Topics φ<sub>k</sub>.", draw, size.width)

    if not has_density:
        return Column(Row(mixtures, create_heatmap(Size(460, 440))))
    alpha = np.full(scene.n_topics, float(scene.alpha))
    draw_surface = partial(plot_dirichlet_density, alpha, labels, Size(460, 330))
    prior = Column(
        Panel("prior", "Dirichlet prior.", draw_surface),
        create_plain_panel("density", partial(render_dirichlet_density, alpha)),
        width=460,
    )
    return Column(Row(mixtures, prior), create_heatmap(Size(FULL_WIDTH, heatmap_height)))


def _plot_documents(corpus: LazyCorpus) -> Figure:
    """Plot every document, except empty ones if θ is fixed: they have no topic proportions."""
    scene = corpus.scene
    documents = corpus.sample_documents(range(scene.docs))
    if scene.draws_theta:
        docs, mixtures = np.arange(scene.docs), documents.theta
    else:
        docs = np.flatnonzero(documents.lengths)
        mixtures = documents.topic_shares()[docs]
    excerpts = describe_documents(documents, docs, corpus.labels)
    return plot_mixtures(mixtures, corpus.labels, Size(530, 440), docs, excerpts, clickable=True)
