"""Encode texts by their whitespace-separated chunks, each distinct chunk once.

Arrow splits and deduplicates without the GIL, so a server keeps rendering while it reads uploads.
"""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from ldaviz.model.arrays import Ints
from ldaviz.model.tokens import compute_offsets

# A long text is split into blocks that end at whitespace, so that a limit can stop it early.
_BLOCK_LENGTH = 50_000
BLOCK = re.compile(rf".{{1,{_BLOCK_LENGTH}}}\S{{0,{_BLOCK_LENGTH}}}", re.DOTALL)
_BATCH_BYTES = 2**21
_ID_BYTES = 4


def encode_texts(
    texts: Iterable[str], encode_chunk: Callable[[str], bytes]
) -> Iterator[tuple[Ints, Ints]]:
    """Yield batches of word ids, each with the positions in it at which a text ends.

    Chunks end at ASCII whitespace. `encode_chunk` returns the word ids of one as packed int32.
    """
    blocks: list[bytes] = []
    block_ends: list[int] = []
    byte_count = 0
    for text in texts:
        for block in BLOCK.findall(text) if len(text) > _BLOCK_LENGTH else [text]:
            if byte_count >= _BATCH_BYTES:
                yield _encode_blocks(blocks, block_ends, encode_chunk)
                blocks, block_ends, byte_count = [], [], 0
            blocks.append(block.encode(errors="replace"))
            byte_count += len(block) + 1
        block_ends.append(len(blocks))
    yield _encode_blocks(blocks, block_ends, encode_chunk)


def _encode_blocks(
    blocks: list[bytes], block_ends: list[int], encode_chunk: Callable[[str], bytes]
) -> tuple[Ints, Ints]:
    chunks = pc.ascii_split_whitespace(pa.array(blocks, pa.string()))
    encoded = chunks.values.dictionary_encode()
    distinct_ids = list(map(encode_chunk, encoded.dictionary.to_numpy(zero_copy_only=False)))
    offsets = compute_offsets(np.fromiter(map(len, distinct_ids), int) // _ID_BYTES)
    table = pa.LargeListArray.from_arrays(offsets, np.frombuffer(b"".join(distinct_ids), np.int32))
    word_ids = table.take(encoded.indices)
    chunk_ends = chunks.offsets.to_numpy()[block_ends]
    return word_ids.values.to_numpy(), word_ids.offsets.to_numpy()[chunk_ends]
