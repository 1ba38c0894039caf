"""E-mail messages, alone or in a mailbox, as records of their body and main headers."""

import re
from collections.abc import Iterator
from email.errors import MessageError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Policy, compat32
from itertools import count

from ldaviz.errors import InputError
from ldaviz.formats.read.corpus.raw_corpus import Record
from ldaviz.formats.read.sources import SourceFile, check_limit, validate_encoding

MAX_PARTS = 200_000
_PARTS_UNIT = "messages and message parts in one file"
_MAX_HEADER_LENGTH = 5000  # longer headers are truncated

_HEADERS = ("from", "to", "cc", "date", "subject")
# Quoted-printable allows padding after a soft line break, which Python's decoder does not.
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]++\n")
# A line of the body may also begin with “From ”, but no header follows it.
_MAILBOX_SEPARATOR = re.compile(rb"\n(?=From \S(?>[^\n]*?\d:\d\d)[^\n]*+\n[\w-]+:)")


def parse_emails(file: SourceFile) -> Iterator[Record]:
    has_utf16_mark = file.data.startswith((b"\xff\xfe", b"\xfe\xff"))
    data = file.utf8 if has_utf16_mark else file.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    data = _PADDED_SOFT_BREAK.sub(b"=\n", data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    is_mailbox = data.startswith(b"From ")
    messages = _MAILBOX_SEPARATOR.split(data, MAX_PARTS) if is_mailbox else [data]
    check_limit(len(messages), MAX_PARTS, _PARTS_UNIT)
    part_numbers = count(1)

    def create_part(policy: Policy[Message]) -> Message:
        check_limit(next(part_numbers), MAX_PARTS, _PARTS_UNIT)
        return Message(policy)

    parser = BytesParser(policy=compat32.clone(message_factory=create_part))
    for message_data in messages:
        try:
            message = parser.parsebytes(message_data)
            headers = {name: _decode_header(message, name, file) for name in _HEADERS}
            yield {"body": _decode_body(message, file)} | {n: v for n, v in headers.items() if v}
        except MessageError, RecursionError:
            raise InputError("An e-mail has a damaged header or too many nested parts") from None


def _decode_body(message: Message, file: SourceFile) -> str:
    """Return the first plain-text part that is not an attachment, or else the first HTML part."""
    parts = [part for part in message.walk() if part.get_content_disposition() != "attachment"]
    for content_type in ("text/plain", "text/html"):
        for part in parts:
            payload = (
                part.get_payload(decode=True) if part.get_content_type() == content_type else b""
            )
            if isinstance(payload, bytes) and payload.strip():
                text = _decode_bytes(payload, part.get_content_charset(), file)
                return text.replace("\r\n", "\n").strip()
    return ""


def _decode_header(message: Message, name: str, file: SourceFile) -> str:
    value = message.get(name, "")
    chunks = decode_header(value[:_MAX_HEADER_LENGTH] if isinstance(value, str) else value)
    text = "".join(
        chunk if isinstance(chunk, str) else _decode_bytes(chunk, charset, file)
        for chunk, charset in chunks
    )
    return " ".join(text.split())


def _decode_bytes(data: bytes, charset: str | None, file: SourceFile) -> str:
    """Decode with the declared charset, or with the file's encoding if that one fails."""
    try:
        validate_encoding(charset)
        return data.decode(charset or "utf-8")
    except InputError, UnicodeDecodeError:
        encoding = SourceFile("", data, file.declared_encoding).encoding
        return data.decode(encoding or "utf-8", "replace")
