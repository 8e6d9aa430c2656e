"""One coordinate of a run as a function of time, through its samples and its impacts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.checks import listed, near, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.models.body.model import RigidBody
from cradle_sym.run import Array, Run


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


def rates_of(run: Run) -> Array:
    """The rates of the coordinates. Those of a quaternion are not the model's velocities."""
    return _rates(run, run.q, run.v)


def _rates(run: Run, q: Array, v: Array) -> Array:
    return run.model._rates(q, v) if isinstance(run.model, RigidBody) else v


def _per_body(run: Run) -> int:
    return run.impact_states["q"].shape[1]


def _through(run: Run, coordinate: int, hits: NDArray[np.void]) -> Motion:
    part = coordinate % _per_body(run)
    off = ~np.isin(run.t, hits["t"])
    sides = [_rates(run, hits["q"], hits[side])[:, part] for side in ("v_before", "v_after")]
    t = np.concatenate((run.t[off], hits["t"].repeat(2)))
    q = np.concatenate((run.q[off, coordinate], hits["q"][:, part].repeat(2)))
    v = np.concatenate((rates_of(run)[off, coordinate], np.column_stack(sides).ravel()))
    order = np.argsort(t, kind="stable")
    return Motion(t[order], q[order], v[order])


def leading_coordinate(run: Run) -> int:
    """A system's coordinates have unlike units and origins: that with the most energy leads."""
    if isinstance(run.model, RigidBody):
        reach = np.ptp(run.q, axis=0) / ([2 * run.model._size] * 3 + [1] * 4)
        return leading_index(reach, reach)
    if not isinstance(run.model, UserSystem):
        return leading_index(run.q[0], run.v[0])
    energies = run.model._inertias(run.t[0], run.q[0]) * np.mean(run.v**2, axis=0)
    return leading_index(energies, energies)


def leading_index(q0: Array, v0: Array) -> int:
    """The coordinate that starts farthest from zero, or else fastest. The first of equals."""
    reach = np.abs(q0 if q0.any() else v0[: len(q0)])
    return int(np.argmax(reach >= reach.max() * (1 - 1e-9)))


def checked_coordinate(run: Run, coordinate: Any) -> int:
    """A column of `run.q`, from its number, its name or a system's own coordinate."""
    if not isinstance(run, Run):
        raise InputError(f"run is {shown(run)}, but must be the result of simulate().")
    if coordinate is None:
        return leading_coordinate(run)
    if isinstance(name := getattr(coordinate, "name", coordinate), str):
        names = [label.name for label in run._labels[: run.q.shape[1]]]
        if name not in names:
            hint = near(name, names) or f" Give its number, or a name: {listed(names[:9], 'or')}."
            raise InputError(f"coordinate is {shown(name)}, but the run has none so named.{hint}")
        return names.index(name)
    return whole_number("coordinate", coordinate, at_least=0, at_most=run.q.shape[1] - 1)
