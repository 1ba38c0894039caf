"""Accept, delete and download a visitor's data."""

import io
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from threading import Lock

from ldaviz.analysis.export import write_zip
from ldaviz.analysis.fitting import FitSettings
from ldaviz.analysis.loading import ParsedCorpus, ReadOptions, describe_sources, load_corpus
from ldaviz.analysis.simulation import LabelledStatistics
from ldaviz.analysis.topic_labels import TopicLabels
from ldaviz.errors import InputError
from ldaviz.formats.fit_file.read import find_fit_files
from ldaviz.formats.read.numerals import to_natural_sort_key
from ldaviz.formats.read.report import AmbiguousError, WrongReaderError
from ldaviz.formats.read.sources import SourceFile
from ldaviz.scenes.scene import MAX_LINK_SEED
from ldaviz.screens.your_data import YourData
from ldaviz.screens.your_data.changes import record_signatures
from ldaviz.screens.your_data.tasks import (
    MAX_UNPACKED_BYTES,
    create_corpus_task,
    create_statistics_task,
    get_read_options,
)
from ldaviz.screens.your_data.view import YourDataView
from ldaviz.server.cache import release_free_memory
from ldaviz.server.workspace import Workspace
from ldaviz.ui.screen import CommandResult, Download

_WRONG_READER_ADVICE = {
    "read_corpus": "For running text, choose Plain text first",
    "read_labelled": "Choose Labelled tokens first, and upload it there",
    "read_topics": "Upload it under Edit, on the page of Model 3",
}
_REVISION_NOTICE = "Your topic names, dropped words and settings carry over to this upload."
_RESET_NOTICE = (
    "This is a different text, so it starts without your topic names and dropped words. Back "
    "returns to them."
)
_RESTORE_NOTICE = "These are the saved topic names and dropped words. Back returns to your own."
_EXPORT_LOCK = Lock()  # a zip is built in memory, so one is built at a time


def accept_upload(screen: YourData, files: Sequence[SourceFile]) -> CommandResult:
    """Parse and store `files`. If this raises `InputError`, nothing has changed."""
    files = sorted(files, key=lambda file: to_natural_sort_key(file.name))
    workspace = Workspace(describe_sources(files), files)
    open_files = _open_labelled_tokens if screen.view.is_labelled else _open_text
    try:
        updated, notice = open_files(screen, workspace, files)
    except WrongReaderError as error:
        raise InputError(
            f"{str(error).rstrip('.')}. {_WRONG_READER_ADVICE[error.reader]}"
        ) from None
    if previous := screen.upload_store.get(screen.view.upload_key, Workspace):
        if previous.key == workspace.key:
            return CommandResult(link=updated.get_link(), notice=notice, upload_key=previous.key)
        previous.remove_runs(lambda *_: True)  # Back reads its files again
    workspace.add_to_store(screen.upload_store)
    return CommandResult(link=updated.get_link(), notice=notice, upload_key=workspace.key)


def delete_uploads(screen: YourData) -> CommandResult:
    """Remove every upload that this browser made on the page, including replaced ones."""
    screen.upload_store.remove_all(Workspace)
    release_free_memory()
    view = replace(_reset_text(screen.view, ""), labelled_file="", labelled_sheet="")
    link = replace(screen, view=replace(view, source=screen.view.source)).get_link()
    return CommandResult(link=link, notice="Your uploads are deleted from the server.")


def build_download(screen: YourData) -> Download:
    screen = replace(screen, view=replace(screen.view, tab="topics"))
    while screen.has_pending_work():
        screen.advance_work()
        time.sleep(screen.get_poll_delay())
    graph = screen.create_task_graph()
    statistics, sampler = (
        graph.get_result(graph.statistics_task),
        graph.get_result(graph.sampler_task),
    )
    with _EXPORT_LOCK:
        if statistics and sampler:
            data = statistics.build_zip(statistics.apply_strength(sampler, screen.view.strength))
            return Download("ldaviz-simulated.zip", data)
        if not screen.view.is_labelled and (model := graph.get_model()):
            file = io.BytesIO()
            write_zip(file, model, graph.settings.dropped_words, graph.settings.seed)
            return Download("ldaviz-topics.zip", file.getvalue())
    raise InputError("There are no topics to download")


