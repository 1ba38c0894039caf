"""Queries about single documents: search, the posterior of θ, and classification of new text."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from ldaviz.analysis.loading import ParsedCorpus
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.result import Fit
from ldaviz.model.jobs import Steps
from ldaviz.text.preprocessing import Preprocessing, TokenSpan

_CHARACTERS_PER_STEP, _CELL_OVERHEAD = 2_000_000, 100
_INTERVAL_QUANTILES = (0.05, 0.95)


@dataclass(frozen=True, eq=False)
class SearchResult:
    docs: Ints  # by descending number of matches
    match_count: int
    word: str  # the word of the vocabulary that was matched as a token; "" for a substring search


@dataclass(frozen=True, eq=False)
class Classification:
    spans: list[TokenSpan]  # every token, with its index in the fit's vocabulary
    theta: Floats  # (K,)
    intervals: Floats  # (K, 2)

    @property
    def known_spans(self) -> list[TokenSpan]:
        return [span for span in self.spans if span.word_id >= 0]

    @property
    def unknown_spans(self) -> list[TokenSpan]:
        return [span for span in self.spans if span.word_id < 0 and not span.is_stop_word]


def iterate_search(corpus: ParsedCorpus, query: str) -> Steps[SearchResult]:
    """Search for a word of the vocabulary, or else for a substring of the texts and metadata."""
    documents, word_id = corpus.documents, corpus.find_word(query)
    if word_id is not None:
        positions = np.flatnonzero(documents.words == word_id)
        counts = np.diff(np.searchsorted(positions, documents.offsets))
    else:
        counts = np.zeros(len(documents.lengths), np.int64)
        substring, character_count = normalize_for_search(query), 0
        metadata = (cells.to_pylist() for cells in documents.metadata_cells.values())
        for cells in chain([documents.texts], metadata):
            for doc, cell in enumerate(cells):
                if count := normalize_for_search(cell).count(substring):
                    counts[doc] += count
                character_count += len(cell) + _CELL_OVERHEAD
                if character_count > _CHARACTERS_PER_STEP:
                    character_count = 0
                    yield
    docs = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].copy()
    word = "" if word_id is None else documents.vocabulary[word_id]
    return SearchResult(docs, int(counts.sum()), word)


def normalize_for_search(text: str) -> str:
    """Ignore case, the style of apostrophes and line breaks."""
    return text.lower().replace("’", "'").replace("\n", " ")


def compute_credible_intervals(fit: Fit, document: int | str) -> Floats:
    """Return the 90% interval of each entry of θ, (K, 2), for a document index or a new text."""
    samples = fit.sample_theta([document])[:, 0]
    return np.asarray(np.quantile(samples, _INTERVAL_QUANTILES, axis=0).T)


def classify_text(fit: Fit, preprocessing: Preprocessing, text: str) -> Classification:
    spans = preprocessing.find_spans(text, fit.vocabulary)
    return Classification(spans, fit.transform([text])[0], compute_credible_intervals(fit, text))
