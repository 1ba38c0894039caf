"""Search a grid of K on a sample of the corpus, and stop once larger values no longer help."""

from typing import NamedTuple

import numpy as np

from ldaviz.analysis.fitting import STEP_SECONDS, FitSettings
from ldaviz.formats.read.documents import Documents
from ldaviz.model.evaluation.cross_validation import Choosing
from ldaviz.model.evaluation.selection import ModelSelection
from ldaviz.model.jobs import Steps
from ldaviz.model.tokens import Tokens

TOPIC_COUNTS = (1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 75, 100)
MAX_SAMPLE_TOKENS, MAX_SAMPLE_DOCUMENTS, _MIN_SAMPLE_DOCUMENTS = 250_000, 10_000, 10
_EARLY_STOPPING_COUNT = 3  # larger values of K that must fail to improve on the chosen one


class SelectionSnapshot(NamedTuple):
    selection: ModelSelection | None  # among the finished values of K
    document_count: int  # of the sample
    is_finished: bool = False


def iterate_model_selection(
    documents: Documents, settings: FitSettings
) -> Steps[SelectionSnapshot, SelectionSnapshot]:
    sample = _sample_documents(documents.without(settings.dropped_words))
    document_count, selection = len(sample.lengths), None
    topic_counts = list_topic_counts(document_count)
    choosing = Choosing(sample, topic_counts, seed=settings.seed, method=settings.method)
    while not choosing.done:
        yield SelectionSnapshot(selection, document_count)
        choosing.advance(STEP_SECONDS)
        if not choosing.fits:
            continue
        choosing.fits.clear()  # only their scores are needed
        selection = choosing.result()
        assert selection
        # Each prefix is tested, since one step can finish several K, depending on its timing.
        for index, topic_count in enumerate(selection.held_out):
            prefix = selection.truncate(topic_count)
            if index >= topic_counts.index(prefix.best) + _EARLY_STOPPING_COUNT:
                return SelectionSnapshot(prefix, document_count, is_finished=True)
    return SelectionSnapshot(selection, document_count, is_finished=True)


def list_topic_counts(document_count: int) -> list[int]:
    """Return the grid up to `document_count`: a larger K scores well only by smoothing."""
    return [topic_count for topic_count in TOPIC_COUNTS if topic_count <= document_count]


def _sample_documents(tokens: Tokens) -> Tokens:
    """Return a systematic sample within the size limits, over the words that it uses."""
    document_count = len(tokens.lengths)
    fraction = min(1, MAX_SAMPLE_TOKENS / len(tokens.words), MAX_SAMPLE_DOCUMENTS / document_count)
    sample_size = max(int(document_count * fraction), _MIN_SAMPLE_DOCUMENTS)
    is_sampled = np.zeros(document_count, bool)
    is_sampled[np.linspace(0, document_count - 1, sample_size).round().astype(int)] = True
    if is_sampled.all():
        return tokens
    word_ids, words = np.unique(
        tokens.words[is_sampled.repeat(tokens.lengths)], return_inverse=True
    )
    vocabulary = tuple(tokens.vocabulary[word_id] for word_id in word_ids)
    return Tokens(vocabulary, words, tokens.lengths[is_sampled])
