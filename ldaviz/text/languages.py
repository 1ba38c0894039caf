"""The stop words of each language, and language detection based on them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import regex
import stopwordsiso
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats
from ldaviz.model.tokens import Tokens
from ldaviz.text.normalization import normalize_token

ENGLISH, OTHER = "English", "other"

_RESOURCES = files("ldaviz.text")
_CONFIG = tomllib.loads(_RESOURCES.joinpath("languages.toml").read_text("utf-8"))
LANGUAGE_CODES: dict[str, str] = {ENGLISH: "en", **_CONFIG["codes"]}
LANGUAGES = (*LANGUAGE_CODES, OTHER)

# The main language needs this proportion of the tokens, from this many of its stop words.
_MIN_TOKEN_PROPORTION, _MIN_STOP_WORD_COUNT = 0.08, 3
# A further language must dominate this proportion of the sampled passages.
_MIN_PASSAGE_PROPORTION = 0.05
_MAX_LANGUAGE_COUNT = 5
_SAMPLE_WORD_COUNT, _PASSAGE_COUNT, _PASSAGE_RADIUS = 1000, 400, 25

# ICU splits Japanese verb endings into fragments that no list contains: ま, した, んで.
_JAPANESE_ENDING = regex.compile(r"\p{Hiragana}{1,2}|[っん]\p{Hiragana}+")
# Stop lists and writers disagree on Greek accents, the Arabic hamza and the Russian ё.
_UNRELIABLE_MARKS = regex.compile(r"(?<=[\p{Greek}\p{Arabic}е])\p{M}+")


def parse_languages(names: str | Iterable[str]) -> tuple[str, ...]:
    """Return members of `LANGUAGES` for names or two-letter codes, such as "German and fr"."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = re.split(r",| and ", str(names))
    by_name = {name.lower(): name for name in LANGUAGES}
    by_name |= {code: name for name, code in LANGUAGE_CODES.items()}
    try:
        return tuple(dict.fromkeys(by_name[str(name).strip().lower()] for name in names))
    except KeyError as error:
        raise InputError(f"language must be one of {', '.join(LANGUAGES)}; not {error}") from None


def match_stop_words(words: Iterable[str], language: str) -> list[bool]:
    """Return whether each normalized word is a stop word of `language`."""
    keys = _load_stop_keys(language)
    if language == "Japanese":
        return [word in keys or bool(_JAPANESE_ENDING.fullmatch(word)) for word in words]
    return list(map(keys.__contains__, words if language == ENGLISH else map(_to_stop_key, words)))


def detect_languages(tokens: Tokens) -> tuple[str, ...]:
    """Return the languages of `tokens`, most used first, or `(OTHER,)`."""
    counts = np.bincount(tokens.words)
    word_ids = np.argsort(-counts, kind="stable")[: min(_SAMPLE_WORD_COUNT, (counts > 0).sum())]
    words = [tokens.vocabulary[word_id] for word_id in word_ids]
    is_listed = _build_membership(words)
    # Many lists contain the whole alphabet and the digits, which identify no language.
    is_informative = np.array(
        [not word.isascii() or (len(word) > 1 and word[0].isalpha()) for word in words]
    )
    membership = is_listed & is_informative[:, None]
    proportions = counts[word_ids] / counts.sum()

    # English stop words are always dropped, so any other language takes precedence.
    is_foreign = membership & ~membership[:, :1]
    evidence = is_foreign.sum(axis=0) + (is_listed & ~membership).any(axis=0)
    scores = (proportions[:, None] * is_foreign).sum(axis=0) * (evidence >= _MIN_STOP_WORD_COUNT)
    if scores.max() >= _MIN_TOKEN_PROPORTION:
        detected = [int(scores.argmax())]
    elif proportions @ membership[:, 0] >= _MIN_TOKEN_PROPORTION * proportions.sum():
        detected = [0]
    else:
        return (OTHER,)

    passages = _sample_passages(tokens, word_ids)
    while len(detected) < _MAX_LANGUAGE_COUNT:
        scores = _score_further_languages(passages, membership, detected)
        if not scores.any():
            break
        detected.append(int(scores.argmax()))
    detected.sort(key=lambda index: -proportions @ membership[:, index])
    return tuple(LANGUAGES[index] for index in detected)


