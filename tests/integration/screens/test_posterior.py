import re

import numpy as np
import pytest

from ldaviz.figures.inference.enumeration import render_assignment_count
from ldaviz.scenes.scene import Scene
from ldaviz.screens.posterior.example import Example
from ldaviz.screens.posterior.variational import run_mean_field
from tests.support.rendering import RenderedPage, parse_html

PRIOR_EXTREMES = [f"alpha={a}&beta={b}" for a in (0.01, 100) for b in (0.01, 100)]


def read_marginal(page, name):
    tooltips = (bar["data-tip"] for bar in page.get_slot("marginal").find_all("[data-tip]"))
    return np.array([float(tip.split()[-1]) for tip in tooltips if tip.startswith(name)])


def read_modes(page):
    """Return (topic of each token, percentage) for each listed assignment."""
    modes = page.get_slot("modes")
    topics = [
        "".join(strip.text for strip in corpus.find_all("i"))
        for corpus in modes.find_all(".tiny-corpus")
    ]
    return list(zip(topics, map(float, re.findall(r"([\d.]+)%", modes.text)), strict=True))


def read_distance(page):
    return float(re.search(r"distance ([\d.]+\d)", page.get_slot("verdict").text)[1])


def test_modes_are_mirror_images_with_their_exact_probability():
    page = RenderedPage("posterior")
    posterior = Example("aaba,cddc,abcd", Scene()).posterior
    percentage = round(100 * posterior.probabilities.max(), 1)
    assert read_modes(page)[:2] == [("111122221122", percentage), ("222211112211", percentage)]
    assert f"= {percentage} %" in page.get_slot("formula").text


def test_small_priors_concentrate_the_posterior_and_large_ones_flatten_it():
    sharp, flat = (RenderedPage(f"posterior?alpha={p}&beta={p}") for p in (0.01, 100))
    assert sum(percentage for _, percentage in read_modes(sharp)) > 90
    assert read_modes(flat)[0][1] == pytest.approx(100 / 4096, rel=0.2)


def test_click_cycles_one_token_through_the_vocabulary():
    page = RenderedPage("posterior").click_button("🐟")
    assert page.query == {"corpus": "baba,cddc,abcd"}
    assert RenderedPage("posterior?corpus=da").click_button("🌳").query == {"corpus": "aa"}


@pytest.mark.parametrize("corpus", ["a", "abe", "aaaaaaa", "ab,,c", "aaaaa,bbbbb,ccccc", "<b>"])
def test_invalid_corpus_keeps_the_default_with_a_notice(corpus):
    page = RenderedPage(f"posterior?corpus={corpus}")
    assert "corpus must be" in page.notices
    assert "4,096 assignments" in page.text


@pytest.mark.parametrize("approach", ["exact", "gibbs", "variational"])
@pytest.mark.parametrize("corpus", ["a,b", "abcdab,abcdab,c,d"])
@pytest.mark.parametrize("priors", PRIOR_EXTREMES)
def test_renders_finite_values_at_the_extremes(approach, corpus, priors):
    page = RenderedPage(f"posterior?approach={approach}&corpus={corpus}&{priors}")
    assert not page.notices
    assert not re.search(r"\b(nan|inf)\b", "".join(page.frame["slots"].values()))


@pytest.mark.parametrize(
    ("topic_count", "token_count"), [(2, 1), (2, 12), (10, 480), (7, 567), (3, 1100), (100, 2000)]
)
def test_written_count_is_a_prefix_of_the_exact_power(topic_count, token_count):
    figure = render_assignment_count(topic_count, token_count)
    digits = parse_html(figure.markup).text.replace("\N{ZERO WIDTH SPACE}", "")
    expected = topic_count**token_count
    assert f"{expected:,}".startswith(digits)
    assert len(digits) >= min(len(f"{expected:,}"), 600)
    assert f"has {len(str(expected)):,} digit" in figure.caption


@pytest.mark.parametrize(
    ("token_count", "duration"),
    [
        (12, "under a second"),
        (40, "about 18 minutes"),
        (60, "about 37 years"),
        (10**8, "over 10 30,102,972 times the age of the universe"),
    ],
)
def test_enumeration_time_is_stated_for_each_size(token_count, duration):
    page = RenderedPage(f"posterior?approach=size&tokens={token_count}")
    assert duration.replace(" ", "") in page.get_slot("verdict").text.replace(" ", "")


def test_play_piles_samples_onto_the_exact_marginal():
    frames = list(RenderedPage("posterior?approach=gibbs&samples=0").iter_play_frames())
    early, last = frames[15], frames[-1]
    exact, sampled = read_marginal(last, "exact"), read_marginal(last, "Gibbs")
    assert len(frames) < 120, "a published lesson holds 120 frames"
    assert not len(read_marginal(frames[5], "Gibbs")), "the burn-in is counted"
    assert exact == pytest.approx([0.376, 0.100, 0.048, 0.100, 0.376])
    assert read_distance(last) == pytest.approx(abs(sampled - exact).sum() / 2, abs=0.006)
    assert read_distance(last) < 0.05 < read_distance(early)
    assert last.click_button("Replay").query["samples"] == "0"


@pytest.mark.parametrize("seed", range(5))
def test_chain_sticks_at_small_priors_only(seed):
    page = RenderedPage(f"posterior?approach=gibbs&samples=200&seed={seed}")
    sharp = page.apply_change(alpha=0.01, beta=0.01)
    assert not re.search("Stuck|Slow", page.text)
    assert re.search("Stuck in one mode|Slow mixing", sharp.text)
    sampled = read_marginal(sharp, "Gibbs")
    assert ("Stuck" in sharp.text) == (min(sampled[:2].sum(), sampled[3:].sum()) == 0)
    assert sampled.max() > 0.8 > 0.5 > read_marginal(sharp, "exact").max()


def test_mean_field_takes_one_mode_and_leaves_the_kl_gap():
    page = RenderedPage("posterior?approach=variational")
    assert read_marginal(page, "mean-field").max() == pytest.approx(0.991, abs=0.002)
    assert "one mode, and is too sure" in page.get_slot("verdict").text
    assert page.get_slot("formula").text.replace(" ", "").endswith("−18.12=−20.30+2.18")
    assert "q is close" in page.apply_change(alpha=100, beta=100).text


def test_mean_field_marginal_is_the_count_distribution_under_q():
    example = Example("aaba,cddc,abcd", Scene())
    _, responsibilities = run_mean_field(example, 1)
    assignments = example.posterior.assignments
    q = responsibilities[np.arange(12), assignments].prod(axis=1)
    expected = np.bincount(example.count_first_topic(assignments), q)
    page = RenderedPage("posterior?approach=variational&iteration=1")
    assert read_marginal(page, "mean-field") == pytest.approx(expected, abs=5e-4)
