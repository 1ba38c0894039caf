"""Write a saved fit. Tables are streamed in chunks, so that none is ever whole in memory."""

import codecs
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ldaviz.errors import InputError
from ldaviz.formats.cells import escape_cell
from ldaviz.formats.fit_file import (
    FORMAT,
    MAX_MATRIX_ENTRIES,
    SETTINGS_FILE,
    VERSION,
    SavedFit,
)
from ldaviz.formats.fit_file.columns import escape_formulas
from ldaviz.formats.read.documents import CUSTOM_STOP_WORDS_REASON
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.evaluation.coherence import coherence, compute_exclusivity
from ldaviz.model.exploring.summary import TOP_WORD_COUNT
from ldaviz.model.tokens import Tokens, compute_document_ids

_CELLS_PER_CHUNK = 200_000
_CELLS_PER_TEXT = 100  # the weight of a document's text in a chunk

type _Chunk = Sequence[object]  # consecutive rows of a table, as its columns


def check_fit_size(tokens: Tokens, topic_count: int) -> None:
    """Raise `InputError` if a fit of `tokens` would be too large for `read_fit` to reopen."""
    max_topic_count = MAX_MATRIX_ENTRIES // (len(tokens.lengths) + len(tokens.vocabulary))
    if topic_count > max_topic_count:
        raise InputError(
            f"A saved fit of {len(tokens.lengths):,} documents and {len(tokens.vocabulary):,} "
            f"words can have up to {max_topic_count:,} topics, got {topic_count:,}"
        )


