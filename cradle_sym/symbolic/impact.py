"""The impact map of one contact, for any mass matrix."""

from typing import NamedTuple

import sympy as sp


class Impact(NamedTuple):
    matrix: sp.Matrix  # velocities after = matrix * velocities before
    impulse: sp.Matrix  # a row: the impulse = impulse * velocities before
    effective_mass: sp.Expr


def impact_map(mass: sp.Matrix, gradient: sp.Matrix, restitution: sp.Expr) -> Impact:
    """Solve M (v' - v) = J^T P together with J v' = -e J v, where the row J is the gap's gradient.

    The entries are left unsimplified.
    """
    response = mass.LUsolve(gradient.T)  # the change of velocity per unit impulse
    effective_mass = 1 / (gradient * response)[0]
    impulse = -(1 + restitution) * effective_mass * gradient
    return Impact(sp.eye(mass.rows) + response * impulse, impulse, effective_mass)
