"""A system's formulas as series about an equilibrium: the arguments of its linear system."""

from dataclasses import replace
from typing import Any

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.corners import agree, sides
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.equilibrium import Equilibrium
from cradle_sym.models.system.nonsmooth import slips_of
from cradle_sym.models.system.statics import Statics
from cradle_sym.symbolic.calculus import truncate


def expanded(statics: Statics, rest: Equilibrium, numbers: dict[Any, Any]) -> dict[str, Any]:
    """The energies to second order in the displacements and rates, and all else to first.

    Events, and the size of any dry friction that can stick, stay as they are.
    """
    e, definition = statics.equations, statics.equations.definition
    series = _Series(statics, rest, numbers)
    held = [(f"constraint {k + 1}", c) for k, c in enumerate(definition.constraints)]
    # The departure from Lagrange's equations has terms of the first order only on a moving base.
    forces = e.applied + e.departure + statics.sliding.forces
    load = sp.S.Zero
    for k, (force, (name, c)) in enumerate(zip(rest.multipliers, held, strict=True)):
        if k in definition.rolling:  # its force turns with its row, and has no potential
            row = e.constraint_jacobian.row(k).T
            forces += force * (row - row.xreplace(rest.q))
        else:  # a constraint that carries a load adds stiffness by its curvature, as a string does
            load += force * (series(name, c, 2) - series(name, c, 1))
    if e.functions:  # that they balance was supposed, and so is not seen by itself
        balances = sp.Matrix(statics.balances[: len(e.q)]).xreplace(rest.q)
        left = [0 if e.multipliers or is_zero(force) else force for force in balances]
        load -= sum(force * (q - rest.q[q]) for force, q in zip(left, e.q, strict=True))
    applied = zip(definition.coords, forces, strict=True)
    contacts = (replace(c, gap=series.part(c.gap, e.q)) for c in definition.contacts)
    return {
        "kinetic": e.thaw(series("kinetic", e.kinetic, 2)),
        "potential": e.thaw(series("potential", e.potential, 2) - load),
        "dissipation": e.thaw(series("dissipation", e.dissipation, 2)),
        "forces": {q: e.thaw(series(f"the force on {q.name}", f, 1)) for q, f in applied if f != 0},
        "contacts": list(map(series.with_slip, contacts)),
        "frictions": [series.with_slip(definition.frictions[n]) for n in statics.sliding.stuck],
        "events": definition.events,
        "constraints": [e.thaw(series(name, c, 1)) for name, c in held],
        "points": definition.points,
        "links": definition.links,
    }


class _Series:
    def __init__(self, statics: Statics, rest: Equilibrium, numbers: dict[Any, Any]) -> None:
        self.e = e = statics.equations
        self.state, self.numbers = rest.q | statics.rates, numbers
        self.advancing = [q for q, v in zip(e.q, e.v, strict=True) if v in statics.rates]

    def __call__(self, name: str, expr: sp.Expr, order: int) -> sp.Expr:
        e, numbers, small = self.e, self.numbers, [*self.e.q, *self.e.v]
        shifted = e.freeze(expr).xreplace({q: q + x for q, x in self.state.items()})
        result = truncate(shifted, small, order)
        branches = (truncate(side, small, order) for side in sides(shifted, small, numbers))
        smooth = result.is_polynomial(*small) and not result.has(sp.nan, sp.zoo, sp.DiracDelta)
        if not smooth or not all(agree(branch, result, numbers) for branch in branches):
            raise InputError(
                f"{name} has a corner or a jump at the equilibrium, so it has no linear form "
                "there. Smooth it, or linearise about another point."
            )
        return _by_powers(e, result, small).xreplace({q: q - x for q, x in self.state.items()})

    def part(self, expr: sp.Expr, variables: Any) -> sp.Expr:
        """A gap or a slip. One with no slope, as in the middle of a ring, stays whole."""
        if self.e.freeze(expr).has(*self.advancing):
            return expr
        try:
            linear = self("a gap", expr, 1)
        except InputError:
            return expr
        return self.e.thaw(linear) if linear.has(*variables) else expr

    def with_slip(self, place: Any) -> Any:
        slips = [self.part(slip, self.e.v) for slip in slips_of(place)]
        return replace(place, slip=slips) if slips else place


def _by_powers(e: Equations, expr: sp.Expr, small: list[sp.Symbol]) -> sp.Expr:
    powers: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(sp.expand(expr)):
        coefficient, power = term.as_independent(*small, as_Add=False)
        powers[power] = powers.get(power, sp.S.Zero) + coefficient
    return sp.Add(*(e.tidy(coefficient) * power for power, coefficient in powers.items()))
