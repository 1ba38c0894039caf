"""Cross-validation of each K on a scene's corpus, computed in time slices."""

from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from ldaviz.figures.topics.topic_sets import TopicSet
from ldaviz.model.evaluation.cross_validation import Choosing
from ldaviz.model.evaluation.mixing_weights import estimate_mixing_weights
from ldaviz.model.evaluation.selection import ModelSelection
from ldaviz.model.tokens import compute_document_ids, normalize_counts
from ldaviz.scenes.scene import MAX_K, Scene
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.server.cache import SizedTTLCache

_MAX_FITTED_TOKENS = 50_000
_MIN_CANDIDATE_COUNT, _CANDIDATES_ABOVE_TRUTH = 8, 4
MAX_CANDIDATE_COUNT = MAX_K + _CANDIDATES_ABOVE_TRUTH
_RANGE_SAMPLE_TOKENS = 5000


class SearchStage(NamedTuple):
    """The results once every K up to some K is fitted."""

    selection: ModelSelection
    topics: TopicSet  # of the largest of those Ks


class Search:
    """Fits with the scene's α and β. Pages read `stages`, which is replaced and never mutated."""

    def __init__(self, scene: Scene) -> None:
        doc_count = int(_MAX_FITTED_TOKENS / scene.xi)
        self.scene, self._lock = scene, Lock()
        self.corpus = LazyCorpus(scene).sample_documents(range(doc_count))
        self.ks = range(1, max(_MIN_CANDIDATE_COUNT, scene.n_topics + _CANDIDATES_ABOVE_TRUTH) + 1)
        self.stages: tuple[SearchStage, ...] = ()

    @property
    def can_hold_out(self) -> bool:
        return bool(np.count_nonzero(self.corpus.lengths) >= 2)

    @property
    def byte_count(self) -> int:
        corpus, max_k = self.corpus, self.ks[-1]
        chain_bytes = 60 * len(corpus.words) + 120 * max_k * len(corpus.lengths)
        return chain_bytes + 8 * max_k**2 * len(corpus.vocabulary) + 100_000

    @cached_property
    def true_topics(self) -> TopicSet:
        phi = self.corpus.phi
        counts = np.bincount(self.corpus.topics, minlength=len(phi))
        return TopicSet(phi, normalize_counts(counts), np.eye(len(phi)))

    @cached_property
    def expected_score_range(self) -> tuple[float, float]:
        """From the unigram model to the true one, padded. It fixes the axis while scores arrive."""
        corpus, sample = self.corpus, slice(_RANGE_SAMPLE_TOKENS)
        unigram_score = -entr(normalize_counts(np.bincount(corpus.words))).sum()
        theta = corpus.theta[compute_document_ids(corpus.lengths)[sample]]
        true_score = np.log((theta * corpus.phi.T[corpus.words[sample]]).sum(axis=1)).mean()
        overfitting = min(1 / corpus.config.mean_length, 0.5)
        return float(unigram_score - overfitting), float(true_score + overfitting)

    @cached_property
    def _job(self) -> Choosing:
        return Choosing(self.corpus, self.ks, self.scene.alpha, self.scene.beta, self.scene.seed)

    def advance(self) -> None:
        with self._lock:
            self._job.advance()
            for k in sorted(self._job.fits):
                fit, selection = self._job.fits.pop(k), self._job.result()
                assert selection is not None
                weights = estimate_mixing_weights(fit.phi, self.corpus.phi)
                topics = TopicSet(fit.phi, fit.topic_sizes, weights)
                self.stages += (SearchStage(selection.truncate(k), topics),)


SEARCHES = SizedTTLCache(Search, lambda search: search.byte_count)
