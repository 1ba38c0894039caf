"""The Edit tab's controls: a typed vocabulary, an uploaded φ or scene, and Reset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from io import BytesIO

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import SourceFile
from ldaviz.formats.read.topics import read_topics
from ldaviz.formats.scene_file import is_scene_file, read_scene_bytes
from ldaviz.markup import Content
from ldaviz.scenes import edits
from ldaviz.scenes.scene import MAX_UPLOADED_TOPICS, Scene
from ldaviz.screens.models.weight_editor import apply_cell_edits, build_weight_tables
from ldaviz.server.upload_store import RETENTION_NOTICE, UploadStore
from ldaviz.text.normalization import parse_vocabulary
from ldaviz.ui.controls import Button, FileInput, TextInput
from ldaviz.ui.page import Controls

MAX_TABLE_WORDS = 50_000
_VOCABULARY_INPUT = "vocabulary"  # not a link parameter: it expands to `words`, `v` and `phi`
_UNDO_HINT = "The browser’s Back button undoes this."


def describe_editing(scene: Scene) -> Content:
    if scene.table:
        usage = t"Model 4 draws its own φ over your table’s words. " if scene.draws_phi else ""
        return t"{usage}A link does not carry your table, but a download does. {RETENTION_NOTICE}"
    tables = " Type or paste weights into a table." if build_weight_tables(scene) else ""
    return t"Use your own words, or upload a φ (CSV, TSV or .xlsx) or a file from Download.{tables}"


def create_edit_controls(scene: Scene) -> Controls:
    attributes = {"placeholder": "🍎🍌🍇 or apple banana grape", "class": "vocabulary"}
    return {
        "words": TextInput(_VOCABULARY_INPUT, "Your own words", " ".join(scene.words), attributes),
        "upload": FileInput(t"Upload φ or a scene"),
        "reset": Button("reset", "Reset", edits.reset_edits(scene).diff_from(scene) or None),
    }


def expand_edits(scene: Scene, change: Mapping[str, str]) -> Mapping[str, str]:
    """Return `change` with the scene parameters that its typed cells or vocabulary set."""
    edited = apply_cell_edits(scene, change)
    if _VOCABULARY_INPUT in change:
        edited, _ = _apply_vocabulary(edited, change[_VOCABULARY_INPUT])
    return change if edited is scene else edited.diff_from(scene) | dict(change)


def describe_vocabulary_change(scene: Scene, change: Mapping[str, str]) -> str:
    """Return a notice on the table or the weights that a typed vocabulary discards, if any."""
    if _VOCABULARY_INPUT not in change:
        return ""
    if scene.table:
        return f"Your words replace your uploaded table. {_UNDO_HINT}"
    _, lost_words = _apply_vocabulary(scene, change[_VOCABULARY_INPUT])
    if not lost_words:
        return ""
    return f"No column is left for the weights of {', '.join(lost_words)}. {_UNDO_HINT}"


def load_upload(scene: Scene, files: Sequence[SourceFile], upload_store: UploadStore) -> Scene:
    """Return an uploaded scene, or `scene` with an uploaded φ. Store any table."""
    if len(files) != 1:
        raise InputError(f"This page takes one file, not {len(files)}")
    (file,) = files
    if is_scene_file(file.data):
        scene = read_scene_bytes(file.data)
    else:
        stream = BytesIO(file.data)
        stream.name = file.name
        scene = replace(scene, table=read_topics(stream))
    table = scene.table
    if table is None:
        return scene
    if len(table.phi) > MAX_UPLOADED_TOPICS or len(table.vocabulary) > MAX_TABLE_WORDS:
        raise InputError(
            f"The pages show up to {MAX_UPLOADED_TOPICS} topics and {MAX_TABLE_WORDS:,} "
            "words; ldaviz generate --phi takes larger tables"
        )
    upload_store.put(table.key, table, table.n_bytes)
    return replace(scene, upload=table.key)


def _apply_vocabulary(scene: Scene, text: str) -> tuple[Scene, list[str]]:
    """Return `scene` with the words of `text`, and the words whose edited weights are lost."""
    words = parse_vocabulary(text)
    _, errors = scene.apply_overrides({"words": " ".join(words)})
    if errors:
        raise InputError(f"Your {errors[0]}")
    if len(words) == 1:
        raise InputError("The vocabulary needs at least two words")
    return edits.with_words(scene, words)
