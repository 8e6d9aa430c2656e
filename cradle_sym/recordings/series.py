"""Several coordinates against time, for fitting a cradle or a user's own system."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cradle_sym.checks import listed
from cradle_sym.recordings.angles import given_unit, in_radians, stated_unit, unit_by_size, why
from cradle_sym.recordings.columns import (
    Names,
    counts_rows,
    frame_column,
    named_columns,
    time_column,
    value_columns,
)
from cradle_sym.recordings.encoders import COUNTS, inferred_unit
from cradle_sym.recordings.rows import in_order, merged, one_run, usable_rows
from cradle_sym.recordings.sentence import Notes, Sentence
from cradle_sym.recordings.sources import Sheet, read_table
from cradle_sym.recordings.table import Array, Column, Table, note_stray_header
from cradle_sym.recordings.times import seconds, timed
from cradle_sym.recordings.units import Unit, rare_unit


@dataclass(frozen=True, eq=False)
class Series:
    t: Array  # s, strictly increasing
    values: Array  # (rows, columns), in SI and radians where the unit is known; NaN where lost
    names: tuple[str, ...]
    reading: tuple[Sentence, ...]
    warnings: tuple[Sentence, ...]


def read_series(
    data: Any,
    *,
    columns: Names = None,
    angles: bool,
    angle_unit: str | None = None,
    counts: float | None = None,
    time_unit: str | None = None,
    fps: float | None = None,
    decimal: str | None = None,
    sheet: Sheet = None,
) -> Series:
    """Time and other columns. With `angles`, those with no unit are angles, all in one unit."""
    given, paced = given_unit(angle_unit, counts), fps is not None
    table, run = read_table(data, decimal, sheet)
    time, chosen = (
        _all_columns(table, paced) if columns is None else named_columns(table, columns, paced)
    )
    if paced and columns is None:
        time = frame_column(table) or time
    notes = table.notes
    time = timed(table, time, chosen[0], time_unit, fps, notes)
    flags = ["--time-unit"] * (not paced and not time_unit) + ["--angle-unit"] * (not given)
    note_stray_header(table, flags, notes)
    rows = usable_rows(table, time, chosen, notes, whole=False)
    rows = in_order(table, time.values, one_run(table, time.values, rows, run, notes), notes)
    t = seconds(table, time, time.values[rows], time_unit, fps, notes)
    values = np.column_stack([column.values[rows] for column in chosen])
    units = [_unit(column, given, notes) for column in chosen]
    if angles:
        units = [
            unit or inferred_unit(column, values[:, i], notes)
            for i, (column, unit) in enumerate(zip(chosen, units, strict=True))
        ]
    bare = [
        angles and not unit and not column.heading.unknown_unit
        for column, unit in zip(chosen, units, strict=True)
    ]
    # Together, since a ball that hardly moves stays within ±π in degrees too.
    shared = unit_by_size(values[:, bare], notes) if np.isfinite(values[:, bare]).any() else None
    groups: dict[Sentence, list[Sentence]] = {}
    for i, column in enumerate(chosen):
        reason = Sentence("as written", "按原数值读取")
        if unit := shared if bare[i] else units[i]:
            reason = why(unit, bare[i])
            if unit.kind == "angle":
                values[:, i] = in_radians(values[:, i], unit, notes)
            else:
                values[:, i] *= unit.factor
        groups.setdefault(reason, []).append(column.label)
    for reason, labels in groups.items():
        en, zh = zip(*labels, strict=True)
        notes.say(f"Read {listed(en)} {reason.en}.", f"{'、'.join(zh)}：{reason.zh}。")
    t, values = merged(table, rows, t, values, notes)
    names = tuple(column.heading.name or f"column {column.number}" for column in chosen)
    return Series(t, values, names, tuple(dict.fromkeys(notes.reading)), tuple(notes.warnings))


def _all_columns(table: Table, paced: bool) -> tuple[Column, list[Column]]:
    """Constant columns too, since a ball may stay at rest."""
    time = time_column(table, None, paced)
    others = [
        column
        for column in table.columns
        if column is not time
        and len(column.known)
        and not (column.heading.kind in ("time", "frame") or counts_rows(column))
    ]
    return time, others or value_columns(table, paced)


def _unit(column: Column, given: Unit | None, notes: Notes) -> Unit | None:
    head = column.heading
    if given and (
        head.unit.kind in ("angle", "rate")
        if head.unit
        else not head.unknown_unit or COUNTS.search(head.unknown_unit)
    ):
        return stated_unit(column, given, notes)
    if COUNTS.search(head.unknown_unit):
        return None
    return head.unit or (rare_unit(head.unknown_unit) if head.unknown_unit else None)
