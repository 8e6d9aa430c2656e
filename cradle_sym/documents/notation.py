"""Notation that SymPy would evaluate away, for showing an operator before its value."""

import math
from typing import Any

import sympy as sp
from sympy.core.symbol import Str


class _Notation(sp.Expr):
    is_commutative = True

    def __new__(cls, *args: Any) -> Any:
        return super().__new__(cls, *(sp.sympify(part, strict=True) for part in args))


class Partial(_Notation):
    """Partial(f, x) is the partial derivative of f by x, left unevaluated."""


class Rate(_Notation):
    """Rate(f) is the time derivative of f, left unevaluated. Rate(f, s) names the time s."""


class Product(_Notation):
    """Product(a, b, ...) keeps its factors apart and in order, also where they are matrices."""


class OrderedSum(_Notation):
    """OrderedSum(a, b, ...) keeps its terms in order."""


class Applied(_Notation):
    """Applied(f, x) is f with its argument in brackets, as for a matrix that depends on x."""


class Dotted(_Notation):
    """Dotted(x) is the symbol x under a dot, and Dotted(x, 2) under two."""


class Transposed(_Notation):
    """Transposed(a) is the transpose of a, left unevaluated."""


class CrossMatrix(_Notation):
    """CrossMatrix(a) is the matrix that takes u to a × u."""


class CrossProduct(_Notation):
    """CrossProduct(a, b) is a × b, left unevaluated."""


class DotProduct(_Notation):
    """DotProduct(a, b) is a · b, left unevaluated."""


class Summed(_Notation):
    """Summed(term, i) is the sum of a term over every value of the index i."""


class At(_Notation):
    """At(f, {x: a, y: b}) is f where x is a and y is b, left unevaluated."""

    def __new__(cls, *args: Any) -> Any:
        expr, values = args
        pairs = values.items() if isinstance(values, dict) else values
        return super().__new__(cls, expr, sp.Tuple(*(sp.Tuple(*pair) for pair in pairs)))


class Entry(_Notation):
    """Entry(a, i) or Entry(a, i, j) is that entry of a vector or a matrix, counted from 1."""


class WithUnit(_Notation):
    """WithUnit(value, Str(unit)) is a value followed by an upright unit."""


class Uncertain(_Notation):
    """Uncertain(Str(value), Str(error), power, bracketed) is (value ± error) × 10^power."""


def rounded(value: float, digits: int = 5) -> sp.Expr:
    """A number that prints with at most `digits` significant digits."""
    text = f"{value:z.{digits}g}"
    if not math.isfinite(value):
        return sp.sympify(value)
    if "e+" in text:  # with more digits to spare, SymPy would write the number out in full
        return sp.Float(text, digits)
    return sp.Integer(text) if text.lstrip("-").isdigit() else sp.Float(text, max(digits, 15))


def with_unit(value: Any, unit: str, digits: int = 5) -> WithUnit:
    """The last side of a worked example, such as 1.0988 s. `unit` is plain text: "kg m²"."""
    return WithUnit(rounded(value, digits) if isinstance(value, float) else sp.S(value), Str(unit))
