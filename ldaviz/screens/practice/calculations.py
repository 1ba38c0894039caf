"""The games whose answer is a typed probability: the next word, and a Gibbs conditional."""

from collections.abc import Mapping

from ldaviz.exercises.problems import Problem, build_gibbs_problem, build_word_problem
from ldaviz.figures.figure import Figure
from ldaviz.glossary import link_term
from ldaviz.lessons.exercises import AnswerSpace
from ldaviz.markup import Content
from ldaviz.screens.practice.round import Round, Verdict
from ldaviz.screens.practice.view import PracticeView
from ldaviz.ui.controls import Attributes, TextInput
from ldaviz.ui.page import Panel, Row, create_plain_panel


def build_word_round(seed: int, view: PracticeView) -> Round:
    return _build_round(
        build_word_problem(seed),
        view,
        "How probable is a word?",
        t"A {link_term('token')} takes two draws: a topic from θ, then a word from that topic’s φ.",
        {"table": "One document and its three topics."},
    )


def build_gibbs_round(seed: int, view: PracticeView) -> Round:
    return _build_round(
        build_gibbs_problem(seed),
        view,
        "Be the Gibbs sampler",
        t"It removes one token from the counts, and resamples its topic from the "
        t"{link_term('full-conditional')}.",
        {"documents": "Documents.", "table": "Counts."},
    )


def _build_round(
    problem: Problem,
    view: PracticeView,
    title: str,
    description: Content,
    panel_titles: Mapping[str, str],
) -> Round:
    percent, tolerance = round(100 * problem.answer, 9), round(100 * problem.tolerance, 9)
    verdict = None
    if view.is_checked and view.percent_guess is not None:
        is_correct = abs(view.percent_guess - percent) <= tolerance
        outcome = "Right" if is_correct else "Not quite"
        verdict = Verdict(is_correct, t"<b>{outcome}.</b> The probability is {percent:.0f}%.")
    if verdict:
        working = Panel("working", "Solution.", lambda: problem.solution)
    else:
        hint = Figure(t'<div class="hint">{problem.hint}</div>')
        working = create_plain_panel("working", lambda: hint)
    data = [_create_data_panel(name, panel_titles[name], problem) for name in problem.data]
    attributes: Attributes = {
        "inputmode": "decimal",
        "autocomplete": "off",
        "placeholder": "%",
        "disabled": verdict is not None,
    }
    guess = view.format_value("my_chance")
    return Round(
        title,
        description,
        problem.question,
        [Row(*data, working)] if len(data) == 1 else [Row(*data), working],
        AnswerSpace("my_chance", accepted_interval=(percent - tolerance, percent + tolerance)),
        verdict,
        f"An answer within {tolerance:g} percentage points is right. Type it as 35%, 0.35 or 7/20.",
        {"my_chance": TextInput("my_chance", "Your answer", guess, attributes, "check")},
        "Type a probability first, such as 35%, 0.35 or 7/20.",
    )


def _create_data_panel(name: str, title: str, problem: Problem) -> Panel:
    return Panel(name, title, lambda: problem.data[name])
