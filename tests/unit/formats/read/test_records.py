"""JSON, bibliographic records and e-mail, and the structured formats that are rejected."""

import json
import mailbox
from email.message import EmailMessage

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import read_corpus, read_labelled
from ldaviz.errors import InputError
from ldaviz.formats.read.corpus import emails, json_records, records
from ldaviz.formats.read.report import AmbiguousError
from tests.support.files import SAMPLES, create_upload, list_cells

RESEARCH = SAMPLES / "research"
TEXTS = ["The café serves cold soup", "Buses stop before midnight", "Cyclists need safer lanes"]
FRAME = pd.DataFrame({"year": [2021, 2022, 2023], "text": TEXTS})
ROWS = FRAME.to_dict("records")
WEB_OF_SCIENCE = """\ufeffFN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Doe, A
   Roe, B
TI Bees on
   roofs
AB Rooftop hives gave less honey.
CR Poe C, 2010, URBAN NOTES, V4, P1
PY 2021
ER

PT J
TI Salt in wells
PY 2022
ER

EF
"""


@pytest.mark.parametrize("name", ["posts.jsonl", "posts.ndjson"])
def test_json_lines_give_texts_and_typed_metadata(name):
    corpus = read_corpus(RESEARCH / name)
    assert (corpus.column, corpus.report.unit.value) == ("text", "record")
    assert corpus.texts[:2] == [
        "The café serves cold soup.\nNever again",
        "Buses don’t run after midnight",
    ]
    assert corpus.metadata["author"].tolist() == ["ann_doe", "ben_roe", "cy_poe"]
    assert corpus.metadata["created"].dt.day.tolist() == [14, 15, 16]


@pytest.mark.parametrize("name", ["a.json", "a.txt", ""])
@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=orient) for orient in ("records", "columns", "split", "table")),
        FRAME.to_json(orient="index"),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"meta": {"query": "city life"}, "response": {"docs": ROWS}}, indent=2),
        json.dumps({"description": "A sample", "data": ROWS}),
        "\r\n\r\n".join(json.dumps(row, indent=1) for row in ROWS),
    ],
    ids=range(9),
)
def test_json_layouts_give_same_corpus(text, name):
    corpus = read_corpus(create_upload(text, name))
    assert (corpus.texts, corpus.metadata["year"].tolist()) == (TEXTS, [2021, 2022, 2023])


@pytest.mark.parametrize(
    "value", [TEXTS, {"documents": TEXTS}, dict(zip("abc", TEXTS, strict=True))]
)
def test_json_strings_are_documents(value):
    assert read_corpus(create_upload(json.dumps(value), "a.json")).texts == TEXTS


def test_each_json_file_may_be_one_record():
    files = [
        create_upload(json.dumps(row | {"tags": ["city life", "news"]}), f"{index}.json")
        for index, row in enumerate(ROWS)
    ]
    corpus = read_corpus(files)
    assert corpus.texts == TEXTS
    assert list(corpus.metadata) == ["file", "year", "tags"]


def test_json_article_is_not_replaced_by_its_references():
    article = {"abstract": TEXTS[0], "references": TEXTS[1:]}
    assert read_corpus(create_upload(json.dumps(article))).texts == TEXTS[:1]


def test_nested_missing_and_truncated_json_fields():
    text = (
        '{"id": 1234567890123456789, "text": "Cats purr \\ud83d", "user": {"name": "Ann"}}\n'
        '{"text": "Dogs bark", "tags": ["a", {"tag": "b"}], "id": null}\n{"id": 3}'
    )
    corpus = read_corpus(create_upload(text, "a.jsonl"))
    assert corpus.texts == ["Cats purr ?", "Dogs bark"]
    expected = {"id": ["1234567890123456789", ""], "user.name": ["Ann", ""], "tags": ["", "a; b"]}
    assert list_cells(corpus) == expected
    assert "skipped 1 record with no words in that column (record 3)" in str(corpus.report)


JSON_VALUES = st.recursive(
    st.sampled_from([None, True, 1, 0.5, "", "cats purr", "2021-03-14"]),
    lambda values: (
        st.lists(values, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "data", "columns", "0", "file", ""]), values)
    ),
    max_leaves=8,
)


