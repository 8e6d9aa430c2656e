"""Decides identities in numbers, where simplifying would take too long."""

import cmath
import math
import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from cradle_sym.models.system.algebra.unspecified import Unspecified

ROUNDING = 1e-12  # of what an expression would come to if none of its terms cancelled
REACHES = (1.0, -1.0, 0.03, -0.03, 7.0, -7.0)  # so that most branches of a formula are tried


class Trial:
    """Values without any relation among them, for whatever symbols turn up.

    Those that are `varied` have about the size and, mostly, the sign of `reach`.
    """

    def __init__(self, varied: Iterable[sp.Symbol] = (), reach: float = 1.0) -> None:
        draw = random.Random(reach)
        self.reach = reach
        self.values: dict[Any, float] = {
            x: reach * draw.uniform(0.6, 1.4) * (-1 if n % 3 == 2 else 1)
            for n, x in enumerate(varied)
        }
        self._known: dict[Any, tuple[complex, float]] = {}

    def move(self, changes: dict[Any, float]) -> None:
        self.values |= {x: self.value_of(x) + change for x, change in changes.items()}
        self._known.clear()

    def value_of(self, symbol: sp.Symbol) -> float:
        if symbol not in self.values:
            size = random.Random(f"{symbol.name} {self.reach}").uniform(0.6, 1.4)
            self.values[symbol] = -size if symbol.is_nonpositive else size
        return self.values[symbol]

    def array(self, matrix: sp.MatrixBase) -> NDArray[np.complex128]:
        return np.array([self.measure(x)[0] for x in matrix], complex).reshape(matrix.shape)

    def is_zero(self, expr: sp.Expr) -> bool | None:
        """None where it has no finite value."""
        value, size = self.measure(expr)
        return abs(value) <= ROUNDING * size if cmath.isfinite(value + size) else None

    def measure(self, expr: sp.Expr) -> tuple[complex, float]:
        """Its value, and what that would come to if none of its terms cancelled."""
        if expr not in self._known:
            try:
                self._known[expr] = self._measured(expr)
            except (ArithmeticError, TypeError, ValueError):
                self._known[expr] = math.nan, math.nan
        return self._known[expr]

    def _measured(self, expr: sp.Expr) -> tuple[complex, float]:
        if expr.is_Add or expr.is_Mul:
            values, sizes = zip(*map(self.measure, expr.args), strict=True)
            join: Any = sum if expr.is_Add else math.prod
            return join(values), join(sizes)
        if expr.is_Pow and expr.exp.is_Number:
            (value, size), power = self.measure(expr.base), expr.exp
            value **= int(power) if power.is_Integer else float(power)
            return value, size ** float(power) if power > 0 else abs(value)
        if isinstance(expr, Unspecified):  # some function of its own, as each derivative is
            draw = random.Random(str(expr.args[:2]))
            phase = sum(draw.uniform(0.6, 1.4) * self.measure(x)[0] for x in expr.args[2:])
            value = draw.uniform(1.6, 2.4) + cmath.sin(phase)
            return value, abs(value)
        numbers = {x: sp.Float(self.value_of(x)) for x in expr.free_symbols}
        numbers |= {f: sp.Float(self.measure(f)[0].real) for f in expr.atoms(Unspecified)}
        value = complex(expr.xreplace(numbers))
        return value, max(abs(value), 1.0 * isinstance(expr, sp.sin | sp.cos))


def trials(varied: Iterable[sp.Symbol]) -> Iterator[Trial]:
    symbols = list(varied)
    return (Trial(symbols, reach) for reach in REACHES)


def cancels(exprs: Iterable[sp.Expr], tried: Iterable[Trial]) -> bool:
    """Whether each is zero wherever it has a value, and has one somewhere."""
    pending = [expr for expr in exprs if expr != 0]
    undecided = set(pending)
    for trial in tried if pending else ():
        for expr in pending:
            if (zero := trial.is_zero(expr)) is False:
                return False
            if zero:
                undecided.discard(expr)
    return not undecided
