"""Vectorized UTF-8 encoding of words and integers.

A column is an array of byte strings padded to one width. Columns are interleaved, and the
padding is then deleted in one pass.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ldaviz.model.arrays import Ints

type Column = NDArray[np.bytes_]

# UTF-8 never uses these two bytes.
PADDING = b"\xff"
_LONG_WORD = b"\xfe"
_MAX_INLINE_BYTES = 24


def join_columns(*columns: Column | bytes) -> bytes:
    """Concatenate `columns` row by row. A `bytes` value repeats in every row."""
    arrays = np.broadcast_arrays(*columns)
    rows = np.empty(len(arrays[0]), [(str(i), array.dtype) for i, array in enumerate(arrays)])
    for i, array in enumerate(arrays):
        rows[str(i)] = array
    return rows.tobytes().translate(None, PADDING)


def encode_integers(values: Ints, zero: bytes = b"0") -> Column:
    """Encode non-negative integers in decimal. `zero` is the one byte written for 0."""
    low, high = int(values.min()), int(values.max())
    if high - low < len(values) // 2:  # many repeats: encode each value once
        return encode_integers(np.arange(low, high + 1), zero).take(values - low)
    width = len(str(high))
    digits = np.empty((len(values), width), np.uint8)
    quotients = values
    for digit_index in reversed(range(width)):
        digits[:, digit_index] = np.where(quotients, quotients % 10 + ord("0"), ord(PADDING))
        quotients = quotients // 10
    digits[values == 0, -1] = ord(zero)
    return digits.view(f"S{width}").ravel()


def encode_texts(texts: Sequence[str]) -> Column:
    """Encode `texts`, padded to the width of the longest."""
    encoded = [text.encode() for text in texts]
    width = max(1, *map(len, encoded))
    return np.array([text.ljust(width, PADDING) for text in encoded])


class WordEncoder:
    """Encodes texts by id; the id -1 encodes as nothing.

    Long texts are spliced in afterwards, so that one of them does not widen every row.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        sizes = np.fromiter((len(text.encode()) for text in texts), np.int64)
        self.is_long = np.append(sizes > _MAX_INLINE_BYTES, False)
        width = int(sizes[sizes <= _MAX_INLINE_BYTES].max(initial=1))
        inline_texts = (
            _LONG_WORD if len(text) > _MAX_INLINE_BYTES else text for text in map(str.encode, texts)
        )
        self.column = np.full(len(texts) + 1, PADDING * width)
        self.column[:-1] = np.fromiter(
            (text.ljust(width, PADDING) for text in inline_texts), f"S{width}"
        )

    def join_rows(
        self, prefix: Iterable[Column | bytes], ids: Ints, suffix: Column | bytes
    ) -> bytes:
        text = join_columns(*prefix, self.column.take(ids), suffix)
        if _LONG_WORD not in text:
            return text
        long_words = map(self.texts.__getitem__, ids[self.is_long.take(ids)].tolist())
        template = text.replace(b"%", b"%%").replace(_LONG_WORD, b"%b")
        return template % tuple(map(str.encode, long_words))
