"""Comparison of estimated topics with true ones, which inference recovers in any order."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.optimize import linear_sum_assignment
lazy from scipy.spatial.distance import cdist

from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.evaluation.mixing_weights import estimate_mixing_weights
from ldaviz.model.inference.validation import validate_topic_matrix
from ldaviz.model.validation import validate_shape

MAX_MATCH_DISTANCE = 0.5  # in total variation; a true topic with no closer estimate is missed


class TopicRole(NamedTuple):
    """The relation of one estimated topic to the true topics.

    `kind` is "one" for the best estimate of a true topic, "merged" for a mixture of several,
    "spare" for a duplicate or a fragment of one, and "noise" otherwise.
    """

    kind: Literal["one", "merged", "spare", "noise"]
    true_topics: tuple[int, ...]  # ascending; empty for noise


def match_topics(estimated_phi: ArrayLike, true_phi: ArrayLike) -> Ints:
    """Match topics one to one, minimizing the sum of total variation distances.

    Parameters
    ----------
    estimated_phi : array-like of shape (J, V)
    true_phi : array-like of shape (K, V)

    Returns
    -------
    ndarray of shape (J,)
        The id of each estimate's true topic. Unmatched estimates get K, K + 1, … in order.
    """
    distances = _compute_distances(*_validate_pair(estimated_phi, true_phi))
    estimated_count, true_count = distances.shape
    estimated_ids, true_ids = linear_sum_assignment(distances)
    topic_ids = np.full(estimated_count, -1)
    topic_ids[estimated_ids] = true_ids
    topic_ids[topic_ids < 0] = np.arange(true_count, estimated_count)
    return topic_ids


def topic_errors(estimated_phi: ArrayLike, true_phi: ArrayLike) -> Floats:
    """Return each true topic's total variation distance from its matched estimate.

    Parameters
    ----------
    estimated_phi : array-like of shape (J, V)
    true_phi : array-like of shape (K, V)

    Returns
    -------
    ndarray of shape (K,)
        From 0 to 1. An unmatched true topic gets 1.
    """
    distances = _compute_distances(*_validate_pair(estimated_phi, true_phi))
    estimated_ids, true_ids = linear_sum_assignment(distances)
    errors = np.ones(distances.shape[1])
    errors[true_ids] = distances[estimated_ids, true_ids]
    return errors


def topic_error(estimated_phi: ArrayLike, true_phi: ArrayLike) -> float:
    """Return the mean of `topic_errors`.

    Parameters
    ----------
    estimated_phi : array-like of shape (J, V)
    true_phi : array-like of shape (K, V)

    Returns
    -------
    float
        0 if every true topic is recovered exactly, and at most 1.
    """
    return float(topic_errors(estimated_phi, true_phi).mean())


def topic_roles(estimated_phi: ArrayLike, true_phi: ArrayLike) -> list[TopicRole]:
    """Classify each estimated topic by the true topics that it is a mixture of.

    Parameters
    ----------
    estimated_phi : array-like of shape (J, V)
    true_phi : array-like of shape (K, V)

    Returns
    -------
    list of J TopicRole
    """
    estimated, true = _validate_pair(estimated_phi, true_phi)
    distances = _compute_distances(estimated, true)
    estimated_count, true_count = distances.shape
    components = list(map(_find_main_components, estimate_mixing_weights(estimated, true)))
    if estimated_count > 1 and true_count > 1:
        # After random initialization, each estimate mixes all topics and resembles the others.
        max_components = min(2 * math.ceil(true_count / estimated_count), true_count - 1)
        # Mixtures lie closer together than their components do, by about this factor.
        shrinkage = math.sqrt(min(1, (estimated_count - 1) / (true_count - 1)))
        spread = _compute_distances_to_mean(estimated)
        expected_spread = shrinkage * _compute_distances_to_mean(true).mean()
        is_indistinct = (spread < expected_spread / 2) & (spread < 2 * distances.min(axis=1))
        for k in range(estimated_count):
            if len(components[k]) > max_components or is_indistinct[k]:
                components[k] = ()

    def classify_topic(k: int) -> TopicRole:
        if len(components[k]) != 1:
            return TopicRole("merged" if components[k] else "noise", components[k])
        errors = distances[:, components[k][0]]
        duplicates = [j for j in range(estimated_count) if components[j] == components[k]]
        is_best = k == duplicates[errors[duplicates].argmin()] and errors[k] <= MAX_MATCH_DISTANCE
        return TopicRole("one" if is_best else "spare", components[k])

    return [classify_topic(k) for k in range(estimated_count)]


def _find_main_components(weights: Floats) -> tuple[int, ...]:
    """Return the indices of weights over a third of the maximum, if they sum to over 2/3."""
    indices = np.flatnonzero(weights > weights.max() / 3)
    return tuple(indices.tolist()) if weights[indices].sum() > 2 / 3 else ()


def _compute_distances_to_mean(phi: Floats) -> Floats:
    return _compute_distances(phi, phi.mean(axis=0, keepdims=True))[:, 0]


def _compute_distances(estimated: Floats, true: Floats) -> Floats:
    """Return the total variation distance, ½ Σ |p − q|, of every pair of rows."""
    return np.asarray(cdist(estimated, true, "cityblock") / 2, np.float64)


def _validate_pair(estimated_phi: ArrayLike, true_phi: ArrayLike) -> tuple[Floats, Floats]:
    estimated = validate_topic_matrix("estimated_phi", estimated_phi)
    true = validate_topic_matrix("true_phi", true_phi)
    return validate_shape("estimated_phi", estimated, (len(estimated), true.shape[1])), true
