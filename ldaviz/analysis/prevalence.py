"""Topic prevalence by a metadata column, with the clusters of dependent documents detected."""

import re
import warnings
from collections.abc import Hashable
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus.raw_corpus import FILE_COLUMN
from ldaviz.formats.read.sources import format_quoted_list, quote_text
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.exploring.prevalence import MIN_CLUSTER_COUNT, Prevalence, compute_prevalence
from ldaviz.model.inference.result import Fit

type ClusterOption = Hashable | Literal[False] | None  # a column, no clusters, or automatic

_SOURCE_LABEL = re.compile(
    r"file|source|speech|doc|title|url|article|book|interview|author|speaker|respondent",
    re.IGNORECASE,
)
_MAX_CLUSTERS_PER_DOCUMENT = 0.9  # a column with more distinct values is an identifier
# A nested column's values may span groups this often, as a year does when presidents change.
_MAX_SPLIT_FRACTION = 0.2
_MAX_INDEPENDENT_F_RATIO = 1.3  # a design effect that still leaves a coverage above 90%


class ClusteredPrevalence(NamedTuple):
    prevalence: Prevalence
    used_groups: Ints  # the groups that have a non-empty document: the rows of `prevalence`
    cluster_column: Hashable | None

    def describe_intervals(self) -> str:
        """Return which units the intervals treat as independent, and why any is missing."""
        counts = self.prevalence.cluster_counts
        if self.cluster_column is None:
            text, units = "Intervals treat documents as independent.", "documents"
        else:
            label = quote_text(str(self.cluster_column))
            text, units = f"Intervals are clustered by {label}.", f"values of {label}"
        missing_count = int((counts < MIN_CLUSTER_COUNT).sum())
        if missing_count == len(counts):
            return f"No intervals: every group has fewer than {MIN_CLUSTER_COUNT} {units}."
        if missing_count:
            subject = f"{missing_count:,} groups have" if missing_count > 1 else "One group has"
            text += f" {subject} fewer than {MIN_CLUSTER_COUNT} {units}, and so no interval."
        return text


def estimate_prevalence(
    result: Fit, metadata: pd.DataFrame, by: Hashable, cluster: ClusterOption = None
) -> pd.DataFrame:
    """Estimate each topic's mean proportion by group, with cluster-robust 95% intervals.

    Documents from one source, such as the paragraphs of a speech, are not independent. The
    intervals therefore treat clusters of documents as the sample. They are conditional on the
    fitted topics. Documents with no fitted word, or no value of `by`, are left out.

    Parameters
    ----------
    result : Fit
        A fit of D documents and K topics.
    metadata : pandas.DataFrame
        D rows, in the order of the documents, such as ``corpus.metadata``.
    by : column label
        The column whose G distinct values are the groups. Use `pandas.cut` for ranges.
    cluster : column label or False, optional
        The column that identifies each document's source, or False for independent documents.
        The default is the coarsest of the column ``file`` and the columns nested in `by`.

    Returns
    -------
    pandas.DataFrame
        G × K rows, with the columns ``group``, ``topic`` (from 0), ``mean``, ``low`` and ``high``.
        ``attrs["cluster"]`` is the cluster column, or None, and ``attrs["note"]`` says so in words.

    Warns
    -----
    UserWarning
        If a group has fewer than 5 clusters. Its ``low`` and ``high`` are NaN.
    """
    if not isinstance(metadata, pd.DataFrame) or len(metadata) != len(result.theta):
        raise InputError(
            f"metadata must be a DataFrame with a row for each of the {len(result.theta):,} "
            "documents, such as corpus.metadata"
        )
    groups, values = pd.factorize(_get_column(metadata, "by", by), sort=True)
    if not (groups[result.lengths > 0] >= 0).any():
        raise InputError(f"No document with words has a value in the column {quote_text(str(by))}")
    estimate = compare_groups(result, groups, metadata, by, cluster)
    prevalence, topic_count = estimate.prevalence, result.theta.shape[1]
    table = pd.DataFrame(
        {
            "group": values[estimate.used_groups].repeat(topic_count),
            "topic": np.tile(np.arange(topic_count), len(estimate.used_groups)),
            "mean": prevalence.mean.ravel(),
            "low": prevalence.low.ravel(),
            "high": prevalence.high.ravel(),
        }
    )
    table.attrs = {
        "by": by,
        "cluster": estimate.cluster_column,
        "note": estimate.describe_intervals(),
    }
    if np.isnan(prevalence.low).any():
        warnings.warn(table.attrs["note"], stacklevel=2)
    return table


