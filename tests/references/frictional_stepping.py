"""Any system with dry friction by Moreau's midpoint scheme: small fixed steps, and no events.

Each step finds its impulses by projected Gauss–Seidel, under the `simultaneous` law. The normal
ones move together and by one factor, so that redundant contacts share by least norm. It has no
modes and no static coefficient, and its error is of first order in the step.
"""

import numpy as np
import sympy as sp
from numba import njit
from sympy.physics.mechanics import LagrangesMethod

from references.smooth_motion import function_of_state, t

TOUCHING, SETTLED, MOST_SWEEPS = 1e-8, 1e-11, 2000


class FrictionalStepping:
    def __init__(self, system, symbols):
        method = LagrangesMethod(system.kinetic - system.potential, system.coords)
        method.form_lagranges_equations()
        rates, gaps = [x.diff(t) for x in system.coords], [gap for gap, _ in system.contacts]
        rows = [gap.diff(t) for gap in gaps]
        for slips, *_ in system.frictions:
            rows += [*slips, sp.S.Zero][:2]
        self.smooth = function_of_state(
            system.coords,
            symbols,
            [
                *method.mass_matrix,
                *method.forcing,
                *(row.diff(rate) for row in rows for rate in rates),
                *(row.xreplace(dict.fromkeys(rates, 0)) for row in rows),
                *gaps,
                *(e for _, e in system.contacts),
                *(sliding for _, _, sliding, _ in system.frictions),
            ],
        )
        self.loads = np.array([-1 if k is None else k for _, k, *_ in system.frictions])
        self.rows, self.contacts = len(rows), len(gaps)

    def march(self, values, time, q, v, span, steps):
        """The state after a span of time."""
        h, impulses, q, v = span / steps, np.zeros(self.rows), q.copy(), v.copy()
        for step in range(steps):
            q += h / 2 * v
            terms = np.array(self.smooth(time + (step + 0.5) * h, q, v, values), float)
            _kick(terms, v, h, self.contacts, self.loads, impulses)
            q += h / 2 * v
        return q, v


@njit
def _kick(terms, v, h, contacts, loads, impulses):
    n, rows = len(v), len(impulses)
    inverse, terms = np.linalg.inv(terms[: n * n].reshape(n, n)), terms[n * n :]
    force, jacobian, terms = (
        terms[:n],
        terms[n : n + rows * n].reshape(rows, n),
        terms[n + rows * n :],
    )
    walls, gaps, terms = terms[:rows], terms[rows : rows + contacts], terms[rows + contacts :]
    bounces, grips = terms[:contacts], terms[contacts:]
    before = jacobian @ v + walls
    v += h * (inverse @ force)
    slack, responses = jacobian @ v + walls, inverse @ jacobian.T
    slack[:contacts] += bounces * before[:contacts]
    delassus = jacobian @ responses
    slack += delassus @ impulses
    touching, spread = gaps <= TOUCHING, 1e-300
    for k in np.flatnonzero(touching):
        total = (np.abs(delassus[k, :contacts]) * touching).sum()
        for f in range(len(loads)):  # friction follows its load, and could make a sweep overshoot
            i = contacts + 2 * f
            if loads[f] >= 0 and touching[loads[f]]:
                total += grips[f] * np.hypot(delassus[k, i], delassus[k, i + 1])
        spread = max(spread, total)
    for _ in range(MOST_SWEEPS):
        moved = 0.0
        wanted = np.maximum(0.0, impulses[:contacts] - slack[:contacts] / spread) * touching
        for k in range(contacts):
            moved += _set(k, wanted[k], impulses, slack, delassus)
        for f in range(len(loads)):
            i, limit = contacts + 2 * f, grips[f] * (h if loads[f] < 0 else impulses[loads[f]])
            give = delassus[i, i] + delassus[i + 1, i + 1]
            a, b = impulses[i] - slack[i] / give, impulses[i + 1] - slack[i + 1] / give
            share = min(1.0, limit / (np.hypot(a, b) + 1e-300))
            moved += _set(i, share * a, impulses, slack, delassus)
            moved += _set(i + 1, share * b, impulses, slack, delassus)
        if moved < SETTLED:
            break
    v += responses @ impulses


@njit
def _set(i, impulse, impulses, slack, delassus):
    change, impulses[i] = impulse - impulses[i], impulse
    for j in range(len(slack)):
        slack[j] += delassus[j, i] * change
    return abs(change) * delassus[i, i]
