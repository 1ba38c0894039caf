"""Translate the changes that depend on the current fit into link parameters."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ldaviz.analysis.fitting import add_dropped_words
from ldaviz.analysis.topic_labels import MAX_NAME_LENGTH, TopicLabels
from ldaviz.screens.your_data.tasks import TaskGraph
from ldaviz.screens.your_data.view import FIT_KEYS, READ_KEYS
from ldaviz.text.preprocessing import Preprocessing

_NAME_KEY = re.compile(r"name_([1-9]\d{0,2})")


def expand_change(graph: TaskGraph, change: Mapping[str, str]) -> dict[str, str]:
    """Return the parameters for `change`. Every change is idempotent.

    `drop_word` adds a word to `drop`, `drop_list` adds a typed list, and `keep_word` removes a
    word. `name_3` names topic 3. A change that refits also records the current signatures.
    """
    view, params = graph.view, dict(change)
    if change.keys() & {"drop_word", "drop_list", "keep_word"}:
        words = _edit_dropped_words(graph, change)
        params["drop"] = replace(view, dropped_words=words).format_value("drop")
    renamed_id = None
    for key, text in change.items():
        if match := _NAME_KEY.fullmatch(key):
            renamed_id = int(match[1]) - 1
            name = " ".join(text.replace("|", "/").split())[:MAX_NAME_LENGTH]
            labels = view.labels.with_name(renamed_id, name)
            params["names"] = view.with_labels(labels).format_value("names")
    if "search" in change:
        params.setdefault("doc", "0")
    if change.get("new_text"):
        params = {"doc": "0", "search": ""} | params
    needs_signatures = params.keys() & {*READ_KEYS, *FIT_KEYS, "names"}
    if needs_signatures and not view.is_labelled and "known" not in change:
        labels = record_signatures(graph, renamed_id)
        params["known"] = view.with_labels(labels).format_value("known")
    return params


def record_signatures(graph: TaskGraph, renamed_id: int | None = None) -> TopicLabels:
    """Return the link's labels, updated with the signatures of the visible topics."""
    top_words, snapshot = graph.get_finished_top_words(), graph.get_value(graph.fit_task)
    # An unfinished fit is less reliable than the earlier signatures, unless it is being named.
    if snapshot and (renamed_id is not None or not graph.labels.signatures):
        top_words = snapshot.summary.top_words
    return graph.view.labels if top_words is None else graph.labels.with_fit(top_words, renamed_id)


def _edit_dropped_words(graph: TaskGraph, change: Mapping[str, str]) -> tuple[str, ...]:
    preprocessing = corpus.documents.preprocessing if (corpus := graph.corpus) else Preprocessing()
    clicked_words = [*graph.view.dropped_words, change.get("drop_word", "")]
    words = add_dropped_words(clicked_words, change.get("drop_list", ""), preprocessing)
    restored_key, *keys = preprocessing.get_word_keys([change.get("keep_word", ""), *words])
    return tuple(word for word, key in zip(words, keys, strict=True) if key != restored_key)
