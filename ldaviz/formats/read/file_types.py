"""Detection of a file's type from its suffix or its first lines."""

import re
from enum import StrEnum

from ldaviz.formats.read.archives import list_zip_entries
from ldaviz.formats.read.sources import SourceFile


class FileType(StrEnum):
    """Each value names the type in a message."""

    TEXT = "a text file"
    BINARY = "a binary file"
    WORKBOOK = "a workbook"
    PDF = "a PDF file"
    WORD = "a Word file"
    JSON = "a JSON file"
    RIS = "an RIS file"
    PUBMED = "a PubMed file"
    WEB_OF_SCIENCE = "a Web of Science file"
    EMAIL = "an e-mail file"
    BIBTEX = "a BibTeX file"
    SUBTITLES = "a subtitle file"
    CHAT = "a chat export"


_TYPES_BY_SUFFIX = {
    suffix: file_type
    for file_type, suffixes in {
        FileType.PDF: ".pdf",
        FileType.JSON: ".json .jsonl .ndjson",
        FileType.EMAIL: ".eml .mbox",
        FileType.BIBTEX: ".bib",
        FileType.SUBTITLES: ".srt .vtt",
    }.items()
    for suffix in suffixes.split()
}
_PREAMBLE = r"(?:.*+\n){0,10}?"
_SIGNATURES = {
    FileType.JSON: r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,',
    FileType.RIS: rf"{_PREAMBLE}TY[ \xa0]+[-–—][ \xa0]",
    FileType.PUBMED: r"PMID[-–—][ \xa0]",
    FileType.WEB_OF_SCIENCE: r"(?:FN .*\nVR .*\n)?PT [A-Z] *\n[A-Z]{2} ",
    FileType.EMAIL: (
        r"(?:From \S.*\n)?"  # the separator line of a mailbox
        r"(?=(?:.++\n)*?From: )(?=(?:.++\n)*?(?:Subject|Date): )"
        r"[\w-]+: .*\n(?:[\w-]+:|[ \t])"
    ),
    FileType.BIBTEX: rf"{_PREAMBLE}@[A-Za-z]+ ?\{{[^,\n]*,\s*\w+\s*=",
    FileType.SUBTITLES: r"WEBVTT\b|\d+ *\n[\d:,.]{8,} --> ",
    FileType.CHAT: (
        r"\u200e?\[?\d{1,4}[./-]\d\d?[./-]\d{1,4},? [\d:.]{4,8}(?i:\s?[ap]\.?\s?m\.?)?(?:\] | - )"
    ),
}
_SIGNATURE = re.compile("|".join(f"(?P<{key.name}>{_SIGNATURES[key]})" for key in _SIGNATURES))
_SIGNATURE_BYTES = 20_000


def detect_file_type(file: SourceFile) -> FileType:
    if file.is_zip:
        is_word = any(entry.name == "word/document.xml" for entry in list_zip_entries(file.data))
        return FileType.WORD if is_word else FileType.WORKBOOK
    if file.data.startswith(b"%PDF-"):
        return FileType.PDF
    if file.suffix in _TYPES_BY_SUFFIX:
        return _TYPES_BY_SUFFIX[file.suffix]
    if file.encoding is None:
        return FileType.BINARY
    match = _SIGNATURE.match(file.read_text(_SIGNATURE_BYTES).lstrip())
    return FileType[match.lastgroup] if match and match.lastgroup else FileType.TEXT
