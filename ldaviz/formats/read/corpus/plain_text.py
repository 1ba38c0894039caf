"""Documents from text, PDF and Word files: their lines, paragraphs or pages, or each file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from statistics import fmean

import numpy as np

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus.columns import add_file_column
from ldaviz.formats.read.corpus.extraction import ExtractedText, extract_texts
from ldaviz.formats.read.corpus.raw_corpus import RawCorpus, repeat_cells
from ldaviz.formats.read.file_types import FileType
from ldaviz.formats.read.report import Choice, ReadReport
from ldaviz.formats.read.sources import MAX_LINES, SourceFile, check_limit

TEXT_UNITS = ("line", "paragraph", "file")

# What a section of extracted text is, and so the default unit of a single file.
_SECTION_UNITS = {FileType.PDF: "page", FileType.WORD: "paragraph"}
_SENTENCE_END = re.compile(r"[.!?…:。！？।][\"'”’»)\]_*\s]{0,9}$")
_MIN_WRAP_WIDTH, _MAX_WRAP_WIDTH = 30, 130


def read_plain_documents(files: Mapping[SourceFile, FileType], unit: str | None) -> RawCorpus:
    extracted = extract_texts(files)
    line_count = sum(file.utf8.count(b"\n") for file in files if file not in extracted)
    check_limit(line_count, MAX_LINES, "lines")
    is_all_pdf = set(files.values()) == {FileType.PDF}
    if is_all_pdf and not any(page.strip() for pdf in extracted.values() for page in pdf.sections):
        raise InputError("The PDF has no text, so it is probably a scan; run OCR on it first")
    first, first_type = next(iter(files.items()))
    units = (*TEXT_UNITS, "page") if is_all_pdf else TEXT_UNITS
    if unit is None or unit not in units:
        unit = "file" if len(files) > 1 else _SECTION_UNITS.get(first_type) or _detect_unit(first)

    texts: list[str] = []
    positions, text_counts = [], []
    for file in files:
        first_index = len(texts)
        parts = (
            _split_sections(extracted[file], unit) if file in extracted else _split_file(file, unit)
        )
        for position, text in parts:
            texts.append(text)
            positions.append(position)
        text_counts.append(len(texts) - first_index)
        check_limit(len(texts), MAX_LINES + len(files), "lines")

    properties = [extracted[file].properties if file in extracted else {} for file in files]
    metadata = {
        name: repeat_cells([values.get(name, "") for values in properties], text_counts)
        for name in dict.fromkeys(name for values in properties for name in values)
    }
    report = ReadReport(
        Choice(unit, units),
        file_count=len(files),
        position_noun=_SECTION_UNITS.get(first_type, "line"),
    )
    file_names = [file.name for file in files]
    return RawCorpus(
        texts, np.array(positions, int), report, add_file_column(metadata, file_names, text_counts)
    )


def _split_file(file: SourceFile, unit: str) -> Iterable[tuple[int, str]]:
    """Return each text with the line on which it starts."""
    if unit == "file":
        return [(1, file.read_text().rstrip())]
    return _split_lines(file.iter_lines(), unit)


def _split_sections(extracted: ExtractedText, unit: str) -> Iterator[tuple[int, str]]:
    """Yield each text with the number of its page or Word paragraph."""
    if unit == "file":
        yield 1, "\n".join(extracted.sections).strip()
        return
    for number, section in enumerate(extracted.sections, 1):
        if unit == "page":
            yield number, section
        else:
            yield from ((number, text) for _, text in _split_lines(section.split("\n"), unit))


def _split_lines(lines: Iterable[str], unit: str) -> Iterator[tuple[int, str]]:
    if unit == "line":
        yield from enumerate(lines, 1)
        return
    start = 1
    for is_filled, group in groupby(lines, lambda line: bool(line.strip())):
        paragraph = list(group)
        if is_filled:
            yield start, "\n".join(paragraph)
        start += len(paragraph)


def _detect_unit(file: SourceFile) -> str:
    """Return "paragraph" if lines wrap mid-sentence in paragraphs that end one, else "line"."""
    sample = islice(_split_file(file, "paragraph"), 200)
    paragraphs = [text.split("\n", 100)[:100] for _, text in sample]
    multiline = [lines for lines in paragraphs if len(lines) > 1]
    if len(paragraphs) < 2 or 2 * sum(map(len, multiline)) <= sum(map(len, paragraphs)):
        return "line"
    wrapped_proportion = fmean(
        _MIN_WRAP_WIDTH <= len(line) <= _MAX_WRAP_WIDTH and not _is_sentence_end(line)
        for lines in multiline
        for line in lines[:-1]
    )
    complete_proportion = fmean(_is_sentence_end(lines[-1]) for lines in multiline)
    return "paragraph" if min(wrapped_proportion, complete_proportion) > 0.6 else "line"


def _is_sentence_end(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-10:]))
