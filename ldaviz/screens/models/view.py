"""The view parameters of the model pages."""

from dataclasses import dataclass

from ldaviz.formats.write.writers import FORMATS
from ldaviz.scenes.codecs import BOOLEAN, make_choice_codec
from ldaviz.scenes.link import SCENE_CODEC
from ldaviz.scenes.parameters import parameter
from ldaviz.scenes.scene import Scene
from ldaviz.screens.shared.views import DocumentsView

TABS = frozendict(
    picture="Overview", drawn="Frequencies", explore="Explore", edit="Edit", export="Download"
)


@dataclass(frozen=True)
class ModelView(DocumentsView):
    tab: str = parameter("picture", make_choice_codec(TABS))
    show_topics: bool = parameter(True, BOOLEAN, "show each token's topic", key="marks")
    group_by_topic: bool = parameter(False, BOOLEAN, "sort tokens by topic", key="grouped")
    show_all_tokens: bool = parameter(False, BOOLEAN, "do not truncate documents", key="whole")
    pin: Scene | None = parameter(None, SCENE_CODEC, "a second scene to compare with")
    export_format: str = parameter(
        "text", make_choice_codec(FORMATS), "the format of downloaded documents", key="format"
    )
