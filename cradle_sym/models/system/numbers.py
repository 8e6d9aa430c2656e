"""A system's formulas with values for the parameters, evaluated in NumPy."""

from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system import values
from cradle_sym.models.system.code import SystemCode
from cradle_sym.models.system.definition import Definition
from cradle_sym.models.system.nearest_rest import Rest, RestSearch
from cradle_sym.models.system.statics import Statics
from cradle_sym.quantities import Array


class Numbers(NamedTuple):
    """Where a method takes several times, `q` has a row for each."""

    code: SystemCode
    p: Array

    @property
    def definition(self) -> Definition:
        return self.code.equations.definition

    def state(self, q0: Any, v0: Any) -> tuple[Array, Array]:
        return values.state_values(self.code, "q0", q0), values.state_values(self.code, "v0", v0)

    def points(self, t: Array, q: Array) -> dict[str, Array]:
        """Where each named point is at these times, shape (len(t), 2)."""
        table = self._along("points", t, q)
        return {name: table[:, 2 * i : 2 * i + 2] for i, name in enumerate(self.definition.points)}

    def gaps(self, t: Array, q: Array) -> Array:
        return self._along("gaps", t, q)[:, : len(self.definition.contacts)]

    def momenta(self, t: Array, q: Array, v: Array) -> Array:
        with np.errstate(all="ignore"):
            return _table(t, self.code.momenta(t, *q.T, *v.T, *self.p))

    def inertias(self, t: float, q: Array) -> Array:
        return np.diag(values.mass_matrix(self.code, t, q, self.p))

    def rows(self, t: float, q: Array, v: Array) -> Array:
        return values.rows(self.code, t, q, v, self.p)

    def nearest_rest(self, t: float, near: Array) -> Rest | None:
        e = self.code.equations
        statics = Statics(e, numbers=dict(zip(e.p, map(sp.Float, self.p), strict=True)))
        return RestSearch(self.code, statics, self.p, t, near).nearest()

    def stable_rest(self, t: float, near: Array) -> Array | None:
        try:
            rest = self.nearest_rest(t, near)
        except InputError:  # a constraint moves
            return None
        return None if rest is None or rest.unstable else np.array(rest.q)

    def _along(self, name: str, t: Array, q: Array) -> Array:
        with np.errstate(all="ignore"):
            return _table(t, self.code.evaluate(name, t, *q.T, *(0 * q.T), *self.p))


def _table(t: Array, columns: Any) -> Array:
    return np.column_stack(np.broadcast_arrays(t, *columns))[:, 1:]
