"""Which variables a value depends on, so that pinning others need not work it out again."""

from collections.abc import Iterable
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import At, Summed
from cradle_sym.documents.steps import Derivation
from cradle_sym.symbolic.calculus import TIME
from cradle_sym.symbolic.verification.meanings import (
    CLOCK,
    DERIVED,
    Formula,
    Meanings,
    Unknowns,
    Variable,
    as_rate,
    is_variable,
)

Reach = frozenset[Variable] | None  # None is "perhaps any"


class Dependence:
    """It may name too many variables, but never too few. Those in `known` depend on nothing."""

    def __init__(self, meanings: Meanings, known: frozenset[Variable] = frozenset()) -> None:
        self.meanings, self.known = meanings, known
        self._found: dict[Any, Reach] = {}
        self._moving: dict[frozenset[Variable], bool] = {}

    def of(self, expr: Any, page: Derivation) -> Reach:
        key = expr, page
        if key not in self._found:
            self._found[key] = None  # and so it stays, should it be met again on the way
            self._found[key] = self._follow(expr, page)
        return self._found[key]

    def of_unknowns(self, group: Unknowns) -> Reach:
        if group not in self._found:
            inner = Dependence(self.meanings, self.known | set(group.variables))
            sides = (inner.of(side, group.page) for pair in group.conditions for side in pair)
            self._found[group] = _union([frozenset(group.variables), *sides])
        return self._found[group]

    def moves(self, reach: frozenset[Variable]) -> bool:
        """Whether any of these variables may change with time by itself."""
        if reach not in self._moving:
            self._moving[reach] = any(
                not x.symbol.is_Symbol or x == CLOCK or x.rate() in self.meanings.rules
                for x in reach
            )
        return self._moving[reach]

    def _follow(self, expr: Any, page: Derivation) -> Reach:
        if is_variable(expr):
            return self._of_variable(self.meanings.variable(expr, page))
        if rate := as_rate(expr):
            reach = self.of(rate[0], page)
            for _ in range(rate[1]):
                reach = _union([reach, *(self._of_rate(x.rate()) for x in reach or ())])
            return reach
        if isinstance(expr, sp.Derivative) and TIME in expr.variables:
            return None
        if isinstance(expr, Summed):
            return self._binding(self.of(expr.args[0], page), [expr.args[1:]], page)
        if isinstance(expr, At):
            return self._binding(self.of(expr.args[0], page), expr.args[1], page)
        if isinstance(expr, sp.Integral):
            reach = self.of(expr.function, page)
            for limit in expr.limits:
                reach = self._binding(reach, [limit], page)
            return reach
        parts = expr if isinstance(expr, sp.MatrixBase) else expr.args
        return _union(self.of(part, page) for part in parts)

    def _binding(self, reach: Reach, rows: Any, page: Derivation) -> Reach:
        """The first of each row is bound, and takes its values from the others."""
        bound = {x for row in rows for x in self.meanings.named(row[0], page) or ()}
        values = (self.of(value, page) for row in rows for value in row[1:])
        return _union([None if reach is None else reach - bound, *values])

    def _of_rate(self, x: Variable) -> Reach:
        """What `x` is the rate of has been followed already."""
        return frozenset([x]) if self.meanings.rule(x) is DERIVED else self._of_variable(x)

    def _of_variable(self, x: Variable) -> Reach:
        rule = None if x in self.known else self.meanings.rule(x)
        if isinstance(rule, Formula):
            return _union([frozenset([x]), self.of(rule.expr, rule.page)])
        if isinstance(rule, Unknowns):
            return self.of_unknowns(rule)
        return None if rule else frozenset([x])


def _union(parts: Iterable[Reach]) -> Reach:
    each = list(parts)
    return None if None in each else frozenset().union(*filter(None, each))
