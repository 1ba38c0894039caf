"""ldaviz.generate beside scikit-learn's make_multilabel_classification."""

import timeit
import tracemalloc
from functools import partial

from sklearn.datasets import make_multilabel_classification

import ldaviz

SIZES = [(10_000, 10, 100, 100), (20_000, 50, 5_000, 200), (100_000, 3, 12, 10)]
EXTREMES = [(100, 3, 12, 20), (1, 3, 12, 10**7), (10**6, 20, 100, 1), (2_000, 300, 50_000, 500)]


def measure_generation(docs: int, k: int, v: int, xi: int) -> tuple[float, int, float]:
    """Return seconds (best of five), the token count, and peak memory over the result's size."""
    generate_corpus = partial(ldaviz.generate, docs, k, v, xi=xi)
    seconds = min(timeit.repeat(generate_corpus, number=1, repeat=5))
    tracemalloc.start()
    corpus = generate_corpus()
    result_bytes, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, len(corpus.words), peak_bytes / result_bytes


def measure_speedups(docs: int, k: int, v: int, xi: int) -> list[float]:
    """Alternate with scikit-learn, in the faster of its dense and sparse modes, for five rounds."""
    generate_corpus = partial(ldaviz.generate, docs, k, v, xi=xi)
    run_peer = partial(
        make_multilabel_classification, docs, v, n_classes=k, length=xi, random_state=0
    )
    modes = [partial(run_peer, sparse=sparse) for sparse in (False, True)]
    return [
        min(timeit.timeit(mode, number=1) for mode in modes)
        / min(timeit.repeat(generate_corpus, number=1, repeat=len(modes)))
        for _ in range(5)
    ]


def main() -> None:
    for size in SIZES + EXTREMES:
        seconds, token_count, memory_ratio = measure_generation(*size)
        ratio = ""
        if size in SIZES:
            low, _, median, _, high = sorted(measure_speedups(*size))
            ratio = f", {median:.0f}× scikit-learn ({low:.0f} to {high:.0f})"
        print(
            f"(D, K, V, ξ) = {size}: {seconds * 1e3:.1f} ms, {token_count / seconds / 1e6:.1f}M "
            f"tokens/s{ratio}; peak memory {memory_ratio:.1f}× the result"
        )


if __name__ == "__main__":
    main()
