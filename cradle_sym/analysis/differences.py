"""How two runs on the same times differ, whatever their models are."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np

from cradle_sym.analysis.motion import motion_of
from cradle_sym.engine.run import Array, Run
from cradle_sym.engine.schedule import DEFAULT_SAMPLE, TOLERANCES
from cradle_sym.engine.simulation import simulate

TIGHTEST_TOLERANCE = TOLERANCES["at_least"]
TIGHTER = 1000
CASCADE = 0.002  # s: impacts that follow each other so closely along the contacts are one
MAIN_IMPACT = 0.2  # of the greatest speed at its contact


@dataclass(frozen=True)
class ImpactRow:
    """A contact's n-th main impact under each model, in s. None where a run has no such one."""

    contact: int
    linear: float | None
    nonlinear: float | None


def run_again(run: Run, **changes: Any) -> Run:
    """The same model from the same start, with some of `simulate`'s settings changed."""
    settings = {"duration": run.t[-1] - run.t[0], "tolerance": run.tolerance} | changes
    return simulate(run.model, run.q[0], run.v[0], start_time=run.t[0], **settings)


def integration_error(run: Run) -> Array:
    """An estimate of the error in `run.q`: how far it moves under a much tighter tolerance.

    Where there is none, a looser one gives an estimate on the safe side.
    """
    tolerance = max(run.tolerance / TIGHTER, TIGHTEST_TOLERANCE)
    if tolerance > run.tolerance / 5:
        tolerance = 10 * run.tolerance
    return np.abs(run.q - run_again(run, tolerance=tolerance, sample=run.t[1] - run.t[0]).q)


def difference_trace(first: Run, second: Run, coordinate: int) -> tuple[Array, Array]:
    """Times, and second less first. It peaks at impacts, so those are among the times."""
    one, other = motion_of(first, coordinate), motion_of(second, coordinate)
    t = np.union1d(one.t, other.t)
    return t, other.at(t) - one.at(t)


def parting_time(first: Run, second: Run, threshold: float) -> float | None:
    """When any coordinate first differs by `threshold`, or None if none ever does."""
    if first.t[1] - first.t[0] > DEFAULT_SAMPLE * (1 + 1e-9):  # it could skip the first parting
        apart = first.t[1:][np.abs(second.q - first.q)[1:].max(axis=1) > threshold]
        duration = (apart[0] if len(apart) else first.t[-1]) - first.t[0]
        first, second = (run_again(run, duration=duration) for run in (first, second))
    return min(_partings(first, second, threshold), default=None)


def _partings(first: Run, second: Run, threshold: float) -> Iterator[float]:
    from scipy.optimize import brentq

    for coordinate in range(first.q.shape[1]):
        one, other = motion_of(first, coordinate), motion_of(second, coordinate)

        def excess(t: Any, one: Any = one, other: Any = other) -> Any:
            return np.abs(other.at(t) - one.at(t)) - threshold

        t = np.union1d(one.t, other.t)
        for i in np.flatnonzero(excess(t) >= 0)[:1]:
            yield float(brentq(excess, t[i - 1], t[i]) if i else t[0])


def impact_table(linear: Run, nonlinear: Run) -> tuple[ImpactRow, ...]:
    """The main impacts, paired by contact and in turn. One row stands for a whole cascade.

    Faint impacts are left out, since the two models do not have the same ones.
    """
    one, other = main_impacts(linear), main_impacts(nonlinear)
    rows = [
        ImpactRow(contact, *times)
        for contact in sorted(one.keys() | other.keys())
        for times in zip_longest(one.get(contact, []), other.get(contact, []))
    ]
    rows.sort(key=lambda row: [t for t in (row.nonlinear, row.linear) if t is not None])
    return tuple(rows[:1] + [row for last, row in pairwise(rows) if not _one_cascade(last, row)])


def _one_cascade(last: ImpactRow, row: ImpactRow) -> bool:
    pairs = ((last.linear, row.linear), (last.nonlinear, row.nonlinear))
    return last.contact != row.contact and all(
        a is b if a is None or b is None else abs(a - b) < CASCADE for a, b in pairs
    )


def main_impacts(run: Run) -> dict[int, list[float]]:
    """For each contact, the times of the impacts that are not faint."""
    log = run.impacts
    greatest = np.zeros(run.forces.shape[1])
    np.maximum.at(greatest, log["contact"], np.abs(log["speed"]))
    main = log[np.abs(log["speed"]) >= MAIN_IMPACT * greatest[log["contact"]]]
    times: dict[int, list[float]] = {}
    for contact, t in dict.fromkeys(main[["contact", "t"]].tolist()):
        times.setdefault(contact, []).append(t)
    return times
