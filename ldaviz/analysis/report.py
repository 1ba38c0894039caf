"""The HTML report in a saved fit. It needs no other file and no network."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
lazy from plotly.offline import get_plotlyjs

from ldaviz.analysis.grouping import POSITION_COLUMN, GroupedMetadata
from ldaviz.analysis.model_figures import draw_topic_map, render_priors, render_score_table
from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.figures import svg
from ldaviz.figures.figure import Figure, get_stylesheet
from ldaviz.figures.fitted.passages import render_excerpts, render_word_lists
from ldaviz.figures.fitted.prevalence import render_prevalence_sparklines
from ldaviz.figures.fitted.word_bars import render_word_bars
from ldaviz.figures.labels import format_count, format_percent
from ldaviz.formats.fit_file import SavedFit
from ldaviz.formats.fit_file.write import group_dropped_words
from ldaviz.frontend import bundle_scripts
from ldaviz.markup import Content, Markup, render_html

_EXCERPT_COUNT, _EXCERPT_LENGTH, _MAX_COMPARISONS = 3, 500, 4
_MIN_MAPPED_TOPICS = 3  # a map of fewer says nothing, and plotly.js is 5 MB
_STYLE = Markup(f"""
body {{ max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font-family: {svg.FONT_FAMILY}; }}
h1, h2 {{ overflow-wrap: anywhere; }} h2 {{ margin-top: 2em; }} section {{ break-inside: avoid; }}
.word-bars {{ margin-bottom: 1em !important; }}
""")


def render_report(model: LabeledTopicModel, saved: SavedFit) -> Markup:
    title = f"The topics of {saved.source_name}"
    has_map = len(model.summary.used_topics) >= _MIN_MAPPED_TOPICS
    dropped_words = Figure(render_word_lists(group_dropped_words(saved)))
    sections = [
        _render_section("All topics", render_score_table(model), render_priors(model.fit)),
        _render_section("Topic map", draw_topic_map(model)) if has_map else "",
        *islice(_iter_comparisons(model), _MAX_COMPARISONS),
        *(_render_topic(model, k) for k in model.display_order),
        _render_section("Dropped words", dropped_words),
    ]
    return render_html(
        t'<!doctype html><html lang="en"><head><meta charset="utf-8">'
        t'<meta name="viewport" content="width=device-width, initial-scale=1">'
        t"<title>{title}</title><style>{get_stylesheet()}{_STYLE}</style></head>"
        t'<body><main class="ldaviz"><h1>{title}</h1>'
        t"<p>{saved.read_summary} {_describe_fit(saved)}</p>{sections}"
        t"<p>To continue this work, open the whole zip on ldaviz’s page Your data.</p></main>"
        t"{_render_plotly_scripts() if has_map else ''}</body></html>\n"
    )


def _describe_fit(saved: SavedFit) -> str:
    fit = saved.fit
    size = f"{format_count(len(fit.phi), 'topic')} and {format_count(len(fit.words), 'token')}"
    if fit.method == "imported":
        return f"The model was imported, and has {size}."
    effort = f"{format_count(fit.sweeps, 'sweep')} of collapsed Gibbs sampling"
    if fit.method == "variational":
        effort = f"{format_count(fit.sweeps, 'iteration')} of variational Bayes"
    seed = "" if saved.seed is None else f" with the seed {saved.seed}"
    return f"The model has {size}, and was fitted by {effort}{seed}."


def _iter_comparisons(model: LabeledTopicModel) -> Iterator[Content]:
    columns = GroupedMetadata.from_documents(model.documents)
    for label in columns.groupings:
        if label != POSITION_COLUMN and (comparison := columns.compare_topics(model.fit, label)):
            groups, estimate = comparison
            figure = render_prevalence_sparklines(
                model.list_topics(), model.display_order, estimate.prevalence, groups, None
            )
            if groups.positions is not None:  # bars have no intervals
                bands = (
                    "" if np.isnan(estimate.prevalence.low).all() else " Bands are 95% intervals."
                )
                note = estimate.describe_intervals()
                figure = figure.with_caption(t"{figure.caption}{bands} {note}")
            yield _render_section(f"Prevalence by {label}", figure)


def _render_topic(model: LabeledTopicModel, k: int) -> Content:
    topic, words = model.get_topic(k), model.rank_words(k)
    bars = render_word_bars(words, topic.topic_id, words)
    docs = model.summary.rank_documents(k, _EXCERPT_COUNT).tolist()
    return _render_section(
        topic.render_label(),
        bars.with_caption(
            t"It has {format_percent(topic.proportion)} of the tokens. {bars.caption}"
        ),
        Figure(render_excerpts(model.build_excerpt(k, doc, _EXCERPT_LENGTH) for doc in docs)),
    )


def _render_section(title: Content, *figures: Figure) -> Content:
    parts = [
        t"{t'<p>{figure.caption}</p>' if figure.caption else ''}{figure.markup}"
        for figure in figures
    ]
    return t"<section><h2>{title}</h2>{parts}</section>"


def _render_plotly_scripts() -> Content:
    library, glue = Markup(get_plotlyjs()), Markup(bundle_scripts("plotly_figures.js"))
    return t'<script>{library}</script><script type="module">{glue} renderPlotlyFigures()</script>'
