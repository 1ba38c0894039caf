"""The input and the output of the step that turns files into texts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ldaviz.formats.read.report import ReadReport
from ldaviz.formats.read.sources import check_limit
from ldaviz.formats.read.tables.table import MEMORY_POOL
from ldaviz.model.arrays import Ints
from ldaviz.model.tokens import DocumentIndex, Tokens

type Record = dict[str, str]  # values by field name

FILE_COLUMN = "file"
MAX_REPEATED_CHARACTERS = 200_000_000


class ReadOptions(NamedTuple):
    """The arguments of `read_corpus` that concern files. None is detected from the file."""

    column: str | int | None
    header: int | None
    sheet: str | int | None
    unit: str | None
    encoding: str | None


@dataclass(frozen=True, eq=False)
class RawCorpus:
    """Texts before tokenization, including those with no words."""

    texts: list[str]
    lines: Ints  # where each text starts in its file, from 1
    report: ReadReport
    metadata_cells: Mapping[str, pa.StringArray] = field(default_factory=dict)
    tokens: Tokens | None = None  # if the file holds word counts
    doc_index: DocumentIndex | None = None


def to_string_array(cells: list[str]) -> pa.StringArray:
    try:
        return pa.array(cells, pa.string(), memory_pool=MEMORY_POOL)
    except UnicodeEncodeError:
        return to_string_array(list(map(remove_surrogates, cells)))


def repeat_cells(cells: list[str], counts: Sequence[int]) -> pa.StringArray:
    """Return a column with each file's value repeated for each of its `counts` rows."""
    length = math.sumprod(map(len, cells), counts)
    check_limit(length, MAX_REPEATED_CHARACTERS, "characters of file names or titles in all rows")
    return to_string_array(cells).take(np.arange(len(cells)).repeat(counts))


def remove_surrogates(text: str) -> str:
    """Replace the lone surrogates of a truncated emoji or a file name with “?”."""
    return text.encode(errors="replace").decode()
