"""ldaviz.fit and choose_k beside tomotopy, gensim and scikit-learn.

python -m benchmarks.fit [PART ...] [--text FILE ...]: real text is Reuters and any files given.
"""

import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

import ldaviz
from benchmarks.topic_models import (
    FIRST_SEED,
    create_tomotopy_model,
    fit_gensim,
    get_tomotopy_phi,
    list_seeds,
    load_corpora,
    load_reuters_tokens,
    run_benchmarks,
    split_corpus,
    time_call,
)
from ldaviz.model.gibbs import held_out_score
from ldaviz.model.inference.inputs import convert_to_tokens
from ldaviz.model.matching import MAX_MATCH_DISTANCE, match_topics, topic_errors
from ldaviz.scenes.presets import PRESETS

TOPIC_COUNTS, PRIORS = (10, 30), (0.1, 0.01)
SWEEP_COUNTS = (10, 15, 20, 30, 45, 70, 100, 150, 220, 330, 500)
SEARCHED_KS = (1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 75, 100)


def fit_ldaviz(tokens, k, seed):
    result = ldaviz.fit(tokens, k, seed=seed)
    return result.phi, result.alpha


def fit_tomotopy(tokens, k, seed):
    model = create_tomotopy_model(tokens, k, (), seed)
    model.train(1_000)
    return get_tomotopy_phi(model, len(tokens.vocabulary)), model.alpha


def fit_scikit_learn(tokens, k, seed):
    model = LatentDirichletAllocation(k, random_state=seed).fit(tokens.counts())
    return model.components_, model.doc_topic_prior_


# Each returns φ and α. gensim's default of one pass is far too few.
TOOLS = {
    "ldaviz": fit_ldaviz,
    "tomotopy": fit_tomotopy,
    "gensim": lambda tokens, k, seed: fit_gensim(tokens, k, seed, passes=5)[:2],
    "scikit-learn": fit_scikit_learn,
}


def iter_cases(paths):
    for name, corpus in load_corpora(paths).items():
        for k in TOPIC_COUNTS:
            yield f"{name}, K = {k}", k, *split_corpus(corpus)


def count_missed_topics(_paths):
    """Fits with a true topic over 0.5 from its match; K = 8 to 40, default arguments"""
    miss_counts, run_counts = Counter(), Counter()
    for seed in list_seeds(60):
        generator = np.random.default_rng(seed)
        k, words_per_topic = int(generator.integers(8, 41)), int(generator.integers(10, 51))
        alpha, beta = generator.choice([0.05, 0.1, 0.2]), generator.choice([0.01, 0.02, 0.05])
        corpus = ldaviz.generate(25 * k, k, words_per_topic * k, alpha, beta, 60, seed)
        for name in TOOLS if seed in list_seeds(10) else ["ldaviz"]:  # the peers take too long
            errors = topic_errors(TOOLS[name](corpus, k, seed)[0], corpus.phi)
            run_counts[name] += 1
            miss_counts[name] += errors.max() > MAX_MATCH_DISTANCE
    yield ", ".join(f"{name} {miss_counts[name]} of {run_counts[name]}" for name in TOOLS)


def compare_time_to_score(paths):
    """Time to the held-out score of tomotopy's 1,000 sweeps on all cores; α = 0.1, β = 0.01"""
    for label, k, training, held_out in iter_cases(paths):
        peer_scores, peer_times = [], []
        for seed in list_seeds(3):
            model = create_tomotopy_model(training, k, PRIORS, seed)
            peer_times.append(time_call(model.train, 1_000)[1])
            phi = get_tomotopy_phi(model, len(training.vocabulary))
            peer_scores.append(held_out_score(phi, PRIORS[0], held_out).per_word)
        for sweeps in None, *SWEEP_COUNTS:
            fits = [time_call(ldaviz.fit, training, k, *PRIORS, sweeps, s) for s in list_seeds(3)]
            gain = np.mean([result.score(held_out) for result, _ in fits]) - np.mean(peer_scores)
            speedup = min(peer_times) / min(seconds for _, seconds in fits)
            if sweeps is None or gain >= 0 or sweeps == SWEEP_COUNTS[-1]:
                yield (
                    f"{label}, sweeps={sweeps}: {gain:+.3f} nats per word, "
                    f"{speedup:.1f}× sooner than its {min(peer_times):.2f} s"
                )
            if sweeps and gain >= 0:
                break


def compare_default_scores(paths):
    """Held-out nats per word, each tool with its default priors"""
    for label, k, training, held_out in iter_cases(paths):
        yield f"{label}: " + ", ".join(
            f"{name} {held_out_score(*fit(training, k, FIRST_SEED), held_out).per_word:.3f}"
            for name, fit in TOOLS.items()
        )


