"""Step by step: the corpus of a model page, replayed one draw at a time."""

from dataclasses import dataclass, replace

from ldaviz.figures.generative.plate import draw_lda_plate_diagram
from ldaviz.figures.generative.process import render_pseudocode
from ldaviz.glossary import link_term
from ldaviz.scenes.codecs import BOOLEAN, make_integer_codec
from ldaviz.scenes.parameters import Record, parameter
from ldaviz.screens.shared import CONCEPTS_GROUP
from ldaviz.screens.shared.views import (
    DocumentsView,
    create_model_tabs,
    describe_inactive_priors,
    list_scene_sliders,
)
from ldaviz.screens.steps.replay import Replay
from ldaviz.ui.controls import Button, Group, PlayButton, Status, Toggle
from ldaviz.ui.page import Column, Controls, Page, Panel, Row
from ldaviz.ui.screen import Screen

_STEP_INTERVAL_SECONDS = 0.9
_UNSET_STEP = -1
_INITIAL_STEP = 17  # at K = 3, the first document has just drawn its sixth word


@dataclass(frozen=True)
class StepsView(DocumentsView):
    step: int = parameter(_UNSET_STEP, make_integer_codec(0, 10**7), "the number of draws made")
    maths: bool = parameter(False, BOOLEAN, "show the plate diagram and the joint probability")

    def resolve_step(self) -> int:
        """Return `step`. If the link has none, a slide starts at 0 and the page mid-document."""
        if self.step != _UNSET_STEP:
            return self.step
        return 0 if self.lesson else _INITIAL_STEP


@dataclass(frozen=True)
class StepByStep(Screen):
    path = "step-by-step"
    name = "Step by step"
    group = CONCEPTS_GROUP
    view_type = StepsView

    view: StepsView

    def get_slider_names(self) -> list[str]:
        return list_scene_sliders(self.scene)

    def get_primary_slider_names(self) -> list[str]:
        return ["alpha", "beta"] if self.scene.draws_theta else ["k", "xi"]

    def get_record(self, name: str) -> Record:
        if name == "step":
            return replace(self.view, step=self.view.resolve_step())
        return super().get_record(name)

    def build_page(self) -> Page:
        replay = Replay(self.scene, self.view.resolve_step())
        fixed, variable = replay.corpus.sampler.config.fixed_variables, replay.draw.term
        headline = t'<span class="headline">{replay.describe_draw()}</span>'
        token_flow = Panel("draw", headline, replay.draw_token_flow, 700, is_primary=True)
        process = Panel("process", "", lambda: render_pseudocode(fixed, variable))
        if self.view.maths:
            side = Panel("plate", "", lambda: draw_lda_plate_diagram(fixed, variable))
            title = t"The {link_term('joint-probability')} so far."
            bottom = Panel("equation", title, replay.render_log_joint)
        else:
            side = Panel("simplex", "", lambda: replay.draw_simplex(self.view.corner_indices))
            bottom = Panel("documents", "", replay.draw_previous_document)
        return Page(
            "One draw at a time",
            t"LDA is a {link_term('generative-model')}. Each {link_term('token')} takes two "
            t"draws: a topic, then a word from that topic.",
            Column(Row(token_flow, Column(process, side, width=290)), bottom),
            tabs=create_model_tabs(self.scene),
            toolbar=self._create_toolbar(replay),
            sidebar_note=describe_inactive_priors(self.scene),
            caption_parameters=[*self.get_slider_names(), "step"],
        )

    def _create_toolbar(self, replay: Replay) -> Controls:
        step, last_step = replay.step, replay.sequence.last_step
        next_change = {"step": step + 1} if step < last_step else None
        finish_change = {"step": replay.sequence.find_document_end(step)} if next_change else None
        return {
            "play": PlayButton("Play", next_change, _STEP_INTERVAL_SECONDS),
            "step": Group(
                Button("back", "Back", {"step": step - 1} if step else None),
                Button("next", "Next", next_change),
                Button("finish", "Finish document", finish_change),
                Button("restart", "Restart", {"step": 0} if step else None),
                Status(f"Step {step:,} of {last_step:,}"),
            ),
            "maths": Toggle("maths", "Show the maths", self.view.maths),
        }
