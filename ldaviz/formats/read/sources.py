"""Loading and decoding of a path or an upload, and the limits that all readers share."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, Protocol, runtime_checkable

lazy import chardet

from ldaviz.errors import InputError

type Source = str | os.PathLike[str] | IO[bytes]

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_TOKENS = 5_000_000  # after stop words are dropped
MAX_UNFILTERED_TOKENS = 15_000_000
MAX_DISTINCT_WORDS = 1_000_000
MAX_LINES = 6_000_000  # one token per line, plus headers and empty documents

SAMPLE_ROW_COUNT = 100  # enough to detect the delimiter and the header

UTF_8 = "UTF-8"
SUPPORTED_FORMATS_ADVICE = "save it as plain text, CSV, TSV or .xlsx"
UNSUPPORTED_SUFFIXES = ".doc .html .jpg .mp3 .mp4 .png .rtf .xls .xml".split()
# Python's codecs that are not character sets.
_ESCAPE_CODECS = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape")


@runtime_checkable
class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


@dataclass(frozen=True, eq=False)
class SourceFile:
    name: str  # "" for pasted text
    data: bytes
    declared_encoding: str | None = None  # None to detect it

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @cached_property
    def encoding(self) -> str | None:
        """The declared or detected encoding, or None for a binary file."""
        name = self.declared_encoding or chardet.detect(self.data, max_bytes=MAX_BYTES)["encoding"]
        if str(name).lower() not in ("ascii", "utf-8", "utf-8-sig"):
            return name
        return None if b"\0" in self.data else UTF_8

    @cached_property
    def utf8(self) -> bytes:
        """The text with LF line ends. As a `str`, one emoji would quadruple its size."""
        if self.suffix in UNSUPPORTED_SUFFIXES:
            raise InputError(f"{self.suffix} files are not supported; {SUPPORTED_FORMATS_ADVICE}")
        if self.encoding is None:
            raise InputError(f"The file is not text or a table; {SUPPORTED_FORMATS_ADVICE}")
        data = self.data
        if self.declared_encoding:
            data = _convert_to_utf8(data, self.encoding)
        elif self.encoding != UTF_8:
            _check_not_damaged_utf8(data)
            data = data.decode(self.encoding, "replace").encode(errors="replace")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        check_limit(data.count(b"\n"), MAX_LINES, "lines")
        return data.removeprefix(codecs.BOM_UTF8)

    def read_text(self, max_bytes: int | None = None) -> str:
        return self.utf8[:max_bytes].decode(errors="replace")

    def iter_lines(self) -> Iterator[str]:
        return (line.rstrip(b"\n").decode(errors="replace") for line in io.BytesIO(self.utf8))

    @cached_property
    def sample_lines(self) -> list[str]:
        """The first lines that are not blank."""
        return list(islice(filter(str.strip, self.iter_lines()), SAMPLE_ROW_COUNT))


def load_source(source: Source) -> SourceFile:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as stream:
                return load_source(stream)
        except OSError as error:
            path = quote_text(str(source), 200)
            raise InputError(f"Cannot read {path}: {error.strerror}") from None
    if not isinstance(source, Readable) or not isinstance(source.read(0), bytes):
        raise InputError("source must be a path or a file opened in binary mode")
    if source.seekable():
        source.seek(0)
    data = source.read(MAX_BYTES + 1)
    check_byte_count(len(data), "The file is")
    return SourceFile(PurePath(str(getattr(source, "name", ""))).name, data)


def validate_encoding(encoding: str | None) -> None:
    try:
        if encoding is None or (
            codecs.lookup(encoding).name not in _ESCAPE_CODECS and "a".encode(encoding)
        ):
            return
    except LookupError, TypeError, ValueError:
        pass
    raise InputError(
        f"encoding must name a character set such as UTF-8 or Windows-1252, "
        f"not {quote_text(str(encoding))}"
    )


def check_byte_count(byte_count: int, subject: str) -> None:
    if byte_count > MAX_BYTES:
        raise InputError(f"{subject} larger than {MAX_MEGABYTES} MB, which is the limit")


def check_limit(count: float, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"There are more than {limit:,} {unit}, which is the limit")


def check_corpus_size(token_count: float, word_count: int = 0) -> None:
    check_limit(token_count, MAX_TOKENS, "tokens")
    check_limit(word_count, MAX_DISTINCT_WORDS, "distinct words")


def check_unfiltered_size(token_count: int, word_count: int) -> None:
    check_limit(token_count, MAX_UNFILTERED_TOKENS, "tokens, stop words included")
    check_corpus_size(0, word_count)


def quote_text(text: str, max_length: int = 40) -> str:
    """Quote `text` on one line, truncated to `max_length` characters."""
    truncated = " ".join(text[:max_length].split())
    return f"“{truncated}…”" if len(text) > max_length else f"“{truncated}”"


def format_quoted_list(names: Iterable[str], max_count: int = 10) -> str:
    first_names = list(islice(names, max_count + 1))
    joined = ", ".join(map(quote_text, first_names[:max_count]))
    return f"{joined}, …" if len(first_names) > max_count else joined


def _convert_to_utf8(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode(errors="replace")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line:,} is not valid {encoding}; set another encoding") from None


def _check_not_damaged_utf8(data: bytes) -> None:
    """Reject UTF-8 with a few invalid bytes, which detection takes for a legacy encoding."""
    text = data.decode(errors="replace")
    if len(data) - len(text) > 3 * text.count("\ufffd") > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(f"Line {line:,} is not UTF-8, though the rest is; retype its accents")
