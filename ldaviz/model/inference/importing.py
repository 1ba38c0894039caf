"""Conversion of other libraries' topic models to a `Fit`, without importing those libraries."""

from collections import Counter
from copy import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats
from ldaviz.model.inference.held_out import infer_theta
from ldaviz.model.inference.inputs import (
    CorpusLike,
    VocabularyLike,
    align_to_vocabulary,
    convert_to_tokens,
    convert_vocabulary,
    is_data_frame,
)
from ldaviz.model.inference.priors import DEFAULT_ALPHA, DEFAULT_BETA
from ldaviz.model.inference.result import Fit, build_fit
from ldaviz.model.inference.theta_sampling import MIN_WORD_WEIGHT, sample_assignments
from ldaviz.model.inference.validation import (
    MIN_PRIOR,
    validate_tokens,
    validate_topic_count,
    validate_topic_matrix,
)
from ldaviz.model.tokens import Tokens
from ldaviz.model.validation import normalize_weights


class _ForeignModel(NamedTuple):
    phi: ArrayLike
    words: VocabularyLike | None = None  # of the columns of φ, if the model stores them
    alpha: ArrayLike | None = None
    beta: ArrayLike | None = None


def import_model(model: object, data: CorpusLike, vocabulary: VocabularyLike | None = None) -> Fit:
    """Convert a topic model of another library to a `Fit`.

    φ and the priors are the model's. θ is inferred from `data` as in `Fit.transform`, so scores are
    comparable between libraries.

    Parameters
    ----------
    model : fitted model, or array-like of shape (K, V)
        scikit-learn's LatentDirichletAllocation, gensim's LdaModel, tomotopy's LDAModel, the result
        of `read_topics`, or φ. A DataFrame needs a column for each word.
    data : any form of `data` that `fit` takes
        The documents. Words that the model does not know are ignored.
    vocabulary : list of str or gensim Dictionary, optional
        The words of the columns of `model` and `data`, for whichever does not name its own.

    Returns
    -------
    Fit
        With its words in the order of the vocabulary of `data`.
    """
    foreign = _read_model(model)
    phi = validate_topic_matrix("model", foreign.phi)
    model_words = None if foreign.words is None else convert_vocabulary(foreign.words)
    given_words = None if vocabulary is None else convert_vocabulary(vocabulary)
    if not (given_words or model_words or isinstance(data, Tokens) or is_data_frame(data)):
        given_words = tuple(map(str, range(phi.shape[1])))
    tokens = convert_to_tokens(data, given_words or model_words)
    model_words = model_words or given_words or tokens.vocabulary
    _validate_model_words(model_words, phi.shape[1])
    validate_topic_count(len(phi), len(tokens.lengths), len(model_words))

    words, columns = _merge_vocabularies(tokens, model_words)
    aligned = align_to_vocabulary(tokens, words)
    word_ids, lengths = validate_tokens(aligned.words, aligned.lengths, len(words))
    if len(tokens.words) and not len(word_ids):
        raise InputError(
            f"data shares no word with the model: it has words such as {tokens.vocabulary[0]!r}, "
            f"and the model such as {model_words[0]!r}"
        )
    aligned = Tokens(words, word_ids, lengths)
    phi = normalize_weights(_select_columns(phi, columns))
    alpha = np.maximum(DEFAULT_ALPHA if foreign.alpha is None else foreign.alpha, MIN_PRIOR)
    beta = np.maximum(DEFAULT_BETA if foreign.beta is None else foreign.beta, MIN_PRIOR)
    theta = infer_theta(phi, alpha, aligned)
    return build_fit(
        replace(aligned, preprocessing=tokens.preprocessing, doc_index=tokens.doc_index),
        phi=phi,
        theta=theta,
        topics=sample_assignments(aligned, theta, phi.T.clip(MIN_WORD_WEIGHT), seed=0),
        alpha=alpha,
        beta=_select_columns(beta, columns) if np.ptp(beta) else beta.flat[0],
        method="imported",
        alpha_source="default" if foreign.alpha is None else "given",
        beta_source="default" if foreign.beta is None else "given",
    )


def _read_model(model: Any) -> _ForeignModel:
    if is_data_frame(model):
        return _ForeignModel(model.to_numpy(), list(model.columns))
    if hasattr(model, "get_params"):  # scikit-learn
        if not hasattr(model, "doc_topic_prior_"):
            raise InputError(f"model must be a fitted LatentDirichletAllocation, not {model!r}")
        words = getattr(model, "feature_names_in_", None)
        return _ForeignModel(
            model.components_, words, model.doc_topic_prior_, model.topic_word_prior_
        )
    if hasattr(model, "get_topics") and hasattr(model, "eta"):  # gensim
        words = [str(model.id2word[word_id]) for word_id in range(model.num_terms)]
        has_words = words != list(map(str, range(len(words))))  # its placeholder for no Dictionary
        return _ForeignModel(
            model.get_topics(), words if has_words else None, model.alpha, model.eta
        )
    if hasattr(model, "get_topic_word_dist"):  # tomotopy
        if not len(model.used_vocabs):  # it would abort the process on the next call
            raise InputError("model is an untrained tomotopy model; call its train() first")
        phi = [model.get_topic_word_dist(k) for k in range(model.k)]
        return _ForeignModel(phi, model.used_vocabs, model.alpha, model.eta)
    if hasattr(model, "phi"):
        return _ForeignModel(model.phi, model.vocabulary)
    return _ForeignModel(model)


def _validate_model_words(words: tuple[str, ...], column_count: int) -> None:
    if len(words) != column_count:
        raise InputError(
            f"model has {column_count:,} words, but the vocabulary has {len(words):,}; pass the "
            "model's words as vocabulary"
        )
    word, count = Counter(words).most_common(1)[0]
    if count > 1:
        raise InputError(f"vocabulary has the word {word!r} {count} times")


def _merge_vocabularies(
    tokens: Tokens, model_words: tuple[str, ...]
) -> tuple[tuple[str, ...], list[int]]:
    """Return the fit's vocabulary, and each word's column in the model or −1.

    Libraries reorder words and omit unused ones. Keeping the order and the unused words of `tokens`
    makes φ comparable with a corpus's true φ. The model's further words come last.
    """
    columns = {word: column for column, word in enumerate(model_words)}
    frequencies = np.bincount(tokens.words, minlength=len(tokens.vocabulary))
    pairs = zip(tokens.vocabulary, frequencies, strict=True)
    retained = [word for word, frequency in pairs if word in columns or not frequency]
    words = tuple(dict.fromkeys([*retained, *model_words]))
    return words, [columns.get(word, -1) for word in words]


def _select_columns(table: Floats, columns: list[int]) -> Floats:
    """Index the last axis. Column −1, a word that the model never saw, gets the row's minimum."""
    return np.concatenate([table, table.min(axis=-1, keepdims=True)], axis=-1)[..., columns]
