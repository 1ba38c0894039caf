"""Fit a parsed corpus in steps that yield intermediate topics, and estimate what that costs."""

import re
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Self, cast

from ldaviz.analysis.loading import ParsedCorpus
from ldaviz.formats.fit_file import SavedFit
from ldaviz.model.arrays import Floats
from ldaviz.model.evaluation.coherence import coherence, compute_exclusivity
from ldaviz.model.exploring.summary import FitSummary
from ldaviz.model.exploring.topic_map import TopicEmbedding, embed_topics
from ldaviz.model.inference.fitting import Fitting
from ldaviz.model.inference.result import Fit, InferenceMethod
from ldaviz.model.jobs import Steps
from ldaviz.model.tokens import Tokens
from ldaviz.text.normalization import normalize_token, parse_vocabulary
from ldaviz.text.preprocessing import Preprocessing

STEP_SECONDS = 0.04
_SMALL_CORPUS_DOCUMENTS, _SMALL_CORPUS_TOPICS, _DEFAULT_TOPICS = 100, 3, 10
# The interval between snapshots is this multiple of their cost, and at least this many seconds.
_SNAPSHOT_INTERVAL_RATIO, _MIN_SNAPSHOT_INTERVAL = 20, 0.15
_MAX_MEMO_ENTRIES = 12
_LIST_PUNCTUATION = "\"'“”‘’[](){}"
# Measured. An entry is one value of θ or φ. The peak includes two snapshots.
_PEAK_BYTES_PER_TOKEN, _PEAK_BYTES_PER_ENTRY = 42, 26
_RESULT_BYTES_PER_TOKEN, _RESULT_BYTES_PER_ENTRY, _RESULT_BYTES_PER_WORD = 8, 8, 16
_SECONDS_PER_TOKEN_TOPIC, _FIXED_COST_TOPICS = 1.5e-7, 20


@dataclass(frozen=True)
class FitSettings:
    topic_count: int
    dropped_words: tuple[str, ...] = ()
    seed: int = 0
    method: InferenceMethod = "gibbs"

    @classmethod
    def for_corpus(cls, corpus: ParsedCorpus) -> Self:
        """Return the settings of the corpus's saved fit, or else the defaults for its size."""
        if saved := corpus.saved:
            method: InferenceMethod = (
                "variational" if saved.fit.method == "variational" else "gibbs"
            )
            return cls(len(saved.names), tuple(saved.dropped_words), saved.seed or 0, method)
        is_small = len(corpus.documents.lengths) < _SMALL_CORPUS_DOCUMENTS
        return cls(_SMALL_CORPUS_TOPICS if is_small else _DEFAULT_TOPICS)

    @property
    def key(self) -> Hashable:
        """Equal for settings that give the same fit."""
        return self.topic_count, frozenset(self.dropped_words), self.seed, self.method

    def find_saved_fit(self, corpus: ParsedCorpus) -> SavedFit | None:
        """Return the corpus's saved fit if it has these settings."""
        return corpus.saved if self.key == self.for_corpus(corpus).key else None


@dataclass(frozen=True, eq=False)
class TopicScores:
    coherence: Floats  # (K,)
    exclusivity: Floats  # (K,)
    embedding: TopicEmbedding  # of `FitSummary.used_topics`


@dataclass(frozen=True, eq=False)
class FitSnapshot:
    """A fit, in progress or finished."""

    summary: FitSummary
    scores: TopicScores | None = None  # once it is finished
    _memo: dict[Hashable, object] = field(default_factory=dict, init=False)

    @classmethod
    def from_finished_fit(cls, fit: Fit) -> Self:
        summary = FitSummary(fit)
        embedding = embed_topics(fit.phi[summary.used_topics])
        return cls(summary, TopicScores(coherence(fit), compute_exclusivity(fit), embedding))

    def memoize[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Cache a value that every frame of this snapshot would otherwise compute again."""
        value = self._memo.get(key)
        if value is None:
            if len(self._memo) >= _MAX_MEMO_ENTRIES:
                self._memo.clear()
            value = self._memo[key] = compute()
        return cast(Value, value)


def iterate_fit(
    corpus: ParsedCorpus, settings: FitSettings
) -> Steps[FitSnapshot, FitSnapshot | None]:
    """Yield the latest snapshot after each step, and return the finished one."""
    if saved := settings.find_saved_fit(corpus):
        return FitSnapshot.from_finished_fit(saved.fit)
    documents = corpus.documents.without(settings.dropped_words)
    fitting = Fitting(documents, settings.topic_count, seed=settings.seed, method=settings.method)
    snapshot, next_snapshot_time = None, 0.0
    while not fitting.done:
        yield snapshot
        fitting.advance(STEP_SECONDS)
        if not fitting.done and fitting.sweeps and time.perf_counter() >= next_snapshot_time:
            start = time.perf_counter()
            snapshot = FitSnapshot(FitSummary(fitting.result()))
            end = time.perf_counter()
            interval = max(_SNAPSHOT_INTERVAL_RATIO * (end - start), _MIN_SNAPSHOT_INTERVAL)
            next_snapshot_time = end + interval
    fit = fitting.result()
    del fitting  # frees the sampler's counts
    yield snapshot
    return FitSnapshot.from_finished_fit(fit)


def add_dropped_words(
    words: Sequence[str], typed: str, preprocessing: Preprocessing
) -> tuple[str, ...]:
    """Return `words` and those of the list `typed`, which may have a program's punctuation."""
    new_words = (
        normalize_token(word.strip(_LIST_PUNCTUATION), preprocessing.tokenizer.spelling)
        for word in parse_vocabulary(re.sub("[;|]", " ", typed))
    )
    return tuple(dict.fromkeys(filter(None, [*words, *new_words])))


def estimate_peak_bytes(tokens: Tokens, topic_count: int) -> int:
    entry_count = topic_count * (len(tokens.lengths) + len(tokens.vocabulary))
    return _PEAK_BYTES_PER_TOKEN * len(tokens.words) + _PEAK_BYTES_PER_ENTRY * entry_count


def estimate_result_bytes(tokens: Tokens, topic_count: int) -> int:
    return (
        _RESULT_BYTES_PER_TOKEN * len(tokens.words)
        + _RESULT_BYTES_PER_ENTRY * topic_count * (len(tokens.lengths) + len(tokens.vocabulary))
        + _RESULT_BYTES_PER_WORD * len(tokens.vocabulary)
    )


def estimate_seconds(tokens: Tokens, topic_count: int) -> float:
    """Return the rough CPU time of a fit, for ordering a queue."""
    return _SECONDS_PER_TOKEN_TOPIC * len(tokens.words) * (topic_count + _FIXED_COST_TOPICS)
