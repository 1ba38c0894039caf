"""Whether each topic of a fit reappears in fits from independent random initializations."""

import numpy as np
lazy import pandas as pd
lazy from scipy.optimize import linear_sum_assignment

from ldaviz.model.arrays import Floats
from ldaviz.model.inference.fitting import Fitting
from ldaviz.model.inference.progress import create_progress_bar
from ldaviz.model.inference.random_streams import Stream, derive_stream_key
from ldaviz.model.inference.result import Fit
from ldaviz.model.inference.threads import iterate_concurrently
from ldaviz.model.jobs import Steps
from ldaviz.model.tokens import count_pairs
from ldaviz.model.validation import validate_integer

_MAX_RUN_COUNT = 1_000


def measure_stability(result: Fit, run_count: int = 5, seed: int = 0) -> pd.DataFrame:
    """Refit from independent random initializations, and measure how well each topic reappears.

    A topic's profile is its word counts minus those expected at the corpus's word frequencies.
    Topics are matched one to one, and compared by the cosine similarity of their profiles, so
    words that are frequent in every topic do not count as agreement.

    Parameters
    ----------
    result : Fit
        Refits use its documents, K, method and given priors. An imported model is refitted by Gibbs
        sampling.
    run_count : int, default 5
    seed : int, default 0

    Returns
    -------
    DataFrame with K rows
        `topic`, from 0, and `stability`, the mean similarity: near 1 if every refit finds the
        topic, and near 0 if none finds a similar one.
    """
    refits = _Refits(result, run_count, seed)
    with create_progress_bar("Refitting", "fits", run_count) as bar:
        for _ in refits.iterate_runs(step_seconds=0.2):
            bar.update(len(refits.similarities) - bar.n)
    return pd.DataFrame({"topic": range(len(result.phi)), "stability": refits.compute_mean()})


def iterate_stability(result: Fit, run_count: int = 5, seed: int = 0) -> Steps[Floats]:
    """Return the `stability` column of `measure_stability`, (K,), computed in short steps."""
    refits = _Refits(result, run_count, seed)
    yield from refits.iterate_runs(step_seconds=0.02)
    return refits.compute_mean()


class _Refits:
    def __init__(self, result: Fit, run_count: int, seed: int) -> None:
        self._run_count = validate_integer("run_count", run_count, 1, _MAX_RUN_COUNT)
        self._first_seed = int(derive_stream_key(seed, Stream.RESTARTS)[0])
        self._result, self._profiles = result, _compute_profiles(result)
        self.similarities: dict[int, Floats] = {}  # by run

    def iterate_runs(self, step_seconds: float) -> Steps[None]:
        runs = map(self._iterate_run, range(self._run_count))
        return iterate_concurrently(runs, len(self._result.words), step_seconds)

    def compute_mean(self) -> Floats:
        return np.asarray(np.mean([self.similarities[run] for run in range(self._run_count)], 0))

    def _iterate_run(self, run: int) -> Steps[None]:
        result = self._result
        if len(result.phi) == 1:  # its profile is zero, and every refit is the same
            self.similarities[run] = np.ones(1)
            return
        refit = yield from Fitting(
            result,
            len(result.phi),
            result.alpha if result.alpha_source == "given" else None,
            result.beta if result.beta_source == "given" else None,
            seed=self._first_seed + run,
            method="variational" if result.method == "variational" else "gibbs",
            init="random",
        ).iterate_to_result()
        yield
        cosines = (self._profiles @ _compute_profiles(refit).T).clip(0, 1)
        self.similarities[run] = cosines[linear_sum_assignment(cosines, maximize=True)]


def _compute_profiles(result: Fit) -> Floats:
    """Return n_kw − n_k p(w) with rows of unit norm, (K, V). An unused topic's row is zero."""
    counts = count_pairs(result.topics, result.words, result.phi.shape)
    residuals = counts - np.outer(result.topic_sizes, counts.sum(axis=0))
    return np.asarray(residuals / np.linalg.norm(residuals, axis=1, keepdims=True).clip(1e-9))
