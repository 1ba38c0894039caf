"""Why not compute it? The evidence has K^N terms."""

import math

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.inference import enumeration
from ldaviz.figures.labels import format_count
from ldaviz.figures.symbols import render_math
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.screens.posterior.view import TOKEN_COUNTS, PosteriorView
from ldaviz.screens.shared.playback import create_play_button, render_verdict
from ldaviz.ui.controls import Tabs
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_TYPICAL_SIZES = {
    12: "A dozen tokens",
    100: "A paragraph",
    10**5: "A novel",
    10**8: "A news archive",
}
_SECONDS_PER_UNIT = {
    "year": enumeration.SECONDS_PER_YEAR,
    "day": 86_400,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}


def build_size_page(view: PosteriorView) -> Page:
    topic_count, token_count = view.topic_count, view.token_count

    def draw_growth() -> Figure:
        figure = enumeration.draw_assignment_growth(topic_count, token_count, Size(500, 390))
        return figure.with_caption(f"Each further token multiplies the work by {topic_count}.")

    def render_count() -> Figure:
        return enumeration.render_assignment_count(topic_count, token_count)

    def render_evidence() -> Figure:
        exponent = f"{token_count:,}".replace(",", "{,}")
        formula = render_math(
            r"p(\mathbf w) = \sum_{z_1=1}^K \cdots \sum_{z_N=1}^K p(\mathbf w, \mathbf z)"
            rf"\qquad K^N = {topic_count}^{{{exponent}}} \text{{ terms}}",
            display=True,
        )
        return Figure(t'<div class="formulas">{formula}</div>')

    duration = _describe_duration(token_count * math.log10(topic_count))
    verdict = t"At a billion terms a second, the sum takes <b>{duration}</b>."
    return Page(
        "Why not compute it?",
        t"Bayes’ rule divides by the {link_term('evidence', 'evidence')} p(w), a sum over every "
        t"assignment. No general shortcut is known, so the posterior is "
        t"{link_term('intractable', 'intractable')}.",
        Column(
            create_plain_panel("verdict", lambda: render_verdict(verdict), is_primary=True),
            Row(
                Panel("count", "Assignments.", render_count, is_primary=True),
                Panel("growth", "", draw_growth),
            ),
            create_plain_panel("formula", render_evidence),
        ),
        toolbar={
            "play": create_play_button("tokens", token_count, TOKEN_COUNTS, 0.25, "Add tokens"),
            "sizes": Tabs("tokens", "Typical sizes", _TYPICAL_SIZES, token_count),
        },
    )


def _describe_duration(log_term_count: float) -> Content:
    """Return the time to sum `10 ** log_term_count` terms."""
    log_seconds = log_term_count - math.log10(enumeration.TERMS_PER_SECOND)
    log_ages = log_seconds - math.log10(enumeration.UNIVERSE_AGE_SECONDS)
    if log_ages >= 1:
        return t"over 10<sup>{int(log_ages):,}</sup> times the age of the universe"
    for unit, seconds in _SECONDS_PER_UNIT.items():
        if 10**log_seconds >= seconds:
            return "about " + format_count(round(float(f"{10**log_seconds / seconds:.2g}")), unit)
    return "under a second"
