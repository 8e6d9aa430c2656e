"""A system's page while it is being written: its notation, and its formulas in tidy form."""

from functools import cached_property
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import rounded
from cradle_sym.documents.printer import latex
from cradle_sym.documents.text import symbol_latex
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.pages.abridgement import Abridged, abridged, long_parts
from cradle_sym.models.system.pages.tidier import Tidier
from cradle_sym.models.system.parameters import name_of, subscripted
from cradle_sym.symbolic.calculus import TIME, rate
from cradle_sym.symbolic.topic import Topic

MASS = sp.Symbol(r"\mathbf{M}")


def indexed(stem: sp.Symbol, *indices: Any) -> sp.Symbol:
    return sp.Symbol(f"{{{latex(stem)}}}_{{{','.join(map(str, indices))}}}")


class Worksheet:
    """Formulas are worked in the plain symbols of `Equations`, and shown in the user's own.

    `e` has names in place of the parts that are too long to print. `whole` does not.
    """

    def __init__(self, page: Topic, equations: Equations) -> None:
        self.page, self.whole, self.definition = page, equations, equations.definition
        # The printer sets a function of TIME bare, and its derivatives with dots.
        self.coords = tuple(q.func(TIME) for q in self.definition.coords)
        self.multipliers = tuple(force.func(TIME) for force in equations.multipliers)
        self.parameters = tuple(map(subscripted, equations.parameters))
        self.time = self.definition.time
        self.a = tuple(sp.Dummy(f"{q.name}_ddot", real=True) for q in self.coords)
        self._taken = {latex(x) for x in (*self.coords, *self.parameters, self.time)}
        parts = long_parts(self.definition)
        self.abridgements = self.numbered(len(parts), "G", "Psi")
        if parts:
            self.definition = abridged(self.definition, parts, self.abridgements)
            equations = Equations(self.definition, equations.parameters)
        self.e = equations
        rates = [rate(q, order) for order in (1, 2) for q in self.coords]
        plain = (equations.t, *equations.q, *equations.v, *self.a, *equations.p)
        printed = (self.time, *self.coords, *rates, *self.parameters)
        self._printed = dict(zip(plain, printed, strict=True))
        decimals = any(expr.has(sp.Float) for _, expr, _ in self.definition.expressions())
        speeds = (*equations.v, *self.a, *self.multipliers)
        self.tidy = Tidier((equations.t, *equations.q), speeds, decimals)
        self.rounds = False  # for numbers that were computed, and not given

    def letter(self, *choices: str, family: bool = False) -> sp.Symbol:
        """The first that the user has not taken; for a `family`, with no subscript either."""
        taken = {name.split("_")[0] for name in self._taken} if family else self._taken
        free = (name for name in choices if symbol_latex(name) not in taken)
        return sp.Symbol(next(free, rf"\tilde{{{symbol_latex(choices[0])}}}"))

    def numbered(self, count: int, *choices: str) -> list[sp.Symbol]:
        stem = self.letter(*choices, family=True)
        return [stem] if count == 1 else [indexed(stem, k + 1) for k in range(count)]

    def shown(self, expr: Any) -> Any:
        """From the plain symbols, and never from the user's own."""
        expr = sp.sympify(expr, strict=True).xreplace(self._printed)
        if self.abridgements:
            expr = expr.xreplace({part: part.notation() for part in expr.atoms(Abridged)})
        if self.rounds:
            return expr.xreplace({x: rounded(float(x)) for x in expr.atoms(sp.Float)})
        return expr

    def show(self, name: str, *sides: Any, boxed: bool = False, approximate: bool = False) -> None:
        """A side that repeats the one before it is left out."""
        first, *others = map(self.shown, sides)
        distinct = list({latex(side): side for side in others}.values())
        self.page.show(name, first, *distinct, boxed=boxed, approximate=approximate)

    def rate(self, expr: sp.Expr) -> sp.Expr:
        """The total derivative by time."""
        return self.tidy(self.e.drift(expr) + self.e.gradient(expr, self.e.v).dot(self.a))

    @cached_property
    def kinetic(self) -> sp.Expr:
        return self.tidy(self.e.kinetic)

    @cached_property
    def potential(self) -> sp.Expr:
        return self.tidy(self.e.potential)

    @cached_property
    def lagrangian(self) -> sp.Expr:
        return self.kinetic - self.potential

    @cached_property
    def momenta(self) -> sp.Matrix:
        return self.tidy(self.e.gradient(self.lagrangian, self.e.v))

    @cached_property
    def mass(self) -> sp.Matrix:
        return self.tidy(self.momenta.jacobian(self.e.v))

    @cached_property
    def applied(self) -> sp.Matrix:
        return self.tidy(self.e.applied)

    @cached_property
    def held(self) -> sp.Matrix:
        """The gradients of the constraints, as rows."""
        return self.tidy(self.e.constraint_jacobian)

    def force_symbol(self, q: sp.Expr) -> sp.Symbol:
        return self.of_coordinate(self.letter("Q", "F", family=True), q)

    def of_coordinate(self, stem: sp.Symbol, q: sp.Expr) -> sp.Symbol:
        """Q_x, or Q_2 where the name of the second coordinate is no formula."""
        symbol = indexed(stem, latex(q))
        return symbol if latex(symbol) == symbol.name else indexed(stem, self.coords.index(q) + 1)

    @property
    def has_time(self) -> bool:
        return any(self.e.freeze(x).has(self.e.t) for _, x, _ in self.definition.expressions())

    def enter_symbols(self) -> None:
        """The user's own symbols, with the meanings that they were given."""
        meanings = self.definition.meanings
        for q in self.coords:
            self.page.symbol(q, *meanings.get(q.name, ("generalised coordinate", "广义坐标")))
        bounces = {contact.restitution for contact in self.definition.contacts}
        for p, printed in zip(self.e.parameters, self.parameters, strict=True):
            usual = (
                ("coefficient of restitution", "恢复系数")
                if p in bounces
                else ("parameter", "参数")
            )
            self.page.symbol(printed, *meanings.get(name_of(p), usual))
        for name in self.abridgements:
            self.page.symbol(
                name, "a given formula, too long to print", "给定的表达式，过长而不予列出"
            )
        if self.has_time or self.time.name != TIME.name:
            self.page.symbol(self.time, "time", "时间")
