"""Load files as a corpus, or as the saved fit that they contain."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ldaviz.errors import InputError
from ldaviz.formats.fit_file import MAX_UNPACKED_BYTES, SavedFit
from ldaviz.formats.fit_file.read import find_fit_files, read_fit
from ldaviz.formats.read.corpus.reader import read_corpus
from ldaviz.formats.read.documents import Documents
from ldaviz.formats.read.sources import SourceFile
from ldaviz.model.ranking import select_top_indices

_COMPARED_WORD_COUNT, _MIN_SHARED_FRACTION = 100, 0.6


@dataclass(frozen=True)
class ReadOptions:
    """Arguments of `read_corpus`. The reader detects those that are None."""

    sheet: str | None = None
    header: int | None = None
    column: str | None = None
    unit: str | None = None
    encoding: str | None = None
    language: str | None = None
    keep_all: bool = False
    phrases: bool = False
    stem: bool = False
    min_doc_count: int | None = None


@dataclass(frozen=True, eq=False)
class ParsedCorpus:
    source_name: str
    documents: Documents
    summary: str  # how it was read
    arguments: Mapping[str, str | int | bool]  # of `read_corpus`, given or detected
    saved: SavedFit | None = None

    @classmethod
    def from_documents(cls, source_name: str, documents: Documents, **flags: bool) -> Self:
        report, preprocessing = documents.report, documents.preprocessing
        names = ("sheet", "header", "column", "unit", "encoding", "language")
        arguments = {name: choice.value for name in names if (choice := getattr(report, name))}
        arguments |= {
            "phrases": bool(preprocessing.phrases),
            "stem": preprocessing.stem,
            "min_doc_count": preprocessing.min_doc_count,
        }
        return cls(source_name, documents, str(report), arguments | flags)

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """The index of each word of the vocabulary, by `Preprocessing.get_word_key`."""
        keys = self.documents.preprocessing.get_word_keys(self.documents.vocabulary)
        return {key: word_id for word_id, key in enumerate(keys)}

    def find_word(self, typed: str) -> int | None:
        """Return the index of the word that `typed` spells in any case or stemmed form, if any."""
        if typed in self.documents.vocabulary:  # counted words that differ only in case
            return self.documents.vocabulary.index(typed)
        return self.word_ids.get(self.documents.preprocessing.get_word_key(typed))

    def is_revision_of(self, other: ParsedCorpus) -> bool:
        """Return whether the two corpora share most of their frequent words."""
        words, other_words = self._find_frequent_words(), other._find_frequent_words()
        return len(words & other_words) >= _MIN_SHARED_FRACTION * min(len(words), len(other_words))

    def _find_frequent_words(self) -> set[str]:
        counts = np.bincount(self.documents.words).astype(np.float64)
        word_ids = select_top_indices(counts, _COMPARED_WORD_COUNT)
        return {self.documents.vocabulary[word_id] for word_id in word_ids}


def load_corpus(
    sources: Sequence[Path | SourceFile],
    options: ReadOptions,
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES,
) -> ParsedCorpus:
    """Read `sources` with `options`. `max_unpacked_bytes` limits a saved fit among them."""
    if files := find_fit_files(sources):
        if options != ReadOptions():
            raise InputError(
                "A saved fit cannot be read with other options; open the original file"
            )
        saved = read_fit(files, max_unpacked_bytes)
        return ParsedCorpus(
            saved.source_name, saved.documents, saved.read_summary, saved.read_arguments, saved
        )
    inputs = [source if isinstance(source, Path) else open_stream(source) for source in sources]
    documents = read_corpus(inputs, **asdict(options))
    return ParsedCorpus.from_documents(
        describe_sources(sources), documents, keep_all=options.keep_all
    )


def describe_sources(sources: Sequence[Path | SourceFile]) -> str:
    if len(sources) > 1:
        return f"{len(sources):,} files"
    (source,) = sources
    return source.resolve().name if isinstance(source, Path) else source.name or "Pasted text"


def open_stream(file: SourceFile) -> io.BytesIO:
    stream = io.BytesIO(file.data)
    stream.name = file.name
    return stream
