"""The tasks that one link requires, and their results so far."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, cast

from ldaviz.analysis import fitting
from ldaviz.analysis.documents import (
    Classification,
    SearchResult,
    classify_text,
    compute_credible_intervals,
    iterate_search,
)
from ldaviz.analysis.fitting import FitSettings, FitSnapshot
from ldaviz.analysis.grouping import Comparison, GroupedMetadata
from ldaviz.analysis.loading import ParsedCorpus, ReadOptions, load_corpus
from ldaviz.analysis.model_selection import (
    MAX_SAMPLE_TOKENS,
    TOPIC_COUNTS,
    SelectionSnapshot,
    iterate_model_selection,
)
from ldaviz.analysis.simulation import LabelledStatistics, simulate_from_fit
from ldaviz.analysis.topic_labels import TopicLabels
from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.errors import InputError
from ldaviz.model.arrays import Floats
from ldaviz.model.evaluation.stability import iterate_stability
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.sampler import Sampler
from ldaviz.model.inference.result import Fit, InferenceMethod
from ldaviz.model.jobs import Steps
from ldaviz.screens.shared.views import get_page_range
from ldaviz.screens.your_data import examples
from ldaviz.screens.your_data.view import NO_CLUSTERS, YourDataView
from ldaviz.server.cache import SizedTTLCache
from ldaviz.server.memory_budget import MEGABYTE
from ldaviz.server.upload_store import MAX_CLIENT_MEGABYTES, UploadStore
from ldaviz.server.workspace import Task, TaskRun, Workspace, wrap_as_steps

MAX_UNPACKED_BYTES = 400 * MEGABYTE  # of a saved fit; more than any that the page writes
SIMULATED_PAGE_SIZE = 3
_STABILITY_RUN_COUNT = 5
_MAX_AUTOMATIC_STABILITY_SECONDS = 0.6  # estimated, of one fit
_READ_BYTES_PER_FILE_BYTE, _READ_SECONDS_PER_FILE_BYTE = 6, 5e-8
_SMALL_RESULT_BYTES = 100_000


def _create_example_workspace(key: tuple[bool, Hashable]) -> Workspace:
    is_labelled, _ = key
    file = examples.load_labelled_tokens() if is_labelled else examples.build_letters()
    return Workspace(file.name, [file])


_EXAMPLE_WORKSPACES = SizedTTLCache(_create_example_workspace, lambda item: item.byte_count)


def get_read_options(view: YourDataView) -> ReadOptions:
    return ReadOptions(
        sheet=view.sheet or None,
        header=int(view.header) if view.header else None,
        column=view.column or None,
        unit=view.unit or None,
        encoding=view.encoding or None,
        language=view.language or None,
        keep_all=view.keep_all,
        phrases=view.phrases,
        stem=view.stem,
        min_doc_count=int(view.min_doc_count) if view.min_doc_count else None,
    )


def create_corpus_task(workspace: Workspace, options: ReadOptions) -> Task[ParsedCorpus]:
    def read_files() -> ParsedCorpus:
        return load_corpus(workspace.load_files(), options, MAX_UNPACKED_BYTES)

    return _create_read_task(workspace, options, read_files, _measure_corpus)


def create_statistics_task(workspace: Workspace, sheet: str) -> Task[LabelledStatistics]:
    def read_files() -> LabelledStatistics:
        return LabelledStatistics.from_files(workspace.load_files(), sheet or None)

    return _create_read_task(
        workspace, ("labelled", sheet), read_files, lambda result: result.nbytes
    )


class TaskGraph:
    """Created for each request, so that no connection keeps a deleted upload alive.

    A `*_task` is None if the link does not require it, or until its inputs are finished.
    """

    def __init__(self, view: YourDataView, seed: int, store: UploadStore) -> None:
        self.view, self.store = view, store
        self.settings = FitSettings(
            view.topic_count, view.dropped_words, seed, cast(InferenceMethod, view.method)
        )
        self.workspace: Workspace | None
        if view.upload_key:
            self.workspace = store.get(view.upload_key, Workspace)
        else:  # shared by the clients with the same settings
            key = (frozenset(view.dropped_words), seed)
            self.workspace = _EXAMPLE_WORKSPACES((view.is_labelled, key))

    def list_tasks(self) -> list[Task[Any]]:
        """Return the required tasks, in the order in which they run."""
        tasks: list[Task[Any] | None] = [self.statistics_task, self.sampler_task]
        if not self.view.is_labelled:
            tasks = [self.corpus_task, self.search_task, self.metadata_task, self.fit_task]
            tasks += [self.intervals_task, self.classification_task, self.comparison_task]
            tasks += [self.simulation_task, self.selection_task, self.stability_task]
        return [task for task in tasks if task]

    def find_pending_task(self) -> Task[Any] | None:
        workspace = self.workspace
        return next(filter(workspace.is_pending, self.list_tasks()), None) if workspace else None

    def get_queue_position(self) -> int:
        run = self.get_run(self.find_pending_task())
        return run.queue_position if run else 0

    def advance(self) -> None:
        if self.workspace:
            self.workspace.advance(self.list_tasks)
            if not self.view.is_labelled and (snapshot := self.get_result(self.fit_task)):
                self.workspace.record_top_words(self._fit_key, snapshot.summary.top_words)

    def get_run[Result](self, task: Task[Result] | None) -> TaskRun[Result] | None:
        return self.workspace.get_run(task) if self.workspace and task else None

    def get_value[Result](self, task: Task[Result] | None) -> Result | None:
        """Return the result of `task`, which may be partial."""
        run = self.get_run(task)
        return run.value if run else None

    def get_result[Result](self, task: Task[Result] | None) -> Result | None:
        run = self.get_run(task)
        return run.value if run and run.is_done else None

    def list_errors(self) -> list[InputError]:
        return [run.error for run in map(self.get_run, self.list_tasks()) if run and run.error]

    @property
    def corpus(self) -> ParsedCorpus | None:
        return self.get_result(self.corpus_task)

    @property
    def finished_fit(self) -> Fit | None:
        snapshot = self.get_result(self.fit_task)
        return snapshot.summary.fit if snapshot else None

    @property
    def labels(self) -> TopicLabels:
        view = self.view
        if view.signatures or view.text_file:
            return view.labels
        return TopicLabels(view.names, examples.SIGNATURES)

    def get_model(self) -> LabeledTopicModel | None:
        corpus, snapshot = self.corpus, self.get_value(self.fit_task)
        if not (corpus and snapshot):
            return None
        stability = self._get_saved_stability(corpus)
        if stability is None:
            stability = self.get_result(self._create_stability_task(corpus))
        return LabeledTopicModel(corpus, snapshot, self.labels, stability)

    def get_finished_top_words(self) -> list[list[str]] | None:
        """Return the top words of the link's fit if it ever finished, even if it was evicted."""
        return self.workspace.get_top_words(self._fit_key) if self.workspace else None

    @cached_property
    def corpus_task(self) -> Task[ParsedCorpus] | None:
        return create_corpus_task(self.workspace, self._options) if self.workspace else None

    @property
    def fit_task(self) -> Task[FitSnapshot] | None:
        run, workspace, settings = self.get_run(self.corpus_task), self.workspace, self.settings
        if not (workspace and run and (corpus := run.value)):
            return None
        documents, topic_count = corpus.documents, settings.topic_count
        if settings.find_saved_fit(corpus):  # its arrays count as the corpus's
            return Task(self._fit_key, partial(fitting.iterate_fit, corpus, settings))
        available_bytes = MAX_CLIENT_MEGABYTES * MEGABYTE - workspace.stored_bytes - run.byte_count
        result_bytes = fitting.estimate_result_bytes(documents, topic_count)
        if result_bytes > available_bytes:
            return Task(self._fit_key, partial(_reject_fit, corpus, available_bytes))
        return Task(
            self._fit_key,
            partial(fitting.iterate_fit, corpus, settings),
            lambda _: result_bytes,
            fitting.estimate_peak_bytes(documents, topic_count),
            fitting.estimate_seconds(documents, topic_count),
        )

    @property
    def stability_task(self) -> Task[Floats] | None:
        """Required by the views that show it: on request, or unasked if it is cheap."""
        corpus = self.corpus
        if not corpus or self.view.tab not in ("topics", "how-many"):
            return None
        seconds = fitting.estimate_seconds(corpus.documents, self.settings.topic_count)
        is_required = self.view.stability or seconds <= _MAX_AUTOMATIC_STABILITY_SECONDS
        if not is_required or self._get_saved_stability(corpus) is not None:
            return None
        return self._create_stability_task(corpus)

    @property
    def selection_task(self) -> Task[SelectionSnapshot] | None:
        corpus, settings = self.corpus, self.settings
        if not corpus or self.view.tab != "how-many":
            return None
        documents = corpus.documents
        fraction = min(1, MAX_SAMPLE_TOKENS / len(documents.words))
        vocabulary_fraction = fraction**0.5  # Heaps' law
        return Task(
            (self._options, "selection", replace(settings, topic_count=0).key),
            partial(iterate_model_selection, documents, settings),
            lambda snapshot: 32 * snapshot.document_count * len(TOPIC_COUNTS),
            int(vocabulary_fraction * fitting.estimate_peak_bytes(documents, TOPIC_COUNTS[-1])),
            fraction * fitting.estimate_seconds(documents, sum(TOPIC_COUNTS)),
        )

    @property
    def search_task(self) -> Task[SearchResult] | None:
        query = self.view.search
        if not (self.view.tab == "documents" and query and (corpus := self.corpus)):
            return None
        start = partial(iterate_search, corpus, query)
        return Task((self._options, "search", query), start, lambda result: result.docs.nbytes)

    @property
    def intervals_task(self) -> Task[Floats] | None:
        if self.view.tab != "documents" or self.view.shows_new_text:
            return None
        doc = self.get_open_document()
        return self._create_fit_query(
            ("intervals", doc), lambda fit: compute_credible_intervals(fit, doc)
        )

    @property
    def classification_task(self) -> Task[Classification] | None:
        if not (self.view.shows_new_text and (corpus := self.corpus)):
            return None
        text, preprocessing = self.view.new_text, corpus.documents.preprocessing
        return self._create_fit_query(
            ("classify", text), lambda fit: classify_text(fit, preprocessing, text)
        )

    @property
    def metadata_task(self) -> Task[GroupedMetadata] | None:
        if not (self.view.tab == "compare" and (corpus := self.corpus)):
            return None
        start = wrap_as_steps(partial(GroupedMetadata.from_documents, corpus.documents))
        return Task((self._options, "metadata"), start, lambda result: result.nbytes)

    @property
    def comparison_task(self) -> Task[Comparison | None] | None:
        if not (metadata := self.get_result(self.metadata_task)):
            return None
        by = metadata.select_column(self.view.by)
        options = {NO_CLUSTERS: False} | {label: label for label in metadata.cluster_columns}
        cluster = options.get(self.view.cluster)  # None detects it
        return self._create_fit_query(
            ("compare", by, cluster), lambda fit: metadata.compare_topics(fit, by, cluster)
        )

    @property
    def simulation_task(self) -> Task[Corpus] | None:
        if self.view.tab != "look-alikes":
            return None
        docs, seed = self.get_simulated_documents(), self.settings.seed
        return self._create_fit_query(
            ("simulate", docs), lambda fit: simulate_from_fit(fit, docs, seed)
        )

    @property
    def statistics_task(self) -> Task[LabelledStatistics] | None:
        if not (self.workspace and self.view.is_labelled):
            return None
        return create_statistics_task(self.workspace, self.view.labelled_sheet)

    @property
    def sampler_task(self) -> Task[Sampler] | None:
        if not (statistics := self.get_result(self.statistics_task)):
            return None
        seed, byte_count = self.settings.seed, statistics.sampler_bytes
        start = wrap_as_steps(partial(statistics.create_sampler, seed))
        return Task(
            ("sampler", self.view.labelled_sheet, seed), start, lambda _: byte_count, byte_count
        )

    def get_open_document(self) -> int:
        """Return the index of the selected document, or else of the search's current match."""
        view, corpus, matches = self.view, self.corpus, self.get_result(self.search_task)
        if matches and len(matches.docs) and not view.doc:
            return int(matches.docs[min(view.rank, len(matches.docs)) - 1])
        return view.get_document_index(len(corpus.documents.lengths)) if corpus else 0

    def get_simulated_documents(self) -> range:
        document_count = len(corpus.documents.lengths) if (corpus := self.corpus) else 1
        page = get_page_range(self.view.get_document_index(document_count), SIMULATED_PAGE_SIZE)
        return range(document_count)[page.start : page.stop]

    @cached_property
    def _options(self) -> ReadOptions:
        return get_read_options(self.view)

    @cached_property
    def _fit_key(self) -> Hashable:
        return self._options, "fit", self.settings.key

    def _create_fit_query[Result](
        self, key: Hashable, compute: Callable[[Fit], Result]
    ) -> Task[Result] | None:
        """Return a task that derives a small result from the finished fit in one step."""
        if not (fit := self.finished_fit):
            return None
        start = wrap_as_steps(partial(compute, fit))
        return Task((self._fit_key, key), start, lambda _: _SMALL_RESULT_BYTES)

    def _create_stability_task(self, corpus: ParsedCorpus) -> Task[Floats] | None:
        if not (fit := self.finished_fit):
            return None
        documents, topic_count = corpus.documents, self.settings.topic_count
        return Task(
            (self._fit_key, "stability"),
            partial(iterate_stability, fit, _STABILITY_RUN_COUNT),
            peak_bytes=fitting.estimate_peak_bytes(documents, topic_count),
            cost_seconds=_STABILITY_RUN_COUNT * fitting.estimate_seconds(documents, topic_count),
        )

    def _get_saved_stability(self, corpus: ParsedCorpus) -> Floats | None:
        saved = self.settings.find_saved_fit(corpus)
        return saved.stability if saved else None


