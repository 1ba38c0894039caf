"""A corpus with its fitted topics, under the user's topic ids and names."""

import numpy as np

from ldaviz.analysis.fitting import FitSnapshot
from ldaviz.analysis.loading import ParsedCorpus
from ldaviz.analysis.topic_labels import TopicLabels
from ldaviz.figures.fitted.passages import (
    Excerpt,
    Highlight,
    render_highlighted_text,
    truncate_text,
)
from ldaviz.figures.fitted.topic_list import TopicEntry
from ldaviz.figures.fitted.word_bars import WordCounts
from ldaviz.figures.labels import format_percent
from ldaviz.formats.fit_file import TopicName
from ldaviz.formats.read.documents import Documents
from ldaviz.model.arrays import Floats
from ldaviz.text.preprocessing import TokenSpan

_MAX_HEADING_CELL_LENGTH, _HEADING_CELL_COUNT, _MAX_SCANNED_COLUMNS = 20, 2, 30


class LabeledTopicModel:
    """`k` is always a row of φ, and `topic_id` the 0-based id under which it is displayed."""

    def __init__(
        self,
        corpus: ParsedCorpus,
        snapshot: FitSnapshot,
        labels: TopicLabels,
        stability: Floats | None = None,
    ) -> None:
        self.corpus, self.documents = corpus, corpus.documents
        self.snapshot, self.summary, self.fit = snapshot, snapshot.summary, snapshot.summary.fit
        self.stability = stability  # by k
        self.topic_ids = snapshot.memoize(
            (labels.signatures, labels.named_ids), lambda: labels.assign_ids(self.summary.top_words)
        )
        self.names = list(map(labels.get_name, self.topic_ids))
        self.unmatched_names = [
            TopicName(topic_id, labels.names[topic_id], signature)
            for topic_id, signature in enumerate(labels.signatures)
            if labels.get_name(topic_id) and topic_id not in self.topic_ids
        ]
        self.display_order: list[int] = np.argsort(self.topic_ids).tolist()

    def find_topic(self, topic_number: int) -> int:
        """Return the k of the 1-based `topic_number`, or of the first topic if it is absent."""
        if topic_number - 1 in self.topic_ids:
            return self.topic_ids.index(topic_number - 1)
        return self.display_order[0]

    def get_topic(self, k: int) -> TopicEntry:
        words, proportion = self.summary.supported_words[k], float(self.summary.proportions[k])
        return TopicEntry(self.topic_ids[k], self.names[k], words, proportion)

    def list_topics(self) -> list[TopicEntry]:
        return list(map(self.get_topic, self.display_order))

    def rank_words(self, k: int, relevance: float = 1) -> list[WordCounts]:
        rows = zip(
            *(column.tolist() for column in self.summary.rank_words(k, relevance)), strict=True
        )
        return [WordCounts(self.fit.vocabulary[word_id], *counts) for word_id, *counts in rows]

    def assign_tokens(self, doc: int, text: str) -> list[tuple[TokenSpan, int]]:
        """Return each fitted token of `text`, a part of document `doc`, with its topic id."""
        fit = self.fit
        word_ids = np.unique(fit.words[fit.offsets[doc] : fit.offsets[doc + 1]])
        vocabulary = [fit.vocabulary[word_id] for word_id in word_ids.tolist()]
        topics = self.summary.assign_topics(fit.theta[doc], word_ids).tolist()
        return [
            (span, self.topic_ids[topics[span.word_id]])
            for span in self.documents.preprocessing.find_spans(text, vocabulary)
            if span.word_id >= 0
        ]

    def build_excerpt(self, k: int, doc: int, max_length: int) -> Excerpt:
        """Return the start of document `doc`, with the words of topic `k` highlighted."""
        text = truncate_text(self.documents.texts[doc], max_length)
        highlights = [
            Highlight.for_topic(span.start, span.end, topic_id)
            for span, topic_id in self.assign_tokens(doc, text)
            if topic_id == self.topic_ids[k]
        ]
        heading = format_heading(self.documents, doc)
        return Excerpt(
            f"{format_percent(self.fit.theta[doc, k])} · {heading}",
            render_highlighted_text(text, highlights),
        )


def format_heading(documents: Documents, doc: int) -> str:
    """Return the document's number and its first short metadata cells."""
    columns = list(documents.metadata_cells.values())[:_MAX_SCANNED_COLUMNS]
    cells = (column[doc].as_py() for column in columns)
    short_cells = [cell for cell in cells if 0 < len(cell) <= _MAX_HEADING_CELL_LENGTH]
    return " · ".join([f"#{doc + 1}", *short_cells[:_HEADING_CELL_COUNT]])
