"""The likelihood and the exact posterior mean of one document's θ, given the topics φ."""

import numpy as np
from scipy.special import gammaln, softmax, xlogy

from ldaviz.model.arrays import Floats, Ints


def compute_posterior_mean(phi: Floats, alpha: float, words: Ints) -> Floats:
    """Return E[θ | words] for a `phi` of shape (3, V) and a symmetric `alpha`.

    Given the topic counts n, θ is Dirichlet(α + n), so the result is an average over all n.
    """
    token_count = len(words)
    # Entry [i, j] is proportional to the sum of p(words | z) over all z with n_1 = i and n_2 = j.
    likelihoods = np.zeros((token_count + 1, token_count + 1))
    likelihoods[0, 0] = 1
    for phi_1, phi_2, phi_3 in phi.T[words]:
        previous, likelihoods = likelihoods, likelihoods * phi_3
        likelihoods[1:] += previous[:-1] * phi_1
        likelihoods[:, 1:] += previous[:, :-1] * phi_2
        likelihoods /= likelihoods.max()
    counts_1, counts_2 = np.nonzero(likelihoods)
    concentrations = alpha + np.c_[counts_1, counts_2, token_count - counts_1 - counts_2]
    log_weights = np.log(likelihoods[counts_1, counts_2]) + gammaln(concentrations).sum(axis=1)
    return np.asarray(softmax(log_weights) @ concentrations / (token_count + 3 * alpha))


def compute_log_likelihood(mixtures: Floats, phi: Floats, words: Ints) -> Floats:
    """Return log p(words | θ) for each row θ of `mixtures`."""
    counts = np.bincount(words, minlength=phi.shape[1])
    return np.asarray(xlogy(counts, mixtures @ phi).sum(axis=1))
