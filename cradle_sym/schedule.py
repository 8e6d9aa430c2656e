"""When a run starts and ends, where it is sampled, and how accurate it is."""

from math import ceil, inf
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import Faults, number
from cradle_sym.errors import InputError
from cradle_sym.runtime.structs import Floats

DEFAULT_TOLERANCE = 1e-10
TOLERANCES = {"at_least": 1e-13, "at_most": 1e-3}
DEFAULT_SAMPLE = 0.005
FEWEST_DEFAULT_ROWS, MOST_DEFAULT_ROWS = 200, 200_000
MOST_ROWS = 10_000_000
MOST_VALUES = 200_000_000  # rows times columns: 1.6 GB


class Schedule(NamedTuple):
    start_time: float
    times: Floats  # since the start; the last is the duration
    tolerance: float
    method: str = "auto"


def checked_schedule(
    duration: Any,
    start_time: Any,
    sample: Any,
    tolerance: Any,
    columns: int,
    most_default_values: float = inf,
) -> Schedule:
    faults = Faults()
    span = faults.check(number, "duration", duration, above=0, unit="s")
    if span is not None:
        faults.check(number, "duration", span, at_least=1e-100, at_most=1e100, unit="s")
    start = faults.check(number, "start_time", start_time)
    spacing = None if sample is None else faults.check(number, "sample", sample, above=0, unit="s")
    accuracy = faults.check(number, "tolerance", tolerance, unit="", **TOLERANCES)
    if faults or span is None or start is None or accuracy is None:
        raise faults.error()
    if spacing is None:
        spacing = default_sample(span)
        spacing *= max(1, ceil(span / spacing * columns / most_default_values))
    times = _grid(span, spacing, columns)
    if start + times[1] == start:
        raise InputError(
            f"start_time is {start:g} s, too large to tell times {times[1]:g} s apart. "
            "Count time from nearer the start."
        )
    return Schedule(start, times, accuracy)


def default_sample(duration: float) -> float:
    finest, coarsest = duration / (MOST_DEFAULT_ROWS - 1), duration / FEWEST_DEFAULT_ROWS
    return min(max(DEFAULT_SAMPLE, finest), coarsest)


def _grid(duration: float, sample: float, columns: int) -> Floats:
    intervals = duration / sample
    most = min(MOST_ROWS, MOST_VALUES // columns)
    if intervals > most:
        raise InputError(
            f"sample is {sample:g} s, which gives {intervals:.3g} rows in {duration:g} s, but the "
            f"limit for this model is {most:,}. Use a sample of {1.1 * duration / most:.2g} s or "
            "more, or a shorter duration."
        )
    # A grid point that only rounding keeps from the end is the end.
    times: Floats = np.arange(max(1, ceil(intervals * (1 - 1e-12))) + 1, dtype=float) * sample
    times[-1] = duration
    return times