def write_fit(file: BinaryIO, saved: SavedFit, report_html: str) -> None:
    order = np.argsort(saved.topic_ids)
    topic_headings = [f"topic {saved.topic_ids[k] + 1} {saved.names[k]}".strip() for k in order]
    documents = saved.documents
    document_headings = ["doc", "line", *documents.metadata_cells, documents.column or "text"]
    topic_table = _build_topic_table(saved, order)
    members = {
        "report.html": [report_html.encode()],
        "topics.csv": _encode_csv(list(topic_table), [list(topic_table.values())]),
        "phi.csv": _encode_csv(["word", *topic_headings], _iter_phi_chunks(saved, order)),
        "theta.csv": _encode_csv(
            document_headings + topic_headings, _iter_theta_chunks(saved, order)
        ),
        "dropped.csv": _encode_csv(["word", "count", "reason"], _iter_dropped_chunks(saved)),
        "tokens.csv": _encode_csv(["doc", "word", "topic"], _iter_token_chunks(saved)),
        SETTINGS_FILE: [_encode_settings(saved, order)],
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in members.items():
            with archive.open(name, "w") as member:
                member.writelines(content)


def group_dropped_words(saved: SavedFit) -> dict[str, list[tuple[str, int]]]:
    """Return the (word, count) pairs that are not in the fit, by reason, the user's first."""
    documents, fitted_words = saved.documents, set(saved.fit.vocabulary)
    counts = np.bincount(documents.words, minlength=len(documents.vocabulary)).tolist()
    pairs = zip(documents.vocabulary, counts, strict=True)
    custom = [(word, count) for word, count in pairs if word not in fitted_words]
    groups = {CUSTOM_STOP_WORDS_REASON: custom} if custom else {}
    for reason, words in documents.dropped.items():
        groups[reason] = groups.get(reason, []) + words
    return groups


def _encode_settings(saved: SavedFit, order: Ints) -> bytes:
    documents, fit = saved.documents, saved.fit
    beta = np.asarray(fit.beta)
    settings = {
        "format": FORMAT,
        "version": VERSION,
        "source": saved.source_name,
        "reading": saved.read_arguments,
        "sentence": saved.read_summary,
        "dropped": saved.dropped_words,
        "seed": saved.seed,
        "method": fit.method,
        "sweeps": fit.sweeps,
        "numbers": [saved.topic_ids[k] + 1 for k in order],
        "names": [saved.names[k] for k in order],
        "waiting": [[topic_id + 1, *rest] for topic_id, *rest in saved.unmatched_names],
        "stability": None if saved.stability is None else saved.stability[order].tolist(),
        "alpha": fit.alpha[order].tolist(),
        "alpha_source": fit.alpha_source,
        "beta": (beta[order] if beta.ndim == 2 else beta).tolist(),
        "beta_source": fit.beta_source,
        "elbo_trace": fit.elbo_trace.tolist(),
        "columns": list(documents.metadata_cells),
        "preprocessing": documents.preprocessing.to_dict(),
        "word_forms": dict(documents.word_forms),
        "vocabulary": documents.vocabulary,
    }
    lines = (f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in settings.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _build_topic_table(saved: SavedFit, order: Ints) -> dict[str, object]:
    fit, top_words = saved.fit, saved.fit.top_words(TOP_WORD_COUNT)
    stability = [None] * len(order) if saved.stability is None else saved.stability[order]
    return {
        "topic": np.array(saved.topic_ids)[order] + 1,
        "name": [escape_cell(saved.names[k]) for k in order],
        "share": fit.topic_sizes[order].astype(np.float32),
        "coherence": coherence(fit)[order].astype(np.float32),
        "alpha": fit.alpha[order].astype(np.float32),
        "top words": [escape_cell(" ".join(top_words[k])) for k in order],
        "exclusivity": compute_exclusivity(fit)[order].astype(np.float32),
        "stability": pa.array(stability, pa.float32()),
    }


def _iter_phi_chunks(saved: SavedFit, order: Ints) -> Iterator[_Chunk]:
    fit = saved.fit
    for rows in _split_rows(len(fit.vocabulary), len(order)):
        yield [list(map(escape_cell, fit.vocabulary[rows])), *_to_float32(fit.phi[order, rows])]


def _iter_theta_chunks(saved: SavedFit, order: Ints) -> Iterator[_Chunk]:
    documents = saved.documents
    doc_numbers = np.arange(1, len(documents.lengths) + 1)
    metadata = list(map(escape_formulas, documents.metadata_cells.values()))
    for rows in _split_rows(len(doc_numbers), len(order) + len(metadata) + _CELLS_PER_TEXT):
        yield [
            doc_numbers[rows],
            documents.lines[rows],
            *(cells[rows] for cells in metadata),
            escape_formulas(pa.array(documents.texts[rows], pa.string())),
            *_to_float32(saved.fit.theta[rows].T[order]),
        ]


def _iter_dropped_chunks(saved: SavedFit) -> Iterator[_Chunk]:
    for reason, pairs in group_dropped_words(saved).items():
        if pairs:
            words, counts = zip(*pairs, strict=True)
            yield [list(map(escape_cell, words)), counts, [reason] * len(pairs)]


def _iter_token_chunks(saved: SavedFit) -> Iterator[_Chunk]:
    """Yield doc, word and topic. The topic of a word that the user dropped is empty."""
    documents, fitted_words = saved.documents, set(saved.fit.vocabulary)
    is_fitted = np.array([word in fitted_words for word in documents.vocabulary])[documents.words]
    topic_numbers = np.zeros(len(documents.words), np.int32)
    topic_numbers[is_fitted] = (np.array(saved.topic_ids, np.int32) + 1)[saved.fit.topics]
    doc_numbers = compute_document_ids(documents.lengths) + 1
    words = pa.array(map(escape_cell, documents.vocabulary))
    for rows in _split_rows(len(doc_numbers), 3):
        topics = pa.array(topic_numbers[rows], mask=~is_fitted[rows])
        yield [doc_numbers[rows], words.take(documents.words[rows]), topics]


def _encode_csv(headings: Sequence[str], chunks: Iterable[_Chunk]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8
    header = [
        [cell] for cell in escape_formulas(pa.array(_deduplicate_headings(headings))).to_pylist()
    ]
    for columns in chain([header], chunks):
        buffer = io.BytesIO()
        table = pa.table(list(columns), names=[""] * len(columns))
        csv.write_csv(table, buffer, csv.WriteOptions(include_header=False))
        yield buffer.getvalue()


def _deduplicate_headings(headings: Sequence[str]) -> list[str]:
    """Append " (2)" to a repeated heading, such as a user's column named doc or line."""
    unique: dict[str, None] = {}
    for heading in headings:
        while heading in unique:
            heading += " (2)"
        unique[heading] = None
    return list(unique)


def _to_float32(columns: Floats) -> _Chunk:
    """Seven digits exceed the precision of the estimates, and halve the size of the zip."""
    return list(columns.astype(np.float32, order="C"))


def _split_rows(row_count: int, column_count: int) -> Iterator[slice]:
    step = max(1, _CELLS_PER_CHUNK // column_count)
    return (slice(start, start + step) for start in range(0, row_count, step))
