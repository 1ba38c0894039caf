"""The figures of a generated corpus: its mixtures θ, its topics φ and its documents."""

from collections.abc import Sequence

from ldaviz.figures.corpus.documents import (
    DocumentStyle,
    build_mixture_rows,
    render_documents,
    slice_documents,
)
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.simplex.mixtures import (
    CORNER_EXPLANATION,
    MAX_POINTS,
    Simplex,
    compute_logs,
    describe_points,
)
from ldaviz.figures.topics.heatmap import draw_heatmap
from ldaviz.markup import Content
from ldaviz.model.arrays import Floats
from ldaviz.model.generating.sampler import Sampler
from ldaviz.scenes.scene import Scene
from ldaviz.screens.shared.lazy_corpus import LazyCorpus, reduce_to_topics
from ldaviz.server.cache import SizedTTLCache
from ldaviz.ui.page import Panel, create_plain_panel


def sample_log_mixtures(corpus: LazyCorpus, docs: range) -> Floats:
    """Return log θ of `docs`, or the logs of their empirical topic proportions if θ is fixed."""
    if corpus.scene.draws_theta:
        return corpus.sample_log_theta(docs)
    return compute_logs(corpus.sample_documents(docs).topic_shares())


def draw_mixtures(
    corpus: LazyCorpus,
    size: Size,
    corner_indices: Sequence[int] = (),
    selected_index: int | None = None,
    *,
    clickable: bool = False,
) -> Figure:
    """Draw the documents on the simplex: over the prior's density, or around the fixed θ."""
    scene, config = corpus.scene, corpus.sampler.config
    simplex = Simplex(scene.n_topics, corpus.labels, size, corner_indices)
    log_mixtures = sample_log_mixtures(corpus, range(MAX_POINTS))
    layers = [simplex.draw_points(log_mixtures, clickable=clickable)]
    caption = t"{describe_points('a document', scene.docs)}: {CORNER_EXPLANATION}"
    if config.theta is not None:
        layers.append(simplex.draw_cross(config.theta))
        caption += t" ✕&nbsp;is&nbsp;θ."
    if selected_index is not None:
        (selected,) = sample_log_mixtures(corpus, range(selected_index, selected_index + 1))
        layers.append(simplex.draw_selection(selected, selected_index))
    return simplex.build_figure(layers, caption, config.alpha)


def _draw_heatmap(key: tuple[Scene, Size]) -> Figure:
    scene, size = key
    corpus = LazyCorpus(scene)
    return draw_heatmap(corpus.sampler.phi, corpus.labels, size)


_HEATMAPS = SizedTTLCache(_draw_heatmap, lambda figure: 4 * len(figure.body))


def draw_topics(corpus: LazyCorpus, size: Size) -> Figure:
    """Return the heatmap of φ, which is cached since most sliders leave φ unchanged."""
    return _HEATMAPS((reduce_to_topics(corpus.scene), size))


def draw_documents(
    corpus: LazyCorpus,
    docs: range,
    style: DocumentStyle,
    selected_index: int | None = None,
    *,
    include_empirical: bool = False,
) -> Figure:
    """Draw each of `docs` beside its θ and, with `include_empirical`, its topic proportions."""
    documents = corpus.sample_documents(docs)
    rows = [
        row._replace(is_selected=row.doc == selected_index)
        for row in build_mixture_rows(documents, docs.start, include_empirical=include_empirical)
    ]
    caption = "Under each word is its topic." if style.show_topics else "Only words are observed."
    return render_documents(rows, corpus.labels, style, caption)


def draw_document_previews(corpus: LazyCorpus, sampler: Sampler, document_count: int) -> Figure:
    """Draw the first tokens of the first documents of `sampler`, in a third of the page's width."""
    docs = range(document_count)
    documents = sampler.sample_documents(docs)
    rows = slice_documents(documents, documents.topics, docs)
    style = DocumentStyle(tokens_per_line=8, show_numbers=False)
    return render_documents(rows, corpus.labels, style)


def create_text_panel(name: str, text: Content, *, is_primary: bool = False) -> Panel:
    return create_plain_panel(name, lambda: Figure(t"<p>{text}</p>"), is_primary=is_primary)
