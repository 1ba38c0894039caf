"""Group documents by each metadata column: into periods, numeric ranges or categories."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from ldaviz.analysis.prevalence import ClusteredPrevalence, ClusterOption, compare_groups
from ldaviz.figures.chart import Axis
from ldaviz.figures.fitted.prevalence import RANGE_SEPARATOR, Groups
from ldaviz.formats.read.corpus.metadata import parse_metadata
from ldaviz.formats.read.documents import Documents
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.inference.result import Fit

POSITION_COLUMN = "place in the file"  # a value of `by=` in links
_MIN_BINS, _MAX_BINS, _MAX_CATEGORIES, _MAX_COLUMNS = 6, 30, 12, 60
_MIN_DOCUMENTS_PER_BIN = 10  # on average; fewer give intervals too wide to read
_YEAR_RANGE = (1400, 2200)
_MAX_MAGNITUDE = 1e100


class Grouping(NamedTuple):
    groups: Groups
    group_ids: Ints  # (D,), −1 for a missing value


class Comparison(NamedTuple):
    groups: Groups
    estimate: ClusteredPrevalence


@dataclass(frozen=True, eq=False)
class GroupedMetadata:
    metadata: pd.DataFrame
    groupings: dict[str, Grouping]  # of the columns with two or more groups, temporal ones first
    cluster_columns: list[str]  # those with repeated values

    @classmethod
    def from_documents(cls, documents: Documents) -> Self:
        cells = dict(islice(documents.metadata_cells.items(), _MAX_COLUMNS))
        metadata = parse_metadata(cells, pd.RangeIndex(len(documents.lengths)))
        temporal: dict[str, Grouping] = {}
        categorical: dict[str, Grouping] = {}
        numeric: dict[str, Grouping] = {}
        cluster_columns = []
        for label in cells:
            column = metadata[label]
            distinct_count = column.nunique()
            if 1 < distinct_count < column.count():
                cluster_columns.append(label)
            if is_datetime64_any_dtype(column):
                temporal[label] = _group_dates(column)
            elif is_numeric_dtype(column):
                present = column.dropna()
                is_year = present.between(*_YEAR_RANGE).all() and (present % 1 == 0).all()
                (temporal if is_year else numeric)[label] = _group_numbers(_to_floats(column))
            elif distinct_count <= max(_MAX_CATEGORIES, column.count() / 2):
                categorical[label] = _group_categories(column)
        numeric.setdefault(POSITION_COLUMN, _group_numbers(np.arange(1.0, len(metadata) + 1)))
        groupings = (temporal | categorical | numeric).items()
        usable = {
            label: grouping for label, grouping in groupings if len(grouping.groups.names) > 1
        }
        return cls(metadata, usable, cluster_columns)

    @property
    def nbytes(self) -> int:
        index_bytes = sum(grouping.group_ids.nbytes for grouping in self.groupings.values())
        return index_bytes + int(self.metadata.memory_usage().sum())

    def select_column(self, label: str) -> str:
        """Return `label` if it has groups, else the first column that has, else ""."""
        return label if label in self.groupings else next(iter(self.groupings), "")

    def compare_topics(self, fit: Fit, by: str, cluster: ClusterOption = None) -> Comparison | None:
        """Return None unless two or more groups of the column `by` have a non-empty document."""
        if by not in self.groupings:
            return None
        (names, positions), group_ids = self.groupings[by]
        if len(np.unique(group_ids[(group_ids >= 0) & (fit.lengths > 0)])) < 2:
            return None
        estimate = compare_groups(fit, group_ids, self.metadata, by, cluster)
        used = estimate.used_groups
        groups = Groups([names[i] for i in used], None if positions is None else positions[used])
        return Comparison(groups, estimate)


def _group_numbers(values: Floats) -> Grouping:
    """Group by value if there are few distinct values, and otherwise by round ranges."""
    values = np.where(np.abs(values) < _MAX_MAGNITUDE, values, np.nan)
    present = values[~np.isnan(values)]
    max_bins = int(np.clip(len(present) // _MIN_DOCUMENTS_PER_BIN, _MIN_BINS, _MAX_BINS))
    if len(np.unique(present)) <= max(max_bins, _MAX_CATEGORIES):
        return _group_by_value(values, _format_number)
    first, second, *_ = Axis.with_round_ticks(0, np.ptp(present), max_intervals=max_bins).ticks
    width = second - first
    span = max(width - 1, 0) if (present % 1 == 0).all() else width

    def format_range(start: float) -> str:
        bounds = (max(start, present.min()), min(start + span, present.max()))
        return RANGE_SEPARATOR.join(dict.fromkeys(map(_format_number, bounds)))

    return _group_by_value(np.floor(values / width + 1e-9) * width, format_range)


def _group_dates(dates: pd.Series) -> Grouping:
    """Group by day, month or year: the finest that gives few enough groups."""
    for unit in ("D", "M"):
        periods = dates.to_numpy().astype(f"datetime64[{unit}]")
        is_missing = np.isnat(periods)
        distinct = np.unique(periods[~is_missing])
        if len(distinct) <= 2 * _MAX_BINS:
            groups = Groups(list(map(str, distinct)), distinct.astype(np.int64).astype(np.float64))
            return Grouping(groups, np.where(is_missing, -1, np.searchsorted(distinct, periods)))
    return _group_numbers(_to_floats(dates.dt.year))


def _group_by_value(values: Floats, format_name: Callable[[float], str]) -> Grouping:
    group_ids, positions = pd.factorize(values, sort=True)
    return Grouping(Groups(list(map(format_name, positions.tolist())), positions), group_ids)


def _group_categories(column: pd.Series) -> Grouping:
    """Group by the most frequent values, in alphabetical order, and pool all others."""
    counts = column.value_counts()
    has_others = len(counts) > _MAX_CATEGORIES
    names = sorted(map(str, counts.index[: _MAX_CATEGORIES - 1] if has_others else counts.index))
    indices = column.map({name: index for index, name in enumerate(names)}).fillna(len(names))
    group_ids = np.where(column.isna(), -1, indices.to_numpy(np.int64))
    if has_others:
        names.append(f"{len(counts) - len(names):,} others")
    return Grouping(Groups(names, None), group_ids)


def _to_floats(column: pd.Series) -> Floats:
    return column.to_numpy(np.float64, na_value=np.nan)


def _format_number(value: float) -> str:
    return f"{value:z.12g}".replace("-", "−")
