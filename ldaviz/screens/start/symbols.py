"""The notation table, with the current value of every symbol."""

from ldaviz.figures.figure import Figure
from ldaviz.figures.generative.notation import render_notation_table
from ldaviz.figures.labels import format_probability
from ldaviz.markup import join_html
from ldaviz.model.ranking import select_top_indices
from ldaviz.screens.shared.lazy_corpus import LazyCorpus

_MAX_THETA_ENTRIES = 4


def render_symbols(corpus: LazyCorpus, doc: int) -> Figure:
    """Return the table with the values of document `doc` and its first token."""
    scene, labels = corpus.scene, corpus.labels
    document = corpus.sample_documents(range(doc, doc + 1))
    has_tokens = len(document.words) > 0
    topic = int(document.topics[0]) if has_tokens else 0
    theta = list(map(format_probability, document.theta[0, :_MAX_THETA_ENTRIES]))
    if scene.n_topics > _MAX_THETA_ENTRIES:
        theta.append("…")
    top_words = [
        t"{labels.render_word(word)} {format_probability(document.phi[topic, word])}"
        for word in select_top_indices(document.phi[topic], 2).tolist()
    ]
    phi = t"{labels.render_topic(topic)} {join_html(top_words, ', ')}, …"
    table = render_notation_table(
        {
            "k": ("number of topics", str(scene.n_topics)),
            "alpha": ("Dirichlet prior on mixtures", scene.format_value("alpha")),
            "beta": ("Dirichlet prior on topics, in model 4", scene.format_value("beta")),
            "xi": ("mean document length", scene.format_value("xi")),
            "doc": ("document", f"{doc + 1} of {scene.docs:,}"),
            "theta": ("its mixture: a probability for each topic", f"({', '.join(theta)})"),
            "phi": ("topic: a probability for each word", phi),
            "topic": ("topic of token n", labels.render_topic(topic) if has_tokens else "–"),
            "word": (
                "word of token n",
                labels.render_word(document.words[0]) if has_tokens else "–",
            ),
        }
    )
    return table.with_caption(
        "The values are those of the selected document and its first token. The models follow "
        "chapter 5 of The Little Book of LDA by Chris Tufts."
    )
