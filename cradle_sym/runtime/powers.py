"""Finds the powers that Numba computes differently from Python."""

import operator
from typing import Any

from numba import types
from numba.core import ir


def refuse_integer_powers(jitted: Any) -> None:
    """Numba makes `k ** -1` zero for a whole number k, and lets a great power overflow."""
    (compiled,) = jitted.overloads.values()
    for expression, signature in compiled.type_annotation.calltypes.items():
        is_binary = isinstance(expression, ir.Expr) and expression.op.endswith("binop")
        is_power = is_binary and expression.fn in (operator.pow, operator.ipow)
        if is_power and isinstance(signature.return_type, types.Integer):
            raise TypeError("a power of whole numbers")
