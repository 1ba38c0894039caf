"""Parsing, serializing and validating a lesson file."""

import re
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ldaviz.errors import InputError
from ldaviz.lessons import library
from ldaviz.lessons.file.lesson import MAX_LESSON_BYTES, Answer, Lesson, Question, SceneLink, Slide
from ldaviz.lessons.file.parser import decode_lesson, parse_lesson
from ldaviz.lessons.file.serializer import serialize_lesson, unescape_text
from ldaviz.lessons.scene_links import normalize_link
from ldaviz.lessons.validation import validate_lesson
from ldaviz.screens import SITE
from ldaviz.server.upload_store import UploadStore
from tests.support.lessons import LESSON_V1_PATH

SOURCE = LESSON_V1_PATH.read_text("utf-8")
LATIN_SOURCE = SOURCE.replace("α", "alpha").replace("Each point", "Voilà: “each” café’s point")


@pytest.mark.parametrize(
    "path", [LESSON_V1_PATH, *library.BUILT_IN_LESSONS.values()], ids=lambda path: path.stem
)
def test_serializer_reproduces_the_file(path):
    source = path.read_text("utf-8")
    assert serialize_lesson(parse_lesson(source)) == source


@pytest.mark.parametrize(
    ("source", "encoding"),
    [(SOURCE, "utf-8-sig"), (SOURCE, "utf-16"), (LATIN_SOURCE, "cp1252")],
    ids=["bom", "utf-16", "cp1252"],
)
def test_windows_encodings_parse_identically(source, encoding):
    data = source.replace("\n", "\r\n").encode(encoding)
    assert parse_lesson(decode_lesson(data)) == parse_lesson(source)


