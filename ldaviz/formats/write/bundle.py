"""The exported zip: the documents, their latent variables and their scene."""

import codecs
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import BinaryIO

import numpy as np

from ldaviz.errors import InputError
from ldaviz.formats.scene_file import NAME_IN_ZIP, write_scene_file
from ldaviz.formats.write import writers
from ldaviz.formats.write.columns import encode_integers, join_columns
from ldaviz.formats.write.writers import FORMATS, Batches, Writer
from ldaviz.model.generating.config import GenerationConfig
from ldaviz.model.generating.corpus import Corpus
from ldaviz.scenes.scene import Scene


def write_bundle(scene: Scene, corpus: Corpus, format_name: str) -> bytes:
    """Return the zip of `corpus`, sampled from `scene`, with documents in `format_name`."""
    file = io.BytesIO()
    stream_bundle(file, scene, corpus.config, lambda: [corpus], format_name)
    return file.getvalue()


def stream_bundle(
    file: BinaryIO,
    scene: Scene | None,
    config: GenerationConfig,
    batches: Batches,
    format_name: str,
    topic_names: Sequence[str] = (),
) -> None:
    """Write the zip to `file`. `topic_names` replace the topic indices in the CSV members."""
    if format_name not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format_name!r}")
    output_format = FORMATS[format_name]
    members: dict[str, Writer] = {
        **output_format.get_writers(f"documents{output_format.suffix}"),
        # Counts have no word order, so z needs the text beside it in any case.
        "documents.txt": writers.write_text,
        "z.txt": writers.write_topics,
        "theta.csv": partial(_write_theta, topic_names=topic_names),
        "lengths.csv": _write_lengths,
        "phi.csv": partial(_write_phi, topic_names=topic_names),
    }
    if format_name == "csv":
        members["documents.csv"] = partial(writers.write_csv, topic_names=topic_names)
    needs_zip64 = _needs_zip64(config)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add_member(name: str, chunks: Iterable[bytes]) -> None:
            with archive.open(name, "w", force_zip64=needs_zip64) as member:
                member.writelines(chunks)

        for name, write in members.items():
            add_member(name, write(config, batches))
        add_member(
            "vocabulary.txt",
            [writers.encode_word_list(writers.replace_whitespace(config.vocabulary))],
        )
        if scene:
            add_member(NAME_IN_ZIP, [write_scene_file(scene)])


def count_bundle_passes(format_name: str) -> int:
    """Return the passes of `stream_bundle` over the corpus: text, z, θ, lengths and the format."""
    return 4 + (0 if format_name == "text" else FORMATS[format_name].pass_count)


def _write_phi(
    config: GenerationConfig, batches: Batches, topic_names: Sequence[str]
) -> Iterator[bytes]:
    yield _encode_header("topic", *map(writers.format_csv_cell, config.vocabulary))
    topic_cells = writers.format_topic_cells(config, topic_names)
    for topic, row in zip(topic_cells, next(iter(batches())).phi, strict=True):
        yield _format_row(topic, row.tolist()).encode()


def _write_theta(
    config: GenerationConfig, batches: Batches, topic_names: Sequence[str]
) -> Iterator[bytes]:
    names = topic_names or [f"topic {topic + 1}" for topic in range(config.n_topics)]
    yield _encode_header("doc", *map(writers.format_csv_cell, names))
    for first_doc, batch in writers.enumerate_batches(batches()):
        rows = enumerate(batch.theta, first_doc)
        yield "".join(_format_row(doc, row.tolist()) for doc, row in rows).encode()


def _write_lengths(config: GenerationConfig, batches: Batches) -> Iterator[bytes]:
    yield _encode_header("doc", "length")
    for first_doc, batch in writers.enumerate_batches(batches()):
        docs = np.arange(len(batch.lengths)) + first_doc
        yield join_columns(encode_integers(docs), b",", encode_integers(batch.lengths), b"\n")


def _encode_header(*cells: str) -> bytes:
    return codecs.BOM_UTF8 + (",".join(cells) + "\n").encode()


def _format_row(row_id: int | str, values: list[float]) -> str:
    return f"{row_id},{','.join(map(repr, values))}\n"


def _needs_zip64(config: GenerationConfig) -> bool:
    """Whether a member may exceed 2 GiB, which must be declared in advance. Overestimates."""
    values = config.n_docs * (config.mean_length + config.n_topics)
    values += config.n_topics * len(config.vocabulary)
    return values * (32 + 4 * max(map(len, config.vocabulary))) > 2**30
