"""Detection of two-word phrases by normalized pointwise mutual information (Bouma 2009)."""

from collections.abc import Sequence

import numpy as np

from ldaviz.model.arrays import Ints
from ldaviz.model.tokens import Tokens
from ldaviz.text.pruning import Mask, count_tokens
from ldaviz.text.tokenizer import BOUNDARY_ID

MIN_NPMI = 0.5
# The minimum count of a phrase grows with the corpus, between these bounds.
_TOKENS_PER_OCCURRENCE, _MIN_COUNT_BOUNDS = 20_000, (3, 20)


def detect_phrases(tokens: Tokens, is_candidate: Mask, min_doc_count: int) -> tuple[str, ...]:
    """Return the phrases of two distinct candidate words, most frequent first.

    `tokens` must have boundaries. A phrase is its two words with a space between them.
    """
    counts = count_tokens(tokens)
    token_count = counts.sum() - counts[BOUNDARY_ID]
    min_count = max(
        np.clip(token_count // _TOKENS_PER_OCCURRENCE, *_MIN_COUNT_BOUNDS), min_doc_count
    )
    _, keys = _encode_pairs(tokens, is_candidate & (counts >= min_count))
    keys, pair_counts = np.unique(keys, return_counts=True)
    first, second = np.divmod(keys, len(counts))
    pmi = np.log(pair_counts * token_count / (counts[first] * counts[second]))
    is_phrase = (pair_counts >= min_count) & (pmi >= MIN_NPMI * np.log(token_count / pair_counts))
    order = np.flatnonzero(is_phrase)[np.argsort(-pair_counts[is_phrase], kind="stable")]
    return tuple(f"{tokens.vocabulary[first[i]]} {tokens.vocabulary[second[i]]}" for i in order)


def find_phrases(tokens: Tokens, phrases: Sequence[str]) -> tuple[Ints, Ints]:
    """Return the position of the first token of each occurrence, and its index in `phrases`.

    Where two occurrences overlap, the one that comes first in `phrases` is returned.
    """
    word_ids = {word: word_id for word_id, word in enumerate(tokens.vocabulary)}
    is_member = np.zeros(len(word_ids), bool)
    phrase_ids = {}
    for phrase_id, phrase in enumerate(phrases):
        first, _, second = phrase.partition(" ")
        if first in word_ids and second in word_ids:
            is_member[[word_ids[first], word_ids[second]]] = True
            phrase_ids[word_ids[first] * len(word_ids) + word_ids[second]] = phrase_id
    positions, keys = _encode_pairs(tokens, is_member)
    keys, inverse = np.unique(keys, return_inverse=True)
    ranks = np.array([phrase_ids.get(key, len(phrases)) for key in keys.tolist()], int)[inverse]
    overlaps_next = np.diff(positions) == 1
    is_selected = ranks < len(phrases)
    is_selected[:-1] &= ~overlaps_next | (ranks[:-1] < ranks[1:])
    is_selected[1:] &= ~overlaps_next | (ranks[1:] < ranks[:-1])
    return positions[is_selected], ranks[is_selected]


def merge_phrases(tokens: Tokens, phrases: tuple[str, ...]) -> Tokens:
    """Append `phrases` to the vocabulary, and replace each occurrence with it and a boundary."""
    positions, phrase_ids = find_phrases(tokens, phrases)
    words = tokens.words.copy()
    words[positions] = len(tokens.vocabulary) + phrase_ids
    words[positions + 1] = BOUNDARY_ID
    return Tokens(tokens.vocabulary + phrases, words, tokens.lengths)


def _encode_pairs(tokens: Tokens, is_member: Mask) -> tuple[Ints, Ints]:
    """Return the position and the key, first × V + second, of adjacent distinct member words."""
    words = tokens.words
    is_member_token = is_member[words]
    positions = np.flatnonzero(
        is_member_token[:-1] & is_member_token[1:] & (words[:-1] != words[1:])
    )
    return positions, words[positions].astype(np.int64) * len(is_member) + words[positions + 1]
