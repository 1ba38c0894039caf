"""View parameters and controls that have the same meaning on several pages."""

from dataclasses import dataclass

from ldaviz.markup import Content
from ldaviz.scenes.codecs import make_choice_codec, make_integer_codec, make_list_codec
from ldaviz.scenes.parameters import parameter
from ldaviz.scenes.scene import MAX_UPLOADED_TOPICS, MODELS, Scene
from ldaviz.ui.controls import Button, Group, Menu, PlayButton, Select, Switch, Tabs
from ldaviz.ui.page import Controls
from ldaviz.ui.screen import View

METHOD_LABELS = frozendict(gibbs="Gibbs sampling", variational="Variational")
METHOD_CODEC = make_choice_codec(METHOD_LABELS)
_CORNERS_CODEC = make_list_codec(
    make_integer_codec(1, MAX_UPLOADED_TOPICS), ",", 3, "up to three topics, with commas between"
)


@dataclass(frozen=True)
class DocumentsView(View):
    """The view of a page that shows documents and a simplex."""

    doc: int = parameter(0, make_integer_codec(0, 10**7), "the selected document; 0 for none")
    corners: tuple[int, ...] = parameter((), _CORNERS_CODEC, "the three topics of a simplex face")

    def get_document_index(self, document_count: int) -> int:
        """Return the 0-based index of the document to show: the selected one, or the first."""
        return min(max(self.doc, 1), document_count) - 1

    def get_selected_index(self, document_count: int) -> int | None:
        """Return the 0-based index of the selected document, if there is one."""
        return self.get_document_index(document_count) if self.doc else None

    @property
    def corner_indices(self) -> list[int]:
        return [corner - 1 for corner in self.corners]


def get_page_range(doc: int, page_size: int) -> range:
    """Return the indices on the page of `page_size` documents that contains `doc`."""
    start = doc - doc % page_size
    return range(start, start + page_size)


def list_scene_sliders(scene: Scene) -> list[str]:
    """Return the parameters that affect the corpus of `scene`."""
    is_active = {
        "k": not scene.table,
        "alpha": scene.draws_theta,
        "beta": scene.draws_phi,
        "xi": True,
        "docs": True,
        "v": not scene.table,
    }
    return [name for name in is_active if is_active[name]]


def describe_inactive_priors(scene: Scene) -> Content:
    """Return the note that stands in for the sliders of priors that the model lacks."""
    if scene.draws_phi:
        return ""
    return t"Model 4 adds β." if scene.draws_theta else t"Model 3 adds α.<br>Model 4 adds β."


def describe_single_topic(scene: Scene) -> str:
    """Return a warning if `scene` has one topic, where no statement about α's effect holds."""
    if scene.n_topics > 1 or not scene.draws_theta:
        return ""
    return "With one topic there is nothing to mix, so α has no effect."


def create_model_tabs(scene: Scene) -> Controls:
    return {"model": Tabs("model", "Model", MODELS, scene.model)}


def create_token_controls(
    name: str, token_count: int, max_count: int, interval_seconds: float
) -> Controls:
    """Return Play and the step buttons of the parameter `name`, which counts the tokens shown."""
    next_change = {name: token_count + 1} if token_count < max_count else None
    buttons = Group(
        Button("back", "Back", {name: token_count - 1} if token_count else None),
        Button("next", "Next word", next_change),
        Button("restart", "Restart", {name: 0} if token_count else None),
    )
    return {"play": PlayButton("Play", next_change, interval_seconds), name: buttons}


def create_corner_picker(n_topics: int, view: DocumentsView) -> Controls:
    """Return the menu that replaces the 2-D projection of the simplex with a three-topic face."""
    if n_topics <= 3:
        return {}
    corners = list(dict.fromkeys(k for k in (*view.corners, 1, 2, 3) if k <= n_topics))[:3]

    def format_corners(index: int, topic: int) -> str:
        """Return `corners` with `topic` at `index`, swapped there if it is already a corner."""
        swapped = [corners[index] if corner == topic else corner for corner in corners]
        swapped[index] = topic
        return ",".join(map(str, swapped))

    is_face, current = bool(view.corners), ",".join(map(str, corners))
    switch = Switch("face", "Only three topics", is_face, {"corners": "" if is_face else current})
    selects = [
        Select(
            "corners",
            label,
            {format_corners(index, k): f"topic {k}" for k in range(1, n_topics + 1)},
            current,
        )
        for index, label in enumerate(("Left", "Right", "Top") if is_face else ())
    ]
    return {"corners": Menu("Corners", switch, *selects)}
