"""Labelled tokens: do documents simulated from the label counts resemble the observed ones?"""

import numpy as np

from ldaviz.analysis.simulation import LabelledStatistics
from ldaviz.figures import palette, svg
from ldaviz.figures.chart import Axis, Chart
from ldaviz.figures.corpus.documents import DocumentStyle, render_documents, slice_documents
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import Labels
from ldaviz.figures.simplex.mixtures import Simplex, compute_logs
from ldaviz.figures.topics.heatmap import draw_heatmap
from ldaviz.glossary import link_term
from ldaviz.model.generating.sampler import Sampler
from ldaviz.screens.shared import FULL_WIDTH
from ldaviz.screens.shared.views import create_corner_picker, get_page_range
from ldaviz.screens.your_data.view import MIN_STRENGTH, YourDataView
from ldaviz.ui import controls
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_PAGE_SIZE = 3
_MAX_TOKENS_PER_FIGURE = 100_000
_MAX_HALF_WIDTH_TOPICS = 3
_SIMPLEX_SIZE, _HALF_SIZE = Size(495, 530), Size(495, 270)
_MAX_NAME_WIDTH, _HEATMAP_MARGIN, _DIGIT_WIDTH = 110, 58, 10.3
_DISPERSION_TOLERANCE = 0.05


def build_page(statistics: LabelledStatistics, sampler: Sampler, view: YourDataView) -> Page:
    tokens, topic_count = statistics.tokens, len(statistics.alpha)
    labels = Labels(tokens.vocabulary, tokens.names)
    sampler = statistics.apply_strength(sampler, view.strength)
    best_strength = float(f"{statistics.dispersion.estimate_strength(MIN_STRENGTH, 1):.2g}")
    simplex = Simplex(topic_count, labels, _SIMPLEX_SIZE, view.corner_indices)
    layout = Column(
        create_plain_panel(
            "verdict", lambda: _render_verdict(statistics, view.strength), is_primary=True
        ),
        Row(
            Panel(
                "simplex",
                "Topic proportions.",
                lambda: _draw_simplex(statistics, sampler, simplex),
                is_primary=True,
                controls=create_corner_picker(topic_count, view),
            ),
            Column(*_create_document_panels(statistics, sampler, labels, view)),
        ),
    )

    is_half_width = topic_count <= _MAX_HALF_WIDTH_TOPICS
    size = _HALF_SIZE if is_half_width else Size(FULL_WIDTH, 120 + 26 * topic_count)
    alpha = create_plain_panel("counts", lambda: _render_alpha(statistics, labels))
    beta = Panel("heatmap", t"β: tokens by topic and word.", lambda: _draw_beta(statistics, size))
    dispersion = Panel(
        "spread", "Dispersion.", lambda: _draw_dispersion(statistics, view.strength, best_strength)
    )
    details = (
        Column(alpha, Row(beta, dispersion)) if is_half_width else Column(alpha, beta, dispersion)
    )

    change = None if view.strength == best_strength else {"strength": best_strength}
    label = f"Match the observed: strength {best_strength:g}"
    description = (
        t"If each token has a topic label, the label counts can be LDA’s "
        t"{link_term('prior', 'priors')}. Does it then generate documents like these?"
    )
    toolbar = {"strength": controls.Button("match", label, change, {"class": "primary"})}
    return Page("", description, layout, toolbar=toolbar, secondary_layout=details)


def _render_verdict(statistics: LabelledStatistics, strength: float) -> Figure:
    dispersion = statistics.dispersion
    difference = dispersion.compute_expected(np.array([strength]))[0] - dispersion.observed
    comparison = "more than" if difference > 0 else "less than"
    if abs(difference) < _DISPERSION_TOLERANCE:
        comparison = "about as much as"
    concentration = float(f"{strength * dispersion.token_count:.3g}")
    verdict = (
        t"At the {link_term('concentration')} Σα = {concentration:,.10g}, simulated documents vary "
        t"<b>{comparison}</b> the observed ones."
    )
    if len(statistics.alpha) == 1:
        verdict = t"With one topic, α has no effect."
    return Figure(t'<p class="headline">{verdict}</p>')


