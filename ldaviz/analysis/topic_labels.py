"""Topic names and signatures by topic id, in the form that a link stores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ldaviz.errors import InputError
from ldaviz.model.exploring.numbering import assign_topic_ids, compute_signature, update_signature
lazy from ldaviz.formats.fit_file import SavedFit

MAX_NAME_LENGTH = 40
MAX_TOPIC_NUMBER = 300  # above the largest K, since a name reserves the id of an absent topic
MAX_DROPPED_WORDS = 3000
_COLOUR_COUNT = 20


@dataclass(frozen=True)
class TopicLabels:
    """Both tuples are indexed by topic id, with "" for a missing value."""

    names: tuple[str, ...] = ()
    signatures: tuple[str, ...] = ()

    @classmethod
    def from_saved_fit(cls, saved: SavedFit) -> Self:
        signatures = map(compute_signature, saved.fit.top_words())
        entries = [
            *saved.unmatched_names,
            *zip(saved.topic_ids, saved.names, signatures, strict=True),
        ]
        max_number = max(MAX_TOPIC_NUMBER, len(saved.topic_ids))
        if max(topic_id for topic_id, _, _ in entries) >= max_number:
            raise InputError(f"The topics of this saved fit can have numbers up to {max_number}")
        return cls(
            _to_dense({topic_id: name for topic_id, name, _ in entries}),
            _to_dense({topic_id: signature for topic_id, _, signature in entries}),
        )

    @property
    def named_ids(self) -> frozenset[int]:
        return frozenset(topic_id for topic_id, name in enumerate(self.names) if name)

    def get_name(self, topic_id: int) -> str:
        return self.names[topic_id] if topic_id < len(self.names) else ""

    def assign_ids(self, top_words: Sequence[Sequence[str]]) -> list[int]:
        return assign_topic_ids(top_words, self.signatures, self.named_ids)

    def with_name(self, topic_id: int, name: str) -> Self:
        return replace(self, names=_to_dense(dict(enumerate(self.names)) | {topic_id: name}))

    def with_fit(self, top_words: Sequence[Sequence[str]], renamed_id: int | None = None) -> Self:
        """Record the signatures of a fit with these `top_words`.

        An id with a name or a colour of its own also retains its first signature, so that it
        returns to that topic after other values of K. Naming `renamed_id` resets its first one.
        """
        persistent_ids = self.named_ids.union(range(_COLOUR_COUNT)) - {renamed_id}
        signatures = {
            topic_id: signature
            for topic_id, signature in enumerate(self.signatures)
            if topic_id in persistent_ids
        }
        for topic_id, words in zip(self.assign_ids(top_words), top_words, strict=True):
            signatures[topic_id] = update_signature(signatures.get(topic_id, ""), words)
        return replace(self, signatures=_to_dense(signatures))


def _to_dense(texts: Mapping[int, str]) -> tuple[str, ...]:
    """Return `texts` by index, padded with "" up to the last non-empty one."""
    last_index = max((index for index, text in texts.items() if text), default=-1)
    return tuple(texts.get(index, "") for index in range(last_index + 1))
