"""The Download tab: the corpus as files, and as Python code."""

from ldaviz.figures.figure import Figure
from ldaviz.formats.scene_file import NAME_IN_ZIP, write_scene_file
from ldaviz.formats.write.bundle import write_bundle
from ldaviz.formats.write.snippet import build_python_snippet
from ldaviz.formats.write.writers import FORMATS
from ldaviz.model.generating.sampler import generate
from ldaviz.scenes.scene import Scene
from ldaviz.ui.controls import DownloadButton, Group, Tabs
from ldaviz.ui.page import Controls, Panel
from ldaviz.ui.screen import Download

DESCRIPTION = (
    t"The corpus comes with its true θ, φ and z, its vocabulary and its scene. Upload either "
    t"file under Edit to restore the scene."
)
_FORMAT_LABELS = frozendict({name: file_format.title for name, file_format in FORMATS.items()})


def create_export_controls(format_name: str) -> Controls:
    return {
        "format": Tabs("format", "Format of the documents", _FORMAT_LABELS, format_name),
        "download": Group(
            DownloadButton("Download the corpus", "corpus", {"class": "primary"}),
            DownloadButton("Download the scene alone", "scene"),
        ),
    }


def create_snippet_panel(scene: Scene) -> Panel:
    def render_snippet() -> Figure:
        code = t'<pre class="snippet"><code>{build_python_snippet(scene)}</code></pre>'
        return Figure(code, "This code generates the same corpus.")

    return Panel("python", "Python.", render_snippet, is_primary=True, is_figure=False)


def build_download(scene: Scene, name: str, format_name: str) -> Download:
    """Return the scene file if `name` is "scene", and otherwise the zip of the corpus."""
    if name == "scene":
        return Download(f"ldaviz-{NAME_IN_ZIP}", write_scene_file(scene))
    corpus = generate(**scene.to_arguments())
    return Download("ldaviz-corpus.zip", write_bundle(scene, corpus, format_name))