def _open_labelled_tokens(
    screen: YourData, workspace: Workspace, files: Sequence[SourceFile]
) -> tuple[YourData, str]:
    view = screen.view
    if workspace.key != view.labelled_file:
        view = replace(view, labelled_file=workspace.key, labelled_sheet="")
        view = replace(view, strength=1, doc=0, corners=(), topic=0)
    task = create_statistics_task(workspace, view.labelled_sheet)
    try:
        statistics = LabelledStatistics.from_files(files, view.labelled_sheet or None)
    except AmbiguousError as error:  # the page asks for the missing choice
        workspace.start_run(task).fail(error)
    else:
        workspace.start_run(task).finish(statistics)
    return replace(screen, view=view), ""


def _open_text(
    screen: YourData, workspace: Workspace, files: Sequence[SourceFile]
) -> tuple[YourData, str]:
    view, graph = screen.view, screen.create_task_graph()
    has_edits = bool(view.names or view.dropped_words)
    is_same_file = workspace.key == view.text_file
    read = partial(_read_corpus, workspace, files)

    if find_fit_files(files):
        corpus = read(ReadOptions())
        assert corpus
        if is_same_file and not graph.workspace:  # the link holds work done since it was saved
            return screen, ""
        restored = _restore_saved_fit(
            replace(screen, view=_reset_text(view, workspace.key)), corpus
        )
        return restored, _RESTORE_NOTICE if has_edits else ""
    if is_same_file:
        return screen, ""

    previous_run = graph.get_run(graph.corpus_task)
    if view.text_file and not (previous_run and previous_run.error):
        options, previous = get_read_options(view), graph.corpus
        try:
            corpus = read(options)
        except InputError:  # the options of the previous file may not apply to this one
            corpus = None
        # With no previous corpus to compare, the page has asked for the same file again.
        if corpus and (previous is None or corpus.is_revision_of(previous)):
            view = replace(view.with_labels(record_signatures(graph)), text_file=workspace.key)
            return replace(screen, view=view), _REVISION_NOTICE if has_edits else ""
        workspace.remove_runs(lambda key, _: key != ReadOptions())

    view = replace(_reset_text(view, workspace.key), tab="reading")
    if corpus := read(ReadOptions()):
        view = replace(view, topic_count=FitSettings.for_corpus(corpus).topic_count)
    return replace(screen, view=view), _RESET_NOTICE if has_edits else ""


def _read_corpus(
    workspace: Workspace, files: Sequence[SourceFile], options: ReadOptions
) -> ParsedCorpus | None:
    """Read `files` into `workspace`. Return None if the page has to ask how to read them."""
    run = workspace.start_run(create_corpus_task(workspace, options))
    if not run.is_done:
        try:
            run.finish(load_corpus(files, options, MAX_UNPACKED_BYTES))
        except AmbiguousError as error:
            run.fail(error)
    return run.value


def _reset_text(view: YourDataView, upload_key: str) -> YourDataView:
    """Return the default view of a text, with the display settings and the labelled tokens."""
    return YourDataView(
        present=view.present,
        notation=view.notation,
        show=view.show,
        move=view.move,
        method=view.method,
        text_file=upload_key,
        labelled_file=view.labelled_file,
        labelled_sheet=view.labelled_sheet,
    )


def _restore_saved_fit(screen: YourData, corpus: ParsedCorpus) -> YourData:
    assert corpus.saved
    settings = FitSettings.for_corpus(corpus)
    unchecked = replace(
        screen.view.with_labels(TopicLabels.from_saved_fit(corpus.saved)),
        topic_count=settings.topic_count,
        dropped_words=settings.dropped_words,
        method=settings.method,
    )
    view, errors = screen.view.apply_overrides(unchecked.diff_from(screen.view))
    if not 0 <= settings.seed <= MAX_LINK_SEED:
        errors.append(f"seed must be from 0 to {MAX_LINK_SEED:,}")
    if errors:
        raise InputError(f"A link cannot hold this fit: {errors[0]}")
    return replace(screen, view=view, scene=replace(screen.scene, seed=settings.seed))
