"""Directories, zips, several uploads and lists of strings."""

import struct
import zipfile

import pandas as pd
import pytest

from ldaviz import read_corpus, read_topics
from ldaviz.errors import InputError
from ldaviz.formats.read import archives
from tests.support.files import (
    SAMPLES,
    build_zip,
    create_upload,
)

PATHS = sorted((SAMPLES / "directory").iterdir())
PARTS = {path.name: path.read_bytes() for path in PATHS}


@pytest.mark.parametrize(
    "source",
    [
        SAMPLES / "directory",
        str(SAMPLES / "directory"),
        PATHS,
        [create_upload(data, name) for name, data in PARTS.items()],
        create_upload(build_zip({**PARTS, "__MACOSX/._a.txt": b"\0", ".DS_Store": b"\0"})),
    ],
)
def test_each_file_is_a_document(source):
    data = read_corpus(source)
    assert data.texts == ["Kittens chase wool.\nPuppies fetch sticks.", "Bakers knead dough."]
    assert data.metadata.to_dict("list") == {"file": ["a.txt", "b.txt"]}
    assert str(data.report).endswith("one a file, from 2 files; skipped nothing.")
    by_line = read_corpus(source, unit="line")
    assert by_line.lines.tolist() == [1, 2, 1]
    assert by_line.metadata["file"].tolist() == ["a.txt", "a.txt", "b.txt"]


def test_files_sort_naturally_and_skipped_ones_are_counted():
    parts = {
        "x/10.txt": "sea",
        "x/2": "café crème brûlée".encode("cp1252"),
        "x/3.txt": "",
        "x/4.txt": "...",
        "README.md": "About these",
        "scan.png": "",
        "x/5.bin": b"\0\1\2",
    }
    data = read_corpus(create_upload(build_zip(parts)))
    assert (data.texts, list(data.metadata["file"])) == (
        ["café crème brûlée", "sea"],
        ["x/2", "x/10.txt"],
    )
    skipped = {entry.reason: entry.count for entry in data.report.skipped}
    assert skipped == {"of notes or of another type": 3, "with no words": 2}


def test_single_file_in_zip_or_list_is_read_directly():
    table = "id,text\n1,cats purr\n2,dogs bark"
    for source in (
        create_upload(build_zip({"a.csv": table, "README": "Hi"})),
        [create_upload(table, "a.csv")],
    ):
        assert read_corpus(source).texts == ["cats purr", "dogs bark"]
    assert read_topics(create_upload(build_zip({"phi.csv": "a,b\n1,3"}))).phi.tolist() == [
        [0.25, 0.75]
    ]


@pytest.mark.parametrize("container", [list, tuple, iter, pd.Series])
def test_each_string_is_a_document(container):
    data = read_corpus(container(["Cats\npurr", None, "", "Dogs\tbark"]))
    assert data.texts == ["Cats\npurr", "", "", "Dogs\tbark"]
    assert (data.lengths.tolist(), data.lines.tolist()) == ([2, 0, 0, 2], [1, 2, 3, 4])
    assert str(data.report).endswith("skipped nothing. Kept 2 empty documents.")


def build_zip_with_false_size():
    """Return a zip that declares 10 bytes for a file of 2 MB."""
    data = bytearray(build_zip({"a.txt": b"a " * 10**6}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    return bytes(data)


@pytest.mark.parametrize(
    ("make_source", "message"),
    [
        (lambda: ["a.txt", "b.txt"], "look like file names"),
        (lambda: [["cats", "purr"]], "Item 1 of the list is list"),
        (lambda: pd.DataFrame({"text": ["cats purr"]}), "one column of a table"),
        (lambda: [], "no words"),
        (lambda: ["a " * 2**20] * 26, "larger than 50 MB"),
        (lambda: create_upload(build_zip({"a.jpg": "", "b.png": ""})), "None of the files is text"),
        (lambda: create_upload(build_zip({".hidden": ""})), "holds no files"),
        (
            lambda: create_upload(build_zip(dict.fromkeys("ab", bytes(26 * 2**20)))),
            "larger than 50 MB",
        ),
        (lambda: create_upload(build_zip_with_false_size()), "damaged"),
        (
            lambda: create_upload(build_zip(PARTS, zipfile.ZIP_BZIP2)),
            "unsupported compression method",
        ),
    ],
)
def test_invalid_collection_is_rejected(make_source, message):
    with pytest.raises(InputError, match=message):
        read_corpus(make_source())


def test_file_count_is_limited(monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 1)
    for source in (SAMPLES / "directory", create_upload(build_zip(PARTS))):
        with pytest.raises(InputError, match="files, which is the limit"):
            read_corpus(source)
