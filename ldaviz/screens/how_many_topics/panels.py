"""The figures and the verdict of a search, given the stages that are shown."""

from collections.abc import Sequence

from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.interactive.model_selection import plot_model_selection
from ldaviz.figures.labels import format_count, format_signed
from ldaviz.figures.topics.topic_sets import TopicSet, draw_topic_sets
from ldaviz.glossary import link_term
from ldaviz.markup import Content
from ldaviz.model.evaluation.selection import ModelSelection
from ldaviz.screens.how_many_topics.search import Search, SearchStage
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.screens.shared.playback import render_verdict

_SIZE = Size(495, 400)
_MIN_CLEAR_GAIN = 0.005  # nats per token over K = 1
_MIN_SMOOTHING_PRIOR = 3  # from here up, the prior hides the topics more than a lack of text does


def plot_scores(search: Search, stages: Sequence[SearchStage]) -> Figure:
    selection = stages[-1].selection if stages else None
    is_finished = len(stages) == len(search.ks)
    figure = plot_model_selection(
        search.ks,
        [score.per_word for score in selection.training.values()] if selection else [],
        [score.per_word for score in selection.held_out.values()] if selection else [],
        selection.margins if selection else [],
        _SIZE,
        chosen=selection.best if selection and is_finished else None,
        true_k=search.scene.n_topics,
        span=search.expected_score_range,
    )
    if not (selection and is_finished):
        return figure
    score = selection.held_out[selection.best]
    return figure.with_caption(
        t"The smallest K within one standard error of the best wins. Its "
        t"{link_term('perplexity', 'perplexity')} is exp({format_signed(-score.per_word)}) = "
        t"{score.perplexity:,.1f}."
    )


def draw_topics(search: Search, stages: Sequence[SearchStage]) -> Figure:
    true_k = search.scene.n_topics
    ks = {"Too few": true_k - 1, "As many": true_k, "Too many": min(2 * true_k, search.ks[-1])}
    rows: dict[str, TopicSet | None] = {"The true topics": search.true_topics}
    for label, k in ks.items():
        if k in search.ks:
            rows[f"{label}: K = {k}"] = stages[k - 1].topics if k <= len(stages) else None
    return draw_topic_sets(rows, LazyCorpus(search.scene).labels, _SIZE).with_caption(
        "Each box has a topic’s most probable words, over the true topics inside it."
    )


def render_search_verdict(search: Search, stages: Sequence[SearchStage]) -> Figure:
    if len(stages) == len(search.ks):
        return render_verdict(_describe_selection(search, stages[-1].selection))
    topics = format_count(search.scene.n_topics, "topic")
    return render_verdict(f"{topics} generated these documents. Can the words alone tell us?")


def _describe_selection(search: Search, selection: ModelSelection) -> Content:
    best, true_k = selection.best, search.scene.n_topics
    if best >= true_k and _is_marginal(selection):
        return t"<b>K = {best} is chosen, but barely.</b> One topic predicts almost as well."
    if best == true_k:
        training_k = max(selection.training, key=lambda k: selection.training[k].per_word)
        contrast = f" Training words would choose {training_k}." if training_k != true_k else ""
        return t"<b>Held-out words choose K = {best}, the truth.</b>{contrast}"
    if best > true_k:
        reason: Content = "A spare topic improved the score, by chance or by smoothing."
    else:
        reason = _describe_underfit(search, selection)
    return t"<b>K = {best} is chosen, not the true {true_k}.</b> {reason}"


def _is_marginal(selection: ModelSelection) -> bool:
    """Return whether several topics are chosen, but predict hardly better than one."""
    gain = selection.held_out[selection.best].per_word - selection.held_out[1].per_word
    return selection.best > 1 and gain < _MIN_CLEAR_GAIN


def _describe_underfit(search: Search, selection: ModelSelection) -> Content:
    scene, lengths = search.scene, search.corpus.lengths
    if not scene.draws_theta:
        return "All documents share one θ, so one topic can generate them."
    if len(scene.vocabulary) < scene.n_topics:
        words = format_count(len(scene.vocabulary), "word")
        return f"With a vocabulary of {words}, fewer topics can generate much the same documents."
    if scene.alpha >= _MIN_SMOOTHING_PRIOR:
        return "This α makes the documents alike, so further topics predict little."
    if scene.beta >= _MIN_SMOOTHING_PRIOR:
        return t"This β makes the topics alike, so further topics predict little."
    if _is_marginal(selection):
        return "One topic predicts almost as well."
    if selection.verdict == "within_error":
        return f"{selection.highest} scores best, but {selection.best} is within its error."
    documents = format_count(len(lengths), "document")
    tokens = format_count(round(lengths.mean()), "token")
    return f"In {documents} of about {tokens}, further topics predict no better."
