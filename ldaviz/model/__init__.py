"""The mathematics: generation, inference and evaluation, on NumPy and SciPy."""

from ldaviz.model import gibbs  # noqa: F401 (`import ldaviz` is enough for `ldaviz.model.gibbs`)
