"""The Conjugacy tab: observing a document's topic assignments adds their counts to α."""

from dataclasses import replace

import numpy as np

from ldaviz.figures.corpus.documents import DocumentRow, DocumentStyle, render_documents
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.formulas import render_conjugate_update
from ldaviz.figures.simplex.mixtures import Simplex
from ldaviz.glossary import link_term
from ldaviz.scenes.scene import Scene
from ldaviz.screens.priors.view import MAX_OBSERVED_TOKENS, PriorsView
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.views import create_token_controls
from ldaviz.ui.page import Column, Page, Panel, Row


def build_conjugacy_page(scene: Scene, view: PriorsView) -> Page:
    corpus = LazyCorpus(replace(scene, model=3, k=3, v=Scene.v, table=None))
    sampler = corpus.sampler.with_documents({"alpha": scene.alpha, "length": MAX_OBSERVED_TOKENS})
    document, token_count = sampler.sample_documents(range(1)), view.token_count
    words, topics = document.words[:token_count], document.topics[:token_count]
    counts = np.bincount(topics, minlength=3)

    def draw_posterior() -> Figure:
        simplex = Simplex(3, corpus.labels, Size(520, 430))
        posterior = scene.alpha + counts.astype(float)
        values = ", ".join(f"{value:g}" for value in posterior)
        caption = f"Purple is the density of Dirichlet({values}). ✕ is the true value."
        return simplex.build_figure([simplex.draw_cross(document.theta[0])], caption, posterior)

    def render_counts() -> Figure:
        return render_conjugate_update(counts, scene.alpha, corpus.labels).with_caption(
            t"n<sub>dk</sub> counts the tokens of topic k. The numerator returns in Gibbs "
            t"sampling’s {link_term('full-conditional')}."
        )

    def render_tokens() -> Figure:
        if not token_count:
            return Figure("", "None yet, so the posterior is the prior. Press Play.")
        row = DocumentRow(0, words, topics, focus=token_count - 1)
        style = DocumentStyle(tokens_per_line=None, show_numbers=False)
        tokens = render_documents([row], corpus.labels, style).body
        return Figure(t'<div class="large-tokens">{tokens}</div>', "Under each word is its topic.")

    side = Column(
        Panel("counts", "The next token’s topic.", render_counts),
        Panel("documents", "Observed tokens.", render_tokens),
        width=470,
    )
    posterior_panel = Panel("simplex", "Posterior of θ.", draw_posterior, 520, is_primary=True)
    return Page(
        "Why a Dirichlet?",
        t"It is the {link_term('conjugate')} of the multinomial: given a document’s topic "
        t"assignments, the {link_term('posterior')} of θ is again a Dirichlet, with the counts "
        t"added to α.",
        Column(Row(posterior_panel, side)),
        toolbar=create_token_controls("seen", token_count, MAX_OBSERVED_TOKENS, 0.4),
    )
