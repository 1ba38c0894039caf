"""What each parameter affects, the methods of a corpus, and argument validation."""

import subprocess
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from ldaviz import InputError, generate
from ldaviz.model.generating import sampler
from ldaviz.model.generating.config import build_config

FIELDS = ("phi", "theta", "lengths", "topics", "words")
priors = st.floats(-4, 6).map(lambda exponent: 10**exponent)
argument_sets = st.fixed_dictionaries(
    {
        "n_docs": st.integers(1, 40),
        "n_topics": st.integers(1, 9),
        "vocabulary": st.integers(1, 30),
        "alpha": priors,
        "beta": priors,
        "xi": st.floats(0.1, 30),
        "seed": st.integers(0, 2**64),
    }
)


def assert_same(actual, expected, *fields):
    for part in fields or FIELDS:
        assert_array_equal(getattr(actual, part), getattr(expected, part), err_msg=part)


def assert_same_ratios(logs, wider):
    leading = wider[:, : logs.shape[1]]
    scale = np.abs(wider).max() + 1
    assert_allclose(leading - leading[:, :1], logs - logs[:, :1], atol=1e-12 * scale)


@given(argument_sets, priors)
def test_each_prior_changes_only_its_variables(arguments, prior):
    corpus = generate(**arguments)
    assert_same(corpus, generate(**arguments | {"beta": prior}), "theta", "lengths", "topics")
    assert_same(corpus, generate(**arguments | {"alpha": prior}), "phi", "lengths")


@given(argument_sets, st.floats(0, 50))
def test_larger_xi_only_appends_tokens(arguments, increment):
    short, long = generate(**arguments), generate(**arguments | {"xi": arguments["xi"] + increment})
    assert_same(short, long, "phi", "theta")
    assert len(short.to_frame().merge(long.to_frame())) == len(short.words)


@given(argument_sets, st.integers(1, 300))
def test_larger_n_docs_only_appends_documents(arguments, increment):
    larger = generate(**arguments | {"n_docs": arguments["n_docs"] + increment})
    assert_same(generate(**arguments), larger.part(0, arguments["n_docs"]))


@given(argument_sets)
def test_added_topic_or_word_preserves_ratios(arguments):
    corpus = generate(**arguments)
    more_topics = generate(**arguments | {"n_topics": arguments["n_topics"] + 1})
    assert_array_equal(more_topics.phi[:-1], corpus.phi)
    assert_same_ratios(corpus.log_theta, more_topics.log_theta)
    more_words = generate(**arguments | {"vocabulary": arguments["vocabulary"] + 1})
    assert_same_ratios(corpus.log_phi, more_words.log_phi)


@given(argument_sets)
def test_fixing_phi_or_length_preserves_theta(arguments):
    corpus = generate(**arguments)
    flat = np.ones_like(corpus.phi)
    assert_same(corpus, generate(**arguments, phi=flat), "theta", "lengths", "topics")
    assert_same(corpus, generate(**arguments, length=4), "theta", "phi")


@pytest.mark.parametrize("size", [2, 3, 8, 20, 100])
@pytest.mark.parametrize("prior", [1e-4, 0.01, 0.1, 0.3, 0.98, 3, 100, 9e5])
def test_rows_change_smoothly_with_the_prior(size, prior):
    def sample_rows(scale):
        theta = generate(5000, size, alpha=prior * scale, length=0).theta
        return np.array([theta, generate(1, 5000, size, beta=prior * scale).phi])

    distances = np.abs(sample_rows(1.05) - sample_rows(1)).sum(axis=-1) / 2
    assert ((distances < 0.05).mean(axis=1) >= 0.99).all()


@pytest.mark.parametrize("arguments", [{"n_docs": 900, "xi": 3}, {"n_docs": 2, "xi": 4000}])
def test_result_is_independent_of_threads_tasks_and_batches(arguments, monkeypatch):
    expected = generate(**arguments, threads=1)
    monkeypatch.setattr(sampler, "_TOKENS_PER_TASK", 97)
    monkeypatch.setattr(sampler, "_GAMMAS_PER_TASK", 13)
    monkeypatch.setattr(sampler, "_VALUES_PER_BATCH", 500)
    for threads in (1, 2, 7):
        assert_same(expected, generate(**arguments, threads=threads))
    batches = list(sampler.stream_batches(build_config(**arguments)))
    assert len(batches) > 1
    for part in FIELDS[1:]:
        assert_array_equal(
            np.concatenate([getattr(b, part) for b in batches]), getattr(expected, part)
        )


