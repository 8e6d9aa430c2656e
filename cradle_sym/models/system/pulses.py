"""Runs a system that could hide a pulse, and runs it again if one was briefer than its steps."""

from dataclasses import dataclass, replace
from math import ceil, log2
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.engine import driver
from cradle_sym.language import Message
from cradle_sym.models.system.code import PulseCode
from cradle_sym.problem import Problem
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.schedule import FEWEST_DEFAULT_ROWS, Schedule

CAREFUL_STEPS = 10_000  # a few milliseconds
MOST_STEPS = 2e7  # some seconds
MOST_RUNS = 5
MOST_POINTS = 4e6  # times edges, at which their signs are compared
MOST_MEASURED = 2048  # crossings of all edges, unless they turn out to be pulses
BISECTIONS = 36
REACHES = 4 * 0.5 ** np.arange(30)  # in careful steps, to either side of a crossing
STOPS = np.array([-2, -1, -0.5, 0, 0.5, 1, 2])  # in widths
NOISE = 1e-14  # of the size of a formula's terms


@dataclass(frozen=True)
class PulsedProblem(Problem):
    engine = "cradle_sym.models.system.pulses:solve"

    fewest_steps: int = CAREFUL_STEPS


class Pulses(NamedTuple):
    times: Array
    widths: Array
    timed: Any  # whether it and all its like were found, at times that the motion does not change


def solve(model: Any, problem: Problem, schedule: Schedule) -> Run[Any]:
    """Steps end within each pulse in time. For a bump in space, all steps are made shorter."""
    code, span = model.numbers.code.pulses, schedule.times[-1]
    if code is None:
        return driver.solve(model, problem, schedule)
    dense, step = schedule, span / CAREFUL_STEPS
    if len(schedule.times) < FEWEST_DEFAULT_ROWS:
        dense = schedule._replace(times=np.linspace(0, span, 10 * FEWEST_DEFAULT_ROWS))
    stopped = np.array([-np.inf, np.inf])
    for runs_left in reversed(range(MOST_RUNS)):
        run = driver.solve(model, problem, dense)
        times, widths, timed = Path(run, code, model.numbers.p).pulses(step)
        after = stopped.searchsorted(times)
        met = np.minimum(stopped[after] - times, times - stopped[after - 1]) < widths / 4
        missed = ~met & (widths < span / problem.fewest_steps)
        unmendable = missed & ((not runs_left) | ~timed & (widths < span / MOST_STEPS))
        if not (missed := missed & ~unmendable).any():
            break
        new, steps = missed & timed, span / widths[missed & ~timed].min(initial=span)
        stopped = np.sort(np.append(stopped, times[new]))
        switches = [*problem.switches, *(times[new, None] + widths[new, None] * STOPS).flat]
        fewest = CAREFUL_STEPS * 2 ** max(0, ceil(log2(steps / CAREFUL_STEPS) - 1e-6))
        problem = replace(
            problem, switches=switches, fewest_steps=max(fewest, problem.fewest_steps)
        )
    if dense is not schedule:
        run = driver.solve(model, problem, schedule)
    if unmendable.any():
        first = np.argmin(np.where(unmendable, times, np.inf))
        return replace(run, warnings=[*run.warnings, too_brief(times[first], widths[first])])
    return run


