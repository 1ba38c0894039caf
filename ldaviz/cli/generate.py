"""`ldaviz generate`: write a corpus with known latent variables."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
lazy from tqdm import tqdm

from ldaviz.errors import InputError
from ldaviz.formats.read.scene_link import read_link
from ldaviz.formats.scene_file import read_scene_file
from ldaviz.formats.write.atomic import open_atomic_files
from ldaviz.formats.write.bundle import count_bundle_passes, stream_bundle
from ldaviz.formats.write.writers import FORMATS, Batches
from ldaviz.model import validation
from ldaviz.model.generating import config as limits
from ldaviz.model.generating.config import GenerationConfig, build_config
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.sampler import stream_batches
from ldaviz.model.generating.vocabulary import build_default_vocabulary
from ldaviz.scenes.link import read_scene, write_scene
from ldaviz.scenes.scene import MODELS, Scene
lazy from ldaviz.formats.read.labelled import read_labelled
lazy from ldaviz.formats.read.topics import read_topics
lazy from ldaviz.screens import SITE

_PRIOR = click.FloatRange(validation.MIN_PRIOR, validation.MAX_PRIOR)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _get_flag(name: str) -> str:
    return f"--{Scene.get_parameters()[name].flag}"


def _make_scene_option(
    name: str, value_type: click.IntRange | click.FloatRange, help_text: str
) -> Callable[..., Any]:
    """Return an option with no default, so that only the given flags override a scene."""
    flag, help_text = _get_flag(name), f"{help_text} (default {getattr(Scene, name)})."
    return click.option(flag, name, type=value_type, metavar="N", help=help_text)


@click.command
@_make_scene_option("docs", click.IntRange(1, limits.MAX_DOCS), "Number of documents")
@_make_scene_option("k", click.IntRange(1, limits.MAX_TOPICS), "Number of topics, K")
@_make_scene_option("v", click.IntRange(1, limits.MAX_WORDS), "Number of different words, V")
@_make_scene_option("alpha", _PRIOR, "Prior of each document's topics")
@_make_scene_option("beta", _PRIOR, "Prior of each topic's words")
@_make_scene_option(
    "xi", click.FloatRange(0, limits.MAX_LENGTH, min_open=True), "Mean document length"
)
@_make_scene_option("seed", click.IntRange(0), "The same seed gives the same corpus")
@_make_scene_option(
    "model",
    click.IntRange(1, len(MODELS)),
    "1 fixes phi, theta and the length, 2 phi and theta, 3 phi, 4 nothing",
)
@click.option("--scene", metavar="LINK_OR_FILE", help="A dashboard link, scene file or download.")
@click.option("--phi", type=_FILE, help="Fixed topics: a row a topic, a column a word (model 3).")
@click.option("--like", type=_FILE, help="Labelled tokens to mimic: columns doc, word, topic.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="Default: what the suffix of --out names, or else text.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Default: standard output. A name ending in .zip adds the true theta, phi and z.",
)
@click.option("--force", is_flag=True, help="Replace files that exist.")
def generate(
    scene: str | None,
    phi: Path | None,
    like: Path | None,
    format_name: str | None,
    out: Path | None,
    force: bool,
    **flags: Any,
) -> None:
    """Write a corpus drawn from LDA. Flags override --scene, --phi or --like."""
    if sum(source is not None for source in (scene, phi, like)) > 1:
        raise click.UsageError("give only one of --scene, --phi and --like")
    out = None if out == Path("-") else out
    if force and not out:
        raise click.UsageError("--force has no effect without --out")
    if not out and sys.stdout is None:
        raise click.ClickException("cannot write standard output: it is closed")
    if phi and flags["model"] == 4:
        raise click.UsageError("--phi has no effect in model 4, where φ is drawn")
    overrides = {name: value for name, value in flags.items() if value is not None}
    if like:
        resolved_scene, config = None, _build_labelled_config(like, overrides)
    else:
        resolved_scene = replace(_load_scene(scene, phi), **overrides)
        config = _build_scene_config(resolved_scene, overrides)
    suffix = out.suffix.lower() if out else ""
    matching_names = (name for name, candidate in FORMATS.items() if candidate.suffix == suffix)
    format_name = format_name or next(matching_names, "text")
    try:
        if out and suffix == ".zip":
            _write_zip(out, force, resolved_scene, config, format_name)
        else:
            _write_documents(out, force, config, format_name)
    except OSError as error:
        if not out:  # or flushing stdout at exit would fail again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows reports a closed pipe as an invalid argument.
        is_windows_pipe = sys.platform == "win32" and not out and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or is_windows_pipe):
            destination = out or "standard output"
            raise click.ClickException(f"cannot write {destination}: {error.strerror}") from None


def _load_scene(source: str | None, phi: Path | None) -> Scene:
    if phi:
        return Scene(model=3, table=read_topics(phi))
    if source is None:
        return Scene()
    if os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a link too long for a name)
        return read_scene_file(source)

    if scene := read_link(
        source, {screen_class.path: screen_class.model for screen_class in SITE.screens}
    ):
        return scene
    raise InputError(f"--scene {source!r} is neither a file nor a link to a page of the dashboard")


def _build_scene_config(scene: Scene, overrides: dict[str, Any]) -> GenerationConfig:
    if scene.table:
        _reject_flags(overrides, ["k", "v"], "with a table of topics, which sets it")
    if not scene.draws_phi:
        _reject_flags(overrides, ["beta"], f"in model {scene.model}, where φ is fixed")
    if not scene.draws_theta:
        _reject_flags(overrides, ["alpha"], f"in model {scene.model}, where θ is fixed")
    if not scene.draws_lengths and not overrides.get("xi", 1.0).is_integer():
        raise click.UsageError("--xi must be a whole number where the length is fixed")
    # Checked before a fixed φ of this size is allocated.
    names = "--topics × --vocabulary"
    validation.check_size_limit(names, "entries of φ", limits.MAX_PHI_ENTRIES, scene.k, scene.v)
    arguments = scene.to_arguments()
    if "phi" in arguments and arguments["phi"].min() < 0:
        raise click.UsageError(
            f"the built-in φ has no {scene.k} different topics over {scene.v} words; "
            "raise --vocabulary, or give a table with --phi"
        )
    if scene.words and not scene.table:  # `Scene.vocabulary` is limited to MAX_V words
        words = dict.fromkeys(scene.words + build_default_vocabulary(scene.v))
        arguments["vocabulary"] = list(words)[: scene.v]
    return build_config(**arguments)


def _build_labelled_config(path: Path, overrides: dict[str, Any]) -> GenerationConfig:
    _reject_flags(overrides, ["k", "v", "model"], "with --like, whose file sets it")
    arguments = {"n_docs" if name == "docs" else name: value for name, value in overrides.items()}
    return build_config(**read_labelled(path).arguments() | arguments)


def _reject_flags(overrides: dict[str, Any], names: list[str], reason: str) -> None:
    for name in names:
        if name in overrides:
            raise click.UsageError(f"{_get_flag(name)} has no effect {reason}")


def _write_documents(
    out: Path | None, force: bool, config: GenerationConfig, format_name: str
) -> None:
    output_format = FORMATS[format_name]
    if out is None or out.is_fifo() or out.is_char_device():
        with (
            click.open_file(str(out or "-"), "wb") as file,
            _stream_with_progress(config, output_format.pass_count, quiet=file.isatty()) as batches,
        ):
            file.writelines(output_format.write(config, batches))
            file.flush()
        return
    writers = output_format.get_writers(str(out))
    with (
        open_atomic_files([Path(name) for name in writers], force) as files,
        _stream_with_progress(config, output_format.pass_count) as batches,
    ):
        for file, write in zip(files, writers.values(), strict=True):
            file.writelines(write(config, batches))


def _write_zip(
    out: Path, force: bool, scene: Scene | None, config: GenerationConfig, format_name: str
) -> None:
    if scene and read_scene(write_scene(scene))[1]:
        scene = None  # beyond the sliders' limits, so no scene file could be read back
    with (
        open_atomic_files([out], force) as (file,),
        _stream_with_progress(config, count_bundle_passes(format_name)) as batches,
    ):
        stream_bundle(file, scene, config, batches, format_name)


@contextmanager
def _stream_with_progress(
    config: GenerationConfig, pass_count: int, quiet: bool = False
) -> Iterator[Batches]:
    """Yield a batch source for `pass_count` passes, with a progress bar on a terminal."""
    bar_format = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    total = config.n_docs * pass_count
    with tqdm(total=total, bar_format=bar_format, leave=False, disable=quiet or None) as bar:

        def iter_batches() -> Iterator[Corpus]:
            for batch in stream_batches(config):
                yield batch
                bar.update(len(batch.lengths))

        yield iter_batches
