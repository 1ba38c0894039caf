"""The view parameters of the Why LDA? page."""

from dataclasses import dataclass

from ldaviz.scenes.codecs import BOOLEAN, make_choice_codec, make_integer_codec
from ldaviz.scenes.parameters import parameter
from ldaviz.screens.shared.views import DocumentsView

TABS = frozendict(ways="Three models", order="Word order")
MAX_OBSERVED_TOKENS = 20


@dataclass(frozen=True)
class WhyLdaView(DocumentsView):
    tab: str = parameter("ways", make_choice_codec(TABS), key="why")
    token_count: int = parameter(
        3, make_integer_codec(0, MAX_OBSERVED_TOKENS), "the number of observed tokens", key="read"
    )
    is_reversed: bool = parameter(False, BOOLEAN, "reverse the observed tokens", key="backwards")
