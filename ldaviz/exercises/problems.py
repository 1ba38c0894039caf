"""Exercises whose answer is one number, each with its data and its worked solution."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, softmax

from ldaviz.exercises.sampling import (
    GIBBS_PRIORS,
    GIBBS_TOKEN,
    GIBBS_TOLERANCE,
    LABELS,
    SEED_STRIDE,
    WORD_COUNT,
    MixtureInTenths,
    pick_option,
    sample_compositions,
    sample_gibbs_state,
    sample_mixture,
)
from ldaviz.figures.corpus.documents import DocumentStyle, render_documents, slice_documents
from ldaviz.figures.figure import Figure
from ldaviz.figures.inference.tables import render_gibbs_conditional, render_topic_value_table
from ldaviz.figures.labels import format_signed
from ldaviz.figures.symbols import render_math
from ldaviz.markup import Content, join_html
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.joint import log_joint
from ldaviz.model.generating.sampler import generate

_PERCENT_ROUNDING = 0.005  # of an answer given as an integer percentage
_RELATIVE_TOLERANCE = 0.01


@dataclass(frozen=True)
class Problem:
    title: str
    question: Content
    data: dict[str, Figure]  # by panel name
    hint: Content  # the formula to apply
    answer: float
    tolerance: float  # the largest accepted absolute error
    solution: Figure


def build_word_problem(seed: int) -> Problem:
    theta, phi = mixture = sample_mixture(seed)
    word_id = pick_option(np.flatnonzero(theta @ phi >= 5).tolist(), seed)
    word, answer = LABELS.get_word(word_id), int(theta @ phi[:, word_id]) / 100
    pairs = zip((theta / 10).tolist(), (phi[:, word_id] / 10).tolist(), strict=True)
    rows = [[f"{a:g}", "×", f"{b:g}", "=", f"{a * b:.2f}"] for a, b in pairs]
    headings = [render_math(r"\theta_{dk}"), "", render_math(r"\varphi_{kw}"), "", ""]
    return Problem(
        "The next word",
        t"What is the probability that the next word is {word}?",
        {"table": _render_mixture_table(mixture)},
        render_math(
            r"p(w \mid \theta_d, \varphi) = \sum_k \theta_{dk} \, \varphi_{kw}", display=True
        ),
        answer,
        _PERCENT_ROUNDING,
        render_topic_value_table(headings, rows, LABELS, f"{answer:.2f}").with_caption(
            "Multiply along each row, and sum over the topics."
        ),
    )


def build_joint_problem(seed: int) -> Problem:
    mixture = sample_mixture(seed)
    corpus = _sample_document(mixture, 3, seed)
    terms = log_joint(corpus)
    answer = math.exp(terms.topics + terms.words)
    factors = (
        f"({corpus.theta[0, z]:g} × {corpus.phi[z, w]:g})"
        for z, w in zip(corpus.topics, corpus.words, strict=True)
    )
    return Problem(
        "The joint probability",
        t"Given θ and φ, what is the joint probability of these three words and their topics?",
        {"table": _render_mixture_table(mixture), "documents": _render_corpus(corpus)},
        render_math(
            r"p(\mathbf z, \mathbf w \mid \theta_d, \varphi) = "
            r"\prod_n \theta_{d z_n} \, \varphi_{z_n w_n}",
            display=True,
        ),
        answer,
        _RELATIVE_TOLERANCE * answer,
        _render_steps([t"{join_html(factors, ' × ')} = <b>{format_answer(answer)}</b>"]),
    )


def build_conjugate_problem(seed: int) -> Problem:
    alpha = 1 + sample_compositions(pick_option(range(1, 8), seed), (1, 3), seed)[0]
    length = pick_option(range(7, 13), seed + SEED_STRIDE)
    corpus = generate(1, 3, WORD_COUNT, alpha=3, length=length, seed=seed + SEED_STRIDE)
    counts = np.bincount(corpus.topics, minlength=3)
    posterior = alpha + counts
    answer = posterior[0] / posterior.sum()
    return Problem(
        "A conjugate update",
        t"The prior on θ is Dirichlet({_format_vector(alpha.tolist())}). Given these topic "
        t"assignments, what is the posterior mean of the proportion of topic 1?",
        {"documents": _render_corpus(corpus)},
        render_math(
            r"\theta_d \mid \mathbf z \sim \operatorname{Dirichlet}"
            r"(\alpha_1 + n_{d1}, \ldots, \alpha_K + n_{dK})",
            display=True,
        ),
        float(answer),
        _PERCENT_ROUNDING,
        _render_steps(
            [
                t"The topic counts are ({_format_vector(counts.tolist())}), so the posterior is "
                t"Dirichlet({_format_vector(posterior.tolist())}).",
                t"Its mean for topic 1 is {posterior[0]} / {posterior.sum()} = "
                t"<b>{format_answer(answer)}</b>.",
            ]
        ),
    )


def build_gibbs_problem(seed: int) -> Problem:
    corpus, conditional = sample_gibbs_state(seed)
    word_id = int(corpus.words[GIBBS_TOKEN])
    word = LABELS.get_word(word_id)
    counts = np.c_[
        conditional.doc_topic_counts, conditional.word_topic_counts, conditional.topic_counts
    ]
    headings = [render_math(symbol) for symbol in ("n_{dk}", "n_{kw}", "n_k")]
    table = render_topic_value_table(headings, counts.astype(str).tolist(), LABELS).with_caption(
        t"Each topic’s other tokens: in document 1, of the word {word}, and in all."
    )
    formula = r"p(z = k \mid \ldots) \propto (n_{dk} + \alpha) \frac{n_{kw} + \beta}{n_k + V\beta}"
    return Problem(
        "A Gibbs conditional",
        t"With α = {GIBBS_PRIORS.alpha}, β = {GIBBS_PRIORS.beta} and V = {WORD_COUNT}, what is the "
        t"probability that the framed {word} is resampled to topic 1?",
        {"documents": _render_corpus(corpus, focus=GIBBS_TOKEN), "table": table},
        render_math(formula, display=True),
        float(conditional.probabilities[0]),
        GIBBS_TOLERANCE + _PERCENT_ROUNDING,
        render_gibbs_conditional(
            conditional, np.arange(2), GIBBS_PRIORS, word_id, LABELS, None
        ).with_caption("Multiply along each row, then normalize the two products."),
    )


def build_variational_problem(seed: int) -> Problem:
    gamma = 1 + sample_compositions(8, (1, 2), seed)[0]
    lambdas = 1 + sample_compositions(14, (1, 2 * WORD_COUNT), seed + SEED_STRIDE).reshape(2, -1)
    word_id = pick_option(range(WORD_COUNT), seed)
    parameters = np.c_[gamma, lambdas[:, word_id], lambdas.sum(axis=1)]
    digammas = np.asarray(digamma(parameters))
    logits = digammas @ [1, 1, -1]
    answer = float(softmax(logits)[0])
    symbols = [r"\gamma_{dk}", r"\lambda_{kw}", r"\lambda_{k\cdot}"]
    headings = [render_math(symbol) for symbol in (*symbols, *(rf"\psi({s})" for s in symbols))]
    rows = [
        [*map(str, values), *(format_signed(value, 3) for value in psi_values)]
        for values, psi_values in zip(parameters, digammas, strict=True)
    ]
    weights = [f"{weight:.3f}" for weight in np.exp(logits)]
    return Problem(
        "A variational update",
        t"Under the mean-field approximation, θ is Dirichlet(γ) and each φ is Dirichlet(λ). What "
        t"is the updated probability q(z = 1) for a token of the word {LABELS.get_word(word_id)}?",
        {
            "table": render_topic_value_table(headings, rows, LABELS).with_caption(
                t"ψ is the digamma function, and {render_math(symbols[2])} sums over all words."
            )
        },
        render_math(
            r"q(z = k) \propto \exp(\psi(\gamma_{dk}) + \psi(\lambda_{kw}) "
            r"- \psi(\lambda_{k\cdot}))",
            display=True,
        ),
        answer,
        2 * _PERCENT_ROUNDING,
        _render_steps(
            [
                *(
                    t"Topic {k + 1}: exp({format_signed(logits[k], 3)}) = {weights[k]}"
                    for k in range(2)
                ),
                t"{weights[0]} / ({weights[0]} + {weights[1]}) ≈ <b>{format_answer(answer)}</b>",
            ]
        ),
    )


def build_perplexity_problem(seed: int) -> Problem:
    mixture = sample_mixture(seed)
    corpus = _sample_document(mixture, 4, seed)
    probabilities = (corpus.theta[0] @ corpus.phi)[corpus.words]
    mean_log = float(np.log(probabilities).mean())
    answer = math.exp(-mean_log)
    return Problem(
        "Perplexity",
        t"Given θ and φ, what is the perplexity of these four held-out words?",
        {
            "table": _render_mixture_table(mixture),
            "documents": _render_corpus(corpus, show_topics=False),
        },
        render_math(
            r"\text{perplexity} = \exp\left(-\frac{1}{N} \sum_n \log p(w_n \mid \theta_d, "
            r"\varphi)\right)",
            display=True,
        ),
        answer,
        _RELATIVE_TOLERANCE * answer,
        _render_steps(
            [
                t"The words have probabilities {_format_vector(probabilities.round(2).tolist())}.",
                t"Their mean natural log is {format_signed(mean_log, 3)}, and "
                t"exp({-mean_log:.3f}) ≈ <b>{format_answer(answer)}</b>.",
            ]
        ),
    )


# The keys are part of a worksheet's seeds, and the column names of its key.
PROBLEM_BUILDERS: frozendict[str, Callable[[int], Problem]] = frozendict(
    next_word=build_word_problem,
    joint_probability=build_joint_problem,
    conjugate_update=build_conjugate_problem,
    gibbs_conditional=build_gibbs_problem,
    variational_update=build_variational_problem,
    perplexity=build_perplexity_problem,
)


def format_answer(value: float) -> str:
    """Format with four significant digits and no exponent."""
    return np.format_float_positional(value, 4, fractional=False, trim="-")


def _sample_document(mixture: MixtureInTenths, length: int, seed: int) -> Corpus:
    return generate(1, theta=mixture.theta, phi=mixture.phi, length=length, seed=seed)


def _render_mixture_table(mixture: MixtureInTenths) -> Figure:
    rows = [[f"{tenths / 10:g}" for tenths in row] for row in np.c_[mixture.theta, mixture.phi]]
    headings = ["θ", *map(LABELS.get_word, range(WORD_COUNT))]
    return render_topic_value_table(headings, rows, LABELS).with_caption(
        t"θ is the document’s topic mixture. The rest of each row is that topic’s φ."
    )


def _render_corpus(corpus: Corpus, focus: int | None = None, show_topics: bool = True) -> Figure:
    """Render the documents, with the topic of token `focus` of the first one hidden."""
    rows = slice_documents(corpus, corpus.topics, range(len(corpus.lengths)))
    rows[0] = rows[0]._replace(focus=focus)
    style = DocumentStyle(show_topics=show_topics, show_numbers=len(rows) > 1)
    body = render_documents(rows, LABELS, style).body
    return Figure(
        t'<div class="exercise-documents hides-focus-topic">{body}</div>',
        "Under each word is its topic." if show_topics else "",
    )


def _render_steps(steps: Sequence[Content]) -> Figure:
    return Figure(join_html(t"<p>{step}</p>" for step in steps))


def _format_vector(values: Sequence[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)
