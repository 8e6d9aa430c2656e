"""Light stand-ins for a `Piecewise`, `Max` or `Min` of many arguments.

SymPy compares the arguments of its own with each other whenever anything in them changes. For a
`Max` of a hundred that takes twenty seconds, and a derivative does it a hundred times.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp
from sympy.functions.elementary.piecewise import ExprCondPair

MOST_PIECES, MOST_ARGUMENTS = 30, 10  # that are left to SymPy
KINDS = (sp.Piecewise, sp.Max, sp.Min)


class LongPiecewise(sp.Piecewise):
    """It drops the branches that are ruled out, and simplifies nothing else."""

    def __new__(cls, *pieces: Any, **_: Any) -> Any:
        kept = []
        for value, condition in pieces:
            if condition is not sp.false:
                kept.append(ExprCondPair(value, condition))
            if condition is sp.true:
                break
        return sp.Basic.__new__(cls, *kept) if len(kept) > MOST_PIECES else sp.Piecewise(*kept)

    def _eval_derivative(self, x: sp.Symbol) -> sp.Expr:
        return self.func(*((value.diff(x), condition) for value, condition in self.args))


class Selection(sp.Function):
    """Selection(key, value, key, value, ...): the first value whose key is the greatest."""

    is_real = True

    @classmethod
    def eval(cls, *args: sp.Expr) -> sp.Expr | None:
        keys, values = args[::2], args[1::2]
        if len(set(values)) == 1:
            return values[0]
        if all(key.is_number and key.is_comparable for key in keys):
            return values[keys.index(max(keys))]
        return None

    @property
    def pairs(self) -> Iterator[tuple[sp.Expr, sp.Expr]]:
        return zip(self.args[::2], self.args[1::2], strict=True)

    @property
    def greatest_key(self) -> sp.Expr:
        return Selection(*(key for key in self.args[::2] for _ in range(2)))

    def _eval_derivative(self, x: sp.Symbol) -> sp.Expr:
        return Selection(*(part for key, value in self.pairs for part in (key, value.diff(x))))


def lightened(expr: Any) -> Any:
    """With a stand-in for each part that has many arguments."""
    return _replaced(expr, filter(_is_long, expr.atoms(*KINDS)))


def restored(expr: Any) -> Any:
    """In SymPy's own functions again."""
    return _replaced(expr, expr.atoms(LongPiecewise, Selection))


def _is_long(part: sp.Expr) -> bool:
    most = MOST_PIECES if isinstance(part, sp.Piecewise) else MOST_ARGUMENTS
    return len(part.args) > most and not isinstance(part, LongPiecewise)


def _replaced(expr: Any, parts: Iterable[Any]) -> Any:
    """Inner ones first, so that none is ever rebuilt by SymPy."""
    done: dict[Any, Any] = {}
    for part in sorted(parts, key=lambda part: len(part.atoms(*KINDS, Selection))):
        done[part] = _counterpart(part, [x.xreplace(done) for x in part.args])
    return expr.xreplace(done) if done else expr


def _counterpart(part: sp.Expr, args: list[Any]) -> sp.Expr:
    if isinstance(part, LongPiecewise):
        return sp.Piecewise(*args, evaluate=False)
    if isinstance(part, sp.Piecewise):
        return LongPiecewise(*args)
    if isinstance(part, sp.Max | sp.Min):
        sign = 1 if isinstance(part, sp.Max) else -1
        return Selection(*(x for value in args for x in (sign * value, value)))
    keys, values = args[::2], args[1::2]
    if keys in (values, [-value for value in values]):
        return (sp.Max if keys == values else sp.Min)(*values, evaluate=False)
    greatest = sp.Max(*keys, evaluate=False)
    conditions = [*(sp.Ge(key, greatest, evaluate=False) for key in keys[:-1]), sp.true]
    return sp.Piecewise(*zip(values, conditions, strict=True), evaluate=False)
