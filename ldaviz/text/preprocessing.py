"""The record of a corpus's preprocessing, which applies the same steps to new text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple, Self, get_args

import numpy as np

from ldaviz.errors import InputError
from ldaviz.model.tokens import Tokens
from ldaviz.text.languages import LANGUAGES
from ldaviz.text.normalization import Spelling, is_emoji, normalize_token
from ldaviz.text.phrases import find_phrases, merge_phrases
from ldaviz.text.pruning import STOP_RULES, remap_tokens
from ldaviz.text.stemming import stem_words
from ldaviz.text.tokenizer import BOUNDARY, Segmentation, Tokenizer, detect_segmentation


class TokenSpan(NamedTuple):
    """A token of a text. It is unknown if `word_id` is -1 and it is not a stop word."""

    start: int
    end: int
    word: str  # as in the vocabulary, if it is there
    word_id: int  # -1 if the word is not in the vocabulary
    is_stop_word: bool


@dataclass(frozen=True)
class Preprocessing:
    """How the texts of a corpus became tokens.

    Attributes
    ----------
    tokenizer : Tokenizer
        The segmentation and spelling of words.
    languages : tuple of str
        The languages of the corpus, most used first. The first selects the stemmer.
    stop_rules : tuple of str
        The rules that were applied to single words, such as ``"common English words"``.
    phrases : tuple of str
        The pairs of words that became one token, most frequent first.
    stem : bool
        Whether words with the same stem were merged.
    min_doc_count : int
        Words in fewer documents than this were dropped.
    """

    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    languages: tuple[str, ...] = ()
    stop_rules: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    stem: bool = False
    min_doc_count: int = 1

    def encode_texts(self, texts: Iterable[object], vocabulary: Sequence[str]) -> Tokens:
        """Tokenize new texts. The result for a text does not depend on the other texts.

        Parameters
        ----------
        texts : iterable of str
            D texts. None and NaN are empty texts.
        vocabulary : sequence of str
            The V words to retain.

        Returns
        -------
        Tokens
            D documents over `vocabulary`.
        """
        tokens = self.tokenizer.tokenize_texts(
            validate_texts(texts), mark_boundaries=bool(self.phrases)
        )
        if self.phrases:
            tokens = merge_phrases(tokens, self.phrases)
        word_ids = self._look_up_words(tokens.vocabulary, vocabulary)
        return remap_tokens(tokens, tuple(vocabulary), np.array(word_ids))

    def find_spans(self, text: str, vocabulary: Sequence[str]) -> list[TokenSpan]:
        """Locate the tokens of a text.

        Parameters
        ----------
        text : str
        vocabulary : sequence of str

        Returns
        -------
        list of TokenSpan
            Every token in order. Those with a `word_id` are the tokens of `encode_texts`.
        """
        spans = list(self.tokenizer.find_tokens(text))
        if self.phrases:
            self._merge_phrase_spans(spans)
        words = list({word for _, _, word in spans} - {BOUNDARY})
        stop_words = self._find_stop_words(words)
        details = {
            word: (vocabulary[word_id], word_id, False)
            if word_id >= 0
            else (word, word_id, word in stop_words)
            for word, word_id in zip(words, self._look_up_words(words, vocabulary), strict=True)
        }
        return [TokenSpan(start, end, *details[word]) for start, end, word in spans if word]

    def get_word_key(self, word: str) -> str:
        """Return the key under which a typed word matches a word of the vocabulary."""
        return self.get_word_keys([word])[0]

    def get_word_keys(self, words: Iterable[str]) -> list[str]:
        """Return each word normalized and stemmed, with a space for an underscore."""
        spelling = self.tokenizer.spelling
        keys = [normalize_token(word.strip(), spelling).replace("_", " ") for word in words]
        return stem_words(keys, self.languages[0]) if self.stem else keys

    def to_dict(self) -> dict[str, object]:
        """Return the record as JSON values."""
        return {
            "segmentation": self.tokenizer.segmentation,
            "spelling": self.tokenizer.spelling,
            "languages": list(self.languages),
            "stop_rules": list(self.stop_rules),
            "phrases": list(self.phrases),
            "stem": self.stem,
            "min_doc_count": self.min_doc_count,
        }

    @classmethod
    def from_dict(cls, values: object) -> Self:
        """Return the record that `to_dict` gave `values` for, or raise InputError."""
        match values:
            case {
                "segmentation": segmentation,
                "spelling": spelling,
                "languages": list(languages),
                "stop_rules": list(stop_rules),
                "phrases": list(phrases),
                "stem": bool(stem),
                "min_doc_count": int(min_doc_count),
            }:
                pass
            case _:
                raise InputError("preprocessing has a missing field or one of the wrong type")
        is_valid = {
            "segmentation": segmentation in get_args(Segmentation.__value__),
            "spelling": spelling in get_args(Spelling.__value__),
            "languages": all(map(LANGUAGES.__contains__, languages)) and (languages or not stem),
            "stop_rules": all(isinstance(rule, str) and rule in STOP_RULES for rule in stop_rules),
            "phrases": all(isinstance(item, str) and len(item.split()) == 2 for item in phrases),
            "min_doc_count": min_doc_count >= 1,
        }
        if invalid := [name for name in is_valid if not is_valid[name]]:
            raise InputError(f"preprocessing has an invalid value for {invalid[0]}")
        tokenizer = Tokenizer(segmentation, spelling)
        return cls(
            tokenizer, tuple(languages), tuple(stop_rules), tuple(phrases), stem, min_doc_count
        )

    @classmethod
    def from_version_1(cls, texts: Sequence[str], unit: str, reasons: Iterable[str] = ()) -> Self:
        """Return the record of a version 1 saved fit, given the `reasons` of its dropped words."""
        segmentation = "verbatim" if unit == "counts" else detect_segmentation(texts)
        stop_rules = tuple(reason for reason in reasons if reason in STOP_RULES)
        return cls(Tokenizer(segmentation, "version_1"), stop_rules=stop_rules)

    def _look_up_words(self, words: Sequence[str], vocabulary: Sequence[str]) -> list[int]:
        """Return the index in `vocabulary` of each word or of one with its stem, or -1."""
        word_ids = {word: word_id for word_id, word in enumerate(vocabulary)}
        if self.stem:
            language = self.languages[0]
            stem_ids = {stem: i for i, stem in enumerate(stem_words(vocabulary, language))}
            forms = list(set(words) - word_ids.keys() - self._find_stop_words(words))
            for form, stem in zip(forms, stem_words(forms, language), strict=True):
                word_ids[form] = stem_ids.get(stem, -1)
        word_ids[BOUNDARY] = -1
        return [word_ids.get(word, -1) for word in words]

    def _find_stop_words(self, words: Iterable[str]) -> set[str]:
        """Return the `words` that match a stop rule, which phrases and emoji never do."""
        candidates = [word for word in words if " " not in word and not is_emoji(word)]
        matches = (compress(candidates, STOP_RULES[rule](candidates)) for rule in self.stop_rules)
        return set().union(*matches)

    def _merge_phrase_spans(self, spans: list[tuple[int, int, str]]) -> None:
        """Extend the first span of each phrase over the second, which becomes a boundary."""
        word_ids: dict[str, int] = {}
        words = np.array([word_ids.setdefault(word, len(word_ids)) for _, _, word in spans], int)
        tokens = Tokens(tuple(word_ids), words, np.array([len(words)]))
        for position, phrase_id in zip(*find_phrases(tokens, self.phrases), strict=True):
            start, end = spans[position][0], spans[position + 1][1]
            spans[position] = (start, end, self.phrases[phrase_id])
            spans[position + 1] = (end, end, BOUNDARY)


def validate_texts(items: Iterable[object]) -> list[str]:
    """Return `items` as strings, with "" for None and for the missing values of pandas."""
    texts = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, str) and str(item) not in ("None", "nan", "<NA>"):
            raise InputError(f"Item {number:,} of the list is {type(item).__name__}, not a string")
        texts.append(item if isinstance(item, str) else "")
    return texts
