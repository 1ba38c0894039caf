"""The fixed φ and θ as editable tables of weights."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ldaviz.errors import InputError
from ldaviz.figures.figure import Figure
from ldaviz.figures.labels import Labels
from ldaviz.formats.read.numerals import parse_weight
from ldaviz.markup import Content
from ldaviz.model.arrays import Floats
from ldaviz.scenes import edits
from ldaviz.scenes.codecs import MAX_WEIGHT, Weights
from ldaviz.scenes.scene import Scene
from ldaviz.ui.page import Panel

# A semicolon, a tab, or spaces after an optional comma. "50 %" and "0,5" are one weight each.
_WEIGHT_SEPARATOR = re.compile(r" *[;\t] *|,? +(?![ %])")
_CELL_NAME = re.compile(r"(phi|theta)_(\d{1,3})_(\d{1,3})")  # table, row and column
_ROW_SUM_TOLERANCE = 0.005


@dataclass(frozen=True)
class WeightTable:
    """The weights of one fixed variable, before each row is rescaled to sum to 1."""

    title: Content
    weights: Floats  # (rows, columns)
    row_labels: list[Content]
    column_labels: dict[int, str]  # by column index, in display order
    with_row: Callable[[Scene, int, Weights], Scene]


def build_weight_tables(scene: Scene) -> dict[str, WeightTable]:
    """Return a table for each variable of `scene` that is fixed and not uploaded, by name."""
    labels, tables = Labels(scene.vocabulary, scene.topic_names), {}
    if not (scene.draws_phi or scene.table):
        tables["phi"] = WeightTable(
            t"Weights of φ.",
            scene.get_phi_weights(),
            list(map(labels.render_topic, range(scene.k))),
            {word: scene.vocabulary[word] for word in scene.word_order},
            edits.with_phi_row,
        )
    if not scene.draws_theta:
        tables["theta"] = WeightTable(
            t"Weights of θ.",
            scene.get_theta_weights()[None],
            ["θ"],
            {topic: f"topic {topic + 1}" for topic in range(scene.n_topics)},
            lambda scene, _, row: edits.with_theta(scene, row),
        )
    return tables


def create_table_panels(scene: Scene) -> list[Panel]:
    def create_panel(name: str, table: WeightTable) -> Panel:
        return Panel(
            f"{name}-table",
            table.title,
            lambda: _render_table(name, table),
            is_primary=True,
            is_figure=False,
        )

    return [create_panel(name, table) for name, table in build_weight_tables(scene).items()]


def apply_cell_edits(scene: Scene, change: Mapping[str, str]) -> Scene:
    """Return `scene` with the text of each table cell that `change` names.

    Several weights in one cell fill the cells to its right, and several lines the rows below it.
    """
    for name, text in change.items():
        if match := _CELL_NAME.fullmatch(name):
            table, row, column = build_weight_tables(scene).get(match[1]), match[2], match[3]
            if (
                not table
                or int(row) >= len(table.weights)
                or int(column) not in table.column_labels
            ):
                raise InputError("The edited cell is no longer in the table")
            try:
                scene = _fill_cells(scene, table, int(row), int(column), text)
            except InputError as error:
                label = table.column_labels[int(column)]
                raise InputError(f"In row {int(row) + 1}, under {label}: {error}") from None
    return scene


def _fill_cells(scene: Scene, table: WeightTable, row: int, column: int, text: str) -> Scene:
    columns = list(table.column_labels)
    columns = columns[columns.index(column) :]
    lines = [line.strip(" ") for line in text.splitlines() if line.strip()] or ["0"]
    if len(lines) > (row_count := len(table.weights) - row):
        raise InputError(f"{len(lines)} rows do not fit into the {row_count} from here down")
    for index, line in enumerate(lines, row):
        cells = _WEIGHT_SEPARATOR.split(line)
        if len(cells) > len(columns):
            raise InputError(
                f"{len(cells)} weights do not fit into the {len(columns)} from here on"
            )
        weights = np.array(table.weights[index], dtype=float)
        weights[columns[: len(cells)]] = list(map(parse_weight, cells))
        if not 0 < weights.max() <= MAX_WEIGHT:
            raise InputError(f"a row needs a weight above 0, and none above {MAX_WEIGHT:,.0f}")
        scene = table.with_row(scene, index, tuple(float(f"{value:.6g}") for value in weights))
    return scene


def _render_table(name: str, table: WeightTable) -> Figure:
    header = [t'<th scope="col">{label}</th>' for label in table.column_labels.values()]
    rows, row_sums = [], table.weights.sum(axis=1)
    for row, weights in enumerate(table.weights.tolist()):
        cells = [
            t'<td><input name="{name}_{row}_{column}" value="{weights[column]:.6g}" '
            t'aria-label="Row {row + 1}, {label}" autocomplete="off" data-table-cell></td>'
            for column, label in table.column_labels.items()
        ]
        rows.append(
            t'<tr><th scope="row">{table.row_labels[row]}</th>{cells}'
            t'<td class="row-sum">{row_sums[row]:.4g}</td></tr>'
        )
    is_rescaled = (abs(row_sums - 1) > _ROW_SUM_TOLERANCE).any()
    return Figure(
        t'<div class="weight-table"><table><thead><tr><td></td>{header}<th scope="col">sum</th>'
        t"</tr></thead><tbody>{rows}</tbody></table></div>",
        "A row that does not sum to 1 is rescaled." if is_rescaled else "",
    )
