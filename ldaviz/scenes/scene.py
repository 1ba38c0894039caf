"""A scene: everything that decides which corpus the dashboard shows."""

from dataclasses import dataclass

import numpy as np

from ldaviz.model.arrays import Floats
from ldaviz.model.generating.config import GenerationArguments
from ldaviz.model.generating.vocabulary import EMOJI, THEMES, order_by_theme
from ldaviz.scenes import codecs, topics
from ldaviz.scenes.codecs import BOOLEAN, NAME, PRIOR, Weights, make_integer_codec
from ldaviz.scenes.parameters import Record, parameter
from ldaviz.scenes.slider_values import PRIOR_VALUES, build_integer_log_scale
from ldaviz.scenes.topics import TopicTable

MODELS = {1: "1 Fixed", 2: "2 Lengths", 3: "3 Mixtures", 4: "4 Full LDA"}
MAX_K = 20
MAX_V = len(EMOJI)
MAX_UPLOADED_TOPICS = 100
MAX_LINK_SEED = 2**53 - 1  # JavaScript's Number.MAX_SAFE_INTEGER


@dataclass(frozen=True)
class Scene(Record):
    """The table of parameters. Links omit default values, so the defaults must not change."""

    preset: str = parameter("", NAME, "the preset that the scene derives from")
    model: int = parameter(
        4, make_integer_codec(1, len(MODELS)), "which variables are random", flag="model"
    )
    k: int = parameter(
        3, make_integer_codec(1, MAX_K), "topics", "K", range(1, MAX_K + 1), flag="topics"
    )
    alpha: float = parameter(0.5, PRIOR, "prior on mixtures", "α", PRIOR_VALUES, flag="alpha")
    beta: float = parameter(0.5, PRIOR, "prior on topics", "β", PRIOR_VALUES, flag="beta")
    xi: float = parameter(
        20,
        codecs.make_float_codec(1, 500),
        "mean length",
        "ξ",
        build_integer_log_scale(500),
        flag="xi",
    )
    docs: int = parameter(
        100,
        make_integer_codec(1, 5000),
        "documents",
        "D",
        build_integer_log_scale(5000),
        flag="docs",
    )
    v: int = parameter(
        12,
        make_integer_codec(2, MAX_V),
        "vocabulary size",
        "V",
        range(2, MAX_V + 1),
        flag="vocabulary",
    )
    seed: int = parameter(0, make_integer_codec(0, MAX_LINK_SEED), "random seed", flag="seed")
    equal_lengths: bool = parameter(False, BOOLEAN, "model 3 holds every length at ξ")
    words: tuple[str, ...] = parameter((), codecs.make_words_codec(MAX_V), "the first words")
    # Edited weights are retained where k or v hides them. An empty row is unedited.
    phi: tuple[Weights, ...] = parameter(
        (), codecs.make_weight_rows_codec(MAX_K, MAX_V), "a fixed φ"
    )
    theta: Weights = parameter((), codecs.make_weights_codec(MAX_UPLOADED_TOPICS), "a fixed θ")
    upload: str = parameter("", NAME, "the key of the uploaded table")
    table: TopicTable | None = None  # overrides k, v, words and phi

    @property
    def draws_lengths(self) -> bool:
        return self.model >= 2 and not (self.model == 3 and self.equal_lengths)

    @property
    def draws_theta(self) -> bool:
        return self.model >= 3

    @property
    def draws_phi(self) -> bool:
        return self.model >= 4

    @property
    def n_topics(self) -> int:
        return len(self.table.phi) if self.table else self.k

    @property
    def vocabulary(self) -> tuple[str, ...]:
        if self.table:
            return self.table.vocabulary
        return self.all_words[: self.v]

    @property
    def all_words(self) -> tuple[str, ...]:
        """The vocabulary at the largest V."""
        return tuple(dict.fromkeys(self.words + EMOJI)) if self.words else EMOJI

    @property
    def word_order(self) -> list[int]:
        """The display order of the word ids: built-in words are grouped by theme."""
        size = len(self.vocabulary)
        return list(range(size)) if self.table or self.words else order_by_theme(size)

    @property
    def topic_names(self) -> tuple[str, ...]:
        """A name for each topic, or "" where the topic has no theme."""
        if self.draws_phi:
            return ("",) * self.n_topics
        if self.table:
            return self.table.names
        return tuple(
            list(THEMES)[topic]
            if topics.is_themed(topic, self.v) and not self.words and not self.get_edited_row(topic)
            else ""
            for topic in range(self.k)
        )

    def get_phi_weights(self) -> Floats:
        """Return the unnormalized φ of models 1 to 3, (K, V)."""
        if self.table:
            return self.table.phi
        return np.array(
            [self.get_edited_row(k) or self._build_default_row(k) for k in range(self.k)]
        )

    def get_theta_weights(self) -> Floats:
        """Return the unnormalized θ of models 1 and 2, (K,)."""
        uniform = (1 / self.n_topics,) * self.n_topics
        edited = (self.theta + uniform)[: self.n_topics]
        return np.array(edited if any(edited) else uniform)

    def get_edited_row(self, topic: int) -> Weights:
        """Return the edited row of φ, or () if it has no weight within the vocabulary."""
        stored = self.phi[topic] if topic < len(self.phi) else ()
        row = (stored + (0.0,) * self.v)[: self.v]
        return row if any(row) else ()

    def to_arguments(self) -> GenerationArguments:
        """Return the keyword arguments with which `generate` samples this scene's corpus."""
        is_built_in = not (self.table or self.words)
        arguments: GenerationArguments = {
            "n_docs": self.docs,
            "n_topics": self.n_topics,
            "vocabulary": self.v if is_built_in else list(self.vocabulary),
        }
        if self.draws_phi:
            arguments["beta"] = self.beta
        else:
            arguments["phi"] = self.get_phi_weights()
        return arguments | self.to_document_arguments()

    def to_document_arguments(self) -> GenerationArguments:
        """Return the arguments that the documents depend on, given φ."""
        arguments: GenerationArguments = {"n_docs": self.docs}
        if self.draws_theta:
            arguments["alpha"] = self.alpha
        else:
            arguments["theta"] = self.get_theta_weights()
        if self.draws_lengths:
            arguments["xi"] = self.xi
        else:
            arguments["length"] = round(self.xi)
        return arguments | {"seed": self.seed}

    def _build_default_row(self, topic: int) -> Floats:
        if self.words:
            return topics.build_block_row(topic, self.k, self.v)
        return topics.build_themed_row(topic, self.v)
