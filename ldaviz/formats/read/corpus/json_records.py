"""JSON and JSON Lines as flat records."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus.raw_corpus import Record
from ldaviz.formats.read.sources import SourceFile, check_limit
from ldaviz.formats.read.tables.column_names import PROSE_NAMES, TEXT_NAMES, normalize_name
from ldaviz.formats.read.tables.table import MAX_METADATA_COLUMNS

MAX_VALUES = 6_000_000
MAX_DEPTH = 20
MAX_FIELD_NAME_LENGTH = 500

# Numbers stay as written, so that a long identifier keeps its digits.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_NON_WHITESPACE = re.compile(r"[^\s\ufeff]")
# An object with one of these is a document, whatever arrays it holds.
_DOCUMENT_FIELDS = TEXT_NAMES | {"abstract"}
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep, which is the limit"


def parse_json(file: SourceFile) -> Iterator[Record]:
    """Yield a record for each document. Nested fields get dotted names: user.name."""
    # An upper bound, checked before the decoder builds an object for each.
    value_count = sum(map(file.utf8.count, [b"{", b"[", b","]))
    check_limit(value_count, MAX_VALUES, "JSON values (counted as brackets and commas)")
    try:
        for item in _iter_items(file.read_text()):
            record: Record = {}
            _flatten_fields(item, record, "", 1)
            yield record
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno:,} is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None


def _iter_items(text: str) -> Iterator[dict[str, Any]]:
    """Decode consecutive JSON values, so that JSON Lines needs no parser of its own."""
    end = 0
    while start := _NON_WHITESPACE.search(text, end):
        is_first = end == 0
        value, end = _DECODER.raw_decode(text, start.start())
        if is_first and not _NON_WHITESPACE.search(text, end):
            yield from _find_items(value)
        else:
            yield from map(_to_object, _to_list(value))


def _find_items(value: Any) -> Iterable[dict[str, Any]]:
    """Return the objects that stand for documents in the only value of a file."""
    if not isinstance(value, dict) or not value or _has_text_field(value):
        return map(_to_object, _to_list(value))
    if (rows := _parse_data_frame(value)) is not None:
        return rows
    # In an envelope such as {"data": [...]}, one array holds most of the words.
    array = max(_iter_arrays(value, MAX_DEPTH), key=_count_spaces, default=[])
    if 2 * _count_spaces(array) > _count_spaces(value):
        return map(_to_object, array)
    # {id: object} or {id: text}
    if all(isinstance(v, dict) or (isinstance(v, str) and " " in v) for v in value.values()):
        return ({"id": key} | _to_object(item) for key, item in value.items())
    return [value]


def _parse_data_frame(value: dict[str, Any]) -> Iterable[dict[str, Any]] | None:
    """Return the rows of pandas' "split", "list" or "columns" orientation, or None."""
    if isinstance(value.get("columns"), list) and "data" in value:
        names = list(map(str, value["columns"]))
        return (dict(zip(names, _to_list(row), strict=False)) for row in _to_list(value["data"]))
    first, *others = columns = list(value.values())
    if others and all(isinstance(cells, list) and len(cells) == len(first) for cells in columns):
        return (dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True))
    if all(isinstance(cells, dict) and cells.keys() == first.keys() for cells in columns):
        has_prose_column = not PROSE_NAMES.isdisjoint(map(normalize_name, value))
        if has_prose_column or all(map(str.isdecimal, first)):
            return ({name: cells[key] for name, cells in value.items()} for key in first)
    return None


def _iter_arrays(value: dict[str, Any], max_depth: int) -> Iterator[list[Any]]:
    for field in value.values():
        if isinstance(field, list):
            yield field
        elif isinstance(field, dict) and max_depth:
            yield from _iter_arrays(field, max_depth - 1)


def _count_spaces(value: Any) -> int:
    return json.dumps(value, separators=(",", ":")).count(" ")


def _has_text_field(value: dict[str, Any]) -> bool:
    names = (normalize_name(name) for name, field in value.items() if isinstance(field, str))
    return not _DOCUMENT_FIELDS.isdisjoint(names)


def _to_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"text": value}


def _to_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _flatten_fields(fields: dict[str, Any], record: Record, prefix: str, depth: int) -> None:
    check_limit(len(record) + len(fields), MAX_METADATA_COLUMNS, "distinct fields")
    for name, value in fields.items():
        if isinstance(value, str):
            record[prefix + name] = value.strip()
        elif isinstance(value, dict):
            check_limit(len(prefix + name), MAX_FIELD_NAME_LENGTH, "characters in a field name")
            if depth == MAX_DEPTH:
                raise InputError(_TOO_DEEP)
            _flatten_fields(value, record, f"{prefix}{name}.", depth + 1)
        else:
            record[prefix + name] = _format_value(value, depth)


def _format_value(value: Any, depth: int) -> str:
    """Join the scalars in `value` with semicolons."""
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return "; ".join(filter(None, (_format_value(item, depth + 1) for item in items)))
    return "" if value is None else str(value)