@pytest.mark.parametrize(
    "replacements",
    [
        {"\n": "  \n"},
        {"\n\n": "\n"},
        {"\n\n": "\n\n\n"},
        {"- [": "–\t[", "[x]": "[X]", "[ ]": "[]"},
        {"- [": "•\xa0[", "## ": "##\xa0"},
        {"- [ ]": "☐", "- [x]": "☒"},
        {"- [ ]": r"\- \[ \]", "- [x]": r"\- \[x\]", "&": r"\&", "> ": r"\> "},
        {"&": "&amp;", "[scene](": "[Scene] (", "## ": "##"},
        {"\n## ": "\n---\n\n## ", "into the": "into\n  the"},
    ],
    ids=str,
)
def test_syntax_variants_parse_identically(replacements):
    source = SOURCE
    for old, new in replacements.items():
        source = source.replace(old, new)
    assert parse_lesson(source).slides == parse_lesson(SOURCE).slides


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("# Another title", 3, "one title"),
        ("<!-- a\nb\n-->\n# Another title", 6, "one title"),
        ("[scene](/)\n[scene](/priors)", 4, "at most one"),
        ("[scene](/priors?k=3", 3, "closing bracket"),
        ("[scene](/prior)", 3, "“prior”"),
        ("[scene](/lessons)", 3, "“lessons”"),
        ("[scene](http://[x/priors)", 3, "not a valid address"),
        ("[scene](/?alpah=3)", 3, "no parameter “alpah”"),
        ("\n[scene](/?k=50)", 4, "from 1 to 20"),
        ("[scene](/?show=simplx)", 3, "no panel “simplx”; it has topics, simplex"),
        ("[scene](/?move=beta)", 3, "no control “beta”"),
        ("[scene](/)\n[then](?k=2)", 4, "quotation"),
        ("[scene](/)\n- [x] a\n- [ ] b\n> [then](?k=0)", 6, "k must be"),
        ("- [x] a\n- [ ] b\n> [then](?k=2)", 5, "has none"),
        ("Well?\n- [ ] a\n- [ ] b", 4, "exactly one"),
        ("- [x] a\n- [x] b", 3, "exactly one"),
        ("- [x] a", 3, "two answers"),
        ("- [ ] a\n" * 7, 9, "at most 6"),
        ("- [x] a\n- [ ] b\n\nBecause.", 6, "begin its lines with >"),
        ("- [x] a\n- [ ] b\n> so\n- [x] c", 6, "one question"),
        ("```\ncode", 3, "never closed"),
        ("x" * 2001, 3, "2,000 characters"),
        ("## s\n" * 100, 102, "100 slides"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_error_names_its_line(body, line, cause):
    with pytest.raises(InputError, match=f"^Line {line}: .*{re.escape(cause)}"):
        validate_lesson(SITE.base_router, parse_lesson(f"# T\n## S\n{body}"), UploadStore())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "Line 1: .*title"),
        (b"\n## A slide", "Line 2: .*title"),
        (b"# T\n[scene](/)", "Line 2: .*belongs in a slide"),
        (b"# T", "no slide"),
        (b"PK\x03\x04 a .docx", "not plain text"),
        (b"#" * (MAX_LESSON_BYTES + 1), "at most 120 KB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_non_lesson_is_rejected(data, cause):
    with pytest.raises(InputError, match=cause):
        validate_lesson(SITE.base_router, parse_lesson(decode_lesson(data)), UploadStore())


@pytest.mark.parametrize(
    "caption",
    [
        "```python\n# a comment\n- [x] no answer\n[scene](/)\n```",
        "<!--\n## An old slide\n\n- [x] no answer\n[scene](/)\n```\n-->",
        f"<!-- {'a long note ' * 300}-->",
    ],
    ids=["code", "note", "long note"],
)
def test_code_and_notes_have_no_structure(caption):
    assert parse_lesson(f"# T\n## S\n{caption}").slides == (Slide("S", None, caption),)


def test_notes_are_accepted_anywhere_and_survive_serialization():
    lesson = parse_lesson(
        "<!-- 1 -->\n# T\n## S <!-- 2 -->\n- [x] a <!-- 3 -->\n<!-- 4 -->\n- [ ] b\n\n"
        "> So. <!-- 5\n- [x] c -->\n\n<!-- 6 -->\n\n---"
    )
    assert len(lesson.slides[0].question.answers) == 2
    source = serialize_lesson(lesson)
    assert sorted(re.findall(r"<!-- (\d)", source)) == list("123456")
    assert parse_lesson(source) == lesson


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("priors?k=5", "priors?k=5"),
        ("http://192.168.0.7:8501/lda/priors/?k=5&present=1", "priors?k=5"),
        ("localhost:8501/priors?lesson=intro&slide=2&vote=a", "priors"),
        ("https://example.edu/lda/?k=5", "?k=5"),
        ("http://localhost:8501", ""),
        ("/full-lda?k=2#words=a+b", "full-lda?k=2&words=a+b"),
    ],
)
def test_scene_target_is_a_path_or_a_url(target, expected):
    assert normalize_link(SITE, target) == expected


FRAGMENTS = (
    "\n|\n|\r| |a|#|## |- [x] |- [ ]|☐|> |```|~~~|---|[scene](/)|[then](|)|\\|$|\xa0|<!--|-->"
)
typed_texts = st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=12).map("".join)


@given(typed_texts, typed_texts, typed_texts, typed_texts, typed_texts)
@example("<!--", "<!--", "<!--\n## a", "<!--", "```\n<!--\n```")
def test_typed_text_stays_in_its_field(about, title, caption, answer, reason):
    question = Question((Answer(answer, True), Answer("b")), reason, SceneLink("?k=2"))
    slides = Slide(title, SceneLink("/priors"), caption, question), Slide("Next", None, "c -->")
    lesson = parse_lesson(serialize_lesson(Lesson(title, about, slides)))
    first, second = lesson.slides
    assert second == slides[1]
    assert first.scene == slides[0].scene
    assert replace(first.question, reason="", answers=()) == Question((), "", SceneLink("?k=2"))
    assert [parsed.is_correct for parsed in first.question.answers] == [True, False]
    assert unescape_text(first.caption).split() == caption.split()
    assert unescape_text(first.question.reason).split() == reason.split()
    assert unescape_text(lesson.about).split() == about.split()
