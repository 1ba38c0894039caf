"""Parallel sweeps over blocks of documents and words (Yan, Xu and Qi 2009).

Documents and words are each split into P partitions, which gives P × P blocks of tokens. A sweep
has P stages, and the P blocks of a stage share no document and no word, so threads resample them
without locks. Each block sees the other blocks' changes to the topic sizes n_k only at the end of
the stage. P depends on the corpus alone, so the result does not depend on the number of threads.
"""

import math
from functools import cached_property
from itertools import batched, pairwise, starmap
from typing import NamedTuple, override

import numpy as np
from numpy.typing import NDArray

from ldaviz.model.arrays import Floats32, Ints
from ldaviz.model.gibbs.adaptive import AdaptiveChain
from ldaviz.model.inference.threads import map_in_parallel
from ldaviz.model.inference.validation import MAX_SWEEPS
from ldaviz.model.jobs import Steps, run_steps
from ldaviz.model.tokens import compute_offsets
from ldaviz.model.validation import validate_integer
lazy from ldaviz.model.gibbs.block_sweep import resample_block
lazy from ldaviz.model.gibbs.simd import LANE_COUNT

_MIN_BLOCK_SIZE = 2**13  # tokens, on average; a smaller block does not repay waking a thread
MIN_PARALLEL_TOKENS = 2 * 2 * _MIN_BLOCK_SIZE
_MAX_PARTITIONS = 16
_RANGES_PER_PARTITION = 32
_BATCH_SIZE = 16  # tokens, from distant documents, that are drawn before the counts are updated


class Schedule(NamedTuple):
    """The tokens in the order of a parallel sweep, in which each block is contiguous."""

    token_ids: Ints  # (N,), indices into the corpus
    doc_ids: Ints  # (N,)
    words: Ints  # (N,)
    stages: list[list[slice]]  # P lists of P blocks, the largest block first


class ParallelChain(AdaptiveChain):
    """A chain whose whole sweeps use all cores. A sweep begun by `redraw` stays sequential."""

    @override
    def _set_state(self, topics: Ints, update_count: int) -> None:
        super()._set_state(topics, update_count)
        self._pad_count_tables()
        self._scheduled_topics: Ints | None = None  # if set, it is newer than `_topics`
        self._next_stage = 0

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._pad_count_tables()  # pickle and deepcopy drop the padding

    def _pad_count_tables(self) -> None:
        self._doc_topic = _copy_with_padding(self._doc_topic, np.int32)
        self._word_topic = _copy_with_padding(self._word_topic, np.int32)

    @override
    def _get_topics(self) -> Ints:
        if self._scheduled_topics is not None:
            self._topics[self._schedule.token_ids] = self._scheduled_topics
            self._scheduled_topics = None
        return self._topics

    @cached_property
    def _schedule(self) -> Schedule:
        return build_schedule(self.words, self.lengths)

    @override
    def sweep(self, n: int = 1) -> None:
        for _ in range(validate_integer("n", n, 0, MAX_SWEEPS)):
            run_steps(self.iterate_sweep())

    @override
    def iterate_sweep(self) -> Steps[None]:
        if self._update_count[0] % len(self.words):
            yield from super().iterate_sweep()
            return
        self._weights = None
        priors = (
            _copy_with_padding(self._alpha, np.float32),
            _copy_with_padding(self._beta, np.float32),
            _copy_with_padding(self._beta_sums, np.float32, np.inf),
        )
        for blocks in self._schedule.stages[self._next_stage :]:
            yield
            self._resample_stage(blocks, *priors)
            self._next_stage += 1
        self._next_stage = 0
        self._update_count += len(self.words)

    def _resample_stage(self, blocks: list[slice], *priors: Floats32) -> None:
        schedule, topic_count, (alpha, beta, beta_sums) = self._schedule, len(self._alpha), priors
        if self._scheduled_topics is None:
            self._scheduled_topics = self._topics[schedule.token_ids].astype(np.int16)
        topics, position = self._scheduled_topics, len(self.words) + int(self._update_count[0])
        # Each block's copy of n_k. The padding also keeps them on different cache lines.
        topic_sizes = np.zeros((len(blocks), topic_count + 2 * LANE_COUNT), np.int32)
        topic_sizes[:, :topic_count] = self._topic_sizes

        def run_block(index: int) -> None:
            block = blocks[index]
            resample_block(
                schedule.doc_ids[block],
                schedule.words[block],
                topics[block],
                _BATCH_SIZE,
                self._doc_topic,
                self._word_topic,
                topic_sizes[index, :topic_count],
                alpha,
                beta,
                beta_sums,
                self._key[0],
                position + block.start,
            )

        try:
            map_in_parallel(run_block, range(len(blocks)))
        finally:  # after Ctrl+C too, so that the counts stay consistent
            self._topic_sizes += (topic_sizes[:, :topic_count] - self._topic_sizes).sum(axis=0)


def build_schedule(words: Ints, lengths: Ints) -> Schedule:
    max_count = math.isqrt(len(words) // _MIN_BLOCK_SIZE)
    count = min(1 << max(max_count.bit_length() - 1, 1), _MAX_PARTITIONS)  # P, a power of two
    doc_partitions = _assign_partitions(lengths, count).repeat(lengths)
    stage_ids = doc_partitions ^ _assign_partitions(np.bincount(words), count)[words]
    block_ids = stage_ids * np.uint8(count) + doc_partitions
    token_ids = np.argsort(block_ids, kind="stable").astype(np.int32)
    offsets = compute_offsets(np.bincount(block_ids, minlength=count * count)).tolist()
    blocks = list(starmap(slice, pairwise(offsets)))
    for block in blocks:
        token_ids[block] = _interleave_tokens(token_ids[block])
    stages = [
        sorted(stage, key=lambda block: block.stop - block.start, reverse=True)
        for stage in batched(blocks, count, strict=True)
    ]
    doc_ids = np.arange(len(lengths), dtype=np.int32).repeat(lengths)
    return Schedule(token_ids, doc_ids[token_ids], words[token_ids], stages)


def _assign_partitions(token_counts: Ints, partition_count: int) -> NDArray[np.uint8]:
    """Assign ranges of consecutive ids, of about equal token count, to partitions in rotation.

    Consecutive ids keep the rows that different threads write on different cache lines.
    """
    offsets = compute_offsets(token_counts)
    range_ids = offsets[:-1] * (partition_count * _RANGES_PER_PARTITION) // offsets[-1]
    return np.asarray(range_ids % partition_count, np.uint8)


def _interleave_tokens(token_ids: Ints) -> Ints:
    """Reorder a block so that each batch takes one token from each of `_BATCH_SIZE` segments."""
    batch_count = -(-len(token_ids) // _BATCH_SIZE)
    order = np.arange(batch_count * _BATCH_SIZE).reshape(_BATCH_SIZE, batch_count).T.ravel()
    return token_ids[order[order < len(token_ids)]]


def _copy_with_padding[Scalar: np.number](
    array: NDArray[np.number], dtype: type[Scalar], fill: float = 0
) -> NDArray[Scalar]:
    """Return a copy of `array` in a buffer with `LANE_COUNT` more elements, for vector loads."""
    buffer = np.full(array.size + LANE_COUNT, fill, dtype)
    buffer[: array.size] = array.ravel()
    return buffer[: array.size].reshape(array.shape)
