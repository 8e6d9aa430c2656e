"""Searches in numbers for the steady motion that has the conserved momenta of a start."""

import numpy as np

from cradle_sym.models.system import values
from cradle_sym.models.system.numbers import Numbers
from cradle_sym.quantities import Array

BALANCED = 1e-10  # of the largest force met near the start


def steady_motion(numbers: Numbers, t: float, q0: Array, v0: Array) -> tuple[Array, Array] | None:
    """The coordinates and rates at the minimum of the effective potential, if there is one."""
    from scipy.optimize import minimize, root

    code, p = numbers
    cyclic = list(code.equations.conserved)
    others = [i for i in range(code.n) if i not in cyclic]
    if not (cyclic and others and v0[cyclic].any()) or numbers.definition.constraints:
        return None

    def momenta(q: Array, v: Array) -> Array:
        return np.asarray(numbers.momenta(np.array([t]), q[None], v[None])[0, cyclic])

    held, scale = momenta(q0, v0), np.where(q0[others] != 0, np.abs(q0[others]), 1.0)

    def state(x: Array) -> tuple[Array, Array]:
        q, v = q0.copy(), np.zeros(code.n)
        q[others] = x * scale
        mass = values.mass_matrix(code, t, q, p)[np.ix_(cyclic, cyclic)]
        v[cyclic] = np.linalg.solve(mass, held - momenta(q, v))
        return q, v

    def height(x: Array) -> float:
        kinetic, potential, excess = values.evaluate(code, "energies", t, *state(x), p)
        return float(kinetic + potential - excess)

    def forces(x: Array) -> Array:
        return values.evaluate(code, "dynamics", t, *state(x), p)[-2 - code.n : -2][others] * scale

    start = q0[others] / scale
    with np.errstate(all="ignore"):
        try:
            x = root(forces, minimize(height, start, method="Nelder-Mead").x, tol=1e-14).x
            size = np.abs(forces(1.01 * x + 0.01)).max()
            return state(x) if np.abs(forces(x)).max() < BALANCED * size else None
        except np.linalg.LinAlgError:
            return None
