"""`fit`, in one call or in time slices."""

import math
from copy import replace

from numpy.typing import ArrayLike

from ldaviz.model.gibbs.estimator import GibbsEstimator
from ldaviz.model.gibbs.parallel import ParallelChain
from ldaviz.model.inference.estimator import Estimator, FitConfig
from ldaviz.model.inference.initialization import Initialization
from ldaviz.model.inference.inputs import CorpusLike, VocabularyLike, convert_to_tokens
from ldaviz.model.inference.progress import create_progress_bar
from ldaviz.model.inference.result import METHODS, Fit, InferenceMethod
from ldaviz.model.inference.validation import (
    MAX_SWEEPS,
    validate_option,
    validate_tokens,
    validate_topic_count,
)
from ldaviz.model.jobs import Job, Steps
from ldaviz.model.tokens import Tokens
from ldaviz.model.validation import validate_integer
from ldaviz.model.variational.estimator import VariationalEstimator


def fit(
    data: CorpusLike,
    n_topics: int = 3,
    alpha: ArrayLike | None = None,
    beta: ArrayLike | None = None,
    sweeps: int | None = None,
    seed: int = 0,
    *,
    vocabulary: VocabularyLike | None = None,
    method: InferenceMethod = "gibbs",
    init: Initialization = "anchors",
) -> Fit:
    """Estimate the topics φ and the topic proportions θ of a corpus.

    Parameters
    ----------
    data : Corpus, the result of `read_corpus`, counts of shape (D, V), or gensim's bags of words
        Counts may be dense, sparse, or a DataFrame with a column for each word.
    n_topics : int, default 3
    alpha : float or array-like of shape (K,), optional
        By default, one value per topic is estimated.
    beta : float or array-like of shape (V,) or (K, V), optional
        By default, one value is estimated.
    sweeps : int, optional
        The number of Gibbs sweeps or variational iterations. By default, until convergence.
    seed : int, default 0
    vocabulary : list of str or gensim Dictionary, optional
        The words of a matrix or of bags, which are otherwise "0", "1", …
    method : {"gibbs", "variational"}, default "gibbs"
        Collapsed Gibbs sampling, or batch variational Bayes.
    init : {"anchors", "random"}, default "anchors"
        Anchor-word initialization avoids most poor local optima. Random initialization makes fits
        with different seeds independent.

    Returns
    -------
    Fit
        With `phi` of shape (K, V) and `theta` of shape (D, K).
    """
    tokens = convert_to_tokens(data, vocabulary)
    fitting = Fitting(tokens, n_topics, alpha, beta, sweeps, seed, method=method, init=init)
    with create_progress_bar(
        "Fitting", "sweeps" if method == "gibbs" else "iterations", sweeps
    ) as bar:
        while not fitting.done:
            fitting.advance()
            bar.update(fitting.sweeps - bar.n)
    estimator = fitting.estimator
    if isinstance(estimator, GibbsEstimator):
        return replace(fitting.result(), chain=estimator.chain)
    return fitting.result()


class Fitting(Job):
    """`fit` in time slices: call `advance` until `done`.

    Parameters
    ----------
    tokens : Corpus or the result of `read_corpus`
    n_topics, alpha, beta, sweeps, seed, method, init : as for `fit`
    """

    def __init__(
        self,
        tokens: Tokens,
        n_topics: int = 3,
        alpha: ArrayLike | None = None,
        beta: ArrayLike | None = None,
        sweeps: int | None = None,
        seed: int = 0,
        *,
        method: InferenceMethod = "gibbs",
        init: Initialization = "anchors",
    ) -> None:
        validate_option("method", method, METHODS)
        validate_option("init", init, ("anchors", "random"))
        if sweeps is not None:
            sweeps = validate_integer("sweeps", sweeps, 0, MAX_SWEEPS)
        word_count = len(tokens.vocabulary)
        tokens = Tokens(
            tokens.vocabulary,
            *validate_tokens(tokens.words, tokens.lengths, word_count),
            preprocessing=tokens.preprocessing,
            doc_index=tokens.doc_index,
        )
        topic_count = validate_topic_count(n_topics, len(tokens.lengths), word_count)
        config = FitConfig(tokens, topic_count, alpha, beta, sweeps, seed, init)
        estimator_class = GibbsEstimator if method == "gibbs" else VariationalEstimator
        # The steps refer to the estimator and not to this job, so there is no reference cycle.
        self.estimator: Estimator = estimator_class(config)
        super().__init__(self.estimator.iterate_fit())

    @property
    def sweeps(self) -> int:
        """The number of complete sweeps or iterations."""
        return self.estimator.sweeps

    def result(self) -> Fit:
        """Return the current estimates. Topics keep their ids from the first sweep on.

        Returns
        -------
        Fit
            Without a chain.
        """
        return self.estimator.build_result()

    def iterate_to_result(self) -> Steps[Fit]:
        """Run the fit as part of a longer sequence of steps, and return its result."""
        while not self.done:
            yield
            self.advance(seconds=0)
        yield
        return self.result()


def warm_up() -> None:
    """Load or compile every compiled loop now, so that no later call has to wait for it."""
    tokens = convert_to_tokens([[1, 1]])
    for method in METHODS:
        fitting = Fitting(tokens, 2, sweeps=1, method=method)
        fitting.advance(seconds=math.inf)
        result = fitting.result()
    result.score(tokens)
    result.sample_theta([0], sample_count=1)
    chain = ParallelChain.from_counts(tokens, 2)
    chain.sweep()
    chain.log_likelihood()
