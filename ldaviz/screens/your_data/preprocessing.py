"""The view Preprocessing: how the file was read and tokenized, with the options for both."""

from collections.abc import Sequence

from ldaviz.analysis.loading import ParsedCorpus
from ldaviz.analysis.topic_model import LabeledTopicModel, format_heading
from ldaviz.errors import InputError
from ldaviz.figures.figure import Figure
from ldaviz.figures.fitted.passages import (
    Excerpt,
    render_excerpts,
    render_word_lists,
    truncate_text,
)
from ldaviz.figures.labels import format_count
from ldaviz.formats.read.documents import Documents
from ldaviz.formats.read.report import UNIT_LABELS, AmbiguousError
from ldaviz.formats.read.sources import SourceFile, format_quoted_list
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.screens.your_data.topics import create_list_panel
from ldaviz.screens.your_data.view import READ_KEYS, YourDataView
from ldaviz.ui import controls
from ldaviz.ui.layout import render_controls
from ldaviz.ui.page import Column, Page, Panel, Row, create_plain_panel

_SELECT_LABELS = {
    "sheet": "Sheet",
    "column": "Text in",
    "header": "Header rows",
    "unit": "Documents",
    "encoding": "Encoding",
    "language": "Language",
}
_EXCERPT_COUNT, _EXCERPT_LENGTH = 2, 130
_PREVIEW_LINE_COUNT, _PREVIEW_LINE_LENGTH = 6, 250
_MAX_OPTIONS, _MAX_OPTION_LENGTH, _MAX_LISTED_WORDS = 200, 40, 60


def build_page(corpus: ParsedCorpus, view: YourDataView, model: LabeledTopicModel | None) -> Page:
    details = Column(
        create_plain_panel("reading", lambda: _render_summary(corpus, view), is_primary=True),
        Panel(
            "first",
            "First documents.",
            lambda: _render_first_documents(corpus.documents),
            is_primary=True,
            is_figure=False,
        ),
        Panel("dropped", "Vocabulary.", lambda: _render_vocabulary(corpus, view), is_figure=False),
        width=13,
    )
    placeholder = Panel("topics", "Topics.", lambda: Figure(""), width=9, is_figure=False)
    return Page(
        "",
        t"Check how the file was read, and which words became {link_term('token', 'tokens')}.",
        Column(Row(create_list_panel(model, None) if model else placeholder, details)),
    )


def build_error_page(error: InputError, preview: SourceFile, view: YourDataView) -> Page:
    """Return the page for a file that cannot be read with these options, or needs one more."""
    message, buttons = f"{str(error).rstrip('.')}.", []
    if isinstance(error, AmbiguousError):
        message = f"{error.cause}. Choose the {error.argument}:"
        key = "labelled_sheet" if view.is_labelled else error.argument
        buttons = [
            controls.Button(
                f"answer-{index}", _format_option(error.argument, option), {key: option}
            )
            for index, option in enumerate(error.options[:_MAX_OPTIONS])
        ]
    if not view.is_labelled and any(map(view.get_value, READ_KEYS)):
        defaults = {key: YourDataView().format_value(key) for key in READ_KEYS}
        buttons.append(controls.Button("reset", "Reset my options", defaults))
    question = Figure(t'<p class="headline">{message}</p><div class="toolbar">{buttons}</div>')
    panels = [create_plain_panel("question", lambda: question)]
    if lines := _read_first_lines(preview):
        excerpts = render_excerpts(
            Excerpt("", truncate_text(line, _PREVIEW_LINE_LENGTH)) for line in lines
        )
        panels.append(
            Panel("first", "The start of the file.", lambda: Figure(excerpts), is_figure=False)
        )
    return Page("", "", Column(*panels))


def create_restore_button(word: str) -> controls.Button:
    text = truncate_text(word, 30)
    attributes = {"class": "dropped-word", "aria-label": f"Restore {text}"}
    return controls.Button("restore", t"<s>{text}</s> ↩", {"keep_word": word}, attributes)


def _format_option(argument: str, option: str | int) -> str:
    if argument == "header":
        return format_count(int(option), "header row") if option else "No header"
    if argument == "unit":
        return UNIT_LABELS[str(option)]
    return truncate_text(str(option), _MAX_OPTION_LENGTH)


