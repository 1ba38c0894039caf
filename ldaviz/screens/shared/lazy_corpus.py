"""A scene's corpus, of which only the requested documents are sampled."""

from dataclasses import replace
from functools import cached_property

from ldaviz.figures.labels import Labels
from ldaviz.figures.simplex.mixtures import MAX_POINTS
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.generating.config import build_config
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.sampler import Sampler
from ldaviz.scenes.scene import Scene
from ldaviz.server.cache import SizedTTLCache


def reduce_to_topics(scene: Scene) -> Scene:
    """Return `scene` with every parameter that φ does not depend on reset, as a cache key."""
    base = Scene(model=4, beta=scene.beta) if scene.draws_phi else Scene(model=3, phi=scene.phi)
    return replace(
        base, k=scene.k, v=scene.v, words=scene.words, table=scene.table, seed=scene.seed
    )


def _create_sampler(scene: Scene) -> Sampler:
    sampler = Sampler(build_config(**scene.to_arguments()), threads=1)
    sampler.phi.flags.writeable = sampler.log_phi.flags.writeable = False
    return sampler


_SAMPLERS = SizedTTLCache(_create_sampler, lambda sampler: 4 * sampler.phi.nbytes + 30_000)


class LazyCorpus:
    """Samples parts of the corpus of `scene`. Scenes with the same φ share one cached draw."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def sampler(self) -> Sampler:
        topic_sampler = _SAMPLERS(reduce_to_topics(self.scene))
        return topic_sampler.with_documents(self.scene.to_document_arguments())

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.scene.vocabulary, self.scene.topic_names, self.scene.word_order)

    def sample_documents(self, docs: range) -> Corpus:
        """Return the documents of `docs` that exist."""
        return self.sampler.sample_documents(range(self.scene.docs)[docs.start : docs.stop])

    def sample_log_theta(self, docs: range = range(MAX_POINTS)) -> Floats:
        """Return log θ, (documents, K), of the documents of `docs` that exist."""
        return self.sampler.sample_theta(range(self.scene.docs)[docs.start : docs.stop])[1]

    @cached_property
    def lengths(self) -> Ints:
        return self.sampler.sample_lengths(range(self.scene.docs))