def test_default_seed_gives_pinned_corpus():
    corpus = generate(n_docs=3, xi=8)
    assert ["".join(doc) for doc in corpus.documents()] == [
        "🎈🦆🐳🐳🐳🐘🦆🐢🦅",
        "🦆🌳🦅🦅🎈🦆🦆🦆",
        "🐞🐄🦆🦆🌳🐢🐞🐢",
    ]
    assert "".join(map(str, corpus.topics)) == "0011110100000000001001201"
    assert_allclose(corpus.theta[0], [0.30402058442, 0.69244223171, 0.0035371838701], rtol=1e-9)
    assert_allclose(corpus.phi[2, :3], [0.078479933653, 0.034769026434, 0.028406487078], rtol=1e-9)


@given(argument_sets)
def test_documents_counts_and_frame_agree(arguments):
    corpus = generate(**arguments)
    documents, counts, frame = corpus.documents(), corpus.counts(), corpus.to_frame()
    assert list(map(len, documents)) == corpus.lengths.tolist()
    assert counts.format == "csr"
    assert counts.toarray().tolist() == [
        [Counter(doc)[word] for word in corpus.vocabulary] for doc in documents
    ]
    assert list(frame) == ["doc", "position", "topic", "word"]
    assert list(zip(frame.doc, frame.position, frame.word, strict=True)) == [
        (d, n, word) for d, doc in enumerate(documents) for n, word in enumerate(doc)
    ]
    assert_array_equal(frame.topic, corpus.topics)
    assert corpus.documents() == documents


def test_sizes_are_inferred_from_arrays():
    assert generate(phi=np.ones((2, 5))).phi.shape == (2, 5)
    assert generate(alpha=[1] * 4, beta=[1] * 6).phi.shape == (4, 6)
    assert generate(theta=[1, 3], vocabulary=["a", "b"]).theta[0].tolist() == [0.25, 0.75]
    assert generate(vocabulary=102).vocabulary[-2:] == ("w101", "w102")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *[({"n_docs": value}, "n_docs") for value in (0, 2.5, "3", None, True, 10**30)],
        *[({"n_topics": value}, "n_topics") for value in (0, 1.5, 10**9)],
        *[
            ({"vocabulary": value}, "vocabulary")
            for value in (0, [], "ab", ["a", "a"], [1], 10**12)
        ],
        *[
            ({"alpha": value}, "alpha")
            for value in (0, -1, np.nan, np.inf, "1", None, [0, 0], 1e-320)
        ],
        *[({"beta": value}, "beta") for value in (0, [[1, 1], [0, 0]], [[1], [1, 2]], 1e300, 1j)],
        *[({"xi": value}, "xi") for value in (0, -1, np.nan, np.inf, "9")],
        *[({"seed": value}, "seed") for value in (-1, 0.5, None)],
        *[({"phi": value}, "phi") for value in ([1, 1], [[1, -1]], [[np.nan, 1]], [[0, 0]], 1)],
        *[({"theta": value}, "theta") for value in ([0, 0], [[1, 1]], 1)],
        *[({"length": value}, "length") for value in (-1, 2.5)],
        ({"n_topics": 3, "alpha": [1, 1]}, "alpha"),
        ({"vocabulary": {"dog": 1, "cat": 0}}, "vocabulary"),
        ({"vocabulary": 3, "beta": [1, 1]}, "beta"),
        ({"n_topics": 3, "phi": np.ones((2, 4))}, "phi"),
        ({"threads": 0}, "threads"),
        ({"n_docs": 10**8, "xi": 1000}, "n_docs × xi"),
        ({"n_docs": 10**7, "n_topics": 1000, "length": 0}, "n_docs × n_topics"),
        ({"n_topics": 10**4, "vocabulary": 10**6}, "n_topics × vocabulary"),
    ],
)
def test_invalid_argument_is_named_before_allocation(arguments, message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            generate(**arguments)
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, ldaviz; ldaviz.generate(); "
    code += "print(*{'streamlit', 'plotly', 'numba', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize(("start", "stop"), [(0, -1), (-5, 100), (3, 999), (7, 2)])
def test_part_is_a_slice_of_documents(start, stop):
    corpus = generate()
    part = corpus.part(start, stop)
    assert part.documents() == corpus.documents()[start:stop]
    assert len(part.words) == part.lengths.sum()
