"""The sequential and the parallel Gibbs sweep beside tomotopy.

python -m benchmarks.gibbs [PART ...] [--text FILE ...]
"""

import timeit
from functools import partial

import numpy as np
from scipy import stats

import ldaviz
from benchmarks.topic_models import (
    FIRST_SEED,
    create_tomotopy_model,
    generate_large_corpora,
    get_tomotopy_phi,
    load_corpora,
    load_reuters_tokens,
    run_benchmarks,
    split_corpus,
    time_call,
)
from ldaviz.model.gibbs import Chain, held_out_score
from ldaviz.model.gibbs.parallel import ParallelChain
from ldaviz.model.matching import topic_error

# (α, β). With larger priors more tokens change topic, which is the sequential sweep's slow case.
PRIORS = {"Reuters": (0.1, 0.01), "peaked": (0.1, 0.05), "flat": (0.5, 0.5)}
SEEDS = range(8)  # a chain can stay in a local optimum, so a few seeds would mislead
ROUND_COUNT = 10
# (D, K, V, ξ)
SIZES = [(100, 3, 12, 20), (5_000, 20, 100, 500), (20_000, 20, 30_000, 100), (500_000, 10, 100, 4)]


def time_alternately(samplers, sweeps_per_round):
    """Return each sampler's total seconds. They alternate, so that load affects all alike."""
    rounds = [[time_call(run, sweeps_per_round)[1] for run in samplers] for _ in range(ROUND_COUNT)]
    return np.sum(rounds, axis=0)


def compare_sequential_run(name, k, seed):
    """Return our updates per second, the speedups over tomotopy, and both final scores."""
    priors = PRIORS[name]
    corpus = None if name == "Reuters" else ldaviz.generate(600, k, 1_000, *priors, 100, seed)
    chain = Chain.from_counts(
        corpus.counts() if corpus else load_reuters_tokens(), k, *priors, seed
    )
    peer, threaded_peer = (create_tomotopy_model(chain, k, priors, seed) for _ in range(2))
    samplers = chain.sweep, partial(peer.train, workers=1), partial(threaded_peer.train, workers=0)
    ours, one_thread, all_cores = time_alternately(samplers, 20)
    token_count = len(chain.words)
    if corpus:
        scores = [
            topic_error(phi, corpus.phi) for phi in (chain.phi, get_tomotopy_phi(peer, 1_000))
        ]
    else:
        scores = [chain.log_likelihood() / token_count, peer.ll_per_word]
    return [token_count * chain.sweeps / ours, one_thread / ours, all_cores / ours, *scores]


def compare_sequential(_paths):
    """Chain: 200 sweeps from random initialization; means of 8 seeds"""
    for name in PRIORS:
        for k in 3, 10, 20, 50:
            results = np.array([compare_sequential_run(name, k, seed) for seed in SEEDS])
            rate, one_thread, all_cores, ours, theirs = results.mean(axis=0)
            error = stats.sem(results[:, 3] - results[:, 4])
            score = "log p(w, z) per token" if name == "Reuters" else "φ error"
            yield (
                f"{name}, K = {k}: {rate / 1e6:.0f}M updates/s, {one_thread:.2f}× tomotopy on one "
                f"thread, {all_cores:.2f}× on all cores; {score} {ours:.3f} against {theirs:.3f} "
                f"(standard error of the difference {error:.3f})"
            )


def compare_parallel(paths):
    """The sweep of fit: 100 sweeps from random initialization, α = 0.1, β = 0.01"""
    priors = PRIORS["Reuters"]
    for name, corpus in (load_corpora(paths) | generate_large_corpora()).items():
        training, held_out = split_corpus(corpus)
        for k in 20, 50, 100:
            chains = [
                c.from_counts(training, k, *priors, FIRST_SEED) for c in (ParallelChain, Chain)
            ]
            peer = create_tomotopy_model(training, k, priors, FIRST_SEED)
            samplers = *(chain.sweep for chain in chains), partial(peer.train, workers=0)
            ours, sequential, theirs = time_alternately(samplers, 10)
            phis = (
                *(chain.phi for chain in chains),
                get_tomotopy_phi(peer, len(training.vocabulary)),
            )
            scores = (held_out_score(phi, priors[0], held_out).per_word for phi in phis)
            yield (
                f"{name}, {len(training.words):,} tokens, K = {k}: {theirs / ours:.1f}× tomotopy "
                f"on all cores, {sequential / ours:.1f}× Chain; held-out score "
                "{:.3f}, Chain {:.3f}, tomotopy {:.3f}".format(*scores)
            )


def time_chain_methods(_paths):
    """Chain's methods, best of 3"""
    for doc_count, k, word_count, xi in SIZES:
        counts = ldaviz.generate(doc_count, k, word_count, xi=xi).counts()
        create_chain = partial(Chain.from_counts, counts, k)
        chain = create_chain()
        calls = {"create": create_chain, "sweep": chain.sweep, "likelihood": chain.log_likelihood}
        yield f"(D, K, V, ξ) = {doc_count, k, word_count, xi}: " + ", ".join(
            f"{name} {min(timeit.repeat(call, number=1, repeat=3)) * 1e3:.2f} ms"
            for name, call in calls.items()
        )


if __name__ == "__main__":
    run_benchmarks(
        __doc__,
        {
            "sequential": compare_sequential,
            "parallel": compare_parallel,
            "methods": time_chain_methods,
        },
    )
