"""How two runs on the same times differ, whatever their models are."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.analysis.motion import Motion, coordinates_at, motions
from cradle_sym.errors import InputError
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.schedule import DEFAULT_SAMPLE, DEFAULT_TOLERANCE, MOST_DEFAULT_ROWS, TOLERANCES
from cradle_sym.simulation import simulate

TIGHTEST_TOLERANCE = TOLERANCES["at_least"]
TIGHTER = 1000


class Largest(NamedTuple):
    size: float
    coordinate: int
    t: float


def run_again(run: Run, **changes: Any) -> Run:
    """The same model from the same start, with some of `simulate`'s settings changed."""
    settings = {"duration": run.t[-1] - run.t[0], "tolerance": run.tolerance} | changes
    return simulate(run.model, run.q[0], run.v[0], start_time=run.t[0], **settings)


def reference_run(run: Run) -> Run:
    """The run under a much tighter tolerance, so that what changes is the run's own error.

    Where there is none, a looser one gives an estimate on the safe side. It is never looser than
    the default, since all loose tolerances give a model with contacts the same Taylor steps.
    """
    tolerance = max(min(run.tolerance / TIGHTER, DEFAULT_TOLERANCE), TIGHTEST_TOLERANCE)
    if tolerance > run.tolerance / 5:
        tolerance = 10 * run.tolerance
    return run_again(run, tolerance=tolerance, sample=run.t[1] - run.t[0])


def integration_error(run: Run) -> Array:
    reference = reference_run(run)
    if reference.stopped:  # a little sooner than it did for the run itself
        return np.abs(run.q - coordinates_at(reference, run.t))
    return np.abs(run.q - reference.q)


def finely_sampled(run: Run) -> Run:
    """The run at the default sample or finer, so that a coarse one changes no finding."""
    if _coarse(run) and len(run.t) < MOST_DEFAULT_ROWS:
        with suppress(InputError):  # too many values to hold
            return run_again(run)
    return run


def _coarse(run: Run) -> bool:
    return bool(run.t[1] - run.t[0] > DEFAULT_SAMPLE * (1 + 1e-9))


def difference_trace(one: Motion, other: Motion) -> tuple[Array, Array]:
    """Times, and the other less the one. It peaks at impacts, so those are among the times."""
    t = np.union1d(one.t, other.t)
    return t, other.at(t) - one.at(t)


def largest_difference(first: Run, second: Run) -> Largest:
    largest = Largest(0.0, 0, float(first.t[0]))
    for coordinate, pair in enumerate(zip(motions(first), motions(second), strict=True)):
        t, difference = difference_trace(*pair)
        i = np.argmax(np.abs(difference))
        if abs(difference[i]) > largest.size:
            largest = Largest(float(abs(difference[i])), coordinate, float(t[i]))
    return largest


def parting_time(first: Run, second: Run, threshold: float | Array) -> float | None:
    """When any coordinate first differs by its `threshold`, or None if none ever does."""
    if _coarse(first):  # a very long run: look closely at its beginning
        apart = first.t[1:][(np.abs(second.q - first.q)[1:] > threshold).any(axis=1)]
        if len(apart):
            duration = apart[0] - first.t[0]
            first, second = (run_again(run, duration=duration) for run in (first, second))
    each = np.broadcast_to(threshold, first.q.shape[1])
    times = map(_parting, motions(first), motions(second), each)
    return min((t for t in times if t is not None), default=None)


def _parting(one: Motion, other: Motion, threshold: float) -> float | None:
    from scipy.optimize import brentq

    t, difference = difference_trace(one, other)
    beyond = np.flatnonzero(np.abs(difference) >= threshold)
    if not len(beyond):
        return None
    if beyond[0] == 0:
        return float(t[0])
    bracket = t[beyond[0] - 1 : beyond[0] + 1]
    return float(brentq(lambda at: abs(other.at(at) - one.at(at)) - threshold, *bracket))