@given(JSON_VALUES)
def test_arbitrary_json_gives_aligned_corpus_or_input_error(value):
    try:
        corpus = read_corpus(create_upload(json.dumps(value), "a.json"))
    except InputError:
        return
    assert len(corpus.metadata) == len(corpus.texts) == len(corpus.lengths) > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "a b"}\n{"text": "c d', "Line 2 is not valid JSON: Unterminated string"),
        ("[]", "a JSON file with no records"),
        ("[" * 500_000, "nested more than 20 levels"),
        ('{"a":' * 30 + '"b"' + "}" * 30, "nested more than 20 levels"),
        ("\n".join(f'{{"k{n}": 1}}' for n in range(6000)), "cells .records × distinct fields."),
    ],
    ids=range(5),
)
def test_invalid_json_is_rejected(text, message):
    with pytest.raises(InputError, match=message):
        read_corpus(create_upload(text, "a.json"))


def test_lone_surrogate_in_field_name_is_replaced():
    corpus = read_corpus(create_upload('{"text": "Cats purr", "a\\ud83d": 1}'))
    assert list(corpus.metadata) == ["a?"]


def test_table_reader_rejects_json_by_name():
    with pytest.raises(InputError, match=r"a JSON file, not CSV.*columns doc, word and topic"):
        read_labelled(RESEARCH / "posts.jsonl")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("papers.ris", "Bees on roofs\n\nRooftop hives gave less honey than hives in gardens."),
        (
            "pubmed.txt",
            "Sleep on night wards.\n\nNurses on night wards slept less than their colleagues and "
            "reported more headaches during winter.",
        ),
    ],
)
def test_bibliography_gives_title_and_abstract(name, text):
    corpus = read_corpus(RESEARCH / name)
    assert (corpus.texts[0], corpus.metadata["year"].tolist()) == (text, [2021, 2022])
    assert read_corpus(RESEARCH / name, column="abstract").texts[0] == text.partition("\n\n")[2]


def test_web_of_science_omits_references_from_text():
    corpus = read_corpus(create_upload(WEB_OF_SCIENCE, "savedrecs.txt"))
    assert corpus.texts == ["Bees on roofs\n\nRooftop hives gave less honey.", "Salt in wells"]
    assert list_cells(corpus)["authors"] == ["Doe, A; Roe, B", ""]


def test_ris_record_without_end_tag_is_retained():
    text = (RESEARCH / "papers.ris").read_text().replace("ER  - ", "")
    assert read_corpus(create_upload(text)).texts == read_corpus(RESEARCH / "papers.ris").texts


def test_exports_of_several_indexes_form_one_corpus():
    sources = [RESEARCH / "papers.ris", RESEARCH / "pubmed.txt", create_upload(WEB_OF_SCIENCE, "w")]
    metadata = read_corpus(sources).metadata
    assert metadata["year"].tolist() == [2021, 2022] * 3
    assert metadata["file"].tolist()[::2] == ["papers.ris", "pubmed.txt", "w"]


def test_email_gives_decoded_body_and_headers():
    corpus = read_corpus(RESEARCH / "mail")
    assert corpus.texts[0] == "The café boiler broke and the plumber comes on Friday."
    assert corpus.metadata["subject"].tolist() == ["Boiler", "Parking"]
    assert corpus.metadata["date"][1] == pd.Timestamp("2024-03-14 09:02")


def test_mailbox_gives_each_message_without_attachments(tmp_path):
    box = mailbox.mbox(tmp_path / "inbox.mbox")
    for text, charset in zip(TEXTS, ["iso-8859-1", "utf-8", "ascii"], strict=True):
        message = EmailMessage()
        message["From"], message["Subject"] = "ann@example.org", "Crème brûlée"
        message.set_content(text, charset=charset, cte="base64")
        message.add_alternative(f"<p>{text}</p>", subtype="html")
        message.add_attachment("A far longer attachment, which is not the message's own text")
        box.add(message)
    box.close()
    corpus = read_corpus(tmp_path / "inbox.mbox")
    assert (corpus.texts, set(corpus.metadata["subject"])) == (TEXTS, {"Crème brûlée"})


@pytest.mark.parametrize("charset", ["", "; charset=us-ascii", "; charset=x-unknown"])
def test_email_with_wrong_charset_is_decoded(charset):
    text = f"From: Zoë\nSubject: Soup\nContent-Type: text/plain{charset}\n\n{TEXTS[0]}"
    corpus = read_corpus(create_upload(text))
    assert (corpus.texts, list_cells(corpus)["from"]) == (TEXTS[:1], ["Zoë"])


