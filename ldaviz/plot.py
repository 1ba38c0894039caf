"""The dashboard's static figures. Each displays itself in a notebook and has `.save(path)`."""

from collections.abc import Sequence

from ldaviz.errors import InputError
from ldaviz.figures.corpus.documents import DocumentStyle, render_documents, slice_documents
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.labels import MAX_COLUMNS, Labels
from ldaviz.figures.simplex.mixtures import (
    CORNER_EXPLANATION,
    MAX_POINTS,
    Simplex,
    compute_logs,
    sample_documents,
)
from ldaviz.figures.sources import build_labels
from ldaviz.figures.topics.heatmap import draw_heatmap
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.inference.result import Fit
from ldaviz.model.validation import validate_boolean, validate_integer

__all__ = ["documents", "heatmap", "simplex"]

_MAX_TEXT_COLUMNS = 40  # with more, the heatmap could not label every word
_DEFAULT_DOCUMENT_COUNT = 5


def simplex(
    source: Corpus | Fit,
    corners: Sequence[int] = (),
    names: Sequence[str] = (),
    *,
    caption: bool = True,
) -> Figure:
    """Draw each document's θ as a point on the simplex.

    Of more than 200 documents, it draws a fixed sample of 200 from across the whole corpus.

    Parameters
    ----------
    source : Corpus or Fit
    corners : sequence of int
        For K > 3, three topic ids from 0, whose face is drawn in place of a 2-D projection.
    names : sequence of str, length K
        The topics' names.
    caption : bool
        Whether the figure has its caption.

    Returns
    -------
    Figure
    """
    labels = _build_source_labels(source, names)
    n_docs, n_topics = source.theta.shape
    face = [validate_integer("corners", corner, 0, n_topics - 1) for corner in corners]
    docs = sample_documents(n_docs, MAX_POINTS)
    if isinstance(source, Corpus):
        log_theta, alpha = source.log_theta[docs], source.config.alpha
    else:
        log_theta, alpha = compute_logs(source.theta[docs]), None
    subset = f" (a sample of {len(docs)} from {n_docs:,})" if len(docs) < n_docs else ""
    drawing = Simplex(n_topics, labels, Size(480, 420), face)
    text = f"Each dot is a document{subset}: {CORNER_EXPLANATION}"
    figure = drawing.build_figure([drawing.draw_points(log_theta)], text, alpha)
    return _apply_caption_option(figure, caption)


def heatmap(source: Corpus | Fit, names: Sequence[str] = (), *, caption: bool = True) -> Figure:
    """Draw φ with one row per topic, over up to 100 emoji or the 40 most probable other words.

    Parameters
    ----------
    source : Corpus or Fit
    names : sequence of str, length K
        The topics' names.
    caption : bool
        Whether the figure has its caption.

    Returns
    -------
    Figure
    """
    labels = _build_source_labels(source, names)
    size = Size(800, min(150 + 34 * len(source.phi), 1800))
    max_columns = MAX_COLUMNS if labels.are_emoji else _MAX_TEXT_COLUMNS
    figure = draw_heatmap(source.phi, labels, size, max_columns=max_columns)
    return _apply_caption_option(figure, caption)


def documents(
    source: Corpus | Fit, docs: Sequence[int] | None = None, *, caption: bool = True
) -> Figure:
    """Render documents beside their θ, with each token's topic under it.

    Parameters
    ----------
    source : Corpus or Fit
    docs : sequence of int, optional
        Document ids from 0. By default, the first five.
    caption : bool
        Whether the figure has its caption.

    Returns
    -------
    Figure
        HTML, which can be saved as ``.html`` only.
    """
    labels, n_docs = _build_source_labels(source, ()), len(source.theta)
    rows = []
    for value in range(min(n_docs, _DEFAULT_DOCUMENT_COUNT)) if docs is None else docs:
        doc = validate_integer("docs", value, 0, n_docs - 1)
        (row,) = slice_documents(source, source.topics, range(doc, doc + 1))
        rows.append(row._replace(bars={"θ": source.theta[doc]}))
    text = "Each document is beside its mixture θ. Under each word is its topic."
    figure = render_documents(rows, labels, DocumentStyle(tokens_per_line=None), text)
    return _apply_caption_option(figure, caption)


def _build_source_labels(source: object, names: Sequence[str]) -> Labels:
    if not isinstance(source, Corpus | Fit):
        raise InputError(
            f"source must come from ldaviz.generate or ldaviz.fit, got {type(source).__name__}."
        )
    return build_labels(source.vocabulary, names, len(source.phi))


def _apply_caption_option(figure: Figure, caption: bool) -> Figure:
    return figure if validate_boolean("caption", caption) else figure.with_caption("")
