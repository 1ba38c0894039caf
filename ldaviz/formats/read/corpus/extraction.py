"""Text extraction from PDF and Word files."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

lazy import docx
lazy import pypdf
lazy from docx.oxml.ns import qn

from ldaviz.errors import InputError
from ldaviz.formats.read.archives import list_zip_entries, pack_zip
from ldaviz.formats.read.corpus.raw_corpus import Record
from ldaviz.formats.read.file_types import FileType
from ldaviz.formats.read.report import prefix_errors
from ldaviz.formats.read.sources import SourceFile, check_byte_count, check_limit

# Each limit applies to all files together.
MAX_PDF_PAGES = 5000
MAX_PDF_CONTENT_MEGABYTES = 50
MAX_PDF_OPERATORS = 5_000_000
MAX_WORD_MEGABYTES = 100

_WORD_CHARACTERS = {"w:tab": "\t", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}
# Word stores a text box twice, the second time for older readers.
_FALLBACK_TAG = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


class ExtractedText(NamedTuple):
    sections: list[str]  # the pages of a PDF, or the paragraphs of a Word file
    properties: Record


def extract_texts(files: Mapping[SourceFile, FileType]) -> dict[SourceFile, ExtractedText]:
    """Extract the text of the PDF and Word files, after checking the sizes of all of them."""
    extractor, readers, extracted = _TextExtractor(), {}, {}
    prefixes = {
        file: file.name if len(files) > 1 else None
        for file in files
        if files[file] in (FileType.PDF, FileType.WORD)
    }
    for file, prefix in prefixes.items():
        with prefix_errors(prefix):
            if files[file] == FileType.PDF:
                readers[file] = extractor.open_pdf(file)
            else:
                extractor.check_word_size(file)
    for file, prefix in prefixes.items():
        with prefix_errors(prefix):
            if file in readers:
                extracted[file] = extractor.extract_pdf(readers.pop(file))
            else:
                extracted[file] = extractor.extract_word(file)
    return extracted


class _TextExtractor:
    """Holds the running totals that the limits apply to."""

    def __init__(self) -> None:
        self._page_count = self._content_bytes = self._operator_count = 0
        self._xml_bytes = self._text_length = 0

    def open_pdf(self, file: SourceFile) -> pypdf.PdfReader:
        with _translate_errors("PDF"):
            reader = pypdf.PdfReader(io.BytesIO(file.data))
            if reader.is_encrypted and not reader.decrypt(""):
                raise InputError("The PDF is password-protected; save a copy without the password")
            self._page_count += len(reader.pages)
            check_limit(self._page_count, MAX_PDF_PAGES, "PDF pages")
            for page in reader.pages:
                if (contents := page.get_contents()) is not None:
                    self._content_bytes += len(contents.get_data())
                megabytes = self._content_bytes / 2**20
                check_limit(megabytes, MAX_PDF_CONTENT_MEGABYTES, "MB of unpacked PDF page content")
        return reader

    def extract_pdf(self, reader: pypdf.PdfReader) -> ExtractedText:
        with _translate_errors("PDF"):
            pages = []
            for page in reader.pages:
                pages.append(page.extract_text(visitor_operand_before=self._count_operator))
                self._count_text(len(pages[-1]))
            info = reader.metadata
            properties = {"title": info.title, "author": info.author} if info else {}
        return ExtractedText(
            pages, {name: str(value) for name, value in properties.items() if value}
        )

    def check_word_size(self, file: SourceFile) -> None:
        entries = list_zip_entries(file.data)
        self._xml_bytes += sum(entry.size for entry in entries if _is_xml(entry.name))
        check_limit(self._xml_bytes / 2**20, MAX_WORD_MEGABYTES, "MB of unpacked Word text")

    def extract_word(self, file: SourceFile) -> ExtractedText:
        """Return the paragraphs of the body, including those in tables and tracked insertions."""
        parts = {
            entry.name: entry.load().data if _is_xml(entry.name) else b""
            for entry in list_zip_entries(file.data)
        }
        with _translate_errors("Word file"):
            document = docx.Document(pack_zip(parts))
            body = document.element.body
            for duplicate in list(body.iter(_FALLBACK_TAG, qn("w:moveFrom"))):
                duplicate.clear()
            characters = {qn(tag): character for tag, character in _WORD_CHARACTERS.items()}
            paragraph_tag = qn("w:p")
            paragraphs: list[list[str]] = []
            for element in body.iter(paragraph_tag, qn("w:t"), *characters):
                if element.tag == paragraph_tag:
                    paragraphs.append([])
                else:
                    paragraphs[-1].append(characters.get(element.tag) or element.text or "")
            core = document.core_properties
            properties = {"title": core.title, "author": core.author}
        sections = ["".join(fragments).strip() for fragments in paragraphs]
        self._count_text(sum(map(len, sections)))
        return ExtractedText(sections, {name: value for name, value in properties.items() if value})

    def _count_operator(self, *_: object) -> None:
        """Bound the work on forms, which pages can invoke any number of times."""
        self._operator_count += 1
        check_limit(self._operator_count, MAX_PDF_OPERATORS, "PDF drawing operators")

    def _count_text(self, length: int) -> None:
        self._text_length += length
        check_byte_count(self._text_length, "The extracted text is")


def _is_xml(part_name: str) -> bool:
    return part_name.endswith((".xml", ".rels"))


@contextmanager
def _translate_errors(format_name: str) -> Iterator[None]:
    """Both libraries raise arbitrary built-in exceptions on a damaged file."""
    try:
        yield
    except InputError, MemoryError, ImportError:
        raise
    except Exception as error:
        raise InputError(
            f"The {format_name} is damaged or exceeds a limit ({str(error)[:100]}); save it again"
        ) from None
