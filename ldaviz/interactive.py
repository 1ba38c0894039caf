"""The dashboard's interactive figures, as plain `plotly.graph_objects.Figure` objects."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd
lazy import plotly.graph_objects as go

from ldaviz.errors import InputError
from ldaviz.figures.figure import Size
from ldaviz.figures.fitted.prevalence import Groups
from ldaviz.figures.fitted.topic_list import TopicEntry
from ldaviz.figures.interactive import dirichlet, model_selection, prevalence, simplex
from ldaviz.figures.interactive import topics as topic_plots
from ldaviz.figures.interactive.figure import InteractiveFigure
from ldaviz.figures.simplex.mixtures import sample_documents
from ldaviz.figures.sources import build_labels, validate_labels
from ldaviz.model import validation
from ldaviz.model.arrays import Floats
from ldaviz.model.evaluation.selection import ModelSelection
from ldaviz.model.exploring.topic_map import embed_topics
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.inference.result import Fit

__all__ = [
    "plot_dirichlet",
    "plot_heatmap",
    "plot_model_selection",
    "plot_prevalence",
    "plot_simplex",
    "plot_top_words",
    "plot_topic_map",
]

_DEFAULT_SIZE = Size(760, 520)
_MAX_POINTS = 5000
_MAX_TOP_WORDS = 100
_MAX_FIT_TOPICS = 200
_PREVALENCE_COLUMNS = ["group", "topic", "mean", "low", "high"]


def plot_simplex(source: Corpus | Fit | ArrayLike, names: Sequence[str] = ()) -> go.Figure:
    """Plot each document's θ on the simplex, with the document in its hover.

    The plot is ternary at K = 3, a tetrahedron at K = 4, and a 2-D projection at larger K. Of more
    than 5,000 documents, it shows a fixed sample of 5,000 from across the whole corpus.

    Parameters
    ----------
    source : Corpus, Fit or array-like of shape (D, K)
        An array holds θ. Its rows are rescaled to sum to 1.
    names : sequence of str, length K
        The topics' names.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if isinstance(source, Corpus | Fit):
        theta, vocabulary = source.theta, source.vocabulary
    else:
        theta, vocabulary = _validate_distributions(source, "(D, K)"), ()
    labels = build_labels(vocabulary, names, theta.shape[1])
    docs = sample_documents(len(theta), _MAX_POINTS)
    texts = (
        simplex.describe_documents(source, docs, labels) if isinstance(source, Corpus | Fit) else ()
    )
    figure = _convert_figure(simplex.plot_mixtures(theta[docs], labels, _DEFAULT_SIZE, docs, texts))
    if len(docs) < len(theta):
        figure.update_layout(title=f"A sample of {len(docs):,} from {len(theta):,} documents")
        figure.update_layout(margin_t=80)
    return figure


