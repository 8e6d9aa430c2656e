"""The rows of a recording that a fit uses."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from cradle_sym.checks import number
from cradle_sym.errors import InputError
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.series import Series
from cradle_sym.recordings.swing import Swing

Recording = TypeVar("Recording", Swing, Series)

FEWEST_ROWS = 12


def between(recording: Recording, start: Any, end: Any) -> tuple[Recording, Notes]:
    """The rows between those times, if there are enough of them and they move."""
    t, notes = recording.t, Notes(list(recording.reading), list(recording.warnings))
    first = -np.inf if start is None else number("--start", start)
    last = np.inf if end is None else number("--end", end, above=first, unit="s")
    rows = (first <= t) & (t <= last)
    values = recording.values[rows]
    if (count := int(np.isfinite(values).sum(axis=0).min())) < FEWEST_ROWS:
        remedy = "Record for longer, or at a higher rate."
        if not rows.all():
            remedy = f"The data run from {t[0]:g} to {t[-1]:g} s: widen --start and --end."
        raise InputError(f"there are {count} rows to fit, but it takes {FEWEST_ROWS}. {remedy}")
    if not np.any(np.nanmax(values, axis=0) > np.nanmin(values, axis=0)):
        raise InputError("the values never change, so there is no motion to fit. Check --columns.")
    if not rows.all():
        low, high = (f"{time:.6g}" for time in t[rows][[0, -1]])
        notes.say(
            f"Kept the rows from t = {low} to {high} s.", f"选用 t = {low} s 至 {high} s 的数据。"
        )
    return replace(recording, t=t[rows], values=values), notes
