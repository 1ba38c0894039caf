"""Each answer follows, within its tolerance, from the numbers printed on the sheet."""

import math
import re

import numpy as np
import pytest
from scipy.special import digamma

from ldaviz.exercises.problems import PROBLEM_BUILDERS, format_answer
from ldaviz.markup import render_html
from tests.support.rendering import parse_html

WORDS = "🐟🐘🎈🐙"


def read_question(problem):
    return parse_html(render_html(problem.question)).text


def read_word_id(problem):
    return WORDS.index(re.search(f"[{WORDS}]", read_question(problem))[0])


def read_table(problem):
    rows = parse_html(problem.data["table"].markup).find_all("tbody")[0].find_all("tr")
    return np.array([[float(c.text.replace("−", "-")) for c in r.find_all("td")] for r in rows])


def read_tokens(problem):
    tokens = parse_html(problem.data["documents"].markup).find_all(".token")
    return [(WORDS.index(token.text), int(token["data-topic"]) - 1) for token in tokens]


def solve_next_word(problem):
    table = read_table(problem)
    return table[:, 0] @ table[:, 1 + read_word_id(problem)]


def solve_joint_probability(problem):
    table = read_table(problem)
    return math.prod(table[z, 0] * table[z, 1 + w] for w, z in read_tokens(problem))


def solve_conjugate_update(problem):
    alpha = list(map(int, re.findall(r"\d+", read_question(problem))[:3]))
    topics = [z for _, z in read_tokens(problem)]
    return (alpha[0] + topics.count(0)) / (sum(alpha) + len(topics))


def solve_gibbs_conditional(problem):
    weights = [(n_dk + 1) * (n_kw + 1) / (n_k + 4) for n_dk, n_kw, n_k in read_table(problem)]
    return weights[0] / sum(weights)


def solve_variational_update(problem):
    table = read_table(problem)
    assert table[:, 3:] == pytest.approx(digamma(table[:, :3]), abs=5e-4)
    expected_log_theta = table[:, 3] - digamma(table[:, 0].sum())
    weights = np.exp(expected_log_theta + table[:, 4] - table[:, 5])
    return weights[0] / weights.sum()


def solve_perplexity(problem):
    table, text = read_table(problem), parse_html(problem.data["documents"].markup).text
    probabilities = [table[:, 0] @ table[:, 1 + WORDS.index(w)] for w in text if w in WORDS]
    return math.prod(probabilities) ** (-1 / len(probabilities))


@pytest.mark.parametrize("name", PROBLEM_BUILDERS)
def test_answer_follows_from_the_printed_numbers(name):
    problems = [PROBLEM_BUILDERS[name](2**119 + seed) for seed in range(30)]
    for problem in problems:
        answer = globals()[f"solve_{name}"](problem)
        assert answer == pytest.approx(problem.answer, rel=2e-3)
        assert (
            abs(float(f"{answer:.3g}") - float(format_answer(problem.answer))) <= problem.tolerance
        )
    assert len({problem.answer for problem in problems}) >= 15
