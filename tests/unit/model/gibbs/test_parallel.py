"""The parallel sampler against the exact conditional and against the sequential sampler."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ldaviz import Chain, generate
from ldaviz.model.gibbs import good_start, held_out_score, parallel
from ldaviz.model.gibbs.parallel import ParallelChain, build_schedule
from ldaviz.model.tokens import compute_document_ids
from tests.support.statistics import MIN_P_VALUE, assert_mean


def assert_counts_match_assignments(chain):
    recounted = chain.at(chain.topics)
    for name in "doc_topic_counts", "topic_word_counts", "phi":  # φ depends on the topic sizes
        np.testing.assert_array_equal(getattr(chain, name), getattr(recounted, name))


@given(st.integers(0, 1000), st.integers(1, 200), st.sampled_from([1, 4, 50]))
def test_stages_cover_every_token_once_with_conflict_free_blocks(seed, doc_count, block_size):
    corpus = generate(doc_count, vocabulary=40, beta=0.1, length=9, seed=seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parallel, "_MIN_BLOCK_SIZE", block_size)
        token_ids, doc_ids, words, stages = build_schedule(corpus.words, corpus.lengths)
    covered = np.concatenate([token_ids[block] for stage in stages for block in stage])
    assert sorted(covered) == list(range(len(corpus.words)))
    np.testing.assert_array_equal(words, corpus.words[token_ids])
    np.testing.assert_array_equal(doc_ids, compute_document_ids(corpus.lengths)[token_ids])
    for stage in stages:
        for ids in doc_ids, words:
            distinct = [id_ for block in stage for id_ in set(ids[block])]
            assert len(distinct) == len(set(distinct))


@pytest.mark.parametrize("topic_count", [2, 16, 17, 37])
def test_first_token_is_drawn_from_its_full_conditional(topic_count):
    generator = np.random.default_rng(topic_count)
    alpha, beta = (
        generator.uniform(0.2, 1, topic_count),
        generator.uniform(0.2, 1, (topic_count, 2)),
    )
    chain = ParallelChain([0, 1, 0, 0, 1, 0], [4, 2], 2, topic_count, alpha, beta)
    schedule = build_schedule(chain.words, chain.lengths)
    token, observed = schedule.token_ids[0], np.zeros(topic_count)
    assert any(block.start == 0 < block.stop for block in schedule.stages[0])
    chain._schedule = schedule
    for sweep in range(3_000):
        successor = chain.at(chain.topics, sweep)
        successor.sweep()
        observed[successor.topics[token]] += 1
    expected = observed.sum() * chain.conditional(token).probabilities
    assert stats.chisquare(observed, expected).pvalue > MIN_P_VALUE


@given(
    st.sampled_from([1, 3, 16, 33]), *[st.sampled_from([1e-8, 0.1, 1e12])] * 2, st.integers(0, 99)
)
def test_counts_stay_consistent_when_parallel_and_sequential_updates_alternate(k, alpha, beta, n):
    chain = ParallelChain.from_counts(generate(20, length=5), k, alpha, beta)
    chain.sweep(2)
    chain.redraw(n)
    chain.sweep(2)
    assert chain.sweeps == 4
    assert_counts_match_assignments(chain)


def test_unpickled_chain_is_padded_and_continues_identically():
    chain = ParallelChain.from_counts(generate(), 3)
    chain.sweep()
    restored = pickle.loads(pickle.dumps(chain))
    assert all(table.base.size == table.size + 16 for table in restored.count_tables)
    chain.sweep()
    restored.sweep()
    assert restored.topics.tolist() == chain.topics.tolist()


def test_chain_is_consistent_and_resumes_after_keyboard_interrupt(monkeypatch):
    chain = ParallelChain.from_counts(generate(), 3)
    map_in_parallel, call_count = parallel.map_in_parallel, 0

    def interrupt_second_stage(function, items):
        nonlocal call_count
        if (call_count := call_count + 1) == 2:
            function(items[0])
            raise KeyboardInterrupt
        return map_in_parallel(function, items)

    monkeypatch.setattr(parallel, "map_in_parallel", interrupt_second_stage)
    with pytest.raises(KeyboardInterrupt):
        chain.sweep(5)
    assert_counts_match_assignments(chain)
    chain.sweep()
    assert (chain.sweeps, call_count) == (1, 3)


@pytest.mark.parametrize("word_count", [20, 1_000])
def test_scores_match_the_sequential_sampler(word_count):
    corpus = generate(1_200, 6, word_count, 0.2, 0.1, 40)
    training, held_out = corpus.part(0, 1_000), corpus.part(1_000, 1_200)
    initial_topics, scores = good_start(training, 6), []
    for seed in range(8):
        for chain_class in ParallelChain, Chain:
            chain = chain_class.from_counts(training, 6, 0.2, 0.1, seed).at(initial_topics)
            chain.sweep(40)
            score = held_out_score(chain.phi, 0.2, held_out).per_word
            scores.append([score, chain.log_likelihood()])
    assert_mean(np.subtract(scores[::2], scores[1::2]), 0)
