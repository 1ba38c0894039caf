"""Recover: fit a generated corpus, and compare the result with the truth."""

from dataclasses import dataclass, replace

from ldaviz.figures.figure import Figure
from ldaviz.markup import Content
from ldaviz.scenes.scene import MODELS
from ldaviz.screens.recover.comparison import build_comparison_page
from ldaviz.screens.recover.convergence import Progress, build_convergence_page
from ldaviz.screens.recover.run import RUNS, SWEEPS_PER_PLAY, GibbsRun, Run, RunConfig, Target
from ldaviz.screens.recover.token_update import build_token_page
from ldaviz.screens.recover.truth import build_truth_page
from ldaviz.screens.recover.uncertainty import build_uncertainty_page
from ldaviz.screens.recover.view import LENSES, MAX_SWEEPS, RecoverView
from ldaviz.screens.shared import INFERENCE_GROUP
from ldaviz.screens.shared.playback import create_step_controls
from ldaviz.screens.shared.views import METHOD_LABELS, list_scene_sliders
from ldaviz.ui.controls import Button, Menu, PlayButton, Select, Tabs, Toggle
from ldaviz.ui.page import Column, Controls, Page, create_plain_panel
from ldaviz.ui.screen import Screen

MAX_PHI_ENTRIES = 500_000
_MEMORY_POLL_SECONDS = 0.5
_UNIDENTIFIABLE_WARNING = (
    t"<b>These topics cannot be recovered.</b> Every document has the same θ, so the words are "
    t"independent, and many sets of topics fit equally well."
)
_SIZE_WARNING = (
    f"This page fits up to {MAX_PHI_ENTRIES:,} probabilities (topics × words). "
    "For a larger table, use ldaviz.fit in Python."
)
_MEMORY_WARNING = "The server’s memory is in use. This fit starts as soon as some is free."


@dataclass(frozen=True)
class Recover(Screen):
    path = "recover"
    name = "Recover"
    group = INFERENCE_GROUP
    view_type = RecoverView

    view: RecoverView

    def get_slider_names(self) -> list[str]:
        names = ["observed"] if self.view.lens == "theta" else []
        if self.view.overrides_model:
            return [*names, "fit_k", "fit_alpha", "fit_beta", *list_scene_sliders(self.scene)]
        # A fit needs both priors, even if the generating model has none.
        return [*names, *list_scene_sliders(replace(self.scene, model=4))]

    def get_primary_slider_names(self) -> list[str]:
        return self.get_slider_names()[:3]

    def get_run_configs(self) -> list[RunConfig]:
        """Return the runs that the view shows, or none if φ is too large."""
        scene, view = self.scene, self.view
        config = RunConfig(scene, scene.n_topics, scene.alpha, scene.beta)
        if view.overrides_model:
            config = RunConfig(scene, view.fit_k, view.fit_alpha, view.fit_beta)
        if max(scene.n_topics, config.n_topics) * len(scene.vocabulary) > MAX_PHI_ENTRIES:
            return []
        selected = config._replace(method=view.method)
        if view.lens == "chains":
            return [config, selected._replace(chain_index=1, uses_anchors=view.uses_anchors)]
        return [config if view.lens == "theta" else selected]

    def has_pending_work(self) -> bool:
        return not all(
            run and run.has_reached(self._target) for run in map(RUNS.peek, self.get_run_configs())
        )

    def advance_work(self) -> None:
        for run in self._acquire_runs():
            run.advance(self._target)

    def get_poll_delay(self) -> float:
        is_waiting = not all(map(RUNS.peek, self.get_run_configs()))
        return _MEMORY_POLL_SECONDS if is_waiting else 0

    def build_page(self) -> Page:
        scene, view, runs = self.scene, self.view, self._acquire_runs()
        if not runs:
            warning = _MEMORY_WARNING if self.get_run_configs() else _SIZE_WARNING
            layout = Column(create_plain_panel("limit", lambda: Figure("")))
            return Page("Recover the topics", "", layout, warning=warning)
        first, *others = (
            Progress(run, run.get_snapshot(self._target.sweep), self._count_chains(run))
            for run in runs
        )
        match view.lens:
            case "truth":
                page = build_truth_page(first, view)
            case "token":
                page = build_token_page(first.run, first.snapshot, view)
            case "convergence":
                page = build_convergence_page(first)
            case "chains":
                page = build_comparison_page(first, others[0], view)
            case _:
                assert isinstance(first.run, GibbsRun)
                page = build_uncertainty_page(first.run, view)
        doc_count = first.run.config.doc_count
        note = f"The fit uses the first {doc_count:,} documents." if doc_count < scene.docs else ""
        return replace(
            page,
            tabs={"lens": Tabs("lens", "View", LENSES, view.lens), "guess": self._create_options()},
            toolbar={**self._create_toolbar(first), **page.toolbar},
            warning="" if scene.draws_theta or scene.n_topics == 1 else _UNIDENTIFIABLE_WARNING,
            sidebar_note=note,
            caption_parameters=[*self.get_slider_names(), *self._list_progress_parameters()],
        )

    @property
    def _target(self) -> Target:
        view = self.view
        if view.lens == "theta":
            return Target(SWEEPS_PER_PLAY)
        needs_scores = view.lens in ("convergence", "chains") or "curves" in (*view.show, view.full)
        return Target(view.sweep, view.chain_count if self._shows_r_hat else 1, needs_scores)

    @property
    def _shows_r_hat(self) -> bool:
        return self.view.lens in ("truth", "convergence")

    def _count_chains(self, run: Run) -> int:
        return min(self._target.chain_count, run.config.max_chain_count)

    def _acquire_runs(self) -> list[Run]:
        """Return all runs of the view, or none while the memory budget has no space for one."""
        runs = []
        for config in self.get_run_configs():
            # A drag creates a run at sweep 0 for each frame, so those are not pinned.
            run = (
                RUNS.try_get(config, config.estimate_bytes())
                if self._target.sweep
                else RUNS(config)
            )
            if run is None:
                return []
            runs.append(run)
        return runs

    def _list_progress_parameters(self) -> list[str]:
        if self.view.lens == "theta":
            return []
        return ["sweep"] if self.view.method == "gibbs" else ["method", "sweep"]

    def _create_options(self) -> Menu:
        models = {str(model): label for model, label in MODELS.items()}
        return Menu(
            "Options",
            Select("model", "Generated by model", models, str(self.scene.model)),
            Toggle("guess", t"Fit with another K, α or β", self.view.overrides_model),
        )

    def _create_toolbar(self, progress: Progress) -> Controls:
        view, run = self.view, progress.run
        if view.lens == "theta":
            return {}
        next_sweep = run.get_next_play_sweep(view.sweep)
        change = {"sweep": next_sweep}
        if run.config.is_large and view.lens == "truth" and run.config.max_chain_count > 1:
            change["chains"] = 1
        is_last = next_sweep == run.get_play_end(next_sweep)
        status = progress.format_status() if self._shows_r_hat else progress.format_position()
        end = run.get_play_end(view.sweep)
        toolbar: dict[str, Content] = {
            "method": Select(
                "method", "Run B" if view.lens == "chains" else "Method", METHOD_LABELS, view.method
            ),
            "play": PlayButton("Play", change if view.sweep < MAX_SWEEPS else None, 0.1, is_last),
            **create_step_controls("sweep", view.sweep, MAX_SWEEPS, status, end),
        }
        if view.lens == "truth" and progress.chain_count < run.config.max_chain_count:
            change = {"chains": run.config.max_chain_count}
            toolbar["chains"] = Button("chains", "Check convergence", change)
        return toolbar
