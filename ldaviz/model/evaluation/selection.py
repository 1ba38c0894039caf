"""The cross-validated scores of several numbers of topics, and the K that they select."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
lazy import pandas as pd

from ldaviz.model.arrays import Floats
from ldaviz.model.inference.held_out import LikelihoodScore

type Verdict = Literal["clear", "within_error", "still_rising"]


@dataclass(frozen=True, eq=False)
class ModelSelection:
    """The result of `choose_k`. Each field maps K to a score, in ascending order of K."""

    held_out: dict[int, LikelihoodScore]
    training: dict[int, LikelihoodScore]
    coherence: dict[int, float] = field(default_factory=dict)  # means over the topics
    exclusivity: dict[int, float] = field(default_factory=dict)

    @property
    def highest(self) -> int:
        """The K with the highest held-out score."""
        return max(self.held_out, key=lambda k: self.held_out[k].per_word)

    @property
    def best(self) -> int:
        """The smallest K whose gap to the highest held-out score is within one standard error."""
        gaps = self._compute_gaps().items()
        return min(
            (k for k, gap in gaps if gap.per_word <= gap.standard_error), default=self.highest
        )

    @property
    def margins(self) -> Floats:
        """For each K, the largest gap to the highest score that `best` accepts."""
        return np.array([gap.standard_error for gap in self._compute_gaps().values()])

    @property
    def verdict(self) -> Verdict:
        """How `best` relates to the other Ks.

        "still_rising" if it is the largest K tried, "within_error" if a larger K scores higher but
        not by more than the error, and "clear" otherwise.
        """
        if self.best == max(self.held_out):
            return "still_rising"
        return "clear" if self.best == self.highest else "within_error"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each K. Compare two Ks by `gap_error`, not by `standard_error`."""
        scores, gaps = self.held_out.values(), self._compute_gaps().values()
        return pd.DataFrame(
            {
                "k": list(self.held_out),
                "score": [score.per_word for score in scores],
                "standard_error": [score.standard_error for score in scores],
                "gap": [gap.per_word for gap in gaps],
                "gap_error": [gap.standard_error for gap in gaps],
                "training_score": [score.per_word for score in self.training.values()],
                "perplexity": [score.perplexity for score in scores],
                "coherence": [self.coherence.get(k, math.nan) for k in self.held_out],
                "exclusivity": [self.exclusivity.get(k, math.nan) for k in self.held_out],
            }
        )

    def truncate(self, max_k: int) -> ModelSelection:
        """Return the selection among the Ks up to `max_k`."""

        def filter_scores[Score](scores: dict[int, Score]) -> dict[int, Score]:
            return {k: score for k, score in scores.items() if k <= max_k}

        return ModelSelection(
            filter_scores(self.held_out),
            filter_scores(self.training),
            filter_scores(self.coherence),
            filter_scores(self.exclusivity),
        )

    def _compute_gaps(self) -> dict[int, LikelihoodScore]:
        highest = self.held_out[self.highest]
        return {k: highest - score for k, score in self.held_out.items()}

    def __repr__(self) -> str:
        table = self.table.round(4).to_string(index=False)
        return f"ModelSelection(best={self.best}, verdict={self.verdict!r})\n{table}"
