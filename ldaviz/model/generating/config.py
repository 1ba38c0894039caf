"""The validated arguments of `generate`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

from numpy.typing import ArrayLike

from ldaviz.errors import InputError
from ldaviz.model import validation
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.vocabulary import build_default_vocabulary

MAX_DOCS = 10**10
MAX_TOPICS = 10_000
MAX_WORDS = 2_000_000
MAX_PHI_ENTRIES = 50_000_000
MAX_LENGTH = 20_000_000
DEFAULT_TOPICS, DEFAULT_WORDS = 3, 12


class GenerationArguments(TypedDict, total=False):
    """The keyword arguments of `generate` and `build_config`."""

    n_docs: int
    n_topics: int
    vocabulary: int | Sequence[str]
    alpha: ArrayLike
    beta: ArrayLike
    xi: float
    seed: int
    phi: Floats
    theta: Floats
    length: int
    one_topic: bool


@dataclass(frozen=True, eq=False)
class GenerationConfig:
    """Exactly one of each pair is set: phi or beta, theta or alpha, length or xi."""

    n_docs: int
    n_topics: int
    vocabulary: tuple[str, ...]
    seed: int
    phi: Floats | None  # (K, V)
    beta: Floats | None  # (K, V)
    theta: Floats | None  # (K,)
    alpha: Floats | None  # (K,)
    length: int | None
    xi: float | None
    one_topic: bool  # a document draws one z, for all of its words

    @property
    def fixed_variables(self) -> set[str]:
        """Which of phi, theta and lengths are given instead of sampled."""
        given = {"phi": self.phi, "theta": self.theta, "lengths": self.length}
        return {name for name, value in given.items() if value is not None}

    @property
    def mean_length(self) -> float:
        return self.xi or self.length or 0


def build_config(
    n_docs: int = 100,
    n_topics: int | None = None,
    vocabulary: int | Sequence[str] | None = None,
    alpha: ArrayLike = 0.5,
    beta: ArrayLike = 0.5,
    xi: float = 20,
    seed: int = 0,
    *,
    phi: ArrayLike | None = None,
    theta: ArrayLike | None = None,
    length: int | None = None,
    one_topic: bool = False,
) -> GenerationConfig:
    """Validate the arguments of `generate`, and infer missing sizes from the arrays."""
    alpha, beta = (
        validation.validate_weights("alpha", alpha),
        validation.validate_weights("beta", beta),
    )
    phi = None if phi is None else validation.validate_weights("phi", phi)
    theta = None if theta is None else validation.validate_weights("theta", theta)
    word_weights = beta if phi is None else phi
    topic_weights = alpha if theta is None else theta
    if n_topics is None:
        n_topics = _infer_topic_count(word_weights, topic_weights)
    if vocabulary is None:
        vocabulary = word_weights.shape[-1] if word_weights.ndim else DEFAULT_WORDS
    k = validation.validate_integer("n_topics", n_topics, 1, MAX_TOPICS)
    words = _resolve_vocabulary(vocabulary, k)
    shape = (k, len(words))
    xi = validation.validate_positive_number("xi", xi, MAX_LENGTH)
    return GenerationConfig(
        n_docs=validation.validate_integer("n_docs", n_docs, 1, MAX_DOCS),
        n_topics=k,
        vocabulary=words,
        seed=validation.validate_integer("seed", seed, 0, validation.MAX_SEED),
        phi=None
        if phi is None
        else validation.normalize_weights(validation.validate_shape("phi", phi, shape)),
        beta=validation.validate_prior("beta", beta, shape) if phi is None else None,
        theta=None
        if theta is None
        else validation.normalize_weights(validation.validate_shape("theta", theta, (k,))),
        alpha=validation.validate_prior("alpha", alpha, (k,)) if theta is None else None,
        length=None
        if length is None
        else validation.validate_integer("length", length, 0, MAX_LENGTH),
        xi=xi if length is None else None,
        one_topic=validation.validate_boolean("one_topic", one_topic),
    )


def _infer_topic_count(word_weights: Floats, topic_weights: Floats) -> int:
    if word_weights.ndim > 1:
        return len(word_weights)
    return len(topic_weights) if topic_weights.ndim else DEFAULT_TOPICS


def _resolve_vocabulary(vocabulary: int | Iterable[str], n_topics: int) -> tuple[str, ...]:
    def validate_size(size: object) -> int:
        size = validation.validate_integer("vocabulary's size", size, 1, MAX_WORDS)
        validation.check_size_limit(
            "n_topics × vocabulary", "entries of φ", MAX_PHI_ENTRIES, n_topics, size
        )
        return size

    if isinstance(vocabulary, str | set | frozenset | Mapping):
        raise InputError(
            "vocabulary must be a size or a list of words, in the order of φ's columns"
        )
    if not isinstance(vocabulary, Iterable):
        return build_default_vocabulary(validate_size(vocabulary))
    words = tuple(vocabulary)
    validate_size(len(words))
    if not all(isinstance(word, str) and word for word in words):
        raise InputError("vocabulary must hold words, each a string that is not empty")
    if len(set(words)) < len(words):
        raise InputError(f"vocabulary repeats {Counter(words).most_common(1)[0][0]!r}")
    return tuple(map(str, words))
