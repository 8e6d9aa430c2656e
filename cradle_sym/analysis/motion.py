"""One coordinate of a run as a function of time, through its samples, impacts and resets."""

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
    """Known states in order of time. An impact or a reset has two: before it and after it.

    For `at` alone, q and v may have a column for each coordinate of a body.
    """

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
        h = (self.t[i + 1] - self.t[i]).reshape(-1, *[1] * (self.q.ndim - 1))
        first, last = self.v[i], self.v[i + 1]
        mean = (self.q[i + 1] - self.q[i]) / h
        cubic, square = (first + last - 2 * mean) / h / h, (3 * mean - 2 * first - last) / h
        return PPoly(np.array([cubic, square, first, self.q[i]]), np.append(self.t[i], self.t[-1]))


def motion_of(run: Run, coordinate: int) -> Motion:
    jumps, (body, part) = _jumps(run), divmod(coordinate, _per_body(run))
    whole = _through(run, body, jumps[jumps["body"] == body], run.model.rates(run.q, run.v))
    return _column(whole, part)


def motions(run: Run) -> Iterator[Motion]:
    """Of each coordinate in turn."""
    return (_column(body, part) for body in _bodies(run) for part in range(_per_body(run)))


def coordinates_at(run: Run, t: Array) -> Array:
    """A row of q for each time."""
    return np.hstack([body.at(t) for body in _bodies(run)])


def _column(body: Motion, part: int) -> Motion:
    return Motion(body.t, body.q[:, part], body.v[:, part])


def _bodies(run: Run) -> Iterator[Motion]:
    """Of each body in turn, without searching the whole log for each."""
    jumps = _jumps(run)
    jumps = jumps[np.argsort(jumps["body"], kind="stable")]
    bodies, rates = np.ascontiguousarray(jumps["body"]), run.model.rates(run.q, run.v)
    for body in range(run.q.shape[1] // _per_body(run)):
        first, last = np.searchsorted(bodies, [body, body + 1])
        yield _through(run, body, jumps[first:last], rates)


def _per_body(run: Run) -> int:
    return run.impact_states["q"].shape[1]


def _jumps(run: Run) -> NDArray[np.void]:
    """`impact_states`, and the resets in like rows with `q_after` too. Those are of one body."""
    hits, log = run.impact_states, run.events
    log = log[
        np.any(log["q"] != log["q_after"], axis=1) | np.any(log["v"] != log["v_after"], axis=1)
    ]
    if not len(log):
        return hits
    jumps = np.zeros(
        len(hits) + len(log), [*hits.dtype.descr, ("q_after", "f8", log["q"].shape[1:])]
    )
    for name in ("t", "q", "v_after"):
        jumps[name] = np.concatenate([hits[name], log[name]])
    jumps["q_after"] = np.concatenate([hits["q"], log["q_after"]])
    jumps["v_before"] = np.concatenate([hits["v_before"], log["v"]])
    return jumps


def _sides(jumps: NDArray[np.void]) -> tuple[Array, Array, Array]:
    """t, q and v, with a row before each jump and a row after it."""
    after = "q_after" if "q_after" in (jumps.dtype.names or ()) else "q"
    q, v = (
        np.stack((jumps[one], jumps[other]), axis=1).reshape(-1, jumps[one].shape[1])
        for one, other in (("q", after), ("v_before", "v_after"))
    )
    return jumps["t"].repeat(2), q, v


def _merged(run: Run, t: Array, *pairs: tuple[Array, Array]) -> list[Array]:
    """The run's times with others, and so for each pair of values at those two."""
    off = ~np.isin(run.t, t)
    order = np.argsort(np.concatenate((run.t[off], t)), kind="stable")
    return [np.concatenate((rows[off], more))[order] for rows, more in ((run.t, t), *pairs)]


def _through(run: Run, body: int, jumps: NDArray[np.void], rates: Array) -> Motion:
    own, (t, q, v) = slice(body * _per_body(run), (body + 1) * _per_body(run)), _sides(jumps)
    return Motion(*_merged(run, t, (run.q[:, own], q), (rates[:, own], run.model.rates(q, v))))


def velocity_trace(run: Run, velocity: int) -> tuple[Array, Array]:
    """Times and values of a column of `run.v`, with both sides of each jump."""
    jumps = _jumps(run)
    body, part = divmod(velocity, jumps["v_after"].shape[1])
    t, _, v = _sides(jumps[jumps["body"] == body])
    t, v = _merged(run, t, (run.v[:, velocity], v[:, part]))
    return t, v


def states_with_impacts(run: Run) -> tuple[Array, Array, Array]:
    """t, q and v of a model of one body, with the states before and after each jump."""
    t, q, v = _sides(_jumps(run))
    t, q, v = _merged(run, t, (run.q, q), (run.v, v))
    return t, q, v


def leading_coordinate(run: Run) -> int:
    return run.model.leading_coordinate(run.t, run.q, run.v)
