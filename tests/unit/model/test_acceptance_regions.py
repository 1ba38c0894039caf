import numpy as np
import pytest
from scipy import stats

from ldaviz import generate
from ldaviz.model.acceptance_regions import (
    build_simplex_grid,
    compute_dispersion,
    compute_grid_posterior,
    compute_z_scores,
    find_accepted_priors,
    find_nearest_cells,
)
from ldaviz.scenes.scene import Scene
from ldaviz.scenes.slider_values import PRIOR_VALUES

PRIORS = np.array(PRIOR_VALUES)
SHAPES = [(50, 3), (8, 10)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("prior", [0.05, 1, 20])
def test_z_scores_have_unit_variance(shape, prior):
    row_count, n = shape
    samples = np.random.default_rng(0).dirichlet([prior] * n, (1000, row_count))
    dispersions = list(map(compute_dispersion, samples))
    expected = (n - 1) / (n * (n * prior + 1))
    assert np.mean(dispersions) == pytest.approx(expected, abs=4 * stats.sem(dispersions))
    squares = np.square([compute_z_scores(rows, np.array([prior]))[0] for rows in samples])
    assert squares.mean() == pytest.approx(1, abs=0.05 + 4 * stats.sem(squares))
    assert (squares > 16).mean() <= 0.003


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("prior", [1, 3, 10])
def test_accepted_range_spans_a_factor_of_about_two(shape, prior):
    samples = np.random.default_rng(0).dirichlet([prior] * shape[1], (50, shape[0]))
    low, high = np.median([find_accepted_priors(rows, PRIORS, prior) for rows in samples], axis=0)
    assert 1.5 < prior / low <= 2.5
    assert 1.5 < high / prior < 2.5


def test_truth_is_accepted_after_an_outlier_sample():
    nearly_uniform = np.random.default_rng(0).dirichlet([50] * 3, 50)
    assert find_accepted_priors(nearly_uniform, PRIORS, 0.1)[0] == 0.1
    cells = compute_grid_posterior(np.eye(3), np.zeros(40, int), truth=np.array([0.02, 0, 0.98]))
    assert [0, 0, 10] in build_simplex_grid()[cells.is_accepted].tolist()
    assert [5, 0, 5] not in build_simplex_grid()[cells.is_accepted].tolist()


def test_posterior_is_dirichlet_for_disjoint_topics():
    cells = compute_grid_posterior(
        np.eye(3), np.repeat([0, 1, 2], [2, 3, 5]), truth=np.full(3, 1 / 3)
    )
    inner = build_simplex_grid().min(axis=1) > 0
    draws = np.random.default_rng(0).dirichlet([3, 4, 6], 40_000)
    counts = np.bincount(find_nearest_cells(draws), minlength=len(build_simplex_grid()))
    errors = 4 * np.sqrt(2 / counts.max())
    assert cells.density[inner] == pytest.approx(counts[inner] / counts.max(), abs=errors)


def test_region_accepts_truth_and_count_estimate_but_under_half_the_cells():
    corpus = generate(200, alpha=1, phi=Scene(model=3).get_phi_weights(), length=20)
    by_likeliest_topic = corpus.counts() @ np.eye(3)[corpus.phi.argmax(axis=0)] / 20
    counted, true = find_nearest_cells(by_likeliest_topic), find_nearest_cells(corpus.theta)
    is_accepted = np.array(
        [
            compute_grid_posterior(corpus.phi, words, truth=np.array([1, 0, 0])).is_accepted
            for words in corpus.words.reshape(200, -1)
        ]
    )
    assert is_accepted[range(200), counted].mean() > 0.95
    assert is_accepted[range(200), true].mean() > 0.95
    assert is_accepted.mean() < 0.5
