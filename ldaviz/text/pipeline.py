"""The preprocessing of a training corpus: stop words, phrases, stems, then document frequency."""

from collections.abc import Callable, Sequence
from copy import replace
from dataclasses import dataclass

import numpy as np

from ldaviz.errors import InputError
from ldaviz.model.tokens import Tokens
from ldaviz.text import pruning
from ldaviz.text.languages import detect_languages
from ldaviz.text.normalization import is_emoji
from ldaviz.text.phrases import detect_phrases, merge_phrases
from ldaviz.text.preprocessing import Preprocessing
from ldaviz.text.pruning import DroppedWords, Mask, count_tokens, select_words
from ldaviz.text.stemming import merge_word_forms
from ldaviz.text.tokenizer import BOUNDARY_ID, Tokenizer, detect_segmentation


class NoWordsError(InputError):
    """No text contains a word."""


@dataclass(frozen=True)
class PreprocessingOptions:
    languages: tuple[str, ...]  # empty to detect them
    keep_all: bool
    phrases: bool
    stem: bool
    min_doc_count: int | None  # None for the default rule


@dataclass(frozen=True, eq=False)
class PreprocessedCorpus:
    tokens: Tokens
    preprocessing: Preprocessing
    dropped: DroppedWords
    word_forms: dict[str, tuple[str, ...]]
    has_words: Mask  # (D,), before any word was dropped


def preprocess_texts(
    texts: Sequence[str], options: PreprocessingOptions, check_size: Callable[[int, int], None]
) -> PreprocessedCorpus:
    """Return a document for each text, over a vocabulary in descending order of frequency.

    `check_size` is called with the numbers of tokens and of distinct words during tokenization.
    """
    is_turkish = options.languages[:1] == ("Turkish",)
    tokenizer = Tokenizer(detect_segmentation(texts), "turkish" if is_turkish else "standard")
    marked = tokenizer.tokenize_texts(texts, mark_boundaries=options.phrases, check_size=check_size)
    vocabulary, counts = marked.vocabulary, count_tokens(marked)
    tokens = marked
    if counts[BOUNDARY_ID]:
        new_ids = np.arange(len(vocabulary))
        counts[BOUNDARY_ID], new_ids[BOUNDARY_ID] = 0, -1
        tokens = pruning.remap_tokens(marked, vocabulary, new_ids)
    if not counts.any():
        raise NoWordsError("The text has no words or emoji")
    languages = options.languages or detect_languages(tokens)
    if languages[0] == "Turkish" and not is_turkish:
        return preprocess_texts(texts, replace(options, languages=languages), check_size)
    has_words = tokens.lengths > 0

    stop_masks = pruning.select_rules(
        pruning.match_stop_rules(vocabulary, languages), vocabulary, counts
    )
    is_content_word = (counts > 0) & ~np.any([*stop_masks.values()], axis=0)
    is_retained = counts > 0 if options.keep_all else is_content_word
    applied_masks = {} if options.keep_all else stop_masks
    preprocessing = Preprocessing(tokenizer, languages, tuple(applied_masks), stem=options.stem)
    if options.phrases:
        is_candidate = is_content_word & ~np.fromiter(map(is_emoji, vocabulary), bool)
        phrases = detect_phrases(marked, is_candidate, options.min_doc_count or 1)
        preprocessing = replace(preprocessing, phrases=phrases)
        tokens = merge_phrases(marked, phrases)
        is_retained = np.concatenate([is_retained, np.ones(len(phrases), bool)])
    tokens = _sort_by_frequency(tokens, is_retained)
    word_forms: dict[str, tuple[str, ...]] = {}
    if options.stem:
        tokens, word_forms = merge_word_forms(tokens, languages[0])
        tokens = _sort_by_frequency(tokens, np.ones(len(tokens.vocabulary), bool))

    dropped = pruning.list_dropped_words(applied_masks, vocabulary, counts)
    corpus = PreprocessedCorpus(tokens, preprocessing, dropped, word_forms, has_words)
    use_defaults = not options.keep_all and len(vocabulary) > pruning.MIN_PRUNED_WORD_COUNT
    return _prune_by_doc_count(corpus, options.min_doc_count, use_defaults)


