"""The figures of a labelled topic model that both the page and the report show."""

from collections.abc import Sequence

from ldaviz.analysis.topic_model import LabeledTopicModel
from ldaviz.figures.figure import Figure, Size
from ldaviz.figures.fitted.topic_list import render_topic_table
from ldaviz.figures.interactive.topics import plot_topic_map
from ldaviz.figures.labels import format_signed
from ldaviz.model.inference.result import Fit
from ldaviz.notation import mark_symbols

_SMALL_MAP, _LARGE_MAP, _MAX_SMALL_MAP_TOPICS = Size(640, 380), Size(900, 640), 12


def render_score_table(model: LabeledTopicModel) -> Figure:
    scores = model.snapshot.scores
    if scores is None:
        return Figure("", "Each topic is scored once the fit has finished.")
    columns = {"Coherence": scores.coherence, "Exclusivity": scores.exclusivity}
    caption = (
        "Coherence (−1 to 1): its top words occur in the same documents. Exclusivity (up to 1): "
        "other topics rarely use them."
    )
    if model.stability is not None:
        columns["Stability"] = model.stability
        caption += " Stability (0 to 1): refits from random starts find it again."
    order, is_used = model.display_order, model.summary.proportions > 0
    cells = {
        label: [format_signed(values[k]) if is_used[k] else "" for k in order]
        for label, values in columns.items()
    }
    cells["α"] = [f"{model.fit.alpha[k]:#.2g}" for k in order]
    return render_topic_table(model.list_topics(), cells, caption)


def render_priors(fit: Fit) -> Figure:
    """State each prior with its source. Only an estimate is interpreted."""
    interpretation = ""
    if len(fit.alpha) == 1:
        interpretation = " With one topic, α has no effect."
    elif fit.alpha_source == "estimated" and fit.alpha.max() < 1:
        interpretation = " An α below 1 means that each document concentrates on a few topics."
    return Figure(t"<p>{mark_symbols(fit.describe_priors())}{interpretation}</p>")


def draw_topic_map(
    model: LabeledTopicModel, selected_id: int | None = None, changes: Sequence[str] = ()
) -> Figure:
    """Draw the used topics. A click on one applies its entry in `changes`."""
    scores = model.snapshot.scores
    if scores is None:
        return Figure("", "It is drawn once the fit has finished.")
    topics = list(map(model.get_topic, model.summary.used_topics))
    size = _SMALL_MAP if len(topics) <= _MAX_SMALL_MAP_TOPICS else _LARGE_MAP
    return plot_topic_map(topics, *scores.embedding, size, selected=selected_id, changes=changes)
