"""Counts of words, and everything that `ldaviz generate` writes."""

import numpy as np
import pytest

import ldaviz
from ldaviz import read_corpus, read_labelled, read_topics
from ldaviz.errors import InputError
from ldaviz.formats.write.bundle import stream_bundle
from ldaviz.formats.write.writers import FORMATS, replace_whitespace
from tests.support.files import (
    SAMPLES,
    build_zip,
    create_upload,
    unpack_zip,
)

WORDS = ["the", "New York", "007", "Cat", "🐟", "=1+1", "unused"]
CORPUS = ldaviz.generate(
    30, vocabulary=WORDS, phi=[[1, 1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 1, 0]], xi=2, seed=1
)
COUNTS = [[0, 3, 1], [2, 0, 4], [1, 5, 0]]


def build_bundle(format_name):
    file = create_upload(b"")
    stream_bundle(file, None, CORPUS.config, lambda: [CORPUS], format_name)
    return file


@pytest.mark.parametrize(
    "text",
    [
        (SAMPLES / "counts.csv").read_text(),
        "Counts\n\n,body,cat,bread\n0,0,3,1\n1,2,0,4\n2,1,5,0",
        "body;cat;bread\n0;3;1\n2;0;4\n1;5;0.0",
        "doc,body,cat,bread,Sum\nx,0,3,1,4\ny,2,0,4,6\nz,1,5,0,6\nTotal,3,8,5,16",
        "term,x,y,z\nbody,0,2,1\ncat,3,0,5\nbread,1,4,0",
    ],
)
def test_count_table_layouts(text):
    data = read_corpus(create_upload(text, "a.csv"))
    assert (data.vocabulary, data.counts().toarray().tolist()) == (("body", "cat", "bread"), COUNTS)
    assert (data.texts[0], data.report.unit.value) == ("cat cat cat bread", "counts")


def test_document_names_become_metadata():
    assert list(read_corpus(SAMPLES / "counts.csv").metadata["doc"]) == ["first", "second", "third"]


def test_texts_with_integer_columns_are_not_counts_by_default():
    source = create_upload("title,likes,shares\nCats purr,1,0\nDogs bark,2,1", "a.csv")
    assert read_corpus(source).texts == ["Cats purr", "Dogs bark"]
    assert "counts" in read_corpus(source).report.unit.options
    assert read_corpus(source, unit="counts").vocabulary == ("likes", "shares")


def test_ldac_with_no_vocabulary_or_name():
    data = read_corpus(create_upload((SAMPLES / "counts.ldac").read_bytes()))
    assert data.counts().toarray().tolist() == [[3, 1, 0], [0, 4, 2], [5, 0, 0]]
    assert data.vocabulary == ("word1", "word2", "word3")


@pytest.mark.parametrize("format_name", ["ldac", "mm"])
def test_exported_counts_round_trip_with_vocabulary(tmp_path, format_name):
    name = f"documents.{format_name}"
    parts = {
        key: data for key, data in unpack_zip(build_bundle(format_name)).items() if name in key
    }
    for key, data in parts.items():
        (tmp_path / key).write_bytes(data)
    uploads = [create_upload(data, key) for key, data in parts.items()]
    for source in (tmp_path / name, tmp_path, uploads, create_upload(build_zip(parts))):
        data = read_corpus(source)
        assert data.vocabulary == tuple(WORDS)
        assert (data.counts() != CORPUS.counts()).nnz == 0


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_reader_reads_the_generated_zip(format_name):
    assert not CORPUS.lengths.all()
    data = read_corpus(build_bundle(format_name))
    assert data.vocabulary == tuple(replace_whitespace(WORDS))
    assert (data.words.tolist(), data.lengths.tolist()) == (
        list(CORPUS.words),
        list(CORPUS.lengths),
    )
    labelled = read_labelled(build_bundle(format_name))
    spellings = WORDS if format_name == "csv" else replace_whitespace(WORDS)
    assert [labelled.vocabulary[w] for w in labelled.words] == [spellings[w] for w in CORPUS.words]
    assert (labelled.topics.tolist(), labelled.names) == (list(CORPUS.topics), ("1", "2"))
    assert labelled.lengths.tolist() == list(CORPUS.lengths)
    np.testing.assert_allclose(read_topics(build_bundle(format_name)).phi, CORPUS.phi)


def test_counted_words_have_spans_and_are_dropped_only_on_request():
    source = create_upload("doc,the,New York,Cat\na,1,2,1\nb,0,0,0", "a.csv")
    data = read_corpus(source)
    assert (data.dropped, data.lengths.tolist()) == ({}, [4, 0])
    assert read_corpus(source, language="en").vocabulary == ("New York", "Cat")
    assert data.without(["cat"]).spans(0).tolist() == [[0, 3], [4, 12], [13, 21]]


MM = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"a.ldac": "1 0:1\n2 0:1"}, "Line 2 is not LDA-C"),
        ({"a.ldac": "1 2:1", "a.ldac.vocab": "a\nb\n"}, "of 3 words, but “a.ldac.vocab” has 2"),
        ({"a.ldac": "1 1:1", "vocab.txt": "a\na\n"}, "has “a” more than once"),
        ({"a.ldac": "1 0:999999999"}, "more than 5,000,000 tokens"),
        ({"a.ldac": "1 999999999:1"}, "more than 1,000,000 distinct words"),
        ({"a.ldac": "1 0:4000000", "a.vocab": "a" * 1000}, "characters, which is the limit"),
        ({"a.ldac": "0\n0"}, "all 0"),
        ({"a.mm": MM + "0 0 0\n"}, "all 0"),
        ({"a.mm": MM + "1 1 1\n1 1 0.5\n"}, "must hold counts"),
        ({"a.mm": MM + "1 1 1\n1 1 inf\n"}, "tokens, which is the limit"),
        ({"a.mm": MM + "1 1 1\n2 1 1\n"}, "not valid Matrix Market"),
        ({"a.mm": MM + "1 1 99999999999\n"}, "declares too many"),
        ({"a.csv": "body,cat,doc\n1,2,x"}, "No column holds documents"),
        ({"a.csv": "doc,a,b\nx,1,-1"}, "Line 2, column “b”: “-1” is negative"),
        ({"a.csv": "doc,word,count\nx,a,1\nx,b,2"}, "No column holds documents"),
        ({"a.csv": "doc,body,cat\nx,NA,1\ny,2,2\nz,0,1"}, "No column holds documents"),
        ({"a.csv": "0,1,2\n3,0,1"}, "Line 1 holds numbers where the words should be"),
    ],
)
def test_invalid_counts_are_rejected(parts, message):
    with pytest.raises(InputError, match=message):
        read_corpus([create_upload(data, name) for name, data in parts.items()])
