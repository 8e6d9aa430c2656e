"""Any formula of the user's, as the pages print it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.checks import shown
from cradle_sym.documents import printer
from cradle_sym.errors import InputError


def latex(expr: Any) -> str:
    """LaTeX for an expression, a condition, a matrix or a number, without dollar signs.

    A list prints in brackets, and a dict as pairs. Text is refused, since parsing would run it.
    """
    if isinstance(expr, Mapping):
        return r",\quad ".join(rf"{latex(key)} \mapsto {latex(x)}" for key, x in expr.items())
    return printer.latex(_subscripted(_formula(expr)))


def _formula(value: Any) -> sp.Basic:
    if isinstance(value, np.ndarray):
        return sp.ImmutableMatrix(value) if value.ndim == 2 else _formula(value.tolist())
    if isinstance(value, list | tuple):
        return sp.Tuple(*map(_formula, value))
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise InputError(
            f"expr is {shown(value)}, but must be a SymPy expression, a matrix or a number."
        ) from None


def _subscripted(expr: sp.Basic) -> sp.Basic:
    """An element such as m[0] gets a subscript, as on a system's page."""
    elements = expr.atoms(sp.Indexed, sp.matrices.expressions.matexpr.MatrixElement)
    names = {x: sp.Symbol("_".join([x.args[0].name, *map(str, x.args[1:])])) for x in elements}
    return expr.xreplace(names)
