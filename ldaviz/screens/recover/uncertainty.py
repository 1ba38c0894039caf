"""The posterior of a new document's θ, which narrows as more of its tokens are observed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ldaviz.figures.corpus.documents import DocumentRow, DocumentStyle, render_documents
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.inference.intervals import draw_theta_intervals
from ldaviz.figures.labels import format_count
from ldaviz.figures.simplex.mixtures import MAX_POINTS, Simplex, compute_logs
from ldaviz.glossary import link_term
from ldaviz.model.arrays import Floats
from ldaviz.model.inference.theta_sampling import sample_theta
from ldaviz.model.tokens import Tokens
from ldaviz.screens.recover.run import POSTERIOR_SAMPLE_SWEEPS, GibbsRun
from ldaviz.screens.recover.view import OBSERVED_COUNTS, RecoverView
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.playback import create_play_button
from ldaviz.screens.shared.views import create_corner_picker
from ldaviz.ui.controls import Button
from ldaviz.ui.page import Column, Page, Panel, Row

_SOURCE_LENGTH = 500  # the mean length of the document whose first tokens are observed
_MAX_DOCUMENT_NUMBER = 1000


class NewDocument(NamedTuple):
    tokens: Tokens
    true_theta: Floats


def generate_new_document(run: GibbsRun, index: int, token_count: int) -> NewDocument:
    """Return the first `token_count` tokens of the document at `index` after the corpus."""
    scene = replace(run.config.scene, xi=_SOURCE_LENGTH)
    doc = scene.docs + index
    corpus = LazyCorpus(scene).sampler.sample_documents(range(doc, doc + 1))
    words = corpus.words[:token_count]
    return NewDocument(Tokens(corpus.vocabulary, words, np.array([len(words)])), corpus.theta[0])


def sample_posterior(run: GibbsRun, tokens: Tokens) -> Floats:
    """Return draws of θ, (draws, K), in the order of the true topics.

    They are conditioned on several draws of φ, so that they include its uncertainty.
    """
    config = run.config
    draw_count = MAX_POINTS // len(POSTERIOR_SAMPLE_SWEEPS)
    draws = np.zeros((MAX_POINTS, max(config.n_topics, len(run.true_phi))))
    for index, (phi, topic_ids) in enumerate(run.phi_samples.values()):
        theta = sample_theta(phi, config.alpha, tokens, draw_count, seed=index)[:, 0]
        rows = slice(index * draw_count, (index + 1) * draw_count)
        draws[rows, topic_ids] = theta
    return draws


def build_uncertainty_page(run: GibbsRun, view: RecoverView) -> Page:
    index = view.get_document_index(_MAX_DOCUMENT_NUMBER)
    document = generate_new_document(run, index, view.observed_count)
    labels, topic_count = LazyCorpus(run.config.scene).labels, len(run.true_phi)
    is_fitted = len(run.phi_samples) == len(POSTERIOR_SAMPLE_SWEEPS)
    # Until the topics are fitted, the figures show only the true θ.
    draws = sample_posterior(run, document.tokens) if is_fitted else np.empty((0, topic_count))
    true_theta = np.pad(document.true_theta, (0, draws.shape[1] - topic_count))

    def render_document() -> Figure:
        words = document.tokens.words
        style = DocumentStyle(show_topics=False, tokens_per_line=29, show_numbers=False)
        caption = f"{format_count(len(words), 'token')} observed."
        return render_documents([DocumentRow(0, words, words)], labels, style, caption)

    def draw_cloud() -> Figure:
        simplex = Simplex(len(true_theta), labels, Size(495, 420), view.corner_indices)
        cloud = simplex.draw_points(compute_logs(draws)) if is_fitted else ""
        caption = (
            "Each dot is a draw of θ; the cross is the truth."
            if is_fitted
            else "Fitting the topics…"
        )
        return simplex.build_figure([cloud, simplex.draw_cross(true_theta)], caption)

    def draw_intervals() -> Figure:
        return draw_theta_intervals(draws, true_theta, labels, Size(495, 420)).with_caption(
            t"Each topic’s mean and 90% {link_term('credible-interval', 'credible interval')}."
        )

    next_document = {"doc": (index + 1) % _MAX_DOCUMENT_NUMBER + 1}
    picker = create_corner_picker(len(true_theta), view)
    return Page(
        "How sure is θ?",
        t"A new document’s words leave its θ uncertain. The {link_term('posterior', 'posterior')} "
        t"starts as the prior, and narrows as the document grows.",
        Column(
            Panel("documents", "A new document.", render_document, is_primary=True),
            Row(
                Panel("simplex", "Posterior.", draw_cloud, is_primary=True, controls=picker),
                Panel("intervals", "", draw_intervals),
            ),
        ),
        toolbar={
            "play": create_play_button(
                "observed", view.observed_count, OBSERVED_COUNTS, 0.2, "Add tokens"
            ),
            "doc": Button("another", "Another document", next_document),
        },
    )
