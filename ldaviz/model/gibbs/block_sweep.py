"""The compiled loop of the parallel Gibbs sampler, which resamples one block of tokens."""

import numpy as np

from ldaviz.model.arrays import Floats32, Ints
from ldaviz.model.gibbs.simd import (
    LANE_COUNT,
    compute_prefix_sum,
    count_lanes_below,
    create_one_hot,
    get_last_lane,
    load_vector,
    store_vector,
)
from ldaviz.model.inference.jit import compile_kernel, draw_uniform, float32, uint64


@compile_kernel
def resample_block(
    doc_ids: Ints,  # this and the next two have one element per token of the block
    words: Ints,
    topics: Ints,
    batch_size: int,
    # Each of the following tables must be readable for LANE_COUNT elements past its end.
    doc_topic: Ints,  # (D, K)
    word_topic: Ints,  # (V, K)
    topic_sizes: Ints,  # (K,), this block's private copy
    alpha: Floats32,  # (K,)
    beta: Floats32,  # (V, K) or (1, K)
    beta_sums: Floats32,  # (K,), followed by infinities, which give lanes past K a weight of 0
    key: uint64,
    position: int,  # in the random stream
) -> None:
    """Draw the topics of a batch of tokens, then update the counts, for each batch in turn.

    The draws of a batch do not depend on one another, so the processor overlaps them.
    """
    topic_count, lane_count = uint64(len(alpha)), uint64(LANE_COUNT)
    chunk_count = (len(alpha) + LANE_COUNT - 1) // LANE_COUNT
    cumulative = np.empty(chunk_count * LANE_COUNT, np.float32)
    new_topics = np.empty(batch_size, np.int32)
    # The inverse CDF orders topics by lane, then by chunk. Padding repeats the preceding topic.
    topic_by_rank = np.zeros(chunk_count * LANE_COUNT + 1, np.int32)
    for rank in range(1, len(topic_by_rank)):
        topic = rank // chunk_count + rank % chunk_count * LANE_COUNT
        is_padding = topic >= len(alpha) or rank == len(cumulative)
        topic_by_rank[rank] = topic_by_rank[rank - 1] if is_padding else topic

    for batch_start in range(0, len(words), batch_size):
        start, stop = uint64(batch_start), uint64(min(batch_start + batch_size, len(words)))
        for index in range(start, stop):
            word, old = uint64(words[index]), uint64(topics[index])
            doc_row, word_row = uint64(doc_ids[index]) * topic_count, word * topic_count
            beta_row = min(word, uint64(len(beta) - 1)) * topic_count
            # `while` loops, since LLVM would unroll these few iterations of a `for` loop.
            lane_sums, k = create_one_hot(-1), uint64(0)
            while k < topic_count:
                excluded = create_one_hot(old - k)
                doc_term = load_vector(doc_topic, doc_row + k) - excluded + load_vector(alpha, k)
                word_counts = load_vector(word_topic, word_row + k) - excluded
                totals = load_vector(topic_sizes, k) - excluded + load_vector(beta_sums, k)
                word_term = (word_counts + load_vector(beta, beta_row + k)) / totals
                lane_sums = lane_sums + doc_term * word_term
                store_vector(cumulative, k, lane_sums)
                k += lane_count
            prefix_sums = compute_prefix_sum(lane_sums)
            threshold = float32(draw_uniform(key, uint64(position) + index)) * get_last_lane(
                prefix_sums
            )
            lane_starts, rank, k = prefix_sums - lane_sums, uint64(0), uint64(0)
            while k < topic_count:
                rank += count_lanes_below(lane_starts + load_vector(cumulative, k), threshold)
                k += lane_count
            new_topics[index - start] = topic_by_rank[rank]
        for index in range(start, stop):
            doc, word, old = uint64(doc_ids[index]), uint64(words[index]), uint64(topics[index])
            topics[index] = new = uint64(new_topics[index - start])
            doc_topic[doc, old] -= 1
            doc_topic[doc, new] += 1
            word_topic[word, old] -= 1
            word_topic[word, new] += 1
            topic_sizes[old] -= 1
            topic_sizes[new] += 1
