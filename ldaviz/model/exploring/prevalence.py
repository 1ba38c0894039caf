"""Mean topic proportions by group, with cluster-robust confidence intervals."""

from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.special import stdtrit

from ldaviz.model.arrays import Floats, Ints

MIN_CLUSTER_COUNT = 5  # per group; a smaller group gets no interval
_QUANTILE = 0.975


class Prevalence(NamedTuple):
    document_counts: Ints  # (G,)
    cluster_counts: Ints  # (G,)
    mean: Floats  # (G, K)
    low: Floats  # (G, K), bounds of the 95% interval; NaN below MIN_CLUSTER_COUNT
    high: Floats
    overall: Floats  # (K,), the mean over all groups


def compute_prevalence(theta: Floats, groups: Ints, clusters: Ints | None = None) -> Prevalence:
    """Return the mean θ of each group, with a 95% interval for independent `clusters`.

    `groups` holds each document's group index, or −1 to exclude it; no group may be empty.
    `clusters` holds each document's cluster index; by default each document is a cluster.

    The interval is Wilson's, with the effective sample size p(1 − p) / variance and a t quantile.
    The variance is the larger of two delete-one-cluster jackknife estimates: the group's, and one
    pooled over all groups. The second covers a group whose few clusters all happen to lack a topic.
    """
    docs = np.flatnonzero(groups >= 0)
    cluster_ids = docs if clusters is None else clusters[docs]
    stride = int(cluster_ids.max()) + 1
    # A cell is the intersection of a group and a cluster.
    cell_keys, cell_ids, cell_sizes = np.unique(
        groups[docs].astype(np.int64) * stride + cluster_ids,
        return_inverse=True,
        return_counts=True,
    )
    cell_groups = cell_keys // stride
    cluster_counts = np.bincount(cell_groups)
    document_counts = np.bincount(groups[docs])
    group_starts = np.cumsum(cluster_counts) - cluster_counts
    membership = csr_array((np.ones(len(docs)), (cell_ids, docs)), (len(cell_keys), len(theta)))
    sums = np.asarray(membership @ theta)
    mean = (np.add.reduceat(sums, group_starts) / document_counts[:, None]).clip(0, 1)

    # Deleting a cell shifts its group's mean by the cell's residual over the remaining documents.
    sums -= cell_sizes[:, None] * mean[cell_groups]
    sums /= np.maximum(document_counts[cell_groups] - cell_sizes, 1)[:, None]
    variance = np.add.reduceat(sums**2, group_starts) * (1 - 1 / cluster_counts)[:, None]

    # Kish's effective number of clusters, which is smaller when their sizes are unequal.
    effective = (document_counts**2 / np.bincount(cell_groups, cell_sizes**2))[:, None]
    freedom = effective - 1
    max_variance = (mean * (1 - mean)).clip(1e-12)
    pooled = (freedom * effective * variance).sum(0) / (freedom * max_variance).sum(0).clip(1e-300)
    noise = np.maximum(
        stdtrit(freedom.clip(1), _QUANTILE) ** 2 * variance / max_variance,
        stdtrit(max(freedom.sum(), 1), _QUANTILE) ** 2 * pooled / effective,
    )
    noise[cluster_counts < MIN_CLUSTER_COUNT] = np.nan
    center = (mean + noise / 2) / (1 + noise)
    radius = np.sqrt(noise * mean * (1 - mean) + noise**2 / 4) / (1 + noise)
    low, high = np.clip(center - radius, 0, mean), np.clip(center + radius, mean, 1)
    return Prevalence(
        document_counts, cluster_counts, mean, low, high, document_counts @ mean / len(docs)
    )
