"""The link parameters of the Recover screen."""

from dataclasses import dataclass

from ldaviz.scenes.codecs import BOOLEAN, PRIOR, make_choice_codec, make_integer_codec
from ldaviz.scenes.parameters import parameter
from ldaviz.scenes.scene import MAX_K
from ldaviz.scenes.slider_values import PRIOR_VALUES
from ldaviz.screens.shared.views import METHOD_CODEC, DocumentsView

LENSES = {
    "truth": "Topics",
    "token": "One token",
    "convergence": "Convergence",
    "chains": "Two runs",
    "theta": "Uncertainty",
}
MAX_SWEEPS = 3000
MAX_CHAIN_COUNT = 4
OBSERVED_COUNTS = (*range(20), *range(20, 50, 2), *range(50, 201, 10))
_FIT_INPUTS = ("scene", "method", "guess", "fit_k", "fit_alpha", "fit_beta")


@dataclass(frozen=True)
class RecoverView(DocumentsView):
    lens: str = parameter("truth", make_choice_codec(LENSES))
    method: str = parameter("gibbs", METHOD_CODEC)
    sweep: int = parameter(
        0, make_integer_codec(0, MAX_SWEEPS), "sweeps or iterations", resets_with=_FIT_INPUTS
    )
    chain_count: int = parameter(
        MAX_CHAIN_COUNT,
        make_integer_codec(1, MAX_CHAIN_COUNT),
        "chains that R-hat compares",
        key="chains",
        resets_with=(*_FIT_INPUTS, "lens", "sweep"),
    )
    token: int = parameter(1, make_integer_codec(1, 1000), "the selected token of the document")
    is_resampled: bool = parameter(
        False,
        BOOLEAN,
        "whether the selected token has its new topic",
        key="redrawn",
        resets_with=(*_FIT_INPUTS, "sweep", "doc", "token"),
    )
    observed_count: int = parameter(
        10,
        make_integer_codec(0, OBSERVED_COUNTS[-1]),
        "tokens observed",
        "N",
        OBSERVED_COUNTS,
        key="observed",
    )
    uses_anchors: bool = parameter(
        False, BOOLEAN, "run B is initialized from anchor words", key="good_start"
    )
    overrides_model: bool = parameter(
        False, BOOLEAN, "fit with fit_k, fit_alpha and fit_beta", key="guess"
    )
    fit_k: int = parameter(
        2, make_integer_codec(1, MAX_K), "topics assumed", "Fit K", range(1, MAX_K + 1)
    )
    fit_alpha: float = parameter(0.5, PRIOR, "assumed", "Fit α", PRIOR_VALUES)
    fit_beta: float = parameter(0.5, PRIOR, "assumed", "Fit β", PRIOR_VALUES)
