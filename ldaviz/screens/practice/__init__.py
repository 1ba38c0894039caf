"""Practice: self-checking rounds. The seed selects the round."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ldaviz.figures.figure import Figure
from ldaviz.lessons.exercises import AnswerSpace
from ldaviz.scenes.scene import MAX_LINK_SEED
from ldaviz.screens.practice.calculations import build_gibbs_round, build_word_round
from ldaviz.screens.practice.mixture import build_mixture_round
from ldaviz.screens.practice.priors import ALPHA_GAME, BETA_GAME
from ldaviz.screens.practice.round import Round, derive_round_seed
from ldaviz.screens.practice.score import SCORE_CODEC, Score
from ldaviz.screens.practice.view import GAMES, PracticeView
from ldaviz.ui.controls import Button, Status, Tabs
from ldaviz.ui.page import Column, Controls, Page, create_plain_panel
from ldaviz.ui.screen import Screen

_ROUND_BUILDERS: dict[str, Callable[[int, PracticeView], Round]] = {
    "alpha": ALPHA_GAME.build_round,
    "beta": BETA_GAME.build_round,
    "mixture": build_mixture_round,
    "word": build_word_round,
    "gibbs": build_gibbs_round,
}
_SLIDER_NAMES = {"alpha": ["my_alpha"], "beta": ["my_beta"]}


@dataclass(frozen=True)
class Practice(Screen):
    path = "practice"
    name = "Practice"
    view_type = PracticeView

    view: PracticeView

    @cached_property
    def round(self) -> Round:
        game = self.view.game
        return _ROUND_BUILDERS[game](derive_round_seed(self.scene.seed, game), self.view)

    @property
    def score(self) -> Score:
        """Includes a checked round. Check cannot set it without revealing the verdict."""
        if verdict := self.round.verdict:
            return self.view.score.with_round(self.scene.seed, verdict.is_correct)
        return self.view.score

    def get_params(self) -> dict[str, str]:
        score_params = {"tally": SCORE_CODEC.format(self.score)} if self.score.round_count else {}
        return super().get_params() | score_params

    def get_slider_names(self) -> list[str]:
        return [] if self.view.is_checked else _SLIDER_NAMES.get(self.view.game, [])

    def get_answer_space(self) -> AnswerSpace:
        return self.round.answer_space

    def build_page(self) -> Page:
        current, view = self.round, self.view
        is_unanswered = view.is_checked and not current.verdict
        unplayed = {"seed": self._find_unplayed_seed(self.scene.seed)}
        verdict_panel = create_plain_panel("verdict", self._render_verdict, is_primary=True)
        return Page(
            current.title,
            current.description,
            Column(verdict_panel, *current.panels),
            tabs={"game": Tabs("game", "Game", GAMES, view.game, extra_change=unplayed)},
            toolbar={**current.answer_controls, **self._build_toolbar()},
            warning=current.missing_answer_message if is_unanswered else "",
            sidebar_note=current.note,
            caption_parameters=(),  # the sliders hold a guess, not the true parameter
        )

    def _find_unplayed_seed(self, min_seed: int) -> int:
        return max(min_seed, self.score.next_seed) % (MAX_LINK_SEED + 1)

    def _build_toolbar(self) -> Controls:
        score, is_checked = self.score, bool(self.round.verdict)
        next_round = {"seed": self._find_unplayed_seed(self.scene.seed + 1)}
        status = t""
        if score.round_count:
            status += t"<b>{score.correct_count:,}</b> of {score.round_count:,} right."
        if not is_checked and self.scene.seed < score.next_seed:
            status += t" You are past this round, so it does not count."
        return {
            "check": Button("check", "Check", None if is_checked else {"checked": 1}),
            "round": Button("round", "Next round" if is_checked else "Skip", next_round),
            "tally": Status(status),
        }

    def _render_verdict(self) -> Figure:
        verdict = self.round.verdict
        css_class = "" if not verdict else "right" if verdict.is_correct else "wrong"
        message = verdict.message if verdict else self.round.task
        return Figure(t'<p class="verdict {css_class}" role="status">{message}</p>')
