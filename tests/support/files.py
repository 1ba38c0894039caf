"""Builders of in-memory files for the readers."""

import io
import zipfile
from pathlib import Path

import docx
import pypdf
import pytest
from pypdf.generic import DictionaryObject, NameObject, StreamObject

SAMPLES = Path(__file__).with_name("samples")


def create_upload(content, name=""):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def list_cells(corpus):
    return {label: cells.to_pylist() for label, cells in corpus.metadata_cells.items()}


def build_workbook(**sheets):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def save_workbook(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file


def build_zip(parts, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def unpack_zip(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def build_pdf(pages, title=None, password=None):
    """Return a PDF with a page for each ASCII text."""
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F1"): font})
        lines = " ".join(f"({line}) Tj T*" for line in text.splitlines())
        contents = StreamObject()
        contents.set_data(f"BT /F1 10 Tf 12 TL 50 750 Td {lines} ET".encode())
        page.replace_contents(contents.flate_encode())
    if title:
        writer.add_metadata({"/Title": title})
    if password:
        writer.encrypt(password)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def build_docx(paragraphs, table_cells=()):
    document = docx.Document()
    document.core_properties.author = "Ann Doe"
    for text in paragraphs:
        document.add_paragraph(text)
    for text in table_cells:
        document.add_table(1, 1).cell(0, 0).text = text
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
