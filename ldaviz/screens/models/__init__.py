"""The four model pages. Each model makes one more variable random than the previous one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from ldaviz.formats.read.sources import SourceFile
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.scenes.link import SCENE_CODEC
from ldaviz.scenes.scene import MODELS
from ldaviz.screens.models import editing, export
from ldaviz.screens.models.explore import build_explore_layout
from ldaviz.screens.models.layouts import ModelLayouts
from ldaviz.screens.models.view import TABS, ModelView
from ldaviz.screens.shared.views import (
    describe_inactive_priors,
    describe_single_topic,
    list_scene_sliders,
)
from ldaviz.ui.controls import Button, Tabs
from ldaviz.ui.frames import MISSING_TABLE_MESSAGE
from ldaviz.ui.page import Column, Page
from ldaviz.ui.screen import CommandResult, Download, Screen


@dataclass(frozen=True)
class ModelScreen(Screen):
    view_type = ModelView
    propagates_model = True
    title: ClassVar[str]
    description: ClassVar[Content]
    primary_sliders: ClassVar[tuple[str, ...]]

    view: ModelView

    def get_slider_names(self) -> list[str]:
        return list_scene_sliders(self.scene)

    def get_primary_slider_names(self) -> list[str]:
        return list(self.primary_sliders)

    def uses_upload_store(self) -> bool:
        return bool(self.scene.table or (self.view.pin and self.view.pin.upload))

    def needs_upload(self) -> bool:
        return super().needs_upload() or bool(self.view.pin and self.view.pin.upload)

    def is_upload_missing(self) -> bool:
        scenes = filter(None, (self.scene, self.view.pin))
        return any(
            scene.upload and not self.upload_store.with_table(scene).table for scene in scenes
        )

    def expand_change(self, change: Mapping[str, str]) -> Mapping[str, str]:
        return editing.expand_edits(self.scene, change)

    def describe_change(self, change: Mapping[str, str]) -> str:
        return editing.describe_vocabulary_change(self.scene, change)

    def accept_upload(self, files: Sequence[SourceFile]) -> CommandResult:
        scene = editing.load_upload(self.scene, files, self.upload_store)
        screen = MODEL_SCREENS[scene.model - 1](
            scene, self.view, self.upload_store, self.carried_params
        )
        return CommandResult(link=screen.get_link(), upload_key=scene.upload)

    def build_download(self, name: str) -> Download:
        return export.build_download(self.scene, name, self.view.export_format)

    def build_page(self) -> Page:
        scene, view = self.scene, self.view
        pinned = view.pin and self.upload_store.with_table(view.pin)
        description = self.description
        if scene.model > 1 and not scene.draws_lengths:
            description = t"{description} This scene fixes every length at ξ."
        pin_change = {"pin": SCENE_CODEC.format(None if pinned else scene), "tab": "picture"}
        is_pinned_table_missing = pinned and pinned.upload and not pinned.table
        page = Page(
            self.title,
            description,
            Column(),
            tabs={
                "tab": Tabs("tab", "View", TABS, view.tab),
                "pin": Button("pin", "📌 Unpin" if pinned else "📌 Pin", pin_change),
            },
            warning=(
                MISSING_TABLE_MESSAGE if is_pinned_table_missing else describe_single_topic(scene)
            ),
            sidebar_note=describe_inactive_priors(scene),
        )
        layouts = ModelLayouts(scene, view)
        match view.tab:
            case "drawn":
                return replace(page, layout=layouts.build_frequencies())
            case "explore":
                layout = build_explore_layout(layouts.corpus)
                documents = Column(layouts.create_documents_panel())
                return replace(page, layout=layout, secondary_layout=documents)
            case "edit":
                return replace(
                    page,
                    description=editing.describe_editing(scene),
                    layout=layouts.build_editor(),
                    toolbar=editing.create_edit_controls(scene),
                )
            case "export":
                return replace(
                    page,
                    description=export.DESCRIPTION,
                    layout=Column(
                        export.create_snippet_panel(scene), layouts.create_documents_panel()
                    ),
                    toolbar=export.create_export_controls(view.export_format),
                )
        layout = layouts.build_comparison(pinned) if pinned else layouts.build_overview()
        return replace(page, layout=layout)


class FixedMixtures(ModelScreen):
    path, name, model = "fixed-mixtures", MODELS[1], 1
    title = "Model 1 · Fixed mixtures"
    primary_sliders = ("k", "xi")
    description = (
        t"All documents share one {link_term('mixture')} θ. Each {link_term('token')} draws a "
        t"topic from θ, then a word from that topic, so documents differ only by sampling noise."
    )


class VaryingLength(ModelScreen):
    path, name, model = "varying-length", MODELS[2], 2
    title = "Model 2 · Varying length"
    primary_sliders = ("xi", "docs")
    description = (
        t"Each document now draws its length from a {link_term('poisson')}. All still share "
        t"one mixture θ."
    )


class VaryingMixtures(ModelScreen):
    path, name, model = "varying-mixtures", MODELS[3], 3
    title = "Model 3 · Varying mixtures"
    primary_sliders = ("k", "alpha")
    description = (
        t"Each document now draws its own mixture from a {link_term('dirichlet', 'Dirichlet')} "
        t"{link_term('prior')}. An α below 1 favours the corners and edges of the "
        t"{link_term('simplex')}; above 1, the centre."
    )


class FullLda(ModelScreen):
    path, name, model = "full-lda", MODELS[4], 4
    title = "Model 4 · Full LDA"
    primary_sliders = ("k", "alpha", "beta")
    description = (
        t"The topics are now drawn too, from a second {link_term('dirichlet', 'Dirichlet')}: a "
        t"lower β concentrates each on fewer words. Everything but the words and lengths is "
        t"{link_term('latent-variable', 'latent')}."
    )


MODEL_SCREENS = (FixedMixtures, VaryingLength, VaryingMixtures, FullLda)
