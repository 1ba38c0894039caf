import csv
import io
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import mmread

from ldaviz import generate
from ldaviz.formats.cells import unescape_cell
from ldaviz.formats.read.labelled import read_labelled
from ldaviz.formats.write import writers
from ldaviz.formats.write.columns import encode_integers, join_columns
from ldaviz.formats.write.writers import FORMATS
from tests.support.gensim_process import run_with_gensim

WORDS = ["🐟", "=1+1", "007", "null", "a,b", 'say"', "x;y", "100%s", "é" * 40, "unused"]


def with_lengths(lengths, vocabulary=WORDS):
    """Documents of exactly these lengths, which never use the last word."""
    beta = [1] * (len(vocabulary) - 1) + [0]
    corpus = generate(len(lengths), 11, vocabulary, beta=beta, length=max(lengths))
    tokens = slice(sum(lengths))
    return replace(
        corpus, lengths=np.array(lengths), topics=corpus.topics[tokens], words=corpus.words[tokens]
    )


def encode_corpus(corpus, name, docs_per_batch=1000):
    starts = range(0, len(corpus.lengths), docs_per_batch)
    batches = [corpus.part(start, start + docs_per_batch) for start in starts]
    return b"".join(FORMATS[name].write(corpus.config, lambda: batches))


def save_corpus(corpus, name, directory):
    for file, write in FORMATS[name].get_writers("corpus").items():
        (directory / file).write_bytes(b"".join(write(corpus.config, lambda: [corpus])))
    return str(directory / "corpus")


@pytest.fixture(params=[[0, 0, 30, 1, 0, 120, 0], [0, 0], [5]], ids=str)
def corpus(request):
    return with_lengths(request.param)


@given(st.lists(st.integers(0, 30) | st.integers(0, 2**63 - 1), min_size=1))
def test_encode_integers_matches_str(values):
    assert join_columns(encode_integers(np.array(values)), b" ").decode() == "".join(
        f"{n} " for n in values
    )


@given(
    lengths=st.lists(st.sampled_from([0, 0, 1, 2, 7, 25]), min_size=1, max_size=12),
    chunk_size=st.integers(3, 60),
    docs_per_batch=st.integers(1, 12),
)
def test_formats_match_reference_loop_at_any_chunk_size(lengths, chunk_size, docs_per_batch):
    corpus = with_lengths(lengths)
    with patch.multiple(writers, _ROWS_PER_CHUNK=chunk_size, _TOKENS_PER_COUNT=chunk_size * 2):
        text = {name: encode_corpus(corpus, name, docs_per_batch).decode() for name in FORMATS}
    documents = corpus.documents()
    bags = [sorted(Counter(map(WORDS.index, words)).items()) for words in documents]

    assert text["text"] == "".join(" ".join(words) + "\n" for words in documents)
    assert text["ldac"] == "".join(
        f"{len(bag)}{''.join(f' {word}:{n}' for word, n in bag)}\n" for bag in bags
    )
    entries = [f"{doc} {word + 1} {n}\n" for doc, bag in enumerate(bags, 1) for word, n in bag]
    assert text["mm"] == (
        "%%MatrixMarket matrix coordinate real general\n"
        f"{len(lengths)} {len(WORDS)} {len(entries)}\n{''.join(entries)}"
    )
    topics, rows = iter(corpus.topics + 1), [["\ufeffdoc", "position", "topic", "word"]]
    for doc, words in enumerate(documents, 1):
        tokens = [
            [str(doc), str(position), str(next(topics)), word]
            for position, word in enumerate(words, 1)
        ]
        rows += tokens or [[str(doc), "", "", ""]]
    assert [[*row[:3], unescape_cell(row[3])] for row in csv.reader(io.StringIO(text["csv"]))] == (
        rows
    )


@given(st.lists(st.text("ab_ \t\n\r\xa0\u2028", min_size=1, max_size=3), min_size=1, unique=True))
def test_words_with_whitespace_stay_single_and_distinct(vocabulary):
    corpus = generate(3, 2, vocabulary)
    encoded_words = writers.replace_whitespace(vocabulary)
    assert len(set(encoded_words)) == len(vocabulary)
    assert encode_corpus(corpus, "text").decode().split() == [
        encoded_words[word] for word in corpus.words
    ]
    assert all(
        new == old for new, old in zip(encoded_words, vocabulary, strict=True) if old.isalpha()
    )
    lines = b"".join(writers.write_vocabulary(corpus.config, list)).decode().splitlines()
    assert len(set(map(str.strip, lines))) == len(lines) == len(vocabulary)


def test_only_text_format_replaces_spaces():
    corpus = generate(1, 1, ["New York"], length=2)
    assert encode_corpus(corpus, "text") == b"New_York New_York\n"
    assert encode_corpus(corpus, "csv").endswith(b"1,2,1,New York\n")
    assert list(writers.write_vocabulary(corpus.config, list)) == [b"New York\n"]


def test_csv_escapes_formulas():
    assert encode_corpus(generate(1, 1, ["=1+1"], length=1), "csv").endswith(b"1,1,1,'=1+1\n")


def test_read_labelled_reads_token_csv_back(tmp_path):
    corpus = with_lengths([0, 200, 0, 1, 90, 0, 3, 4, 5, 6, 0], [*WORDS[:-1], "New York", "unused"])
    read = read_labelled(tmp_path / save_corpus(corpus, "csv", tmp_path))
    assert read.lengths.tolist() == corpus.lengths.tolist()
    assert [read.vocabulary[w] for w in read.words] == [corpus.vocabulary[w] for w in corpus.words]
    assert [int(read.names[z]) - 1 for z in read.topics] == corpus.topics.tolist()


GENSIM_LOADER = """
import gensim
corpus = getattr(gensim.corpora, class_name)(path)
vocabulary = list(corpus.id2word.values()) if class_name == "BleiCorpus" else corpus.num_terms
result = vocabulary, gensim.matutils.corpus2dense(list(corpus), word_count).T
"""


@pytest.mark.parametrize(
    ("name", "class_name", "expected_vocabulary"),
    [("ldac", "BleiCorpus", WORDS), ("mm", "MmCorpus", len(WORDS))],
)
def test_gensim_loads_the_same_counts(corpus, name, class_name, expected_vocabulary, tmp_path):
    path = str(save_corpus(corpus, name, tmp_path))
    vocabulary, counts = run_with_gensim(
        GENSIM_LOADER, class_name=class_name, path=path, word_count=len(WORDS)
    )
    assert vocabulary == expected_vocabulary
    assert counts.tolist() == corpus.counts().toarray().tolist()


def test_scikit_learn_and_scipy_load_the_same_counts(corpus):
    text = pytest.importorskip("sklearn.feature_extraction.text")
    vectorizer = text.CountVectorizer(analyzer=str.split, vocabulary=WORDS)
    from_text = vectorizer.transform(encode_corpus(corpus, "text").decode().splitlines())
    for counts in from_text, mmread(io.BytesIO(encode_corpus(corpus, "mm")), spmatrix=False):
        assert counts.toarray().tolist() == corpus.counts().toarray().tolist()
