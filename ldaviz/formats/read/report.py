"""The report of how a file was read, and the errors that ask the caller for a decision."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from ldaviz.errors import InputError
from ldaviz.formats.read.sources import UTF_8, format_quoted_list, quote_text

type ReaderName = Literal["read_corpus", "read_labelled", "read_topics"]

# What one document is, by the value of `unit`.
UNIT_LABELS = {
    "line": "one a line",
    "paragraph": "one a paragraph",
    "page": "one a page",
    "file": "one a file",
    "string": "one a string",
    "row": "one a row",
    "record": "one a record",
    "counts": "as counts of words",
}
COMMON_ENCODINGS = (
    *(f"Windows-{code_page}" for code_page in range(1250, 1259)),
    *(f"ISO-8859-{part}" for part in (1, 2, 5, 7, 9, 15)),
    *"MacRoman CP850 KOI8-R CP874 CP932 EUC-JP GB18030 Big5 CP949 UTF-8 UTF-16".split(),
)


class AmbiguousError(InputError):
    """The file is read only once `argument` is set to one of `options`.

    Attributes
    ----------
    cause : str
        The message without its advice.
    argument : str
        The name of a parameter of the reader.
    options : tuple of str or int
        The values to choose from.
    """

    def __init__(self, cause: str, argument: str, options: tuple[str | int, ...]) -> None:
        super().__init__(cause, argument, options)
        self.cause, self.argument, self.options = cause, argument, options

    def __str__(self) -> str:
        options = format_quoted_list(map(str, self.options))
        if isinstance(self.options[0], int):
            options = ", ".join(map(str, self.options))
        quantifier = "one of " if len(self.options) > 1 else ""
        return f"{self.cause}; set {self.argument} to {quantifier}{options}"


class WrongReaderError(InputError):
    """The file is valid input for another reader.

    The message names no function, so that a page can show it; a note in the traceback does.

    Attributes
    ----------
    reader : {"read_corpus", "read_labelled", "read_topics"}
    """

    def __init__(self, message: str, reader: ReaderName) -> None:
        super().__init__(message, reader)
        self.reader = reader
        self.add_note(f"Use ldaviz.{reader} for this file.")

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class Choice[Value]:
    """The given or detected value of an argument of `read_corpus`, and its valid values."""

    value: Value
    options: tuple[Value, ...]  # includes `value`


@dataclass(frozen=True)
class Skipped:
    count: int
    noun: str  # such as "row" or "file"
    reason: str  # follows the noun: "with no words"
    first_location: str = ""

    def __str__(self) -> str:
        phrase = f"{format_count(self.count, self.noun)} {self.reason}"
        if not self.first_location:
            return phrase
        return f"{phrase} ({'first: ' if self.count > 1 else ''}{self.first_location})"


@dataclass(frozen=True)
class ReadReport:
    """How a corpus was read. `str` gives it as text. A choice is None if it does not apply."""

    unit: Choice[str]
    sheet: Choice[str] | None = None
    column: Choice[str] | None = None
    header: Choice[int] | None = None
    language: Choice[str] | None = None
    document_count: int = 0
    file_count: int = 1
    position_noun: str = "line"  # what `Documents.lines` counts
    encodings: tuple[str, ...] = ()  # of the text files
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()  # sentences on preprocessing and metadata

    @property
    def encoding(self) -> Choice[str] | None:
        """The encoding, if all text files have the same one and it is not UTF-8."""
        if len(self.encodings) != 1 or self.encodings == (UTF_8,):
            return None
        options = {name.lower(): name for name in (*COMMON_ENCODINGS, *self.encodings)}
        return Choice(self.encodings[0], tuple(options.values()))

    def __str__(self) -> str:
        summary = f"Read {format_count(self.document_count, 'document')}"
        if self.language:
            name = self.language.value
            summary += " (language unknown)" if name == "other" else f" as {name}"
        clauses = [summary, UNIT_LABELS[self.unit.value]]
        if origin := self._format_origin():
            clauses.append(f"from {origin}")
        if self.header:
            rows = self.header.value
            clauses.append(
                f"under {format_count(rows, 'header row')}" if rows else "with no header"
            )
        if set(self.encodings) - {UTF_8}:
            clauses.append(f"decoded as {' and '.join(self.encodings)}")
        skipped = ", ".join(map(str, self.skipped)) or "nothing"
        return " ".join([f"{', '.join(clauses)}; skipped {skipped}.", *self.notes])

    def _format_origin(self) -> str:
        parts = [format_column(self.column.value)] if self.column else []
        if self.sheet:
            others = [name for name in self.sheet.options if name != self.sheet.value]
            aside = f" (not {format_quoted_list(others, 3)})" if others else ""
            parts.append(f"sheet {quote_text(self.sheet.value)}{aside}")
        if self.file_count > 1:
            parts.append(format_count(self.file_count, "file"))
        return " of ".join(parts)


@contextmanager
def prefix_errors(file_name: str | None) -> Iterator[None]:
    """Start the message of an InputError with `file_name`, unless that is None."""
    try:
        yield
    except InputError as error:
        if file_name is not None:
            error.args = (f"{quote_text(file_name)}: {error.args[0]}", *error.args[1:])
            if isinstance(error, AmbiguousError):
                error.cause = error.args[0]
        raise


def format_column(label: str) -> str:
    """Return `column “text”`, or `column 2` for a column without a name."""
    return label.lower() if re.fullmatch(r"Column \d+", label) else f"column {quote_text(label)}"


def format_count(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
