"""The balance of forces on a system at rest, or in a steady motion."""

from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.sliding import steady_sliding
from cradle_sym.quantities import Array
from cradle_sym.symbolic.emitter import Routine, emit_module
from cradle_sym.symbolic.source import load_source


class Statics:
    """The forces on a system at rest, and its constraints: all zero in equilibrium.

    Terms that vary with the time drive the system about its equilibrium, and are left out.
    With constant `rates` for some coordinates, they are those of a steady motion. Dry friction
    counts where it slides on, for the parameters' `numbers` if there are any.
    """

    def __init__(
        self,
        equations: Equations,
        rates: dict[Any, Any] | None = None,
        numbers: dict[Any, Any] | None = None,
    ) -> None:
        self.equations = e = equations
        self.rates = rates or {}
        count = len(e.definition.constraints)
        self.multipliers = [sp.Dummy(real=True) for _ in range(count)]
        held = e.constraint_jacobian.T * sp.Matrix(count, 1, self.multipliers)
        constraints = [e.freeze(constraint) for constraint in e.definition.constraints]
        if any(constraint.has(e.t) for constraint in constraints):
            raise InputError(
                "a constraint moves with time, so the system has no equilibrium. "
                "Use coordinates that move with it."
            )
        state = e.at_rest | self.rates
        self.sliding = steady_sliding(e, self.rates, numbers or {})
        forces = (e.forcing + self.sliding.forces).xreplace(state) + held
        self.balances = [*map(self._undriven, forces), *(x.xreplace(state) for x in constraints)]
        self.names = [f"the force on {q.name}" for q in e.q]
        self.names += [f"constraint {k + 1}" for k in range(count)]
        for k in (k for k in range(count) if self.rates and k not in e.definition.rolling):
            self.balances.append(e.constraint_jacobian.row(k).dot(e.v).xreplace(state))
            self.names.append(f"the rate of constraint {k + 1}")

    def depends_on(self, *coords: sp.Symbol) -> bool:
        """A coordinate may stand in the forces and still cancel out of them."""
        return not all(map(is_zero, self.equations.jacobian(sp.Matrix(self.balances), coords)))

    def _undriven(self, force: sp.Expr) -> sp.Expr:
        t = self.equations.t
        if not force.has(t):
            return force
        return sp.expand(self.equations.tidy(force)).as_independent(t, as_Add=True)[0]

    def in_numbers(self, x: Array, p: Array) -> tuple[Array, Array, Array]:
        """At these coordinates and multipliers: the balances, their terms' size, their slopes."""
        table = self._functions.balance(*x, *p).astype(float)
        return table[:, 0], table[:, 1] + np.abs(table[:, 2:]) @ np.abs(x), table[:, 2:]

    def gyroscopic(self, t: float, q: Array, p: Array) -> Array:
        return self._functions.gyroscopic(np.float64(t), *q, *p).astype(float).reshape(len(q), -1)

    @cached_property
    def _functions(self) -> Any:
        e, balances = self.equations, sp.Matrix(self.balances)
        unknowns = [*e.q, *self.multipliers]
        slopes = e.jacobian(balances, unknowns).replace(sp.DiracDelta, lambda *_: sp.S.Zero)
        sizes = sp.Matrix([sp.Add(*map(abs, sp.Add.make_args(one))) for one in balances])
        coupling = e.jacobian(e.momenta.xreplace(e.at_rest), e.q)
        coupling -= e.jacobian(e.departure, e.v).xreplace(e.at_rest) / 2
        routines = [
            Routine("balance", [*unknowns, *e.p], sp.Matrix.hstack(balances, sizes, slopes)),
            Routine("gyroscopic", [e.t, *e.q, *e.p], coupling - coupling.T),
        ]
        return load_source(emit_module(routines, "Forces at rest"))

    def refusal(self, point: dict[Any, Any], index: int, value: Any) -> InputError:
        thaw = self.equations.thaw
        place = ", ".join(
            f"{q.name} = {thaw(x)}" for q, x in point.items() if q in self.equations.q
        )
        fault = f"{self.names[index]} there is {thaw(sp.sympify(value))}, not 0"
        if self.rates:
            return InputError(
                f"{place} is no steady motion at those rates: {fault}. Give another point, or "
                "leave a coordinate out to have it found, or give a new symbol as the rate."
            )
        moving = "".join(
            f" For a steady motion, give a rate too, as {{{self.equations.q[i].name}.diff(): w}}."
            for i in self.equations.cyclic[:1]
        )
        if self.sliding.stuck:
            fault += ", unless dry friction holds it, and then it has no small motions"
        return InputError(
            f"{place} is no equilibrium: {fault}. Give another point, or leave `at` out to have "
            f"one found.{moving}"
        )
