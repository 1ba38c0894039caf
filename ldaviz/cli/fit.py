"""`ldaviz fit`: fit topics to files, and write the zip that the page Your data gives."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from ldaviz.analysis.documents import classify_text
from ldaviz.analysis.export import write_zip
from ldaviz.analysis.fitting import FitSettings, FitSnapshot, add_dropped_words
from ldaviz.analysis.loading import ParsedCorpus, ReadOptions, load_corpus
from ldaviz.analysis.model_selection import iterate_model_selection
from ldaviz.analysis.topic_labels import MAX_DROPPED_WORDS, TopicLabels
from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.errors import InputError
from ldaviz.formats.fit_file.write import check_fit_size
from ldaviz.formats.read.report import UNIT_LABELS, AmbiguousError
from ldaviz.formats.write.atomic import open_atomic_files
from ldaviz.model.evaluation.stability import measure_stability
from ldaviz.model.inference import fitting
from ldaviz.model.inference.result import InferenceMethod
from ldaviz.model.jobs import run_steps
from ldaviz.scenes.scene import MAX_LINK_SEED, MAX_UPLOADED_TOPICS

_PRINTED_WORD_COUNT = 8
_MIN_PRINTED_PROPORTION = 0.02
_SELECTION_COLUMNS = ["k", "score", "perplexity", "coherence", "exclusivity"]


@contextmanager
def _disable_garbage_collection() -> Iterator[None]:
    """Skip cycle detection, which would only traverse the long-lived objects of libraries."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # otherwise they are traversed now, and again at exit
        gc.enable()


@click.command
@click.argument(
    "files",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE...",
)
@click.option(
    "--topics",
    "topic_count",
    type=click.IntRange(1, MAX_UPLOADED_TOPICS),
    metavar="N",
    help="Number of topics, K (default 10, or 3 for fewer than 100 documents).",
)
@click.option("--choose-k", is_flag=True, help="Score a grid of K, and fit the chosen one.")
@click.option(
    "--method",
    type=click.Choice(["gibbs", "variational"]),
    help="Inference method (default gibbs).",
)
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_LINK_SEED),
    metavar="N",
    help="The same seed gives the same topics (default 0).",
)
@click.option("--stability", is_flag=True, help="Measure each topic's stability by five refits.")
@click.option(
    "--classify",
    "new_texts",
    multiple=True,
    metavar="TEXT",
    help="Print the topics of a new document; may be repeated.",
)
@click.option(
    "--out",
    "output_path",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="The zip to write. Without it, the topics are only printed.",
)
@click.option("--force", is_flag=True, help="Replace a zip that exists.")
@click.option("--drop", multiple=True, metavar="WORDS", help="Words to drop; may be repeated.")
@click.option("--keep-all", is_flag=True, help="Keep stop words and rare words.")
@click.option("--phrases", is_flag=True, help="Join frequent word pairs into one token.")
@click.option("--stem", is_flag=True, help="Merge words with the same Snowball stem.")
@click.option(
    "--min-doc-count",
    type=click.IntRange(1),
    metavar="N",
    help="Drop words that occur in fewer documents.",
)
@click.option("--language", metavar="NAME", help="The language of the stop words and the stemmer.")
@click.option("--column", metavar="NAME_OR_N", help="The column that holds the text.")
@click.option(
    "--header", type=click.IntRange(0), metavar="N", help="Rows above the first document."
)
@click.option("--sheet", metavar="NAME_OR_N", help="The sheet of a workbook.")
@click.option(
    "--unit",
    type=click.Choice([unit for unit in UNIT_LABELS if unit != "string"]),
    help="What one document is.",
)
@click.option("--encoding", metavar="NAME", help="The encoding of a text file, such as iso-8859-2.")
@_disable_garbage_collection()
def fit(
    files: tuple[Path, ...],
    topic_count: int | None,
    choose_k: bool,
    method: InferenceMethod | None,
    seed: int | None,
    stability: bool,
    new_texts: tuple[str, ...],
    output_path: Path | None,
    force: bool,
    drop: tuple[str, ...],
    **read_arguments: Any,
) -> None:
    """Fit topics to a text, a table, several files, a directory, a zip or a saved fit.

    How to read the files is detected and printed; the last flags override that.
    """
    if force and not output_path:
        raise click.UsageError("--force has no effect without --out")
    if output_path and output_path.suffix.lower() != ".zip":
        raise click.UsageError("--out must name a .zip")
    if choose_k and topic_count:
        raise click.UsageError("--choose-k and --topics exclude each other")
    with open_atomic_files([output_path] if output_path else [], force) as output_files:
        try:
            corpus = load_corpus(files, ReadOptions(**read_arguments))
        except AmbiguousError as error:
            raise InputError(f"{error} (with --{error.argument})") from None
        click.echo(corpus.summary, err=True)
        defaults, preprocessing = FitSettings.for_corpus(corpus), corpus.documents.preprocessing
        settings = FitSettings(
            topic_count or defaults.topic_count,
            add_dropped_words(defaults.dropped_words, " ".join(drop), preprocessing),
            defaults.seed if seed is None else seed,
            method or defaults.method,
        )
        if len(settings.dropped_words) > MAX_DROPPED_WORDS:
            count = len(settings.dropped_words)
            raise InputError(f"--drop takes up to {MAX_DROPPED_WORDS:,} words, got {count:,}")
        if choose_k:
            settings = replace(settings, topic_count=_choose_topic_count(corpus, settings))
        if output_files:
            check_fit_size(corpus.documents, settings.topic_count)
        model = _fit_model(corpus, settings, needs_stability=stability)
        click.echo(model.fit.describe_priors(), err=True)
        for file in output_files:
            write_zip(file, model, settings.dropped_words, settings.seed)
    _print_topics(model, with_stability=stability)
    for text in new_texts:
        _print_classification(model, text)


