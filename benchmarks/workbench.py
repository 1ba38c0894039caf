"""Your data: from a file to its topics, the other steps of a lab, and a click.

With no argument the text is synthetic. `python -m benchmarks.workbench FILE` takes a TSV of id,
year and text with no header, and repeats its rows for the larger size.
"""

import compileall
import io
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import ldaviz
from ldaviz.model.gibbs import warm_up
from tests.support import harness
from tests.support.rendering import RenderedPage

TOPIC_COUNT = 10
DOCUMENT_COUNTS = (2_000, 40_000)  # about 1 MB and 20 MB
PEER_SCRIPT = """
import sys, warnings, pandas, tomotopy
from sklearn.feature_extraction.text import CountVectorizer

def fit_topics(path):
    warnings.simplefilter("ignore")
    texts = pandas.read_csv(path, sep="\\t", header=None, quoting=3).iloc[:, -1]
    vectorizer = CountVectorizer(stop_words="english", min_df=5, max_df=0.5)
    counts, words = vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    model = tomotopy.LDAModel(k=10, seed=0)
    for row in counts:
        model.add_doc(words[row.indices.repeat(row.data)].tolist())
    model.train(1000, workers=0)

if __name__ == "__main__":
    fit_topics(sys.argv[1])
"""
_HAS_TOPICS = "location.search.includes('text_file') && document.querySelector('.topic-list')"
_IS_FITTED = f"{_HAS_TOPICS} && document.querySelector('[data-download]')"
_NEW_TEXT = "The tariff and the budget of the navy."


def generate_tsv(document_count: int, seed: int = 0) -> bytes:
    """Return rows of an id, a year and about 500 characters, half of them stop words."""
    rng = np.random.default_rng(seed)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    spellings = np.random.default_rng(0).choice(syllables, (25_000, 4))
    words = list(dict.fromkeys(map("".join, spellings)))
    zipf = 1 / np.arange(10, len(words) + 10)
    corpus = ldaviz.generate(document_count, 30, words, 0.05, 300 * zipf / zipf.sum(), 40, seed)
    stop_words = iter(rng.choice("the of and to in that we for our is".split(), len(corpus.words)))
    texts = (" ".join(f"{next(stop_words)} {word}" for word in doc) for doc in corpus.documents())
    return "".join(f"p{n}\t{1900 + n % 100}\t{text}.\n" for n, text in enumerate(texts)).encode()


def load_tsv(document_count: int) -> bytes:
    if len(sys.argv) < 2:
        return generate_tsv(document_count)
    lines = Path(sys.argv[1]).read_bytes().splitlines(keepends=True)
    return b"".join(lines[index % len(lines)] for index in range(document_count))


def measure_seconds(function, *arguments, **options) -> float:
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def run_python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def compare_with_peers(path: Path, browser, server) -> None:
    peer = {"__name__": "peer"}
    exec(PEER_SCRIPT, peer)
    baseline = measure_seconds(peer["fit_topics"], path)
    python = measure_seconds(lambda: ldaviz.fit(ldaviz.read_corpus(path), TOPIC_COUNT))
    page = browser.new_page()
    page.set_default_timeout(280_000)
    page.goto(f"{server.url}/your-data")
    page.wait_for_selector(".stability")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_function(_HAS_TOPICS, polling=20)
    first = time.perf_counter() - start
    page.wait_for_function(_IS_FITTED, polling=20)
    last = time.perf_counter() - start
    page.close()
    print(f"  CountVectorizer and tomotopy, loaded: {baseline:.2f} s")
    print(f"  read_corpus and fit: {python:.2f} s, {baseline / python:.1f}× sooner")
    print(f"  the page: first topics {first:.2f} s, finished {last:.2f} s, {baseline / last:.1f}×")

    command = ("-m", "ldaviz", "fit", path, "--out", path.with_suffix(".zip"), "--force")
    baseline = measure_seconds(run_python, "-c", PEER_SCRIPT, path)
    seconds = measure_seconds(run_python, *command)
    print(f"  the peers as a script: {baseline:.2f} s")
    print(f"  ldaviz fit, with its zip: {seconds:.2f} s, {baseline / seconds:.1f}× sooner")


def time_lab_steps(path: Path) -> None:
    """Time each step through the page's server code, Python and the command."""
    page = RenderedPage("your-data").upload_files({path.name: path.read_bytes()})
    corpus = ldaviz.read_corpus(path)
    result, zip_path = ldaviz.fit(corpus, TOPIC_COUNT), path.with_suffix(".zip")
    change = page.apply_change

    def fit_preprocessed() -> None:
        ldaviz.fit(ldaviz.read_corpus(path, phrases=True, stem=True), TOPIC_COUNT)

    # The page's action, the Python call, and the arguments of the command.
    steps = {
        "stability": (
            partial(change, part="topics", stability=1),
            partial(ldaviz.measure_stability, result),
            [zip_path, "--stability"],
        ),
        "choose K": (partial(change, part="how-many"), None, [path, "--choose-k"]),
        "prevalence": (
            partial(change, part="compare"),
            partial(
                ldaviz.estimate_prevalence, result, corpus.metadata, corpus.metadata.columns[-1]
            ),
            None,
        ),
        "new document": (
            partial(change, part="documents", new_text=_NEW_TEXT),
            partial(result.transform, [_NEW_TEXT]),
            [zip_path, "--classify", _NEW_TEXT],
        ),
        "zip": (
            page.download,
            partial(ldaviz.save_fit, result, zip_path, corpus, overwrite=True),
            None,
        ),
        "phrases and stems": (
            partial(change, phrases=1, stem=1),
            fit_preprocessed,
            [path, "--phrases", "--stem"],
        ),
        "variational": (
            partial(change, method="variational"),
            partial(ldaviz.fit, corpus, TOPIC_COUNT, method="variational"),
            [path, "--method", "variational"],
        ),
    }
    for name, (on_page, in_python, arguments) in steps.items():
        command = arguments and partial(run_python, "-m", "ldaviz", "fit", *arguments)
        actions = {"page": on_page, "Python": in_python, "command": command}
        times = (f"{label} {measure_seconds(run):.2f} s" for label, run in actions.items() if run)
        print(f"  {name}: {', '.join(times)}")

    clicks = {
        "a model page": lambda number: RenderedPage("full-lda", change={"doc": str(number)}),
        "a topic": lambda number: change(part="topics", open=number),
        "a document": lambda number: change(part="documents", doc=number),
    }
    for name, click in clicks.items():
        median = statistics.median(measure_seconds(click, number) for number in range(1, 11))
        print(f"  the frame of {name}: {median * 1e3:.1f} ms")


def main() -> None:
    # pip compiled the peers when it installed them, and a checkout may have no bytecode.
    compileall.compile_dir(Path(ldaviz.__file__).parent, quiet=1)
    warm_up()
    ldaviz.read_corpus(io.BytesIO(generate_tsv(200)))
    with (
        tempfile.TemporaryDirectory() as directory,
        harness.launch_chromium() as browser,
        harness.run_streamlit() as server,
    ):
        for document_count in DOCUMENT_COUNTS:
            path = Path(directory) / "paragraphs.tsv"
            path.write_bytes(load_tsv(document_count))
            print(f"{document_count:,} paragraphs, {TOPIC_COUNT} topics")
            compare_with_peers(path, browser, server)
            time_lab_steps(path)


if __name__ == "__main__":
    main()
