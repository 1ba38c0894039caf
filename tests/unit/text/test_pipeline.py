"""Spelling, languages, phrases, stems and pruning, and their reuse on new text."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import read_corpus
from ldaviz.errors import InputError
from ldaviz.formats.read import sources
from ldaviz.text.preprocessing import Preprocessing
from tests.support.files import SAMPLES, create_upload

RESEARCH = SAMPLES / "research"
SPEECHES = [
    "The United States cut taxes, and the tax on bread fell.",
    "In the United States a tax is due on wheat.",
    "Taxes rose in the united states. States, united or not, pay taxes.",
    "They stood united. States paid for their beings.",
]


def count_words(corpus):
    return Counter(word for document in corpus.documents() for word in document)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("from-pdf.txt", dict.fromkeys(["financial", "office", "inflation", "government"], 2)),
        ("greek.txt", dict.fromkeys("είναι έχει ότι αυτό εμείς πρέπει".split(), 0) | {"πάρκο": 1}),
        ("turkish.txt", dict.fromkeys(["ışık", "kadınlar", "ırmak"], 2)),
        ("arabic.txt", {"المدرسة": 3, "الولد": 2, "إلى": 0}),
        ("catalan.txt", dict.fromkeys(["col·lecció", "novel·la", "pel·lícula"], 1)),
        ("slovene-latin2.txt", dict.fromkeys(["želimo", "šola", "knjižnica"], 1)),
        ("two-languages.csv", dict.fromkeys("le les est dans pour der und".split(), 0)),
    ],
)
def test_sample_has_expected_word_counts_and_matching_spans(name, expected):
    corpus = read_corpus(RESEARCH / name)
    counts = count_words(corpus)
    assert {word: counts[word] for word in expected} == expected
    assert [len(corpus.spans(doc)) for doc in range(len(corpus.texts))] == corpus.lengths.tolist()


def test_normalization_retains_thai_vowels_and_superscripts():
    corpus = read_corpus(["น้ำ m² ＡＢＣ 𝐁𝐨𝐥𝐝 coŀlegi שָׁלוֹם ـــ"], keep_all=True)
    assert corpus.documents() == [["น้ำ", "m²", "abc", "bold", "col·legi", "שלום"]]


def test_two_languages_are_reported_and_can_be_given():
    path = RESEARCH / "two-languages.csv"
    corpus = read_corpus(path)
    assert str(corpus.report).startswith("Read 5 documents as German and French,")
    for language in (corpus.report.language.value, "de,fr", ["German", "fr"]):
        assert read_corpus(path, language=language).documents() == corpus.documents()


@pytest.mark.parametrize(("copy_count", "expected"), [(5, "English and French"), (100, "English")])
def test_minority_language_needs_five_percent_of_the_text(copy_count, expected):
    french = ["Nous voulons une piscine pour les enfants dans le quartier"] * 2
    assert read_corpus(SPEECHES * copy_count + french).report.language.value == expected


def test_declared_encoding_overrides_detection():
    path = RESEARCH / "slovene-latin2.txt"
    report = read_corpus(path).report
    assert "decoded as ISO-8859-2" in str(report)
    assert report.encoding.value in report.encoding.options
    assert "šola" in read_corpus(path, encoding="iso-8859-2").vocabulary
    assert "ąola" in read_corpus(path, encoding="Windows-1250").vocabulary
    with pytest.raises(InputError, match="Line 1 is not valid UTF-8"):
        read_corpus(path, encoding="utf-8")


def test_stop_words_do_not_count_towards_token_limit(monkeypatch):
    monkeypatch.setattr(sources, "MAX_TOKENS", 2)
    assert len(read_corpus(["The cat and the dog"]).words) == 2
    with pytest.raises(InputError, match="more than 2 tokens"):
        read_corpus(["The cat and the dog"], keep_all=True)
    monkeypatch.setattr(sources, "MAX_UNFILTERED_TOKENS", 4)
    with pytest.raises(InputError, match="more than 4 tokens, stop words included"):
        read_corpus(["The cat and the dog"])


def test_phrase_is_one_token_and_does_not_span_punctuation():
    corpus = read_corpus(SPEECHES, phrases=True)
    counts = count_words(corpus)
    assert corpus.preprocessing.phrases == ("united states",)
    assert (counts["united states"], counts["united"], counts["states"]) == (3, 2, 2)
    assert corpus.spans(0)[0].tolist() == [4, 17]
    assert "Found 1 phrase (“united states”)." in str(corpus.report)
    assert "united states" not in corpus.without("United_States").vocabulary


def test_overlapping_phrases_prefer_the_more_frequent():
    texts = ["federal health care"] * 4 + ["health care"] * 2 + [f"w{n}" for n in range(100)]
    assert read_corpus(texts, phrases=True).documents()[0] == ["federal", "health care"]


def test_stem_is_shown_as_most_frequent_form():
    corpus = read_corpus(SPEECHES, stem=True)
    assert (count_words(corpus)["taxes"], corpus.word_forms) == (5, {"taxes": ("taxes", "tax")})
    assert corpus.without("Taxing").dropped["your own stop words"] == [("taxes", 5)]


def test_min_doc_count_applies_to_a_small_corpus():
    corpus = read_corpus(SPEECHES, min_doc_count=2)
    assert set(corpus.vocabulary) == {"united", "states", "tax", "taxes"}
    assert corpus.preprocessing.min_doc_count == 2
    assert ("bread", 1) in corpus.dropped["in too few documents"]


def test_min_doc_count_of_one_disables_rare_word_rule():
    texts = [f"sea{doc % 4} land{doc % 5} rare{doc}" for doc in range(1200)]
    assert read_corpus(texts).preprocessing.min_doc_count == 5
    assert len(read_corpus(texts, min_doc_count=1).vocabulary) == 1209


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (SPEECHES, {"min_doc_count": 5}, "No word is left in at least 5 of the 4 documents"),
        (SPEECHES, {"min_doc_count": 0}, "min_doc_count must be"),
        (SPEECHES, {"stem": "yes"}, "stem must be True or False"),
        (SPEECHES, {"stem": True, "language": "Thai"}, "no stemmer for Thai"),
        (["cats dogs"], {"stem": True}, "Stemming needs a language"),
        (SAMPLES / "counts.csv", {"phrases": True}, "need running text"),
        (SAMPLES / "counts.csv", {"encoding": "punycode"}, "encoding must name a character set"),
        (SAMPLES / "counts.csv", {"encoding": "base64"}, "encoding must name a character set"),
    ],
)
def test_invalid_option_is_rejected(source, options, message):
    with pytest.raises(InputError, match=message):
        read_corpus(source, **options)


def test_new_text_spans_mark_stop_words_and_unknown_words():
    corpus = read_corpus(SPEECHES, phrases=True, stem=True)
    text = "The United\nStates, being taxed, zigzags"
    spans = corpus.preprocessing.find_spans(text, corpus.vocabulary)
    assert [(text[s.start : s.end], s.word, s.word_id >= 0, s.is_stop_word) for s in spans] == [
        ("The", "the", False, True),
        ("United\nStates", "united states", True, False),
        ("being", "being", False, True),  # although “beings” in the vocabulary has its stem
        ("taxed", "taxes", True, False),
        ("zigzags", "zigzags", False, False),
    ]


FRAGMENTS = "united states tax taxes taxed the being beings 7 x 🐟 . , -\n <b> www.a.b/c".split(" ")
TEXTS = st.lists(st.sampled_from([*FRAGMENTS, *" " * 12]), max_size=20).map("".join)


@given(
    st.lists(TEXTS, max_size=5),
    st.fixed_dictionaries(
        {
            "phrases": st.booleans(),
            "stem": st.booleans(),
            "keep_all": st.booleans(),
            "min_doc_count": st.sampled_from([None, 2]),
            "stop_words": st.sampled_from([None, "tax", "united_states"]),
        }
    ),
)
def test_restored_record_reproduces_training_tokens_alone_and_in_a_batch(texts, options):
    corpus = read_corpus([*SPEECHES, *texts], language="en", **options)
    record = Preprocessing.from_dict(json.loads(json.dumps(corpus.preprocessing.to_dict())))
    assert record == corpus.preprocessing
    assert record.encode_texts(corpus.texts, corpus.vocabulary).documents() == corpus.documents()
    for doc, (text, words) in enumerate(zip(corpus.texts, corpus.documents(), strict=True)):
        assert record.encode_texts([text], corpus.vocabulary).documents() == [words]
        assert [
            s.word for s in record.find_spans(text, corpus.vocabulary) if s.word_id >= 0
        ] == words
        assert len(corpus.spans(doc)) == len(words)


@pytest.mark.parametrize(
    ("header", "text", "expected"),
    [("cat,dog", "Cat, dog!", ["cat", "dog"]), ("Cat,$5", "Cat cat $5", ["Cat", "$5"])],
)
def test_counted_vocabulary_encodes_new_text(header, text, expected):
    corpus = read_corpus(create_upload(f"doc,{header}\na,1,2", "a.csv"))
    assert corpus.preprocessing.encode_texts([text], corpus.vocabulary).documents() == [expected]


def test_version_1_record_retains_the_released_spelling():
    text = "ﬁne govern-\nment col·legi ذَهَبَ \x1b[0m"
    expected = ["ﬁne", "govern", "ment", "col", "legi", "ذَهَبَ", "0m"]
    record = Preprocessing.from_version_1([text], "line")
    assert record.encode_texts([text], expected).documents() == [expected]


@pytest.mark.parametrize(
    "change",
    [{"stem": 1}, {"stem": True}, {"spelling": []}, {"phrases": ["one"]}, {"stop_rules": [{}]}],
)
def test_invalid_record_is_rejected(change):
    with pytest.raises(InputError, match="preprocessing has"):
        Preprocessing.from_dict(Preprocessing().to_dict() | change)
