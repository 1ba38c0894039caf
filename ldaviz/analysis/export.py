"""Write a fit as the zip that the page Your data and `ldaviz fit` can reopen."""

import os
from collections.abc import Sequence
from copy import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ldaviz.analysis.fitting import FitSnapshot
from ldaviz.analysis.loading import ParsedCorpus
from ldaviz.analysis.report import render_report
from ldaviz.analysis.topic_labels import MAX_NAME_LENGTH, TopicLabels
from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.errors import InputError
from ldaviz.formats.fit_file import SavedFit
from ldaviz.formats.fit_file.write import check_fit_size, write_fit
from ldaviz.formats.read.documents import Documents
from ldaviz.formats.read.report import Choice, ReadReport
from ldaviz.formats.read.sources import MAX_TOKENS, check_limit
from ldaviz.formats.write.atomic import open_atomic_files
from ldaviz.model.inference.result import Fit
from ldaviz.text.preprocessing import Preprocessing


def save_fit(
    result: Fit,
    path: str | os.PathLike[str],
    corpus: Documents | None = None,
    *,
    names: Sequence[str] = (),
    overwrite: bool = False,
) -> None:
    """Write a fit as the zip that the page Your data gives and opens.

    Parameters
    ----------
    result : Fit
        K topics of D documents, from `fit` or `import_model`.
    path : str or path-like
        The zip to write.
    corpus : Documents, optional
        The same D documents, from `read_corpus`. They supply the texts and the metadata. Without
        them, a document's text is its tokens.
    names : sequence of str, optional
        A name for each of the K topics, of at most 40 characters.
    overwrite : bool, default False
        Whether to replace an existing file.
    """
    if not isinstance(result, Fit) or not len(result.words):
        raise InputError("result must be a Fit with at least one token")
    if isinstance(names, str) or len(names) not in (0, len(result.phi)):
        raise InputError(f"names must have one entry for each of the {len(result.phi)} topics")
    if not all(isinstance(name, str) and len(name) <= MAX_NAME_LENGTH for name in names):
        raise InputError(f"names must be strings of at most {MAX_NAME_LENGTH} characters")
    check_limit(len(result.words), MAX_TOKENS, "tokens")
    check_fit_size(result, len(result.phi))
    output_path = Path(path).expanduser()
    parsed = ParsedCorpus.from_documents(output_path.stem, _align_documents(result, corpus))
    snapshot = FitSnapshot.from_finished_fit(result)
    model = LabeledTopicModel(parsed, snapshot, TopicLabels(tuple(names)))
    with open_atomic_files([output_path], overwrite) as (file,):
        write_zip(file, model, dropped_words=(), seed=None)


def write_zip(
    file: BinaryIO, model: LabeledTopicModel, dropped_words: Sequence[str], seed: int | None
) -> None:
    corpus = model.corpus
    if corpus.saved and corpus.saved.fit is model.fit:
        seed = corpus.saved.seed
    saved = SavedFit(
        source_name=corpus.source_name,
        read_arguments=corpus.arguments,
        read_summary=corpus.summary,
        documents=model.documents,
        dropped_words=dropped_words,
        seed=seed,
        fit=model.fit,
        topic_ids=model.topic_ids,
        names=model.names,
        unmatched_names=model.unmatched_names,
        stability=model.stability,
    )
    write_fit(file, saved, render_report(model, saved))


def _align_documents(result: Fit, corpus: Documents | None) -> Documents:
    """Return the texts and metadata of `corpus` with the tokens of `result`."""
    document_count = len(result.lengths)
    if corpus is None:
        return Documents(
            vocabulary=result.vocabulary,
            words=result.words,
            lengths=result.lengths,
            texts=list(map(" ".join, result.documents())),
            lines=np.arange(1, document_count + 1),
            report=ReadReport(Choice("counts", ("counts",)), document_count=document_count),
            metadata_cells={},
            preprocessing=Preprocessing(),
        )
    if not isinstance(corpus, Documents) or len(corpus.lengths) != document_count:
        raise InputError(
            f"corpus must come from read_corpus, and have the fit's {document_count:,} documents"
        )
    return replace(corpus, vocabulary=result.vocabulary, words=result.words, lengths=result.lengths)
