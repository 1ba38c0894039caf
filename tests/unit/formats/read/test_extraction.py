"""PDF and Word files."""

import io

import pytest

from ldaviz import read_corpus
from ldaviz.errors import InputError
from ldaviz.formats.read.corpus import extraction
from tests.support.files import (
    build_docx,
    build_pdf,
    build_zip,
    create_upload,
    list_cells,
    unpack_zip,
)

PAGES = ["The govern-\nment built schools", "", "Nurses ride night buses"]
PDF = build_pdf(PAGES, title="Budget")
DOCX = build_docx(["Cats purr\tsoftly", "", "Dogs bark"], table_cells=["Owls hoot"])


def test_pdf_gives_one_document_per_page():
    corpus = read_corpus(create_upload(PDF))
    assert corpus.documents()[0] == ["government", "built", "schools"]
    assert (corpus.lines.tolist(), list_cells(corpus)) == ([1, 3], {"title": ["Budget"] * 2})
    assert str(corpus.report).endswith("one a page; skipped 1 page with no words (page 2).")
    assert len(read_corpus(create_upload(PDF), unit="file").texts) == 1


def test_word_file_gives_paragraphs_including_tables():
    corpus = read_corpus(create_upload(DOCX))
    assert corpus.texts == ["Cats purr\tsoftly", "Dogs bark", "Owls hoot"]
    assert (corpus.lines.tolist(), set(corpus.metadata["author"])) == ([1, 3, 4], {"Ann Doe"})


def test_word_tracked_changes_are_applied():
    parts = unpack_zip(io.BytesIO(DOCX))
    changes = (
        b"<w:t>Dogs</w:t></w:r><w:del><w:r><w:delText> bark</w:delText></w:r></w:del>"
        b'<w:ins><w:r><w:t xml:space="preserve"> howl</w:t></w:r></w:ins><w:r>'
    )
    parts["word/document.xml"] = parts["word/document.xml"].replace(
        b"<w:t>Dogs bark</w:t>", changes
    )
    assert read_corpus(create_upload(build_zip(parts))).texts[1] == "Dogs howl"


def test_mixed_files_give_one_document_each_and_count_scans():
    parts = {"a.pdf": PDF, "b.docx": DOCX, "c.txt": "Ships sail", "scan.pdf": build_pdf([""])}
    corpus = read_corpus(create_upload(build_zip(parts | {"index.csv": "name\na\nb"})))
    assert corpus.metadata["file"].tolist() == ["a.pdf", "b.docx", "c.txt"]
    assert corpus.documents()[1] == ["cats", "purr", "softly", "dogs", "bark", "owls", "hoot"]
    assert "(“index.csv”), 1 file with no words (in “scan.pdf”)" in str(corpus.report)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.pdf": build_pdf(["", ""])}, "no text, so it is probably a scan"),
        ({"a.pdf": build_pdf(PAGES, password="secret")}, "password-protected"),
        ({"a.pdf": PDF, "b.pdf": PDF[:200]}, "^“b.pdf”: The PDF is damaged"),
        ({"a.docx": build_zip({"word/document.xml": "<a"})}, "The Word file is damaged"),
    ],
    ids=range(4),
)
def test_unreadable_document_is_rejected(files, message):
    with pytest.raises(InputError, match=message):
        read_corpus([create_upload(data, name) for name, data in files.items()])


@pytest.mark.parametrize(
    ("limit", "value", "data", "message"),
    [
        ("MAX_PDF_PAGES", 3, PDF, "PDF pages"),
        ("MAX_PDF_OPERATORS", 30, PDF, "drawing operators"),
        ("MAX_PDF_CONTENT_MEGABYTES", 1, build_pdf(["sea " * 150_000]), "unpacked PDF"),
        ("MAX_WORD_MEGABYTES", 1, DOCX, "unpacked Word"),
    ],
    ids=range(4),
)
def test_limit_applies_to_all_files_together(monkeypatch, limit, value, data, message):
    monkeypatch.setattr(extraction, limit, value)
    assert read_corpus(create_upload(data, "a")).texts
    with pytest.raises(InputError, match=f"more than {value} .*{message}"):
        read_corpus([create_upload(data, name) for name in "ab"])


def test_title_repeated_in_every_row_is_limited():
    pdf = build_pdf(["Cats purr\n" * 2001], title="x" * 100_000)
    with pytest.raises(InputError, match="characters of file names or titles"):
        read_corpus(create_upload(pdf), unit="line")