def _create_document_panels(
    statistics: LabelledStatistics, sampler: Sampler, labels: Labels, view: YourDataView
) -> list[Panel]:
    tokens, style = statistics.tokens, DocumentStyle(tokens_per_line=13)
    document_count = len(tokens.lengths)
    # A simulated document is sampled in full, so long ones are shown one at a time.
    page_size = _PAGE_SIZE if _PAGE_SIZE * tokens.xi <= _MAX_TOKENS_PER_FIGURE else 1
    doc = view.get_document_index(document_count)
    page = get_page_range(doc, page_size)
    docs = range(document_count)[page.start : page.stop]

    def render_observed() -> Figure:
        return render_documents(slice_documents(tokens, tokens.topics, docs), labels, style)

    def render_simulated() -> Figure:
        corpus = sampler.sample_documents(docs)
        rows = slice_documents(corpus, corpus.topics, range(len(docs)))
        rows = [row._replace(doc=docs.start + row.doc) for row in rows]
        return render_documents(rows, labels, style, "Under each token is its topic.")

    pager = {"doc": controls.Pager("doc", doc, document_count, page_size)}
    return [
        Panel("originals", "○ Observed documents.", render_observed, controls=pager),
        Panel("look-alikes", "● Simulated documents.", render_simulated),
    ]


def _render_alpha(statistics: LabelledStatistics, labels: Labels) -> Figure:
    counts = (
        t"<li>{labels.render_topic(topic_id)} <b>{count:,}</b></li>"
        for topic_id, count in enumerate(statistics.alpha.tolist())
    )
    return Figure(
        t'<ul class="facts"><li><b>α</b> is the strength times the tokens of each topic:</li>'
        t"{counts}<li><b>ξ</b>, the mean length: {statistics.tokens.xi:,.1f}</li></ul>"
    )


def _draw_beta(statistics: LabelledStatistics, size: Size) -> Figure:
    """Draw as many words as leave space for their counts."""
    tokens, word_ids = statistics.tokens, statistics.top_word_ids
    counts = tokens.beta[:, word_ids]
    name_width = min(max(map(svg.measure_text, tokens.names)) + 1, _MAX_NAME_WIDTH)
    cell_width = _DIGIT_WIDTH * len(str(counts.max()))
    column_count = min(int((size.width - name_width - _HEATMAP_MARGIN) / cell_width), len(word_ids))
    figure = draw_heatmap(
        counts / statistics.alpha[:, None],
        Labels([tokens.vocabulary[word_id] for word_id in word_ids], tokens.names),
        size,
        counts=counts,
        show_legend=False,
        max_columns=column_count,
        name_width=name_width,
    )
    caption = t"Each topic φ is drawn from the Dirichlet of its row."
    if column_count < len(tokens.vocabulary):
        caption += t" These are {column_count} of {len(tokens.vocabulary):,} words."
    return figure.with_caption(caption)


def _draw_simplex(statistics: LabelledStatistics, sampler: Sampler, simplex: Simplex) -> Figure:
    tokens = statistics.tokens
    observed = statistics.proportions[: max(1, int(_MAX_TOKENS_PER_FIGURE / tokens.xi))]
    corpus = sampler.sample_documents(range(len(observed)))
    simulated = corpus.topic_shares()[corpus.lengths > 0]
    caption = "One point per document: ○\N{NO-BREAK SPACE}observed, ●\N{NO-BREAK SPACE}simulated"
    if len(observed) < np.count_nonzero(tokens.lengths):
        caption += f"; the first {len(observed)} of each"
    layers = [
        simplex.draw_hollow_points(compute_logs(observed)),
        simplex.draw_points(compute_logs(simulated)),
    ]
    return simplex.build_figure(layers, f"{caption}.")


def _draw_dispersion(
    statistics: LabelledStatistics, strength: float, best_strength: float
) -> Figure:
    dispersion, observed = statistics.dispersion, statistics.dispersion.observed
    exponents = np.linspace(np.log10(MIN_STRENGTH), 0, 81)
    chart = Chart(
        _HALF_SIZE,
        Axis(exponents[0], 0, {-8: "10⁻⁸", -4: "0.0001", 0: "1"}, "strength"),
        Axis(0, max(observed, 1) + 0.15, {0: "0", 1: "1"}),
    )
    at_best, at_current = dispersion.compute_expected(np.array([best_strength, strength]))
    marks = [
        chart.draw_line(exponents[[0, -1]], observed, palette.NEUTRAL, dashed=True),
        chart.draw_label("observed", exponents[0], observed, offset=14 if observed < 0.5 else -14),
        chart.draw_line(exponents, dispersion.compute_expected(10**exponents), palette.ACCENT),
        chart.draw_ring(np.log10(best_strength), at_best, palette.NEUTRAL),
        chart.draw_points(
            [np.log10(strength)], [at_current], palette.ACCENT, [f"strength {strength:g}"], 7
        ),
    ]
    caption = (
        "The variance of simulated documents’ proportions, scaled to 1 for one topic each. The "
        "ring is the closest match."
    )
    return chart.build_figure(marks, caption)
