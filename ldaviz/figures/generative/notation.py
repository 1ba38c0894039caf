"""The table of symbols, with their names in Blei et al. (2003) and in other libraries."""

from collections.abc import Mapping

from ldaviz.figures.figure import Figure
from ldaviz.figures.symbols import render_math
from ldaviz.markup import Content

_SOURCES = ("Blei et al. 2003", "gensim", "scikit-learn", "MALLET")
# Each variable's LaTeX, followed by its name in each of `_SOURCES`.
_SYMBOLS = frozendict(
    k=("K", "k", "num_topics", "n_components", "--num-topics"),
    alpha=(r"\alpha", "α", "alpha", "doc_topic_prior", "--alpha, as Kα"),
    beta=(r"\beta", "η", "eta", "topic_word_prior", "--beta"),
    xi=(r"\xi", "ξ", "–", "–", "–"),
    doc=("d", "d", "bow", "a row of X", "instance"),
    theta=(r"\theta_d", "θ", "get_document_topics", "transform(X)", "--output-doc-topics"),
    phi=(
        r"\varphi_k",
        "β",
        "get_topics",
        "components_, rescaled",
        "--topic-word-weights-file, rescaled",
    ),
    topic=("z_{dn}", "z", "per_word_topics", "–", "--output-state"),
    word=("w_{dn}", "w", "word id", "a column of X", "type"),
)


def render_notation_table(rows: Mapping[str, tuple[Content, Content]]) -> Figure:
    """Return a table with a row for each variable, which `rows` maps to its meaning and value."""
    header = (t'<th scope="col">{text}</th>' for text in ("Symbol", "Meaning", "Now", *_SOURCES))
    body = []
    for variable, (meaning, value) in rows.items():
        latex, *names = _SYMBOLS[variable]
        cells = [
            t'<td data-heading="{source}">{name}</td>'
            for source, name in zip(_SOURCES, names, strict=True)
        ]
        body.append(
            t'<tr><th scope="row">{render_math(latex)}</th><td>{meaning}</td>'
            t"<td><b>{value}</b></td>{cells}</tr>"
        )
    return Figure(
        t'<table class="notation"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>'
    )
