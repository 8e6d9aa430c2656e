"""Which of a system's formulas could hide a narrow pulse or bump, and where it would be.

Step control sees only the points at which a formula is evaluated. A formula is *wide* if what it
does at one place shows at all others. Whatever is not known to be wide is suspect.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import inf
from typing import Any

import sympy as sp

from cradle_sym.models.system.variables import Variables
from cradle_sym.symbolic.branches import Selection

MOST_DEGREE = 12  # sin(t)**1000 is a train of pulses
MOST_DECAY = 3  # powers of a distance: gravity's x / r**3
MOST_EDGES = 300
WAVES = (sp.sin, sp.cos)
SLOW_POLES = (sp.tan, sp.cot, sp.sec, sp.csc)
CORNERS = (sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min)
SIGMOIDS = (sp.tanh, sp.atan, sp.erf)
SAWS = (sp.floor, sp.ceiling, sp.Mod)


class Features:
    """The suspect terms of some formulas, and expressions that are zero where these may peak."""

    def __init__(self, formulas: list[sp.Expr], variables: Variables) -> None:
        self.x = x = variables
        self._changing = {x.t, *x.q, *x.v}
        self._degrees: dict[Any, float] = {}
        self._suspects: list[Any] = []
        self.suspect = [y for y in dict.fromkeys(map(self._suspect_part, formulas)) if y != 0]

    def _suspect_part(self, formula: sp.Expr) -> sp.Expr:
        terms = [term for term in sp.Add.make_args(formula) if self._degree(term) == inf]
        # Many harmonics of one variable can cancel everywhere but in a pulse.
        variables = (self._changing & wave.free_symbols for wave in formula.atoms(*WAVES))
        harmonics = Counter(some.pop() for some in variables if len(some) == 1)
        return formula if max(harmonics.values(), default=0) > MOST_DEGREE else sp.Add(*terms)

    def _degree(self, expr: Any) -> float:
        """As a polynomial in the variables and their sines. Infinite if it is not wide."""
        if expr.is_Atom:
            return expr in self._changing
        if expr not in self._degrees:
            inner = [self._degree(part) for part in expr.args]
            degree = self._own_degree(expr, inner) if any(inner) else 0
            if degree is None:
                self._suspects.append(expr)
            self._degrees[expr] = inf if degree is None else degree
        return self._degrees[expr]

    def _own_degree(self, expr: Any, inner: list[float]) -> float | None:
        """None if the operation itself is suspect, and not merely something within it."""
        greatest = max(inner)
        if expr.is_Mul:
            return sum(inner)
        if expr.is_Add or isinstance(expr, sp.Piecewise | sp.Tuple | sp.And | sp.Or | sp.Not):
            return greatest
        if isinstance(expr, WAVES + SLOW_POLES):
            return 1 if greatest < inf else inf
        if expr.is_Pow:
            return self._power_degree(expr, inner[0]) if not inner[1] else None
        # Drag and smoothed friction change at rest only, and differ on its two sides.
        parts = [expr.lhs - expr.rhs] if expr.is_Relational else expr.args[:1]
        if expr.is_Relational or isinstance(expr, (sp.Abs, sp.sign, sp.Heaviside, *SIGMOIDS)):
            return greatest if greatest < inf and self._is_speed(parts[0]) else None
        return None

    def _power_degree(self, expr: sp.Pow, base: float) -> float | None:
        if base < inf and self._is_speed(expr.base):
            return base
        if not expr.exp.is_Number:
            return None
        degree = abs(float(expr.exp)) * base
        if expr.exp.is_Integer and expr.exp > 0:
            # Only a power makes a peak of a high degree. Long chains have long products.
            return degree if expr.exp <= 2 or degree <= MOST_DEGREE else None
        if self._is_distance(expr.base, base) and degree <= MOST_DECAY:
            return degree
        return None

    def _is_speed(self, expr: sp.Expr) -> bool:
        return bool(expr.has(*self.x.v) and expr.xreplace(self.x.at_rest) == 0)

    def _is_distance(self, expr: sp.Expr, degree: float) -> bool:
        """Or its square. With a constant term, 1 / (1 + x²) would be a bump."""
        squares = degree == 2 and all(self._degree(term) for term in sp.Add.make_args(expr))
        return degree == 1 and not expr.has(*WAVES) or squares or isinstance(expr, WAVES)

    @cached_property
    def edges(self) -> list[sp.Expr]:
        """Each suspect function's argument, and its rate. There are none if too many."""
        x = self.x
        found: dict[sp.Expr, bool] = {}  # whether it is only a switch
        for part in self._suspects:
            for edge in _arguments(part):
                if self._changing & edge.free_symbols and -edge not in found:
                    found[edge] = found.get(edge, True) and isinstance(part, (sp.Rel, *CORNERS))
        if len(found) > MOST_EDGES:  # a table's switches in time are known without looking
            found = {y: switch for y, switch in found.items() if not switch or y.has(*x.q, *x.v)}
        if len(found) > MOST_EDGES:
            return []
        curved = (y for y in found if not y.has(*SAWS, *x.v) and not self._is_straight(y))
        rates = (x.drift(y).replace(sp.DiracDelta, lambda *_: sp.S.Zero) for y in curved)
        return list(dict.fromkeys([*found, *(rate for rate in rates if rate != 0)]))

    def _is_straight(self, expr: sp.Expr) -> bool:
        return self._degree(expr) == 1 and not expr.has(*WAVES, *SLOW_POLES)


def rounding_scale(expr: sp.Expr) -> sp.Expr:
    """Its size if no sum cancelled. Powers are left alone: (t - c)**8 is exact near c."""
    if expr.is_Add or expr.is_Mul:
        return expr.func(*map(rounding_scale, expr.args))
    return sp.Abs(expr, evaluate=expr.is_Atom)


def _arguments(part: Any) -> Iterator[sp.Expr]:
    if part.is_Relational:
        yield part.lhs - part.rhs
    elif isinstance(part, sp.Max | sp.Min):
        yield from (a - b for i, a in enumerate(part.args) for b in part.args[:i])
    elif isinstance(part, SAWS):
        turns = part.args[0] / part.args[1] if isinstance(part, sp.Mod) else part.args[0]
        yield sp.sin(sp.pi * turns)
    elif not isinstance(part, Selection):
        for argument in (x for x in part.args if isinstance(x, sp.Expr)):
            yield argument
            number, rest = argument.as_coeff_Add()
            if number and rest.has(sp.exp):  # SymPy makes exp(x - 2.0) into 0.135*exp(x)
                yield rest - number