def _choose_topic_count(corpus: ParsedCorpus, settings: FitSettings) -> int:
    selection, document_count, _ = run_steps(iterate_model_selection(corpus.documents, settings))
    assert selection
    click.echo(selection.table[_SELECTION_COLUMNS].round(3).to_string(index=False))
    click.echo(f"Chose K = {selection.best} on {document_count:,} documents.\n")
    return selection.best


def _fit_model(
    corpus: ParsedCorpus, settings: FitSettings, *, needs_stability: bool
) -> LabeledTopicModel:
    if saved := settings.find_saved_fit(corpus):
        result, stability = saved.fit, saved.stability
    else:
        documents, stability = corpus.documents.without(settings.dropped_words), None
        result = fitting.fit(
            documents, settings.topic_count, seed=settings.seed, method=settings.method
        )
    if needs_stability and stability is None:
        stability = measure_stability(result)["stability"].to_numpy()
    labels = TopicLabels.from_saved_fit(corpus.saved) if corpus.saved else TopicLabels()
    return LabeledTopicModel(corpus, FitSnapshot.from_finished_fit(result), labels, stability)


def _print_topics(model: LabeledTopicModel, *, with_stability: bool) -> None:
    for k in model.display_order:
        topic = model.get_topic(k)
        scores = f"{topic.proportion:6.1%}"
        if with_stability and model.stability is not None:
            scores += f"  stability {model.stability[k]:.2f}"
        name = f"{topic.name}: " if topic.name else ""
        words = " ".join(word.replace(" ", "_") for word in topic.words[:_PRINTED_WORD_COUNT])
        click.echo(f"{topic.topic_id + 1:3} {scores}  {name}{words}")


def _print_classification(model: LabeledTopicModel, text: str) -> None:
    result = classify_text(model.fit, model.documents.preprocessing, text)
    click.echo(f"\nNew document: {len(result.known_spans):,} known tokens")
    if unknown_words := dict.fromkeys(span.word for span in result.unknown_spans):
        click.echo(f"Unknown words: {' '.join(unknown_words)}")
    for k in np.argsort(-result.theta).tolist() if result.known_spans else ():
        if result.theta[k] >= min(_MIN_PRINTED_PROPORTION, result.theta.max()):
            (low, high), topic = result.intervals[k], model.get_topic(k)
            click.echo(
                f"{topic.topic_id + 1:3} {result.theta[k]:6.1%}  90% interval {low:.0%} to "
                f"{high:.0%}  {topic.format_title()}"
            )
