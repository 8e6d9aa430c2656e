"""A column of times, in seconds."""

from typing import Any

import numpy as np

from cradle_sym.checks import number, refuse_given
from cradle_sym.errors import InputError
from cradle_sym.recordings.samples import ROW_ORDER, sample_numbers
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.table import Array, Column, Table
from cradle_sym.recordings.units import SECOND, UNITS, Unit, flag_unit, rare_unit

UNIX_TIMES = (1e9, 4e9)  # s: the years 2001 to 2096


def timed(
    table: Table, time: Column, beside: Column, time_unit: Any, fps: float | None, notes: Notes
) -> Column:
    """The column of times, or for `ROW_ORDER` the numbers of the samples `beside` it."""
    if time is not ROW_ORDER:
        return time
    if fps is None:
        other = f", or name the time first in --columns. {table.offer()}"
        raise InputError(
            f"{table.source} has no column of times. If its rows are evenly spaced in time, give "
            f"their number a second, as in --fps 100{other if len(table.columns) > 1 else '.'}"
        )
    refuse_given(
        f"is for times, and {table.source} has none. Leave it out", **{"--time-unit": time_unit}
    )
    return sample_numbers(table, beside, notes)


def seconds(
    table: Table, column: Column, t: Array, time_unit: str | None, fps: float | None, notes: Notes
) -> Array:
    """`t`, the rising values of the rows used from `column`, in seconds."""
    given = flag_unit("--time-unit", time_unit, ("time",), "s or ms")
    label, own = column.label, column.heading.unit
    if fps is not None:
        fps = number("--fps", fps, at_least=1e-6, at_most=1e9)
        if given or column.clock or (own and own.kind == "time") or np.any(t != np.round(t)):
            raise InputError(
                f"--fps is for frame numbers, but {label.en} of {table.source} is read as times. "
                "Leave it out, or name a column of frame numbers first in --columns."
            )
        notes.say(
            f"Time is {label.en}, {'in frames ' * bool(column.number)}at {fps:g} a second.",
            f"时间取自{label.zh}{'的帧号' * bool(column.number)}，每秒 {fps:g} 帧。",
        )
        return t / fps
    if column.clock:
        if given:
            notes.warn(
                "--time-unit is not used: the time is a clock's reading.",
                "时间是时钟读数，--time-unit 未被采用。",
            )
        notes.say(
            f"Time is {label.en}, a clock's reading, counted from the first row.",
            f"时间取自{label.zh}的时钟读数，从第一行起算。",
        )
        return np.round(t - t[0], 9)
    if given and own and own != given:
        notes.warn(
            f"{label.en} is read in {given.symbol}, as --time-unit says, against its heading.",
            f"{label.zh}按 --time-unit 以 {given.symbol} 为单位读取，与表头不符。",
        )
    unit = given or _unit(table, column, t)
    stamped = UNIX_TIMES[0] < t[0] * unit.factor < UNIX_TIMES[1]
    assumed = not (given or own or stamped) and unit is SECOND
    notes.say(
        f"Time is {label.en}, {'taken to be ' * assumed}in {unit.symbol}"
        f"{', counted from the first row' * bool(stamped)}.",
        f"时间取自{label.zh}，单位{'按' if assumed else '为'} {unit.symbol}{' 计' * assumed}"
        f"{'，从第一行起算' * bool(stamped)}。",
    )
    return (t - t[0] if stamped else t) * unit.factor


def _unit(table: Table, column: Column, t: Array) -> Unit:
    head, where = column.heading, f"{column.label.en} of {table.source}"
    unit = head.unit or (rare_unit(head.unknown_unit) if head.unknown_unit else None)
    if unit and unit.kind == "time":
        return unit
    if head.kind in ("frame", "index"):
        raise InputError(
            f"{where} counts frames or rows, not time. Give their number a second with --fps."
        )
    if unit:
        raise InputError(f"{where} is not a time. Name the time first in --columns.")
    for symbol in ("ms", "us", "ns"):
        if UNIX_TIMES[0] < t[0] * UNITS[symbol].factor < UNIX_TIMES[1]:
            return UNITS[symbol]
    steps = np.diff(np.unique(t))
    if len(steps) and not 1e-5 < (step := np.median(steps)) < 0.99:
        raise InputError(
            f"{where} has no unit, and its steps of {step:g} are odd for seconds. Give its unit, "
            "as in --time-unit ms or --time-unit s, or give --fps if it counts frames."
        )
    return SECOND