def _create_read_task[Result](
    workspace: Workspace,
    key: Hashable,
    read: Callable[[], Result],
    get_size: Callable[[Result], int],
) -> Task[Result]:
    return Task(
        key,
        wrap_as_steps(read),
        get_size,
        _READ_BYTES_PER_FILE_BYTE * workspace.file_bytes,
        _READ_SECONDS_PER_FILE_BYTE * workspace.file_bytes,
    )


def _measure_corpus(corpus: ParsedCorpus) -> int:
    saved, byte_count = corpus.saved, corpus.documents.nbytes
    return byte_count + (fitting.estimate_result_bytes(saved.fit, len(saved.names)) if saved else 0)


def _reject_fit(corpus: ParsedCorpus, available_bytes: int) -> Steps[FitSnapshot]:
    documents = corpus.documents
    fixed_bytes = fitting.estimate_result_bytes(documents, 0)
    bytes_per_topic = fitting.estimate_result_bytes(documents, 1) - fixed_bytes
    max_topic_count = (available_bytes - fixed_bytes) // bytes_per_topic
    limit = (
        f"memory for up to {max_topic_count} topics" if max_topic_count > 0 else "too little memory"
    )
    raise InputError(
        f"With {len(documents.lengths):,} documents and {len(documents.vocabulary):,} distinct "
        f"words, the page has {limit}. The command ldaviz fit has no such limit"
    )
    yield
