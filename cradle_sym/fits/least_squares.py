"""Least squares for a curve that takes a simulation to evaluate."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import least_squares

from cradle_sym.errors import CradleError
from cradle_sym.model import Model
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.schedule import DEFAULT_TOLERANCE, Schedule
from cradle_sym.simulation import solve

Function = Callable[[Array], Array]

STEP = 1e-5  # of an unknown's scale: far above the integrator's error, and far below the curvature
MOST_ROUGH_TRIALS, MOST_TRIALS = 40, 200


class Space(NamedTuple):
    """For each unknown: a change that would alter the curve by about its own size, and bounds."""

    scale: Array
    low: Array
    high: Array


def motion_at(model: Model, q0: Any, v0: Any, start: float, t: Array) -> tuple[Array, Array]:
    """The coordinates and velocities at rising times, from a state at or before the first."""
    early = int(t[0] > start)
    times = np.append(np.zeros(early), t - start)
    run = run_at(model, q0, v0, start, times)
    return run.q[early:], run.v[early:]


def run_at(model: Model, q0: Any, v0: Any, start: float, elapsed: Array) -> Run:
    return solve(model, model.problem(q0, v0, start), Schedule(start, elapsed, DEFAULT_TOLERANCE))


def refined(misfit: Function, x: Array, space: Space, *, tolerant: float | None = None) -> Array:
    """The unknowns near x that make the misfit least.

    With `tolerant`, misfits far above that size count for little, and the answer is rough.
    """
    x = np.clip(x, space.low, space.high)
    latest = {x.tobytes(): misfit(x)}
    size = tolerant or float(np.sqrt(np.mean(latest[x.tobytes()] ** 2))) or 1.0
    failed = np.full(len(latest[x.tobytes()]), np.inf)

    # SciPy takes its first trust region from the size of the start, so the start is all ones.
    def unknowns(z: Array) -> Array:
        return np.clip(x + (z - 1) * space.scale, space.low, space.high)

    def residuals(z: Array) -> Array:
        at = unknowns(z)
        if at.tobytes() not in latest:
            latest.clear()
            latest[at.tobytes()] = _tried(misfit, at, failed)
        return latest[at.tobytes()] / size

    def jacobian(z: Array) -> Array:
        return slopes(misfit, unknowns(z), space, residuals(z) * size) * space.scale / size

    with np.errstate(all="ignore"):  # SciPy divides by zero where an unknown has no effect
        found = least_squares(
            residuals,
            np.ones(len(x)),
            jacobian,
            bounds=(1 + (space.low - x) / space.scale, 1 + (space.high - x) / space.scale),
            loss="cauchy" if tolerant else "linear",
            ftol=2e-3 if tolerant else 1e-8,
            xtol=1e-10,
            gtol=None,
            max_nfev=MOST_ROUGH_TRIALS if tolerant else MOST_TRIALS,
        )
    return unknowns(found.x)


def slopes(function: Function, x: Array, space: Space, value: Array | None = None) -> Array:
    """The Jacobian: by central differences, or more cheaply from the `value` at x.

    At a bound, or where the model refuses a step, the difference is taken on the other side.
    """
    central = value is None
    value = function(x) if value is None else value
    failed, columns = np.full(len(value), np.inf), []
    for i, scale in enumerate(space.scale):
        sides: list[Array] = []
        for step in (STEP * scale, -STEP * scale):
            moved = x.copy()
            moved[i] += step
            if space.low[i] <= moved[i] <= space.high[i] and (central or not sides):
                slope = (_tried(function, moved, failed) - value) / step
                sides += [slope] if np.isfinite(slope).all() else []
        columns.append(np.mean(sides, axis=0) if sides else np.zeros(len(value)))
    return np.column_stack(columns)


def _tried(function: Function, x: Array, failed: Array) -> Array:
    try:
        return function(x)
    except CradleError:  # a trial that overlaps or blows up is merely a bad one
        return failed