def plot_heatmap(
    source: Corpus | Fit | ArrayLike,
    names: Sequence[str] = (),
    vocabulary: Sequence[str] | None = None,
) -> go.Figure:
    """Plot φ with one row per topic.

    Of a large vocabulary it shows the most probable words: 10 per topic, from 100 to 1,000.

    Parameters
    ----------
    source : Corpus, Fit or array-like of shape (K, V)
        An array holds φ. Its rows are rescaled to sum to 1.
    names : sequence of str, length K
        The topics' names.
    vocabulary : sequence of str, length V, optional
        Distinct column labels. By default, the words of a corpus or a fit, the columns of a
        DataFrame, or ``w1``, ``w2``, …

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if isinstance(source, Corpus | Fit):
        phi, words = source.phi, source.vocabulary
    else:
        phi = _validate_distributions(source, "(K, V)")
        default_words = (f"w{number}" for number in range(1, phi.shape[1] + 1))
        words = tuple(map(str, getattr(source, "columns", default_words)))
    words = validate_labels("vocabulary", vocabulary, len(words), "columns") or words
    if len(set(words)) < len(words):
        raise InputError("vocabulary must not repeat a word.")
    size = Size(900, min(200 + 30 * len(phi), 1800))
    figure = topic_plots.plot_heatmap(phi, build_labels(words, names, len(phi)), size)
    return _convert_figure(figure).update_traces(colorbar_title_text="probability")


def plot_dirichlet(alpha: ArrayLike, names: Sequence[str] = ()) -> go.Figure:
    """Plot the density of Dirichlet(`alpha`): a curve at K = 2, and otherwise a surface.

    For K > 3 it is the exact marginal density of θ₁, θ₂ and the sum of the other components.

    Parameters
    ----------
    alpha : float or array-like of shape (K,)
        Positive concentrations, with K ≥ 2. One number means a symmetric prior with K = 3.
    names : sequence of str, length K
        The topics' names.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    values = validation.validate_weights("alpha", alpha)
    if values.ndim > 1 or values.shape == (1,):
        raise InputError(
            f"alpha must be one number or have shape (K,) with K ≥ 2, got {values.shape}."
        )
    if values.min() < validation.MIN_PRIOR:
        raise InputError(f"alpha must be at least {validation.MIN_PRIOR:g}, got {values.min():g}.")
    values = validation.validate_prior("alpha", values, values.shape or (3,))
    labels = build_labels((), names, len(values))
    return _convert_figure(dirichlet.plot_dirichlet_density(values, labels, _DEFAULT_SIZE))


def plot_top_words(
    result: Fit, names: Sequence[str] = (), word_count: int = 10, relevance: float = 1.0
) -> go.Figure:
    """Plot a bar chart of each topic's top words, all on one probability scale.

    Parameters
    ----------
    result : Fit
        A fit of up to 200 topics.
    names : sequence of str, length K
        The topics' names.
    word_count : int
        Words per topic, up to 100.
    relevance : float
        λ from 0 to 1, which ranks the words as in `Fit.top_words`.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    n_topics = len(_validate_fit(result).phi)
    word_count = validation.validate_integer("word_count", word_count, 1, _MAX_TOP_WORDS)
    word_ids = result.top_word_numbers(word_count, relevance)
    labels = build_labels(result.vocabulary, names, n_topics)
    column_count = min(n_topics, topic_plots.TOP_WORDS_COLUMN_COUNT)
    row_height = 70 + 20 * word_ids.shape[1]
    size = Size(max(240 * column_count, 400), 40 + row_height * math.ceil(n_topics / column_count))
    return _convert_figure(topic_plots.plot_top_words(result.phi, word_ids, labels, size))


def plot_topic_map(result: Fit, names: Sequence[str] = ()) -> go.Figure:
    """Plot the topics in two dimensions, so that those with similar words are close.

    A disc's area shows its topic's proportion of the tokens. Unused topics are omitted.

    Parameters
    ----------
    result : Fit
        A fit of up to 200 topics.
    names : sequence of str, length K
        The topics' names. By default, their top words.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    labels = build_labels((), names, len(_validate_fit(result).phi))
    proportions, top_words = result.topic_sizes, result.top_words()
    topic_ids = np.flatnonzero(proportions).tolist()
    entries = [
        TopicEntry(k, labels.get_topic_name(k), top_words[k], float(proportions[k]))
        for k in topic_ids
    ]
    coordinates, nearest = embed_topics(result.phi[topic_ids])
    size = _DEFAULT_SIZE if len(entries) <= 12 else Size(900, 720)
    return _convert_figure(topic_plots.plot_topic_map(entries, coordinates, nearest, size))


