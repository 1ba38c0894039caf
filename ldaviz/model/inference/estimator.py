"""The interface between `fit` and an inference method."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ldaviz.model.inference.initialization import Initialization
from ldaviz.model.inference.priors import PriorSource, can_estimate_alpha, compute_max_beta
from ldaviz.model.inference.result import Fit
from ldaviz.model.jobs import Steps
from ldaviz.model.tokens import Tokens


@dataclass(frozen=True, eq=False)
class FitConfig:
    tokens: Tokens  # validated
    topic_count: int
    alpha: ArrayLike | None  # None to estimate it
    beta: ArrayLike | None
    sweeps: int | None  # None to run until convergence
    seed: int
    init: Initialization


class Estimator(ABC):
    """One run of an inference method."""

    def __init__(self, config: FitConfig) -> None:
        tokens, topic_count = config.tokens, config.topic_count
        self.config = config
        self.estimates_alpha = config.alpha is None and can_estimate_alpha(tokens, topic_count)
        self.estimates_beta = config.beta is None and len(tokens.vocabulary) > 1
        self.max_beta = compute_max_beta(tokens, topic_count)
        self.alpha_source: PriorSource = "default" if config.alpha is None else "given"
        self.beta_source: PriorSource = "default" if config.beta is None else "given"

    @property
    @abstractmethod
    def sweeps(self) -> int:
        """The number of complete passes over the corpus."""

    @abstractmethod
    def iterate_fit(self) -> Steps[None]:
        """Run the whole fit in short steps."""

    @abstractmethod
    def build_result(self) -> Fit:
        """Return the current estimates. It can be called between any two steps."""
