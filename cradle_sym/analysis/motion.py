"""One coordinate of a run as a function of time, through its samples and its impacts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.quantities import Array
from cradle_sym.run import Run


@dataclass(frozen=True, eq=False)
class Motion:
    """Known states in order of time. An impact has two: before it and after it."""

    t: Array
    q: Array
    v: Array

    def at(self, t: Any) -> Array:
        return self._spline(t)

    def crossings(self) -> Array:
        """The times at which the coordinate passes zero."""
        return self._spline.roots(extrapolate=False)

    def turning_times(self) -> Array:
        times = self._spline.derivative().roots(extrapolate=False)
        return times[np.isfinite(times)]

    @cached_property
    def _spline(self) -> Any:
        """Hermite's cubics. SciPy's own class allows no jump in velocity."""
        from scipy.interpolate import PPoly

        i = np.flatnonzero(np.diff(self.t) > 0)
        h, first, last = self.t[i + 1] - self.t[i], self.v[i], self.v[i + 1]
        mean = (self.q[i + 1] - self.q[i]) / h
        cubic, square = (first + last - 2 * mean) / h / h, (3 * mean - 2 * first - last) / h
        return PPoly(np.array([cubic, square, first, self.q[i]]), np.append(self.t[i], self.t[-1]))


def motion_of(run: Run, coordinate: int) -> Motion:
    body = coordinate // _per_body(run)
    return _through(run, coordinate, run.impact_states[run.impact_states["body"] == body])


def motions(run: Run) -> Iterator[Motion]:
    """Of each coordinate in turn, without searching the whole log for each."""
    states = run.impact_states[np.argsort(run.impact_states["body"], kind="stable")]
    bodies = np.ascontiguousarray(states["body"])
    for coordinate in range(run.q.shape[1]):
        body = coordinate // _per_body(run)
        first, last = np.searchsorted(bodies, [body, body + 1])
        yield _through(run, coordinate, states[first:last])


def _per_body(run: Run) -> int:
    return run.impact_states["q"].shape[1]


def _through(run: Run, coordinate: int, hits: NDArray[np.void]) -> Motion:
    part = coordinate % _per_body(run)
    off = ~np.isin(run.t, hits["t"])
    sides = [run.model.rates(hits["q"], hits[side])[:, part] for side in ("v_before", "v_after")]
    t = np.concatenate((run.t[off], hits["t"].repeat(2)))
    q = np.concatenate((run.q[off, coordinate], hits["q"][:, part].repeat(2)))
    v = np.concatenate(
        (run.model.rates(run.q, run.v)[off, coordinate], np.column_stack(sides).ravel())
    )
    order = np.argsort(t, kind="stable")
    return Motion(t[order], q[order], v[order])


def velocity_trace(run: Run, velocity: int) -> tuple[Array, Array]:
    """Times and values of a column of `run.v`, with both sides of each impact."""
    body, part = divmod(velocity, run.impact_states["v_after"].shape[1])
    hits = run.impact_states[run.impact_states["body"] == body]
    off = ~np.isin(run.t, hits["t"])
    sides = np.column_stack((hits["v_before"][:, part], hits["v_after"][:, part]))
    t = np.concatenate((run.t[off], hits["t"].repeat(2)))
    order = np.argsort(t, kind="stable")
    return t[order], np.concatenate((run.v[off, velocity], sides.ravel()))[order]


def states_with_impacts(run: Run) -> tuple[Array, Array, Array]:
    """t, q and v of a model of one body, with the states before and after each impact."""
    hits = run.impact_states
    off = ~np.isin(run.t, hits["t"])
    jumps = np.stack((hits["v_before"], hits["v_after"]), axis=1).reshape(-1, run.v.shape[1])
    t = np.concatenate((run.t[off], hits["t"].repeat(2)))
    q = np.concatenate((run.q[off], hits["q"].repeat(2, axis=0)))
    order = np.argsort(t, kind="stable")
    return t[order], q[order], np.concatenate((run.v[off], jumps))[order]


def leading_coordinate(run: Run) -> int:
    return run.model.leading_coordinate(run.t, run.q, run.v)
