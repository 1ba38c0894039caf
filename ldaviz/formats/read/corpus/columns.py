"""Selection of the column that holds the documents, in a table or in a set of records."""

import re
from collections.abc import Mapping, Sequence
from copy import replace
from statistics import fmean, median

import pyarrow as pa

from ldaviz.formats.read.corpus.raw_corpus import FILE_COLUMN, RawCorpus, repeat_cells
from ldaviz.formats.read.numerals import is_number
from ldaviz.formats.read.report import AmbiguousError, Choice, ReadReport
from ldaviz.formats.read.sources import SAMPLE_ROW_COUNT, format_quoted_list
from ldaviz.formats.read.tables.column_names import (
    PROSE_NAMES,
    TEXT_NAMES,
    normalize_name,
    split_name,
)
from ldaviz.model.arrays import Ints
from ldaviz.text.tokenizer import count_words

type Columns = Mapping[str, pa.StringArray]

# AB, CR, C1, FU and FX are the tags of a tab-delimited Web of Science export.
_ABSTRACT_NAMES = {"ab", "abstractnote"}
_APPARATUS_WORDS = set(
    """acknowledgements acknowledgments address addresses affiliations authors c1 cr fu funding fx
    keywords references""".split()
)
_PROSE_NAME_WEIGHT, _APPARATUS_WEIGHT = 4, 0.05
# Lists of names, keywords and citations have one of these for every word or two; prose has few.
_LIST_SYNTAX = re.compile(r"[,;|()\[\]]|\d+")
# A column competes with the best one from this fraction of its score, and this mean length.
_MIN_RIVAL_RATIO, _MIN_RIVAL_WORDS = 0.75, 4
# What an index writes in place of an empty cell.
_PLACEHOLDER = "[No abstract available]"


def select_text_column(columns: Columns) -> str:
    """Return the label of the column that is named as text, or else has the most prose."""
    samples = {label: sample_cells(cells) for label, cells in columns.items()}
    # Over numbers, “body” is a word that was counted.
    named = [
        label
        for label, cells in samples.items()
        if normalize_name(label) in TEXT_NAMES and median(map(is_number, cells)) < 1
    ]
    candidates = named or [
        label
        for label in columns
        if len(columns) == 1 or any(count_words(cell) > 1 for cell in samples[label])
    ]
    if not candidates:
        cause = "No column holds documents of more than one word"
        raise AmbiguousError(cause, "column", tuple(columns))
    if len(candidates) == 1:
        return candidates[0]
    scores = {label: _score_column(label, samples[label]) for label in candidates}
    best = max(scores, key=scores.__getitem__)
    rivals = tuple(
        label
        for label in candidates
        if scores[label] >= _MIN_RIVAL_RATIO * scores[best] > 0
        and fmean(count_words(cell) for cell in samples[label] if cell) >= _MIN_RIVAL_WORDS
    )
    if len(rivals) > 1:
        cause = f"The columns {format_quoted_list(rivals, 3)} hold about as much text"
        raise AmbiguousError(cause, "column", rivals)
    return best


def split_text_column(
    columns: Columns,
    label: str,
    lines: Ints,
    report: ReadReport,
    file_names: Sequence[str],
    row_counts: Sequence[int],
) -> RawCorpus:
    """Return column `label` as the texts, and the other columns as metadata."""
    texts = ["" if text == _PLACEHOLDER else text for text in columns[label].to_pylist()]
    metadata = {name: cells for name, cells in columns.items() if name != label}
    report = replace(report, column=Choice(label, tuple(columns)), file_count=len(file_names))
    return RawCorpus(texts, lines, report, add_file_column(metadata, file_names, row_counts))


def add_file_column(
    columns: Columns, file_names: Sequence[str], row_counts: Sequence[int]
) -> Columns:
    """Prepend the file name of each row, if there are several files."""
    if len(file_names) == 1:
        return columns
    names = repeat_cells(list(file_names), row_counts)
    renamed = {FILE_COLUMN: f"{FILE_COLUMN} (in table)"}
    return {FILE_COLUMN: names} | {renamed.get(label, label): columns[label] for label in columns}


def sample_cells(cells: pa.StringArray, count: int = SAMPLE_ROW_COUNT) -> list[str]:
    """Return about `count` evenly spaced cells."""
    return list(cells[:: 1 + len(cells) // (count + 1)].to_pylist())


def _score_column(label: str, cells: list[str]) -> float:
    """Return the number of words of prose in the distinct `cells`, weighted by the name."""
    score = 0.0
    for cell in dict.fromkeys(cells):
        word_count = count_words(cell)
        score += max(word_count - 1.5 * len(_LIST_SYNTAX.findall(cell[:2000])), 0.1 * word_count)
    words = split_name(label)
    if not _APPARATUS_WORDS.isdisjoint(words):
        return _APPARATUS_WEIGHT * score
    is_prose_name = not (PROSE_NAMES | _ABSTRACT_NAMES).isdisjoint(
        [normalize_name(label), *words[-1:]]
    )
    return _PROSE_NAME_WEIGHT * score if is_prose_name else score
