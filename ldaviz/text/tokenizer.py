"""Tokenization: one text into spans, or a whole corpus into word ids."""

import re
import struct
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Literal

import numpy as np
import regex
from icu4py.breakers import WordBreaker

from ldaviz.model.tokens import Tokens
from ldaviz.text.chunks import BLOCK, encode_texts
from ldaviz.text.markup import join_hyphenated_words, mask_colour_codes, mask_links, mask_tags
from ldaviz.text.normalization import (
    EMOJI,
    KEYCAP,
    PICTOGRAPH,
    Spelling,
    is_emoji,
    normalize_token,
)

# "dictionary" splits unspaced scripts with ICU, and "presegmented" trusts their spaces.
# "verbatim" splits at whitespace alone and keeps the spelling, for words that were counted already.
type Segmentation = Literal["dictionary", "presegmented", "verbatim"]

# The pseudo-word for punctuation and the end of a document, which no phrase may span.
BOUNDARY, BOUNDARY_ID = "", 0
# Holds a verbatim word such as “New York” together in a text.
NO_BREAK_SPACE = "\u00a0"

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{Nl}]]"
_MARK = r"[\p{M}--[\uFE0E\uFE0F\u20E3]]"
_RUN = rf"{_UNSPACED}[{_UNSPACED}{_MARK}ー]{{0,5000}}"
# A run of katakana is one loanword, which ICU would split into syllables if it is unknown.
_KATAKANA, _KANA_MARKS = r"[\p{Katakana}&&\p{L}]", "ーｰﾞﾟ"
_LOANWORD = rf"{_KATAKANA}[{_KATAKANA}{_MARK}{_KANA_MARKS}]*+"

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{PICTOGRAPH}{_UNSPACED}{_KATAKANA}{_KANA_MARKS}]]"
_LETTERS = rf"{_LETTER}[{_LETTER}{_MARK}]*"
_JOINER = rf"(?:[-_'’\u2010\u2011\u00AD\u200C\u200D]{_MARK}*+|(?<=\d)[.,](?=\d)|(?<=[lL])·(?=[lL]))"
_WORD = rf"{_LETTERS}(?:{_JOINER}{_LETTERS}){{0,100}}(?!(?<=[0-9]){KEYCAP})"
# The French, Italian or Catalan word before the apostrophe of l'école or dell'arte.
_ELIDED = (
    r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|que|su)ll|un|quest)"
    r"(?=['’]\p{M}*+(?i:[aehiouyàâèéêëíîïòóôœúù]))"
)
_TOKEN = regex.compile(rf"{EMOJI}|{_ELIDED}|{_WORD}|{_RUN}|{_LOANWORD}", regex.V1)
_UNSPACED_RUN = regex.compile(_RUN, regex.V1)
# Emoji that never combine with another, so that each code point is a token.
_SIMPLE_EMOJI = regex.compile(
    r"[\p{Emoji_Presentation}--[\p{Regional_Indicator}\p{Emoji_Modifier}]]++", regex.V1
)
_VERBATIM_WORD = re.compile(r"[^ \t\r\n]+")
_ASCII_WORD = re.compile(r"[A-Za-z][^\s,;]*")
_ASCII_PUNCTUATION = '.,;:!?"()'
_MAX_CACHED_CHUNKS = 200_000
_pack_word_id = struct.Struct("i").pack