def plot_prevalence(table: pd.DataFrame, names: Sequence[str] = ()) -> go.Figure:
    """Plot topic prevalence with its confidence intervals.

    Numeric and datetime groups lie along the x axis. Other groups get a row each.

    Parameters
    ----------
    table : pandas.DataFrame
        The result of `ldaviz.estimate_prevalence`, or a subset of its rows, with the columns
        ``group``, ``topic``, ``mean``, ``low`` and ``high``.
    names : sequence of str
        The topics' names, indexed by topic id.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    _validate_prevalence_table(table)
    keys, groups = _build_groups(table["group"])
    topic_ids = sorted(table["topic"].unique().tolist())
    labels = build_labels((), names, max(len(names), topic_ids[-1] + 1))
    entries = [TopicEntry(k, labels.get_topic_name(k), (), 0) for k in topic_ids]
    mean, low, high = (
        table.pivot(index="group", columns="topic", values=column).reindex(keys).to_numpy(float)
        for column in ("mean", "low", "high")
    )
    size = _DEFAULT_SIZE
    if groups.positions is None:
        size = size._replace(height=min(120 + len(keys) * (24 + 12 * len(entries)), 2400))
    return _convert_figure(prevalence.plot_prevalence(entries, mean, low, high, groups, size))


def plot_model_selection(choice: ModelSelection) -> go.Figure:
    """Plot the held-out and training log-likelihood against K, and mark the chosen K.

    Parameters
    ----------
    choice : ModelSelection
        The result of `ldaviz.choose_k`.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if not isinstance(choice, ModelSelection):
        raise InputError(f"choice must come from ldaviz.choose_k, got {type(choice).__name__}.")
    table = choice.table
    figure = model_selection.plot_model_selection(
        table["k"].tolist(),
        table["training_score"],
        table["score"],
        choice.margins,
        _DEFAULT_SIZE,
        chosen=choice.best,
    )
    return _convert_figure(figure)


def _build_groups(column: pd.Series) -> tuple[pd.Index, Groups]:
    """Return the distinct values of `column`: sorted if numbers or dates, else in their order."""
    keys = pd.Index(column.unique())
    if keys.dtype.kind not in "iufM":
        return keys, Groups(list(map(str, keys)), None)
    keys = keys.sort_values()
    names = [name.removesuffix(".0") for name in keys.astype(str)]
    if isinstance(keys, pd.DatetimeIndex):
        return keys, Groups(names, np.asarray(keys.tz_localize(None)))
    return keys, Groups(names, keys.to_numpy(float))


def _convert_figure(figure: InteractiveFigure) -> go.Figure:
    """Return a Plotly figure whose template, unlike on a page, sets the backgrounds."""
    assert figure.size is not None
    plotly_figure = go.Figure(figure.spec)
    plotly_figure.update_layout(
        template="plotly_white",
        paper_bgcolor=None,
        plot_bgcolor=None,
        font_size=14,
        **figure.size._asdict(),
    )
    return plotly_figure


def _validate_distributions(source: ArrayLike, shape: str) -> Floats:
    weights = validation.validate_weights("source", source)
    if weights.ndim != 2 or not weights.size:
        raise InputError(
            f"source must be a corpus, a fit or an array of shape {shape}, got {weights.shape}."
        )
    return validation.normalize_weights(weights)


def _validate_fit(result: object) -> Fit:
    if not isinstance(result, Fit):
        raise InputError(f"result must come from ldaviz.fit, got {type(result).__name__}.")
    if len(result.phi) > _MAX_FIT_TOPICS:
        raise InputError(f"result has {len(result.phi):,} topics; the limit is {_MAX_FIT_TOPICS}.")
    if not len(result.words):
        raise InputError("result has no top words, because its documents are all empty.")
    return result


def _validate_prevalence_table(table: object) -> None:
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"table must be a DataFrame, got {type(table).__name__}.")
    if missing := [column for column in _PREVALENCE_COLUMNS if column not in table]:
        raise InputError(f"table lacks the columns {', '.join(missing)}.")
    if table.empty or table["group"].isna().any():
        raise InputError("table needs at least one row, and a group in every row.")
    if table["topic"].dtype.kind not in "iu" or table["topic"].min() < 0:
        raise InputError("table's column topic must hold topic ids from 0. Pass names as names=.")
    if table.duplicated(["group", "topic"]).any():
        raise InputError("table must have at most one row for each group and topic.")
