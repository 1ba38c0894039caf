"""Anchor-word initialization (Arora et al. 2013).

From random initialization, inference often merges two topics, splits a third and stays in that
local optimum. In the co-occurrence embedding, the words fill a simplex with a topic at each vertex,
and a word's barycentric coordinates estimate p(topic | word).
"""

from typing import Literal

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from ldaviz.model.arrays import Floats, Floats32, Ints
from ldaviz.model.generating import categorical
from ldaviz.model.inference.embedding import CooccurrenceOperator, add_ridge, iterate_word_embedding
from ldaviz.model.inference.random_streams import Stream, iter_uniform_batches
from ldaviz.model.inference.threads import limit_blas_threads
from ldaviz.model.inference.validation import validate_tokens, validate_topic_count
from ldaviz.model.jobs import Steps, iter_document_batches, run_steps
from ldaviz.model.tokens import Tokens

type Initialization = Literal["anchors", "random"]

_MAX_ANCHORS = 300  # the cost is quadratic in this; further topics are initialized uniformly
_MAX_CANDIDATES = 5_000  # only the words with the highest document frequency can be anchors
_SHRINKAGE_DOC_COUNT = 30  # a word in this many documents is shrunk half way to the centroid
_REFINEMENT_COUNT = 3
_WORK_PER_STEP = 2**23  # tokens × anchors


def good_start(tokens: Tokens, n_topics: int, seed: int = 0) -> Ints:
    """Draw an initial topic for every token by anchor-word initialization.

    Parameters
    ----------
    tokens : Corpus or the result of `read_corpus`
    n_topics : int
    seed : int, default 0

    Returns
    -------
    ndarray of shape (N,)
        Topic assignments in the order of `tokens.words`, for `Chain.at`.
    """
    word_count = len(tokens.vocabulary)
    tokens = Tokens(tokens.vocabulary, *validate_tokens(tokens.words, tokens.lengths, word_count))
    topic_count = validate_topic_count(n_topics, len(tokens.lengths), word_count)
    weights = run_steps(iterate_anchor_weights(tokens, topic_count, seed))
    return run_steps(iterate_initial_assignments(tokens.words, weights, seed))


def iterate_anchor_weights(tokens: Tokens, topic_count: int, seed: int) -> Steps[Floats]:
    """Return an estimate of p(topic | word), (V, K), for validated `tokens`."""
    word_count = len(tokens.vocabulary)
    if topic_count == 1 or not (tokens.lengths > 1).any():
        return np.full((word_count, topic_count), 1 / topic_count)
    anchor_count = min(topic_count, word_count, _MAX_ANCHORS)
    cooccurrence = CooccurrenceOperator(word_count)
    for docs, span in iter_document_batches(tokens.offsets, _WORK_PER_STEP // (anchor_count + 40)):
        yield
        cooccurrence.add_documents(tokens.words[span], tokens.lengths[docs])
    embedding = yield from iterate_word_embedding(cooccurrence, anchor_count, seed)
    vertices = yield from _iterate_vertex_search(embedding, cooccurrence)
    yield
    coordinates = _compute_barycentric_coordinates(vertices, embedding)
    del cooccurrence, embedding
    weights = np.full((word_count, topic_count), 1 / topic_count)
    np.multiply(coordinates, anchor_count / topic_count, out=weights[:, :anchor_count])
    return weights


def iterate_initial_assignments(words: Ints, weights: Floats, seed: int) -> Steps[Ints]:
    """Return a topic for every token, drawn from its word's row of `weights`."""
    yield
    cdf, topics = categorical.compute_cdf(weights), np.empty(len(words), np.int32)
    for start, uniforms in iter_uniform_batches(seed, Stream.INITIALIZATION, len(words)):
        yield
        stop = start + len(uniforms)
        topics[start:stop] = categorical.invert_cdf(cdf, words[start:stop], uniforms)
    return topics


def align_with_priors(weights: Floats, words: Ints, alpha: Floats, beta: Floats) -> Floats:
    """Permute the columns of `weights`, (V, K), to maximize their probability under the priors.

    Priors that differ between topics identify the topics, and neither inference method can swap
    two whole topics. `beta` has shape (V, K) or (1, K).
    """
    if not np.ptp(alpha) and not np.ptp(beta, axis=1).any():
        return weights
    expected_counts = weights * np.bincount(words, minlength=len(weights))[:, None]
    beta = np.broadcast_to(beta, weights.shape)
    scores = np.log(alpha * beta / beta.sum(axis=0)).T @ expected_counts
    return weights[:, linear_sum_assignment(scores, maximize=True)[1]]


def _iterate_vertex_search(
    embedding: Floats32, cooccurrence: CooccurrenceOperator
) -> Steps[Floats]:
    """Return the vertices of the simplex, by greedy Gram–Schmidt selection of anchor words."""
    candidates = np.argsort(-cooccurrence.doc_counts, kind="stable")[:_MAX_CANDIDATES]
    points, token_counts = embedding[candidates], cooccurrence.token_counts[candidates, None]
    doc_counts = cooccurrence.doc_counts[candidates, None]
    centroid = np.average(points, 0, token_counts[:, 0])
    # A rare word can be an outlier through sampling noise, so it is shrunk toward the centroid.
    residuals = centroid + (points - centroid) * (doc_counts / (doc_counts + _SHRINKAGE_DOC_COUNT))
    anchors = []
    for _ in range(embedding.shape[1]):
        yield
        squared_norms = np.einsum("wk,wk->w", residuals, residuals)
        anchors.append(squared_norms.argmax())
        direction = residuals[anchors[-1]] / np.sqrt(squared_norms.max() + 1e-30)
        residuals -= np.outer(np.einsum("wk,k->w", residuals, direction), direction)
    vertices = points[anchors].astype(np.float64)
    for _ in range(_REFINEMENT_COUNT):  # one word is a noisy vertex, so average its neighbours
        yield
        coordinates = _compute_barycentric_coordinates(vertices, points)
        weights = token_counts * np.square(np.square(coordinates))
        totals = weights.sum(axis=0, dtype=np.float64)[:, None]
        with limit_blas_threads():
            vertices = weights.T @ points / totals
    return vertices


@limit_blas_threads()
def _compute_barycentric_coordinates(vertices: Floats, points: Floats32) -> Floats32:
    """Return least-squares coordinates, clipped to be positive and normalized."""
    pseudoinverse = np.linalg.solve(add_ridge(vertices @ vertices.T), vertices).T
    coordinates = (points @ pseudoinverse.astype(np.float32)).clip(1e-4)
    return np.asarray(coordinates / coordinates.sum(axis=1, keepdims=True))
