"""Plain real symbols for the time, the coordinates, their rates and the parameters.

Derivatives by these are many times faster than by functions of time.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp

from cradle_sym.models.system.algebra.unspecified import as_unspecified, as_written
from cradle_sym.models.system.parameters import place_of, subscripted
from cradle_sym.symbolic.branches import lightened, restored
from cradle_sym.symbolic.calculus import absorb_signs, derivative
from cradle_sym.symbolic.renamings import symbols_in


class Variables:
    """`freeze` puts `t`, `q`, `v` and `p` in the place of the user's own; `thaw` undoes that."""

    def __init__(
        self,
        coords: Sequence[sp.Expr],
        parameters: Iterable[sp.Expr] = (),
        functions: Iterable[sp.Expr] = (),
    ) -> None:
        self._coords, self.functions = coords, {f.name: f.func for f in functions}
        (time,) = coords[0].args
        self.t = sp.Dummy("t", real=True)
        self.q = tuple(sp.Dummy(q.name, real=True) for q in coords)
        self.v = tuple(sp.Dummy(f"{q.name}_dot", real=True) for q in coords)
        self.parameters = tuple(sorted(parameters, key=place_of))
        self.p = tuple(map(_real_symbol, self.parameters))
        originals = (time, *coords, *(q.diff(time) for q in coords), *self.parameters)
        self.arguments = (self.t, *self.q, *self.v, *self.p)
        self._frozen = dict(zip(originals, self.arguments, strict=True))
        self._thawed = dict(zip(self.arguments, originals, strict=True))
        self.at_rest = dict.fromkeys(self.v, sp.S.Zero)

    def freeze(self, expr: Any) -> Any:
        expr = as_unspecified(expr, self._coords) if self.functions else expr
        return lightened(expr).xreplace(self._frozen)

    def thaw(self, expr: Any) -> Any:
        expr = restored(expr.xreplace(self._thawed))
        return as_written(expr, self.functions) if self.functions else expr

    def gradient(self, expr: sp.Expr, variables: tuple[sp.Symbol, ...]) -> sp.Matrix:
        slopes = _slopes(expr, variables)
        return sp.Matrix([slopes.get(x, sp.S.Zero) for x in variables])

    @staticmethod
    def jacobian(column: sp.Matrix, variables: Sequence[sp.Symbol]) -> sp.Matrix:
        return sp.Matrix(
            len(column), len(variables), lambda i, j: derivative(column[i], variables[j])
        )

    def drift(self, expr: sp.Expr) -> sp.Expr:
        """The derivative by time while the rates stay constant."""
        slopes = _slopes(expr, self.q)
        terms = (slopes[q] * v for q, v in zip(self.q, self.v, strict=True) if q in slopes)
        return sp.Add(*terms) + derivative(expr, self.t)


def _slopes(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> dict[sp.Symbol, sp.Expr]:
    """By just those that it holds: a contact reads few of the coordinates."""
    held = symbols_in([expr])
    return {x: absorb_signs(derivative(expr, x)) for x in variables if x in held}


def _real_symbol(parameter: sp.Expr) -> sp.Symbol:
    """SymPy takes a symbol without assumptions for complex, and then cannot differentiate Abs."""
    symbol = subscripted(parameter)
    if symbol is parameter:
        return symbol if symbol.is_real else sp.Dummy(symbol.name, real=True)
    return sp.Dummy(symbol.name, **symbol.assumptions0 | {"real": True})
