"""Two columns of a file, as a function of one variable. Nothing is guessed, and no row left out."""

from typing import Any

import numpy as np

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike
from cradle_sym.recordings.sources import read_table
from cradle_sym.recordings.table import Array, Column, Table
from cradle_sym.recordings.units import rare_unit


def read_pair(
    path: PathLike, columns: Any, scale: float | None, sheet: Any, decimal: Any
) -> tuple[Array, Array]:
    """In SI units and radians. `scale` takes the place of the unit that heads the second."""
    table, _ = read_table(path, decimal, sheet)
    if table.spoilt_row:
        raise InputError(
            f"{table.source}, {table.line_word} {table.spoilt_row}, has a cell that is no number. "
            "Mend it, or remove the row."
        )
    if table.stray_header:
        raise InputError(
            f"{table.source}, line {table.stray_header}, names units, but does not match the "
            "columns below it. Give each column one heading, as in t (ms)."
        )
    x, y = _chosen(table, columns)
    rows = np.flatnonzero(np.isfinite(x.values) | np.isfinite(y.values))
    for column in (x, y):
        for row in (
            rows[0] + np.flatnonzero(~np.isfinite(column.values[rows[0] : rows[-1] + 1]))[:1]
        ):
            cell = shown(column.unreadable[row]) if row in column.unreadable else "no number"
            raise InputError(
                f"{table.source}, {table.place(row).en}, has {cell} in {column.label.en}. "
                "Give a number there, or remove the row."
            )
    for row in rows[1:][np.diff(x.values[rows]) * (x.values[rows[-1]] - x.values[rows[0]]) <= 0][
        :1
    ]:
        raise InputError(
            f"{table.source}, {table.place(row).en}: {x.label.en} must rise from row to row, but "
            f"{shown(x.values[row])} follows {shown(x.values[row - 1])}. Sort the rows, and give "
            "each value once."
        )
    first = x.values[rows] - x.values[rows[0]] if x.clock else x.values[rows]
    first = first * _factor(table, x, "Write it in a unit such as s, ms, m or deg")
    remedy = "Give what turns its numbers into SI units, as in scale = 9.81, or scale = 1"
    return first, y.values[rows] * (_factor(table, y, remedy) if scale is None else scale)


def _chosen(table: Table, given: Any) -> list[Column]:
    filled = [column for column in table.columns if len(column.known)]
    if given is None and len(filled) == 2:
        return sorted(filled, key=lambda column: column.heading.kind != "time")
    if len(filled) < 2:
        raise InputError(f"{table.source} has one column of numbers, but a table needs two.")
    if not isinstance(given, list) or len(given) != 2:
        raise InputError(
            f"{table.source} has {len(filled)} columns of numbers. Choose two by heading or "
            f'number, as in columns = ["t", 3]. {table.offer()}'
        )
    chosen = []
    for item in given:
        word = str(item).strip().lower()
        found = [x for x in filled if word in (x.heading.text.lower(), x.heading.name.lower())]
        found = [x for x in filled if x.number == item] if type(item) is int else found
        if len(found) != 1:
            count = "more than one" if found else "no"
            raise InputError(f"{table.source} has {count} column {shown(item)}. {table.offer()}")
        chosen += found
    return chosen


def _factor(table: Table, column: Column, remedy: str) -> float:
    heading = column.heading
    if column.clock or not (heading.unit or heading.unknown_unit):
        return 1.0
    unit = heading.unit or rare_unit(heading.unknown_unit)
    if unit is None or unit.kind in ("pixels", "frame"):
        raise InputError(f"the unit of {column.label.en} in {table.source} is not known. {remedy}.")
    return unit.factor
