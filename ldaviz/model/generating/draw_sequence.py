"""A corpus as a sequence of single draws: each φ, then per document N, θ, and each z and w.

Steps count from 1, and step 0 precedes the first draw. A fixed variable still takes a step, so
that the four models have the same sequence.
"""

from typing import NamedTuple

import numpy as np

from ldaviz.model.arrays import Ints
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.joint import LogJointTerms, compute_log_factors
from ldaviz.model.tokens import compute_offsets


class Draw(NamedTuple):
    term: str  # the field of LogJointTerms that it adds to; "" at step 0
    drawn_topic_count: int  # rows of φ so far
    doc: int | None = None
    position: int | None = None  # of its token within the document, from 0


class DrawSequence:
    def __init__(self, n_topics: int, lengths: Ints) -> None:
        self._n_topics, self._offsets = n_topics, compute_offsets(lengths)
        # The number of steps before each document, and at the end of the corpus.
        self._document_starts = n_topics + 2 * (np.arange(len(self._offsets)) + self._offsets)
        self.last_step = int(self._document_starts[-1])

    def find_document_end(self, step: int) -> int:
        """Return the first step after `step` that completes a document, or the last step."""
        ends = self._document_starts[1:]
        return int(ends[min(int(np.searchsorted(ends, step, side="right")), len(ends) - 1)])

    def get_draw(self, step: int) -> Draw:
        if step <= self._n_topics:
            return Draw("phi" if step else "", step)
        doc = int(np.searchsorted(self._document_starts, step)) - 1
        pair, is_second = divmod(step - 1 - int(self._document_starts[doc]), 2)
        if pair == 0:
            return Draw("theta" if is_second else "lengths", self._n_topics, doc)
        return Draw("words" if is_second else "topics", self._n_topics, doc, pair - 1)

    def count_draws(self, step: int) -> dict[str, int]:
        """Return the number of draws of each term, up to and including `step`."""
        term, drawn_topic_count, doc, position = self.get_draw(step)
        if doc is None:
            return dict.fromkeys(LogJointTerms._fields, 0) | {"phi": drawn_topic_count}
        token_count = int(self._offsets[doc]) + (0 if position is None else position + 1)
        return {
            "phi": drawn_topic_count,
            "theta": doc if term == "lengths" else doc + 1,
            "lengths": doc + 1,
            "topics": token_count,
            "words": token_count - 1 if term == "topics" else token_count,
        }

    def compute_running_terms(self, corpus: Corpus, step: int) -> tuple[LogJointTerms, float]:
        """Return the log joint up to `step`, and the log factor that `step` added.

        `corpus` needs only the documents that have been started.
        """
        draw_counts, term = self.count_draws(step), self.get_draw(step).term
        factors = {
            name: logs[: draw_counts[name]] for name, logs in compute_log_factors(corpus).items()
        }
        terms = LogJointTerms(*(float(factors[name].sum()) for name in LogJointTerms._fields))
        has_factor = term and len(factors[term])  # a fixed variable has none
        return terms, float(factors[term][-1]) if has_factor else 0.0