def compare_groups(
    result: Fit, groups: Ints, metadata: pd.DataFrame, by: Hashable, cluster: ClusterOption
) -> ClusteredPrevalence:
    """Compare `groups`: an index for each document, or −1, derived from the column `by`."""
    # The θ of an empty document is only the prior.
    is_included = (groups >= 0) & (result.lengths > 0)
    used_groups = np.unique(groups[is_included])
    groups = np.where(is_included, np.searchsorted(used_groups, groups), -1)
    if cluster is None:
        cluster = _detect_cluster_column(
            metadata[is_included], groups[is_included], by, result.theta[is_included]
        )
    if cluster is None or cluster is False:
        return ClusteredPrevalence(compute_prevalence(result.theta, groups), used_groups, None)
    clusters = _encode_clusters(_get_column(metadata, "cluster", cluster))
    prevalence = compute_prevalence(result.theta, groups, clusters)
    return ClusteredPrevalence(prevalence, used_groups, cluster)


def _detect_cluster_column(
    metadata: pd.DataFrame, groups: Ints, by: Hashable, theta: Floats
) -> Hashable | None:
    """Return the coarsest column that identifies a source of several documents, if any."""
    group_count = int(groups.max()) + 1
    cell_counts = {}
    for label, column in metadata.items():
        clusters = _encode_clusters(column)
        cluster_count = int(clusters.max()) + 1
        cell_count = len(pd.unique(clusters * group_count + groups))
        if cell_count > _MAX_CLUSTERS_PER_DOCUMENT * len(groups):
            continue
        # Compared with the repeats too, since nearly unique values are always nearly nested.
        repeat_count = len(groups) - cluster_count
        is_nested = cell_count - cluster_count <= _MAX_SPLIT_FRACTION * min(
            cluster_count, repeat_count
        )
        if label == FILE_COLUMN:  # a few files that span the groups are parts of one export
            is_candidate = is_nested or cluster_count >= MIN_CLUSTER_COUNT
        elif label == by:  # nested in its own ranges: a year may be one speech, but an age is not
            is_candidate = cluster_count > group_count and (
                _compute_f_ratio(theta, groups, clusters) > _MAX_INDEPENDENT_F_RATIO
            )
        else:  # a column with one value per group usually just renames the groups
            is_source = bool(_SOURCE_LABEL.search(str(label)))
            is_candidate = is_nested and (cluster_count > group_count or is_source)
        if is_candidate:
            cell_counts[label] = cell_count
    return min(cell_counts, key=cell_counts.__getitem__, default=None)


def _compute_f_ratio(theta: Floats, groups: Ints, clusters: Ints) -> float:
    """Return the nested ANOVA's F for `clusters` within `groups`, pooled over the topics.

    It is about 1 if the documents of a cluster are independent.
    """

    def sum_squared_means(labels: Ints) -> float:
        sums = np.array([np.bincount(labels, column) for column in theta.T])
        return float((sums**2 / np.bincount(labels)).sum())

    cluster_count, cluster_squares = clusters.max() + 1, sum_squared_means(clusters)
    between = (cluster_squares - sum_squared_means(groups)) / (cluster_count - groups.max() - 1)
    within = (np.vdot(theta, theta) - cluster_squares) / (len(theta) - cluster_count)
    return float(between / max(within, 1e-12))


def _encode_clusters(column: pd.Series) -> Ints:
    """Return consecutive cluster indices. Each missing value is a cluster of its own."""
    try:
        clusters, values = pd.factorize(column)
    except TypeError:  # unhashable cells, such as lists
        return np.arange(len(column))
    is_missing = clusters < 0
    clusters[is_missing] = len(values) + np.arange(is_missing.sum())
    return clusters


def _get_column(metadata: pd.DataFrame, argument: str, label: Hashable) -> pd.Series:
    if not isinstance(label, Hashable) or sum(column == label for column in metadata) != 1:
        columns = format_quoted_list(map(str, metadata.columns)) or "none"
        raise InputError(
            f"{argument} must name one column of metadata, got {quote_text(str(label))}; "
            f"its columns are {columns}"
        )
    return metadata[label]
