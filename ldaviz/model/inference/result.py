"""The result of a fit."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, cast, get_args

import numpy as np
lazy import pandas as pd

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.config import MAX_WORDS
from ldaviz.model.gibbs.chain import Chain
from ldaviz.model.inference.held_out import LikelihoodScore, held_out_score, infer_theta
from ldaviz.model.inference.inputs import CorpusLike, encode_documents
from ldaviz.model.inference.priors import PriorSource
from ldaviz.model.inference.theta_sampling import sample_phi, sample_theta
from ldaviz.model.inference.validation import (
    make_read_only,
    validate_assignments,
    validate_integer_array,
    validate_numeric_array,
    validate_option,
    validate_positive_prior,
    validate_tokens,
)
from ldaviz.model.tokens import Tokens, select_documents
from ldaviz.model.validation import normalize_weights, validate_integer, validate_shape

type InferenceMethod = Literal["gibbs", "variational"]

METHODS: tuple[InferenceMethod, ...] = get_args(InferenceMethod.__value__)

_SOURCE_DESCRIPTIONS = frozendict(
    given="was given",
    estimated="was estimated from the data",
    default="is a stated default, since the data gave no estimate",
    unknown="was saved without a record of its source",
)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Tokens):
    """K topics, with the D documents that they were fitted to. Its arrays are read-only.

    The constructor validates the fields against each other, so it can restore a saved fit.

    Attributes
    ----------
    phi : ndarray of shape (K, V)
        Each topic's distribution over words.
    theta : ndarray of shape (D, K)
        Each document's topic proportions. An empty document gets the prior mean.
    topics : ndarray of shape (N,)
        One posterior sample of every token's topic, in the order of `words`.
    alpha : ndarray of shape (K,)
    beta : float, or ndarray of shape (V,) or (K, V)
    sweeps : int
        The number of Gibbs sweeps or variational iterations.
    chain : Chain or None
        The Gibbs chain of `fit`. Further sweeps do not change the other fields.
    method : {"gibbs", "variational", "imported"}
    elbo_trace : ndarray of shape (sweeps,)
        The ELBO in nats after each variational iteration; empty for the other methods.
    alpha_source, beta_source : {"given", "estimated", "default", "unknown"}
        "default" marks a stated value, used because the data gave no estimate.
    """

    phi: Floats
    theta: Floats
    topics: Ints
    alpha: Floats
    beta: float | Floats
    sweeps: int = 0
    chain: Chain | None = None
    _: KW_ONLY
    method: InferenceMethod | Literal["imported"] = "gibbs"
    elbo_trace: Floats = field(default_factory=lambda: np.empty(0))
    alpha_source: PriorSource = "unknown"
    beta_source: PriorSource = "unknown"

    def __post_init__(self) -> None:
        word_count, phi = len(self.vocabulary), validate_numeric_array("phi", self.phi)
        words, lengths = validate_tokens(self.words, self.lengths, word_count)
        topic_count = len(np.atleast_1d(phi))
        validate_option("method", self.method, (*METHODS, "imported"))
        validate_option("alpha_source", self.alpha_source, tuple(_SOURCE_DESCRIPTIONS))
        validate_option("beta_source", self.beta_source, tuple(_SOURCE_DESCRIPTIONS))
        validate_positive_prior("beta", self.beta, (topic_count, word_count))
        beta = make_read_only(np.array(self.beta, np.float64))
        elbo_trace = validate_numeric_array("elbo_trace", self.elbo_trace).astype(np.float64)
        validated_fields = {
            "vocabulary": tuple(self.vocabulary),
            "words": words,
            "lengths": lengths,
            "phi": _validate_distributions("phi", phi, (topic_count, word_count)),
            "theta": _validate_distributions("theta", self.theta, (len(lengths), topic_count)),
            "topics": validate_assignments(self.topics, topic_count, len(words)),
            "alpha": validate_positive_prior("alpha", self.alpha, (topic_count,)),
            "beta": beta if beta.ndim else float(beta),
            "elbo_trace": make_read_only(elbo_trace),
        }
        for name, value in validated_fields.items():
            object.__setattr__(self, name, value)

    @property
    def topic_sizes(self) -> Floats:
        """Each topic's proportion of all tokens, (K,)."""
        if not len(self.words):
            return normalize_weights(self.alpha)
        return np.bincount(self.topics, minlength=len(self.phi)) / len(self.words)

    @property
    def theta_frame(self) -> pd.DataFrame:
        """θ with a column per topic, on the index of the Series or DataFrame that was fitted."""
        columns = pd.RangeIndex(len(self.phi), name="topic")
        return pd.DataFrame(self.theta, self.doc_index, columns)

    def describe_priors(self) -> str:
        """State each prior's value, and whether it is an estimate.

        Returns
        -------
        str
            For example "α = 0.1 was given. β = 0.05 was estimated from the data."
        """
        return (
            f"α = {_format_range(self.alpha)} {_SOURCE_DESCRIPTIONS[self.alpha_source]}. "
            f"β = {_format_range(self.beta)} {_SOURCE_DESCRIPTIONS[self.beta_source]}."
        )

    def top_word_numbers(self, n: int = 10, relevance: float = 1.0) -> Ints:
        """Return the vocabulary indices of `top_words`.

        Parameters
        ----------
        n : int, default 10
        relevance : float from 0 to 1, default 1

        Returns
        -------
        ndarray of shape (K, n)
            With fewer columns if the documents have fewer than `n` distinct words.
        """
        n = validate_integer("n", n, 1, MAX_WORDS)
        if not isinstance(relevance, int | float | np.number) or not 0 <= relevance <= 1:
            raise InputError(f"relevance must be a number from 0 to 1, not {relevance!r}")
        # A word that never occurs has only the prior's φ, and would have the highest lift.
        frequencies = np.bincount(self.words, minlength=len(self.vocabulary))
        observed = np.flatnonzero(frequencies)
        costs = self.phi[:, observed] / -(frequencies[observed] ** (1.0 - relevance))
        n = min(n, len(observed))
        top = np.sort(np.argpartition(costs, n - 1)[:, :n])
        order = np.argsort(np.take_along_axis(costs, top, 1), kind="stable")
        return observed[np.take_along_axis(top, order, 1)]

    def top_words(self, n: int = 10, relevance: float = 1.0) -> list[list[str]]:
        """Return each topic's top words by λ log φ + (1 − λ) log φ / p(word).

        Parameters
        ----------
        n : int, default 10
        relevance : float from 0 to 1, default 1
            λ (Sievert and Shirley 2014). 1 ranks by probability, and less favours words that other
            topics do not use.

        Returns
        -------
        list of K lists of n str
        """
        rows = self.top_word_numbers(n, relevance).tolist()
        return [[self.vocabulary[word] for word in row] for row in rows]

    def transform(self, new: CorpusLike) -> Floats:
        """Infer θ for new documents. A document's θ does not depend on the other documents.

        Parameters
        ----------
        new : list of str, or any form of `data` that `fit` takes
            Texts get the fit's own preprocessing. Words outside its vocabulary are ignored.

        Returns
        -------
        ndarray of shape (len(new), K)
        """
        return infer_theta(self.phi, self.alpha, self._encode_documents(new))

    def score(self, new: CorpusLike) -> float:
        """Return the held-out log-likelihood per token, by document completion.

        Parameters
        ----------
        new : as for `transform`

        Returns
        -------
        float
            In nats. Higher is better.
        """
        return self._score_documents(new).per_word

    def compute_perplexity(self, new: CorpusLike) -> float:
        """Return the held-out perplexity, exp(−score(new)).

        Parameters
        ----------
        new : as for `transform`

        Returns
        -------
        float
            Lower is better. Uniform topics over V words have perplexity V.
        """
        return self._score_documents(new).perplexity

    def sample_theta(
        self,
        docs: Iterable[int] | CorpusLike,
        sample_count: int = 200,
        seed: int = 0,
    ) -> Floats:
        """Draw θ from its posterior, by Gibbs sampling whatever the method of the fit.

        For a small corpus, the draws include the uncertainty of φ. Otherwise, and for an imported
        model, they are conditional on `phi`.

        Parameters
        ----------
        docs : sequence of int, or new documents as for `transform`
            Integers are indices of the fitted documents.
        sample_count : int, default 200
        seed : int, default 0

        Returns
        -------
        ndarray of shape (sample_count, len(docs), K)
        """
        if _is_index_sequence(docs):
            doc_ids = validate_integer_array("docs", np.array(docs), len(self.lengths) - 1)
            tokens = select_documents(self, doc_ids)
        else:
            tokens = self._encode_documents(cast(CorpusLike, docs))
        return sample_theta(self._phi_samples, self.alpha, tokens, sample_count, seed)

    @cached_property
    def _phi_samples(self) -> Floats:
        if self.method == "imported":
            return self.phi[None]
        return sample_phi(self, self.topics, self.phi, self.alpha, self.beta)

    def _encode_documents(self, new: CorpusLike) -> Tokens:
        return encode_documents(new, self.vocabulary, self.preprocessing)

    def _score_documents(self, new: CorpusLike) -> LikelihoodScore:
        tokens = self._encode_documents(new)
        if not len(tokens.words):
            raise InputError("the documents have no words of the fit's vocabulary to score")
        return held_out_score(self.phi, self.alpha, tokens)

    def __repr__(self) -> str:
        origin = {
            "gibbs": f"{self.sweeps:,} sweeps",
            "variational": f"{self.sweeps:,} variational iterations",
            "imported": "imported",
        }[self.method]
        defaults = "".join(
            f", default {symbol}"
            for symbol, source in (("α", self.alpha_source), ("β", self.beta_source))
            if source == "default"
        )
        return (
            f"Fit({len(self.phi):,} topics, {len(self.lengths):,} documents, "
            f"{len(self.vocabulary):,} words, {origin}{defaults})"
        )


