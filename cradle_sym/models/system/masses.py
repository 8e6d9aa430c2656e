"""Point masses in uniform gravity, and the energies that they have."""

from collections.abc import Mapping

import sympy as sp

Vector = tuple[sp.Expr, ...]


def kinetic_energy(
    masses: Mapping[str, sp.Expr], points: Mapping[str, Vector], time: sp.Symbol
) -> sp.Expr:
    squares = {name: sp.Add(*(x.diff(time) ** 2 for x in points[name])) for name in masses}
    return sp.Add(*(mass * squares[name] / 2 for name, mass in masses.items()))


def potential_energy(
    masses: Mapping[str, sp.Expr], points: Mapping[str, Vector], gravity: sp.Expr
) -> sp.Expr:
    """The last axis points up."""
    return sp.Add(*(mass * gravity * points[name][-1] for name, mass in masses.items()))
