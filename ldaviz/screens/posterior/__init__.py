"""The posterior of a tiny corpus: exact, sampled by Gibbs, and approximated by mean-field."""

from dataclasses import dataclass, replace

from ldaviz.screens.posterior.exact import build_exact_page
from ldaviz.screens.posterior.example import Example
from ldaviz.screens.posterior.gibbs import build_gibbs_page
from ldaviz.screens.posterior.size import build_size_page
from ldaviz.screens.posterior.variational import build_variational_page
from ldaviz.screens.posterior.view import APPROACHES, PosteriorView
from ldaviz.screens.shared import INFERENCE_GROUP
from ldaviz.ui.controls import Tabs
from ldaviz.ui.page import Page
from ldaviz.ui.screen import Screen


@dataclass(frozen=True)
class Posterior(Screen):
    path = "posterior"
    name = "The posterior"
    group = INFERENCE_GROUP
    view_type = PosteriorView

    view: PosteriorView

    def get_slider_names(self) -> list[str]:
        return ["tokens", "size_k"] if self.view.approach == "size" else ["alpha", "beta"]

    def uses_seed(self) -> bool:
        return self.view.approach in ("gibbs", "variational")

    def build_page(self) -> Page:
        view, example = self.view, Example(self.view.corpus, self.scene)
        match view.approach:
            case "exact":
                page = build_exact_page(example)
            case "size":
                page = build_size_page(view)
            case "gibbs":
                page = build_gibbs_page(example, view.sweep_count)
            case _:
                page = build_variational_page(example, view.iteration)
        tabs = Tabs("approach", "View", APPROACHES, view.approach)
        return replace(page, tabs={"approach": tabs})
