"""Simulate documents from a fit, or from priors counted in labelled tokens."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from ldaviz.analysis.loading import open_stream
from ldaviz.errors import InputError
from ldaviz.figures.labels import Labels, format_count
from ldaviz.figures.simplex.mixtures import MAX_POINTS
from ldaviz.formats.read.labelled import Labelled, read_labelled
from ldaviz.formats.read.sources import SourceFile
from ldaviz.formats.write.bundle import stream_bundle
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.exploring.dispersion import Dispersion
from ldaviz.model.generating.config import build_config
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.sampler import Sampler
from ldaviz.model.inference.result import Fit
from ldaviz.model.tokens import compute_document_ids, count_pairs, normalize_counts
from ldaviz.scenes.scene import MAX_UPLOADED_TOPICS

MAX_TOPIC_WORD_ENTRIES = 2_000_000
_BYTES_PER_WORD, _SAMPLER_BYTES_PER_ENTRY = 80, 48
_MAX_HEATMAP_WORDS = 40
_VALUES_PER_BATCH = 500_000


def simulate_from_fit(fit: Fit, docs: range, seed: int) -> Corpus:
    """Return documents `docs` of `generate`, given the fit's φ, α and mean document length."""
    document_count = len(fit.lengths)
    xi = len(fit.words) / document_count
    config = build_config(
        document_count, None, fit.vocabulary, fit.alpha, xi=xi, seed=seed, phi=fit.phi
    )
    return Sampler(config, threads=1).sample_documents(docs)


@dataclass(frozen=True, eq=False)
class LabelledStatistics:
    """Labelled tokens, with the statistics that do not depend on the strength or the seed."""

    tokens: Labelled
    alpha: Ints  # (K,)
    dispersion: Dispersion
    top_word_ids: list[int]
    proportions: Floats  # of the topics in the first non-empty documents, (≤ MAX_POINTS, K)

    @classmethod
    def from_files(cls, files: Sequence[SourceFile], sheet: str | None) -> Self:
        if len(files) > 1:
            raise InputError("Open one table of labelled tokens at a time")
        tokens = read_labelled(open_stream(files[0]), sheet=sheet)
        topic_count, word_count = len(tokens.names), len(tokens.vocabulary)
        if topic_count > MAX_UPLOADED_TOPICS or topic_count * word_count > MAX_TOPIC_WORD_ENTRIES:
            raise InputError(
                f"The file has {format_count(topic_count, 'topic')} and {word_count:,} distinct "
                f"words. This page takes up to {MAX_UPLOADED_TOPICS} topics, and "
                f"{MAX_TOPIC_WORD_ENTRIES:,} for topics × words; ldaviz generate --like takes more"
            )
        lengths = tokens.lengths[tokens.lengths > 0][:MAX_POINTS]
        counts = count_pairs(
            compute_document_ids(lengths),
            tokens.topics[: lengths.sum()],
            (len(lengths), topic_count),
        )
        phi = normalize_counts(tokens.beta)
        return cls(
            tokens=tokens,
            alpha=tokens.alpha,
            dispersion=Dispersion.from_assignments(tokens.topics, tokens.lengths),
            top_word_ids=Labels(tokens.vocabulary).select_columns(phi, _MAX_HEATMAP_WORDS),
            proportions=normalize_counts(counts),
        )

    @property
    def nbytes(self) -> int:
        tokens = self.tokens
        arrays = (tokens.words, tokens.topics, tokens.lengths, tokens.offsets, tokens.beta)
        return sum(array.nbytes for array in arrays) + _BYTES_PER_WORD * len(tokens.vocabulary)

    @property
    def sampler_bytes(self) -> int:
        return _SAMPLER_BYTES_PER_ENTRY * self.tokens.beta.size

    def create_sampler(self, seed: int) -> Sampler:
        return Sampler(build_config(**self.tokens.arguments(), seed=seed), threads=1)

    def apply_strength(self, sampler: Sampler, strength: float) -> Sampler:
        """Scale α alone: a scaled β would reduce each topic to one word before θ varied."""
        tokens = self.tokens
        return sampler.with_documents(
            {"n_docs": len(tokens.lengths), "alpha": self.alpha * strength, "xi": tokens.xi}
        )

    def build_zip(self, sampler: Sampler) -> bytes:
        """Return the bundle of all documents of `sampler`, under the labels of the topics."""
        config, file = sampler.config, io.BytesIO()
        batch_size = max(1, int(_VALUES_PER_BATCH / (config.mean_length + config.n_topics)))

        def iter_batches() -> Iterator[Corpus]:
            for start in range(0, config.n_docs, batch_size):
                yield sampler.sample_documents(range(start, min(start + batch_size, config.n_docs)))

        stream_bundle(file, None, config, iter_batches, "csv", topic_names=self.tokens.names)
        return file.getvalue()
