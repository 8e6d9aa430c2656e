"""Takes what a user gave for a formula as one real SymPy expression."""

import re
import sys
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.checks import is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.limits import deep_recursion, within_limits
from cradle_sym.models.system.parameters import check_elements

Vector = tuple[sp.Expr, ...]


def with_primes(text: str) -> str:
    """A rate as x', which is shorter than SymPy's name for it and is how a file writes it."""
    return re.sub(r"Derivative\((\w+)\(t\), t\)", r"\1'", text)


def without_units(name: str, value: Any) -> Any:
    if "sympy.physics.units" not in sys.modules:  # then it has none, and the import is slow
        return value
    from cradle_sym.models.system.si_units import in_si

    return in_si(name, value)


@deep_recursion()
def expression(name: str, value: Any) -> sp.Expr:
    """One real SymPy expression. Text is never parsed, since parsing it would run it."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, sp.MatrixBase | sp.MatrixExpr) and value.shape == (1, 1):
        value = value[0, 0]
    try:
        result = None if isinstance(value, bool) else sp.sympify(value, strict=True)
    except sp.SympifyError:
        result = None
    if not isinstance(result, sp.Expr) or result.is_Matrix:
        raise InputError(
            f"{name} is {shown(value)}, but must be a number or a SymPy expression.{_hint(value)}"
        )
    result = within_limits(name, result)
    if result.has(sp.I):
        raise InputError(
            f"{name} is {result}, which holds sympy.I, the imaginary unit. "
            "For a parameter of that name, use sympy.Symbol('I')."
        )
    if result.has(sp.nan, sp.zoo) or result.is_infinite:
        raise InputError(f"{name} is {result}, but must be finite. Look for a division by zero.")
    undone = sp.Derivative | sp.Integral | sp.Sum
    result = result.replace(lambda part: isinstance(part, undone), lambda part: part.doit())
    check_elements(name, result)
    return without_units(name, result)


def _hint(value: Any) -> str:
    if hasattr(value, "units") or hasattr(value, "unit"):
        return " Give a plain number in SI units and radians."
    if isinstance(value, np.ndarray | sp.MatrixBase | sp.MatrixExpr):
        return " Sum its items, or take one of them."
    if hasattr(value, "gts"):
        return f" For a gap, write {value.gts - value.lts}, which is positive while apart."
    if type(value).__module__.startswith("sympy.physics.vector"):
        return " Take components, as with .dot(frame.x), or use System.from_mechanics."
    return ""


def several(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray) and value.ndim == 2 and 1 in value.shape:
        value = value.ravel()
    return list(value) if is_list(value) or isinstance(value, sp.MatrixBase) else [value]


def zero_of(name: str, given: Any) -> sp.Expr:
    """An expression, or the difference of an equation's sides."""
    return expression(name, given.lhs - given.rhs if isinstance(given, sp.Equality) else given)