@dataclass(frozen=True)
class Tokenizer:
    """Splits text at whitespace into chunks, and each chunk into normalized words."""

    segmentation: Segmentation = "dictionary"
    spelling: Spelling = "standard"

    def find_tokens(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Yield the start, end and word of each token in `text`, and of each `BOUNDARY`."""
        if self.segmentation == "verbatim":
            for match in _VERBATIM_WORD.finditer(text):
                yield match.start(), match.end(), match[0].replace(NO_BREAK_SPACE, " ")
            return
        for block in BLOCK.finditer(self._clean_text(text)):
            for chunk in re.finditer(r"\S+", block[0]):
                offset = block.start() + chunk.start()
                for start, end, word in self._scan_chunk(chunk[0]):
                    yield offset + start, offset + end, word

    def tokenize_texts(
        self,
        texts: Iterable[str],
        *,
        mark_boundaries: bool = False,
        check_size: Callable[[int, int], None] = lambda token_count, word_count: None,
    ) -> Tokens:
        """Return the tokens of `texts`, over a vocabulary that starts with `BOUNDARY`.

        With `mark_boundaries`, punctuation and the end of each text give a boundary token.
        `check_size` is called with the numbers of tokens and of distinct words so far.
        """
        word_ids = {BOUNDARY: BOUNDARY_ID}
        has_ascii_shortcut = self.spelling != "turkish" and not mark_boundaries

        def encode_word(word: str) -> int:
            return word_ids.setdefault(word, len(word_ids))

        @cache
        def encode_token(token: str) -> int:
            return encode_word(normalize_token(token, self.spelling))

        # Most chunks repeat, and a lookup is far faster than the regular expression.
        @cache
        def encode_chunk(chunk: str) -> bytes:
            word = chunk.strip(_ASCII_PUNCTUATION)
            if has_ascii_shortcut and word.isascii() and word.isalnum():
                return _pack_word_id(word_ids.setdefault(word.lower(), len(word_ids)))
            ids: list[int] = []
            for part in chunk.split():  # at the whitespace outside ASCII
                if mark_boundaries:
                    ids += [encode_word(word) for _, _, word in self._scan_chunk(part)]
                else:
                    ids += map(encode_token, self._split_chunk(mask_links(part)))
            return array("i", ids).tobytes()

        def encode_verbatim(text: str) -> tuple[list[int], list[int]]:
            ids = [encode_word(word) for _, _, word in self.find_tokens(text)]
            return ids, [len(ids)]

        batches = (
            map(encode_verbatim, texts)
            if self.segmentation == "verbatim"
            else encode_texts(map(self._clean_text, texts), encode_chunk)
        )
        words, ends = array("i"), array("q")
        for batch_words, batch_ends in batches:
            ends.frombytes((np.asarray(batch_ends, np.int64) + len(words)).tobytes())
            words.frombytes(np.asarray(batch_words, np.int32).tobytes())
            check_size(len(words), len(word_ids) - 1)
            if encode_chunk.cache_info().currsize > _MAX_CACHED_CHUNKS:
                encode_chunk.cache_clear()
        vocabulary, lengths = tuple(word_ids), np.diff(np.asarray(ends), prepend=0)
        if mark_boundaries:
            return Tokens(vocabulary, np.insert(words, ends, BOUNDARY_ID), lengths + 1)
        return Tokens(vocabulary, np.asarray(words), lengths)

    def _clean_text(self, text: str) -> str:
        if self.spelling == "version_1":
            return mask_tags(text).replace("·", "!")  # version 1 split words at a middle dot
        return join_hyphenated_words(mask_colour_codes(mask_tags(text)))

    def _scan_chunk(self, chunk: str) -> Iterator[tuple[int, int, str]]:
        masked, end = mask_links(chunk), 0
        for token in self._split_chunk(masked):
            start = masked.index(token, end)
            if start > end:
                yield end, start, BOUNDARY
            end = start + len(token)
            yield start, end, normalize_token(token, self.spelling)
        if end < len(chunk):
            yield end, len(chunk), BOUNDARY

    def _split_chunk(self, chunk: str) -> Iterable[str]:
        """Return the tokens of `chunk` as they are written."""
        if _SIMPLE_EMOJI.fullmatch(chunk):
            return chunk
        tokens: list[str] = _TOKEN.findall(chunk)
        if self.segmentation != "dictionary" or chunk.isascii() or not _UNSPACED_RUN.search(chunk):
            return tokens
        return chain.from_iterable(map(_split_unspaced_run, tokens))


def detect_segmentation(texts: Sequence[str]) -> Segmentation:
    """Return "presegmented" if the spaces in Chinese, Japanese or Thai mostly delimit words."""
    sample = "\n".join(text[:200] for text in texts[:: 1 + len(texts) // 200])
    runs = [] if sample.isascii() else _UNSPACED_RUN.findall(sample)
    spaced_count = sum(f"{run} " in sample for run in runs[:100])
    word_count = sum(len(_split_unspaced_run(run)) for run in runs)
    is_presegmented = 2 * spaced_count >= len(runs[:100]) and word_count < 1.5 * len(runs)
    return "presegmented" if is_presegmented else "dictionary"


def count_words(text: str) -> int:
    """Estimate the number of words in the first 2,000 characters, excluding numbers."""
    text = text[:2000]
    if text.isascii():
        return len(_ASCII_WORD.findall(text))
    tokens = Tokenizer()._split_chunk(mask_links(text))
    return sum(any(map(str.isalpha, token)) or is_emoji(token) for token in tokens)


def _split_unspaced_run(token: str) -> list[str]:
    if not _UNSPACED_RUN.match(token) or is_emoji(token):
        return [token]
    return list(WordBreaker(token, ""))
