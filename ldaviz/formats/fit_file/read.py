"""Read a saved fit. Nothing is tokenized or fitted again, so every release shows the same work."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ldaviz.errors import InputError
from ldaviz.formats.cells import escape_cell, unescape_cell
from ldaviz.formats.fit_file import FORMAT, SETTINGS_FILE, VERSION, SavedFit, TopicName
from ldaviz.formats.fit_file.columns import read_columns, unescape_formulas
from ldaviz.formats.read.archives import FileEntry, list_zip_entries
from ldaviz.formats.read.documents import CUSTOM_STOP_WORDS_REASON, Documents
from ldaviz.formats.read.report import Choice, ReadReport
from ldaviz.formats.read.sources import MAX_TOKENS, SourceFile, check_limit
from ldaviz.formats.versions import check_version
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.result import Fit
from ldaviz.model.inference.validation import validate_integer_array
from ldaviz.text.preprocessing import Preprocessing
from ldaviz.text.pruning import DroppedWords

_REQUIRED_FILES = (SETTINGS_FILE, "phi.csv", "theta.csv", "dropped.csv", "tokens.csv")
_STRING, _INTEGER, _FLOAT = pa.string(), pa.int32(), pa.float32()
_MAX_INTEGER = 2**31 - 1
_MAX_CAUSE_LENGTH = 200
_DAMAGE_ADVICE = "open the zip as it was downloaded"
_VERSION_1_DEFAULTS: dict[str, object] = {
    "method": "gibbs",
    "alpha_source": "unknown",
    "beta_source": "unknown",
    "elbo_trace": [],
    "stability": None,
    "word_forms": {},
}


def find_fit_files(sources: Sequence[Path | SourceFile]) -> dict[str, FileEntry]:
    """Return the files of the saved fit in `sources`, zipped or not, or {} if there is none.

    The size limit of a corpus does not apply to them.
    """
    entries = [entry for source in sources for entry in _iter_entries(source)]
    names = [PurePosixPath(entry.name).name for entry in entries]
    if names.count(SETTINGS_FILE) > 1:
        raise InputError("There are several saved fits; open one at a time")
    return dict(zip(names, entries, strict=True)) if SETTINGS_FILE in names else {}


def read_fit(files: Mapping[str, FileEntry], max_unpacked_bytes: int) -> SavedFit:
    for name in _REQUIRED_FILES:
        if name not in files:
            raise InputError(f"This saved fit lacks its {name}; open the whole zip")
    unpacked_bytes = sum(files[name].size for name in _REQUIRED_FILES)
    if unpacked_bytes > max_unpacked_bytes:
        raise InputError(
            f"This saved fit unpacks to {unpacked_bytes / 2**20:,.0f} MB, and the limit here is "
            f"{max_unpacked_bytes / 2**20:,.0f} MB"
        )
    settings = _Settings(files[SETTINGS_FILE])
    try:
        return _parse_fit(settings, files)
    except InputError as error:
        cause = str(error)[:_MAX_CAUSE_LENGTH].rstrip(".")
        raise InputError(
            f"This saved fit is damaged, or was edited ({cause}); {_DAMAGE_ADVICE}"
        ) from None


class _Settings:
    """The settings file, with type-checked access."""

    def __init__(self, entry: FileEntry) -> None:
        try:
            values = json.loads(entry.load().data)
        except ValueError, RecursionError:
            values = None
        if not isinstance(values, dict) or values.get("format") != FORMAT:
            raise InputError(f"The file {SETTINGS_FILE} is damaged; {_DAMAGE_ADVICE}")
        check_version(values, VERSION, "This is a version {} saved fit")
        self.is_version_1 = values.get("version") == 1
        self.values: dict[str, Any] = _VERSION_1_DEFAULTS | values if self.is_version_1 else values

    def get_value[Value](self, key: str, value_type: type[Value]) -> Value:
        return _check_type(key, self.values.get(key), value_type)

    def get_list[Item](self, key: str, item_type: type[Item]) -> list[Item]:
        return [_check_type(key, item, item_type) for item in self.get_value(key, list)]

    def has_value(self, key: str) -> bool:
        return self.values.get(key) is not None


def _check_type[Value](key: str, value: object, value_type: type[Value]) -> Value:
    if not isinstance(value, value_type):
        expected, actual = value_type.__name__, type(value).__name__
        raise InputError(f"{SETTINGS_FILE}: field {key!r} must be {expected}, got {actual}")
    return value


def _iter_entries(source: Path | SourceFile) -> Iterator[FileEntry]:
    if isinstance(source, SourceFile):
        entry = FileEntry(source.name, len(source.data), lambda: source)
        yield from list_zip_entries(source.data) if source.is_zip else [entry]
    elif source.is_dir():
        for settings_path in source.rglob(SETTINGS_FILE):
            for path in filter(Path.is_file, map(settings_path.with_name, _REQUIRED_FILES)):
                yield from _iter_entries(path)
    elif source.name in _REQUIRED_FILES:
        size = source.stat().st_size
        yield FileEntry(source.name, size, lambda: SourceFile(source.name, source.read_bytes()))
    elif source.is_file() and _has_settings_file(source):
        yield from list_zip_entries(source.read_bytes())


def _has_settings_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return any(PurePosixPath(name).name == SETTINGS_FILE for name in archive.namelist())
    except zipfile.BadZipFile, OSError:  # the corpus reader reports the cause
        return False


def _parse_fit(settings: _Settings, files: Mapping[str, FileEntry]) -> SavedFit:
    numbers, names = settings.get_list("numbers", int), settings.get_list("names", str)
    if not 0 < len(set(numbers)) == len(numbers) == len(names):
        raise InputError("each topic needs a unique entry in 'numbers' and one in 'names'")
    if not 1 <= min(numbers) <= max(numbers) <= _MAX_INTEGER:
        raise InputError("a topic's number is out of range")
    stability = None
    if settings.has_value("stability"):
        stability = np.array(settings.get_list("stability", float))
        if len(stability) != len(numbers) or not ((stability >= 0) & (stability <= 1)).all():
            raise InputError("'stability' needs a value from 0 to 1 for each topic")

    topic_schema = [(f"topic {number}", _FLOAT) for number in numbers]
    documents, theta, topics = _read_documents(settings, files, numbers, topic_schema)
    phi_words, *phi_rows = read_columns(files["phi.csv"], [("word", _STRING), *topic_schema])
    # The rows of phi.csv may have been sorted in a spreadsheet.
    phi_columns = {word: index for index, word in enumerate(_unescape_words(phi_words))}
    is_fitted = np.array([word in phi_columns for word in documents.vocabulary], bool)
    vocabulary, has_topic = tuple(compress(documents.vocabulary, is_fitted)), topics >= 0
    if len(vocabulary) != len(phi_words) or (is_fitted[documents.words] != has_topic).any():
        raise InputError("phi.csv and tokens.csv have different words")
    if not has_topic.any():
        raise InputError("tokens.csv has no token with a topic")
    unchecked_fields: dict[str, Any] = {  # the constructor validates them
        key: settings.values.get(key) for key in ("beta", "method", "alpha_source", "beta_source")
    }
    fit = Fit(
        vocabulary=vocabulary,
        words=(np.cumsum(is_fitted, dtype=np.int32) - 1)[documents.words[has_topic]],
        lengths=np.diff(np.searchsorted(np.flatnonzero(has_topic), documents.offsets)),
        phi=_stack_columns(phi_rows).take([phi_columns[word] for word in vocabulary], axis=1),
        theta=theta,
        topics=topics[has_topic],
        alpha=np.array(settings.get_list("alpha", float)),
        sweeps=settings.get_value("sweeps", int),
        elbo_trace=np.array(settings.get_list("elbo_trace", float)),
        preprocessing=documents.preprocessing,
        **unchecked_fields,
    )
    return SavedFit(
        source_name=settings.get_value("source", str),
        read_arguments=settings.get_value("reading", dict),
        read_summary=settings.get_value("sentence", str),
        documents=documents,
        dropped_words=settings.get_list("dropped", str),
        seed=settings.get_value("seed", int) if settings.has_value("seed") else None,
        fit=fit,
        topic_ids=[number - 1 for number in numbers],
        names=names,
        unmatched_names=list(map(_parse_topic_name, settings.get_list("waiting", list))),
        stability=stability,
    )


def _read_documents(
    settings: _Settings,
    files: Mapping[str, FileEntry],
    topic_numbers: Sequence[int],
    topic_schema: Sequence[tuple[str, pa.DataType]],
) -> tuple[Documents, Floats, Ints]:
    """Return the corpus, θ, and the topic of each token, which is −1 for a dropped word."""
    labels, arguments = settings.get_list("columns", str), settings.get_value("reading", dict)
    unit = _check_type("unit", arguments.get("unit"), str)
    text_label = str(arguments.get("column", "text"))
    schema = [("doc", _INTEGER), ("line", _INTEGER)]
    schema += [(label, _STRING) for label in (*labels, text_label)]
    lines, *columns = _sort_by_document(read_columns(files["theta.csv"], [*schema, *topic_schema]))
    theta = np.ascontiguousarray(_stack_columns(columns[-len(topic_schema) :]).T)
    del columns[-len(topic_schema) :]
    *metadata, text_cells = (
        pa.array(_unescape_words(cells), _STRING)
        if settings.is_version_1
        else unescape_formulas(cells)
        for cells in columns
    )
    texts: list[str] = text_cells.to_pylist()

    vocabulary = tuple(settings.get_list("vocabulary", str))
    docs, words, topics = _read_tokens(files["tokens.csv"], vocabulary, topic_numbers, len(texts))
    dropped = _read_dropped_words(files["dropped.csv"], set(vocabulary))
    if settings.is_version_1:
        preprocessing = Preprocessing.from_version_1(texts, unit, dropped)
    else:
        preprocessing = Preprocessing.from_dict(settings.values.get("preprocessing"))
    column = Choice(text_label, ()) if "column" in arguments else None
    documents = Documents(
        vocabulary=vocabulary,
        words=words,
        lengths=np.bincount(docs, minlength=len(texts)),
        texts=texts,
        lines=validate_integer_array("line in theta.csv", _to_numpy(lines), _MAX_INTEGER),
        report=ReadReport(Choice(unit, (unit,)), column=column, document_count=len(texts)),
        metadata_cells=dict(zip(labels, metadata, strict=True)),
        preprocessing=preprocessing,
        dropped=dropped,
        word_forms={
            word: tuple(map(str, _check_type("word_forms", forms, list)))
            for word, forms in settings.get_value("word_forms", dict).items()
        },
    )
    return documents, theta, topics


def _sort_by_document(columns: list[pa.Array]) -> list[pa.Array]:
    """Return the columns after `doc`, in its order: users sort theta.csv by a topic and save it."""
    docs, *others = columns
    doc_numbers = _to_numpy(docs)
    order = np.argsort(doc_numbers)
    if not np.array_equal(doc_numbers[order], np.arange(1, len(order) + 1)):
        raise InputError("theta.csv needs one row for each doc")
    return others if (np.diff(order) > 0).all() else [column.take(order) for column in others]


def _parse_topic_name(entry: object) -> TopicName:
    match entry:
        case [int(number), str(name), str(signature)] if number >= 1:
            return TopicName(number - 1, name, signature)
    raise InputError("each entry of 'waiting' needs a number, a name and a signature")


def _read_tokens(
    entry: FileEntry, vocabulary: Sequence[str], topic_numbers: Sequence[int], document_count: int
) -> tuple[Ints, Ints, Ints]:
    """Return the 0-based document, word and topic of each token."""
    schema = [("doc", _INTEGER), ("word", _STRING), ("topic", _INTEGER)]
    docs, words, topics = read_columns(entry, schema)
    check_limit(len(docs), MAX_TOKENS, "tokens")
    word_ids = pc.index_in(words, pa.array(map(escape_cell, vocabulary), _STRING))
    if word_ids.null_count:
        raise InputError("tokens.csv has a word that is not in the vocabulary")
    doc_ids = validate_integer_array(
        "doc − 1 in tokens.csv", _to_numpy(docs) - 1, document_count - 1
    )
    if (np.diff(doc_ids) < 0).any():
        raise InputError("tokens.csv is not sorted by doc")
    topic_indices = pc.index_in(topics, pa.array(topic_numbers, _INTEGER)).fill_null(-1)
    return doc_ids, _to_numpy(word_ids), _to_numpy(topic_indices)


def _read_dropped_words(entry: FileEntry, vocabulary: set[str]) -> DroppedWords:
    """Return the dropped words by reason, but not those that `vocabulary` can restore."""
    schema = [("word", _STRING), ("count", _INTEGER), ("reason", _STRING)]
    words, counts, reasons = read_columns(entry, schema)
    dropped: DroppedWords = {}
    for word, count, reason in zip(
        _unescape_words(words), counts.fill_null(0).to_pylist(), reasons.to_pylist(), strict=True
    ):
        if reason != CUSTOM_STOP_WORDS_REASON or word not in vocabulary:
            dropped.setdefault(reason, []).append((word, count))
    return dropped


def _unescape_words(cells: pa.Array) -> list[str]:
    return list(map(unescape_cell, cells.to_pylist()))


def _stack_columns(columns: Sequence[pa.Array]) -> Floats:
    return np.array(list(map(_to_numpy, columns)), np.float64)


def _to_numpy(column: pa.Array) -> Any:
    """Return `column` as an array, in which an empty cell is NaN."""
    return column.to_numpy(zero_copy_only=False)
