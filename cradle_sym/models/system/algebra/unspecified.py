"""Functions that the user leaves open, such as U(r) and F(t). They print, but have no values."""

from collections.abc import Collection, Mapping
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str


class Unspecified(sp.Function):
    """Unspecified(name, by, *arguments): a function, differentiated by the arguments at `by`.

    Unlike SymPy's own derivatives, it stays valid when anything is put in for an argument.
    """

    is_real = True

    def _eval_derivative(self, x: sp.Symbol) -> sp.Expr:
        arguments = enumerate(self.args[2:])
        return sp.Add(*(self.derived(i) * argument.diff(x) for i, argument in arguments))

    def derived(self, i: int) -> sp.Expr:
        name, by, *arguments = self.args
        return Unspecified(name, sp.Tuple(*sorted([*by, i])), *arguments)


def open_functions(expr: sp.Basic, coords: Collection[sp.Expr]) -> list[sp.Expr]:
    return sorted(expr.atoms(AppliedUndef) - set(coords), key=str)


def as_unspecified(expr: Any, coords: Collection[sp.Expr]) -> Any:
    """With each undefined function but the `coords`, and each derivative of one, as Unspecified."""

    def is_open(part: Any) -> bool:
        return isinstance(part, AppliedUndef) and part not in coords

    def changed(part: Any) -> Any:
        if isinstance(part, sp.Subs):
            places = dict(zip(part.variables, map(changed, part.point), strict=True))
            return changed(part.expr).xreplace(places)
        if isinstance(part, sp.Derivative) and is_open(part.expr):
            result = changed(part.expr)
            for x in part.variables:
                result = result.derived(part.expr.args.index(x))
            return result
        if is_open(part):
            return Unspecified(Str(part.name), sp.Tuple(), *map(changed, part.args))
        if not any(map(is_open, part.atoms(AppliedUndef))):
            return part
        return part.func(*map(changed, part.args))

    return expr.applyfunc(changed) if isinstance(expr, sp.MatrixBase) else changed(expr)


def as_written(expr: Any, functions: Mapping[str, Any]) -> Any:
    """The reverse, with the user's `functions` by name."""

    def written(name: Str, by: sp.Tuple, *arguments: sp.Expr) -> sp.Expr:
        slots = list(arguments)
        for i in set(by):
            shared = any(x.has(arguments[i]) for n, x in enumerate(arguments) if n != i)
            if shared or not isinstance(arguments[i], sp.Symbol | AppliedUndef):
                slots[i] = sp.Dummy("xi")
        result = functions[name.name](*slots)
        if by:
            result = sp.Derivative(result, *(slots[i] for i in by))
        for slot, argument in zip(slots, arguments, strict=True):
            result = result if slot == argument else sp.Subs(result, slot, argument)
        return result

    return expr.replace(Unspecified, written)
