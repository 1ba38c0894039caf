"""The generative process of all four models."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.model import dirichlet, poisson, validation
from ldaviz.model.arrays import Floats, Ints, UInts64
from ldaviz.model.generating import categorical
from ldaviz.model.generating.config import GenerationArguments, GenerationConfig, build_config
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.tokens import compute_document_ids, compute_offsets
from ldaviz.model.uniforms import (
    Stage,
    advance_states,
    derive_row_keys,
    derive_stage_key,
    to_uniforms,
)

MAX_TOKENS = 250_000_000
MAX_THETA_ENTRIES = 100_000_000

# Task sizes affect speed and memory, never the corpus.
_TOKENS_PER_TASK = 131_072
_GAMMAS_PER_TASK = 25_000
_VALUES_PER_BATCH = 1_000_000


def generate(
    n_docs: int = 100,
    n_topics: int | None = None,
    vocabulary: int | Sequence[str] | None = None,
    alpha: ArrayLike = 0.5,
    beta: ArrayLike = 0.5,
    xi: float = 20,
    seed: int = 0,
    *,
    phi: ArrayLike | None = None,
    theta: ArrayLike | None = None,
    length: int | None = None,
    one_topic: bool = False,
    threads: int | None = None,
) -> Corpus:
    """Sample a corpus from LDA, or from a model that fixes some of its variables.

        φₖ ~ Dirichlet(β)    θ_d ~ Dirichlet(α)    N_d ~ Poisson(ξ)
        z ~ Categorical(θ_d)    w ~ Categorical(φ_z)

    Parameters
    ----------
    n_docs : int
        The number of documents, D.
    n_topics : int, optional
        The number of topics, K. By default it is inferred from the arrays, or else is 3.
    vocabulary : int or sequence of str, optional
        The vocabulary, or its size V. By default V is inferred from the arrays, or else is 12.
    alpha : float or array of shape (K,)
        The Dirichlet prior on θ. An entry of 0 excludes that topic.
    beta : float or array of shape (V,) or (K, V)
        The Dirichlet prior on φ. An entry of 0 excludes that word.
    xi : float
        The mean document length.
    seed : int
        At one seed, each parameter changes only the variables that depend on it.
    phi : array of shape (K, V), optional
        Fixes the topics, in place of `beta`. Rows are normalized.
    theta : array of shape (K,), optional
        Fixes every document's mixture, in place of `alpha`. It is normalized.
    length : int, optional
        Fixes every document's length, in place of `xi`.
    one_topic : bool
        Whether a document draws one z for all of its tokens: the mixture of unigrams.
    threads : int, optional
        By default one per core, up to 4. It never changes the result.

    Returns
    -------
    Corpus
        The documents, with `phi` of shape (K, V), `theta` of shape (D, K), and every z.

    Raises
    ------
    InputError
        If an argument is invalid, or the corpus would exceed a size limit.
    """
    config = build_config(
        n_docs,
        n_topics,
        vocabulary,
        alpha,
        beta,
        xi,
        seed,
        phi=phi,
        theta=theta,
        length=length,
        one_topic=one_topic,
    )
    length_name = "xi" if length is None else "length"
    validation.check_size_limit(
        f"n_docs × {length_name}", "tokens", MAX_TOKENS, n_docs, config.mean_length
    )
    validation.check_size_limit(
        "n_docs × n_topics", "entries of θ", MAX_THETA_ENTRIES, n_docs, config.n_topics
    )
    return Sampler(config, threads).sample_documents(range(config.n_docs))


def stream_batches(config: GenerationConfig) -> Iterator[Corpus]:
    """Yield the corpus of `generate` in batches of documents, in bounded memory."""
    sampler = Sampler(config, threads=None)
    for docs in _split_range(
        config.n_docs, _VALUES_PER_BATCH / (config.mean_length + config.n_topics)
    ):
        yield sampler.sample_documents(docs)


class Sampler:
    """Samples φ once, and then any range of documents."""

    def __init__(self, config: GenerationConfig, threads: int | None) -> None:
        self.config = config
        self.threads = (
            min(os.process_cpu_count() or 1, 4)
            if threads is None
            else validation.validate_integer("threads", threads, 1, 256)
        )
        self.keys = {stage: derive_stage_key(config.seed, stage) for stage in Stage}
        self.phi, self.log_phi = self._sample_distributions(
            Stage.PHI, range(config.n_topics), config.phi, config.beta
        )
        self.word_table = categorical.GuideTable(self.phi, config.n_docs * config.mean_length)

    def with_documents(self, arguments: GenerationArguments) -> Self:
        """Return a sampler with the same φ and seed, and the document `arguments`."""
        config = self.config
        document_config = build_config(**arguments | {"n_topics": config.n_topics, "vocabulary": 1})
        sampler = copy(self)
        sampler.config = replace(
            document_config,
            vocabulary=config.vocabulary,
            phi=config.phi,
            beta=config.beta,
            seed=config.seed,
        )
        return sampler

    def sample_theta(self, docs: range) -> tuple[Floats, Floats]:
        """Return θ and log θ of `docs`, without sampling a token."""
        return self._sample_distributions(Stage.THETA, docs, self.config.theta, self.config.alpha)

    def sample_lengths(self, docs: range) -> Ints:
        if self.config.xi is None:
            return np.full(len(docs), self.config.length, dtype=np.int64)
        return poisson.invert_cdf(
            self.config.xi, to_uniforms(self._derive_keys(Stage.LENGTHS, docs))
        )

    def sample_documents(self, docs: range) -> Corpus:
        config, lengths = self.config, self.sample_lengths(docs)
        theta, log_theta = self.sample_theta(docs)
        topics, words = self._sample_tokens(docs, theta, lengths)
        return Corpus(
            vocabulary=config.vocabulary,
            words=words,
            lengths=lengths,
            config=config,
            phi=self.phi,
            log_phi=self.log_phi,
            theta=theta,
            log_theta=log_theta,
            topics=topics,
        )

    def _sample_distributions(
        self, stage: Stage, rows: range, fixed: Floats | None, prior: Floats | None
    ) -> tuple[Floats, Floats]:
        """Return `rows` of φ or θ, and their logs."""
        if fixed is not None:
            values = np.broadcast_to(fixed, (len(rows), fixed.shape[-1])).copy()
            with np.errstate(divide="ignore"):
                return values, np.log(values)
        assert prior is not None
        logs = np.empty((len(rows), prior.shape[-1]))

        def fill_rows(task: range) -> None:
            part = slice(task.start, task.stop)
            row_prior = prior if prior.ndim == 1 else prior[part]
            logs[part] = dirichlet.sample_logs(row_prior, self._derive_keys(stage, rows[part]))

        self._run_tasks(fill_rows, _split_range(len(rows), _GAMMAS_PER_TASK / logs.shape[1]))
        return np.exp(logs), logs

    def _sample_tokens(self, docs: range, theta: Floats, lengths: Ints) -> tuple[Ints, Ints]:
        offsets = compute_offsets(lengths)
        # From 4 MB, NumPy requests huge pages, which one allocation reaches sooner than two.
        topics, words = np.empty((2, offsets[-1]), np.int32)
        increments = advance_states(
            np.zeros(1, np.uint64), np.arange(min(len(words), _TOKENS_PER_TASK))
        )
        topic_keys, word_keys = (
            self._derive_keys(Stage.TOPICS, docs),
            self._derive_keys(Stage.WORDS, docs),
        )

        def fill_tokens(task: range) -> None:
            # A task may begin and end inside a document, so one long document is split too.
            first = int(np.searchsorted(offsets, task.start, side="right")) - 1
            stop = int(np.searchsorted(offsets, task.stop))
            sizes = np.diff(offsets[first : stop + 1].clip(task.start, task.stop))

            def sample_uniforms(keys: UInts64) -> Floats:
                states = advance_states(keys[first:stop], task.start - offsets[first:stop]).repeat(
                    sizes
                )
                states += increments[: len(task)]
                return to_uniforms(states)

            cdf = categorical.compute_cdf(theta[first:stop])
            if self.config.one_topic:  # every token takes the z of the first
                first_uniforms = to_uniforms(topic_keys[first:stop].copy())
                z = categorical.invert_cdf(cdf, np.arange(len(cdf)), first_uniforms).repeat(sizes)
            else:
                z = categorical.invert_cdf(
                    cdf, compute_document_ids(sizes), sample_uniforms(topic_keys)
                )
            topics[task.start : task.stop] = z
            words[task.start : task.stop] = self.word_table.invert_cdf(
                z, sample_uniforms(word_keys)
            )

        self._run_tasks(fill_tokens, _split_range(len(words), _TOKENS_PER_TASK))
        return topics, words

    def _derive_keys(self, stage: Stage, rows: range) -> UInts64:
        return derive_row_keys(self.keys[stage], rows)

    def _run_tasks(self, run_task: Callable[[range], None], tasks: list[range]) -> None:
        # At least two tasks per thread, so that temporary arrays stay small beside the result.
        thread_count = min(self.threads, len(tasks) // 2)
        if thread_count <= 1:
            for task in tasks:
                run_task(task)
        else:
            with ThreadPoolExecutor(thread_count) as pool:
                list(pool.map(run_task, tasks))


def _split_range(total: int, size: float) -> list[range]:
    step = max(1, int(size))
    return [range(start, min(start + step, total)) for start in range(0, total, step)]
