"""The saved fit: one zip of CSV tables, a JSON settings file and an HTML report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ldaviz.formats.read.documents import Documents
from ldaviz.model.arrays import Floats
from ldaviz.model.inference.result import Fit

FORMAT = "ldaviz fit"
VERSION = 2
SETTINGS_FILE = "ldaviz-fit.json"
# The writer accepts this many entries of θ and φ together. At up to 16 bytes each, and with the
# largest corpus that can be read, they stay within what the reader accepts.
MAX_MATRIX_ENTRIES = 100_000_000
MAX_UNPACKED_BYTES = 2000 * 2**20


class TopicName(NamedTuple):
    topic_id: int  # from 0
    name: str
    signature: str  # see model/exploring/numbering.py


@dataclass(frozen=True, eq=False, kw_only=True)
class SavedFit:
    source_name: str
    read_arguments: Mapping[str, str | int | bool]  # of `read_corpus`, given or detected
    read_summary: str
    documents: Documents  # still containing `dropped_words`
    dropped_words: Sequence[str]
    seed: int | None  # None if it is not known
    fit: Fit
    topic_ids: Sequence[int]  # the displayed id of each row of φ, from 0
    names: Sequence[str]  # of each row of φ, or ""
    unmatched_names: Sequence[TopicName]  # names whose topic is absent from this fit
    stability: Floats | None  # of each row of φ, if it was measured
