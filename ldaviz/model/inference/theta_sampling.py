"""Posterior samples of θ, and of the topics and assignments that they depend on."""

import numpy as np
from numpy.typing import ArrayLike

from ldaviz.model import dirichlet
from ldaviz.model.arrays import Floats, Floats32, Ints, UInts64
from ldaviz.model.gibbs.chain import Chain
from ldaviz.model.inference.held_out import FixedTopicModel
from ldaviz.model.inference.random_streams import Stream, derive_stream_key
from ldaviz.model.inference.threads import map_in_parallel
from ldaviz.model.inference.validation import MAX_THETA_ENTRIES, make_read_only
from ldaviz.model.jobs import iter_document_batches
from ldaviz.model.matching import match_topics
from ldaviz.model.tokens import Tokens, compute_offsets
from ldaviz.model.uniforms import derive_row_keys
from ldaviz.model.validation import check_size_limit, validate_integer
lazy from ldaviz.model.inference.kernels import draw_assignments, sample_topic_counts

MIN_WORD_WEIGHT = 1e-36  # a word with probability 0 in every topic then follows θ alone

_MAX_SAMPLE_COUNT = 1_000_000
_WORK_PER_BATCH = 2**21  # tokens × topics × draws
_PHI_SAMPLE_COUNT = 20
_SWEEPS_PER_PHI_SAMPLE = 10, 50  # the range; the smallest corpora mix slowest, and cost least
_UPDATES_PER_PHI_SAMPLE = 200_000
_MAX_SAMPLED_PHI_ENTRIES = 20_000


def sample_theta(
    phi: ArrayLike, alpha: ArrayLike, tokens: Tokens, sample_count: int = 200, seed: int = 0
) -> Floats:
    """Return draws from p(θ_d | w_d, φ, α), (sample_count, D, K).

    Each document's assignments are sampled by Gibbs, and then θ from Dirichlet(α + n_d). `phi` is
    (K, V), or M posterior samples, (M, K, V), which take turns.
    """
    sample_count = validate_integer("sample_count", sample_count, 1, _MAX_SAMPLE_COUNT)
    phi_samples = np.array(phi, ndmin=3, copy=None)[:sample_count]
    shape = sample_count, len(tokens.lengths), phi_samples.shape[1]
    check_size_limit("sample_count × documents × topics", "numbers", MAX_THETA_ENTRIES, *shape)
    samples = np.empty(shape)
    keys = derive_row_keys(derive_stream_key(seed, Stream.THETA), range(2 * len(phi_samples)))
    for index, topics in enumerate(phi_samples):
        model = FixedTopicModel(topics, alpha, tokens)
        _fill_theta_samples(samples[index :: len(phi_samples)], model, keys[2 * index :][:2])
    return samples


def _fill_theta_samples(samples: Floats, model: FixedTopicModel, keys: UInts64) -> None:
    """`keys` has one random stream for the assignments, and one for the Dirichlet draws."""
    sample_count, _, topic_count = samples.shape
    offsets, word_weights = compute_offsets(model.lengths), model.word_weights.clip(MIN_WORD_WEIGHT)

    def sample_batch(docs: slice) -> None:
        doc_offsets = offsets[docs.start : docs.stop + 1]
        counts = sample_topic_counts(
            doc_offsets, model.words, word_weights, model.alpha, keys[0], sample_count
        )
        rows = range(docs.start * sample_count, docs.stop * sample_count)
        concentrations = (model.alpha + counts).reshape(len(rows), topic_count)
        logs = dirichlet.sample_logs(concentrations, derive_row_keys(keys[1:], rows))
        samples[:, docs] = np.exp(logs).reshape(counts.shape)

    batches = iter_document_batches(offsets, _WORK_PER_BATCH // (topic_count * sample_count))
    map_in_parallel(sample_batch, (docs for docs, _ in batches))


def sample_phi(
    tokens: Tokens, topics: Ints, phi: Floats, alpha: Floats, beta: float | Floats
) -> Floats:
    """Return posterior samples of φ, (M, K, V), from a chain that starts at `topics`.

    A corpus too large for a quick chain determines φ well, and gives the estimate `phi` alone.
    """
    min_sweeps, max_sweeps = _SWEEPS_PER_PHI_SAMPLE
    sweep_count = min(_UPDATES_PER_PHI_SAMPLE // max(len(topics), 1), max_sweeps)
    if sweep_count < min_sweeps or phi.size > _MAX_SAMPLED_PHI_ENTRIES:
        return phi[None]
    topic_count, word_count = phi.shape
    chain = Chain(tokens.words, tokens.lengths, word_count, topic_count, alpha, beta).at(topics)
    samples = np.empty((_PHI_SAMPLE_COUNT, *phi.shape))
    keys = derive_row_keys(derive_stream_key(0, Stream.PHI), range(len(samples) * topic_count))
    for sample, topic_keys in zip(samples, keys.reshape(-1, topic_count), strict=True):
        chain.sweep(sweep_count)
        concentrations = np.add(chain.topic_word_counts, beta, dtype=np.float64)
        topic_ids = match_topics(chain.phi, phi)  # undoes label switching
        sample[topic_ids] = np.exp(dirichlet.sample_logs(concentrations, topic_keys))
    return samples


def sample_assignments(
    tokens: Tokens, doc_weights: Floats | Floats32, word_weights: Floats | Floats32, seed: int
) -> Ints:
    """Draw each token's topic in proportion to doc_weights[d, k] · word_weights[w, k].

    `tokens` must be validated, and both tables positive.
    """
    doc_table, word_table = (
        np.ascontiguousarray(table, np.float32) for table in (doc_weights, word_weights)
    )
    topics = np.empty(len(tokens.words), np.int32)
    key = derive_stream_key(seed, Stream.ASSIGNMENTS)[0]

    def sample_batch(docs: slice) -> None:
        offsets = tokens.offsets[docs.start : docs.stop + 1]
        draw_assignments(offsets, tokens.words, doc_table[docs], word_table, key, topics)

    batches = iter_document_batches(tokens.offsets, _WORK_PER_BATCH // doc_weights.shape[1])
    map_in_parallel(sample_batch, (docs for docs, _ in batches))
    return make_read_only(topics)
