from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz.formats.cells import escape_cell, unescape_cell
from ldaviz.model.generating.vocabulary import EMOJI
from ldaviz.text import chunks
from ldaviz.text.normalization import canonicalize_word, parse_vocabulary
from ldaviz.text.tokenizer import BOUNDARY, Tokenizer

SCIENTIST, HEART, ONE = "👩\u200d🔬", "❤\ufe0f", "1\ufe0f\u20e3"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
RAINBOW_FLAG = "🏳\ufe0f\u200d🌈"
HARD_EMOJI = [SCIENTIST, "👍🏽", "🇫🇷", "🇯🇵", ONE, HEART, SCOTLAND, RAINBOW_FLAG, "☝🏿", "ℹ\ufe0f"]


def list_words(text):
    return Tokenizer().tokenize_texts([text]).documents()[0]


@given(st.lists(st.sampled_from(HARD_EMOJI)), st.sampled_from(["", " ", ", "]), st.booleans())
def test_emoji_sequences_are_single_fully_qualified_tokens(emoji, separator, unqualified):
    text = separator.join(emoji).replace("\ufe0f", "" if unqualified else "\ufe0f")
    assert list_words(text) == emoji
    assert parse_vocabulary(text) == tuple(dict.fromkeys(emoji))


def test_built_in_vocabulary_is_unchanged_by_normalization():
    assert parse_vocabulary("".join(EMOJI)) == EMOJI
    assert list_words("".join(EMOJI)) == list(EMOJI)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t stop--it's well-known.", ["don't", "stop", "it's", "well-known"]),
        (f"I❤NY{ONE}🐶dog", ["i", HEART, "ny", ONE, "🐶", "dog"]),
        ("Cafe\u0301 CAFÉ", ["café", "café"]),
        ("$1,000.50 in 007, then", ["1,000.50", "in", "007", "then"]),
        ("हिन्दी Привет 猫狗", ["हिन्दी", "привет", "猫", "狗"]),
        ("co\u00adoperate&nbsp;now", ["cooperate", "now"]),
        ("... — ?! ★ ©\ufe0f", []),
        ("Acme® Foo™ İzmir", ["acme", "foo", "izmir"]),
        ("L’école qu'il dell'arte o'clock", ["l", "école", "qu", "il", "dell", "arte", "o'clock"]),
        ("see (HTTP://a.org/b?c=d) t.co/x me@b.org and/or", ["see", "and", "or"]),
        ("<p class='a b'>one<br/>two</p><script>if (a<b) c</script><!-- d -->", ["one", "two"]),
        ("\x1b[32mgreen\x1b[0m", ["green"]),
        ("govern-\nment, X-\nray, 1-\nday", ["government", "x", "ray", "1", "day"]),
        ("a <b and c> d &lt;br&gt;", ["a", "b", "and", "c", "d"]),
        ("don&#39;t caf&eacute;s dogs&#39; a&amp;nbsp;b", ["don't", "cafés", "dogs", "a", "b"]),
    ],
)
def test_text_is_tokenized(text, tokens):
    assert list_words(text) == tokens


def test_block_boundaries_do_not_change_tokens():
    assert list_words("Sea🐟 " * 210_000) == ["sea", "🐟"] * 210_000


@given(
    st.lists(st.text("aB1é🐟海.,' \t\x1c\x85\u00a0\u3000\ud83d"), max_size=8), st.integers(1, 40)
)
def test_batches_give_the_tokens_of_each_text_alone(texts, batch_bytes):
    tokenizer = Tokenizer()
    expected = [[word for *_, word in tokenizer.find_tokens(text)] for text in texts]
    with mock.patch.object(chunks, "_BATCH_BYTES", batch_bytes):
        marked = tokenizer.tokenize_texts(texts, mark_boundaries=True).documents()
        unmarked = tokenizer.tokenize_texts(texts).documents()
    assert marked == [[*words, BOUNDARY] for words in expected]
    assert unmarked == [[word for word in words if word != BOUNDARY] for words in expected]


@pytest.mark.parametrize("word", ["\u200b", "\ufeff\u00ad", "\u200d", "\ufe0f"])
def test_invisible_characters_form_no_word(word):
    assert (canonicalize_word(word), parse_vocabulary(word)) == ("", ())


def test_typed_vocabulary_retains_spelling():
    typed = f"$5, <b>x</b>\n007\tCat cat,,Cat\u00a0e\u0301 é ❤ {HEART}"
    assert parse_vocabulary(typed) == ("$5", "<b>x</b>", "007", "Cat", "cat", "é", HEART)


@given(st.text() | st.text("ae\u0301\ufe0f\u200d\u20e31❤👍🏽🇫 ,\u200b"))
def test_typed_vocabulary_is_canonical_and_has_no_whitespace(text):
    words = parse_vocabulary(text)
    assert " ".join(words).split() == list(words)
    assert tuple(map(canonicalize_word, words)) == words


@pytest.mark.parametrize("word", ["=1+1", "-x", "@a", "'tis", "007", "1e5", "1/2", "TRUE", "SEPT2"])
def test_cell_that_spreadsheets_convert_is_escaped(word):
    assert escape_cell(word) == f"'{word}"


@pytest.mark.parametrize("word", ["cat", "march", "2nd", "#tag", "NA", ONE])
def test_ordinary_cell_is_not_escaped_or_unescaped(word):
    assert escape_cell(word) == word
    assert unescape_cell(f"'{word}") == f"'{word}"


@given(st.text() | st.text("'=0a"))
def test_cell_escaping_round_trips(word):
    assert unescape_cell(escape_cell(word)) == word
