"""Snowball stemming. Words that share a stem are shown as the most frequent of them."""

from collections.abc import Iterable

import numpy as np
from Stemmer import Stemmer  # type: ignore[import-not-found]

from ldaviz.errors import InputError
from ldaviz.model.tokens import Tokens
from ldaviz.text.languages import LANGUAGE_CODES, OTHER
from ldaviz.text.pruning import remap_tokens


def stem_words(words: Iterable[str], language: str) -> list[str]:
    """Return the stem of each word. A phrase is stemmed word by word."""
    if language == OTHER:
        raise InputError("Stemming needs a language, and none was detected; set the language")
    try:
        # A Stemmer is not thread-safe, so each call has its own. 0 disables its cache.
        stemmer = Stemmer(LANGUAGE_CODES[language], 0)
    except KeyError:
        raise InputError(f"Snowball has no stemmer for {language}; turn stemming off") from None
    return [" ".join(stemmer.stemWords(word.split(" "))) for word in words]


def merge_word_forms(tokens: Tokens, language: str) -> tuple[Tokens, dict[str, tuple[str, ...]]]:
    """Replace the words that share a stem with the first of them in the vocabulary.

    Also returns the forms of each word that has several.
    """
    stems = stem_words(tokens.vocabulary, language)
    forms_by_stem: dict[str, list[str]] = {}
    for word, stem in zip(tokens.vocabulary, stems, strict=True):
        forms_by_stem.setdefault(stem, []).append(word)
    stem_ids = {stem: stem_id for stem_id, stem in enumerate(forms_by_stem)}
    vocabulary = tuple(forms[0] for forms in forms_by_stem.values())
    merged = remap_tokens(tokens, vocabulary, np.array([stem_ids[stem] for stem in stems]))
    return merged, {forms[0]: tuple(forms) for forms in forms_by_stem.values() if len(forms) > 1}
