"""Conventional column names, in the form that `normalize_name` returns."""

import re
from collections.abc import Iterable

TEXT_NAMES = {"text", "texts", "content", "body", "fulltext"}
# Names of any column that usually holds documents.
PROSE_NAMES = TEXT_NAMES | set(
    """abstract answer answers comment comments description feedback headline message paragraph
    response responses review reviews selftext sentence speech summary tweet""".split()
)
# Names that identify a header row.
HEADER_NAMES = PROSE_NAMES | set(
    """author category country date doc document documents email emoji id label name participant
    region respondent respondentid speaker student timestamp title user username""".split()
)
TOTAL_NAMES = {"total", "totals", "sum", "grandtotal"}

# In order of preference.
DOC_NAMES = ("doc", "document", "docid", "documentid", "docs", "documents")
WORD_NAMES = ("word", "token", "term", "emoji", "words", "tokens", "terms", "vocabulary")
TOPIC_NAMES = ("topic", "topicid", "topicname", "topics", "topicno", "topicnumber")

_NAME_SEPARATOR = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def normalize_name(name: str) -> str:
    """Remove case, spaces and punctuation: Doc_ID becomes docid."""
    return "".join(filter(str.isalnum, name[:100].casefold()))


def split_name(name: str) -> list[str]:
    """Return the lowercase words of a name such as reviewText or created_at."""
    return [word.casefold() for word in _NAME_SEPARATOR.split(name[:100]) if word]


def find_column(header: Iterable[str], preferred_names: Iterable[str]) -> int | None:
    """Return the index in `header` of the first of `preferred_names` that it contains."""
    names = list(map(normalize_name, header))
    return next((names.index(name) for name in preferred_names if name in names), None)
