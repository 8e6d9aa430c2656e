"""The impact map of one contact, for any mass matrix."""

from typing import NamedTuple

import sympy as sp


class Impact(NamedTuple):
    matrix: sp.Matrix  # velocities after = matrix * velocities before
    impulse: sp.Matrix  # a row: the impulse = impulse * velocities before
    effective_mass: sp.Expr
    response: sp.Matrix  # the change of the velocities for a unit impulse


def impact_map(
    mass: sp.Matrix, gradient: sp.Matrix, restitution: sp.Expr, held: sp.Matrix | None = None
) -> Impact:
    """Solve M (v' - v) = J^T P together with J v' = -e J v, where the row J is the gap's gradient.

    The rows of `held` are the gradients of constraints, whose impulses keep them from changing.
    The entries are left unsimplified.
    """
    response = mass.LUsolve(gradient.T)
    if held is not None and held.rows:
        answers = mass.LUsolve(held.T)
        response -= answers * (held * answers).LUsolve(held * response)
    effective_mass = 1 / (gradient * response)[0]
    impulse = -(1 + restitution) * effective_mass * gradient
    return Impact(sp.eye(mass.rows) + response * impulse, impulse, effective_mass, response)
