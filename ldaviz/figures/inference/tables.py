"""Tables with one row per topic: a token's full conditional, and worked calculations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ldaviz.figures.figure import Figure
from ldaviz.figures.formula import render_formula
from ldaviz.figures.labels import Labels, format_short_percent, render_topic_attributes
from ldaviz.markup import Content
from ldaviz.model.arrays import Ints
from ldaviz.model.gibbs.chain import FullConditional
from ldaviz.notation import mark_symbols

_MAX_LARGE_ROWS = 4


class SymmetricPriors(NamedTuple):
    alpha: float
    beta: float


def render_gibbs_conditional(
    conditional: FullConditional,
    topic_ids: Ints,
    priors: SymmetricPriors,
    word_id: int,
    labels: Labels,
    sampled_topic: int | None,
) -> Figure:
    """Render the full conditional as the product of its two terms, with their counts.

    `topic_ids` maps the chain's topics to the displayed ones. The counts of `sampled_topic`, an
    index of the chain, are shown being incremented.
    """
    alpha, beta = priors
    n_d = str(conditional.doc_topic_counts.sum())  # without the token being resampled
    alpha_sum, beta_sum = len(topic_ids) * alpha, len(labels.words) * beta
    counts = conditional.doc_topic_counts, conditional.word_topic_counts, conditional.topic_counts
    rows = []
    for k in np.argsort(topic_ids).tolist():
        n_dk, n_kw, n_k = (_render_count(int(row[k]), k == sampled_topic) for row in counts)
        topic_id, row_class = int(topic_ids[k]), "highlighted" if k == sampled_topic else ""
        rows.append(
            t'<tr {render_topic_attributes(topic_id)} class="{row_class}">'
            t'<th scope="row">{labels.render_topic(topic_id)}</th>'
            t'<td class="sum">{_render_sum(n_dk, alpha)} / {_render_sum(n_d, alpha_sum)}</td>'
            t"{render_meter(conditional.doc_topic_term[k])}<td>×</td>"
            t'<td class="sum">{_render_sum(n_kw, beta)} / {_render_sum(n_k, beta_sum)}</td>'
            t"{render_meter(conditional.topic_word_term[k])}<td>∝</td>"
            t"{render_meter(conditional.probabilities[k])}</tr>"
        )
    word = labels.get_word(word_id)
    doc_term = render_formula(r"(n_{dk} + \alpha) \mathbin{/} (N_d - 1 + K\alpha)")
    word_term = mark_symbols(render_formula(r"(n_{kw} + \beta) \mathbin{/} (n_k + V\beta)"))
    return Figure(
        t'<table class="conditional {"few" if len(topic_ids) <= _MAX_LARGE_ROWS else "many"}">'
        t"<thead><tr><td></td>"
        t'<th scope="col" colspan="3">Document–topic term<span>{doc_term}</span></th>'
        t'<th scope="col" colspan="3">Topic–word term for {word}<span>{word_term}</span></th>'
        t'<th scope="col">Probability<span>normalized</span></th>'
        t"</tr></thead><tbody>{rows}</tbody></table>",
        t"Of the other tokens in topic k, {render_formula('n_{dk}')} are in this document and "
        t"{render_formula('n_{kw}')} are {word}.",
    )


def render_topic_value_table(
    headings: Sequence[Content],
    rows: Sequence[Sequence[Content]],
    labels: Labels,
    total: Content = "",
) -> Figure:
    """Render `rows`, one per topic, with an optional `total` under the last column."""
    header = [t'<th scope="col">{text}</th>' if text else t"<td></td>" for text in headings]
    body = [
        t'<tr {render_topic_attributes(topic_id)}><th scope="row">{labels.render_topic(topic_id)}'
        t"</th>{[t'<td>{text}</td>' for text in row]}</tr>"
        for topic_id, row in enumerate(rows)
    ]
    if total:
        body.append(
            t'<tr class="highlighted"><th scope="row" colspan="{len(headings)}">total</th>'
            t"<td><b>{total}</b></td></tr>"
        )
    return Figure(
        t'<table class="topic-values"><thead><tr><th scope="col">topic</th>{header}</tr></thead>'
        t"<tbody>{body}</tbody></table>"
    )


def _render_sum(count: Content, prior: float) -> Content:
    """Return "(count + prior)", with no-break spaces."""
    return t"({count}&nbsp;+&nbsp;{prior:g})"


def _render_count(count: int, is_incremented: bool) -> Content:
    return t"<mark>{count:,} → {count + 1:,}</mark>" if is_incremented else t"<b>{count:,}</b>"


def render_meter(probability: float) -> Content:
    """Return a table cell with a bar in the row's topic colour, and the percentage."""
    return (
        t'<td class="meter"><span><i style="width:{probability:.1%}"></i></span>'
        t"{format_short_percent(probability)}</td>"
    )
