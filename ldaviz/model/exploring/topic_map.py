"""A two-dimensional embedding of topics, by multidimensional scaling."""

from typing import NamedTuple

import numpy as np

from ldaviz.model.arrays import Floats, Ints

_ITERATION_COUNT = 200
# Most topics are nearly equidistant, which no plane can represent. This fraction of the median
# nearest-neighbour distance is therefore subtracted from every distance.
_OFFSET_FRACTION = 0.85
_MIN_DISTANCE = 0.02


class TopicEmbedding(NamedTuple):
    coordinates: Floats  # (K, 2), centred and rotated to the principal axes
    nearest: Ints  # (K,), by the original distances; a single topic is its own neighbour


def compute_hellinger_distances(phi: Floats) -> Floats:
    """Return the distances between rows, (K, K): 0 if equal, and 1 if they share no word."""
    roots = np.sqrt(phi)
    distances = np.sqrt((1 - roots @ roots.T).clip(0))
    np.fill_diagonal(distances, 0)
    return np.asarray(distances)


def embed_topics(phi: Floats) -> TopicEmbedding:
    """Embed the rows of `phi` by classical scaling, refined by SMACOF."""
    if len(phi) == 1:
        return TopicEmbedding(np.zeros((1, 2)), np.zeros(1, np.int64))
    # β gives every word a floor, which would make the smallest topics resemble all the others.
    excess = phi - phi.min(axis=1, keepdims=True) + 1e-300
    distances = compute_hellinger_distances(excess / excess.sum(axis=1, keepdims=True))
    off_diagonal = distances + np.diag(np.full(len(phi), np.inf))
    offset = _OFFSET_FRACTION * np.median(off_diagonal.min(axis=1))
    targets = (distances - offset).clip(_MIN_DISTANCE)
    np.fill_diagonal(targets, 0)
    coordinates = _minimize_stress(_run_classical_scaling(targets), targets)
    coordinates -= coordinates.mean(axis=0)
    axes = np.linalg.svd(coordinates, full_matrices=False).Vh
    return TopicEmbedding(coordinates @ axes.T, off_diagonal.argmin(axis=1))


def _run_classical_scaling(distances: Floats) -> Floats:
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-0.5 * centring @ distances**2 @ centring)
    return np.asarray(vectors[:, -2:] * np.sqrt(values[-2:].clip(0)))


def _minimize_stress(coordinates: Floats, targets: Floats) -> Floats:
    """Run SMACOF (de Leeuw 1977) with weights `targets`⁻³, so that near pairs dominate."""
    weights = np.divide(1, targets**3, out=np.zeros_like(targets), where=targets > 0)
    inverse = np.linalg.pinv(_build_laplacian(weights), hermitian=True)
    for _ in range(_ITERATION_COUNT):
        distances = np.linalg.norm(coordinates[:, None] - coordinates, axis=2).clip(1e-9)
        coordinates = inverse @ (_build_laplacian(weights * targets / distances) @ coordinates)
    return coordinates


def _build_laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
