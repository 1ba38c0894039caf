"""Prevalence intervals: their coverage, and the choice of the cluster column."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ldaviz
from ldaviz.analysis.prevalence import compare_groups
from ldaviz.model.exploring.prevalence import compute_prevalence

TOPIC_COUNT = 10


def sample_theta(rng, cluster_sizes, concentration):
    """Return θ with the mean 1/K. A low `concentration` makes a cluster's documents alike."""
    shape = (len(cluster_sizes), TOPIC_COUNT)
    means = np.full(shape, 1 / TOPIC_COUNT)
    if concentration:
        means = rng.dirichlet(means[0] * concentration, len(means))
    weights = rng.gamma(2 * means.repeat(cluster_sizes, axis=0))
    return weights / weights.sum(axis=1, keepdims=True)


def build_fit(theta, lengths=None):
    lengths = np.ones(len(theta), int) if lengths is None else lengths
    zeros, topic_count = np.zeros(lengths.sum(), int), theta.shape[1]
    phi, alpha = np.ones((topic_count, 1)), np.ones(topic_count)
    return ldaviz.Fit(("word",), zeros, lengths, phi, theta, zeros, alpha, 1.0)


@pytest.fixture(scope="module")
def speeches():
    rng = np.random.default_rng(0)
    sizes = rng.integers(20, 130, 27)
    speech = np.arange(27).repeat(sizes)
    metadata = pd.DataFrame({"id": range(len(speech)), "year": 1914 + speech})
    return build_fit(sample_theta(rng, sizes, 8)), metadata


@pytest.mark.parametrize(
    ("cluster_count", "mean_size", "concentration"),
    [(10, 1, None), (100, 1, None), (6, 30, 10), (13, 30, 2), (13, 30, None), (50, 5, 5)],
)
def test_intervals_cover_the_true_mean(cluster_count, mean_size, concentration):
    rng, is_covered = np.random.default_rng(0), []
    for _ in range(150):
        sizes = 1 + rng.poisson((mean_size - 1) * rng.gamma(3, 1 / 3, 2 * cluster_count))
        clusters = np.arange(len(sizes)).repeat(sizes)
        result = compute_prevalence(sample_theta(rng, sizes, concentration), clusters % 2, clusters)
        is_covered.append((result.low <= 1 / TOPIC_COUNT) & (result.high >= 1 / TOPIC_COUNT))
    assert 0.92 < np.mean(is_covered) < 0.99  # the standard error is 0.004


def test_interval_of_one_large_group_is_the_t_interval_of_its_cluster_means():
    theta = sample_theta(np.random.default_rng(0), np.full(2000, 5), 3)
    result = compute_prevalence(theta, np.zeros(len(theta), int), np.arange(2000).repeat(5))
    low, high = stats.ttest_1samp(theta.reshape(2000, 5, -1).mean(axis=1), 0).confidence_interval()
    assert (result.high - result.low)[0] == pytest.approx(high - low, rel=0.005)


def test_random_splits_of_speeches_rarely_differ_by_default(speeches):
    result, metadata = speeches
    rng, differs = np.random.default_rng(1), {None: [], False: []}
    for _ in range(60):
        split = metadata.assign(half=rng.permutation(27)[metadata.year - 1914] % 2)
        for cluster, outcomes in differs.items():
            by_topic = ldaviz.estimate_prevalence(result, split, "half", cluster).groupby("topic")
            outcomes.append((by_topic.low.max() > by_topic.high.min()).any())
    assert np.mean(differs[None]) <= 0.1
    assert np.mean(differs[False]) > 0.8


def test_table_has_the_group_means_without_empty_or_unlabelled_documents():
    theta = np.random.default_rng(0).dirichlet([1, 1], 40)
    groups = pd.Series(["b", "a", "a", None] * 10, index=range(100, 140))
    lengths = (np.arange(40) > 2).astype(int)
    table = ldaviz.estimate_prevalence(build_fit(theta, lengths), groups.to_frame("kind"), "kind")
    assert list(table.columns) == ["group", "topic", "mean", "low", "high"]
    assert table[["group", "topic"]].to_numpy().tolist() == [["a", 0], ["a", 1], ["b", 0], ["b", 1]]
    expected = pd.DataFrame(theta, groups.index)[3:].groupby(groups[3:]).mean()
    assert table["mean"].to_numpy() == pytest.approx(expected.to_numpy().ravel())


@pytest.mark.filterwarnings("ignore:No intervals")
@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({}, None),
        ({"id": lambda index: index, "crossed": lambda index: index % 7}, None),
        ({"half_name": lambda index: index // 120}, None),
        ({"section": lambda index: index // 4, "talk": lambda index: index // 12}, "talk"),
        ({"year": lambda index: (index + 5) // 10}, "year"),
        ({"score": lambda index: np.where(index < 110, index, index - 60) % 180}, None),
        ({"speech": lambda index: index // 120}, "speech"),
        ({"file": lambda index: index % 12}, "file"),
        ({"file": lambda index: index % 2}, None),
        ({"note": lambda index: np.where(index < 3, "x", None)}, None),
        ({"tags": lambda index: [[] for _ in index]}, None),
    ],
)
def test_default_cluster_is_the_coarsest_source_column(columns, expected):
    index = np.arange(240)
    metadata = pd.DataFrame(
        {"half": index // 120} | {label: columns[label](index) for label in columns}
    )
    result = build_fit(np.random.default_rng(0).dirichlet([1, 1], 240))
    assert ldaviz.estimate_prevalence(result, metadata, "half").attrs["cluster"] == expected


@pytest.mark.parametrize(("concentration", "expected"), [(20, "year"), (None, None)])
def test_binned_column_is_its_own_cluster_only_if_its_documents_are_alike(concentration, expected):
    years = np.arange(90).repeat(20)
    result = build_fit(sample_theta(np.random.default_rng(0), np.full(90, 20), concentration))
    estimate = compare_groups(result, years // 4, pd.DataFrame({"year": years}), "year", None)
    assert estimate.cluster_column == expected


def test_group_with_too_few_clusters_gets_no_interval_and_a_warning(speeches):
    result, metadata = speeches
    with pytest.warns(
        UserWarning, match="One group has fewer than 5 values of “year”, and so no interval"
    ):
        table = ldaviz.estimate_prevalence(
            result, metadata.assign(early=metadata.year < 1917), "early"
        )
    assert table.low.isna().tolist() == table.high.isna().tolist() == table.group.tolist()
    assert table["mean"].notna().all()


@pytest.mark.parametrize(
    ("transform", "by", "cluster", "message"),
    [
        (lambda table: table[1:], "year", None, "a row for each"),
        (lambda table: table, "party", None, "by must name one column.*“id”, “year”"),
        (lambda table: table, "year", ["id"], "cluster must name one column"),
        (lambda table: table.assign(year=None), "year", None, "No document"),
    ],
)
def test_invalid_arguments_are_named(speeches, transform, by, cluster, message):
    with pytest.raises(ldaviz.InputError, match=message):
        ldaviz.estimate_prevalence(speeches[0], transform(speeches[1]), by, cluster)
