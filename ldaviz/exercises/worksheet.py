"""Worksheets: a printable sheet per student, with their own numbers, and the lecturer's key."""

import codecs
import hmac
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import regex

from ldaviz.exercises.problems import PROBLEM_BUILDERS, Problem, format_answer
from ldaviz.exercises.roster import Student
from ldaviz.figures.figure import Figure, get_stylesheet
from ldaviz.figures.formula import FONT_PATH, render_font_face
from ldaviz.formats.write.writers import format_csv_cell
from ldaviz.markup import Content, Markup, render_html
from ldaviz.notation import apply_notation

_TITLE = "Latent Dirichlet Allocation"
_MAX_FILE_STEM_LENGTH = 40


class Sheet(NamedTuple):
    student: Student
    problems: dict[str, Problem]


def build_sheet(student: Student, secret: str) -> Sheet:
    """Return the problems of `student`, which depend only on their id and on `secret`."""
    problems = {}
    for name, build_problem in PROBLEM_BUILDERS.items():
        digest = hmac.digest(secret.encode(), f"{name}:{student.key}".encode(), "sha256")
        problems[name] = build_problem(int.from_bytes(digest[:15]))  # far beyond any link's seed
    return Sheet(student, problems)


def write_worksheets(
    file: BinaryIO, students: Sequence[Student], secret: str, notation: str = "default"
) -> None:
    """Write a zip with sheets/, all-sheets.html for printing, key.html and key.csv."""
    sheets = [build_sheet(student, secret) for student in students]
    articles = [_render_sheet(sheet) for sheet in sheets]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:

        def add_member(name: str, data: bytes) -> None:
            with archive.open(name, "w") as member:  # with a fixed date, so a rerun is identical
                member.write(data)

        def add_document(name: str, title: str, body: Content) -> None:
            font_url = FONT_PATH.name if name.startswith("sheets/") else f"sheets/{FONT_PATH.name}"
            add_member(
                name, apply_notation(_render_document(title, body, font_url), notation).encode()
            )

        for index, (student, article) in enumerate(zip(students, articles, strict=True), 1):
            stem = regex.sub(r"[^\w@.]+", "-", student.name or student.id).strip("-.")
            name = f"sheets/{index:03}-{stem[:_MAX_FILE_STEM_LENGTH]}.html"
            add_document(name, f"{_TITLE}: {student.name or student.id}", article)
        add_member(f"sheets/{FONT_PATH.name}", FONT_PATH.read_bytes())
        add_document("all-sheets.html", _TITLE, t"{articles}")
        add_document("key.html", f"{_TITLE}: key", t"{map(_render_key, sheets)}")
        add_member("key.csv", _encode_key_csv(sheets))


def _render_sheet(sheet: Sheet) -> Markup:
    sections = (
        t'<section>{_render_statement(index, problem)}<p class="answer-line">Answer</p></section>'
        for index, problem in enumerate(sheet.problems.values(), 1)
    )
    return render_html(
        t"<article><h1>{_TITLE}</h1>{_render_student(sheet.student)}"
        t"<p>Show your working, and give each answer as a decimal with three significant "
        t"digits.</p>{sections}</article>"
    )


def _render_key(sheet: Sheet) -> Markup:
    sections = (
        t"<section>{_render_statement(index, problem)}"
        t'<div class="solution">{_render_figure(problem.solution)}'
        t"<p><b>Answer: {format_answer(problem.answer)}</b> "
        t"± {format_answer(problem.tolerance)}</p></div></section>"
        for index, problem in enumerate(sheet.problems.values(), 1)
    )
    return render_html(t"<article><h1>Key</h1>{_render_student(sheet.student)}{sections}</article>")


def _render_student(student: Student) -> Content:
    return t'<p class="student"><b><bdi>{student.name}</bdi></b> <bdi>{student.id}</bdi></p>'


def _render_statement(index: int, problem: Problem) -> Content:
    return (
        t"<h2>{index}. {problem.title}</h2><p>{problem.question}</p>"
        t'<div class="problem-data">{map(_render_figure, problem.data.values())}</div>'
        t'<div class="problem-hint">{problem.hint}</div>'
    )


def _render_figure(figure: Figure) -> Content:
    return t"<figure>{figure.markup}<figcaption>{figure.caption}</figcaption></figure>"


def _render_document(title: str, body: Content, font_url: str) -> Markup:
    rules = Path(__file__).with_name("worksheet.css").read_text("utf-8")
    return render_html(
        t'<!doctype html><html lang="en"><meta charset="utf-8">'
        t'<meta name="viewport" content="width=device-width"><title>{title}</title>'
        t"<style>{render_font_face(font_url)}{get_stylesheet()}{Markup(rules)}</style>"
        t'<body class="ldaviz">{body}</body></html>'
    )


def _encode_key_csv(sheets: Iterable[Sheet]) -> bytes:
    """Return one row per student, with each problem's answer and tolerance."""
    columns = [f"{name}{suffix}" for name in PROBLEM_BUILDERS for suffix in ("", "_tolerance")]
    rows = [["id", "name", *columns]]
    for student, problems in sheets:
        values = [value for item in problems.values() for value in (item.answer, item.tolerance)]
        # A numeric id stays a number, so that it joins to the roster; 007 would lose its zeros.
        is_number = regex.fullmatch(r"[1-9][0-9]{0,14}", student.id)
        id_cell = student.id if is_number else format_csv_cell(student.id)
        rows.append([id_cell, format_csv_cell(student.name), *map(format_answer, values)])
    return codecs.BOM_UTF8 + "".join(",".join(row) + "\n" for row in rows).encode()
