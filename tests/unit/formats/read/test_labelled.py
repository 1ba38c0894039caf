import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ldaviz
from ldaviz.errors import InputError
from ldaviz.formats.read.labelled import read_labelled
from ldaviz.formats.write.writers import write_csv
from tests.support.files import (
    SAMPLES,
)

CLEAN = "doc,word,topic\n1,🐟,2\n1,null,10\n2,,\n10,🐟,2\n10,🐟,10\n10,007,2\n"
SPECIAL_WORDS = [
    "007",
    "=1+1",
    "'tis",
    "NA",
    "TRUE",
    "a,b",
    'a"b',
    "x;y",
    "word",
    "$5",
    "\tx",
    "🐟",
]


def read_text(text):
    return read_labelled(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r"),
        "Tokens\n\n" + CLEAN.replace("doc,word,topic", "Document ID, Token ,TOPIC"),
        CLEAN.replace(",2\n", ",2.0\n", 1),
        CLEAN.replace("2,,\n", "2\ndoc,word,topic\n"),
        "topic,position,word,doc\n2,3,'007,10\n10,2,null,1\n2,1,🐟,10\n,,,2\n10,2,🐟,10\n2,1,🐟,1",
    ],
)
def test_token_table_variants_give_same_counts(text):
    data = read_text(text)
    assert (data.vocabulary, data.names) == (("🐟", "null", "007"), ("2", "10"))
    assert (data.alpha.tolist(), data.beta.tolist()) == ([3, 2], [[2, 0, 1], [1, 1, 0]])
    assert (data.lengths.tolist(), data.xi) == ([2, 0, 3], 5 / 3)
    assert (data.topics.tolist(), data.words.tolist()) == ([0, 1, 0, 1, 0], [0, 1, 0, 0, 2])


def test_count_column_repeats_tokens():
    data = read_labelled(SAMPLES / "labelled-with-counts.csv")
    assert (data.alpha.tolist(), data.xi) == ([14, 2], 8)


@pytest.mark.parametrize(
    ("text", "alpha"),
    [
        ("doc,word,topic,n\n1,a,1,3\n1,b,2,1\n2,a,1,0", [3, 1]),
        ("d,w,z,n\n1,a,1,1\n1,b,2,2\n2,a,1,1", [2, 1]),
        ("doc,word,topic,freq\n1,a,1,9\n1,a,1,9\n1,b,2,4", [2, 1]),
    ],
)
def test_position_and_frequency_columns_are_not_counts(text, alpha):
    assert read_text(text).alpha.tolist() == alpha


def test_equivalent_spellings_are_merged():
    data = read_text(
        "doc,word,topic\na,❤,Sea\na,❤\ufe0f,sea.\nb,e\u0301,land\nb,é,ＬＡＮＤ\nb,'tis,land"
    )
    assert (data.vocabulary, data.names) == (("❤\ufe0f", "é", "'tis"), ("Sea", "land"))
    assert data.beta.tolist() == [[2, 0, 0], [0, 2, 1]]


def test_strength_scales_priors_and_preserves_zeros():
    data = read_text(CLEAN)
    corpus = ldaviz.generate(**data.arguments(0.5))
    np.testing.assert_array_equal(corpus.config.alpha, [1.5, 1])
    np.testing.assert_array_equal(corpus.config.beta, data.beta / 2)
    np.testing.assert_array_equal(corpus.phi > 0, data.beta > 0)
    assert (len(corpus.lengths), corpus.config.xi) == (3, 5 / 3)
    with pytest.raises(InputError, match="strength"):
        data.arguments(0)


@given(st.integers(0, 1000))
def test_exported_corpus_round_trips(seed):
    corpus = ldaviz.generate(40, 12, SPECIAL_WORDS, xi=1.5, seed=seed)
    data = read_labelled(io.BytesIO(b"".join(write_csv(corpus.config, lambda: [corpus]))))
    np.testing.assert_array_equal(data.lengths, corpus.lengths)
    assert [int(data.names[z]) - 1 for z in data.topics] == corpus.topics.tolist()
    assert [data.vocabulary[w] for w in data.words] == [SPECIAL_WORDS[w] for w in corpus.words]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("doc,word\n1,a\n", "Line 1 has no column named “topic”"),
        ("doc,word,topic,Topic\n1,a,1,2\n", "two columns “topic”"),
        ('doc,word,topic\n1,"a\nb",1\n\n1,c,\n', "Line 5, column “topic”: the cell is empty"),
        (
            "doc,position,word,topic\n1,2,b,x\n1,,a,x\n",
            "Line 3, column “position”: the cell is empty",
        ),
        (CLEAN + ",a,2\n", "Line 8, column “doc”: the cell is empty"),
        (CLEAN + "3,a,#N/A\n", "Line 8, column “topic”: “#N/A” is an error"),
        (CLEAN + "3,\ufe0f,2\n", "Line 8, column “word”: the cell is empty"),
        (CLEAN + "3,a,b,2\n", "Line 8 has 4 cells"),
        (CLEAN + '3,"a,2\n3,b,2\n', "Line 8 has a cell that opens with a double quote"),
        (CLEAN + "Checked\n", "Line 8, column “doc”: “Checked” has no word or topic"),
        ("doc,word,topic,count\n1,a,1,0.5\n", "Line 2, column “count”: “0.5” is not an integer"),
        ("doc,word,topic,count\n1,a,1,1e12\n", "more than 5,000,000 tokens"),
        ("doc,word,topic\n1,,\n", "no words under it"),
    ],
)
def test_invalid_table_error_names_location_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)
