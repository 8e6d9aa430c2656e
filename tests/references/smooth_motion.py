"""The motion between two changes of contact, from sympy.physics.mechanics and SciPy."""

import numpy as np
import sympy as sp
from scipy.integrate import solve_ivp
from sympy.physics.mechanics import LagrangesMethod, dynamicsymbols

t = dynamicsymbols._t


def function_of_state(coords, symbols, formulas):
    """f(t, q, v, values)."""
    q, v = (sp.symbols(f"{letter}_:{len(coords)}") for letter in "qv")
    plain = dict(zip([*(x.diff(t) for x in coords), *coords], [*v, *q], strict=True))
    formulas = [sp.sympify(formula).xreplace(plain) for formula in formulas]
    return sp.lambdify([t, q, v, list(symbols)], formulas, "math", cse=True, docstring_limit=0)


class SmoothMotion:
    """Lagrange's equations, with the constraints and any closed gaps held by multipliers."""

    def __init__(self, system, symbols):
        coords = self.coords = system.coords
        method = LagrangesMethod(system.kinetic - system.potential, coords)
        method.form_lagranges_equations()
        damping = sp.Matrix([sp.diff(system.dissipation, x.diff(t)) for x in coords])
        rows = [*(gap for gap, _ in system.contacts), *system.constraints]
        unaccelerated = {x.diff(t, 2): 0 for x in coords}
        formulas = [*method.mass_matrix, *(method.forcing - damping)]
        formulas += [row.diff(x) for row in rows for x in coords]
        formulas += [row.diff(t, 2).xreplace(unaccelerated) for row in rows]
        self.terms = function_of_state(coords, symbols, formulas)
        self.rows, self.constraints = len(rows), list(range(len(system.contacts), len(rows)))

    def states(self, values, times, q, v, closed):
        n, held = len(q), [*closed, *self.constraints]

        def rates(time, y):
            terms = np.array(self.terms(time, y[:n], y[n:], values))
            mass, force, slopes, bias = np.split(terms, np.cumsum([n * n, n, self.rows * n]))
            inverse, slopes = np.linalg.inv(mass.reshape(n, n)), slopes.reshape(-1, n)[held]
            if held:  # which may be redundant
                wanted = -bias[held] - slopes @ inverse @ force
                force = force + slopes.T @ np.linalg.lstsq(slopes @ inverse @ slopes.T, wanted)[0]
            return np.concatenate([y[n:], inverse @ force])

        options = {"method": "DOP853", "t_eval": times, "rtol": 1e-10, "atol": 1e-11}
        return solve_ivp(rates, times[[0, -1]], np.concatenate([q, v]), **options).y.T
