"""The glossary page, which prints as a formula sheet."""

from dataclasses import dataclass
from itertools import groupby
from string.templatelib import Template

from ldaviz.figures.figure import Figure
from ldaviz.glossary import TERMS, Term, render_definition
from ldaviz.scenes.codecs import make_choice_codec
from ldaviz.scenes.link import join_link, split_link
from ldaviz.scenes.parameters import parameter
from ldaviz.screens.shared import CONCEPTS_GROUP
from ldaviz.ui.controls import Link, Menu
from ldaviz.ui.page import Column, Page, create_plain_panel
from ldaviz.ui.screen import Screen, View

_SORTED_TERMS = sorted(TERMS.values(), key=lambda term: term.name.casefold())


@dataclass(frozen=True)
class GlossaryView(View):
    # `resets_with` keeps it out of the links to other pages.
    term: str = parameter(
        "", make_choice_codec(("", *TERMS)), "the entry shown first", resets_with=("scene",)
    )


@dataclass(frozen=True)
class Glossary(Screen):
    path = "glossary"
    name = "Glossary"
    group = CONCEPTS_GROUP
    view_type = GlossaryView

    view: GlossaryView

    def uses_seed(self) -> bool:
        return False

    def build_page(self) -> Page:
        panels = [create_plain_panel("terms", self._render_sections)]
        if self.view.term:
            entry = self._render_entry(TERMS[self.view.term], "term-entry selected")
            panels.insert(0, create_plain_panel("entry", lambda: Figure(entry)))
        return Page(
            "Glossary",
            "The terms and formulas of LDA. Print this page for a formula sheet.",
            Column(*panels),
            sidebar_controls={"term": self._create_index()},
        )

    def _create_index(self) -> Menu:
        params = self.get_params()
        links = (
            Link(term.name, join_link(self.path, params | {"term": term.key}))
            for term in _SORTED_TERMS
        )
        return Menu("Look up a term", *links)

    def _render_sections(self) -> Figure:
        sections = (
            t"<section><h2>{title}</h2><div>{[self._render_entry(term) for term in terms]}</div>"
            t"</section>"
            for title, terms in groupby(TERMS.values(), key=lambda term: term.section)
        )
        return Figure(t'<div class="glossary">{sections}</div>')

    def _render_entry(self, term: Term, css_class: str = "term-entry") -> Template:
        path, params = split_link(term.scene)
        link = Link("See it live ›", join_link(path, params | self.get_client_params()))
        return t'<article class="{css_class}">{render_definition(term.key)}{link}</article>'
