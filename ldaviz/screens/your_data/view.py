"""The link parameters of Your data: the upload, how it is read and fitted, and what is open."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from ldaviz.analysis.topic_labels import (
    MAX_DROPPED_WORDS,
    MAX_NAME_LENGTH,
    MAX_TOPIC_NUMBER,
    TopicLabels,
)
from ldaviz.model.exploring.numbering import MAX_SIGNATURE_LENGTH
from ldaviz.scenes.codecs import (
    BOOLEAN,
    NAME,
    Codec,
    make_choice_codec,
    make_float_codec,
    make_integer_codec,
    make_list_codec,
    make_text_codec,
)
from ldaviz.scenes.parameters import parameter
from ldaviz.scenes.scene import MAX_LINK_SEED, MAX_UPLOADED_TOPICS
from ldaviz.screens.shared.views import METHOD_CODEC, METHOD_LABELS, DocumentsView

SOURCES = {"plain": "Plain text", "labelled": "Labelled tokens"}
TABS = {
    "topics": "Topics",
    "documents": "Documents",
    "compare": "Compare",
    "how-many": "Choose K",
    "look-alikes": "Simulate",
    "reading": "Preprocessing",
}
READ_KEYS = (
    *("sheet", "header", "column", "unit", "encoding", "language"),
    *("keep_all", "phrases", "stem", "min_doc_count"),
)
FIT_KEYS = ("topics", "drop", "seed", "method")
MIN_STRENGTH = 1e-8
NO_CLUSTERS = "none"  # a value of `cluster=`
MAX_NEW_TEXT_LENGTH = 10_000


def _make_texts_codec(max_length: int, max_count: int, expectation: str) -> Codec[tuple[str, ...]]:
    """Return a codec for comma-separated texts, in which | stands for a comma."""
    item = Codec(
        "",
        lambda text: make_text_codec(max_length).parse(text).replace("|", ","),
        lambda text: text.replace(",", "|"),
    )
    return make_list_codec(item, ",", max_count, f"{expectation}, with commas between")


_K_VALUES = (*range(1, 31), *range(35, MAX_UPLOADED_TOPICS + 1, 5))
_RELEVANCE_VALUES = tuple(step / 20 for step in range(21))
_MANTISSAS = (1, 1.5, 2, 3, 5, 7)
_STRENGTH_VALUES = (*(float(f"{m}e{exponent}") for exponent in range(-8, 0) for m in _MANTISSAS), 1)
_LABEL = make_text_codec(2000)
_OPTIONAL_COUNT = Codec(
    "an integer from 0 to 10,000,000",
    lambda text: text and str(make_integer_codec(0, 10**7).parse(text)),
)
_WORDS = _make_texts_codec(200, MAX_DROPPED_WORDS, f"up to {MAX_DROPPED_WORDS:,} words")
_NAMES = _make_texts_codec(
    MAX_NAME_LENGTH, MAX_TOPIC_NUMBER, f"names of at most {MAX_NAME_LENGTH} characters"
)
_SIGNATURES = make_list_codec(
    make_text_codec(MAX_SIGNATURE_LENGTH), ".", MAX_TOPIC_NUMBER, "as this page wrote it"
)


@dataclass(frozen=True)
class YourDataView(DocumentsView):
    is_preset_independent = True

    source: str = parameter("plain", make_choice_codec(SOURCES))
    text_file: str = parameter("", NAME, "the key of the uploaded text")
    labelled_file: str = parameter("", NAME, "the key of the uploaded labelled tokens")
    labelled_sheet: str = parameter("", _LABEL, "the sheet of the labelled tokens")
    strength: float = parameter(
        1, make_float_codec(MIN_STRENGTH, 1), "scales α", "Strength", _STRENGTH_VALUES
    )

    # The arguments of `read_corpus`, which detects those that are empty.
    sheet: str = parameter("", _LABEL)
    header: str = parameter("", _OPTIONAL_COUNT, resets_with=("sheet", "unit"))
    column: str = parameter("", _LABEL, resets_with=("sheet", "header", "unit", "encoding"))
    unit: str = parameter("", NAME, resets_with=("sheet",))
    encoding: str = parameter("", NAME)
    language: str = parameter("", NAME)
    keep_all: bool = parameter(False, BOOLEAN, "keep stop words and rare words")
    phrases: bool = parameter(False, BOOLEAN, "join frequent word pairs")
    stem: bool = parameter(False, BOOLEAN, "merge words with the same stem")
    min_doc_count: str = parameter("", _OPTIONAL_COUNT, resets_with=("keep_all",))

    topic_count: int = parameter(
        8, make_integer_codec(1, MAX_UPLOADED_TOPICS), "topics", "K", _K_VALUES, key="topics"
    )
    method: str = parameter("gibbs", METHOD_CODEC)
    dropped_words: tuple[str, ...] = parameter((), _WORDS, key="drop")
    names: tuple[str, ...] = parameter((), _NAMES, "topic names, by topic id")
    signatures: tuple[str, ...] = parameter((), _SIGNATURES, "by topic id", key="known")
    stability: bool = parameter(
        False, BOOLEAN, "measure it on a large corpus too", resets_with=(*READ_KEYS, *FIT_KEYS)
    )
    # Other pages change `seed` and `method`, so the links to them carry these copies.
    fit_seed: int = parameter(-1, make_integer_codec(-1, MAX_LINK_SEED))
    fit_method: str = parameter("", make_choice_codec(("", *METHOD_LABELS)))

    tab: str = parameter("topics", make_choice_codec(TABS), key="part")
    open_topic: int = parameter(0, make_integer_codec(0, MAX_TOPIC_NUMBER), "from 1", key="open")
    relevance: float = parameter(
        1, make_float_codec(0, 1), "relevance: lower for distinctive words", "λ", _RELEVANCE_VALUES
    )
    search: str = parameter("", make_text_codec(200), "a word or a substring")
    new_text: str = parameter("", make_text_codec(MAX_NEW_TEXT_LENGTH), "a document to classify")
    rank: int = parameter(
        1, make_integer_codec(1, 10**7), "in a ranked list", resets_with=("part", "open", "search")
    )
    chunk: int = parameter(
        1,
        make_integer_codec(1, 10**5),
        "of a long document",
        key="piece",
        resets_with=("doc", "search", "rank"),
    )
    by: str = parameter("", _LABEL, "the column to compare by")
    cluster: str = parameter("", _LABEL, "the column to cluster by", resets_with=("by",))

    def apply_overrides(self, params: Mapping[str, str]) -> tuple[Self, list[str]]:
        """`strength` implies `source=labelled`, and `fit_method` replaces `method`."""
        if "strength" in params:
            params = {"source": "labelled", **params}
        if params.get("fit_method"):
            params = {**params, "method": params["fit_method"], "fit_method": ""}
        view, errors = super().apply_overrides(params)
        return view if view.is_labelled else replace(view, strength=1), errors

    @property
    def is_labelled(self) -> bool:
        return self.source == "labelled"

    @property
    def upload_key(self) -> str:
        """The key of the visible upload, or "" for the example."""
        return self.labelled_file if self.is_labelled else self.text_file

    @property
    def labels(self) -> TopicLabels:
        return TopicLabels(self.names, self.signatures)

    def with_labels(self, labels: TopicLabels) -> Self:
        return replace(self, names=labels.names, signatures=labels.signatures)

    @property
    def shows_new_text(self) -> bool:
        return self.tab == "documents" and bool(self.new_text) and not (self.doc or self.search)