def build_fit(tokens: Tokens, **estimates: Any) -> Fit:
    """Return a `Fit` of `tokens` that keeps their preprocessing and index."""
    return Fit(
        tokens.vocabulary,
        tokens.words,
        tokens.lengths,
        preprocessing=tokens.preprocessing,
        doc_index=tokens.doc_index,
        **estimates,
    )


def _is_index_sequence(docs: object) -> bool:
    if isinstance(docs, list | tuple | range):
        return all(isinstance(doc, int | np.integer) for doc in docs)
    return getattr(docs, "ndim", None) == 1 and np.asarray(docs).dtype.kind in "iu"


def _format_range(values: float | Floats) -> str:
    low, high = f"{np.min(values):.2g}", f"{np.max(values):.2g}"
    return low if low == high else f"{low} to {high}"


def _validate_distributions(name: str, rows: object, shape: tuple[int, int]) -> Floats:
    """Return a read-only view, since copying a large θ would cost more than all the checks."""
    array = validate_numeric_array(name, rows).astype(np.float64, copy=False)
    validate_shape(name, array, shape)
    if not (array.min(initial=0) >= 0 and np.allclose(array.sum(axis=1), 1, atol=1e-3)):
        raise InputError(f"{name} must hold probabilities, in rows that sum to 1")
    return make_read_only(array.view())
