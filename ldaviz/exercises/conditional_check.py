"""Check a student's full conditional against the exact one, and name the likely mistake."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats, Ints

_TOLERANCE = 1e-5  # allows float32 arithmetic
_MAX_EXHAUSTIVE_TOKENS = 3
_RANDOM_CASE_COUNT = 100
_MAX_COMBINED_MISTAKES = 3
_MISTAKES = frozendict(
    {
        "token": "the token is not removed from the counts before its topic is resampled",
        "token_in_n_dk": "the token is not removed from the document–topic count n_dk",
        "token_in_n_kw": "the token is not removed from the topic–word count n_kw",
        "token_in_n_k": "the token is not removed from the topic total n_k",
        "k_beta": "the denominator has Kβ (n_topics * beta) where Vβ (n_words * beta) belongs",
        "one_beta": "the denominator has β where Vβ (n_words * beta) belongs",
        "no_denominator": "the denominator n_k + Vβ is missing",
        "swapped": "α and β are swapped",
    }
)
_UNNORMALIZED = "the result is not normalized to sum to 1"


class ConditionalCase(NamedTuple):
    """The arguments of one call, in order."""

    words: Ints
    docs: Ints
    topics: Ints
    token: int
    n_topics: int
    n_words: int
    alpha: float
    beta: float


@dataclass(frozen=True)
class ConditionalReport:
    """The result of `check_gibbs_conditional`.

    Attributes
    ----------
    passed : bool
    message : str
        The likely mistakes and the smallest failing case, or the number of cases that passed.
    case : tuple or None
        The arguments of that case, for `function(*report.case)`.
    """

    passed: bool
    message: str
    case: ConditionalCase | None = None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


def check_gibbs_conditional(function: Callable[..., ArrayLike]) -> ConditionalReport:
    """Check an implementation of the full conditional of collapsed Gibbs sampling.

    Parameters
    ----------
    function : callable
        ``function(words, docs, topics, token, n_topics, n_words, alpha, beta)`` returns
        p(z[token] = k | the other z, w), of shape (n_topics,). `words`, `docs` and `topics` are
        integer arrays of shape (N,), with one id per token, and `topics` includes the current
        topic of `token`. `alpha` and `beta` are floats.

    Returns
    -------
    ConditionalReport
        `passed`, and a `message` that names the likely mistakes and the smallest failing case.
    """
    if not callable(function):
        raise InputError(f"function must be callable, not {type(function).__name__}")
    results: list[tuple[ConditionalCase, Floats]] = []
    error_report = None
    for case in _iter_cases():
        try:
            results.append((case, _call_function(function, case)))
        except Exception as error:  # any exception of the student's code is a finding
            error_report = _report_failure(case, f"{type(error).__name__}: {error}")
            break
    for case, actual in results:
        expected = _compute_conditional(case)
        if not _is_close(actual, expected):
            comparison = f"expected {_format_row(expected)}, got {_format_row(actual)}"
            return _report_failure(case, comparison, _diagnose_mistakes(results))
    if error_report is not None:
        return error_report
    return ConditionalReport(True, f"The conditional is correct on all {len(results)} cases.")


def _iter_cases() -> Iterator[ConditionalCase]:
    """Yield cases by increasing size: exhaustively for a few tokens, and then at random."""
    for size in range(1, _MAX_EXHAUSTIVE_TOKENS + 1):
        # Token 0 has word, document and topic 0. Each other token shares each of them or not.
        for others in product(product(range(2), repeat=3), repeat=size - 1):
            words, docs, topics = np.array([(0, 0, 0), *others]).T
            if (np.diff(docs) >= 0).all():
                yield ConditionalCase(words, docs, topics, 0, 2, 3, 0.5, 0.1)
    rng = np.random.default_rng(0)
    for size in np.sort(rng.integers(4, 60, _RANDOM_CASE_COUNT)).tolist():
        topic_count, word_count, doc_count = rng.integers([2, 2, 1], [7, 12, 6]).tolist()
        words, topics = rng.integers(word_count, size=size), rng.integers(topic_count, size=size)
        docs = np.unique(np.sort(rng.integers(doc_count, size=size)), return_inverse=True)[1]
        alpha, beta = rng.choice([0.01, 0.1, 0.5, 1.0, 3.0], 2, replace=False).tolist()
        token = int(rng.integers(size))
        yield ConditionalCase(words, docs, topics, token, topic_count, word_count, alpha, beta)


def _call_function(function: Callable[..., ArrayLike], case: ConditionalCase) -> Floats:
    copies = [array.copy() for array in (case.words, case.docs, case.topics)]
    returned = function(*copies, *case[3:])
    actual = np.array(returned, dtype=np.float64)
    if actual.shape != (case.n_topics,):
        raise InputError(f"expected {case.n_topics} probabilities, got {returned!r}")
    return actual


def _compute_conditional(case: ConditionalCase, mistakes: tuple[str, ...] = ()) -> Floats:
    """Return the full conditional, as an implementation with the keys `mistakes` computes it."""

    def count_topics(mask: ArrayLike, count_name: str) -> Ints:
        includes_token = "token" in mistakes or f"token_in_{count_name}" in mistakes
        is_counted = includes_token | (np.arange(len(case.words)) != case.token)
        return np.bincount(case.topics[is_counted & np.asarray(mask)], minlength=case.n_topics)

    alpha, beta = (case.beta, case.alpha) if "swapped" in mistakes else (case.alpha, case.beta)
    n_dk = count_topics(case.docs == case.docs[case.token], "n_dk")
    n_kw = count_topics(case.words == case.words[case.token], "n_kw")
    weights = (n_dk + alpha) * (n_kw + beta)
    if "no_denominator" not in mistakes:
        factor = case.n_topics if "k_beta" in mistakes else case.n_words
        weights /= count_topics(True, "n_k") + beta * (1 if "one_beta" in mistakes else factor)
    return np.asarray(weights / weights.sum())


def _diagnose_mistakes(results: list[tuple[ConditionalCase, Floats]]) -> list[str]:
    """Return the smallest set of known mistakes that reproduces every result, if there is one."""
    is_normalized = all(_is_close(actual.sum(), 1) for _, actual in results)
    normalization = [] if is_normalized else [_UNNORMALIZED]
    with np.errstate(divide="ignore", invalid="ignore"):
        normalized = [(case, actual / actual.sum()) for case, actual in results]
    for count in range(_MAX_COMBINED_MISTAKES + 1):
        for mistakes in combinations(_MISTAKES, count):
            if all(
                _is_close(row, _compute_conditional(case, mistakes)) for case, row in normalized
            ):
                return [*map(_MISTAKES.__getitem__, mistakes), *normalization]
    return [*normalization, "the formula differs from (n_dk + α)(n_kw + β) / (n_k + Vβ)"]


def _report_failure(
    case: ConditionalCase, outcome: str, mistakes: list[str] | None = None
) -> ConditionalReport:
    arguments = ", ".join(
        f"{name}={np.asarray(value).tolist()}" for name, value in case._asdict().items()
    )
    summary = f"Likely cause: {'; '.join(mistakes)}." if mistakes else "The call failed."
    return ConditionalReport(
        False, f"{summary}\nSmallest failing case: {arguments}\n{outcome}", case
    )


def _is_close(actual: ArrayLike, expected: ArrayLike) -> bool:
    return np.allclose(actual, expected, rtol=_TOLERANCE, atol=_TOLERANCE / 100)


def _format_row(values: Floats) -> str:
    return "[" + ", ".join(f"{value:.6g}" for value in values) + "]"
