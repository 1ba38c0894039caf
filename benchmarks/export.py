"""`ldaviz generate` in every format, beside the sampling alone, and the download's zip.

Pass --full for 100 million tokens in place of 10 million, and for extreme shapes.
"""

import subprocess
import sys
import tempfile
import time
import timeit
from collections import deque
from functools import partial
from pathlib import Path

import psutil

import ldaviz
from ldaviz.formats.write.bundle import write_bundle
from ldaviz.formats.write.writers import FORMATS
from ldaviz.model.generating.config import build_config
from ldaviz.model.generating.sampler import stream_batches
from ldaviz.scenes.scene import Scene

# (K, V, ξ)
SHAPES = [(3, 12, 100), (50, 5_000, 200), (3, 12, 2)]
EXTREMES = [(3, 12, 20_000_000), (20, 200_000, 1_000)]


def compare_with_sampling(k: int, v: int, xi: int, token_count: int = 3_000_000) -> str:
    """Return the time of sampling and formatting over that of sampling; best of three each."""
    config = build_config(token_count // xi, k, v, xi=xi)
    batches = partial(stream_batches, config)

    def measure_seconds(iter_chunks) -> float:
        return min(timeit.repeat(lambda: deque(iter_chunks(), maxlen=0), number=1, repeat=3))

    sampling = measure_seconds(batches)
    ratios = (
        f"{name} {measure_seconds(partial(output_format.write, config, batches)) / sampling:.1f}×"
        for name, output_format in FORMATS.items()
    )
    return f"sampling {token_count / sampling / 1e6:.0f}M tokens/s; {', '.join(ratios)}"


def run_command(suffix: str, k: int, v: int, xi: int, token_count: int) -> tuple[float, float]:
    """Return the seconds and the polled peak megabytes of the command, writing to a file."""
    with tempfile.TemporaryDirectory() as directory:
        flags = (
            f"--docs {max(1, token_count // xi)} --topics {k} --vocabulary {v} --xi {xi}".split()
        )
        out = ["--out", str(Path(directory, f"corpus{suffix}"))]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-m", "ldaviz", "generate", *flags, *out])
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return time.perf_counter() - start, peak / 1e6


def main() -> None:
    is_full = "--full" in sys.argv
    token_count = 10**8 if is_full else 10**7
    suffixes = [output_format.suffix for output_format in FORMATS.values()] + [".zip"]
    for shape in SHAPES:
        print(f"(K, V, ξ) = {shape}: {compare_with_sampling(*shape)}")

    startup_seconds = min(run_command(".txt", *SHAPES[0], token_count=1)[0] for _ in range(3))
    print(f"The command, one document: {startup_seconds:.2f} s")
    for shape in SHAPES[1:2] + (EXTREMES if is_full else []):
        for suffix in suffixes:
            seconds, memory = run_command(suffix, *shape, token_count)
            line = f"{shape} {suffix}, {token_count:,} tokens: {seconds:.1f} s, {memory:.0f} MB"
            if shape in SHAPES:
                quarter, _ = run_command(suffix, *shape, token_count // 4)
                growth = (seconds - startup_seconds) / (quarter - startup_seconds)
                line += f"; {growth:.1f}× the time of a quarter as many, start-up aside"
            print(line)

    scene = Scene(k=20, xi=500, docs=5_000, v=100)
    corpus = ldaviz.generate(**scene.to_arguments())
    for name in FORMATS:
        start = time.perf_counter()
        size = len(write_bundle(scene, corpus, name)) / 1e6
        print(f"Largest download, {name}: {time.perf_counter() - start:.1f} s, {size:.0f} MB")


if __name__ == "__main__":
    main()
