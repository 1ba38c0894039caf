"""Rules that drop words from a vocabulary, each named by the reason that the report shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ldaviz.model.arrays import Ints
from ldaviz.model.tokens import Tokens
from ldaviz.text.languages import ENGLISH, LANGUAGES, match_stop_words
from ldaviz.text.normalization import is_emoji

type Mask = NDArray[np.bool_]
# By reason: (word, count) pairs, most frequent first.
type DroppedWords = dict[str, list[tuple[str, int]]]

TOO_COMMON, TOO_RARE = "in more than half of the documents", "in too few documents"
# Document frequency is uninformative in a smaller corpus.
MIN_PRUNED_DOC_COUNT, MIN_PRUNED_WORD_COUNT = 100, 1000

_MAX_WORD_LENGTH = 100
# A default rule that would drop more of the remaining tokens does not suit the text.
_MAX_DROPPED_PROPORTION = 0.8


def _format_stop_reason(language: str) -> str:
    return f"common {language} words"


_FORM_RULES: dict[str, Callable[[Sequence[str]], list[bool]]] = {
    "numbers": lambda words: [not w.isalpha() and not any(map(str.isalpha, w)) for w in words],
    "single letters": lambda words: [len(word) == 1 and word.islower() for word in words],
    f"over {_MAX_WORD_LENGTH} characters": lambda words: [len(w) > _MAX_WORD_LENGTH for w in words],
}
# The rules that depend on the word alone, and so apply to new text too.
STOP_RULES = _FORM_RULES | {
    _format_stop_reason(language): partial(match_stop_words, language=language)
    for language in LANGUAGES
}


def match_stop_rules(vocabulary: Sequence[str], languages: Iterable[str]) -> dict[str, Mask]:
    """Return, by reason, the words that match each stop rule for `languages` and English."""
    reasons = [*_FORM_RULES, *map(_format_stop_reason, [*languages, ENGLISH])]
    return {
        reason: np.array(STOP_RULES[reason](vocabulary), bool) for reason in dict.fromkeys(reasons)
    }


def select_rules(
    matches: Mapping[str, Mask], vocabulary: Sequence[str], counts: Ints
) -> dict[str, Mask]:
    """Return the rules of `matches` that suit the text, as disjoint masks that exclude emoji."""
    remaining = counts.copy()
    is_text = ~np.fromiter(map(is_emoji, vocabulary), bool, len(vocabulary))
    masks = {}
    for reason, is_match in matches.items():
        mask = is_match & is_text & (remaining > 0)
        if remaining[mask].sum() <= _MAX_DROPPED_PROPORTION * remaining.sum():
            masks[reason] = mask
            remaining[mask] = 0
    return masks


def list_dropped_words(
    masks: Mapping[str, Mask], vocabulary: Sequence[str], counts: Ints
) -> DroppedWords:
    dropped = {}
    for reason, mask in masks.items():
        word_ids = np.flatnonzero(mask)[np.argsort(-counts[mask], kind="stable")]
        if word_ids.size:
            words = map(vocabulary.__getitem__, word_ids.tolist())
            dropped[reason] = list(zip(words, counts[word_ids].tolist(), strict=True))
    return dropped


def count_tokens(tokens: Tokens) -> Ints:
    """Return the number of tokens of each word, (V,)."""
    counts = np.zeros(len(tokens.vocabulary), np.int64)
    np.add.at(counts, tokens.words, 1)  # np.bincount would copy the tokens to 64 bits
    return counts


def select_words(tokens: Tokens, word_ids: Ints) -> Tokens:
    """Return `tokens` restricted to `word_ids`, which also give the order of the vocabulary."""
    new_ids = np.full(len(tokens.vocabulary), -1, np.int32)
    new_ids[word_ids] = np.arange(len(word_ids))
    return remap_tokens(
        tokens, tuple(map(tokens.vocabulary.__getitem__, word_ids.tolist())), new_ids
    )


def remap_tokens(tokens: Tokens, vocabulary: tuple[str, ...], new_ids: Ints) -> Tokens:
    """Return `tokens` over `vocabulary`: word w becomes `new_ids[w]`, and -1 drops it."""
    words = new_ids.astype(np.int32)[tokens.words]
    is_retained = words >= 0
    retained_before = np.zeros(len(words) + 1, np.int32)
    np.cumsum(is_retained, out=retained_before[1:])
    lengths = np.diff(retained_before[tokens.offsets]).astype(np.int64)
    return Tokens(vocabulary, words[is_retained], lengths)
