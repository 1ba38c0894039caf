"""A fit of a scene's corpus, computed in time slices as clients request later sweeps.

A run is a function of its `RunConfig`, so clients that view the same scene share one. Only
`advance` takes the lock: it replaces the dictionaries that pages read, and never mutates them.
"""

import math
import time
from abc import ABC, abstractmethod
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise
from threading import Lock
from typing import ClassVar, NamedTuple

import numpy as np

from ldaviz.model.arrays import Floats32, Ints
from ldaviz.model.gibbs import Chain, good_start, held_out_score
from ldaviz.model.gibbs.diagnostics import SplitRHat, compute_split_r_hat
from ldaviz.model.jobs import Job, Steps
from ldaviz.model.matching import match_topics
from ldaviz.model.tokens import Tokens
from ldaviz.model.validation import normalize_weights
from ldaviz.model.variational.mean_field import MeanField
from ldaviz.scenes.scene import Scene
from ldaviz.screens.recover.snapshot import GibbsSnapshot, Snapshot, VariationalSnapshot
from ldaviz.screens.recover.view import MAX_CHAIN_COUNT, MAX_SWEEPS
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.server.cache import SizedTTLCache

SWEEPS_PER_PLAY = 300
MIN_R_HAT_SWEEP = 20
POSTERIOR_SAMPLE_SWEEPS = range(165, SWEEPS_PER_PLAY + 1, 15)
_MAX_FITTED_TOKENS = 1_000_000
_MAX_SMALL_TOKENS = 10_000
_MAX_FOUR_CHAIN_TOKENS = 250_000
_MAX_UPDATES_PER_FRAME = 3_000_000
_MAX_HELD_OUT_DOCS, _MAX_HELD_OUT_TOKENS = 200, 6000
_MAX_SNAPSHOT_BYTES, _MIN_SNAPSHOT_COUNT = 2 * 2**20, 3
_SNAPSHOT_IN_USE_SECONDS = 5
# Play on a large corpus draws a frame after each short slice, which keeps it moving under load.
_SLICE_SECONDS, _PLAY_SLICE_SECONDS = 0.03, 0.003
# Every sweep at first, then about 30 in the second half of any run, which is what R-hat uses.
_TRACED_SWEEPS = [s for s in range(MAX_SWEEPS + 1) if s % (1 + s // 50) == 0]


class RunConfig(NamedTuple):
    scene: Scene
    n_topics: int  # K, α and β as the fit assumes them
    alpha: float
    beta: float
    method: str = "gibbs"
    chain_index: int = 0  # selects the random numbers
    uses_anchors: bool = False

    @property
    def doc_count(self) -> int:
        """The number of leading documents that are fitted."""
        return min(self.scene.docs, int(_MAX_FITTED_TOKENS / self.scene.xi))

    @property
    def expected_token_count(self) -> int:
        return round(self.doc_count * self.scene.xi)

    @property
    def is_large(self) -> bool:
        """Whether several chains would slow Play down."""
        return self.expected_token_count > _MAX_SMALL_TOKENS

    @property
    def max_chain_count(self) -> int:
        if self.method != "gibbs":
            return 1
        return MAX_CHAIN_COUNT if self.expected_token_count <= _MAX_FOUR_CHAIN_TOKENS else 2

    @property
    def snapshot_bytes(self) -> int:
        phi_bytes = 8 * self.n_topics * len(self.scene.vocabulary)
        if self.method == "gibbs":
            return 1000 + phi_bytes + self.expected_token_count
        return 1000 + 3 * phi_bytes + 16 * self.n_topics * self.doc_count

    def estimate_bytes(self, snapshot_count: int = _MIN_SNAPSHOT_COUNT) -> int:
        """Return the memory of a run with all of its chains and `snapshot_count` snapshots."""
        count_bytes = 16 * self.n_topics * (self.doc_count + len(self.scene.vocabulary))
        # The variational E-step has the count matrix and its transpose in place of z.
        token_bytes = 8 if self.method == "gibbs" else 16
        chain_bytes = token_bytes * self.expected_token_count + count_bytes
        sample_bytes = 4 * len(POSTERIOR_SAMPLE_SWEEPS) * self.n_topics * len(self.scene.vocabulary)
        fixed_bytes = 200_000 + sample_bytes
        return (
            fixed_bytes + self.max_chain_count * chain_bytes + snapshot_count * self.snapshot_bytes
        )


class Target(NamedTuple):
    """What a view needs of a run."""

    sweep: int
    chain_count: int = 1  # at most the run's `max_chain_count` are run
    needs_scores: bool = False  # the held-out score at each sweep of Play


class PhiSample(NamedTuple):
    phi: Floats32  # (K, V)
    topic_ids: Ints  # the matched true topic of each row


class Run(ABC):
    step_name: ClassVar[str]
    steps_per_play: ClassVar[int]

    def __init__(self, config: RunConfig) -> None:
        scene, sampler = config.scene, LazyCorpus(config.scene).sampler
        corpus = sampler.sample_documents(range(config.doc_count))
        self.config, self.true_phi, self._lock = config, corpus.phi, Lock()
        self.true_theta = corpus.theta
        chain = _create_chain(corpus, config, config.chain_index)
        self.tokens = Tokens(corpus.vocabulary, chain.words, chain.lengths)
        if config.uses_anchors:
            seed = _derive_seed(scene, config.chain_index)
            chain = chain.at(good_start(self.tokens, config.n_topics, seed))
        self._create_estimator(chain)

        # The held-out documents are those that the model would generate next.
        held_out_count = min(_MAX_HELD_OUT_DOCS, int(_MAX_HELD_OUT_TOKENS / scene.xi))
        self._held_out = sampler.sample_documents(range(scene.docs, scene.docs + held_out_count))
        # A fixed θ is the limit of a Dirichlet with an infinite concentration.
        true_alpha = scene.alpha if scene.draws_theta else 1e6 * corpus.theta[0] + 1e-6
        self.true_score = held_out_score(corpus.phi, true_alpha, self._held_out).per_word

        # Nats per token, by sweep. `traces` has the objective of each chain, this run's first.
        self.held_out_scores: dict[int, float] = {}
        self.traces: list[dict[int, float]] = [{} for _ in range(config.max_chain_count)]
        self._play_sweeps = _list_play_sweeps(
            self.steps_per_play, max(_MAX_UPDATES_PER_FRAME // max(len(corpus.words), 1), 1)
        )
        self._snapshots: dict[int, Snapshot] = {}
        self._last_read_times: dict[int, float] = {}
        self._sweep = 0
        self._record_objective(0, 0, self._compute_objective())
        self._record_score(self._store_snapshot())

    @abstractmethod
    def _create_estimator(self, chain: Chain) -> None:
        """Start from the topic assignments of `chain`."""

    @abstractmethod
    def _iterate_step(self) -> Steps[None]:
        """Run one sweep or iteration. The caller may drop the generator, and call this again."""

    @abstractmethod
    def _compute_objective(self) -> float: ...

    @abstractmethod
    def _create_snapshot(self) -> Snapshot: ...

    @abstractmethod
    def _restore_snapshot(self, snapshot: Snapshot) -> None: ...

    @property
    def byte_count(self) -> int:
        return self.config.estimate_bytes(len(self._snapshots))

    def get_next_play_sweep(self, sweep: int) -> int:
        return self._play_sweeps[bisect_right(self._play_sweeps, min(sweep, MAX_SWEEPS - 1))]

    def get_play_end(self, sweep: int) -> int:
        """Return the sweep at which Play stops, or has just stopped."""
        return max(math.ceil(sweep / self.steps_per_play), 1) * self.steps_per_play

    def get_snapshot(self, sweep: int) -> Snapshot:
        """Return the latest stored snapshot that is not after `sweep`."""
        snapshots = self._snapshots
        latest = sweep if sweep in snapshots else max(s for s in snapshots if s <= sweep)
        self._last_read_times[latest] = time.monotonic()
        return snapshots[latest]

    def has_reached(self, target: Target) -> bool:
        is_scored = not target.needs_scores or self._find_unscored_sweep() > target.sweep
        return is_scored and self.get_snapshot(target.sweep).sweep == target.sweep

    def advance(self, target: Target) -> None:
        """Work towards `target` for one time slice."""
        with self._lock:
            sweep = target.sweep
            resume_limit = min(sweep, self._find_unscored_sweep()) if target.needs_scores else sweep
            start = self.get_snapshot(resume_limit)
            is_playing = start.sweep < sweep <= self.get_next_play_sweep(start.sweep)
            seconds = _PLAY_SLICE_SECONDS if is_playing and self.config.is_large else _SLICE_SECONDS
            Job(self._iterate_to_target(start, target)).advance(seconds)
            if start.sweep < sweep:
                # The client moves on from `start`, which may then be evicted.
                self._last_read_times.pop(start.sweep, None)
                self._last_read_times[self._sweep] = time.monotonic()
                self._store_snapshot()

    def _iterate_to_target(self, start: Snapshot, target: Target) -> Steps[None]:
        if target.needs_scores:
            self._record_score(start)
        if start.sweep < target.sweep and self._sweep != start.sweep:
            self._restore_snapshot(start)
            self._sweep = start.sweep
        for sweep in range(start.sweep + 1, target.sweep + 1):
            yield from self._iterate_step()
            self._sweep = sweep
            if sweep in _TRACED_SWEEPS and sweep not in self.traces[0]:
                self._record_objective(0, sweep, self._compute_objective())
            if sweep in self._play_sweeps:
                snapshot = self._store_snapshot()
                if target.needs_scores:
                    self._record_score(snapshot)
            yield

    def _find_unscored_sweep(self) -> int:
        """Return the first sweep of Play that has no held-out score. They are scored in order."""
        count = len(self.held_out_scores)
        return self._play_sweeps[count] if count < len(self._play_sweeps) else MAX_SWEEPS + 1

    def _record_score(self, snapshot: Snapshot) -> None:
        if snapshot.sweep == self._find_unscored_sweep():
            score = held_out_score(snapshot.phi, self.config.alpha, self._held_out).per_word
            self.held_out_scores = self.held_out_scores | {snapshot.sweep: score}

    def _record_objective(self, chain_index: int, sweep: int, objective: float) -> None:
        per_token = objective / max(len(self.tokens.words), 1)
        self.traces[chain_index] = self.traces[chain_index] | {sweep: per_token}

    def _store_snapshot(self) -> Snapshot:
        """Store the current state. Evict those cheapest to recompute, unless a client uses them."""
        snapshot = self._snapshots.get(self._sweep) or self._create_snapshot()
        snapshots = self._snapshots | {self._sweep: snapshot}
        max_count = max(_MAX_SNAPSHOT_BYTES // self.config.snapshot_bytes, _MIN_SNAPSHOT_COUNT)
        if (excess_count := len(snapshots) - max_count) > 0:
            deadline = time.monotonic() - _SNAPSHOT_IN_USE_SECONDS
            gaps = sorted(
                (sweep - previous, sweep)
                for previous, sweep in pairwise(sorted(snapshots))
                if sweep != self._sweep and self._last_read_times.get(sweep, -math.inf) < deadline
            )
            for _, sweep in gaps[:excess_count]:
                del snapshots[sweep]
        self._snapshots = snapshots
        return snapshot


class GibbsRun(Run):
    """One chain with snapshots, and further chains of which only the traces are stored."""

    step_name, steps_per_play = "sweep", SWEEPS_PER_PLAY

    def _create_estimator(self, chain: Chain) -> None:
        self._chain = chain
        self._other_chains: list[Chain] = []
        self.phi_samples: dict[int, PhiSample] = {}  # by sweep

    def _iterate_step(self) -> Steps[None]:
        self._chain.sweep()
        if self._chain.sweeps in POSTERIOR_SAMPLE_SWEEPS:
            self.phi_samples = self.phi_samples | {self._chain.sweeps: self._sample_phi()}
        yield from ()

    def _sample_phi(self) -> PhiSample:
        """Draw each φ_k from Dirichlet(β + n_k), its posterior given the current z."""
        generator = np.random.default_rng([self.config.scene.seed, self._chain.sweeps])
        gammas = generator.standard_gamma(self._chain.topic_word_counts + self.config.beta)
        phi = normalize_weights(gammas.clip(1e-300))
        return PhiSample(phi.astype(np.float32), match_topics(phi, self.true_phi))

    def _compute_objective(self) -> float:
        return self._chain.log_likelihood()

    def _create_snapshot(self) -> Snapshot:
        topics, alpha = self._chain.topics.astype(np.int8), self.config.alpha
        return GibbsSnapshot(
            self._sweep, self.tokens, self._chain.phi, self.true_phi, topics, alpha
        )

    def _restore_snapshot(self, snapshot: Snapshot) -> None:
        self._chain = self.copy_chain(snapshot)

    def copy_chain(self, snapshot: Snapshot) -> Chain:
        """Return an independent chain that continues from `snapshot` as this run does."""
        assert isinstance(snapshot, GibbsSnapshot)
        return self._chain.at(snapshot.topics, snapshot.sweep)

    def has_reached(self, target: Target) -> bool:
        return super().has_reached(target) and self._is_traced(target.sweep, target.chain_count)

    def compute_r_hat(self, sweep: int, chain_count: int) -> SplitRHat | None:
        """Return split R-hat of the second half of `sweep` sweeps, if they suffice and are run."""
        if sweep < MIN_R_HAT_SWEEP or not self._is_traced(sweep, chain_count):
            return None
        draws = [
            [value for traced, value in trace.items() if sweep / 2 < traced <= sweep]
            for trace in self.traces[:chain_count]
        ]
        return compute_split_r_hat(np.array(draws))

    def _is_traced(self, sweep: int, chain_count: int) -> bool:
        last_traced = _find_last_traced_sweep(sweep)
        return not sweep or all(last_traced in trace for trace in self.traces[:chain_count])

    def _iterate_to_target(self, start: Snapshot, target: Target) -> Steps[None]:
        yield from super()._iterate_to_target(start, target)
        while not self._is_traced(target.sweep, target.chain_count):
            lengths = [len(trace) for trace in self.traces[: target.chain_count]]
            index = lengths.index(min(lengths))
            if self.traces[index]:
                chain = self._other_chains[index - 1]
                chain.sweep(self._count_batched_sweeps(chain.sweeps))
            else:
                chain = _create_chain(self.tokens, self.config, index)
                self._other_chains.append(chain)
            if chain.sweeps in _TRACED_SWEEPS:
                self._record_objective(index, chain.sweeps, chain.log_likelihood())
            yield

    def _count_batched_sweeps(self, sweep: int) -> int:
        """Return how many sweeps to run in one call. Each call has to regain the GIL."""
        next_traced = _TRACED_SWEEPS[bisect_right(_TRACED_SWEEPS, sweep)]
        return 1 if self.config.is_large else next_traced - sweep


class VariationalRun(Run):
    step_name, steps_per_play = "iteration", 100

    def _create_estimator(self, chain: Chain) -> None:
        config = self.config
        priors = config.alpha, config.beta
        self._mean_field = MeanField(self.tokens, config.n_topics, *priors, topics=chain.topics)
        # An iteration can outlast a time slice, so each runs on a copy that later slices resume.
        self._pending_iterations: dict[int, tuple[MeanField, Steps[None]]] = {}

    def _iterate_step(self) -> Steps[None]:
        if self._sweep not in self._pending_iterations:
            state = self._mean_field.copy()
            self._pending_iterations[self._sweep] = state, state.iterate_update()
        state, steps = self._pending_iterations[self._sweep]
        for _ in steps:  # `yield from` would close `steps` at the end of the slice
            yield
        del self._pending_iterations[self._sweep]
        self._mean_field = state

    def _compute_objective(self) -> float:
        return self._mean_field.elbo

    def _create_snapshot(self) -> Snapshot:
        state = self._mean_field
        return VariationalSnapshot(self._sweep, self.tokens, state.phi, self.true_phi, state)

    def _restore_snapshot(self, snapshot: Snapshot) -> None:
        assert isinstance(snapshot, VariationalSnapshot)
        self._mean_field = snapshot.mean_field


def _create_run(config: RunConfig) -> Run:
    return GibbsRun(config) if config.method == "gibbs" else VariationalRun(config)


def _create_chain(tokens: Tokens, config: RunConfig, chain_index: int) -> Chain:
    shape, priors = (len(tokens.vocabulary), config.n_topics), (config.alpha, config.beta)
    seed = _derive_seed(config.scene, chain_index)
    return Chain(tokens.words, tokens.lengths, *shape, *priors, seed)


def _derive_seed(scene: Scene, chain_index: int) -> int:
    """Return a distinct seed. Saved links depend on those of the first two chains."""
    pair_index, parity = divmod(chain_index, 2)
    return (pair_index << 64) + 2 * scene.seed + parity


def _find_last_traced_sweep(sweep: int) -> int:
    return _TRACED_SWEEPS[bisect_right(_TRACED_SWEEPS, sweep) - 1]


@lru_cache(maxsize=64)
def _list_play_sweeps(steps_per_play: int, max_stride: int) -> list[int]:
    """Return the sweeps that Play shows: every one at first, while much changes, then fewer."""
    sweeps = [0]
    while (sweep := sweeps[-1]) < MAX_SWEEPS:
        remaining = steps_per_play - sweep % steps_per_play
        sweeps.append(sweep + min(1 + sweep // 12, remaining, max_stride))
    return sweeps


RUNS = SizedTTLCache(_create_run, lambda run: run.byte_count)
