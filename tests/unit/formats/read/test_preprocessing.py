"""The words of a corpus: its language, the words that are dropped, and where each one stands."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import read_corpus
from ldaviz.errors import InputError
from ldaviz.formats.read import sources
from ldaviz.text.normalization import normalize_token
from tests.support.files import (
    SAMPLES,
)


@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("links.txt", "fresh bread today / new bakery menu / soup salad"),
        ("german.txt", "hund katze garten / bank zins gesenkt"),
        ("french.txt", "école ouvre demain / école ferme / directeur école arrive"),
        ("chinese-spaced.txt", "学生 喜欢 图书馆 / 银行 提高 利率"),
        ("thai.txt", "แมว กิน ปลา / หมา กิน ข้าว"),
        ("windows-1252.csv", "café serves crêpes / naïve plan"),
    ],
)
def test_sample_file_is_read(name, documents):
    assert " / ".join(map(" ".join, read_corpus(SAMPLES / name).documents())) == documents


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("English", "The state of the world is in their research", "state world research"),
        ("German", "Das Recht ist nicht für die Katze, but the dog", "recht katze dog"),
        ("French", "L’État et la mairie n'ont pas d'argent", "état mairie argent"),
        ("Spanish", "El empleo de los jóvenes es una crisis", "empleo jóvenes crisis"),
        ("Russian", "Война и мир — это не только книга о России", "война мир книга россии"),
        (
            "Ukrainian",
            "Це не книга, а лише лист для друга, що є на столі",
            "книга лист друга столі",
        ),
        ("Hindi", "किसान अपने घर में है और बारिश हो रही है", "किसान घर बारिश"),
        ("Chinese", "我们的学生都喜欢音乐，但是银行提高了利率。", "学生 喜欢 音乐 银行 提高 利率"),
        ("Japanese", "私は東京の図書館でデーターを調べました。", "東京 図書館 データー 調べ"),
        ("Thai", "แมวของเราจะกินปลาและข้าวที่บ้าน", "แมว กิน ปลา ข้าว บ้าน"),
    ],
)
def test_language_is_detected_and_its_stop_words_dropped(language, text, words):
    data = read_corpus([text])
    assert (data.report.language.value, data.documents()) == (language, [words.split()])
    assert f"common {language} words" in data.dropped


def test_coincidental_stop_words_detect_no_language():
    texts = ["sea son boat harbour"]
    assert read_corpus(texts).report.language.value == "other"
    assert read_corpus(texts).vocabulary == ("sea", "son", "boat", "harbour")
    for name in ("es", "Spanish", "spanish"):
        assert read_corpus(texts, language=name).vocabulary == ("boat", "harbour")


def test_without_equals_stop_words_argument():
    texts = ["Applause. Don’t the cats purr? APPLAUSE ❤", "(Applause)", "Dogs, cats 🐶"]
    data = read_corpus(texts)
    fewer = data.without([" Applause", "❤", "absent"]).without("dogs, the")
    assert fewer.documents() == [["cats", "purr"], [], ["cats", "🐶"]]
    assert fewer.dropped["your own stop words"] == [("applause", 3), ("❤\ufe0f", 1), ("dogs", 1)]
    assert (fewer.texts, data.lengths.tolist()) == (texts, [5, 1, 3])
    at_once = read_corpus(texts, stop_words="applause ❤ dogs")
    assert (at_once.vocabulary, at_once.documents()) == (fewer.vocabulary, fewer.documents())
    only_custom = read_corpus(texts, stop_words=["DON’T"], keep_all=True)
    assert only_custom.dropped == {"your own stop words": [("don't", 1)]}
    with pytest.raises(InputError, match="No word would be left"):
        data.without(data.vocabulary)


FRAGMENTS = [
    *" \n.,'’-_@/<>&;#(«\u00a0\u200b\u200d\u0301\ufe0f\u20e3",
    *"the Cat l école İ 7 x ß ℹ 🐟 ❤ 🇫 🏽 ® 学生 図書館 データ ー แมว हिन्दी".split(),
    *("<b>", '<a href="a b">', "&amp;", "&eacute;", "&#39;", "&#x1F41F;", "www.", "http://a.b/"),
    "y" * 60,
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=15).map("".join)


@given(st.lists(TEXTS, max_size=4), st.booleans(), st.sets(st.sampled_from(["cat", "🐟", "学生"])))
def test_spans_and_tokens_agree(texts, keep_all, stop_words):
    data = read_corpus(["sea boat", *texts], keep_all=keep_all).without(stop_words)
    for doc, (text, words) in enumerate(zip(data.texts, data.documents(), strict=True)):
        spans = data.spans(doc)
        assert spans.shape == (len(words), 2)
        assert spans.ravel().tolist() == sorted(spans.ravel())
        for (start, end), word in zip(spans, words, strict=True):
            assert normalize_token(text[start:end]) == word or "&" in text[start:end]


def test_span_covers_original_spelling():
    text = "🐶 <i>Caf&eacute;</i> the www.cats.org/cats Cats"
    data = pickle.loads(pickle.dumps(read_corpus([text])))
    assert [text[start:end] for start, end in data.spans(0)] == ["🐶", "Caf&eacute;", "Cats"]
    assert data.documents() == [["🐶", "café", "cats"]]


def test_overlong_word_is_dropped_and_counted():
    data = read_corpus([f"{'a' * 100} {'b' * 101} sea", f"({'c' * 5000}/land"])
    assert data.documents() == [["a" * 100, "sea"], ["land"]]
    assert data.dropped["over 100 characters"] == [("b" * 101, 1), ("c" * 5000, 1)]


@pytest.mark.parametrize("separator", [" ", "/"])
def test_distinct_word_limit_is_exact(monkeypatch, separator):
    monkeypatch.setattr(sources, "MAX_DISTINCT_WORDS", 3)
    assert len(read_corpus([separator.join(["sea", "land", "air", "sea"])]).vocabulary) == 3
    with pytest.raises(InputError, match="more than 3 distinct words"):
        read_corpus([separator.join(["sea", "land", "air", "fire"])])
