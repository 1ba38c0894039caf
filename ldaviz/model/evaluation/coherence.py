"""Quality measures of each topic's top words."""

import numpy as np
lazy from scipy.sparse import csr_array

from ldaviz.model.arrays import Floats
from ldaviz.model.inference.result import Fit
from ldaviz.model.tokens import compute_document_ids


def coherence(result: Fit, n: int = 10) -> Floats:
    """Return each topic's mean NPMI over the pairs of its top words (Bouma 2009).

    NPMI is log(p(a, b) / p(a) p(b)) / −log p(a, b), where p is the proportion of the fitted
    documents that contain the words.

    Parameters
    ----------
    result : Fit
    n : int, default 10
        The number of top words.

    Returns
    -------
    ndarray of shape (K,)
        1 if the words only occur together, 0 if they are independent, and −1 if they never
        co-occur. A topic with fewer than two words gets 0.
    """
    top_words = result.top_word_numbers(n)
    if top_words.shape[1] < 2:
        return np.zeros(len(top_words))
    is_top = np.isin(result.words, top_words)
    cells = result.words[is_top], compute_document_ids(result.lengths)[is_top]
    shape = len(result.vocabulary), len(result.lengths)
    incidence = csr_array((np.ones(len(cells[0]), bool), cells), shape).astype(np.int64)
    doc_count = np.count_nonzero(result.lengths)
    submatrices = (incidence[words] for words in top_words)
    return np.array([_compute_mean_npmi((m @ m.T).toarray() / doc_count) for m in submatrices])


def compute_exclusivity(result: Fit, n: int = 10) -> Floats:
    """Return each topic's mean of φ_kw / Σ_j φ_jw over its `n` top words, (K,).

    It is 1 if no other topic uses those words, and 1 / K if all topics use them equally.
    """
    top_words = result.top_word_numbers(n)
    totals = result.phi.sum(axis=0).clip(np.finfo(float).tiny)
    ratios = np.take_along_axis(result.phi, top_words, 1) / totals[top_words]
    return np.asarray(ratios.sum(axis=1) / max(top_words.shape[1], 1))


def _compute_mean_npmi(probabilities: Floats) -> float:
    """`probabilities` holds p(a, b) for every pair of words, with p(a) on the diagonal."""
    first, second = np.triu_indices(len(probabilities), 1)
    joint = probabilities[first, second]
    independent = probabilities[first, first] * probabilities[second, second]
    npmi = np.where(joint == 0, -1.0, 0.0)  # words that are in every document are independent
    is_defined = (joint > 0) & (joint < 1)
    joint, independent = joint[is_defined], independent[is_defined]
    npmi[is_defined] = np.log(joint / independent) / -np.log(joint)
    return float(npmi.mean())
