"""The Three models tab: LDA between its two limits, with the same topics and random seed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ldaviz.figures import svg
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.generative.plate import Node, Plate, draw_plate_diagram
from ldaviz.figures.simplex.mixtures import CORNER_EXPLANATION, Simplex, compute_logs
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.config import GenerationArguments
from ldaviz.scenes.scene import Scene
from ldaviz.screens.shared import panels
from ldaviz.screens.shared.headings import render_comparison_heading
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.views import create_corner_picker, describe_single_topic
from ldaviz.screens.why_lda.view import WhyLdaView
from ldaviz.ui.page import Column, Page, Panel, Row, Stack

_DOCUMENT_COUNT, _PREVIEW_COUNT = 100, 3
_SIMPLEX_SIZE, _PLATE_SIZE = Size(324, 230), Size(324, 82)
# Any symmetric α makes the clusters equally probable. At this one, each document gets the corner
# that its LDA mixture approaches as α shrinks.
_CLUSTER_ARGUMENTS: GenerationArguments = {"alpha": 1e-6, "one_topic": True}
_NODES = frozendict(
    alpha=Node("α", 10, 40, is_prior=True),
    theta=Node("θ", 66, 40, ("alpha",)),
    topics=Node("z", 132, 40, ("theta",), subscript="dn"),
    words=Node("w", 196, 40, ("topics", "phi"), subscript="dn"),
    phi=Node("φ", 296, 40),
)
_PLATE_LEGEND = (
    t"{link_term('plate-diagram', 'Plate diagrams')}: circles are random, squares fixed, shaded "
    t"observed. Plates repeat over D documents and N tokens."
)


class _Model(NamedTuple):
    """One column of the page. The models share `_NODES`, and differ in what their plates repeat."""

    name: str  # of its simplex panel
    caption: str
    plates: tuple[Plate, Plate]
    fixed_variables: tuple[str, ...]
    subscripts: Mapping[str, str]  # by node, where they differ from those of `_NODES`


_MIXTURE_OF_UNIGRAMS = _Model(
    "clusters",
    "One topic per document: α → 0.",
    (Plate("D", 100, 2, 164, 78), Plate("N", 166, 10, 76, 60)),
    ("theta", "phi"),
    {"topics": "d"},
)
_LDA = _Model(
    "simplex",
    "One mixture per document.",
    (Plate("D", 36, 2, 228, 78), Plate("N", 104, 10, 138, 60)),
    ("phi",),
    {"theta": "d"},
)
_UNIGRAM = _Model(
    "unigram",
    "One mixture for all: α → ∞.",
    (Plate("D", 96, 2, 168, 78), Plate("N", 104, 10, 138, 60)),
    ("theta", "phi"),
    {},
)


def build_comparison_page(scene: Scene, view: WhyLdaView) -> Page:
    corpus = LazyCorpus(replace(scene, docs=_DOCUMENT_COUNT))
    simplex = Simplex(scene.n_topics, corpus.labels, _SIMPLEX_SIZE, view.corner_indices)
    uniform_theta = np.full(scene.n_topics, 1 / scene.n_topics)
    legend = simplex.build_figure([], t"Each dot is a document: {CORNER_EXPLANATION}").caption
    # A legend whose own panel is hidden moves into the captions.
    simplex_note = "" if view.is_panel_visible("key") else legend
    plate_note = "" if view.is_panel_visible("symbols") else _PLATE_LEGEND

    def create_column(
        model: _Model, title: Content, draw: Callable[[], Figure], arguments: GenerationArguments
    ) -> Stack:
        is_lda = model is _LDA
        prefix = "" if is_lda else f"{model.name}-"

        def draw_previews() -> Figure:
            sampler = corpus.sampler.with_documents(scene.to_document_arguments() | arguments)
            return panels.draw_document_previews(corpus, sampler, _PREVIEW_COUNT)

        def draw_plates() -> Figure:
            nodes = {
                name: node._replace(subscript=model.subscripts.get(name, node.subscript))
                for name, node in _NODES.items()
            }
            diagram = draw_plate_diagram(nodes, model.plates, _PLATE_SIZE, model.fixed_variables)
            return diagram.with_caption(plate_note)

        return Column(
            Panel(
                model.name,
                render_comparison_heading(title, is_lda),
                lambda: draw().with_caption(t"{model.caption} {simplex_note}"),
                is_primary=is_lda,
            ),
            Panel(f"{prefix}documents", "", draw_previews, is_primary=is_lda),
            Panel(f"{prefix}plate", "", draw_plates, is_primary=is_lda),
        )

    columns = Row(
        create_column(
            _MIXTURE_OF_UNIGRAMS,
            link_term("mixture-of-unigrams", "Mixture of unigrams"),
            partial(_draw_clusters, simplex, corpus),
            _CLUSTER_ARGUMENTS,
        ),
        create_column(
            _LDA,
            t"LDA, α = {scene.format_value('alpha')}",
            partial(panels.draw_mixtures, corpus, _SIMPLEX_SIZE, view.corner_indices),
            {},
        ),
        create_column(
            _UNIGRAM,
            link_term("unigram", "Unigram model"),
            partial(_draw_shared_mixture, simplex, uniform_theta),
            {"theta": uniform_theta},
        ),
    )
    return Page(
        "Why LDA?",
        t"Real documents differ, and most have several topics. Of these three models only LDA "
        t"allows both: it has {link_term('mixed-membership')}. <b>Drag α.</b>",
        Column(
            panels.create_text_panel("key", legend, is_primary=True),
            columns,
            panels.create_text_panel("symbols", _PLATE_LEGEND),
        ),
        toolbar=create_corner_picker(scene.n_topics, view) if view.corners else {},
        warning=describe_single_topic(scene),
    )


def _draw_clusters(simplex: Simplex, corpus: LazyCorpus) -> Figure:
    sampler = corpus.sampler.with_documents(_CLUSTER_ARGUMENTS | {"length": 1})
    memberships = sampler.sample_documents(range(_DOCUMENT_COUNT)).topic_shares()
    return simplex.build_figure([simplex.draw_points(compute_logs(memberships))], "")


def _draw_shared_mixture(simplex: Simplex, theta: Floats) -> Figure:
    log_theta = np.tile(np.log(theta), (_DOCUMENT_COUNT, 1))
    layers = [simplex.draw_points(log_theta)]
    if len(theta) > 1:  # at K = 1 the corner already shows the count
        x, y = simplex.project_documents(log_theta).coordinates[0]
        layers.append(svg.draw_text(f"×{_DOCUMENT_COUNT}", x, y - 24, size=svg.SMALL_FONT_SIZE))
    return simplex.build_figure(layers, "")