def _build_membership(words: Sequence[str]) -> NDArray[np.bool_]:
    """Return whether each word is on each language's list, (words, languages)."""
    rows = {_to_stop_key(word): row for row, word in enumerate(words)}
    rows |= {word: row for row, word in enumerate(words)}
    membership = np.zeros((len(words), len(LANGUAGE_CODES)), bool)
    for column, language in enumerate(LANGUAGE_CODES):
        listed = _load_stop_list(language)
        membership[[rows[word] for word in listed.intersection(rows)], column] = True
    return membership


def _sample_passages(tokens: Tokens, word_ids: NDArray[np.intp]) -> csr_array[np.float64]:
    """Return the proportions of `word_ids` in evenly spaced passages, (passages, words)."""
    centers = np.unique(np.linspace(0, len(tokens.words) - 1, _PASSAGE_COUNT, dtype=int))
    docs = np.searchsorted(tokens.offsets, centers, side="right")[:, None] - 1
    positions = centers[:, None] + np.arange(-_PASSAGE_RADIUS, _PASSAGE_RADIUS)
    is_in_doc = (positions >= tokens.offsets[docs]) & (positions < tokens.offsets[docs + 1])
    rows, words = np.nonzero(is_in_doc)[0], tokens.words[positions[is_in_doc]]
    weights = 1 / is_in_doc.sum(axis=1)[rows]
    return csr_array((weights, (rows, words)), (len(centers), len(tokens.vocabulary)))[:, word_ids]


def _score_further_languages(
    passages: csr_array[np.float64], membership: NDArray[np.bool_], detected: list[int]
) -> Floats:
    """Score each language on the passages where its stop words outnumber those of `detected`."""
    is_explained = membership[:, detected].any(axis=1, keepdims=True)
    is_new = membership & ~is_explained
    coverage = passages @ membership
    dominates = (
        (coverage > passages @ is_explained)
        & (passages @ is_new >= 2 * _MIN_TOKEN_PROPORTION)
        & (passages.sign() @ is_new >= 2)
    )
    new_word_counts = (is_new & (passages.T @ dominates > 0)).sum(axis=0)
    is_present = dominates.mean(axis=0) >= _MIN_PASSAGE_PROPORTION
    is_present &= new_word_counts > _MIN_STOP_WORD_COUNT
    return np.asarray((coverage * dominates).sum(axis=0) * is_present)


@cache
def _load_stop_list(language: str) -> frozenset[str]:
    """Return the list as it is spelled, with the added words and before any is removed."""
    if language == ENGLISH:
        # The English list of stopwordsiso contains words such as world, state and research.
        return frozenset(_RESOURCES.joinpath("stop_words.txt").read_text("utf-8").split())
    if language == OTHER:
        return frozenset()
    added = _CONFIG["added"].get(language, "").split()
    return frozenset([*stopwordsiso.stopwords(LANGUAGE_CODES[language]), *added])


@cache
def _load_stop_keys(language: str) -> frozenset[str]:
    keys = frozenset(_to_stop_key(normalize_token(word)) for word in _load_stop_list(language))
    return keys.difference(map(_to_stop_key, _CONFIG["removed"].get(language, "").split()))


def _to_stop_key(word: str) -> str:
    """Return the form under which a normalized word is looked up in a stop list."""
    if word.isascii():
        return word
    unmarked = _UNRELIABLE_MARKS.sub("", unicodedata.normalize("NFD", word))
    # The Greek list spells δ as the increment sign ∆, and ends some words in σ.
    return unicodedata.normalize("NFC", unmarked).replace("∆", "δ").replace("ς", "σ")
