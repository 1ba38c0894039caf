"""The tiny corpus of the posterior screen, and the panels that its views share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ldaviz.figures.figure import Figure
from ldaviz.figures.inference.posterior import render_tiny_corpus
from ldaviz.markup import Content
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.exact_posterior import ExactPosterior, enumerate_posterior
from ldaviz.model.gibbs.chain import Chain
from ldaviz.model.tokens import Tokens
from ldaviz.scenes.scene import Scene
from ldaviz.screens.posterior.view import WORDS
from ldaviz.ui.controls import render_change_attribute
from ldaviz.ui.page import Panel

TOPIC_COUNT = 2
_LETTERS = "".join(WORDS)


@dataclass(frozen=True)
class Example:
    """`corpus` has one letter per token, and `scene` supplies the priors and the seed."""

    corpus: str
    scene: Scene

    @cached_property
    def tokens(self) -> Tokens:
        documents = self.corpus.split(",")
        words = np.array([_LETTERS.index(letter) for letter in "".join(documents)])
        return Tokens(tuple(WORDS.values()), words, np.array(list(map(len, documents))))

    @cached_property
    def posterior(self) -> ExactPosterior:
        return enumerate_posterior(self.tokens, TOPIC_COUNT, self.scene.alpha, self.scene.beta)

    @cached_property
    def exact_marginal(self) -> Floats:
        """The posterior distribution of `count_first_topic`."""
        counts = self.count_first_topic(self.posterior.assignments)
        return np.bincount(counts, self.posterior.probabilities).astype(float)

    def count_first_topic(self, assignments: Ints) -> Ints:
        """Return, for each row of `assignments`, the tokens of document 1 that are in topic 1."""
        return np.asarray((assignments[:, : self.tokens.lengths[0]] == 0).sum(axis=1))

    def create_chain(self) -> Chain:
        tokens, scene = self.tokens, self.scene
        priors = scene.alpha, scene.beta
        return Chain(tokens.words, tokens.lengths, len(WORDS), TOPIC_COUNT, *priors, scene.seed)

    def create_corpus_panel(
        self, caption: Content, responsibilities: Floats | None = None
    ) -> Panel:
        """Return the documents. A click on a token replaces its word with the next one."""

        def render_corpus() -> Figure:
            actions = []
            for index, letter in enumerate(self.corpus):
                if letter in WORDS:
                    next_letter = _LETTERS[(_LETTERS.index(letter) + 1) % len(_LETTERS)]
                    edited = self.corpus[:index] + next_letter + self.corpus[index + 1 :]
                    actions.append(render_change_attribute({"corpus": edited}))
            return Figure(render_tiny_corpus(self.tokens, responsibilities, actions), caption)

        return Panel("corpus", "Corpus.", render_corpus, is_primary=True)


def compute_distance(exact: Floats, approximations: Floats) -> Floats:
    """Return the total variation distance from `exact`, along the last axis."""
    return np.asarray(np.abs(approximations - exact).sum(axis=-1) / 2)
