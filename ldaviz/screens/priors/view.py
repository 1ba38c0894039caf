"""The view parameters of the Priors page."""

from dataclasses import dataclass

from ldaviz.markup import Content
from ldaviz.scenes.codecs import PRIOR, make_choice_codec, make_float_codec, make_integer_codec
from ldaviz.scenes.parameters import parameter
from ldaviz.scenes.slider_values import PRIOR_VALUES
from ldaviz.screens.shared.views import DocumentsView

TABS: frozendict[str, Content] = frozendict(
    alpha="α",
    beta=t"β",
    uneven="Asymmetric α",
    use="Sparsity",
    where="Word simplex",
    why="Conjugacy",
)
MAX_OBSERVED_TOKENS = 60


@dataclass(frozen=True)
class PriorsView(DocumentsView):
    question: str = parameter("alpha", make_choice_codec(TABS))
    animated_prior: float = parameter(
        0,
        make_float_codec(0, 100),
        "the value of α or β during its animation; 0 for none",
        key="swept",
        resets_with=("scene", "question"),
    )
    alpha1: float = parameter(6, PRIOR, "of topic 1", "α₁", PRIOR_VALUES)
    alpha2: float = parameter(3, PRIOR, "of topic 2", "α₂", PRIOR_VALUES)
    alpha3: float = parameter(1, PRIOR, "of topic 3", "α₃", PRIOR_VALUES)
    token_count: int = parameter(
        0, make_integer_codec(0, MAX_OBSERVED_TOKENS), "the number of observed tokens", key="seen"
    )
