"""The dispersion of labelled documents' topic proportions, and its expectation under LDA."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ldaviz.model import poisson
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.tokens import compute_document_ids


@dataclass(frozen=True)
class Dispersion:
    """The mean squared distance of non-empty documents' topic proportions from the corpus's.

    It is normalized to 1 for simulated documents of one topic each.
    """

    observed: float
    sampling_floor: float  # E[1 / N]: the dispersion if every document had the same θ
    token_count: int

    @classmethod
    def from_assignments(cls, topics: Ints, lengths: Ints) -> Self:
        overall = np.bincount(topics) / len(topics)
        topic_count = len(overall)
        cell_keys = compute_document_ids(lengths) * topic_count + topics
        cells, counts = np.unique(cell_keys, return_counts=True)
        proportions = counts / lengths[cells // topic_count]
        # Σ (s − p)² = Σ p² + Σ s (s − 2p), and the last sum needs only the nonzero s.
        cross_term = proportions @ (proportions - 2 * overall[cells % topic_count])
        distance = overall @ overall + cross_term / np.count_nonzero(lengths)
        max_distance = 1 - overall @ overall

        xi = len(topics) / len(lengths)
        support = poisson.list_likely_lengths(xi, deviations=8)
        support = support[support > 0]
        floor = np.average(1 / support, weights=np.exp(poisson.compute_log_mass(xi, support)))
        return cls(float(distance / max_distance if max_distance else 0), float(floor), len(topics))

    def compute_expected(self, strengths: Floats) -> Floats:
        """Return the expected dispersion if α is the topic counts times each of `strengths`."""
        floor = self.sampling_floor
        return floor + (1 - floor) / (1 + strengths * self.token_count)

    def estimate_strength(self, low: float, high: float) -> float:
        """Return the strength in [`low`, `high`] whose expectation is closest to `observed`."""
        if self.observed <= self.sampling_floor:
            return high
        concentration = (1 - self.sampling_floor) / (self.observed - self.sampling_floor) - 1
        return min(max(concentration / self.token_count, low), high)
