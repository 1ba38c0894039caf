"""The Priors page. Its computed claims are checked at both ends of the sliders."""

import math
import re
import statistics

import numpy as np
import pytest
from scipy import stats

import ldaviz
from tests.support.rendering import RenderedPage, get_point_coordinates


def compute_median_coverage_count(distributions):
    """Return the median number of largest entries that a row needs to reach 90%."""
    return statistics.median(
        next(n for n in range(1, len(row) + 1) if sum(sorted(row)[-n:]) >= 0.9)
        for row in distributions
    )


@pytest.mark.parametrize(("question", "symbol"), [("alpha", "α"), ("beta", "β")])
def test_animation_covers_the_slider_range_and_restores_the_scene(question, symbol):
    start = RenderedPage(f"priors?{question}=0.3&question={question}")
    *frames, end = start.iter_play_frames()
    assert f"{symbol} = 0.01 " in frames[0].text
    assert f"{symbol} = 100 " in frames[-1].text
    assert {frame.query[question] for frame in frames} == {"0.3"}
    assert end.frame == start.frame


def test_paused_animation_resumes_and_ends_with_any_other_change():
    paused = RenderedPage("priors?swept=2")
    assert float(paused.click_button("Resume").query["swept"]) > 2
    assert "swept" not in paused.apply_change(question="beta").query
    assert "swept" not in paused.apply_change(alpha=3).query
    assert "swept" not in paused.click_button("Start").query


def test_middle_simplex_shows_the_documents_of_model_3():
    priors_topics, model_topics = (
        [point["data-topic"] for point in RenderedPage(path).get_slot("simplex").find_all(".point")]
        for path in ("priors", "varying-mixtures")
    )
    assert priors_topics == model_topics
    assert "α = 1, the uniform prior" in RenderedPage("priors?alpha=1").text


@pytest.mark.parametrize("prior", [0.01, 100])
@pytest.mark.parametrize("size", [2, 20])
def test_alpha_captions_report_the_sparsity_of_the_sample(prior, size):
    text = RenderedPage(f"priors?k={size}&alpha={prior}").text
    expected = [
        compute_median_coverage_count(ldaviz.generate(n_topics=size, alpha=alpha).theta)
        for alpha in (0.05, prior, 20)
    ]
    assert list(map(float, re.findall(rf"90% in (\S+) of {size} topics", text))) == expected
    assert expected[0] < expected[2]


@pytest.mark.parametrize("prior", [0.01, 100])
@pytest.mark.parametrize("size", [2, 100])
def test_beta_captions_report_the_sparsity_of_the_sample(prior, size):
    text = RenderedPage(f"priors?question=beta&v={size}&beta={prior}").text
    expected = [
        compute_median_coverage_count(ldaviz.generate(vocabulary=size, beta=beta).phi)
        for beta in (0.05, prior, 20)
    ]
    assert list(map(float, re.findall(rf"90% in (\S+) of {size} words", text))) == expected
    assert expected[0] < expected[2]


def test_beta_changes_the_words_but_not_the_topic_assignments():
    page = RenderedPage("priors?question=beta")
    low, high = (page.get_slot(f"{end}-documents").find_all(".token") for end in ("low", "high"))
    assert [token["data-topic"] for token in low] == [token["data-topic"] for token in high]
    assert [token.text for token in low] != [token.text for token in high]


@pytest.mark.parametrize(("k", "alpha"), [(2, 1), (3, 0.5), (3, 0.01), (4, 3), (20, 100)])
def test_density_formula_has_the_normalizing_constant_of_scipy(k, alpha):
    text = RenderedPage(f"priors?k={k}&alpha={alpha}").get_slot("density").text
    value = text.rpartition("=")[2].replace(" ", "").replace("−", "-")
    mantissa, exponent, power = re.match(r"([\d.]+)(?:×10(-?\d+))?θ1(-?[\d.]+)", value).groups()
    centre = np.full(k, 1 / k)
    log_constant = math.log(float(mantissa)) + int(exponent or 0) * math.log(10)
    log_density = log_constant + float(power) * np.log(centre).sum()
    assert log_density == pytest.approx(stats.dirichlet.logpdf(centre, [alpha] * k), abs=0.005)


def test_rescaled_alpha_has_the_same_mean_and_a_larger_variance():
    page = RenderedPage("priors?question=uneven")
    original, rescaled = page.get_slot("simplex"), page.get_slot("rescaled")
    assert original.find_all(".cross")[0]["d"] == rescaled.find_all(".cross")[0]["d"]
    assert ".60 .30 .10" in page.text
    original_spread, rescaled_spread = (
        np.std(get_point_coordinates(slot), axis=0).sum() for slot in (original, rescaled)
    )
    assert rescaled_spread > 1.5 * original_spread


def test_distinct_count_below_one_is_explained_by_empty_samples():
    assert f"{stats.poisson.pmf(0, 1):.0%} of samples have no token" in (
        RenderedPage("priors?question=use&xi=1").text
    )
    assert "no token" not in RenderedPage("priors?question=use").text


def test_empirical_frequencies_converge_to_the_word_probabilities():
    def compute_mean_error(xi):
        page = RenderedPage(f"priors?question=where&xi={xi}")
        points = (get_point_coordinates(page.get_slot(name)) for name in ("simplex", "observed"))
        return np.abs(np.subtract(*points)).mean()

    assert compute_mean_error(500) < compute_mean_error(20) / 3


def test_posterior_of_theta_is_alpha_plus_the_counts():
    counts = np.bincount(ldaviz.generate(1, alpha=2, length=60).topics[:17], minlength=3)
    page = RenderedPage("priors?question=why&alpha=2&seen=17")
    assert "Dirichlet({}, {}, {})".format(*counts + 2) in page.text
    rows = page.get_slot("counts").find_all("tr")
    for row, mean in zip(rows, stats.dirichlet.mean(counts + 2), strict=True):
        assert row.text.endswith(f"{mean:.0%}")
