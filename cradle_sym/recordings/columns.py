"""Which columns to use: those that the user names, or else those that the headings suggest."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from cradle_sym.checks import is_list, listed, near, shown
from cradle_sym.errors import InputError
from cradle_sym.recordings.headings import RUN_PREFIX, heading
from cradle_sym.recordings.samples import ROW_ORDER
from cradle_sym.recordings.table import Column, Table
from cradle_sym.text.encoding import plain

Names = str | Sequence[str | int] | None


def named_columns(table: Table, names: Any, paced: bool) -> tuple[Column, list[Column]]:
    """The time and the other columns in `names`. The time may be left out."""
    if isinstance(names, str):
        names = [name for name in re.split(r"[,;](?![^(]*\))", plain(names)) if name.strip()]
    if not is_list(names) or not len(names := list(names)):
        raise InputError(f"--columns is {shown(names)}, but must be a list such as t,theta or 1,3.")
    first, *rest = chosen = [_named(table, str(name).strip()) for name in names]
    if len(set(chosen)) < len(chosen):
        raise InputError(f"--columns names one column twice. {table.offer()}")
    time = time_column(table, first, paced)
    timeless = first.heading.kind in ("angle", "rate", "position") and not _is_ordered(first)
    if rest and not timeless and not (paced and time is ROW_ORDER):
        return first, rest
    if time in chosen:
        raise InputError(f"--columns must name the time first, then the values. {table.offer()}")
    return time, chosen


def time_column(table: Table, beside: Column | None, paced: bool) -> Column:
    """The column of times; of several, the one that belongs to `beside`; of none, `ROW_ORDER`.

    `paced` says that the rows come at a known rate.
    """
    filled = [column for column in table.columns if len(column.known)]
    if len(filled) == 1 and not _is_ordered(filled[0]):  # whatever a title above it says
        return ROW_ORDER
    timed = [column for column in filled if column.heading.kind == "time" or column.clock]
    ordered = [column for column in filled if _is_ordered(column)]
    if timed:
        timed = [column for column in timed if column in ordered] or timed
        timed = [column for column in timed if not column.clock] or timed
        before = [column for column in timed if beside and column.number < beside.number]
        return before[-1] if before and before[-1].number > timed[0].number + 1 else timed[0]
    uncounted = [column for column in ordered if not counts_rows(column)]
    frames = [column for column in filled if column.heading.kind == "frame"]
    shuffled = [column for column in filled if not column.heading.kind and _is_even(column)]
    return (uncounted or frames or ordered or shuffled * (not paced) or [ROW_ORDER])[0]


def frame_column(table: Table) -> Column | None:
    return next((c for c in table.columns if c.heading.kind == "frame" and len(c.known)), None)


def value_columns(table: Table, paced: bool) -> list[Column]:
    """The columns that may hold a motion: not times, counters, constants or stray notes."""
    time, filled = time_column(table, None, paced), [c for c in table.columns if len(c.known)]
    if time is ROW_ORDER and len(filled) == 1:
        return filled
    rows = len(table.lines) if time is ROW_ORDER else len(time.known)
    others = [
        column
        for column in table.columns
        if column is not time
        and column.heading.kind not in ("time", "frame")
        and not column.clock
        and not counts_rows(column)
        and len(column.known) > (0 if column.heading.kind else rows / 10)
    ]
    moving = [
        column
        for column in others
        if column.heading.kind in ("position", "rate")
        or (
            np.ptp(column.known) > 0 and (column.heading.kind == "angle" or not _is_ordered(column))
        )
    ]
    if not others:
        raise InputError(f"{table.source} has no numbers beside its times. {table.offer()}")
    return moving or others


def swing_columns(
    table: Table, measured: str | None, paced: bool
) -> tuple[list[Column], list[Column]]:
    """The columns that hold the swing, and an x and y that can check them, if there are any."""
    columns = value_columns(table, paced)
    if len(columns) == 1 and (measured or columns[0].heading.kind in ("time", "frame")):
        return columns, []
    angles, rates, speeds, positions, unknown = (
        [column for column in columns if column.heading.kind == kind]
        for kind in ("angle", "rate", "speed", "position", "")
    )
    unknown += [c for c in columns if c.heading.kind == "index" and not _is_ordered(c)]
    if measured == "position" and (positions or unknown):
        angles, rates = [], []
    if measured == "angle" and (angles or unknown):
        rates, positions = [], positions * bool(angles)
    if measured == "rate" and (rates or len(unknown) <= 3):
        if not rates and 0 < len(axes := speeds or positions or unknown or angles) <= 3:
            return axes, []
        angles, positions = [], []
    points = _points(positions)
    # Tracker's θ and θr are one angle, and so are a column in degrees and one in radians.
    if angles and all(_same_angle(angles[0], other) for other in angles[1:]):
        return [max(angles, key=lambda column: column.heading.unit is not None)], points
    if not angles and points:
        return points, []
    named = {column.heading.axis for column in rates}
    if not angles and rates and len(named) == len(rates) and (len(named) == 1 or "" not in named):
        return rates, []
    if rivals := angles or rates or (positions if len(positions) > 2 else []):
        raise _ambiguous(table, rivals, paced)
    if positions:
        return positions, []
    if any(column.heading.kind == "acceleration" for column in columns):
        raise InputError(
            f"{table.source} holds accelerations, which do not give the angle of a swing. Record "
            f"with the gyroscope instead, or name other columns with --columns. {table.offer()}"
        )
    if len(columns) == 1 and (unit := columns[0].heading.unit) and unit.kind == "angle":
        return columns, []
    for column in table.columns:
        if column.heading.kind in ("angle", "rate", "position") and not len(column.known):
            raise InputError(
                f"{column.label.en} of {table.source} has no numbers. Export it again, or name "
                f"another column with --columns. {table.offer()}"
            )
    if not unknown:
        raise InputError(
            f"{table.source} has no column that is headed as an angle, as x and y, or as a "
            f"gyroscope's rate. Name the time and the swing with --columns. {table.offer()}"
        )
    if len(unknown) > (1 if measured == "angle" else 2):
        raise _ambiguous(table, unknown, paced)
    return unknown, []


def _points(positions: list[Column]) -> list[Column]:
    if len(positions) > 2:  # Tracker can give each point in pixels too
        positions = [c for c in positions if not c.heading.name.startswith("pixel")]
    xs, ys = ([c for c in positions if c.heading.axis == axis] for axis in "xy")
    zs = [c for c in positions if c.heading.axis == "z" and np.ptp(c.known) > 0]
    return xs + (ys or zs) if len(xs) == len(ys + zs) == 1 else []


def _ambiguous(table: Table, rivals: list[Column], paced: bool) -> InputError:
    chosen = rivals[: 1 + (rivals[0].heading.kind == "position")]
    example = [c for c in (time_column(table, rivals[0], paced), *chosen) if c is not ROW_ORDER]
    bare = len(rivals) > 2 and not any(c.heading.unit or c.heading.kind == "angle" for c in rivals)
    gyroscope = " For a gyroscope, name its axes and add --measured rate." * bare
    return InputError(
        f"{table.source} has several columns that could be the swing. Choose the time and the "
        f"angle, or the time, x and y, as in --columns {','.join(str(c.number) for c in example)}."
        f"{gyroscope} {table.offer()}"
    )


def _same_angle(one: Column, other: Column) -> bool:
    both = np.isfinite(one.values + other.values)
    a, b = np.diff(one.values[both]), np.diff(other.values[both])
    return len(a) > 2 and any(
        np.quantile(abs(a - factor * b), 0.8) < 0.02 * np.quantile(abs(a), 0.8)
        for factor in (1, np.pi / 180, 180 / np.pi)
    )


def _is_ordered(column: Column) -> bool:
    steps = np.diff(column.known)
    rises, falls = np.sum(steps > 0), np.sum(steps < 0)
    return bool(max(rises, falls) > 20 * min(rises, falls) and rises + falls > len(steps) / 10)


def _is_even(column: Column) -> bool:
    steps = np.diff(np.sort(column.known))
    return len(steps) > 2 and bool(np.ptp(np.quantile(steps, [0.2, 0.8])) < 0.2 * np.median(steps))


def counts_rows(column: Column) -> bool:
    known = column.known
    whole = len(known) > 2 and bool(np.all(known == np.round(known)))
    return whole and _is_ordered(column) and abs(np.median(np.diff(known))) == 1


def _key(text: str) -> str:
    return re.sub(r"[\s_:{}\"']", "", text.lower()).replace("θ", "theta").replace("ω", "omega")


def _named(table: Table, name: str) -> Column:
    columns = table.columns
    if name.isascii() and name.isdigit() and len(name) < 9:
        found = [column for column in columns if column.number == int(name)]
    else:
        key, wanted = _key(name), heading(name)
        generic = key in ("t", "time", "angle", "theta", "rate", "omega", "x", "y", "z")
        tests = (
            lambda head: head.text == name,
            lambda head: head.name == name,
            lambda head: key in (_key(head.text), _key(head.name)),
            lambda head: key in (_key(RUN_PREFIX.sub("", text)) for text in (head.text, head.name)),
            lambda head: generic and wanted.axis == head.axis != "",
            lambda head: generic and not wanted.axis and wanted.kind == head.kind,
            lambda head: len(key) > 2 and key in _key(head.text),
        )
        matches = ([column for column in columns if test(column.heading)] for test in tests)
        found = next(filter(None, matches), [])
    if len(found) > 1:
        raise InputError(
            f"{shown(name)} in --columns fits columns {listed(str(c.number) for c in found)} of "
            f"{table.source}. Give its number instead. {table.offer()}"
        )
    if not found:
        hint = near(name, [column.heading.name for column in columns])
        raise InputError(
            f"--columns names {shown(name)}, but {table.source} has no such column.{hint} "
            f"{table.offer()}"
        )
    if not len(found[0].known):
        raise InputError(f"{found[0].label.en} of {table.source} has no numbers. {table.offer()}")
    return found[0]
