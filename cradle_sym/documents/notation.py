"""Notation that SymPy would evaluate away, for showing an operator before its value."""

import sympy as sp


class Partial(sp.Expr):
    """Partial(f, x) is the partial derivative of f by x, left unevaluated."""

    is_commutative = True


class Rate(sp.Expr):
    """Rate(f) is the time derivative of f, left unevaluated."""

    is_commutative = True


class Product(sp.Expr):
    """Product(a, b, ...) keeps its factors apart and in order, also where they are matrices."""

    is_commutative = True
