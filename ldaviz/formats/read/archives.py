"""Listing and loading of several files: a directory, a zip, or a list of paths and uploads."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ldaviz.errors import InputError
from ldaviz.formats.read.numerals import to_natural_sort_key
from ldaviz.formats.read.sources import (
    Source,
    SourceFile,
    check_byte_count,
    check_limit,
    format_quoted_list,
    load_source,
    validate_encoding,
)

MAX_FILES = 50_000

# A zip that contains one of these is a single Office, OpenDocument or EPUB file.
_PACKAGE_MARKERS = {"xl/workbook.xml", "word/document.xml", "[Content_Types].xml", "mimetype"}
_BUNDLE_FILES = {"documents.txt", "z.txt", "vocabulary.txt", "phi.csv"}
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_CENTRAL_DIRECTORY_SIGNATURE = b"PK\x01\x02"
# zipfile raises RuntimeError for a password, and ValueError for an invalid offset.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_DAMAGED_ZIP = "The zip or Office file is damaged, incomplete or password-protected; save it again"


class FileEntry(NamedTuple):
    """A file that has not been loaded yet."""

    name: str  # its path within the directory or zip
    size: int  # in bytes, as declared
    load: Callable[[], SourceFile]


def list_files(sources: Iterable[Source]) -> list[FileEntry]:
    """List the files of `sources`, expanding directories and zips and omitting hidden files."""
    entries = [entry for source in sources for entry in _list_source(source)]
    check_limit(len(entries), MAX_FILES, "files")
    if not entries:
        raise InputError("The directory or zip holds no files")
    return entries


def load_files(entries: Sequence[FileEntry], encoding: str | None = None) -> list[SourceFile]:
    validate_encoding(encoding)
    subject = "The file is" if len(entries) == 1 else "The files together are"
    check_byte_count(sum(entry.size for entry in entries), subject)
    return [SourceFile(entry.name, entry.load().data, encoding) for entry in entries]


def load_single_file(entries: Sequence[FileEntry], encoding: str | None = None) -> SourceFile:
    if len(entries) > 1:
        names = format_quoted_list((entry.name for entry in entries), 3)
        raise InputError(f"There are several files ({names}); open one table at a time")
    return load_files(entries, encoding)[0]


def find_bundle_files(entries: Sequence[FileEntry]) -> dict[str, FileEntry]:
    """Return `entries` by base name if `ldaviz generate` wrote them, and otherwise {}."""
    by_name = {PurePosixPath(entry.name).name: entry for entry in entries}
    return by_name if len(by_name) == len(entries) and by_name.keys() >= _BUNDLE_FILES else {}


def list_zip_entries(data: bytes) -> list[FileEntry]:
    # macOS adds a hidden entry for each file.
    check_limit(data.count(_CENTRAL_DIRECTORY_SIGNATURE) // 2, MAX_FILES, "files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS:
        raise InputError(_DAMAGED_ZIP) from None
    return [
        FileEntry(info.filename, info.file_size, partial(_extract_entry, archive, info))
        for info in archive.infolist()
        if not info.filename.endswith("/")
    ]


def pack_zip(parts: Mapping[str, bytes]) -> io.BytesIO:
    """Store checked `parts` uncompressed, so that a library cannot expand them any further."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    stream.seek(0)
    return stream


def _extract_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> SourceFile:
    """Extract at most the declared size, which zipfile can enforce only for Deflate."""
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip uses an unsupported compression method; use Deflate")
    try:
        with archive.open(info) as stream:
            return SourceFile(info.filename, stream.read(info.file_size + 1))
    except _ZIP_ERRORS:
        raise InputError(_DAMAGED_ZIP) from None


def _list_source(source: Source) -> list[FileEntry]:
    if isinstance(source, str | os.PathLike) and Path(source).expanduser().is_dir():
        entries = _walk_directory(Path(source).expanduser())
    else:
        file = load_source(source)
        zip_entries = list_zip_entries(file.data) if file.is_zip else []
        if not zip_entries or any(entry.name in _PACKAGE_MARKERS for entry in zip_entries):
            return [FileEntry(file.name, len(file.data), lambda: file)]
        entries = iter(zip_entries)
    visible = islice(filter(_is_visible, entries), MAX_FILES + 1)
    return sorted(visible, key=lambda entry: to_natural_sort_key(entry.name))


def _walk_directory(directory: Path) -> Iterator[FileEntry]:
    for path in filter(Path.is_file, directory.rglob("*")):
        name = path.relative_to(directory).as_posix()
        yield FileEntry(name, path.stat().st_size, partial(load_source, path))


def _is_visible(entry: FileEntry) -> bool:
    return not any(part.startswith(_HIDDEN_PREFIXES) for part in PurePosixPath(entry.name).parts)
