"""Vectorized sampling from many categorical distributions, by inverse CDF."""

import numpy as np

from ldaviz.model.arrays import Floats, Ints


def compute_cdf(probabilities: Floats) -> Floats:
    """Return cumulative sums that end at exactly 1, so that probability 0 is never drawn."""
    sums = np.cumsum(probabilities, axis=1)
    sums /= sums[:, -1:].copy()
    return sums


def invert_cdf(cdf: Floats, rows: Ints, uniforms: Floats) -> Ints:
    """Return, per uniform, the first column where its row of `cdf` exceeds it, by bisection."""
    flat, width = cdf.ravel(), cdf.shape[1]
    position = rows * np.intp(width)
    column = np.zeros(len(rows), np.min_scalar_type(-width))  # narrow integers are faster
    while width > 1:
        half = width // 2
        step = (flat[half - 1 :].take(position) <= uniforms) * column.dtype.type(half)
        column += step
        width -= half
        if width > 1:
            position += step
    return column


class GuideTable:
    """`invert_cdf` for a few wide rows that are sampled many times.

    (0, 1) is divided into equal cells. Most lie within one outcome, and need a single lookup.
    """

    _AMBIGUOUS = -1
    _CELLS_PER_OUTCOME = 32

    def __init__(self, probabilities: Floats, draw_count: float) -> None:
        self.cdf = compute_cdf(probabilities)
        row_count, width = self.cdf.shape
        # A power of two makes the scaling exact; a table larger than the sample is a net cost.
        target_count = min(
            self._CELLS_PER_OUTCOME * width, draw_count / row_count / 2, 2**21 / row_count
        )
        self.cell_count = 1 << int(target_count).bit_length()
        self.cells = np.empty((row_count, self.cell_count), np.min_scalar_type(-width))
        outcomes = np.arange(width, dtype=self.cells.dtype)
        for cells, cdf in zip(self.cells, self.cdf, strict=True):
            scaled = cdf * self.cell_count
            ends = np.ceil(scaled).astype(np.intp)
            cells[:] = outcomes.repeat(np.diff(ends, prepend=0))
            cells[ends[ends != scaled] - 1] = self._AMBIGUOUS

    def invert_cdf(self, rows: Ints, uniforms: Floats) -> Ints:
        cell = (uniforms * self.cell_count).astype(np.int32)
        cell += rows * np.int32(self.cell_count)
        outcomes = self.cells.take(cell)
        ambiguous = np.flatnonzero(outcomes == self._AMBIGUOUS)
        outcomes[ambiguous] = invert_cdf(self.cdf, rows[ambiguous], uniforms[ambiguous])
        return outcomes
