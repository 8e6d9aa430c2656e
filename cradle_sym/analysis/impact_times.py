"""The main impacts of two runs, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cradle_sym.run import Run

MAIN_IMPACT = 0.2  # of the speed of its neighbours in time
FAINTEST = 1e-3  # of the greatest speed
CASCADE = 0.1  # of the longest pause: impacts closer together than this are one collision
LONGEST_CASCADE = 0.05  # s, between two impacts of one collision

Pair = tuple[float | None, float | None]


@dataclass(frozen=True)
class ImpactRow:
    """Where a collision begins, and when under each model: in s, or None if it has no such one."""

    contact: int
    linear: float | None
    nonlinear: float | None


def impact_table(linear: Run, nonlinear: Run) -> tuple[ImpactRow, ...]:
    """One row for each collision, with all of the cascade that it sets off."""
    start = float(linear.t[0])
    logs = [main_impacts(run) for run in (linear, nonlinear)]
    pause = max(np.diff(log["t"], prepend=start).max(initial=0) for log in logs)
    reach = min(CASCADE * pause, LONGEST_CASCADE)
    firsts = (log[np.diff(log["t"], prepend=-np.inf) > reach] for log in logs)
    one, other = (dict(log[["t", "contact"]].tolist()) for log in firsts)
    return tuple(
        ImpactRow(one[a] if b is None else other[b], a, b)
        for a, b in _paired(list(one), list(other), start)
    )


def main_impacts(run: Run) -> NDArray[np.void]:
    """The log without its faint impacts, which are not the same in two models.

    Faint is beside the last main impact or beside any later one, so a slow decay is followed.
    """
    speeds = np.abs(run.impacts["speed"])
    to_come = np.maximum.accumulate(speeds[::-1])[::-1]
    floor = np.maximum(MAIN_IMPACT * to_come, FAINTEST * speeds.max(initial=0))
    main, last = [], 0.0
    for i in np.flatnonzero(speeds > floor):
        if speeds[i] >= MAIN_IMPACT * last:
            main.append(i)
            last = speeds[i]
    return run.impacts[main]


def _paired(one: list[float], other: list[float], start: float) -> Iterator[Pair]:
    """Each time with its counterpart, or with None.

    The models drift apart by whole swings, so a counterpart is sought where the last pair and
    the pace so far put it. Pairing in turn would slip at every impact that only one model has.
    """
    i = j = 0
    last, pace, longest = (start, start), 1.0, 0.0
    while i < len(one) and j < len(other):
        due, *next_due = (last[1] + pace * (t - last[0]) for t in one[i : i + 2])
        miss = abs(other[j] - due) if longest else 0.0  # the first ones set the pace
        if any(abs(t - due) < miss for t in other[j + 1 : j + 2]):
            yield None, other[j]
            j += 1
        elif any(abs(other[j] - t) < miss for t in next_due):
            yield one[i], None
            i += 1
        else:
            if (elapsed := one[i] - last[0]) > longest / 2:  # not from a rattle
                pace, longest = (other[j] - last[1]) / elapsed, max(longest, elapsed)
            yield (last := (one[i], other[j]))
            i, j = i + 1, j + 1
    yield from ((t, None) for t in one[i:])
    yield from ((None, t) for t in other[j:])
