"""`fit`: checks what is asked, reads the data, and hands over to one of the two kinds of fit."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.checks import number, refuse_uncompiled, shown
from cradle_sym.errors import InputError
from cradle_sym.fits.estimate import Estimate
from cradle_sym.fits.model_fit import fit_model
from cradle_sym.fits.unknowns import freed
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.swing_fit.curve import GRAVITY
from cradle_sym.models.cradle.swing_fit.fit import fit_swing
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.series import Series, read_series
from cradle_sym.recordings.swing import Swing, read_swing

Recording = TypeVar("Recording", Swing, Series)

FEWEST_ROWS = 12


def fit(
    data: Any,
    model: Any = None,
    *,
    free: Any = None,
    coordinates: Any = None,
    q0: Any = None,
    v0: Any = None,
    length: float | None = None,
    length_error: float | None = None,
    gravity: float | None = None,
    start: float | None = None,
    end: float | None = None,
    columns: Any = None,
    angle_unit: str | None = None,
    time_unit: str | None = None,
    fps: float | None = None,
    decimal: str | None = None,
    pivot: Any = None,
    sheet: Any = None,
) -> Any:
    """Fit the nonlinear and the linear pendulum to a recorded swing, or a model to its motion.

    Args:
        data: A file's name, columns such as `(t, theta)`, a dict of them, or a DataFrame.
        model, free: A Cradle or a compiled System, and the names of the parameters to fit. Its
            own values are the first guess.
        coordinates: With a model: which ones the columns hold, by index or name.
        q0, v0: With a model: the start of the coordinates that were not recorded.
        length, length_error: Of the pendulum, in m. With them the fit gives g.
        gravity: For the effective length; 9.81 m/s² by default.
        start, end: The times between which to fit. By default, those of the free swing.
        columns, angle_unit, time_unit, fps, decimal, pivot, sheet: How to read the data, where
            they do not say so themselves.

    Returns:
        A PendulumFit, or with a model a ModelFit. Either prints its values and its warnings.
    """
    reading: dict[str, Any] = {"columns": columns, "angle_unit": angle_unit}
    reading |= {"time_unit": time_unit, "fps": fps, "decimal": decimal, "sheet": sheet}
    if model is None:
        _refuse("needs a model, as in fit(data, Cradle(), free=...)", free=free, q0=q0, v0=v0)
        _refuse("needs a model; choose a pendulum's with columns", coordinates=coordinates)
        known_length, gravity = _length(length, length_error), _gravity(gravity, length)
        swing, notes = _between(read_swing(data, **reading, pivot=pivot, length=length), start, end)
        return fit_swing(swing, notes, (start is None, end is None), known_length, gravity)
    _check_model(model)
    of_pendulum = {"length": length, "length_error": length_error, "gravity": gravity}
    _refuse("is for a lone pendulum, fitted with no model", **of_pendulum, pivot=pivot)
    unknowns = freed(model, free)
    series = read_series(data, **reading, angles=isinstance(model, Cradle))
    return fit_model(*_between(series, start, end), model, unknowns, coordinates, (q0, v0))


def _refuse(reason: str, **arguments: Any) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name} {reason}.")


def _check_model(model: Any) -> None:
    refuse_uncompiled(model)
    if isinstance(model, type) or not isinstance(model, Cradle | UserSystem):
        raise InputError(f"model is {shown(model)}, but must be a Cradle or a compiled System.")


def _length(length: Any, error: Any) -> Estimate | None:
    if length is None:
        _refuse("needs --length. Add that, or leave it out", **{"--length-error": error})
        return None
    value = number("--length", length, above=0, at_least=1e-6, at_most=1e6, unit="m")
    doubt = number(
        "--length-error", 0.0 if error is None else error, at_least=0, below=value, unit="m"
    )
    return Estimate(value, doubt)


def _gravity(gravity: Any, length: Any) -> float:
    if length is not None:
        _refuse("is what --length measures. Give only one of them", **{"--gravity": gravity})
    if gravity is None:
        return GRAVITY
    return number("--gravity", gravity, above=0, at_least=1e-6, at_most=1e6, unit="m/s^2")


def _between(recording: Recording, start: Any, end: Any) -> tuple[Recording, Notes]:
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
