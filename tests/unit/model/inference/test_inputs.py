"""Every input format gives the same fit, or an error that names the cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ldaviz import InputError, fit, generate
from ldaviz.model.tokens import Tokens
from tests.support.gensim_process import run_with_gensim

COUNTS = np.array([[2, 0, 1, 0], [0, 0, 0, 0], [1, 3, 0, 1]])
BAGS = [[(2, 1), (0, 2)], [], [(0, 1.0), (1, 3.0), (3, 1.0)]]
FRAME = pd.DataFrame(COUNTS, columns=list("abcd"))


def assert_matches_counts(result):
    assert result.words.tolist() == [0, 0, 2, 0, 1, 1, 1, 3]
    np.testing.assert_array_equal(result.theta, fit(COUNTS, sweeps=3).theta)


def test_matrix_formats_give_identical_fits():
    unsorted = sparse.csr_matrix(([1] * 8, [2, 0, 0, 1, 3, 0, 1, 1], [0, 3, 3, 8]), shape=(3, 4))
    formats = sparse.csc_array, sparse.coo_matrix, sparse.lil_matrix, np.float32, np.uint8
    others = COUNTS.tolist(), COUNTS.astype(object), unsorted
    for counts in *others, *(convert(COUNTS) for convert in formats):
        assert_matches_counts(fit(counts, sweeps=3))
    assert unsorted.indices.tolist() == [2, 0, 0, 1, 3, 0, 1, 1]


@pytest.mark.parametrize("dtype", [int, float, "Int64", "Float32", "int64[pyarrow]", "Sparse[int]"])
def test_dataframe_of_any_dtype_supplies_vocabulary(dtype):
    result = fit(FRAME.astype(dtype).astype({"d": "UInt8"} if dtype is int else dtype), sweeps=3)
    assert_matches_counts(result)
    assert result.vocabulary == ("a", "b", "c", "d")


def test_bags_of_words_may_be_lists_or_iterators():
    for bags in BAGS, iter(BAGS), (iter(bag) for bag in BAGS):
        assert_matches_counts(fit(bags, sweeps=3))
    assert fit([[(0, 2)], [(1, 1)]], sweeps=0).counts().toarray().tolist() == [[2, 0], [0, 1]]


GENSIM_BAGS = """
from gensim.corpora import Dictionary, MmCorpus
dictionary = Dictionary([*texts, ["unused"]])
MmCorpus.serialize(path, map(dictionary.doc2bow, texts))
result = list(MmCorpus(path)), dict(dictionary), dictionary.doc2bow(["sea"])
"""


def test_fit_accepts_gensim_bags_and_dictionary(tmp_path):
    texts = [["sea", "fish", "sea"], [], ["sky"]]
    path = str(tmp_path / "c.mm")
    bags, dictionary, new_bag = run_with_gensim(GENSIM_BAGS, texts=texts, path=path)
    result = fit(bags, sweeps=1, vocabulary=dictionary)
    assert result.documents() == list(map(sorted, texts))
    assert result.transform([new_bag]).shape == (1, 3)


def test_corpus_keeps_token_order():
    corpus = generate(5)
    assert fit(corpus, sweeps=1).documents() == corpus.documents()


def test_new_documents_are_aligned_by_word():
    result = fit(FRAME, sweeps=3)
    other = Tokens(("new", "c", "a"), np.array([2, 0, 1, 2, 0]), np.array([4, 1]))
    for new in other, pd.DataFrame({"c": [1, 0], "new": [1, 1], "a": [2, 0]}), BAGS[:2]:
        np.testing.assert_allclose(result.transform(new), result.transform(COUNTS[:2]))
        assert result.score(new) == pytest.approx(result.score(COUNTS[:2]))


@pytest.mark.parametrize(
    ("new", "cause"),
    [(generate(), "share no word"), (COUNTS[:, :3], "3 columns"), (COUNTS * 0, "no words")],
)
def test_unscorable_documents_error_names_the_cause(new, cause):
    with pytest.raises(InputError, match=cause):
        fit(FRAME, sweeps=0).score(new)


@pytest.mark.parametrize(
    ("cause", "values"),
    [
        ("tf-idf", [[[0.5]], sparse.csr_array([[1.5]]), FRAME / 3, [[(0, 0.7)], []]]),
        ("missing", [[[np.nan]], FRAME.astype("Int64").mask(FRAME == 0)]),
        ("column 'title'", [FRAME.assign(title="x")]),
        ("read_corpus", ["notes.txt", Path("notes.txt"), ["some text"]]),
        ("a row for each document", [[1, 2], [[]], [], None, pd.DataFrame()]),
        ("rows of equal length", [[[1], [1, 2]]]),
        ("integers from 0", [[[-1]], [[np.inf]], [[(-1, 1)]], [[(0.5, 1)]]]),
        ("limit", [[[4e7, 4e7]]]),
    ],
)
def test_invalid_counts_error_names_the_cause(cause, values):
    for value in values:
        with pytest.raises(InputError, match=f"^counts.*{cause}"):
            fit(value)


@pytest.mark.parametrize("method", ["gibbs", "variational"])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n_topics", [0, 2.5, True, 10**6]),
        ("alpha", [0, -1, np.nan, [1, 0, 1], [1, 1], 1e-9, 1e13]),
        ("beta", [0, [1, 1, 1, 0], [1, 1, 1], np.ones((4, 3))]),
        ("sweeps", [-1, 1.5]),
        ("seed", [-1, None]),
        ("method", ["vb", None, ["gibbs"]]),
        ("init", ["spectral", None]),
        ("vocabulary", [{"a": 0, "b": 1, "c": 2, "d": 3}]),
    ],
)
def test_invalid_argument_error_names_the_argument(name, values, method):
    for value in values:
        with pytest.raises(InputError, match=f"^{name} "):
            fit(COUNTS, **{"method": method, name: value})


def test_lists_of_words_keep_token_order():
    documents = [[], ["b", "a", "b"], ["7"]]
    for data in documents, iter(documents), pd.Series(documents):
        result = fit(data, sweeps=1)
        assert (result.documents(), result.vocabulary) == (documents, ("b", "a", "7"))
    with pytest.raises(InputError, match="document 1 must be a list of strings"):
        fit([["a"], ["b", 2]])
