"""Why LDA? Its relation to two simpler models, and the exchangeability of its tokens."""

from dataclasses import dataclass, replace

from ldaviz.screens.shared import CONCEPTS_GROUP
from ldaviz.screens.why_lda.comparison import build_comparison_page
from ldaviz.screens.why_lda.exchangeability import build_exchangeability_page
from ldaviz.screens.why_lda.view import TABS, WhyLdaView
from ldaviz.ui.controls import Tabs
from ldaviz.ui.page import Page
from ldaviz.ui.screen import Screen


@dataclass(frozen=True)
class WhyLda(Screen):
    path = "why-lda"
    name = "Why LDA?"
    group = CONCEPTS_GROUP
    view_type = WhyLdaView
    model = 3

    view: WhyLdaView

    def get_slider_names(self) -> list[str]:
        if self.view.tab == "order":
            return ["alpha"]
        return ["alpha", "xi"] if self.scene.table else ["k", "alpha", "xi", "v"]

    def get_primary_slider_names(self) -> list[str]:
        return ["k", "alpha"]

    def build_page(self) -> Page:
        tab = self.view.tab
        build_tab = build_exchangeability_page if tab == "order" else build_comparison_page
        tabs = {"why": Tabs("why", "View", TABS, tab)}
        return replace(build_tab(self.scene, self.view), tabs=tabs)
