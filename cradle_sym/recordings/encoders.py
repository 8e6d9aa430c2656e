"""The counts of a rotary encoder, as angles."""

import math
import re

import numpy as np

from cradle_sym.checks import number
from cradle_sym.errors import InputError
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.table import Array, Column
from cradle_sym.recordings.units import Unit

COUNTS = re.compile(r"(?<![a-z])(counts?|cnts?|ticks?|pulses?|lsb)(?![a-z])|计数|脉冲", re.I)
# Counts in a turn, as encoders are sold. A counter of 8, 16 or 32 bits wraps at no angle.
USUAL_TURNS = (
    *(400, 500, 512, 600, 720, 800, 1000, 1024, 1200, 1440, 1600, 2000, 2048, 2400, 2500),
    *(3600, 4000, 4096, 5000, 8000, 8192, 10_000, 16_384),
)
COUNTERS = (2**8, 2**16, 2**24, 2**32)


def count_unit(counts: float) -> Unit:
    counts = number("--counts", counts, at_least=4, at_most=1e12)
    return Unit("angle", f"1/{counts:.12g} rev", math.tau / counts)


def is_count(unit: Unit) -> bool:
    return unit.symbol.startswith("1/")


def is_whole(values: Array) -> bool:
    known = values[np.isfinite(values)]
    return bool(np.all(known == np.round(known)))


def inferred_unit(column: Column, values: Array, notes: Notes) -> Unit | None:
    """For a column with no unit: a count, if its numbers wrap as those of an encoder do."""
    label = column.label
    if is_whole(values) and (turn := _wrap(values[np.isfinite(values)], USUAL_TURNS)):
        notes.warn(
            f"{label.en} is taken for an encoder's counts, with {turn} in a turn, since it wraps "
            "round at that number. If a turn has another number, give --counts.",
            f"{label.zh}在 {turn} 处回绕，故按每圈 {turn} 个计数的编码器读数处理。"
            "若每圈计数不同，请用 --counts 指定。",
        )
        return count_unit(turn)
    refuse_counts(column)
    return None


def refuse_counts(column: Column) -> None:
    if COUNTS.search(column.heading.text):
        raise InputError(
            f"{column.label.en} holds counts, which give no angle by themselves. Give their number "
            "in a whole turn, as in --counts 2400, or else their true unit with --angle-unit."
        )


def without_overflow(values: Array, unit: Unit, notes: Notes) -> Array:
    """Counts without the jumps that their counter makes at the end of its range."""
    known = np.isfinite(values)
    size = _wrap(values[known], COUNTERS) if is_whole(values) else None
    if not size or math.isclose(size * unit.factor, math.tau):
        return values
    notes.say(
        f"Removed jumps of {size}, where the counter overflows.",
        f"已消除计数器溢出造成的跳变（{size}）。",
    )
    result = values.copy()
    result[known] = np.unwrap(values[known], period=size)
    return result


def _wrap(values: Array, sizes: tuple[int, ...]) -> int | None:
    """The one of `sizes` by which the values jump, up and down in turn, amid small steps."""
    steps, span = np.diff(values), np.ptp(values) if len(values) else 0
    jumps = np.flatnonzero(np.abs(steps) > span / 2)
    jumps = jumps[(jumps > 0) & (jumps < len(steps) - 1)]
    # A stray value jumps there and back at once, and a swing seldom does.
    lone = jumps[~np.isin(jumps + 1, jumps) & ~np.isin(jumps - 1, jumps)]
    if len(lone) < max(2, len(jumps) / 2):
        return None
    seen = np.median(np.abs(steps[lone] - (steps[lone - 1] + steps[lone + 1]) / 2))
    size = min((size for size in sizes if size > span), key=lambda x: abs(x - seen), default=0)
    return size if abs(size - seen) < 0.02 * size else None
