"""A system's small motions about an equilibrium, and their normal modes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.corners import agree, sides
from cradle_sym.models.system.definition import Contact, by_coordinate, checked_definition
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.equilibrium import (
    Equilibrium,
    Statics,
    exact_equilibrium,
    numeric_equilibrium,
)
from cradle_sym.models.system.modes import exact_modes, numeric_modes
from cradle_sym.models.system.parameters import name_of, symbols_in
from cradle_sym.models.system.values import checked_values
from cradle_sym.symbolic.calculus import truncate


@dataclass(frozen=True, eq=False)
class SmallMotions:
    """The equations of `source`, expanded about an equilibrium. They keep its parameters."""

    equations: Equations
    equilibrium: dict[sp.Expr, sp.Expr]
    source: Equations
    values: dict[str, float] | None  # at which the equilibrium was found in numbers
    moves_with_parameters: bool

    @property
    def mass(self) -> sp.Matrix:
        return self._matrix(self.equations.mass)

    @property
    def damping(self) -> sp.Matrix:
        return self._matrix(-self.equations.forcing.jacobian(self.equations.v))

    @property
    def stiffness(self) -> sp.Matrix:
        return self._matrix(-self.equations.forcing.jacobian(self.equations.q))

    def _matrix(self, frozen: sp.Matrix) -> sp.Matrix:
        return self.equations.thaw(self.equations.tidy(frozen))

    def modes(self, parameters: Mapping[Any, Any] | None) -> tuple[Any, Any]:
        """The natural frequencies, and the shapes."""
        e = self.equations
        gyroscopic = e.tidy(e.freeze(self.damping - self.damping.T) / 2)
        matrices = [
            e.tidy(e.regular[0]),
            gyroscopic,
            e.freeze(self.stiffness),
            e.constraint_jacobian,
        ]
        if any(matrix.has(e.t) for matrix in matrices):
            raise InputError(
                "M, C or K varies with time, so the system has no natural frequencies. "
                "Leave out the part that is driven."
            )
        if parameters is None and self.values is None:
            frequencies, shapes = exact_modes(*matrices)
            return list(map(e.thaw, frequencies)), e.thaw(shapes)
        values = dict(zip(e.p, self.checked_values(parameters, self.values).values(), strict=True))
        return numeric_modes(*(np.array(m.xreplace(values), float) for m in matrices))

    def checked_values(self, given: Any, known: Any = None) -> dict[str, float]:
        """Those that linearising has removed may be given, but need not be."""
        e = self.equations
        unused = {name_of(p): 0.0 for p in e.parameters if p not in e.used}
        values = checked_values(e.parameters, given, unused | (known or self.values or {}))
        if self.values is not None and values != self.values and self.moves_with_parameters:
            raise InputError(
                "this equilibrium was found in numbers, and holds only for the parameters that "
                "it was found with. Call linearize again with the new ones."
            )
        return values


def small_motions(
    e: Equations, at: Any, near: Any, values: dict[str, float] | None, earlier: SmallMotions | None
) -> SmallMotions:
    """With `values` the equilibrium is found in numbers. `earlier` gave `e`, if it is linear."""
    at, near = (_place(e, field, given) for field, given in (("at", at), ("near", near)))
    statics, numbers = Statics(e), {}
    if values is None:
        rest = exact_equilibrium(statics, at, near)
    else:
        numbers = dict(zip(e.p, map(sp.Float, values.values()), strict=True))
        rest = numeric_equilibrium(statics, at, near, numbers)
    kept = {"coords": e.definition.coords, "title": e.definition.title}
    parts = kept | _expanded(e, rest, numbers) | {"point_forces": (), "meanings": None}
    equations = Equations(
        checked_definition(parts)._replace(notes=e.definition.notes), e.parameters
    )
    equations.check()
    return SmallMotions(
        equations,
        equilibrium={e.thaw(q): e.thaw(rest.q[q]) for q in e.q},
        source=earlier.source if earlier else e,
        values=values,
        moves_with_parameters=values is not None and not _holds_for_all(statics, rest),
    )


def _holds_for_all(statics: Statics, rest: Equilibrium) -> bool:
    """Whether an equilibrium that was found in numbers is one whatever the parameters."""
    try:
        exact_equilibrium(statics, rest.q, {})
    except InputError:
        return False
    return not statics.multipliers


def _place(e: Equations, field: str, given: Any) -> dict[Any, Any]:
    place = {}
    for q, value in by_coordinate(field, given, e.definition.coords).items():
        if not symbols_in(value) <= set(e.parameters):
            raise InputError(
                f"{field} puts {q.name} at {value}, but that may hold only numbers and the "
                "system's parameters."
            )
        place[e.freeze(q)] = e.freeze(value)
    return place


def _expanded(e: Equations, rest: Equilibrium, numbers: dict[Any, Any]) -> dict[str, Any]:
    """The energies to second order in the displacements and rates, and all else to first."""
    definition = e.definition
    shift = {q: q + x for q, x in rest.q.items()}
    back = {q: q - x for q, x in rest.q.items()}

    def series(name: str, expr: sp.Expr, order: int) -> sp.Expr:
        small = [*e.q, *e.v]
        shifted = e.freeze(expr).xreplace(shift)
        result = truncate(shifted, small, order)
        branches = (truncate(side, small, order) for side in sides(shifted, small, numbers))
        smooth = result.is_polynomial(*small) and not result.has(sp.nan, sp.zoo, sp.DiracDelta)
        if not smooth or not all(agree(branch, result, numbers) for branch in branches):
            raise InputError(
                f"{name} has a corner or a jump at the equilibrium, so it has no linear form "
                "there. Smooth it, or linearise about another point."
            )
        return _by_powers(e, result, small).xreplace(back)

    def gap(expr: sp.Expr) -> sp.Expr:
        """One with no slope, as in the middle of a ring, has no linear form and stays whole."""
        try:
            linear = series("a gap", expr, 1)
        except InputError:
            return expr
        return e.thaw(linear) if linear.has(*e.q) else expr

    held = [(f"constraint {k + 1}", c) for k, c in enumerate(definition.constraints)]
    # A constraint that carries a load adds stiffness by its curvature, as a string does.
    bends = (series(name, c, 2) - series(name, c, 1) for name, c in held)
    load = sum(force * bend for force, bend in zip(rest.multipliers, bends, strict=True))
    # The departure from Lagrange's equations has terms of the first order only on a moving base.
    forces = zip(definition.coords, e.applied + e.departure, strict=True)
    return {
        "kinetic": e.thaw(series("kinetic", e.kinetic, 2)),
        "potential": e.thaw(series("potential", e.potential, 2) - load),
        "dissipation": e.thaw(series("dissipation", e.dissipation, 2)),
        "forces": {q: e.thaw(series(f"the force on {q.name}", f, 1)) for q, f in forces if f != 0},
        "contacts": [Contact(gap(c.gap), c.restitution) for c in definition.contacts],
        "constraints": [e.thaw(series(name, c, 1)) for name, c in held],
        "points": definition.points,
        "links": definition.links,
    }


def _by_powers(e: Equations, expr: sp.Expr, small: list[sp.Symbol]) -> sp.Expr:
    powers: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(sp.expand(expr)):
        coefficient, power = term.as_independent(*small, as_Add=False)
        powers[power] = powers.get(power, sp.S.Zero) + coefficient
    return sp.Add(*(e.tidy(coefficient) * power for power, coefficient in powers.items()))