def _render_summary(corpus: ParsedCorpus, view: YourDataView) -> Figure:
    summary = t'<p class="read-summary">{corpus.summary}</p>'
    if corpus.saved:
        return Figure(
            t"{summary}<p>This is a saved fit. For other options, upload the original.</p>"
        )
    selects = {}
    for key, label in _SELECT_LABELS.items():
        choice = getattr(corpus.documents.report, key)
        if choice and len(choice.options) > 1:
            options = {
                str(value): str(value) if key == "header" else _format_option(key, value)
                for value in [*choice.options[:_MAX_OPTIONS], choice.value]
            }
            selects[key] = controls.Select(key, label, options, str(choice.value))
    return Figure(t'{summary}<div class="toolbar">{render_controls(selects, view)}</div>')


def _render_first_documents(documents: Documents) -> Figure:
    excerpts = (
        Excerpt(format_heading(documents, doc), truncate_text(text, _EXCERPT_LENGTH))
        for doc, text in enumerate(documents.texts[:_EXCERPT_COUNT])
    )
    return Figure(render_excerpts(excerpts))


def _render_vocabulary(corpus: ParsedCorpus, view: YourDataView) -> Figure:
    documents, preprocessing = corpus.documents, corpus.documents.preprocessing
    options: dict[str, Content] = {}
    if not corpus.saved:
        if documents.report.unit.value != "counts":
            options["phrases"] = controls.Toggle("phrases", "Join phrases", view.phrases)
            options["stem"] = controls.Toggle("stem", "Stem", view.stem)
        options["keep_all"] = controls.Toggle("keep_all", "Keep stop words", view.keep_all)
        options["min_doc_count"] = controls.TextInput(
            "min_doc_count",
            "Minimum documents per word",
            str(preprocessing.min_doc_count),
            {"inputmode": "numeric"},
        )
    attributes = {"placeholder": "Type or paste words", "autocomplete": "off"}
    options["drop"] = controls.TextInput("drop_list", "Drop", "", attributes)

    lists: dict[str, Sequence[tuple[str, int | str]]] = {}
    if view.phrases or preprocessing.phrases:
        lists["phrases"] = [(phrase, "") for phrase in preprocessing.phrases]
    if preprocessing.stem:
        lists["words merged by stem"] = [
            (word, ", ".join(forms[1:])) for word, forms in documents.word_forms.items()
        ]
    lists |= {f"dropped {reason}": words for reason, words in documents.dropped.items()}
    return Figure(
        t'<div class="toolbar">{render_controls(options, view)}</div>{render_word_lists(lists)}'
        t"{_render_custom_stop_words(corpus, view)}",
        f"{format_count(len(documents.vocabulary), 'word')}, {len(documents.words):,} tokens.",
    )


def _render_custom_stop_words(corpus: ParsedCorpus, view: YourDataView) -> Content:
    if not (words := view.dropped_words):
        return ""
    buttons: list[Content] = list(map(create_restore_button, words[-_MAX_LISTED_WORDS:]))
    if len(words) > _MAX_LISTED_WORDS:
        buttons.append(f"and {len(words) - _MAX_LISTED_WORDS:,} more")
    if view.is_control_visible("keep"):
        buttons.append(controls.Button("keep-all", "Restore all", {"drop": ""}))
    content = t'<div class="toolbar">Dropped by you: {buttons}</div>'
    keys = corpus.documents.preprocessing.get_word_keys(words)
    unmatched = [word for word, key in zip(words, keys, strict=True) if key not in corpus.word_ids]
    if unmatched:
        return (
            t"<p>Not in the text, or dropped already: {format_quoted_list(unmatched)}.</p>{content}"
        )
    return content


def _read_first_lines(preview: SourceFile) -> list[str]:
    if preview.is_zip:
        return []
    try:
        complete_lines = SourceFile(preview.name, preview.data.rpartition(b"\n")[0])
        return complete_lines.sample_lines[:_PREVIEW_LINE_COUNT]
    except InputError:  # not a text file
        return []
