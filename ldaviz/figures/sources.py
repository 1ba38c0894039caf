"""Validation of the arguments that `ldaviz.plot` and `ldaviz.interactive` share."""

from collections.abc import Iterable

from ldaviz.errors import InputError
from ldaviz.figures.labels import Labels
from ldaviz.model.generating.vocabulary import build_default_vocabulary, order_by_theme


def build_labels(
    vocabulary: tuple[str, ...], names: Iterable[object] | None, n_topics: int
) -> Labels:
    """Return labels with the topics' `names`, if any. Built-in words are grouped by theme."""
    topic_names = validate_labels("names", names, n_topics, "topics")
    is_built_in = bool(vocabulary) and vocabulary == build_default_vocabulary(len(vocabulary))
    return Labels(vocabulary, topic_names, order_by_theme(len(vocabulary)) if is_built_in else None)


def validate_labels(
    argument: str, labels: Iterable[object] | None, expected_count: int, unit: str
) -> tuple[str, ...]:
    """Return `labels` as strings: either none, or one for each of `expected_count` `unit`."""
    if labels is None:
        return ()
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError(f"{argument} must be a sequence of strings, got {labels!r}.")
    texts = tuple(map(str, labels))
    if texts and len(texts) != expected_count:
        raise InputError(
            f"{argument} needs one entry for each of {expected_count:,} {unit}, got {len(texts):,}."
        )
    return texts
