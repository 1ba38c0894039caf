"""The lexical level of a lesson file: structural lines, code blocks and speaker's notes."""

import re
from collections.abc import Sequence

# Word processors replace a hyphen with a dash or a bullet, and their exports escape brackets.
HEADING = re.compile(r" {0,3}(?P<marks>##?)(?!#)(?P<text>\s.*|(?<=##).*|)")
ANSWER = re.compile(
    r"\s*+(?:(?:\\?[-*+–—•·\uf0b7]|\d+[.)])\s*\\?\[(?P<tick>\s?[xX]?\s?)\\?\](?!\()"
    r"|[-*•]?\s*(?P<box>[☐☑☒]))(?P<text>.*)"
)
QUOTATION = re.compile(r"\s*\\?> ?(?P<text>.*)")
RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")
LINK_START = re.compile(r"(?<![`\\])\[(?P<name>scene|then)\] ?\(", re.IGNORECASE)
LINK = re.compile(LINK_START.pattern + r"(?P<target>[^)]*)(?P<end>\)?)", re.IGNORECASE)
FENCE = re.compile(r" {0,3}(?P<marks>`{3,}+(?=[^`]*$)|~{3,}).*")

# A speaker's note is an HTML comment outside code. `note` also matches one that is not closed.
_CODE_OR_NOTE = re.compile(
    r"^ {0,3}(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+).*?(?:^ {0,3}(?P=fence)[`~]* *$|\Z)"
    r"|(?<!`)(?P<ticks>`++)[^\n]*?(?<!`)(?P=ticks)(?!`)"
    r"|\\[<`\\]"
    r"|(?P<note><!--.*?(?:(?P<end>-->)|\Z))",
    re.DOTALL | re.MULTILINE,
)
_NOTE_DELIMITER = "\ufdd0"  # a noncharacter
ENCODED_NOTE = re.compile(f"{_NOTE_DELIMITER}([0-9a-f]*){_NOTE_DELIMITER}")


def encode_notes(text: str) -> str:
    """Replace each note in `text` with one hexadecimal word, which has no lesson syntax."""

    def encode_note(match: re.Match[str]) -> str:
        if not match["end"]:
            return match[0]
        return f"{_NOTE_DELIMITER}{match[0].encode().hex()}{_NOTE_DELIMITER}"

    return _CODE_OR_NOTE.sub(encode_note, text.replace(_NOTE_DELIMITER, ""))


def decode_notes(text: str) -> str:
    """Invert `encode_notes`."""
    return ENCODED_NOTE.sub(lambda match: bytes.fromhex(match[1]).decode(), text)


def remove_notes(text: str) -> str:
    return ENCODED_NOTE.sub("", encode_notes(text))


def has_unclosed_note(text: str) -> bool:
    return any(match["note"] and not match["end"] for match in _CODE_OR_NOTE.finditer(text))


def find_code_lines(lines: Sequence[str]) -> tuple[set[int], int | None]:
    """Return the indices of the lines in closed code blocks, and that of an unclosed fence."""
    code_indices: set[int] = set()
    open_index, marks = None, ""
    for index, line in enumerate(lines):
        fence = FENCE.fullmatch(line)
        if fence and open_index is None:
            open_index, marks = index, fence["marks"]
        elif fence and open_index is not None and _is_closing_fence(line.strip(), marks):
            code_indices.update(range(open_index, index + 1))
            open_index = None
    return code_indices, open_index


def _is_closing_fence(line: str, opening_marks: str) -> bool:
    return line.startswith(opening_marks) and not line.strip(opening_marks[0])
