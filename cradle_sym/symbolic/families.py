"""Groups expressions that differ only in their numbers, so that one loop can work them all out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

FEWEST_ALIKE = 16  # for a loop to be worth its table
SLOT = "number"


class Family(NamedTuple):
    """Like expressions: their places in the list, their form, and a column for each slot in it."""

    members: list[int]
    form: Any
    columns: dict[sp.Symbol, tuple[float, ...]]


def families(
    exprs: Sequence[sp.Basic], slot_for: Callable[[tuple[float, ...]], sp.Symbol]
) -> tuple[list[Family], list[int]]:
    """The large groups, and the places of all other expressions. `slot_for` names a column."""
    groups: dict[Any, list[tuple[int, list[float]]]] = {}
    for place, expr in enumerate(exprs):
        numbers: list[float] = []
        groups.setdefault(_shape(expr, numbers), []).append((place, numbers))
    found, others = [], []
    for shape, rows in groups.items():
        members = [place for place, _ in rows]
        if len(rows) < FEWEST_ALIKE:
            others += members
            continue
        columns = list(zip(*(numbers for _, numbers in rows), strict=True))
        slots = [slot_for(x) if len(set(x)) > 1 else _constant(x[0]) for x in columns]
        table = {slot: x for slot, x in zip(slots, columns, strict=True) if slot.is_Symbol}
        found.append(Family(members, _built(shape, iter(slots)), table))
    return found, sorted(others)


def _constant(value: float) -> sp.Expr:
    return sp.Integer(int(value)) if abs(value) < 2**53 and value.is_integer() else sp.Float(value)


def _shape(expr: Any, numbers: list[float]) -> Any:
    """Nested tuples, with the numbers taken out in order. x is read as 0 + 1 x, like 3 + 2 x."""
    if not isinstance(expr, sp.Expr):
        return (expr.func, *(_shape(part, numbers) for part in expr.args)) if expr.args else expr
    terms = sp.Add.make_args(expr)
    numbers.append(sum((float(term) for term in terms if term.is_number), 0.0))
    return (sp.Add, SLOT, *(_term(term, numbers) for term in terms if not term.is_number))


def _term(term: sp.Expr, numbers: list[float]) -> Any:
    factors = sp.Mul.make_args(term)
    numbers.append(float(sp.Mul(*(factor for factor in factors if factor.is_number))))
    return (sp.Mul, SLOT, *(_factor(x, numbers) for x in factors if not x.is_number))


def _factor(factor: sp.Expr, numbers: list[float]) -> Any:
    if factor.is_Add:
        return _shape(factor, numbers)
    if factor.is_Pow and factor.exp.is_Rational:  # which is far quicker than any power
        return sp.Pow, _shape(factor.base, numbers), factor.exp
    if factor.is_Symbol or factor.is_Derivative or isinstance(factor, AppliedUndef):
        return factor
    return (factor.func, *(_shape(part, numbers) for part in factor.args))


def _built(shape: Any, slots: Any) -> Any:
    if isinstance(shape, tuple):
        return shape[0](*[_built(part, slots) for part in shape[1:]])
    return next(slots) if shape is SLOT else shape
