import json
import re
from fractions import Fraction

import numpy as np
import pytest

from ldaviz.model.acceptance_regions import (
    build_simplex_grid,
    compute_dispersion,
    find_accepted_priors,
    find_nearest_cells,
)
from ldaviz.scenes.scene import MAX_LINK_SEED
from ldaviz.scenes.slider_values import PRIOR_VALUES
from ldaviz.screens.practice.priors import ALPHA_GAME, BETA_GAME, GUESS_SEED
from ldaviz.screens.practice.view import GAMES
from ldaviz.ui.figure_export import export_figure
from tests.support.rendering import RenderedPage


def read_verdict(page):
    return page.get_slot("verdict").text


def answer_round(seed, is_correct, link="practice?game=word"):
    page = RenderedPage(link).apply_change(seed=seed)
    answer = compute_word_percent(page) + (not is_correct)
    return page.apply_change(my_chance=f"{answer}%").click_button("Check")


def read_table(page):
    rows = page.get_slot("table").find_all("tbody")[0].find_all("tr")
    return [[Fraction(cell.text) for cell in row.find_all("td")] for row in rows]


def compute_word_percent(page):
    """Compute the answer from the rendered table alone."""
    headings = [
        heading.text for heading in page.get_slot("table").find_all("thead")[0].find_all("th")
    ]
    column = headings.index(read_verdict(page).split()[-1].removesuffix("?")) - 1
    assert sum(row[0] for row in read_table(page)) == 1
    assert all(sum(row[1:]) == 1 for row in read_table(page))
    return 100 * sum(row[0] * row[column] for row in read_table(page))


@pytest.mark.parametrize(
    ("game", "evidence"),
    [
        ("alpha", {"mystery"}),
        ("beta", {"mystery"}),
        ("mixture&my_mixture=2,3,5", {"documents"}),
        ("word&my_chance=20", {"table"}),
        ("gibbs&my_chance=20", {"table", "documents"}),
    ],
)
def test_unchecked_rounds_differ_only_in_their_evidence(game, evidence):
    def serialize_without_evidence(seed):
        page = RenderedPage(f"practice?game={game}&seed={seed}")
        slots = {name: html for name, html in page.frame["slots"].items() if name not in evidence}
        files = [export_figure(page.screen, name) for name in slots]
        captions = [export_figure(page.screen, name)["markup"].split("·")[-1] for name in evidence]
        text = json.dumps([page.frame | {"slots": slots}, files, captions], ensure_ascii=False)
        text = re.sub(rf"{seed}|{seed + 1}|of \d\d words", "", text)
        return re.sub("[🐟🐘🎈🐙]", "", text)  # the word that is asked about

    assert (
        serialize_without_evidence(123450)
        == serialize_without_evidence(123460)
        == serialize_without_evidence(123470)
    )


def test_evidence_hides_density_and_topics():
    assert not RenderedPage("practice").get_slot("mystery").find_all("image")
    page = RenderedPage("practice?game=mixture&my_mixture=2,3,5")
    assert not page.get_slot("documents").find_all("[data-topic]")
    assert page.click_button("Check").get_slot("documents").find_all("[data-topic]")


@pytest.mark.parametrize(("game", "slot"), [("alpha", "simplex"), ("beta", "heatmap")])
@pytest.mark.parametrize("seed", range(5))
def test_true_prior_is_accepted_and_stated_range_decides(game, slot, seed):
    page = RenderedPage(f"practice?game={game}&seed={seed}")
    truth, low, high = map(
        float, re.findall(r"\d+(?:\.\d+)?", read_verdict(page.click_button("Check")))
    )
    assert low <= truth <= high
    for guess in (0.01, low, truth, high, 100):
        word = "Too low" if guess < low else "Too high" if guess > high else "Plausible"
        assert read_verdict(
            page.apply_change(**{f"my_{game}": guess}).click_button("Check")
        ).startswith(word)
    slots = page.apply_change(**{f"my_{game}": truth}).frame["slots"]
    assert slots[slot] != slots["mystery"]


@pytest.mark.parametrize("game", [ALPHA_GAME, BETA_GAME], ids=["alpha", "beta"])
def test_guess_that_matches_dispersion_is_accepted(game):
    priors = np.array(PRIOR_VALUES)
    dispersions = np.array(
        [compute_dispersion(game.sample_rows(prior, GUESS_SEED)) for prior in priors]
    )
    for seed, truth in enumerate(game.truths * 2):
        hidden_rows = game.sample_rows(truth, seed)
        low, high = find_accepted_priors(hidden_rows, priors, truth)
        assert low <= priors[np.abs(dispersions - compute_dispersion(hidden_rows)).argmin()] <= high


@pytest.mark.parametrize("seed", range(5))
def test_true_mixture_is_accepted_and_farthest_corner_is_not(seed):
    page = RenderedPage(f"practice?game=mixture&seed={seed}")
    message = read_verdict(page.apply_change(my_mixture="2,3,5").click_button("Check")).split(
        "You said"
    )[0]
    truth = np.array(re.findall(r"(\d+)%", message), float) / 100
    near, far = (
        build_simplex_grid()[find_nearest_cells(truth[None])][0],
        10 * np.eye(3, dtype=int)[truth.argmin()],
    )
    for cell, word in [(near, "Plausible"), (far, "Too far")]:
        guessed = page.apply_change(my_mixture=",".join(map(str, cell)))
        assert read_verdict(guessed.click_button("Check")).startswith(word)


