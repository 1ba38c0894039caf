"""Priors: one property of α and β on each tab."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ldaviz.scenes.scene import Scene
from ldaviz.screens.priors import comparison, conjugacy, properties
from ldaviz.screens.priors.view import TABS, PriorsView
from ldaviz.screens.shared import CONCEPTS_GROUP
from ldaviz.ui.controls import Tabs
from ldaviz.ui.page import Page
from ldaviz.ui.screen import Screen

_DOCUMENT_COUNT = 100


class _Tab(NamedTuple):
    build_page: Callable[[Scene, PriorsView], Page]
    sliders: tuple[str, ...]
    secondary_sliders: tuple[str, ...] = ()  # those of `sliders` under More parameters


_TABS = frozendict(
    alpha=_Tab(comparison.build_alpha_page, ("k", "alpha", "xi", "v"), ("xi", "v")),
    beta=_Tab(comparison.build_beta_page, ("k", "alpha", "beta", "xi", "v"), ("k", "alpha", "xi")),
    uneven=_Tab(properties.build_asymmetric_page, ("alpha1", "alpha2", "alpha3")),
    use=_Tab(properties.build_sparsity_page, ("k", "alpha", "beta", "xi", "v"), ("k", "v")),
    where=_Tab(properties.build_word_simplex_page, ("k", "alpha", "beta", "xi"), ("k",)),
    why=_Tab(conjugacy.build_conjugacy_page, ("alpha",)),
)


@dataclass(frozen=True)
class Priors(Screen):
    path = "priors"
    name = "Priors"
    group = CONCEPTS_GROUP
    view_type = PriorsView
    model = 4

    view: PriorsView

    def get_slider_names(self) -> list[str]:
        question = self.view.question
        fixed_by_table = ("k", "v") if self.scene.table and question in ("alpha", "beta") else ()
        return [name for name in _TABS[question].sliders if name not in fixed_by_table]

    def get_primary_slider_names(self) -> list[str]:
        tab = _TABS[self.view.question]
        return [name for name in tab.sliders if name not in tab.secondary_sliders]

    def build_page(self) -> Page:
        question = self.view.question
        page = _TABS[question].build_page(replace(self.scene, docs=_DOCUMENT_COUNT), self.view)
        return replace(page, tabs={"question": Tabs("question", "Question", TABS, question)})
