"""Presets: named scenes that each demonstrate one effect. Links depend on their values."""

from dataclasses import dataclass, replace

from ldaviz.scenes.scene import Scene

BARS_GRID_SIZE = 5


@dataclass(frozen=True)
class Preset:
    title: str
    page: str  # the path to open; "" for the current page
    scene: Scene
    instruction: str
    varied_parameter: str = ""  # the parameter that `instruction` asks to change
    view: str = ""  # the view parameters to open, as a query
    is_seed_dependent: bool = False  # whether the effect may be absent at another seed

    def is_valid_for(self, scene: Scene) -> bool:
        """Whether `instruction` is true of `scene`, which was derived from this preset."""
        if self.scene.phi and scene.draws_phi:
            return False  # the instruction describes a fixed φ
        free_parameters = {self.varied_parameter}
        if not self.is_seed_dependent:
            free_parameters.add("seed")
        if not self.page:
            free_parameters.add("model")
        return scene.diff_from(self.scene).keys() <= free_parameters


def _build_bars_scene() -> Scene:
    cells = [divmod(word, BARS_GRID_SIZE) for word in range(BARS_GRID_SIZE**2)]
    bars = tuple(
        tuple(1 / BARS_GRID_SIZE if cell[axis] == line else 0.0 for cell in cells)
        for axis in range(2)
        for line in range(BARS_GRID_SIZE)
    )
    words = tuple(f"{'ABCDE'[row]}{column + 1}" for row, column in cells)
    scene = Scene("bars", 3, k=10, alpha=1, xi=100, docs=500, v=25, equal_lengths=True)
    return replace(scene, words=words, phi=bars)


_BOOK = Scene(k=2, alpha=1, beta=1, xi=10, docs=10, v=3, words=("📕", "📘", "📗"))

_PRESETS = (
    Preset(
        "The chapter's example",
        "",
        replace(_BOOK, preset="book", phi=((0.8, 0.2, 0), (0.2, 0.1, 0.7))),
        "The chapter's text and its R code give different fixed φ; this scene follows the text.",
    ),
    Preset(
        "The chapter's R code",
        "",
        replace(_BOOK, preset="book-code", phi=((0, 0.1, 0.9), (0.4, 0.4, 0.2))),
        "The chapter's text and its R code give different fixed φ; this scene follows the code.",
    ),
    Preset(
        "Short documents are noisy",
        "fixed-mixtures",
        Scene("noisy", 1, xi=5),
        "Drag ξ from 5 to 500: the empirical frequencies converge to θ.",
        varied_parameter="xi",
    ),
    Preset(
        "One topic to a document",
        "varying-mixtures",
        Scene("corners", 3, alpha=0.02, docs=200),
        "Drag α from 0.02 to 100: the documents leave the corners and meet in the centre.",
        varied_parameter="alpha",
    ),
    Preset(
        "A few topics out of many",
        "varying-mixtures",
        Scene("sparse", 3, k=12, alpha=0.05),
        "Drag α from 0.05 to 10: a typical document goes from two or three topics to ten or so.",
        varied_parameter="alpha",
    ),
    Preset(
        "Sharp topics, blurred topics",
        "full-lda",
        Scene("sharp", 4, beta=0.02),
        "Drag β from 0.02 to 100: a typical topic has a word or two, then all look alike.",
        varied_parameter="beta",
    ),
    Preset(
        "Bars (Griffiths and Steyvers)",
        "recover",
        _build_bars_scene(),
        "Press Play: five rows and five columns emerge from the noise.",
    ),
    Preset(
        "A chain stuck in a local mode",
        "recover",
        Scene("stuck", 4, k=6, alpha=0.05, beta=0.05, xi=40, v=24),
        "Press Play: from a random start, two true topics end up merged, and stay so.",
        view="lens=chains&good_start=1",
        is_seed_dependent=True,
    ),
    Preset(
        "Too little text to choose K",
        "how-many-topics",
        Scene("scarce", 4, k=4, beta=0.3, xi=10, docs=15, v=24),
        "With 15 short documents the chosen K is too low. Drag D to 1,000, and fit again.",
        varied_parameter="docs",
        is_seed_dependent=True,
    ),
)
PRESETS = {preset.scene.preset: preset for preset in _PRESETS}


def get_initial_scene(preset: str) -> Scene:
    return PRESETS[preset].scene if preset else Scene()
