"""The page around each view: tabs, the status line, the sidebar, and the waiting states."""

from dataclasses import replace

from ldaviz.figures.figure import Figure
from ldaviz.figures.fitted.passages import truncate_text
from ldaviz.figures.labels import format_count
from ldaviz.markup import Content
from ldaviz.screens.shared.views import METHOD_LABELS
from ldaviz.screens.your_data import (
    DELETE_COMMAND,
    compare,
    documents,
    labelled,
    model_selection,
    preprocessing,
    simulation,
    topics,
)
from ldaviz.screens.your_data.tasks import TaskGraph
from ldaviz.screens.your_data.view import SOURCES, TABS
from ldaviz.server.upload_store import RETENTION_MINUTES
from ldaviz.ui import controls
from ldaviz.ui.page import Column, Controls, Page, create_plain_panel

_VIEW_BUILDERS = {
    "topics": topics.build_page,
    "documents": documents.build_page,
    "compare": compare.build_page,
    "how-many": model_selection.build_page,
    "look-alikes": simulation.build_page,
}
_ABSENCE_CAUSES = {
    "deleted": "You deleted the upload that this link names.",
    "expired": f"The upload that this link names expired after {RETENTION_MINUTES:g} idle minutes.",
    "evicted": "The upload that this link names was evicted by a later upload of yours.",
    "unknown": "The upload that this link names is not on the server for this browser.",
}
_RETENTION_NOTE = (
    f"Uploads stay in the server’s memory, for this browser alone, until {RETENTION_MINUTES:g} "
    "idle minutes pass."
)
_MIN_RELIABLE_TOKENS = 300
_RECENT_DROP_COUNT = 2
_MAX_SOURCE_NAME_LENGTH = 40


def build_page(graph: TaskGraph) -> Page:
    view = graph.view
    tabs = {"source": controls.Tabs("source", "Kind of data", SOURCES, view.source)}
    if graph.workspace is None:
        cause = _ABSENCE_CAUSES[graph.store.get_absence_reason(view.upload_key)]
        warning = (
            t"<b>{cause}</b> Upload the same file again: the link still holds your settings, "
            t"topic names and dropped words."
        )
        page = Page("", "", Column(create_plain_panel("gone", lambda: Figure(""))), warning=warning)
    else:
        page = _build_labelled_page(graph) if view.is_labelled else _build_text_page(graph)
        page = replace(page, toolbar=_create_toolbar(graph, page.toolbar))
        if not view.is_labelled:
            tabs = {"part": controls.Tabs("part", "View", TABS, view.tab), **tabs}
    return replace(page, tabs=tabs, sidebar_controls=_create_sidebar_controls(graph))


def _build_text_page(graph: TaskGraph) -> Page:
    corpus, errors = graph.corpus, graph.list_errors()
    if corpus is None:
        return _build_unread_page(graph)
    model, fit_run = graph.get_model(), graph.get_run(graph.fit_task)
    page: Page | None = None
    if graph.view.tab == "reading" or (fit_run and fit_run.error):
        page = preprocessing.build_page(corpus, graph.view, model)
    elif model:
        page = _VIEW_BUILDERS[graph.view.tab](graph, model)
    warnings = [f"{str(error).rstrip('.')}." for error in errors]
    if model and len(model.fit.words) < _MIN_RELIABLE_TOKENS:
        token_count = format_count(len(model.fit.words), "token")
        warnings.append(f"With only {token_count}, these topics may be mostly noise.")
    page = page or _build_waiting_page(graph, "Fitting the topics…")
    return replace(page, warning=" ".join(warnings))


def _build_labelled_page(graph: TaskGraph) -> Page:
    statistics, sampler = (
        graph.get_result(graph.statistics_task),
        graph.get_result(graph.sampler_task),
    )
    if statistics and sampler:
        return labelled.build_page(statistics, sampler, graph.view)
    return _build_unread_page(graph)


def _build_unread_page(graph: TaskGraph) -> Page:
    assert graph.workspace
    if errors := graph.list_errors():
        return preprocessing.build_error_page(errors[0], graph.workspace.preview, graph.view)
    return _build_waiting_page(graph, "Reading…")


def _build_waiting_page(graph: TaskGraph, activity: str) -> Page:
    if position := graph.get_queue_position():
        activity = (
            f"The server is busy: you are at position {position} in the queue. Keep this page "
            "open, and the work starts by itself."
        )
    figure = Figure(t'<p class="headline">{activity}</p>')
    return Page("", "", Column(create_plain_panel("waiting", lambda: figure)))


def _create_toolbar(graph: TaskGraph, view_controls: Controls) -> Controls:
    assert graph.workspace
    view = graph.view
    name = truncate_text(graph.workspace.name, _MAX_SOURCE_NAME_LENGTH)
    if not view.upload_key:
        name = "A made-up example"
    status = t'<span class="status data"><b>{name}</b>{_describe_progress(graph)}</span>'
    drops = {} if view.is_labelled else {"drop": _create_recent_drops(view.dropped_words)}
    download: Content = controls.Button("download", "Download", None)
    if graph.get_result(graph.sampler_task) if view.is_labelled else graph.finished_fit:
        download = controls.DownloadButton("Download")
    return {"data": status, **drops, **view_controls, "download": download}


def _describe_progress(graph: TaskGraph) -> str:
    view = graph.view
    if view.is_labelled:
        statistics = graph.get_result(graph.statistics_task)
        return f": {format_count(len(statistics.tokens.lengths), 'document')}" if statistics else ""
    if not (corpus := graph.corpus):
        return ""
    document_count, run = len(corpus.documents.lengths), graph.get_run(graph.fit_task)
    text = f": {format_count(document_count, 'document')}"
    if not view.upload_key:
        text = f": {document_count} letters to a newspaper"
    if position := graph.get_queue_position():
        return f"{text} · position {position} in the queue…"
    if run and not run.is_done:
        unit = "iteration" if view.method == "variational" else "sweep"
        return f"{text} · fitting, {unit} {run.value.summary.fit.sweeps if run.value else 0}…"
    return text


def _create_recent_drops(words: tuple[str, ...]) -> Content:
    """Show the last dropped words, so that an accidental click is noticed and can be undone."""
    buttons = list(map(preprocessing.create_restore_button, words[-_RECENT_DROP_COUNT:]))
    if len(words) > _RECENT_DROP_COUNT:
        label = f"{len(words) - _RECENT_DROP_COUNT:,} more dropped"
        buttons.append(controls.Button("dropped", label, {"part": "reading"}))
    return controls.Group(*buttons)


def _create_sidebar_controls(graph: TaskGraph) -> Controls:
    view = graph.view
    label, content = "Upload a text", "Documents, one a line or a paragraph; or a table"
    if view.is_labelled:
        label, content = "Upload a table", "A table with the columns doc, word and topic"
    items: list[Content] = [
        controls.FileInput(label, multiple=not view.is_labelled),
        controls.PasteInput("Or paste", content),
    ]
    if view.upload_key and graph.workspace:
        items.append(controls.CommandButton("Delete my upload", DELETE_COMMAND))
    elif view.upload_key:
        items.append(controls.Link("Back to the example", f"your-data?source={view.source}"))
    sidebar = {"file": controls.Group(*items, t'<p class="retention">{_RETENTION_NOTE}</p>')}
    if view.is_labelled or graph.workspace is None:
        return sidebar
    return {"method": controls.Select("method", "Inference", METHOD_LABELS, view.method), **sidebar}
