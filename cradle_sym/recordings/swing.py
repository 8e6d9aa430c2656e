"""One pendulum's swing, from whatever recorded it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cradle_sym.checks import is_list, listed, number, shown
from cradle_sym.errors import InputError
from cradle_sym.recordings import angles, doubts, measures, positions
from cradle_sym.recordings.columns import (
    Names,
    frame_column,
    named_columns,
    swing_columns,
    time_column,
)
from cradle_sym.recordings.rows import in_order, merged, one_run, usable_rows
from cradle_sym.recordings.sentence import Notes, Sentence
from cradle_sym.recordings.sources import Sheet, read_table
from cradle_sym.recordings.table import Array, Column, Table, note_stray_header
from cradle_sym.recordings.times import seconds, timed
from cradle_sym.recordings.units import Unit
from cradle_sym.text.encoding import plain


@dataclass(frozen=True, eq=False)
class Swing:
    t: Array  # s, strictly increasing
    values: Array  # rad, or rad/s
    rate: bool  # whether the values are a gyroscope's rate
    scale_error: float  # relative standard error of the angles' scale, from the circle's radius
    reading: tuple[Sentence, ...]
    warnings: tuple[Sentence, ...]
    doubts: doubts.Doubts
    length_unit: str  # of --length: "m"; that of the positions, "px"; or "" if they have none


@dataclass(frozen=True)
class _Options:
    measured: str | None
    angle_unit: Unit | None
    time_unit: str | None
    fps: float | None
    pivot: complex | None
    run: Sheet
    length: float | None


def read_swing(
    data: Any,
    *,
    columns: Names = None,
    measured: str | None = None,
    angle_unit: str | None = None,
    counts: float | None = None,
    time_unit: str | None = None,
    fps: float | None = None,
    decimal: str | None = None,
    pivot: Any = None,
    sheet: Sheet = None,
    length: float | None = None,
) -> Swing:
    """The swing in a file, or in columns such as `(t, theta)`. See docs/fitting.md."""
    unit, pivot = angles.given_unit(angle_unit, counts), _pivot(pivot)
    measured, paced = measures.checked_measure(measured, unit), fps is not None
    length = None if length is None else number("--length", length, above=0, unit="m")
    table, run = read_table(data, decimal, sheet)
    options = _Options(measured, unit, time_unit, fps, pivot, run, length)
    if columns is not None:
        return _swing(table, *named_columns(table, columns, paced), options)
    chosen, points = swing_columns(table, measured, paced)
    time = (paced and frame_column(table)) or time_column(table, chosen[0], paced)
    swing = _swing(table, time, chosen, options)
    if (
        points
        and not measured
        and (traced := _if_it_disagrees(swing, table, time, points, options))
    ):
        label, chosen = chosen[0].label, points
        warning = Sentence(
            f"{label.en} disagrees with x and y, so it is not used: it may be measured about an "
            "origin that is not the pivot, or be in another unit. --columns can choose it.",
            f"{label.zh}与 x、y 坐标不符（原点可能不在悬点，或单位不同），未被采用。"
            "可用 --columns 选用该列。",
        )
        swing = replace(traced, warnings=(*traced.warnings, warning))
    return replace(swing, reading=swing.reading + _unused(table, chosen))


def _unused(table: Table, chosen: list[Column]) -> tuple[Sentence, ...]:
    labels = [
        column.label
        for column in table.columns
        if column not in chosen and column.heading.kind in ("angle", "rate", "position")
    ]
    if not labels:
        return ()
    en, zh = zip(*labels[:8], strict=True)
    return (
        Sentence(
            f"Not used, unless --columns says so: {listed(en)}.",
            f"未采用{'、'.join(zh)}，可用 --columns 选用。",
        ),
    )


def _pivot(pivot: Any) -> complex | None:
    if pivot is None:
        return None
    parts = plain(pivot).strip("()[] ").split(",") if isinstance(pivot, str) else pivot
    try:
        x, y = (number("--pivot", float(part)) for part in (parts if is_list(parts) else ()))
    except (TypeError, ValueError):
        raise InputError(
            f"--pivot is {shown(pivot)}, but must be x and y in the file's units, as in 0.3,1.05."
        ) from None
    return complex(x, y)


def _swing(table: Table, time: Column, columns: list[Column], options: _Options) -> Swing:
    notes = Notes()
    notes.extend(table.notes)
    time = timed(table, time, columns[0], options.time_unit, options.fps, notes)
    rows = usable_rows(table, time, columns, notes, whole=True)
    rows = in_order(
        table, time.values, one_run(table, time.values, rows, options.run, notes), notes
    )
    t = seconds(table, time, time.values[rows], options.time_unit, options.fps, notes)
    of_time = doubts.of_time(time, time.values[rows], options.fps)
    cells = np.column_stack([column.values[rows] for column in columns])
    said = options.measured, options.angle_unit
    kind, scale_error, length_unit = measures.measure_of(table, columns, *said, notes), 0.0, "m"
    guessed = not (any(said) or measures.are_headed(columns))
    flags = ["--time-unit"] * (options.fps is None and not options.time_unit)
    note_stray_header(
        table, flags + ["--angle-unit"] * (kind != "position" and not options.angle_unit), notes
    )
    advice: list[Sentence] = []
    if kind == "position":
        values, kept, scale_error, by_length = (
            positions.from_points(columns, cells, options.pivot, options.length, guessed, notes)
            if len(columns) == 2
            else positions.from_one_position(columns[0], cells[:, 0], options.length, notes)
        )
        t, rows, advice = t[kept], rows[kept], doubts.of_points(options.pivot is not None, guessed)
        if by_length:
            unit = columns[0].heading.unit or columns[-1].heading.unit
            advice = [doubts.OF_ONE_POSITION]
            length_unit = {"length": "m", "pixels": "px"}.get(unit.kind, "") if unit else ""
    else:
        units = [measures.unit_of(column, *said, notes) for column in columns]
        if kind == "rate":
            values = angles.rates(columns, t, cells, units, notes)
        else:
            values, by_size = angles.radians(columns[0], cells[:, 0], units[0], notes)
            advice = doubts.of_angle(columns[0], cells[:, 0], by_size, guessed)
    if options.pivot is not None and (kind, len(columns)) != ("position", 2):
        notes.warn(
            "--pivot is not used: it is for x and y.", "--pivot 只用于 x、y 坐标，未被采用。"
        )
    t, values = merged(table, rows, t, values[:, None], notes)
    read, warned = tuple(notes.reading), tuple(notes.warnings)
    doubted = doubts.Doubts(tuple(advice), of_time, guessed)
    return Swing(t, values[:, 0], kind == "rate", scale_error, read, warned, doubted, length_unit)


def _if_it_disagrees(
    direct: Swing, table: Table, time: Column, points: list[Column], options: _Options
) -> Swing | None:
    """The swing from x and y, if it shows that the file's angle is not the one at the pivot."""
    try:
        traced = _swing(table, time, points, replace(options, angle_unit=None, length=None))
    except InputError:
        return None
    _, here, there = np.intersect1d(direct.t, traced.t, return_indices=True)
    if len(here) < 3:
        return None
    a, b = (each - np.mean(each) for each in (direct.values[here], traced.values[there]))
    misses = min(a - b, a + b, key=np.var)
    misses -= np.median(misses)
    noise = np.median(np.abs(np.diff(misses, 2)))
    allowed = (0.005 + 3 * traced.scale_error) * np.quantile(np.abs(b), 0.8) + 1.5 * noise
    return traced if np.quantile(np.abs(misses), 0.8) > allowed else None
