"""Topic tables: an uploaded φ, and the default φ of models 1 to 3."""

import hashlib
import sys
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ldaviz.model.arrays import Floats
from ldaviz.model.generating.vocabulary import THEMES

_LEADING_WEIGHTS = (7, 5, 4, 2)
_SHARED_WEIGHT = 2
# Each theme also uses one word of another (🦆, 🐢, 🐞), so a word does not determine its topic.
_SHARED_WORD_IDS = (11, 9, 10)


@dataclass(frozen=True, eq=False)
class TopicTable:
    phi: Floats  # (K, V), each row summing to 1
    vocabulary: tuple[str, ...]
    names: tuple[str, ...]  # one for each topic; "" where it has none

    @cached_property
    def key(self) -> str:
        """A content hash, so that uploading the same table again restores every link to it."""
        words = repr((self.vocabulary, self.names)).encode()
        return hashlib.sha256(words + self.phi.tobytes()).hexdigest()[:10]

    @property
    def n_bytes(self) -> int:
        return self.phi.nbytes + sum(map(sys.getsizeof, self.vocabulary))


def is_themed(topic: int, word_count: int) -> bool:
    """Whether the first `word_count` built-in words include a theme for `topic`."""
    return topic < min(len(THEMES), word_count)


def build_themed_row(topic: int, word_count: int) -> Floats:
    """Return a row of φ over the built-in words: sea, land or air, and after those a word pair."""
    if not is_themed(topic, word_count):
        return _build_pair_row(topic, word_count)
    row = _build_decreasing_row(range(topic, word_count, len(THEMES)), word_count)
    if _SHARED_WORD_IDS[topic] < word_count:
        row[_SHARED_WORD_IDS[topic]] = _SHARED_WEIGHT
    return np.asarray(row / row.sum())


def build_block_row(topic: int, topic_count: int, word_count: int) -> Floats:
    """Return a row of φ over a custom vocabulary: a block of consecutive words."""
    if topic_count > word_count:
        return _build_pair_row(topic, word_count)
    row = _build_decreasing_row(
        range(topic * word_count // topic_count, (topic + 1) * word_count // topic_count),
        word_count,
    )
    return np.asarray(row / row.sum())


def _build_decreasing_row(words: range, word_count: int) -> Floats:
    row = np.zeros(word_count)
    row[words] = (_LEADING_WEIGHTS + (1,) * len(words))[: len(words)]
    return row


def _build_pair_row(topic: int, word_count: int) -> Floats:
    """Return a row over two words. The split differs in each cycle, so no two rows are equal."""
    cycle, word = divmod(topic, word_count)
    row = np.zeros(word_count)
    row[word] = 0.8 - 0.03 * cycle
    row[(word + 1) % word_count] = 0.2 + 0.03 * cycle
    return row.round(2)
