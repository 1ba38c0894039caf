"""Parameters: the fields of a scene or a view, from which links, sliders and flags derive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Self

from ldaviz.scenes.codecs import Codec

_MAX_QUOTE_LENGTH = 30


@dataclass(frozen=True)
class Parameter:
    codec: Codec[Any]
    description: str
    symbol: str
    slider_values: Sequence[float]
    flag: str
    resets_with: tuple[str, ...]
    field_name: str = field(default="", compare=False)  # set by `Record.get_parameters`


def parameter[Value](
    default: Value,
    codec: Codec[Value],
    description: str = "",
    symbol: str = "",
    slider_values: Sequence[float] = (),
    *,
    key: str = "",
    flag: str = "",
    resets_with: tuple[str, ...] = (),
) -> Value:
    """Declare a field of a `Record`.

    `key` is its name in a link, by default the field's name, and `flag` its option in
    `ldaviz generate`. It returns to `default` when a key in `resets_with` changes; there "scene"
    stands for every key of `Scene`.
    """
    definition = Parameter(codec, description, symbol, slider_values, flag, resets_with)
    return field(default=default, metadata={"parameter": definition, "key": key})


@dataclass(frozen=True)
class Record:
    """Values that a link can hold. Every method takes and returns link keys, not field names."""

    @classmethod
    @cache
    def get_parameters(cls) -> dict[str, Parameter]:
        parameters = {}
        for item in fields(cls):
            if item.metadata:
                key = item.metadata["key"] or item.name
                parameters[key] = replace(item.metadata["parameter"], field_name=item.name)
        return parameters

    def get_value(self, key: str) -> Any:
        return getattr(self, self.get_parameters()[key].field_name)

    def format_value(self, key: str) -> str:
        return self.get_parameters()[key].codec.format(self.get_value(key))

    def get_symbol(self, key: str) -> str:
        """Return the parameter's symbol, or `key` if it has none."""
        return self.get_parameters()[key].symbol or key

    def apply_overrides(self, params: Mapping[str, str]) -> tuple[Self, list[str]]:
        """Return a copy with the valid values of `params`, and a message for each invalid one."""
        values, errors = {}, []
        for key, definition in self.get_parameters().items():
            if key not in params:
                continue
            codec = definition.codec
            try:
                values[definition.field_name] = codec.parse(params[key])
            except ValueError:
                errors.append(f"{key} must be {codec.expectation}, not {quote_value(params[key])}")
        return replace(self, **values), errors

    def diff_from(self, base: Self) -> dict[str, str]:
        """Return the overrides that turn `base` into this record."""
        return {
            key: self.format_value(key)
            for key, definition in self.get_parameters().items()
            if getattr(self, definition.field_name) != getattr(base, definition.field_name)
        }


def quote_value(text: str) -> str:
    """Quote `text` for an error message, truncated to `_MAX_QUOTE_LENGTH` characters."""
    return f"“{text}”" if len(text) <= _MAX_QUOTE_LENGTH else f"“{text[:_MAX_QUOTE_LENGTH]}…”"