class Path:
    """A run's motion between its rows, by cubics."""

    def __init__(self, run: Run[Any], code: PulseCode, p: Array) -> None:
        (self.t, self.q, self.v), self.code, self.p = _with_resets(run), code, p

    def table(self, function: Any, t: Array) -> Array:
        """A row for each of the function's results."""
        i = np.clip(self.t.searchsorted(t), 1, len(self.t) - 1)
        h = self.t[i] - self.t[i - 1]
        s, q, v = (t - self.t[i - 1]) / h, self.q[:, i - 1], self.v[:, i - 1]
        mean, end = (self.q[:, i] - q) / h, self.v[:, i]
        a, b = 3 * mean - 2 * v - end, v + end - 2 * mean
        state = q + h * s * (v + s * (a + s * b)), v + s * (2 * a + 3 * s * b)
        return np.array(function(t, *state[0], *state[1], *self.p), dtype=float)

    def signs(self, edges: Any, t: Array) -> Array:
        return np.sign(self.table(self.code.edges, t)[edges, np.arange(len(t))])

    def pulses(self, step: float) -> Pulses:
        """Those briefer than `step`. Where an edge is crossed often, its steepest go first."""
        with np.errstate(all="ignore"):
            edges, early, late, steepness, all_found = self._crossings()
            order = np.lexsort((-steepness, edges))
            edges, early, late = edges[order], early[order], late[order]
            timed = self.code.timed[edges] & all_found[edges]
            rank = np.arange(len(edges)) - edges.searchsorted(edges)
            most = max(1, MOST_MEASURED // len(self.code.timed))
            times, widths = 0 * early, np.full(len(edges), np.inf)

            def measure(chosen: Any) -> None:
                for part in np.array_split(chosen, len(chosen) // MOST_MEASURED + 1):
                    if len(part):
                        times[part] = self._located(edges[part], early[part], late[part])
                        widths[part] = self._widths(edges[part], times[part], step)

            measure(np.flatnonzero(rank < most))
            trains = np.isin(edges, edges[widths < step]) & timed
            measure(np.flatnonzero((rank >= most) & trains))
        brief = widths < step
        return Pulses(times[brief], widths[brief], timed[brief])

    def _crossings(self) -> tuple[Any, Array, Array, Array, Any]:
        """Each change of an edge's sign: the edge, times before and after, and the change.

        Last, for each edge, whether its changes are so far apart that none can have been missed.
        """
        count = CAREFUL_STEPS // 2
        while True:
            # Uneven, so that no period hides between the points.
            shares = np.arange(count) + np.arange(count) ** 2 * 0.618034 % 1 / 2
            t = np.append(self.t[0] + (self.t[-1] - self.t[0]) * shares / count, self.t[-1])
            values = self.table(self.code.edges, t)
            edges, i = np.nonzero(np.abs(np.diff(np.sign(values))) > 0)
            sparse = np.bincount(edges, minlength=len(values)) < count / 8
            if sparse[self.code.timed].all() or 8 * values.size > MOST_POINTS:
                changes = np.abs(values[edges, i + 1] - values[edges, i])
                return edges, t[i], t[i + 1], changes, sparse
            count *= 8

    def _located(self, edges: Any, early: Array, late: Array) -> Array:
        before = self.signs(edges, early)
        for _ in range(BISECTIONS):
            middle = (early + late) / 2
            same = self.signs(edges, middle) == before
            early, late = np.where(same, middle, early), np.where(same, late, middle)
        return late

    def _widths(self, edges: Any, times: Array, step: float) -> Array:
        """The least reach within which a formula strays half as far as it ever does from its ends.

        A jump does not stray at all, and a corner or a broad peak does so only at a long reach.
        """
        around = times + step * np.array([-REACHES, REACHES])[..., None]
        around = np.clip(around, self.t[0], self.t[-1])
        table = self.table(self.code.suspects, around.ravel()).reshape(2, -1, *around.shape)
        values, noise = table[0], NOISE * np.fmax.reduce(table[1], axis=(1, 2))
        high, low = values.max(axis=1)[:, ::-1], values.min(axis=1)[:, ::-1]  # outward
        above, below = (
            np.fmax.accumulate(high, axis=1) - high,
            low - np.fmin.accumulate(low, axis=1),
        )
        strays = np.nan_to_num(np.maximum(above, below), posinf=0)
        most = strays.max(axis=1)
        reaches = step * REACHES[::-1][np.argmax(strays >= most[:, None] / 2, axis=1)]
        widths = np.where(most > noise, reaches, np.inf).min(axis=0)
        # A body that turns back at an edge has felt what is there.
        through = self.signs(edges, around[0, 0]) != self.signs(edges, around[1, 0])
        return np.where(through | self.code.timed[edges], widths, np.inf)


def _with_resets(run: Run[Any]) -> tuple[Array, ...]:
    """t, q and v, with a row for each side of an event: nothing lies between those."""
    log = run.events
    times = np.repeat(log["t"], 2)
    places = run.t.searchsorted(times)
    q, v = (np.hstack([log[x], log[f"{x}_after"]]).reshape(-1, run.q.shape[1]) for x in "qv")
    rows = zip((run.t, run.q, run.v), (times, q, v), strict=True)
    return tuple(np.insert(old, places, new, axis=0).T for old, new in rows)


def too_brief(t: float, width: float) -> Message:
    return Message(
        "pulse-too-brief",
        f"A force or a gap has a peak at t = {t:.6g} s that lasts only about {width:.1g} s, and "
        "the steps may have passed over it. Widen it, make it a Contact, or run in shorter parts.",
        f"某个力或间隙在 t = {t:.6g} s 处有一个仅持续约 {width:.1g} s 的尖峰，积分步可能已越过它。"
        "请加宽尖峰、改用 Contact，或分成较短的几段运行。",
    )