def test_arrow_keys_reach_every_cell():
    start = RenderedPage("practice?game=mixture")
    reached, pending = set(), [start]
    while pending:
        page = pending.pop()
        for button in page.get_region("head").find_all("[data-set]"):
            if button.text in ("←", "↑", "↓", "→") and button["data-set"] not in reached:
                reached.add(button["data-set"])
                pending.append(page.click_button(button.text))
    assert reached == {cell["data-set"] for cell in start.get_slot("simplex").find_all(".cell")}
    assert len(reached) == 66


@pytest.mark.parametrize("seed", range(10))
def test_word_probability_follows_from_the_table(seed):
    assert read_verdict(answer_round(seed, is_correct=True)).startswith("Right")
    assert read_verdict(answer_round(seed, is_correct=False)).startswith("Not quite")


@pytest.mark.parametrize("seed", range(20))
def test_gibbs_conditional_follows_from_documents_despite_rounding(seed):
    page = RenderedPage(f"practice?game=gibbs&seed={seed}")
    tokens = [
        (item.text, item["data-topic"]) for item in page.get_slot("documents").find_all(".token")
    ]
    word, _ = tokens.pop(7)
    topics = [topic for _, topic in tokens]
    counts = [[topics[:7].count(k), tokens.count((word, k)), topics.count(k)] for k in "12"]
    assert read_table(page) == counts
    factors = np.array([[(a + 1) / 9, (b + 1) / (c + 4)] for a, b, c in counts])
    exact, rounded = (item.prod(1)[0] / item.prod(1).sum() for item in (factors, factors.round(2)))
    for probability, message in [(exact, "Right"), (rounded, "Right"), (exact + 0.03, "Not quite")]:
        checked = page.apply_change(my_chance=probability).click_button("Check")
        assert read_verdict(checked).startswith(message)
    assert f"is {exact:.0%}." in read_verdict(checked)


@pytest.mark.parametrize("typed", ["35", "35%", " 35 %", "0.35", ".35", "0,35", "7/20", "35,0"])
def test_probability_formats_are_equivalent(typed):
    assert (
        RenderedPage("practice?game=word").apply_change(my_chance=typed).query["my_chance"] == "35%"
    )


@pytest.mark.parametrize(
    "change",
    [
        *(
            {"my_chance": text}
            for text in ("a third", "42 percent", "101", "-3", "1/0", "nan", "3/2")
        ),
        *({"my_mixture": text} for text in ("1,2,3", "5,5")),
        *({"tally": text} for text in ("3,2,9", "1,1", "x")),
    ],
)
def test_invalid_value_is_reported_and_changes_nothing(change):
    page = RenderedPage("practice?game=word").apply_change(**change)
    assert f"{next(iter(change))} must be" in page.get_region("notices").text
    assert page.link == "practice?game=word"


@pytest.mark.parametrize("game", ["mixture", "word", "gibbs"])
def test_check_without_answer_prompts_and_reveals_nothing(game):
    before = RenderedPage(f"practice?game={game}")
    after = before.click_button("Check")
    assert " first" in after.document.find_all(".warning")[0].text
    assert after.frame["slots"] == before.frame["slots"]
    answer = {"my_mixture": "2,3,5"} if game == "mixture" else {"my_chance": 20}
    assert not {"checked", "tally"} & after.apply_change(**answer).query.keys()


def test_score_counts_each_round_once():
    first = answer_round(5, is_correct=True)
    assert "1 of 1 right" in first.text
    assert RenderedPage(first.link).frame == first.frame
    second = answer_round(6, is_correct=False, link=first.click_button("Next round").link)
    assert "1 of 2 right" in second.text
    assert "does not count" in second.apply_change(seed=5).text
    assert "1 of 2 right" in answer_round(5, is_correct=True, link=second.link).text
    elsewhere = second.click_button("Priors").click_button("Practice")
    assert "1 of 2 right" in answer_round(6, is_correct=True, link=elsewhere.link).text


@pytest.mark.parametrize("label", ["Next round", "Guess β"])
def test_next_round_is_unanswered_and_keeps_the_score(label):
    query = answer_round(5, is_correct=True).click_button(label).query
    assert {name: query[name] for name in query if name != "game"} == {
        "seed": "6",
        "tally": "1,1,6",
    }


@pytest.mark.parametrize("game", GAMES)
def test_answer_space_matches_the_verdicts(game):
    page = RenderedPage(f"practice?game={game}&seed=3")
    space = page.screen.get_answer_space()

    def is_accepted(value):
        checked = page.apply_change(**{space.parameter: value}).click_button("Check")
        return bool(checked.get_slot("verdict").find_all(".right"))

    if space.accepted_interval:
        low, high = space.accepted_interval
        guesses = [low - 0.02, low + 0.01, high - 0.01, high + 0.02]
        assert [is_accepted(f"{guess}%") for guess in guesses] == [False, True, True, False]
    else:
        assert set(map(is_accepted, space.values[::4])) == {False, True}


@pytest.mark.parametrize("game", GAMES)
def test_largest_seed_has_a_next_round(game):
    page = RenderedPage(
        f"practice?game={game}&seed={MAX_LINK_SEED}&my_mixture=2,3,5&my_chance=1&checked=1"
    )
    assert "of 1 right" in page.click_button("Next round").text


@pytest.mark.parametrize(
    ("game", "answer"),
    [
        ("alpha", "α was 0.1."),
        ("beta", "β was 0.065."),
        ("mixture", "It was 39% sea, 39% land, 22% air."),
        ("word", "is 10%."),
        ("gibbs", "is 79%."),
    ],
)
def test_released_rounds_keep_their_answers(game, answer):
    link = f"practice?game={game}&seed=1&my_mixture=2,3,5&my_chance=1&checked=1"
    assert answer in read_verdict(RenderedPage(link))
