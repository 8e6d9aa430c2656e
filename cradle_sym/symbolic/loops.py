"""Breaks an expression that is too long or too deep for one statement into loops and steps.

Python cannot parse a nest of 200 brackets, and Numba takes 20 ms for each branch that is written
out. Terms that differ only in their numbers become one loop over a table.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy as sp

from cradle_sym.symbolic.branches import Selection
from cradle_sym.symbolic.code_printer import Greatest, Where
from cradle_sym.symbolic.families import families

MOST_PARTS = 60  # of a sum or a product in one statement
MOST_NESTED = 30  # branches, or arguments of Max and Min, in one statement
MOST_DEPTH = 60  # brackets


class Local(sp.Symbol):
    """A name within a loop. No expression depends on it from outside."""

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return set()


TOTAL, KEY, BEST = (Local(name, real=True) for name in ("_total", "_key", "_best"))
ROW = "_row"


class Fold(sp.Expr):
    """Fold(block, ...): TOTAL after blocks of assignments, each (rows, (name, value), ...).

    A block is a loop over that many rows of the tables. With no rows it is worked out once.
    """

    is_commutative = True

    def lines(self, code: Callable[[sp.Expr], str]) -> Iterator[tuple[str, str]]:
        """Each statement, after its further indent."""
        for rows, *assignments in self.args:
            if rows:
                yield "", f"for {ROW} in range({rows}):"
            yield from (("    " * bool(rows), f"{x} = {code(value)}") for x, value in assignments)


class Tables:
    """The columns of numbers that the loops of a module read."""

    def __init__(self) -> None:
        self.names: dict[tuple[float, ...], str] = {}

    def slot_for(self, column: tuple[float, ...]) -> sp.Symbol:
        name = self.names.setdefault(column, f"_TABLE_{len(self.names) + 1}")
        return Local(f"{name}[{ROW}]", real=True)


class Splitter:
    """`steps` gains a symbol and its value for each part that it takes out of an expression."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.steps: dict[sp.Symbol, sp.Expr] = {}
        self._done: dict[Any, tuple[Any, int]] = {}

    def __call__(self, expr: Any) -> Any:
        return self._split(expr)[0]

    def _step(self, value: sp.Expr) -> sp.Symbol:
        self.steps[symbol := sp.Dummy(f"part{len(self.steps)}", real=True)] = value
        return symbol

    def _split(self, expr: Any) -> tuple[Any, int]:
        """With the depth that it is left with."""
        if expr.is_Atom or expr.is_Derivative:
            return expr, 0
        if expr not in self._done:
            args, depths = zip(*[self._split(part) for part in expr.args], strict=True)
            chained = isinstance(expr, sp.Piecewise | sp.Max | sp.Min | Greatest)
            if isinstance(expr, Selection) or len(args) > (MOST_NESTED if chained else MOST_PARTS):
                self._done[expr] = self._folded(expr, args), 1
            else:
                result = expr if args == expr.args else expr.func(*args)
                depth = max(depths) + (len(args) if chained else 1)
                too_deep = depth > MOST_DEPTH and isinstance(expr, sp.Expr)
                self._done[expr] = (self._step(result), 0) if too_deep else (result, depth)
        return self._done[expr]

    def _folded(self, expr: Any, args: Sequence[Any]) -> Any:
        if isinstance(expr, sp.Piecewise):
            keys = (
                _when(condition, sp.Integer(-n), -sp.oo) for n, (_, condition) in enumerate(args)
            )
            return self._selected(list(zip(keys, (value for value, _ in args), strict=True)))
        if isinstance(expr, Selection):
            if args[::2] == args[1::2]:
                return self._joined(Greatest, args[::2], -sp.oo)
            return self._selected(list(zip(args[::2], args[1::2], strict=True)))
        if isinstance(expr, sp.And | sp.Or):
            ones = [_when(condition, sp.S.One, sp.S.Zero) for condition in args]
            return self._joined(sp.Add, ones, sp.S.Zero) > (len(args) - 1) * (expr.func is sp.And)
        if isinstance(expr, sp.Min):
            return -self._joined(Greatest, [-x for x in args], -sp.oo)
        if isinstance(expr, sp.Max | Greatest):
            return self._joined(Greatest, args, -sp.oo)
        if expr.is_Add or expr.is_Mul:
            return self._joined(expr.func, args, expr.identity)
        return expr.func(*args)

    def _joined(self, join: Callable[..., Any], parts: Sequence[Any], start: sp.Expr) -> sp.Symbol:
        alike, others = families(parts, self.tables.slot_for)
        blocks = [_block(0, (TOTAL, start))]
        blocks += [_block(len(x.members), (TOTAL, join(TOTAL, x.form))) for x in alike]
        for first in range(0, len(others), MOST_NESTED):
            step = self._step(join(*(parts[i] for i in others[first : first + MOST_NESTED])))
            blocks.append(_block(0, (TOTAL, join(TOTAL, step))))
        return self._step(Fold(*blocks))

    def _selected(self, pairs: list[tuple[Any, Any]]) -> sp.Symbol:
        def block(rows: int, key: sp.Expr, value: sp.Expr) -> sp.Tuple:
            chosen = _when(KEY > BEST, value, TOTAL)
            return _block(rows, (KEY, key), (TOTAL, chosen), (BEST, Greatest(BEST, KEY)))

        alike, others = families([sp.Tuple(*pair) for pair in pairs], self.tables.slot_for)
        blocks = [_block(0, (TOTAL, sp.nan), (BEST, -sp.oo))]
        blocks += [block(len(family.members), *family.form) for family in alike]
        blocks += [block(0, *map(self._step, pairs[i])) for i in others]
        return self._step(Fold(*blocks))


def _block(rows: int, *assignments: tuple[sp.Symbol, Any]) -> sp.Tuple:
    return sp.Tuple(rows, *assignments)


def _when(condition: Any, value: sp.Expr, otherwise: sp.Expr) -> sp.Expr:
    return value if condition is sp.true else Where(condition, value, otherwise)
