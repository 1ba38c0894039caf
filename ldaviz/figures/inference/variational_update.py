"""The mean-field update of one token, laid out like its Gibbs full conditional."""

import numpy as np

from ldaviz.figures.figure import Figure
from ldaviz.figures.inference.tables import render_meter
from ldaviz.figures.labels import Labels, render_topic_attributes
from ldaviz.figures.symbols import render_math
from ldaviz.model.arrays import Ints
from ldaviz.model.variational.mean_field import TokenUpdate

_MAX_LARGE_ROWS = 4


def render_variational_update(
    update: TokenUpdate, topic_ids: Ints, word_id: int, labels: Labels
) -> Figure:
    """Render q(z = k) as a product of two terms. `topic_ids` maps topics to the displayed ones."""
    rows = [
        t'<tr {render_topic_attributes(int(topic_ids[k]))}><th scope="row">'
        t"{labels.render_topic(int(topic_ids[k]))}</th>"
        t'<td class="sum">exp(<wbr/>Ψ(<b>{update.gamma[k]:,.2f}</b>) − '
        t"Ψ({update.gamma.sum():,.1f}))</td>"
        t"{render_meter(update.doc_topic_term[k])}<td>×</td>"
        t'<td class="sum">exp(<wbr/>Ψ(<b>{update.lambda_word[k]:,.2f}</b>) − '
        t"Ψ({update.lambda_total[k]:,.1f}))</td>"
        t"{render_meter(update.topic_word_term[k])}<td>∝</td>"
        t"{render_meter(update.probabilities[k])}</tr>"
        for k in np.argsort(topic_ids).tolist()
    ]
    doc_term = render_math(r"\exp \mathbb E_q[\log \theta_{dk}]")
    word_term = render_math(r"\exp \mathbb E_q[\log \varphi_{kw}]")
    gamma = render_math(r"\gamma_{dk} = \alpha + \mathbb E[n_{dk}]")
    lambda_ = render_math(r"\lambda_{kw} = \beta + \mathbb E[n_{kw}]")
    return Figure(
        t'<table class="conditional {"few" if len(topic_ids) <= _MAX_LARGE_ROWS else "many"}">'
        t"<thead><tr><td></td>"
        t'<th scope="col" colspan="3">Document–topic term<span>{doc_term}</span></th>'
        t'<th scope="col" colspan="3">Topic–word term for {labels.get_word(word_id)}'
        t"<span>{word_term}</span></th>"
        t'<th scope="col">q(z = k)<span>normalized</span></th>'
        t"</tr></thead><tbody>{rows}</tbody></table>",
        t"In bold: {gamma} and {lambda_}. After each comes its total, and Ψ is the digamma "
        t"function.",
    )
