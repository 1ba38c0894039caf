"""The update of one token, exactly as the run makes it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ldaviz.figures.corpus.documents import (
    DocumentRow,
    DocumentStyle,
    render_documents,
    slice_documents,
)
from ldaviz.figures.figure import Figure
from ldaviz.figures.inference.tables import SymmetricPriors, render_gibbs_conditional
from ldaviz.figures.inference.variational_update import render_variational_update
from ldaviz.figures.labels import Labels
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.model.tokens import Tokens
from ldaviz.screens.recover.run import GibbsRun, Run
from ldaviz.screens.recover.snapshot import Snapshot, VariationalSnapshot
from ldaviz.screens.recover.view import MAX_SWEEPS, RecoverView
from ldaviz.screens.shared.views import get_page_range
from ldaviz.ui.controls import Button, Change, Group, Pager, PlayButton
from ldaviz.ui.page import Column, Controls, Page, Panel

_TITLE = "Update one token"
_DOCUMENT_COUNT = 3


@dataclass(frozen=True)
class _Token:
    tokens: Tokens
    index: int  # in the corpus

    @classmethod
    def from_view(cls, tokens: Tokens, view: RecoverView) -> Self:
        """Return the selected token, or the nearest one that exists."""
        doc = view.get_document_index(len(tokens.lengths))
        position = min(view.token, max(tokens.lengths[doc], 1)) - 1
        return cls(tokens, min(int(tokens.offsets[doc] + position), len(tokens.words) - 1))

    @property
    def doc(self) -> int:
        return int(np.searchsorted(self.tokens.offsets, self.index, side="right")) - 1

    @property
    def position(self) -> int:
        return self.index - int(self.tokens.offsets[self.doc])

    @property
    def word_id(self) -> int:
        return int(self.tokens.words[self.index])

    @property
    def visible_docs(self) -> range:
        return get_page_range(self.doc, _DOCUMENT_COUNT)

    def select_next(self, sweep: int) -> Change | None:
        """Return the change that selects the next token, in the next sweep after the last one."""
        carry, index = divmod(self.index + 1, len(self.tokens.words))
        if sweep + carry > MAX_SWEEPS:
            return None
        token = replace(self, index=index)
        return {"sweep": sweep + carry, "doc": token.doc + 1, "token": token.position + 1}


def build_token_page(run: Run, snapshot: Snapshot, view: RecoverView) -> Page:
    if not len(run.tokens.words):
        empty = Panel("documents", "", lambda: Figure(t"<p>Every document is empty.</p>"))
        return Page(_TITLE, "", Column(empty))
    token = _Token.from_view(run.tokens, view)
    if isinstance(snapshot, VariationalSnapshot):
        return _build_variational_page(snapshot, token, view)
    assert isinstance(run, GibbsRun)
    return _build_gibbs_page(run, snapshot, token, view)


def _build_gibbs_page(run: GibbsRun, snapshot: Snapshot, token: _Token, view: RecoverView) -> Page:
    chain = run.copy_chain(snapshot)
    chain.redraw(token.index)
    conditional = chain.conditional(token.index)
    chain.redraw(int(view.is_resampled))
    topics = chain.topics
    sampled_topic = int(topics[token.index]) if view.is_resampled else None
    table = render_gibbs_conditional(
        conditional,
        snapshot.topic_ids,
        SymmetricPriors(run.config.alpha, run.config.beta),
        token.word_id,
        Labels(run.tokens.vocabulary),
        sampled_topic,
    )
    label = "Sample its topic"
    change: Change | None = {"redrawn": 1}
    if sampled_topic is not None:
        topic_number = snapshot.topic_ids[sampled_topic] + 1
        table = table.with_caption(f"It drew topic {topic_number}, so three counts go up by one.")
        next_token = token.select_next(view.sweep)
        label, change = "Next token", next_token and {**next_token, "redrawn": 0}
    rows = snapshot.align_documents(slice_documents(run.tokens, topics, token.visible_docs))
    return Page(
        _TITLE,
        t"The chain removes one token from the counts, and samples its topic from the "
        t"{link_term('full-conditional', 'full conditional')}. Click any token.",
        _build_layout(token, rows, "Under each token is its current topic.", table),
        toolbar=_create_toolbar(label, change, view.sweep, "Whole sweep"),
    )


def _build_variational_page(
    snapshot: VariationalSnapshot, token: _Token, view: RecoverView
) -> Page:
    update = snapshot.mean_field.explain_update(token.index)
    labels = Labels(token.tokens.vocabulary)
    table = render_variational_update(update, snapshot.topic_ids, token.word_id, labels)
    rows = snapshot.align_documents(snapshot.slice_documents(token.visible_docs))
    next_token = token.select_next(view.sweep)
    return Page(
        _TITLE,
        t"{link_term('mean-field', 'Mean-field')} multiplies two terms, as Gibbs sampling does. "
        t"But it uses expected counts, and keeps the probabilities instead of drawing a topic.",
        _build_layout(token, rows, "Under each token is its most probable topic.", table),
        toolbar=_create_toolbar("Next token", next_token, view.sweep, "Whole iteration"),
    )


def _build_layout(
    token: _Token, rows: list[DocumentRow], caption: Content, table: Figure
) -> Column:
    labels = Labels(token.tokens.vocabulary)

    def render_rows() -> Figure:
        focused = [
            row._replace(focus=token.position) if row.doc == token.doc else row for row in rows
        ]
        style = DocumentStyle(tokens_per_line=28, selectable_tokens=True)
        return render_documents(focused, labels, style, caption)

    title = f"Token {token.position + 1} of document {token.doc + 1}."
    pager = Pager("doc", token.doc, len(token.tokens.lengths), _DOCUMENT_COUNT)
    return Column(
        Panel("documents", "Documents.", render_rows, controls={"doc": pager}),
        Panel("conditional", title, lambda: table, is_primary=True),
    )


def _create_toolbar(label: str, change: Change | None, sweep: int, finish_label: str) -> Controls:
    finish = Button("finish", finish_label, {"sweep": sweep + 1} if sweep < MAX_SWEEPS else None)
    return {
        "play": PlayButton("Play", change, 0.8),
        "step": Group(Button("next", label, change), finish),
    }
