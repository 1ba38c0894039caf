import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ldaviz
from ldaviz import read_corpus
from ldaviz.errors import InputError
from ldaviz.text.tokenizer import Tokenizer


def list_words(text):
    """Tokenize through the span path, as an oracle for the reader's cached path."""
    return [word for _, _, word in Tokenizer().find_tokens(text) if word]


A, B, C = TEXTS = ["Cats purr, dogs bark", "Bread rises, ovens glow", "Ships sail, gulls cry"]
TOKENS = [list_words(text) for text in TEXTS]


def read_text(text, name="", **options):
    source = io.BytesIO(text.encode())
    source.name = name
    return read_corpus(source, **options)


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("", f"{A}\n{B}\n{C}", None),
        ("a.txt", f'\t"{A}\r\n\r\n\t{B}\r\n***\r\n\t{C}\r\n', None),
        ("a.csv", f"text\n{A}\n{B}\n{C}", "text"),
        ("a.csv", "\n".join(",".join(tokens) for tokens in TOKENS), None),
        ("a.csv", f'Text\n"{A}"\n"{B}"\n"{C}"', "Text"),
        ("a.csv", f'1,"{A}"\n2,"{B}"\n3,"{C}"', "Column 2"),
        ("a.csv", f'Notes\n\n,Rede,Jahr\n0,"{A}",1990\n1,"{B}",1991\n2,"{C}",1992', "Rede"),
        ("a.csv", f"Wer;Was\nx;{A}\ny;{B}\nz;{C}", "Was"),
        ("a.CSV", f'id,text\n1,"{A}"\n2,\n3,"{B.replace(" ", chr(10))}"\n4,"{C}"', "text"),
        ("a.tsv", f'x-1\t1990\t"{A}\nx-2\t1991\t{B}"\nx-3\t1992\t{C}', "Column 3"),
        ("a.tsv", f"A title\nx\t{A}\ny\t{B}\nz\t{C}", "Column 2"),
        (
            "a.csv",
            f'Name,How was it for you?\nA B,"{A}"\nC D,"{B}"\nE F,"{C}"',
            "How was it for you?",
        ),
        ("a.csv", f'text,2023,2024\n"{A}",1,2\n"{B}",3,4\n"{C}",5,6', "text"),
        ("a.csv", f'Notes, March\nwho,comment\nx,"{A}"\ny,"{B}"\nz,"{C}"', "comment"),
        ("a.csv", f'My notes\nReview\n"{A}"\n"{B}"\n"{C}"', "Review"),
        ("", f"id\tbody\n1\t{A}\n2\t{B}\n3\t{C}", "body"),
    ],
)
def test_text_column_is_detected(name, text, column):
    data = read_text(text, name)
    assert (data.documents(), data.column) == (TOKENS, column)


LONG = "one sentence that runs on for all of ten words"


@pytest.mark.parametrize(
    ("name", "rows", "first"),
    [
        ("a.csv", ["who,feedback", "Ann,Good", *[f"Bo,{LONG}"] * 3, "Cy,ok", f"Di,{LONG}"], 2),
        ("a.tsv", [*[f"neg\t{LONG}"] * 5, "pos\tLoved it", *[f"neg\t{LONG}"] * 9], 1),
        ("a.tsv", [f"neg\t{LONG}", "meh\tLoved it", *[f"pos\t{LONG}"] * 9], 1),
        ("a.tsv", ["pos\tLoved it", *[f"pos\t{LONG}"] * 9], 1),
        ("a.csv", [*[LONG] * 4, "Summary", LONG], 1),
    ],
)
def test_short_document_is_not_a_header(name, rows, first):
    assert read_text("\n".join(rows), name).lines.tolist() == list(range(first, len(rows) + 1))


@pytest.mark.parametrize("column", ["Title", " title", 2, "2"])
def test_column_is_selected_by_name_or_number(column):
    data = read_text(f'id,Title,text\n1,Pets,"{A}"\n2,Food,"{B}"', "a.csv", column=column)
    assert (data.columns, data.column) == (("id", "Title", "text"), "Title")
    assert (data.documents(), data.lines.tolist()) == ([["pets"], ["food"]], [2, 3])


def test_duplicate_column_names_get_selectable_labels():
    text = "id,text,text,\n1,a b,c d,\n"
    labels = read_text(text, "a.csv").columns
    assert labels == ("id", "text (2)", "text (3)")
    assert [read_text(text, "a.csv", column=label).column for label in labels] == list(labels)


def test_large_cell_is_read():
    assert read_text(f'id,text\n1,"{"sea, " * 40_000}"', "a.csv").lengths.tolist() == [40_000]


def test_small_corpus_drops_only_stop_words_and_lists_them():
    text = "The cat and the 2 dogs\nof the\n\nA cat 🐈"
    data = read_text(text)
    assert data.documents() == [["cat", "dogs"], [], ["cat", "🐈"]]
    assert data.counts().toarray().tolist() == [[1, 1, 0], [0, 0, 0], [1, 0, 1]]
    assert data.lines.tolist() == [1, 2, 4]
    assert data.dropped == {
        "numbers": [("2", 1)],
        "single letters": [("a", 1)],
        "common English words": [("the", 3), ("and", 1), ("of", 1)],
    }
    assert read_text(text, keep_all=True).lengths.tolist() == [6, 2, 3]


@pytest.mark.parametrize("text", ["a b c\nb c d", "1 2 3\n2 3 4", "to be or not to be"])
def test_stop_rule_is_skipped_if_it_drops_most_tokens(text):
    assert read_text(text).documents() == [line.split() for line in text.splitlines()]


def test_large_corpus_is_pruned_by_document_frequency_except_emoji():
    lines = [f"der 🐟 topic{d % 4} rare{d}" for d in range(1200)]
    data = read_text("\n".join(lines) + " 🦄")
    assert set(data.vocabulary) == {"🐟", "🦄", "topic0", "topic1", "topic2", "topic3"}
    assert data.dropped["in more than half of the documents"] == [("der", 1200)]
    assert len(data.dropped["in too few documents"]) == 1200


@pytest.mark.parametrize("separator", ["", " ", ",", "\t"])
def test_generated_emoji_documents_round_trip(separator):
    originals = ldaviz.generate(150, 3, 100).documents()
    assert read_text("\n".join(map(separator.join, originals))).documents() == originals


@given(st.lists(st.sampled_from(["the", "Cat", "7", "x", "🐟", " ", " ", ",", "\n"])).map("".join))
def test_every_token_is_retained_or_listed_as_dropped(text):
    data = read_text(f"sea {text}", unit="line")
    found = Counter(data.vocabulary[word] for word in data.words)
    for words in data.dropped.values():
        found.update(dict(words))
    assert found == Counter(list_words(f"sea {text}"))


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (f"id,text\n1,{A}\n", None, "Line 2 has 3 cells, but the header has 2"),
        ('id,text\n1,"a b\n2,c d\n', None, "Line 2 has a cell that opens with a double quote"),
        ("id,text\n1,a b\n", "body", "no column “body”; the columns are “id”, “text”"),
        ("id,text\n1,a b\n", 0, "no column “0”"),
        ("id,text\n1,...\n", None, "Column “text” has no words"),
        ("doc,word,topic\n1,cat,pets\n", None, "looks like labelled tokens"),
    ],
)
def test_invalid_table_error_names_location_and_cause(text, column, message):
    with pytest.raises(InputError, match=message):
        read_text(text, "a.csv", column=column)
