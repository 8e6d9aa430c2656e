"""Finds the formulas that are one formula with its symbols renamed, as the gaps of many discs."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import sympy as sp


def symbols_in(exprs: Iterable[sp.Basic]) -> set[sp.Symbol]:
    """As `atoms(Symbol)`, but a part that occurs many times is visited only once."""
    seen, pending = set(), list(exprs)
    while pending:
        if (expr := pending.pop()) not in seen:
            seen.add(expr)
            pending += expr.args
    return {expr for expr in seen if expr.is_Symbol}


def renamed(
    exprs: Iterable[sp.Basic], old: Sequence[sp.Symbol], new: Sequence[sp.Symbol]
) -> list[Any]:
    """As `xreplace`, but a part that occurs many times is built only once."""
    done: dict[Any, Any] = dict(zip(old, new, strict=True))

    def rebuilt(expr: sp.Basic) -> Any:
        if expr not in done:
            parts = tuple([rebuilt(part) for part in expr.args])
            done[expr] = expr if parts == expr.args else expr.func(*parts)
        return done[expr]

    return [rebuilt(expr) for expr in exprs]


class Shapes:
    """Gives formulas equal keys just if one's `symbols`, put for the other's in order, make it."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def key(self, exprs: Iterable[sp.Basic], symbols: Sequence[sp.Symbol]) -> Hashable:
        # What SymPy makes of a formula depends on what it knows of the symbols.
        known = tuple(frozenset(x.assumptions0.items()) for x in symbols)
        done: dict[Any, int] = {x: -1 - place for place, x in enumerate(symbols)}
        return known, tuple([self._number(expr, done) for expr in exprs])

    def _number(self, expr: sp.Basic, done: dict[Any, int]) -> int:
        if expr not in done:
            parts = [self._number(part, done) for part in expr.args]
            if expr.is_Add or expr.is_Mul or isinstance(expr, sp.Max | sp.Min | sp.And | sp.Or):
                parts.sort()  # SymPy orders these by the names
            node: Any = (type(expr), *parts) if parts else (type(expr), expr)
            done[expr] = self._numbers.setdefault(node, len(self._numbers))
        return done[expr]
