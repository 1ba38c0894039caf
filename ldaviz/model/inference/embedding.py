"""A spectral embedding of words, in which words that occur in similar documents are close."""

import numpy as np
lazy from scipy.sparse import csr_matrix

from ldaviz.model.arrays import Floats, Floats32, Ints
from ldaviz.model.inference.random_streams import Stream, iter_uniform_batches
from ldaviz.model.inference.threads import limit_blas_threads
from ldaviz.model.jobs import Steps
from ldaviz.model.tokens import build_count_matrix

_OVERSAMPLING, _POWER_ITERATIONS = 10, 5  # of the randomized eigendecomposition


class CooccurrenceOperator:
    """The (V, V) co-occurrence matrix Q, applied without being formed.

    Row w is the sum, over the tokens of w, of the word frequencies in the rest of their document.
    Documents of one token are ignored.
    """

    def __init__(self, word_count: int) -> None:
        self._batches: list[tuple[csr_matrix[np.float32], Floats32]] = []
        self._self_cooccurrence = np.zeros(word_count, np.float32)
        self.token_counts = np.zeros(word_count, np.float32)  # the row sums of Q
        self.doc_counts = np.zeros(word_count, np.float32)

    def add_documents(self, words: Ints, lengths: Ints) -> None:
        word_count = len(self.doc_counts)
        counts = build_count_matrix(words, lengths, word_count, np.float32)[lengths > 1]
        doc_weights = (1 / (lengths[lengths > 1] - 1)).astype(np.float32)
        self._batches.append((counts, doc_weights[:, None]))
        self._self_cooccurrence += counts.T @ doc_weights
        self.token_counts += np.bincount(counts.indices, counts.data, word_count)
        self.doc_counts += np.bincount(counts.indices, minlength=word_count)

    def iterate_product(self, vectors: Floats32) -> Steps[Floats32]:
        """Return `Q @ vectors`, one batch of documents per step."""
        product = vectors * -self._self_cooccurrence[:, None]
        for counts, doc_weights in self._batches:
            yield
            product += counts.T @ (doc_weights * (counts @ vectors))
        return product


def iterate_word_embedding(
    cooccurrence: CooccurrenceOperator, dimension: int, seed: int
) -> Steps[Floats32]:
    """Return the normalized rows of Q projected on its top eigenvectors, (V, dimension)."""
    token_counts = cooccurrence.token_counts[:, None]
    # Dividing by a count's standard deviation equalizes the noise; the mean damps rare words.
    scale = np.reciprocal(np.sqrt(token_counts + token_counts[token_counts > 0].mean()))
    word_count, width = len(scale), min(dimension + _OVERSAMPLING, len(scale))
    image = np.empty((word_count, width), np.float32)
    for start, uniforms in iter_uniform_batches(seed, Stream.EIGENVECTORS, image.size):
        yield
        image.reshape(-1)[start : start + len(uniforms)] = uniforms
    image -= 0.5
    for _ in range(_POWER_ITERATIONS):
        yield
        basis = _orthonormalize_columns(image)
        np.multiply(scale, basis, out=image)
        image = yield from cooccurrence.iterate_product(image)
        image *= scale
    yield
    with limit_blas_threads():
        projection = image @ np.linalg.eigh(basis.T @ image).eigenvectors[:, -dimension:]
    projection /= scale * np.maximum(token_counts, 1)
    return np.asarray(projection)


def add_ridge(gram: Floats32 | Floats) -> Floats:
    """Return a Gram matrix made positive definite, whatever its rank."""
    return np.asarray(gram + (1e-5 * float(gram.trace()) + 1e-30) * np.eye(len(gram)))


@limit_blas_threads()
def _orthonormalize_columns(vectors: Floats32) -> Floats32:
    """Apply Cholesky QR, which is faster than Householder QR and precise enough here."""
    lower = np.linalg.cholesky(add_ridge(vectors.T @ vectors))
    return vectors @ np.linalg.inv(lower).T.astype(np.float32)