def compare_initializations(_paths):
    """Error in φ (fits of 20 that miss a topic): anchors; init="random"; the plain chain"""
    bars = {"n_docs": 500, "alpha": 1, "xi": 100, "phi": PRESETS["bars"].scene.phi}
    flat = {"n_docs": 300, "n_topics": 5, "vocabulary": 100, "alpha": 1, "beta": 1, "xi": 50}
    sparse = {"n_docs": 300, "n_topics": 5, "vocabulary": 200, "alpha": 0.1, "beta": 0.05, "xi": 50}
    cases = {"bars": (bars, 10), "tiny": ({"n_docs": 20}, 3), "flat": (flat, 5), "2K": (sparse, 10)}
    for name, (arguments, k) in cases.items():
        errors = []
        for seed in list_seeds(20):
            corpus = ldaviz.generate(seed=seed, **arguments)
            fits = [ldaviz.fit(corpus, k, seed=seed, init=init) for init in ("anchors", "random")]
            chain = ldaviz.Chain.from_counts(corpus, k, seed=seed)
            chain.sweep(200)
            errors.append([topic_errors(model.phi, corpus.phi) for model in (*fits, chain)])
        means = np.mean(errors, axis=(0, 2))
        misses = (np.max(errors, axis=2) > MAX_MATCH_DISTANCE).sum(axis=0)
        yield f"{name}: " + "; ".join(f"{m:.3f} ({n})" for m, n in zip(means, misses, strict=True))


def measure_selection(paths):
    """choose_k: accuracy on generated corpora, and time on real text"""
    defaults = [ldaviz.choose_k(ldaviz.generate(seed=seed)).best for seed in list_seeds(20)]
    yield f"the default corpus: correct in {defaults.count(3)} of 20"
    correct_count, wall, cpu = 0, time.perf_counter(), time.process_time()
    for index, seed in enumerate(list_seeds(16)):
        k = 1 + index % 8
        corpus = ldaviz.generate(300, k, 200, 0.1, 0.05, 50, seed)
        correct_count += ldaviz.choose_k(corpus, range(1, 11), seed=seed).best == k
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    yield (
        f"1 to 8 well-separated topics: correct in {correct_count} of 16, {wall / 16:.1f} s each, "
        f"{cpu / wall:.1f} cores busy"
    )
    for name, corpus in load_corpora(paths).items():
        selection, seconds = time_call(ldaviz.choose_k, corpus, SEARCHED_KS)
        yield f"{name}, 13 Ks from 1 to 100: K = {selection.best} in {seconds:.1f} s"


def measure_calibration(_paths):
    """Coverage of the 90% intervals of sample_theta, over 10 corpora"""
    for arguments in (100, 3, 12, 0.5, 0.5, 20), (300, 5, 200, 0.1, 0.05, 50):
        for method in "gibbs", "variational":
            coverages = []
            for seed in list_seeds(10):
                corpus = ldaviz.generate(*arguments, seed)
                result = ldaviz.fit(corpus, len(corpus.phi), method=method)
                low, high = np.quantile(result.sample_theta(corpus), [0.05, 0.95], axis=0)
                truth = corpus.theta[:, match_topics(result.phi, corpus.phi)]
                coverages.append(np.mean((low <= truth) & (truth <= high)))
            yield f"(D, K, V, α, β, ξ) = {arguments}, {method}: {np.mean(coverages):.1%}"


def fit_file_with_peers(path, k):
    vectorizer = CountVectorizer(stop_words="english", min_df=5, max_df=0.5)
    tokens = convert_to_tokens(vectorizer.fit_transform(path.read_text("utf-8").splitlines()))
    create_tomotopy_model(tokens, k, (), FIRST_SEED).train(1_000)


def fit_file(path, k):
    return ldaviz.fit(ldaviz.read_corpus(path), k, seed=FIRST_SEED)


def compare_end_to_end(paths):
    """From a file to finished topics, beside CountVectorizer and tomotopy's 1,000 sweeps"""
    with TemporaryDirectory() as directory:
        reuters = Path(directory, "Reuters.txt")
        reuters.write_text("\n".join(map(" ".join, load_reuters_tokens().documents())), "utf-8")
        for path in reuters, *paths:
            for k in TOPIC_COUNTS:
                result, seconds = time_call(fit_file, path, k)
                speedup = time_call(fit_file_with_peers, path, k)[1] / seconds
                yield f"{path.name}, {result}: {seconds:.2f} s, {speedup:.1f}× sooner"


if __name__ == "__main__":
    run_benchmarks(
        __doc__,
        {
            "recovery": count_missed_topics,
            "speed": compare_time_to_score,
            "defaults": compare_default_scores,
            "initialization": compare_initializations,
            "selection": measure_selection,
            "calibration": measure_calibration,
            "files": compare_end_to_end,
        },
    )
