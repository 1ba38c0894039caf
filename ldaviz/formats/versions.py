"""The version check of stored files."""

from collections.abc import Mapping

from ldaviz.errors import InputError
from ldaviz.model import validation


def check_version(content: Mapping[str, object], max_version: int, message_template: str) -> None:
    """Raise `InputError` for a version above `max_version`, formatted by `message_template`."""
    version = validation.validate_integer("version", content.get("version"), 1, 10**9)
    if version > max_version:
        description = message_template.format(version)
        raise InputError(
            f"{description}, and this ldaviz reads up to version {max_version}; upgrade ldaviz"
        )
