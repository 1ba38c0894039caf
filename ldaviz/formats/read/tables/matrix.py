"""Tables of numbers by word: the weights of topics, or the counts of documents."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from ldaviz.errors import InputError
from ldaviz.formats.cells import parse_word_cell
from ldaviz.formats.read.numerals import is_number, parse_number
from ldaviz.formats.read.report import Skipped
from ldaviz.formats.read.sources import quote_text
from ldaviz.formats.read.tables.column_names import (
    DOC_NAMES,
    TOPIC_NAMES,
    TOTAL_NAMES,
    WORD_NAMES,
    find_column,
    normalize_name,
)
from ldaviz.formats.read.tables.table import Table
from ldaviz.formats.read.tables.tokens import encode_labels
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.config import MAX_PHI_ENTRIES, MAX_TOPICS
from ldaviz.model.validation import check_size_limit, normalize_weights
from ldaviz.scenes.topics import TopicTable

# Names of a column of row labels, each of which may also be the first word.
_LABEL_NAMES = ("unnamed0", "id", "name", "label", *WORD_NAMES)
_NUMBERED_TOPIC = re.compile(r"topic\d+")
_SUM_TOLERANCE = 0.02


class WordMatrix(NamedTuple):
    values: Floats  # (topics or documents, words)
    words: list[str]
    names: list[str]  # of the rows, or ""
    body_rows: Ints  # the index in the table's body at which each row starts
    skipped_totals: tuple[Skipped, ...] = ()


def parse_phi_table(table: Table) -> TopicTable:
    body = table.get_body(table.header_row)
    if find_column(body.names[:1], DOC_NAMES) == 0 and _is_topic_numbering(body.names[1:]):
        raise InputError("The table has each document's topics, which is θ, and not φ")
    location = table.format_location(table.header_row)
    matrix = _parse_long_format(body) or parse_matrix(
        body, location, TOPIC_NAMES, body.parse_weights
    )
    check_size_limit("The table", "topics", MAX_TOPICS, len(matrix.names))
    for topic in np.flatnonzero(~matrix.values.any(axis=1))[:1]:
        name = matrix.names[topic]
        location = body.format_location(matrix.body_rows[topic])
        raise InputError(
            f"{f'Topic {quote_text(name)}' if name else location} needs a weight above 0"
        )
    phi = normalize_weights(np.ascontiguousarray(matrix.values))
    return TopicTable(phi, tuple(matrix.words), tuple(map(parse_word_cell, matrix.names)))


def parse_matrix(
    body: Table,
    header_location: str,
    row_names: Collection[str],
    parse_columns: Callable[[list[int]], Floats | Ints],
) -> WordMatrix:
    """Parse a table whose words are either its header or its first column.

    `row_names` are the names that a column of topic or document labels may have.
    """
    is_used = body.cells.any(axis=0) | np.array(list(map(bool, body.names)))
    columns = np.flatnonzero(is_used).tolist()
    labels, corner = [""] * len(body.cells), None
    if (label_column := _find_label_column(body, columns, row_names)) is not None:
        body.check_formula_results([label_column])
        labels, corner = body.get_column(label_column), normalize_name(body.names[label_column])
        columns.remove(label_column)
    header = [body.names[column] for column in columns]
    values = np.asarray(parse_columns(columns), float)
    if corner not in ("", *row_names, *_LABEL_NAMES) and _is_data_row(header, values):
        raise InputError(
            f"{header_location} holds numbers where the words should be; add a header of words, "
            "or write words that are numbers with an apostrophe, as in '1"
        )
    totals = []
    if _has_total_row(labels, values):
        labels, values = labels[:-1], values[:-1]
        totals.append(Skipped(1, "row", "of totals"))
    if _has_total_row(header, values.T):
        header, values = header[:-1], values[:, :-1]
        totals.append(Skipped(1, "column", "of totals"))
    if corner is not None and _has_words_in_rows(corner, row_names, header, labels, values):
        words = _parse_words(labels, "The table", "row", body.lines.tolist())
        return WordMatrix(values.T, words, header, np.zeros(len(header), int), tuple(totals))
    words = _parse_words(header, header_location, "column", [column + 1 for column in columns])
    return WordMatrix(values, words, labels, np.arange(len(labels)), tuple(totals))


def _parse_long_format(body: Table) -> WordMatrix | None:
    """Parse the columns topic, word and weight, or return None. A missing pair has weight 0."""
    named_columns = {column for column, name in enumerate(body.names) if name}
    topic_column = find_column(body.names, (*TOPIC_NAMES, "label"))
    word_column = find_column(body.names, WORD_NAMES)
    if len(named_columns) != 3 or topic_column is None or word_column is None:
        return None
    # Over numbers, “word” is itself a word of the vocabulary.
    is_wide = all(map(is_number, body.get_column(word_column)))
    if is_wide or find_column(body.names, DOC_NAMES) is not None:
        return None
    topics, names = encode_labels(body, topic_column)
    words, vocabulary = body.encode_column(word_column, parse_word_cell)
    check_size_limit("The table", "entries of φ", MAX_PHI_ENTRIES, len(names), len(vocabulary))
    values = np.zeros((len(names), len(vocabulary)))
    np.add.at(values, (topics, words), 1)
    body.reject_cells(values[topics, words] > 1, [word_column], "{} has several rows in this topic")
    weight_columns = list(named_columns - {topic_column, word_column})
    values[topics, words] = body.parse_weights(weight_columns)[:, 0]
    return WordMatrix(values, vocabulary, names, np.zeros(len(names), int))


def _find_label_column(body: Table, columns: list[int], row_names: Collection[str]) -> int | None:
    """Return the first column or one in `row_names`, unless it holds the weights of a word."""
    named = [column for column in columns if normalize_name(body.names[column]) in row_names]
    for column in [columns[0], *named] if len(columns) > 1 else []:
        values = np.array(list(map(parse_number, body.get_column(column))))
        is_text, name = np.isnan(values), normalize_name(body.names[column])
        if not body.names[column] or is_text.all():
            return column
        if name in (*row_names, *_LABEL_NAMES) and (_is_range(values) or is_text.any()):
            return column
        if column == columns[0] and (values == values.round()).all():
            row_sum = sum(parse_number(cell) for cell in body.get_row(0)[column + 1 :] if cell)
            if column in named or (_is_range(values) and abs(row_sum - 1) < _SUM_TOLERANCE):
                return column
    return None


def _is_range(values: Floats) -> bool:
    """Return whether `values` are consecutive integers from 0 or 1."""
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_data_row(header: list[str], values: Floats) -> bool:
    """Return whether `header` could be a row of `values`, and so cannot be numeric words."""
    if not all(map(str.isdecimal, header)):
        return all(map(is_number, header))
    return not values.max() <= 1 < max(map(float, header))


def _has_total_row(labels: list[str], rows: Floats) -> bool:
    """Return whether the last row is labelled as a total and holds the sums of the others."""
    if len(labels) < 2 or normalize_name(labels[-1]) not in TOTAL_NAMES:
        return False
    sums = rows[:-1].clip(max=1e300).sum(axis=0)  # clipped to avoid overflow
    return np.allclose(sums, rows[-1], rtol=_SUM_TOLERANCE)


def _has_words_in_rows(
    corner: str, row_names: Collection[str], header: list[str], labels: list[str], values: Floats
) -> bool:
    """Decide by the names, then by which axis sums to 1, then by which axis is only numbered."""
    if corner in WORD_NAMES or _is_topic_numbering(header):
        return True
    if corner in (*TOPIC_NAMES, *row_names) or _is_topic_numbering(labels):
        return False
    rows_sum_to_1, columns_sum_to_1 = (
        values.max() < 1 and np.allclose(values.sum(axis), 1, atol=_SUM_TOLERANCE)
        for axis in (1, 0)
    )
    if rows_sum_to_1 != columns_sum_to_1:
        return bool(columns_sum_to_1)
    is_numbered = header == ["0"] or _is_range(np.array(list(map(parse_number, header))))
    return is_numbered and not all(map(is_number, labels))


def _is_topic_numbering(names: Collection[str]) -> bool:
    return bool(names) and all(_NUMBERED_TOPIC.fullmatch(normalize_name(name)) for name in names)


def _parse_words(cells: list[str], subject: str, axis: str, numbers: Sequence[int]) -> list[str]:
    """Return distinct words. An error locates a cell by `axis` and `numbers`."""
    first_numbers: dict[str, int] = {}
    for word, number in zip(map(parse_word_cell, cells), numbers, strict=False):
        if not word:
            raise InputError(f"{subject} has no word in {axis} {number}")
        if (first := first_numbers.setdefault(word, number)) != number:
            raise InputError(f"{subject} has {quote_text(word)} in {axis}s {first} and {number}")
    return list(first_numbers)
