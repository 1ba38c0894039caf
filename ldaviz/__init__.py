"""Exact, seeded sampling from Latent Dirichlet Allocation, and inference of its posterior."""

# Every import is lazy. Python runs this file before the command's first line, and the command
# could not handle Ctrl+C while NumPy and SciPy load.
lazy import ldaviz.interactive as interactive
lazy import ldaviz.model as model  # noqa: F401 (for `ldaviz.model.gibbs`)
lazy import ldaviz.plot as plot
lazy from ldaviz.analysis.export import save_fit
lazy from ldaviz.analysis.prevalence import estimate_prevalence
lazy from ldaviz.errors import InputError
lazy from ldaviz.exercises.conditional_check import check_gibbs_conditional
lazy from ldaviz.formats.read.corpus.reader import read_corpus
lazy from ldaviz.formats.read.labelled import read_labelled
lazy from ldaviz.formats.read.topics import read_topics
lazy from ldaviz.model.evaluation.cross_validation import choose_k
lazy from ldaviz.model.evaluation.stability import measure_stability
lazy from ldaviz.model.exact_posterior import enumerate_posterior
lazy from ldaviz.model.generating.corpus import Corpus
lazy from ldaviz.model.generating.joint import log_joint
lazy from ldaviz.model.generating.sampler import generate
lazy from ldaviz.model.gibbs.chain import Chain
lazy from ldaviz.model.inference.fitting import fit
lazy from ldaviz.model.inference.importing import import_model
lazy from ldaviz.model.inference.result import Fit

__all__ = [
    "Chain",
    "Corpus",
    "Fit",
    "InputError",
    "check_gibbs_conditional",
    "choose_k",
    "enumerate_posterior",
    "estimate_prevalence",
    "fit",
    "generate",
    "import_model",
    "interactive",
    "log_joint",
    "measure_stability",
    "plot",
    "read_corpus",
    "read_labelled",
    "read_topics",
    "save_fit",
]
