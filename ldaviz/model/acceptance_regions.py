"""Acceptance regions: the parameter values that are statistically consistent with a sample."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import poch

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.theta_posterior import compute_log_likelihood

MAX_Z_SCORE = 4
MAX_LIKELIHOOD_RATIO = 100  # relative to the maximum likelihood; about a 99% region
GRID_RESOLUTION = 10
_SAMPLE_RESOLUTION = 70  # seven per cell, so that no point lies on a cell boundary


def compute_dispersion(rows: Floats) -> float:
    """Return the mean squared distance of `rows` from the uniform distribution.

    This statistic is visible in a figure. The likelihood depends on the difference between
    proportions of 10⁻³ and 10⁻³⁰, which is not.
    """
    return float(np.square(rows - 1 / rows.shape[1]).sum(axis=1).mean())


def compute_z_scores(rows: Floats, priors: Floats) -> Floats:
    """Return the absolute z-score of the log dispersion of `rows` under each symmetric prior."""
    row_count, n = rows.shape
    # The first two moments of Σx² in one draw.
    first_moment = n * poch(priors, 2) / poch(n * priors, 2)
    second_moment = n * (poch(priors, 4) + (n - 1) * poch(priors, 2) ** 2) / poch(n * priors, 4)
    expected, standard_error = (
        first_moment - 1 / n,
        np.sqrt((second_moment - first_moment**2) / row_count),
    )
    return np.asarray(
        np.abs(np.log(compute_dispersion(rows) / expected)) * expected / standard_error
    )


def find_accepted_priors(rows: Floats, priors: Floats, truth: float) -> tuple[float, float]:
    """Return the range of `priors` that is consistent with `rows`, extended to include `truth`."""
    accepted = np.append(priors[compute_z_scores(rows, priors) <= MAX_Z_SCORE], truth)
    return float(accepted.min()), float(accepted.max())


@cache
def build_simplex_grid(resolution: int = GRID_RESOLUTION) -> Ints:
    """Return every composition of `resolution` into three parts, (cell_count, 3)."""
    compositions = [
        (a, b, resolution - a - b) for a in range(resolution + 1) for b in range(resolution + 1 - a)
    ]
    cells = np.array(compositions)
    cells.flags.writeable = False
    return cells


class GridPosterior(NamedTuple):
    """One value per cell of `build_simplex_grid()`."""

    density: Floats  # of the posterior under a uniform prior, relative to its maximum
    is_accepted: NDArray[np.bool_]


def compute_grid_posterior(phi: Floats, words: Ints, truth: Floats) -> GridPosterior:
    """Return the posterior of θ given `words` on the grid, and the accepted cells.

    A cell is accepted if it contains `truth`, or a θ within `MAX_LIKELIHOOD_RATIO` of the maximum.
    """
    points, cell_ids = _build_sample_points()
    logs = compute_log_likelihood(points, phi, words)
    ratios = np.exp(logs - logs.max())
    density = np.bincount(cell_ids, ratios) / np.bincount(cell_ids)
    is_accepted = np.bincount(cell_ids, ratios >= 1 / MAX_LIKELIHOOD_RATIO) > 0
    is_accepted[find_nearest_cells(truth[None])] = True
    return GridPosterior(density / density.max(), is_accepted)


def find_nearest_cells(mixtures: Floats) -> Ints:
    differences = mixtures[:, None] - build_simplex_grid() / GRID_RESOLUTION
    return np.asarray(np.square(differences).sum(axis=2).argmin(axis=1))


@cache
def _build_sample_points() -> tuple[Floats, Ints]:
    """Return a fine grid of mixtures, and the cell id of each."""
    points = build_simplex_grid(_SAMPLE_RESOLUTION) / _SAMPLE_RESOLUTION
    return points, find_nearest_cells(points)