def preprocess_counts(tokens: Tokens, options: PreprocessingOptions) -> PreprocessedCorpus:
    """Retain the spelling and order of counted words; drop some only if `options` ask for it."""
    if options.phrases or options.stem:
        raise InputError("Phrases and stemming need running text, but this file holds word counts")
    vocabulary, counts = tokens.vocabulary, count_tokens(tokens)
    # New text is tokenized as usual if that can produce every word of the vocabulary.
    tokenizer = Tokenizer("presegmented")
    encoded = tokenizer.tokenize_texts([" ".join(vocabulary)])
    if encoded.vocabulary[1:] != vocabulary or len(encoded.words) != len(vocabulary):
        tokenizer = Tokenizer("verbatim")
    use_rules = bool(options.languages) and not options.keep_all
    matches = pruning.match_stop_rules(vocabulary, options.languages) if use_rules else {}
    masks = pruning.select_rules(matches, vocabulary, counts)
    corpus = PreprocessedCorpus(
        tokens,
        Preprocessing(tokenizer, options.languages, tuple(masks)),
        {},
        {},
        tokens.lengths > 0,
    )
    use_defaults = use_rules and len(vocabulary) >= pruning.MIN_PRUNED_WORD_COUNT
    return _prune_by_doc_count(_drop_words(corpus, masks), options.min_doc_count, use_defaults)


def _sort_by_frequency(tokens: Tokens, is_retained: Mask) -> Tokens:
    counts = count_tokens(tokens) * is_retained
    return select_words(tokens, np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)])


def _prune_by_doc_count(
    corpus: PreprocessedCorpus, min_doc_count: int | None, use_defaults: bool
) -> PreprocessedCorpus:
    """Drop very common and rare words. A given `min_doc_count` applies without exception."""
    tokens, doc_count = corpus.tokens, int(corpus.has_words.sum())
    use_defaults = use_defaults and doc_count >= pruning.MIN_PRUNED_DOC_COUNT
    if not use_defaults and min_doc_count is None:
        return corpus
    doc_counts = np.bincount(tokens.counts().indices, minlength=len(tokens.vocabulary))
    threshold = min_doc_count or int(np.clip(doc_count // 200, 2, 5))
    matches = {pruning.TOO_COMMON: 2 * doc_counts > doc_count} if use_defaults else {}
    if min_doc_count is None:
        matches[pruning.TOO_RARE] = doc_counts < threshold
    masks = pruning.select_rules(matches, tokens.vocabulary, count_tokens(tokens))
    if min_doc_count is not None:
        is_too_common = masks.get(pruning.TOO_COMMON, np.False_)
        masks[pruning.TOO_RARE] = (doc_counts < threshold) & ~is_too_common
        if (masks[pruning.TOO_RARE] | is_too_common).all():
            raise InputError(
                f"No word is left in at least {threshold:,} of the {doc_count:,} documents; "
                "lower the minimum document count"
            )
    if pruning.TOO_RARE in masks:
        preprocessing = replace(corpus.preprocessing, min_doc_count=threshold)
        corpus = replace(corpus, preprocessing=preprocessing)
    return _drop_words(corpus, masks)


def _drop_words(corpus: PreprocessedCorpus, masks: dict[str, Mask]) -> PreprocessedCorpus:
    tokens = corpus.tokens
    dropped = pruning.list_dropped_words(masks, tokens.vocabulary, count_tokens(tokens))
    if not dropped:
        return corpus
    tokens = select_words(tokens, np.flatnonzero(~np.any([*masks.values()], axis=0)))
    word_forms = {w: corpus.word_forms[w] for w in tokens.vocabulary if w in corpus.word_forms}
    return replace(corpus, tokens=tokens, dropped=corpus.dropped | dropped, word_forms=word_forms)
