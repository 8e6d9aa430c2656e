"""The terms of a system's equations in tidy form, from which every answer starts."""

from functools import cached_property

import sympy as sp

from cradle_sym.documents.printer import latex
from cradle_sym.documents.text import symbol_latex
from cradle_sym.models.system.algebra.forms import length, terms
from cradle_sym.models.system.algebra.tidier import BUDGET, Tidier
from cradle_sym.models.system.equations import Equations

LONGEST_LAGRANGIAN = 2500  # operations; the derivatives of a longer one would fill a book
_ANSWER_BUDGET = 4000  # terms that are multiplied out for one answer
_MOST_AS_GIVEN = 6  # terms


class Terms:
    """In the plain symbols of `e`, with `a` for the accelerations and `p` for the momenta."""

    def __init__(self, equations: Equations) -> None:
        self.e = e = equations
        self.a = tuple(sp.Dummy(f"{q.name}_ddot", real=True) for q in e.q)
        self.p = _momentum_symbols(e)
        self.tidy = self.tidier(BUDGET)

    def tidier(self, budget: int = _ANSWER_BUDGET) -> Tidier:
        """With a budget of its own, so that an answer does not depend on those before it."""
        tidy = self.e.tidier(*self.a, *self.p, *self.e.multipliers)
        tidy.budget = budget
        return tidy

    @cached_property
    def kinetic(self) -> sp.Expr:
        return self.tidy(self.e.kinetic)

    @cached_property
    def potential(self) -> sp.Expr:
        """As it was written, unless tidying gains something."""
        given, tidy = self.e.potential, self.tidy(self.e.potential)
        alike = len(terms(given)) <= _MOST_AS_GIVEN and length(given)[0] <= length(tidy)[0] + 2
        return given if alike and not self.e.definition.masses else tidy

    @cached_property
    def lagrangian(self) -> sp.Expr:
        return self.kinetic - self.potential

    @cached_property
    def too_long(self) -> bool:
        return bool(sp.count_ops(self.lagrangian) > LONGEST_LAGRANGIAN)

    @cached_property
    def momenta(self) -> sp.Matrix:
        return self.tidy(self.e.gradient(self.lagrangian, self.e.v))

    @cached_property
    def mass(self) -> sp.Matrix:
        return self.tidy(self.e.jacobian(self.momenta, self.e.v))

    @cached_property
    def applied(self) -> sp.Matrix:
        return self.tidy(self.e.applied)

    @cached_property
    def held(self) -> sp.Matrix:
        """The gradients of the constraints, as rows."""
        return self.tidy(self.e.constraint_jacobian)

    @cached_property
    def forcing(self) -> sp.Matrix:
        e = self.e
        if e.motions:
            return self.tidy(e.forcing)
        forces = e.gradient(self.lagrangian, e.q) - self.momenta.applyfunc(e.drift)
        return self.tidy(forces - e.friction + self.applied)

    @cached_property
    def is_linear(self) -> bool:
        e = self.e
        if self.too_long or e.multipliers:
            return False
        slopes = e.jacobian(self.forcing, (*e.q, *e.v))
        return not (slopes.has(*e.q, *e.v) or self.mass.has(*e.q))

    @cached_property
    def resting_potential(self) -> sp.Expr:
        """−L at rest: the potential, less the kinetic energy that a moving frame gives."""
        return -self.lagrangian.xreplace(self.e.at_rest)


def _momentum_symbols(e: Equations) -> tuple[sp.Symbol, ...]:
    """p_x, or p_2 for x2 and where a name is no formula; with another letter if that is taken."""
    names = [q.name for q in e.q]
    stems = {name.rstrip("0123456789_") for name in names}
    numbers = [name[len(next(iter(stems))) :].lstrip("_") for name in names]
    if len(stems) > 1 or not all(numbers):
        plain = all(name.isalnum() and name.isascii() for name in names)
        numbers = names if plain else [str(n) for n in range(1, len(names) + 1)]
    taken = {symbol_latex(x.name) for x in e.arguments}
    for stem in ("p", "P", "pi", "momentum"):
        symbols = tuple(sp.Symbol(f"{stem}_{number}", real=True) for number in numbers)
        if taken.isdisjoint(map(latex, symbols)):
            break
    return symbols
