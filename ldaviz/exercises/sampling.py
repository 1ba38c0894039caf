"""The numbers of an exercise, sampled from a seed. Links and sheets depend on every draw here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ldaviz.figures.inference.tables import SymmetricPriors
from ldaviz.figures.labels import Labels
from ldaviz.model.arrays import Ints
from ldaviz.model.generating.corpus import Corpus
from ldaviz.model.generating.sampler import generate
from ldaviz.model.generating.vocabulary import build_default_vocabulary
from ldaviz.model.gibbs.chain import Chain, FullConditional
from ldaviz.model.uniforms import Stage, derive_row_keys, derive_stage_key, to_uniforms

SEED_STRIDE = 2**72  # added to an exercise's seed, it gives a seed that no other exercise has
WORD_COUNT = 4
LABELS = Labels(build_default_vocabulary(WORD_COUNT))
GIBBS_PRIORS = SymmetricPriors(1, 1)
GIBBS_TOKEN = 7  # the last of the first document
GIBBS_TOLERANCE = 0.02  # covers the rounding of both terms to two decimals


class MixtureInTenths(NamedTuple):
    theta: Ints  # (3,), each at least 1
    phi: Ints  # (3, WORD_COUNT)


def pick_option[Option](options: Sequence[Option], seed: int) -> Option:
    """Pick by the random number of a document length, which no exercise otherwise samples.

    NumPy's generators may change between versions, and an exercise must not.
    """
    key = derive_row_keys(derive_stage_key(seed, Stage.LENGTHS), range(1))
    return options[int(to_uniforms(key)[0] * len(options))]


def sample_compositions(total: int, shape: tuple[int, int], seed: int) -> Ints:
    """Return rows of non-negative integers that each sum to `total`."""
    proportions = generate(*shape, 1, alpha=1.5, length=total, seed=seed).topic_shares()
    return np.asarray((proportions * total).round(), np.int64)


def sample_mixture(seed: int) -> MixtureInTenths:
    """Return θ and φ in tenths, so that each word's probability is an integer percentage."""
    theta = 1 + sample_compositions(7, (1, 3), seed)[0]
    return MixtureInTenths(theta, sample_compositions(10, (3, WORD_COUNT), seed + SEED_STRIDE))


def sample_gibbs_state(seed: int) -> tuple[Corpus, FullConditional]:
    """Return three documents over two topics, and the full conditional of `GIBBS_TOKEN`.

    Each topic has a probability of at least 0.1, which rounding moves by under `GIBBS_TOLERANCE`.
    """
    while True:
        corpus = generate(3, 2, WORD_COUNT, alpha=2, beta=1, length=GIBBS_TOKEN + 1, seed=seed)
        chain = Chain(corpus.words, corpus.lengths, WORD_COUNT, 2, *GIBBS_PRIORS)
        conditional = chain.at(corpus.topics).conditional(GIBBS_TOKEN)
        rounded = conditional.doc_topic_term.round(2) * conditional.topic_word_term.round(2)
        rounding_error = abs(rounded[0] / rounded.sum() - conditional.probabilities[0])
        if conditional.probabilities.min() >= 0.1 and rounding_error < GIBBS_TOLERANCE:
            return corpus, conditional
        seed += SEED_STRIDE
