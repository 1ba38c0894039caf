"""The Word order tab: tokens are exchangeable, but not independent."""

from dataclasses import replace

import numpy as np

from ldaviz.figures.corpus.next_word import draw_predictive_distribution, render_observed_words
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.symbols import render_math
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.model.arrays import Floats
from ldaviz.model.theta_posterior import compute_posterior_mean
from ldaviz.scenes.scene import Scene
from ldaviz.screens.shared.headings import render_comparison_heading
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.panels import create_text_panel
from ldaviz.screens.shared.views import create_token_controls
from ldaviz.screens.why_lda.view import MAX_OBSERVED_TOKENS, WhyLdaView
from ldaviz.ui.controls import Toggle
from ldaviz.ui.page import Column, Page, Panel, Row

_CHART_SIZE = Size(495, 330)
_LEGEND = (
    "A bar is a word’s probability of coming next, coloured by topic. The dash is its "
    "probability before any word is observed."
)
_LDA_PREDICTIVE = (
    r"p(v \mid \mathbf{w}) = \sum_k \mathbb{E}[\theta_k \mid \mathbf{w}]\, \varphi_{kv}"
)
_UNIGRAM_PREDICTIVE = r"p(v \mid \mathbf{w}) = \sum_k \theta_k\, \varphi_{kv}"


def build_exchangeability_page(scene: Scene, view: WhyLdaView) -> Page:
    corpus = LazyCorpus(replace(scene, k=3, v=Scene.v, table=None))
    sampler = corpus.sampler.with_documents({"alpha": scene.alpha, "length": MAX_OBSERVED_TOKENS})
    words = sampler.sample_documents(range(1)).words[: view.token_count]
    if view.is_reversed:
        words = words[::-1]
    prior_mean = np.full(3, 1 / 3)
    legend = "" if view.is_panel_visible("key") else _LEGEND

    def create_panel(name: str, title: Content, theta: Floats, latex: str) -> Panel:
        def draw_chart() -> Figure:
            chart = draw_predictive_distribution(
                theta, prior_mean, sampler.phi, corpus.labels, _CHART_SIZE
            )
            return chart.with_caption(legend)

        is_lda = name == "lda"
        formula = t'<span class="centred-formula">{render_math(latex)}</span>'
        heading = t"{render_comparison_heading(title, is_lda)}{formula}"
        return Panel(name, heading, draw_chart, is_primary=is_lda)

    posterior_mean = compute_posterior_mean(sampler.phi, scene.alpha, words)
    charts = Row(
        create_panel(
            "lda", t"LDA, α = {scene.format_value('alpha')}", posterior_mean, _LDA_PREDICTIVE
        ),
        create_panel("unigram", "Unigram model: θ is fixed", prior_mean, _UNIGRAM_PREDICTIVE),
    )
    caption = "Reversed, they give the same bars." if view.is_reversed else "What comes next?"
    observed = Panel(
        "documents",
        "Observed words.",
        lambda: render_observed_words(words, corpus.labels).with_caption(caption),
        is_primary=True,
    )
    return Page(
        "Does word order matter?",
        t"No: LDA’s words are {link_term('exchangeable')}, so a document is a "
        t"{link_term('bag-of-words')}. But they are not independent: each is evidence about "
        t"θ, and so changes the {link_term('posterior-predictive')} distribution of the next.",
        Column(observed, charts, create_text_panel("key", _LEGEND, is_primary=True)),
        toolbar={
            **create_token_controls("read", view.token_count, MAX_OBSERVED_TOKENS, 0.8),
            "backwards": Toggle("backwards", "Reverse the order", view.is_reversed),
        },
    )
