"""Tokens labelled with their topics, and the priors that reproduce their statistics."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ldaviz.formats.read.archives import find_bundle_files, list_files, load_single_file
from ldaviz.formats.read.sources import MAX_BYTES, Source
from ldaviz.model.arrays import Ints
from ldaviz.model.generating.config import MAX_PHI_ENTRIES, MAX_TOPICS
from ldaviz.model.tokens import Tokens, count_pairs
from ldaviz.model.validation import check_size_limit, validate_positive_number
lazy from ldaviz.formats.read.tables.selection import parse_single_table
lazy from ldaviz.formats.read.tables.tokens import parse_token_table, read_bundle_tokens

MAX_STRENGTH = 10**6


@dataclass(frozen=True, eq=False)
class Labelled(Tokens):
    """D documents over K topics and V words, all indexed from 0.

    Attributes
    ----------
    vocabulary : tuple of str, length V
    words, topics : ndarray of int, shape (N,)
        The word and the topic of every token, in document order.
    lengths : ndarray of int, shape (D,)
    names : tuple of str, length K
        The label of each topic in the file.
    """

    names: tuple[str, ...]
    topics: Ints

    @cached_property
    def beta(self) -> Ints:
        """Token counts by topic and word, (K, V)."""
        return count_pairs(self.topics, self.words, (len(self.names), len(self.vocabulary)))

    @property
    def alpha(self) -> Ints:
        """Token counts by topic, (K,)."""
        return np.asarray(self.beta.sum(axis=1))

    @property
    def xi(self) -> float:
        """The mean document length, including empty documents."""
        return len(self.words) / len(self.lengths)

    def arguments(self, strength: float = 1.0) -> dict[str, Any]:
        """Return the arguments with which `generate` simulates similar documents.

        Parameters
        ----------
        strength : float
            Multiplies `alpha` and `beta`. Smaller values let documents and topics vary more.

        Returns
        -------
        dict
            ``n_docs``, ``n_topics``, ``vocabulary``, ``alpha`` (K,), ``beta`` (K, V) and ``xi``.
        """
        strength = validate_positive_number("strength", strength, MAX_STRENGTH)
        return {
            "n_docs": len(self.lengths),
            "n_topics": len(self.names),
            "vocabulary": list(self.vocabulary),
            "alpha": self.alpha * strength,
            "beta": self.beta * strength,
            "xi": self.xi,
        }


def read_labelled(
    source: Source, *, sheet: str | int | None = None, encoding: str | None = None
) -> Labelled:
    """Read tokens that are labelled with their topics.

    Parameters
    ----------
    source : path or binary file
        A CSV, TSV or .xlsx table with the columns doc, word and topic, or the zip of
        ``ldaviz generate``.
    sheet : str or int, optional
        The name of a workbook's sheet, or its number from 1.
    encoding : str, optional
        The character set of a text file. By default it is detected.

    Returns
    -------
    Labelled

    Raises
    ------
    InputError
        If the file cannot be read. The message names the cause and the cell.
    """
    entries = list_files([source])
    bundle = find_bundle_files(entries)
    token_table = bundle.get("documents.csv")
    if bundle and (token_table is None or token_table.size > MAX_BYTES):
        tokens, topics, names = read_bundle_tokens(bundle)
    else:
        file = load_single_file([token_table] if token_table else entries, encoding)
        tokens, topics, names = parse_single_table(file, sheet, parse_token_table, "read_labelled")
    check_size_limit("The column “topic”", "topics", MAX_TOPICS, len(names))
    check_size_limit(
        "The table", "entries of β", MAX_PHI_ENTRIES, len(names), len(tokens.vocabulary)
    )
    return Labelled(tokens.vocabulary, tokens.words, tokens.lengths, tuple(names), topics)
