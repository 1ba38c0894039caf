"""The reader of a φ table."""

from ldaviz.formats.read.archives import find_bundle_files, list_files, load_single_file
from ldaviz.formats.read.sources import Source
from ldaviz.scenes.topics import TopicTable
lazy from ldaviz.formats.read.tables.matrix import parse_phi_table
lazy from ldaviz.formats.read.tables.selection import parse_single_table


def read_topics(
    source: Source, *, sheet: str | int | None = None, encoding: str | None = None
) -> TopicTable:
    """Read φ from a table of weights.

    Parameters
    ----------
    source : path or binary file
        A CSV, TSV or .xlsx table, or the zip of ``ldaviz generate``.
    sheet : str or int, optional
        The name of a workbook's sheet, or its number from 1.
    encoding : str, optional
        The character set of a text file. By default it is detected.

    Returns
    -------
    TopicTable
        ``phi`` of shape (K, V), whose rows are rescaled to sum to 1, ``vocabulary`` and ``names``.

    Raises
    ------
    InputError
        If the file cannot be read. The message names the cause and the cell.
    """
    entries = list_files([source])
    bundle = find_bundle_files(entries)
    file = load_single_file([bundle["phi.csv"]] if bundle else entries, encoding)
    return parse_single_table(file, sheet, parse_phi_table, "read_topics")
