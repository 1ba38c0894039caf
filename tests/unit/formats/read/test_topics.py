import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz.errors import InputError
from ldaviz.formats.read.numerals import parse_weight
from ldaviz.formats.read.topics import read_topics
from tests.support.files import (
    SAMPLES,
)

CLEAN = "topic,🐶,NA,007\npets,0.5,0.5,0\nspies,0,0.25,0.75\n"
PHI = [[0.5, 0.5, 0], [0, 0.25, 0.75]]


def read_text(text):
    return read_topics(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "My topics\n" + CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My topics\nExported, today\n\n" + CLEAN,
        CLEAN.replace("topic", "").replace("007", "'007"),
        CLEAN + "Total,0.5,0.75,0.75\n",
        "Topic,🐶,NA,007,Sum\npets,50%,50 %,0,100%\nspies,0,1/4,7.5e-1,1\n",
        'topic,🐶,NA,007\npets,"1,200.0",1 200,0\nspies,0,1,3\n',
        "🐶,NA,007,topic\n1,1,0,pets\n0,1,3,spies\n",
        "word,pets,spies\n🐶,2,0\nNA,2,1\n007,0,3\nTotal,4,4\n",
        ",pets,spies\n🐶,.5,0\nNA,.5,.25\n007,0,.75\n",
        ",term,topic,beta\n1,🐶,pets,2\n2,NA,pets,2\n3,NA,spies,1\n4,007,spies,3\n",
    ],
)
def test_table_variants_give_same_phi(text):
    table = read_text(text)
    assert (table.vocabulary, table.names) == (("🐶", "NA", "007"), ("pets", "spies"))
    np.testing.assert_allclose(table.phi, PHI)


@pytest.mark.parametrize(
    ("text", "words", "names"),
    [
        ("a,b\n1,3\n2,2\n", ("a", "b"), ("", "")),
        ("topic,a,b\n1,1,3\n2,2,2\n", ("a", "b"), ("1", "2")),
        ("Topic No.,a,b\n1,10,30\n2,20,20\n", ("a", "b"), ("1", "2")),
        ("id,a,b\n0,1,3\n1,2,2\n", ("a", "b"), ("0", "1")),
        ("name,age\n1,3\n5,5\n", ("name", "age"), ("", "")),
        ("a,b,topic\n1,3,1\n2,2,2\n", ("a", "b"), ("1", "2")),
        ("Thema,a,b\n1,.25,.75\n2,.5,.5\n", ("a", "b"), ("1", "2")),
        ("topic,b\n.25,.75\n.5,.5\n", ("topic", "b"), ("", "")),
        (",0,1\n0,.25,.75\n1,.5,.5\n", ("0", "1"), ("0", "1")),
        ("1,2\n.25,.75\n.5,.5\n", ("1", "2"), ("", "")),
        ("❤;e\u0301\n0,25;0,75\n0,5;0,5\n", ("❤\ufe0f", "é"), ("", "")),
    ],
)
def test_name_column_is_distinguished_from_weights(text, words, names):
    table = read_text(text)
    assert (table.vocabulary, table.names) == (words, names)
    np.testing.assert_allclose(table.phi, [[0.25, 0.75], [0.5, 0.5]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n\n1,x\n", "Line 3, column “b”: “x” is not a number"),
        ("a,b\n1,2\nNaN,2\n", "Line 3, column “a”: “NaN” is not a number"),
        ("a,b\n1,1e999\n", "“1e999” is not a number"),
        ("a,b\n1,-2\n", "Line 2, column “b”: “-2” is negative"),
        ("a,b\n1,\n", "Line 2, column “b”: the cell is empty"),
        ("a,b\n1,1\n0,0\n", "Line 3 needs a weight above 0"),
        ("a,b\n0,5,0,5\n", "Line 2 has 4 cells, but the header has 2"),
        ("a;b\n1.200;30\n", "“1.200” may be decimals or thousands"),
        ('a,b\n"1,200",30\n', "“1,200” may be decimals or thousands"),
        ("❤,b,❤\ufe0f\n1,2,3\n", "in columns 1 and 3"),
        ("a,,c\n1,2,3\n", "Line 1 has no word in column 2"),
        ("0.2,0.8\n0.6,0.4\n", "Line 1 holds numbers where the words should be"),
        ("sea,7,5\nland,1,9\n", "Line 1 holds numbers where the words should be"),
        ("word,sea,land\nfish,1,0\ncow,0,0\n", "Topic “land” needs a weight above 0"),
        ("word,sea\nfish,1\nfish,2\n", "“fish” in rows 2 and 3"),
        ("topic,word,p\n1,a,1\n1,a,2\n", "Line 2, column “word”: “a” has several rows"),
        ("topic,word,p\n1,a,1\n2,a,0\n", "Topic “2” needs a weight above 0"),
        ("doc,topic 1,topic 2\n1,0.5,0.5\n", "which is θ"),
        ("a,b\n", "no rows under it"),
    ],
)
def test_invalid_table_error_names_location_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)


@given(
    st.lists(st.lists(st.floats(1e-9, 0.99), min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", ".")]),
)
def test_weights_are_normalized(rows, marks):
    delimiter, decimal = marks
    lines = [delimiter.join(map(str, row)).replace(".", decimal) for row in ["abc", *rows]]
    expected = np.array(rows) / np.sum(rows, axis=1, keepdims=True)
    np.testing.assert_allclose(read_text("\n".join(lines)).phi, expected, rtol=1e-14)


@pytest.mark.parametrize(
    ("name", "words", "phi"),
    [
        ("phi-words-in-rows.csv", ("cat", "dog", "bread"), [[0.6, 0.3, 0.1], [0.1, 0.1, 0.8]]),
        ("phi-long.csv", ("cat", "bread"), [[0.75, 0.25], [0.2, 0.8]]),
    ],
)
def test_transposed_and_long_layouts(name, words, phi):
    table = read_topics(SAMPLES / name)
    assert table.vocabulary == words
    np.testing.assert_allclose(table.phi, phi)


@pytest.mark.parametrize("text", ["0.5", "0,5", " .5 ", "1/2", "50%", "50 %", "5e-1", "0,500"])
def test_parse_weight_accepts_common_notations(text):
    assert parse_weight(text) == 0.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "is empty"),
        ("−1", "is negative"),
        ("1,200", "decimals or thousands"),
        *((text, "not a number") for text in ["half", "nan", "1e999", "1/0"]),
    ],
)
def test_parse_weight_rejects_invalid_text(text, message):
    with pytest.raises(InputError, match=message):
        parse_weight(text)


@pytest.mark.parametrize("topic_count", [1, 3])
def test_pandas_default_header_numbers_the_topics(topic_count):
    words = [f"w{letter}" for letter in "abcdef"]
    weights = np.random.default_rng(0).uniform(1, 9, (len(words), topic_count))
    table = read_text(pd.DataFrame(weights, index=words).to_csv())
    assert table.vocabulary == tuple(words)
    np.testing.assert_allclose(table.phi, (weights / weights.sum(axis=0)).T)
