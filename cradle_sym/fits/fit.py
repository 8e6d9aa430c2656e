"""`fit`: checks what is asked, reads the data, and hands over to one of the two kinds of fit."""

import os
from dataclasses import replace
from typing import Any

from cradle_sym import kinds
from cradle_sym.checks import refuse_given
from cradle_sym.files import user_path
from cradle_sym.fits.model_fit import fit_model
from cradle_sym.fits.results import Fit
from cradle_sym.fits.rows import between
from cradle_sym.fits.starts import Fitter
from cradle_sym.model import Model, checked_model
from cradle_sym.recordings.series import read_series


def fit(
    data: Any,
    model: Model | None = None,
    *,
    free: Any = None,
    coordinates: Any = None,
    q0: Any = None,
    v0: Any = None,
    length: float | None = None,
    length_error: float | None = None,
    gravity: float | None = None,
    pivot_friction: float | None = None,
    start: float | None = None,
    end: float | None = None,
    columns: Any = None,
    measured: str | None = None,
    angle_unit: str | None = None,
    counts: float | None = None,
    time_unit: str | None = None,
    fps: float | None = None,
    decimal: str | None = None,
    pivot: Any = None,
    sheet: Any = None,
) -> Any:
    """Fit the nonlinear and the linear pendulum to a recorded swing, or a model to its motion.

    Args:
        data: A file's name, columns such as `(t, theta)`, a dict of them, or a DataFrame.
            With `fps`, the values alone will do.
        model, free: Any model, and the names of the parameters to fit. Its own
            values are the first guess.
        coordinates: With a model: which ones the columns hold, by index or name.
        q0, v0: With a model: the start of the coordinates that were not recorded.
        length, length_error: Of the pendulum, in m. With them the fit gives g.
        gravity: For the effective length; 9.81 m/s² by default.
        pivot_friction: The dry friction in rad/s², if it is known. Else it is fitted.
        start, end: The times between which to fit. By default, those of the free swing.
        measured: What columns without a heading hold: "angle", "position" or "rate".
        columns, angle_unit, counts, time_unit, fps, decimal, pivot, sheet: How to read the data,
            where they do not say so themselves.

    Returns:
        A PendulumFit, or with a model a ModelFit. Either prints its values and its warnings.
    """
    reading: dict[str, Any] = {"columns": columns, "angle_unit": angle_unit, "counts": counts}
    reading |= {"time_unit": time_unit, "fps": fps, "decimal": decimal, "sheet": sheet}
    of_pendulum = {"length": length, "length_error": length_error}
    of_pendulum |= {"gravity": gravity, "pivot": pivot, "pivot_friction": pivot_friction}
    if model is None:
        refuse_given("needs a model, as in fit(data, Cradle(), free=...)", free=free, q0=q0, v0=v0)
        refuse_given("needs a model; choose a pendulum's with columns", coordinates=coordinates)
        usual = kinds.part(kinds.DEFAULT.name, "fitter", Fitter)
        reading["measured"] = measured
        return _with_source(usual.without_model(data, reading, (start, end), of_pendulum), data)
    fitter = kinds.part(checked_model(model).kind, "fitter", Fitter)(model)
    refuse_given("is for a lone pendulum, fitted with no model", **of_pendulum)
    refuse_given("is for a lone pendulum; a model's columns are its coordinates", measured=measured)
    unknowns = fitter.unknowns(free)
    angles = all(coordinate.unit == "rad" for coordinate in model.coordinates)
    series = read_series(data, **reading, angles=angles)
    result = fit_model(*between(series, start, end), fitter, unknowns, coordinates, (q0, v0))
    return _with_source(result, data)


def _with_source(result: Fit, data: Any) -> Fit:
    if not isinstance(data, str | os.PathLike):
        return result
    return replace(result, sources=(user_path(data).absolute(),))
