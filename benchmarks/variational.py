"""Batch variational Bayes beside scikit-learn and gensim.

python -m benchmarks.variational [PART ...] [--text FILE ...]
"""

import tracemalloc

from sklearn.decomposition import LatentDirichletAllocation

import ldaviz
from benchmarks.topic_models import (
    FIRST_SEED,
    fit_gensim,
    generate_large_corpora,
    load_corpora,
    run_benchmarks,
    split_corpus,
    time_call,
)
from ldaviz.model.gibbs import held_out_score

ITERATION_COUNT = 20


def fit_ldaviz(counts, k, iteration_count=ITERATION_COUNT):
    return ldaviz.fit(
        counts, k, 1 / k, 1 / k, iteration_count, FIRST_SEED, method="variational"
    ).phi


def fit_scikit_learn(counts, k, iteration_count=ITERATION_COUNT, n_jobs=None):
    model = LatentDirichletAllocation(k, max_iter=iteration_count, n_jobs=n_jobs)
    return model.set_params(random_state=FIRST_SEED).fit(counts).components_


def iter_cases(paths):
    for name, corpus in (load_corpora(paths) | generate_large_corpora()).items():
        for k in 10, 100:
            yield f"{name}, K = {k}", k, *split_corpus(corpus)


def compare_scikit_learn(paths):
    """20 iterations from a count matrix, α = β = 1/K, initialization included"""
    for label, k, training, held_out in iter_cases(paths):
        counts = training.counts()
        phi, seconds = time_call(fit_ldaviz, counts, k)
        peer_phi, one_job = time_call(fit_scikit_learn, counts, k)
        all_cores = time_call(fit_scikit_learn, counts, k, n_jobs=-1)[1]
        ours, theirs = (held_out_score(p, 1 / k, held_out).per_word for p in (phi, peer_phi))
        yield (
            f"{label}: {seconds:.2f} s, {one_job / seconds:.1f}× scikit-learn, "
            f"{all_cores / seconds:.1f}× with n_jobs=-1; held-out {ours:.3f} against {theirs:.3f}"
        )


def compare_gensim(paths):
    """The same, beside 20 batch passes of gensim's LdaModel"""
    for label, k, training, held_out in iter_cases(paths):
        phi, seconds = time_call(fit_ldaviz, training.counts(), k)
        peer_phi, _, peer_seconds = fit_gensim(
            training, k, FIRST_SEED, passes=ITERATION_COUNT, update_every=0
        )
        ours, theirs = (held_out_score(p, 1 / k, held_out).per_word for p in (phi, peer_phi))
        yield f"{label}: {peer_seconds / seconds:.1f}×; held-out {ours:.3f} against {theirs:.3f}"


def measure_peak_bytes(fit, counts, k):
    tracemalloc.start()
    fit(counts, k, iteration_count=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare_memory(paths):
    """Peak allocated memory beyond the count matrix, with the result"""
    for label, k, training, _ in iter_cases(paths):
        counts = training.counts()
        ours, theirs = (measure_peak_bytes(f, counts, k) for f in (fit_ldaviz, fit_scikit_learn))
        yield f"{label}: {ours / 2**20:.1f} MB, {ours / theirs:.2f}× scikit-learn"


if __name__ == "__main__":
    run_benchmarks(
        __doc__,
        {"scikit-learn": compare_scikit_learn, "gensim": compare_gensim, "memory": compare_memory},
    )
