"""How many topics? Fit each K, and score it on held-out documents."""

from dataclasses import dataclass, replace
from functools import partial

from ldaviz.figures.figure import Figure
from ldaviz.glossary import link_term
from ldaviz.scenes.codecs import Codec, make_integer_codec
from ldaviz.scenes.parameters import parameter
from ldaviz.scenes.scene import MAX_K
from ldaviz.screens.how_many_topics import panels
from ldaviz.screens.how_many_topics.search import MAX_CANDIDATE_COUNT, SEARCHES, Search
from ldaviz.screens.shared import INFERENCE_GROUP
from ldaviz.screens.shared.playback import create_play_button
from ldaviz.screens.shared.views import create_model_tabs, list_scene_sliders
from ldaviz.ui.controls import Button, Group, Status
from ldaviz.ui.page import Column, Controls, Page, Panel, Row, create_plain_panel
from ldaviz.ui.screen import Screen, View

MAX_VOCABULARY_SIZE = 5000
_MAX_UNREQUESTED_TOKENS = 100_000  # summed over the values of K
_SIZE_WARNING = (
    f"This page fits tables of up to {MAX_K} topics and {MAX_VOCABULARY_SIZE:,} words. For a "
    "larger one, use ldaviz.choose_k in Python."
)
_HOLD_OUT_WARNING = "It takes two documents with words to hold one out. Raise D."
_COUNT = make_integer_codec(0, MAX_CANDIDATE_COUNT)
_OPTIONAL_COUNT: Codec[int | None] = Codec(
    _COUNT.expectation,
    lambda text: _COUNT.parse(text) if text else None,
    lambda count: "" if count is None else str(count),
)


@dataclass(frozen=True)
class HowManyView(View):
    fitted_count: int | None = parameter(
        None,
        _OPTIONAL_COUNT,
        "the values of K that are fitted",
        key="tried",
        resets_with=("scene",),
    )


@dataclass(frozen=True)
class HowManyTopics(Screen):
    path = "how-many-topics"
    name = "How many topics?"
    group = INFERENCE_GROUP
    view_type = HowManyView

    view: HowManyView

    def get_slider_names(self) -> list[str]:
        # A fit needs both priors, even if the generating model has none.
        return list_scene_sliders(replace(self.scene, model=4))

    def get_primary_slider_names(self) -> list[str]:
        return [name for name in self.get_slider_names() if name in ("k", "docs")]

    def has_pending_work(self) -> bool:
        if self._is_too_large:
            return False
        search = SEARCHES.peek(self.scene)
        return not search or len(search.stages) < self._count_requested(search)

    def advance_work(self) -> None:
        # The first slice only generates the corpus, so that each frame of a drag is quick.
        if search := SEARCHES.peek(self.scene):
            search.advance()
        else:
            SEARCHES(self.scene)

    def build_page(self) -> Page:
        page = Page(
            self.name,
            t"Nobody tells us K. So fit each K to training documents, and score it on "
            t"{link_term('held-out', 'held-out')} ones.",
            Column(create_plain_panel("limit", lambda: Figure(""))),
        )
        if self._is_too_large:
            return replace(page, warning=_SIZE_WARNING)
        search = SEARCHES(self.scene)
        if not search.can_hold_out:
            return replace(page, warning=_HOLD_OUT_WARNING)
        stages = search.stages[: self._count_requested(search)]
        render_verdict = partial(panels.render_search_verdict, search, stages)
        doc_count = len(search.corpus.lengths)
        subset = (
            f" It sees the first {doc_count:,} documents." if doc_count < self.scene.docs else ""
        )
        return replace(
            page,
            layout=Column(
                create_plain_panel("verdict", render_verdict, is_primary=True),
                Row(
                    Panel("curves", "Scores.", partial(panels.plot_scores, search, stages)),
                    Panel("topics", "Topics.", partial(panels.draw_topics, search, stages)),
                ),
            ),
            tabs=create_model_tabs(self.scene),
            toolbar=self._create_toolbar(search, len(stages)),
            sidebar_note=t"Each fit uses α&nbsp;=&nbsp;{self.scene.alpha:g} and "
            t"β&nbsp;=&nbsp;{self.scene.beta:g}.{subset}",
        )

    @property
    def _is_too_large(self) -> bool:
        return self.scene.n_topics > MAX_K or len(self.scene.vocabulary) > MAX_VOCABULARY_SIZE

    def _count_requested(self, search: Search) -> int:
        """Return the number of Ks to show.

        The default is as many as are quick to fit, or none if `move=` leaves the fits to Play.
        """
        count = self.view.fitted_count
        if count is None:
            quick_count = _MAX_UNREQUESTED_TOKENS // max(len(search.corpus.words), 1)
            count = 0 if "play" in self.view.move else quick_count
        return min(count, len(search.ks)) if search.can_hold_out else 0

    def _create_toolbar(self, search: Search, finished_count: int) -> Controls:
        count, max_k = self._count_requested(search), search.ks[-1]
        return {
            "play": create_play_button(
                "tried", count, range(max_k + 1), 0.5, f"Fit K = 1 to {max_k}"
            ),
            "tried": Group(
                Button("next", "One more", {"tried": count + 1} if count < max_k else None),
                Button("restart", "Reset", {"tried": 0} if count else None),
                Status(f"Fitting K = {finished_count + 1}…" if finished_count < count else ""),
            ),
        }