MAILBOX = "From ann Thu Mar 14 09:01:00 2024\nFrom: Ann\nContent-Type: text/plain\n\nCats purr\n\n"


@pytest.mark.parametrize(
    ("module", "limit", "name", "text"),
    [
        (json_records, "MAX_VALUES", "a.json", json.dumps(ROWS)),
        (records, "MAX_RECORDS", "a.json", json.dumps(ROWS)),
        (records, "MAX_METADATA_COLUMNS", "a.txt", WEB_OF_SCIENCE),
        (emails, "MAX_PARTS", "a.mbox", MAILBOX * 3),
        (
            emails,
            "MAX_PARTS",
            "a.eml",
            "Content-Type: multipart/mixed; boundary=b\n\n" + "--b\n\nHi\n" * 2,
        ),
    ],
    ids=range(5),
)
def test_record_limit_is_enforced(monkeypatch, module, limit, name, text):
    assert read_corpus(create_upload(text, name)).texts
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match=r"more than 2 .*which is the limit"):
        read_corpus(create_upload(text, name))


@pytest.mark.parametrize("keeps_name", [True, False])
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (RESEARCH / "papers.bib", "This is a BibTeX file, .* as RIS"),
        (RESEARCH / "meeting.vtt", "This is a subtitle file"),
        (RESEARCH / "chat.txt", "This is a chat export"),
        (SAMPLES / "tagged.txt", "Most lines begin with a tag"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_unread_format_is_rejected_unless_lines_are_forced(path, cause, keeps_name):
    source = path if keeps_name else create_upload(path.read_bytes())
    with pytest.raises(AmbiguousError, match=f"{cause}.*; set unit to “line”$"):
        read_corpus(source)
    assert set(read_corpus(source, unit="line").texts) <= set(path.read_text().splitlines())


@pytest.mark.parametrize(
    ("template", "prefix"),
    [
        ("%T {}", "tag"),
        ("[09:15] {}", "timestamp"),
        ("2024-03-14 09:15:00 {}", "timestamp"),
        ("{{'text': '{}'}}", "brace"),
        ("Title: {}", "label"),
    ],
)
def test_unknown_structure_is_rejected_by_its_prefix(template, prefix):
    with pytest.raises(AmbiguousError, match=f"Most lines begin with a {prefix}"):
        read_corpus(create_upload("\n".join(map(template.format, TEXTS))))


@pytest.mark.parametrize("template", ["<p>{}</p>", "Q: {}", "3:16 {}", "@ann {}", "[1] {}"])
def test_prose_with_harmless_prefix_is_read(template):
    lines = list(map(template.format, TEXTS))
    assert read_corpus(create_upload("\n".join(lines))).texts == lines


@pytest.mark.parametrize("name", ["papers.ris", "pubmed.txt"])
@pytest.mark.parametrize("replacement", [("  - ", " - "), ("  - ", "\xa0 -\xa0"), ("- ", "– ")])
def test_irregular_tag_separators_are_accepted(name, replacement):
    text = (RESEARCH / name).read_text().replace(*replacement)
    assert read_corpus(create_upload(text)).texts == read_corpus(RESEARCH / name).texts


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "  \n"])
def test_email_soft_line_break_survives_other_line_ends(line_end):
    header, _, body = (RESEARCH / "mail" / "1.eml").read_text().partition("\n\n")
    text = f"{header}\n\n" + body.replace("\n", line_end)
    assert "plumber" in read_corpus(create_upload(text, "a.eml")).vocabulary


def test_json_sidecars_do_not_replace_their_texts():
    files = [create_upload(text, f"{index}.txt") for index, text in enumerate(TEXTS)]
    files += [create_upload('{"by": "Ann Doe"}', f"{index}.json") for index in range(len(TEXTS))]
    assert read_corpus(files).texts == TEXTS


def test_several_structured_files_can_be_read_whole():
    text = "\n".join(map("Interviewer: {}".format, TEXTS))
    files = [create_upload(text, name) for name in ("a.txt", "b.txt")]
    with pytest.raises(AmbiguousError, match=r"^“a.txt”: Most lines .* one of “file”, “line”$"):
        read_corpus(files)
    assert read_corpus(files, unit="file").texts == [text, text]
