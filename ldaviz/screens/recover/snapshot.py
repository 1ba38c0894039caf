"""The state of a fit after some number of sweeps or iterations."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ldaviz.figures.corpus.documents import DocumentRow, slice_documents
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.matching import TopicRole, match_topics, topic_errors, topic_roles
from ldaviz.model.tokens import Tokens, compute_document_ids, count_pairs
from ldaviz.model.variational.mean_field import MeanField
from ldaviz.scenes.scene import MAX_K


@dataclass(frozen=True, eq=False)
class Snapshot(ABC):
    """Topics are indexed as in the fit. `topic_ids` gives the ids under which they are shown."""

    sweep: int
    tokens: Tokens
    phi: Floats
    true_phi: Floats

    @abstractmethod
    def estimate_theta(self, docs: range) -> Floats:
        """Return the mean of θ for each of `docs` that exists."""

    @abstractmethod
    def slice_documents(self, docs: range) -> list[DocumentRow]:
        """Return each of `docs` that exists, with one topic per token."""

    @cached_property
    def topic_ids(self) -> Ints:
        """The matched true topic of each estimated topic. A random start is not matched."""
        return match_topics(self.phi, self.true_phi) if self.sweep else np.arange(len(self.phi))

    @cached_property
    def roles(self) -> list[TopicRole]:
        if not self.sweep or len(self.true_phi) > MAX_K:
            return [TopicRole("noise", ())] * len(self.phi)
        return topic_roles(self.phi, self.true_phi)

    @cached_property
    def distance(self) -> float:
        """The mean total variation distance between the true topics and their matches."""
        return float(topic_errors(self.phi, self.true_phi).mean())

    @property
    def displayed_topic_count(self) -> int:
        return max(len(self.phi), len(self.true_phi))

    def align_theta(self, theta: Floats) -> Floats:
        """Reorder the columns of `theta` by `topic_ids`, with 0 for an unmatched true topic."""
        aligned = np.zeros((len(theta), self.displayed_topic_count))
        aligned[:, self.topic_ids] = theta
        return aligned

    def align_documents(self, rows: list[DocumentRow]) -> list[DocumentRow]:
        return [row._replace(topics=self.topic_ids[row.topics]) for row in rows]


@dataclass(frozen=True, eq=False)
class GibbsSnapshot(Snapshot):
    topics: Ints
    alpha: float

    def estimate_theta(self, docs: range) -> Floats:
        lengths, start = (
            self.tokens.lengths[docs.start : docs.stop],
            self.tokens.offsets[docs.start],
        )
        topics = self.topics[start : start + lengths.sum()]
        shape = len(lengths), len(self.phi)
        weights = count_pairs(compute_document_ids(lengths), topics, shape) + self.alpha
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def slice_documents(self, docs: range) -> list[DocumentRow]:
        return slice_documents(self.tokens, self.topics, docs)


@dataclass(frozen=True, eq=False)
class VariationalSnapshot(Snapshot):
    mean_field: MeanField  # never iterated further

    def estimate_theta(self, docs: range) -> Floats:
        return self.mean_field.theta[docs.start : docs.stop]

    def slice_documents(self, docs: range) -> list[DocumentRow]:
        """Give each token its most probable topic under q."""
        return [
            row._replace(topics=self._find_probable_topics(row))
            for row in slice_documents(self.tokens, self.tokens.words, docs)
        ]

    def _find_probable_topics(self, row: DocumentRow) -> Ints:
        _, positions, inverse = np.unique(row.words, return_index=True, return_inverse=True)
        updates = map(self.mean_field.explain_update, self.tokens.offsets[row.doc] + positions)
        return np.array([update.probabilities.argmax() for update in updates], int)[inverse]
