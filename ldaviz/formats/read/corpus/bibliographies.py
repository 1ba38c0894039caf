"""Bibliographic records in the tagged formats of RIS, PubMed and Web of Science."""

import re
from collections.abc import Iterator
from itertools import chain

from rispy import RisParser, WokParser  # type: ignore[import-untyped]

from ldaviz.formats.read.corpus.raw_corpus import Record
from ldaviz.formats.read.sources import SourceFile

TEXT_FIELD = "title and abstract"

_YEAR = re.compile(r"\b\d{4}")
# A tag whose spaces or hyphen a browser or a word processor has altered.
_IRREGULAR_TAG = re.compile(r"\n(?![A-Z0-9 ]{4}- )([A-Z][A-Z0-9]{1,3})[ \xa0]{0,3}[-–—][ \xa0]")
# These get the same names in every format, so that exports from several indexes can be mixed.
_COMMON_FIELDS = {"TI": "title", "AB": "abstract", "AU": "authors", "PY": "year"}
_RIS_FIELDS = {"T1": "title", "N2": "abstract", "A1": "authors", "Y1": "date", "JO": "journal"}
_PUBMED_FIELDS = {
    "PMID": "pubmed_id",
    "DP": "date",
    "JT": "journal",
    "LA": "language",
    "PT": "publication_types",
    "MH": "mesh_terms",
    "OT": "keywords",
    "PL": "country",
}
_PUBMED_LIST_TAGS = ["AU", "LA", "PT", "MH", "OT"]


class _PubMedParser(RisParser):  # type: ignore[misc]
    START_TAG = "PMID"
    END_TAG = "ER"
    DEFAULT_MAPPING = _PUBMED_FIELDS
    DEFAULT_LIST_TAGS = _PUBMED_LIST_TAGS

    def parse_line(self, line: str) -> tuple[str | None, str]:
        return (line[:4].rstrip(), line[6:].strip()) if line[4:5] == "-" else (None, line.strip())


def parse_ris(file: SourceFile) -> Iterator[Record]:
    return _parse_records(file, RisParser, _RIS_FIELDS, "TY  -")


def parse_pubmed(file: SourceFile) -> Iterator[Record]:
    return _parse_records(file, _PubMedParser, {}, "PMID-")


def parse_web_of_science(file: SourceFile) -> Iterator[Record]:
    return _parse_records(file, WokParser, {"SO": "journal"}, "PT ")


def _parse_records(
    file: SourceFile, parser_class: type[RisParser], renamed: dict[str, str], start_marker: str
) -> Iterator[Record]:
    """Parse each record by itself, because rispy drops or merges a record with no end tag."""
    field_names = parser_class.DEFAULT_MAPPING | _COMMON_FIELDS | renamed
    list_fields = {field_names[tag] for tag in parser_class.DEFAULT_LIST_TAGS}
    # With every tag a list tag, repeated tags and continuation lines are retained in linear time.
    parser = parser_class(
        mapping=field_names,
        list_tags=set(field_names),
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    # A byte-order mark precedes the first record of each file that was concatenated.
    text = "\n" + file.read_text().replace("\ufeff", "")
    if start_marker.endswith("-"):
        text = _IRREGULAR_TAG.sub(lambda match: f"\n{match[1]:4}- ", text)
    for block in text.split(f"\n{start_marker}")[1:]:
        lines = chain((start_marker + block).split("\n"), ["ER  - "])
        fields = parser.parse_lines(lines)[0]
        record = {
            name: _join_values(value, "; " if name in list_fields else " ")
            for name, value in fields.items()
        }
        year = _YEAR.search(f"{record.get('year', '')} {record.get('date', '')}")
        text_parts = filter(None, [record.get("title"), record.get("abstract")])
        yield {TEXT_FIELD: "\n\n".join(text_parts)} | record | {"year": year[0] if year else ""}


def _join_values(value: str | list[str], separator: str) -> str:
    """Join the lines of a field, once each: an export may repeat a field under two tags."""
    return value if isinstance(value, str) else separator.join(filter(None, dict.fromkeys(value)))
