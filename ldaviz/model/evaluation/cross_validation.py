"""Selection of the number of topics by cross-validation over documents."""

import math
from collections.abc import Iterable
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.errors import InputError
from ldaviz.model.evaluation.coherence import coherence, compute_exclusivity
from ldaviz.model.evaluation.selection import ModelSelection
from ldaviz.model.inference.fitting import Fitting
from ldaviz.model.inference.held_out import (
    LikelihoodScore,
    iterate_held_out_score,
    iterate_training_score,
)
from ldaviz.model.inference.inputs import CorpusLike, convert_to_tokens
from ldaviz.model.inference.progress import create_progress_bar
from ldaviz.model.inference.random_streams import Stream, draw_uniforms
from ldaviz.model.inference.result import METHODS, Fit, InferenceMethod
from ldaviz.model.inference.threads import iterate_concurrently
from ldaviz.model.inference.validation import validate_option, validate_topic_count
from ldaviz.model.jobs import Job, Steps
from ldaviz.model.tokens import Tokens, select_documents

_FOLD_COUNT = 5
_TARGET_HELD_OUT_TOKENS = 20_000  # a large corpus reaches this in fewer folds


def choose_k(
    data: CorpusLike,
    ks: Iterable[int] = range(1, 9),
    alpha: ArrayLike | None = None,
    beta: ArrayLike | None = None,
    seed: int = 0,
    *,
    method: InferenceMethod = "gibbs",
) -> ModelSelection:
    """Cross-validate several numbers of topics, on all cores.

    Parameters
    ----------
    data : any form of `data` that `fit` takes
    ks : iterable of int, default range(1, 9)
    alpha, beta, seed, method : as for `fit`

    Returns
    -------
    ModelSelection
        `best` is the selected K, and `table` has a row of scores for each K.
    """
    search = _Search(convert_to_tokens(data), ks, alpha, beta, seed, method)
    # The longest fits start first, so that all cores finish together.
    trials = [search.iterate_trial(k, fold) for k in reversed(search.ks) for fold in search.folds]
    with create_progress_bar("Choosing K", "fits", len(trials)) as bar:
        for _ in iterate_concurrently(trials, len(search.tokens.words), step_seconds=0.2):
            bar.update(len(search.trials) - bar.n)
    return search.build_selection()


class Choosing(Job):
    """`choose_k` in time slices, in ascending order of K: call `advance` until `done`.

    Parameters
    ----------
    tokens : Corpus or the result of `read_corpus`
    ks, alpha, beta, seed, method : as for `choose_k`

    Attributes
    ----------
    fits : dict of int to Fit
        For each finished K, its fit to the same four fifths of the documents.
    """

    def __init__(
        self,
        tokens: Tokens,
        ks: Iterable[int],
        alpha: ArrayLike | None = None,
        beta: ArrayLike | None = None,
        seed: int = 0,
        *,
        method: InferenceMethod = "gibbs",
    ) -> None:
        self.fits: dict[int, Fit] = {}
        self._search = _Search(tokens, ks, alpha, beta, seed, method)
        super().__init__(_iterate_ascending(self._search, self.fits))

    def result(self) -> ModelSelection | None:
        """Return the selection among the finished Ks.

        Returns
        -------
        ModelSelection or None
            None until the smallest K is finished.
        """
        return self._search.build_selection() if self._search.finished_ks else None


class _Trial(NamedTuple):
    """The scores of one K on one fold."""

    held_out: LikelihoodScore
    training: LikelihoodScore
    coherence: float
    exclusivity: float


class _Search:
    def __init__(
        self,
        tokens: Tokens,
        ks: Iterable[int],
        alpha: ArrayLike | None,
        beta: ArrayLike | None,
        seed: int,
        method: InferenceMethod,
    ) -> None:
        self.tokens, self._alpha, self._beta, self._seed = tokens, alpha, beta, seed
        self._method = validate_option("method", method, METHODS)
        doc_count, word_count = len(tokens.lengths), len(tokens.vocabulary)
        candidates = ks if isinstance(ks, Iterable) else []
        self.ks = sorted({validate_topic_count(k, doc_count, word_count) for k in candidates})
        if not self.ks:
            raise InputError("ks must list the numbers of topics to try, such as range(1, 9)")
        nonempty = np.flatnonzero(tokens.lengths)
        if len(nonempty) < 2:
            raise InputError("choosing K needs two or more documents with words, to hold some out")
        shuffled = nonempty[np.argsort(draw_uniforms(seed, Stream.FOLDS, 0, len(nonempty)))]
        self._fold_ids = np.full(doc_count, -1)
        self._fold_ids[shuffled] = np.arange(len(nonempty)) % _FOLD_COUNT
        required_folds = math.ceil(_FOLD_COUNT * _TARGET_HELD_OUT_TOKENS / len(tokens.words))
        self.folds = range(min(_FOLD_COUNT, required_folds, len(nonempty)))
        self.trials: dict[tuple[int, int], _Trial] = {}  # by K and fold

    @property
    def finished_ks(self) -> list[int]:
        """The longest prefix of `ks` that has a trial for every fold."""
        return list(takewhile(lambda k: all((k, f) in self.trials for f in self.folds), self.ks))

    def iterate_trial(self, k: int, fold: int, fits: dict[int, Fit] | None = None) -> Steps[None]:
        """Add the scores of `k` on `fold` to `trials`, and the fit of fold 0 to `fits`."""
        training_docs = select_documents(self.tokens, np.flatnonzero(self._fold_ids != fold))
        fitting = Fitting(
            training_docs, k, self._alpha, self._beta, seed=self._seed, method=self._method
        )
        result = yield from fitting.iterate_to_result()
        del fitting
        held_out_docs = select_documents(self.tokens, np.flatnonzero(self._fold_ids == fold))
        held_out = yield from iterate_held_out_score(result.phi, result.alpha, held_out_docs)
        training = yield from iterate_training_score(result.phi, result.theta, result)
        yield
        quality = float(coherence(result).mean()), float(compute_exclusivity(result).mean())
        if fits is not None and fold == 0:
            fits[k] = result
        self.trials[k, fold] = _Trial(held_out, training, *quality)

    def build_selection(self) -> ModelSelection:
        selection = ModelSelection({}, {})
        for k in self.finished_ks:
            trials = [self.trials[k, fold] for fold in self.folds]
            selection.held_out[k] = _pool_scores([trial.held_out for trial in trials])
            selection.training[k] = _pool_scores([trial.training for trial in trials])
            selection.coherence[k] = fmean(trial.coherence for trial in trials)
            selection.exclusivity[k] = fmean(trial.exclusivity for trial in trials)
        return selection


def _iterate_ascending(search: _Search, fits: dict[int, Fit]) -> Steps[None]:
    """Run every trial, and add each K's fit to `fits` in the step that finishes that K."""
    pending: dict[int, Fit] = {}
    trials = [search.iterate_trial(k, fold, pending) for k in search.ks for fold in search.folds]
    for _ in iterate_concurrently(trials, len(search.tokens.words)):
        fits.update((k, pending.pop(k)) for k in search.finished_ks if k in pending)
        yield


def _pool_scores(scores: list[LikelihoodScore]) -> LikelihoodScore:
    by_document = np.concatenate([score.by_document for score in scores])
    return LikelihoodScore(by_document, np.concatenate([score.lengths for score in scores]))
