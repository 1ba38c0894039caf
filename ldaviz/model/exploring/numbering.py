"""Topic ids that persist from one fit to the next.

A topic's signature is a two-character hash of each of its top words, short enough for a link. A
refitted topic takes the id of the most similar signature. Links and saved fits store signatures,
so the hash must not change.
"""

import base64
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import batched, count

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from ldaviz.model.arrays import Floats

_SIGNATURE_WORD_COUNT, _HASH_LENGTH = 8, 2
_SEPARATOR = "~"  # between the first and the latest signature of one id
MAX_SIGNATURE_LENGTH = 2 * _SIGNATURE_WORD_COUNT * _HASH_LENGTH + len(_SEPARATOR)
_MIN_SIMILARITY = 0.25  # on real text, unrelated topics score about 0.1 and matching ones over 0.5
# A merged topic prefers an id that has a name, and then one below K.
_NAMED_ID_WEIGHT, _LOW_ID_WEIGHT = 1.5, 1.4
_EXACT_MATCH_BONUS = 10


def compute_signature(top_words: Sequence[str]) -> str:
    return "".join(map(_hash_word, top_words[:_SIGNATURE_WORD_COUNT]))


def update_signature(stored: str, top_words: Sequence[str]) -> str:
    """Return the first signature in `stored`, if any, joined to that of `top_words`."""
    signatures = [stored.partition(_SEPARATOR)[0], compute_signature(top_words)]
    return _SEPARATOR.join(filter(None, dict.fromkeys(signatures)))


def assign_topic_ids(
    top_words: Sequence[Sequence[str]], signatures: Sequence[str], named_ids: Collection[int] = ()
) -> list[int]:
    """Return a 0-based id for each topic, by one-to-one matching to `signatures`, indexed by id.

    An unmatched topic takes the lowest free id. An id in `named_ids` that has a signature is never
    free, since its name belongs to another topic.
    """
    if not signatures:
        return list(range(len(top_words)))
    first = [stored.partition(_SEPARATOR)[0] for stored in signatures]
    latest = [stored.rpartition(_SEPARATOR)[2] for stored in signatures]
    scores = np.maximum(*(_compute_similarity(top_words, version) for version in (first, latest)))
    scores[scores < _MIN_SIMILARITY] = 0
    scores[:, : len(top_words)] *= _LOW_ID_WEIGHT
    reserved_ids = [
        index for index, stored in enumerate(signatures) if stored and index in named_ids
    ]
    scores[:, reserved_ids] *= _NAMED_ID_WEIGHT
    current = np.array([compute_signature(words) for words in top_words])
    scores += _EXACT_MATCH_BONUS * (current[:, None] == np.array(latest, dtype=str))

    pairs = np.transpose(linear_sum_assignment(scores, maximize=True)).tolist()
    matches = {k: topic_id for k, topic_id in pairs if scores[k, topic_id]}
    used_ids = {*matches.values(), *reserved_ids}
    free_ids = (topic_id for topic_id in count() if topic_id not in used_ids)
    return [matches[k] if k in matches else next(free_ids) for k in range(len(top_words))]


def _compute_similarity(top_words: Sequence[Sequence[str]], signatures: Sequence[str]) -> Floats:
    """Return the rank-weighted overlap of each topic with each signature, (K, len(signatures))."""
    postings = defaultdict(list)
    for topic_id, signature in enumerate(signatures):
        hashes = list(map("".join, batched(signature, _HASH_LENGTH, strict=False)))
        normalizer = sum(1 / rank for rank in range(1, len(hashes) + 1))
        for rank, word_hash in enumerate(hashes, 1):
            postings[word_hash].append((topic_id, rank**-0.5 / normalizer))
    similarity = np.zeros((len(top_words), len(signatures)))
    for k, words in enumerate(top_words):
        for rank, word in enumerate(words, 1):
            for topic_id, weight in postings.get(_hash_word(word), ()):
                similarity[k, topic_id] += weight * rank**-0.5
    return similarity


def _hash_word(word: str) -> str:
    return base64.urlsafe_b64encode(zlib.crc32(word.encode()).to_bytes(4)).decode()[:_HASH_LENGTH]
