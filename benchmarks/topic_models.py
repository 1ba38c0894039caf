"""Corpora, peers and timers that the inference benchmarks share."""

import argparse
import os
import time
import warnings
from pathlib import Path

import numpy as np
import tomotopy
from lda.datasets import load_reuters, load_reuters_vocab

import ldaviz
from ldaviz.model.gibbs import warm_up
from ldaviz.model.inference.inputs import convert_to_tokens
from tests.support.gensim_process import run_with_gensim

FIRST_SEED = 7_000  # no seed from here on was used to choose the constants of a method

_GENSIM_FIT = """
import time
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
bags, words = list(Sparse2Corpus(counts, False)), dict(enumerate(map(str, range(counts.shape[1]))))
start = time.perf_counter()
model = LdaModel(bags, k, words, eval_every=None, random_state=seed, **options)
result = model.get_topics(), model.alpha, time.perf_counter() - start
"""


def list_seeds(count):
    return range(FIRST_SEED, FIRST_SEED + count)


def time_call(function, *arguments, **options):
    """Return the result of the call and its wall time in seconds."""
    start = time.perf_counter()
    result = function(*arguments, **options)
    return result, time.perf_counter() - start


def load_reuters_tokens():
    return convert_to_tokens(load_reuters(), load_reuters_vocab())


def load_corpora(paths):
    """Return Reuters and the corpus in each of `paths`, by name."""
    return {"Reuters": load_reuters_tokens()} | {p.name: ldaviz.read_corpus(p) for p in paths}


def generate_large_corpora():
    """Return two corpora of 800,000 tokens, with the vocabulary size and sparsity of real text."""
    shapes = {"generated, short documents": (20_000, 40), "generated, long documents": (400, 2_000)}
    return {
        name: ldaviz.generate(doc_count, 50, 10_000, 0.05, 0.02, length, FIRST_SEED)
        for name, (doc_count, length) in shapes.items()
    }


def split_corpus(tokens):
    """Return four fifths of the documents, and the rest without the words that only they have."""
    counts = tokens.counts()
    is_held_out = np.random.default_rng(FIRST_SEED).random(counts.shape[0]) < 0.2
    counts = counts[:, np.unique(counts[~is_held_out].indices)]
    return convert_to_tokens(counts[~is_held_out]), convert_to_tokens(counts[is_held_out])


def create_tomotopy_model(tokens, k, priors, seed):
    """Return an initialized model with fixed (α, β), or with its defaults if `priors` is empty."""
    model = tomotopy.LDAModel(k=k, seed=seed, **dict(zip(["alpha", "eta"], priors, strict=False)))
    if priors:
        model.optim_interval = 0  # otherwise it re-estimates α
    for words in np.split(tokens.words, tokens.lengths.cumsum()[:-1]):
        model.add_doc(words.astype(str).tolist())
    model.train(0, workers=1)
    return model


def get_tomotopy_phi(model, word_count):
    phi = np.zeros((model.k, word_count))
    columns = list(map(int, model.used_vocabs))
    phi[:, columns] = [model.get_topic_word_dist(k) for k in range(model.k)]
    return phi


def fit_gensim(tokens, k, seed, **options):
    """Return φ, α and the seconds of training, measured in gensim's own process."""
    return run_with_gensim(_GENSIM_FIT, counts=tokens.counts(), k=k, seed=seed, options=options)


def run_benchmarks(description, parts):
    """Run the parts named on the command line. A part takes the text files and yields lines."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", choices=parts, help="by default all")
    parser.add_argument("--text", nargs="*", type=Path, default=[], help="a document to a line")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The training result may differ")
    print(f"{os.process_cpu_count()} cores, tomotopy {tomotopy.__version__}")
    print(f"warm_up, which no figure below includes: {time_call(warm_up)[1]:.2f} s")
    for name in arguments.parts or parts:
        print(parts[name].__doc__)
        for line in parts[name](arguments.text):
            print(" ", line, flush=True)
