"""The forms that one sum can take, and which of them is the shortest."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp

MOST_TO_FACTOR = 12  # terms
MOST_POWER = 12


def terms(expr: sp.Expr) -> tuple[sp.Expr, ...]:
    return tuple(sp.Add.make_args(expr))


def shortest(*forms: sp.Expr) -> sp.Expr:
    """Of equals, the first."""
    return min(dict.fromkeys(forms), key=length) if len(set(forms)) > 1 else forms[0]


@lru_cache(maxsize=4096)
def length(expr: sp.Expr) -> tuple[int, int]:
    return int(sp.count_ops(expr)), len(terms(expr))


def grouped(expr: sp.Expr, in_key: Callable[[sp.Expr], bool]) -> dict[sp.Expr, sp.Expr]:
    """For each product of the factors that `in_key` picks, the sum of what multiplies it."""
    groups = defaultdict(list)
    for term in terms(expr):
        key: list[sp.Expr] = []
        rest: list[sp.Expr] = []
        for factor in sp.Mul.make_args(term):
            (key if in_key(factor) and not factor.is_Number else rest).append(factor)
        groups[sp.Mul(*key)].append(sp.Mul(*rest))
    return {key: sp.Add(*rests) for key, rests in groups.items()}


def product(constant: sp.Expr, shape: sp.Expr) -> sp.Expr:
    return -constant * -shape if shape.could_extract_minus_sign() else constant * shape


def opaquely(operation: Callable[[Any], Any], expr: sp.Expr) -> Any:
    """Stand-ins keep the operation out of functions and roots."""
    roots = (x for x in expr.atoms(sp.Pow) if not x.exp.is_Integer and not x.base.is_Atom)
    parts = sorted({*expr.atoms(sp.Function), *roots}, key=sp.default_sort_key)
    hidden = {part: sp.Dummy() for part in parts}
    return operation(expr.xreplace(hidden)).xreplace({x: part for part, x in hidden.items()})


@lru_cache(maxsize=1024)
def fully_factored(expr: sp.Expr, most: int = MOST_TO_FACTOR) -> sp.Expr:
    """A sum of over `most` terms only loses what they all share."""
    steep = any(abs(x.exp) > MOST_POWER for x in expr.atoms(sp.Pow) if x.exp.is_Number)
    if steep or len(terms(expr)) > most:
        return opaquely(sp.factor_terms, expr)
    return opaquely(sp.factor, expr)


@lru_cache(maxsize=1024)
def factored(expr: sp.Expr) -> sp.Expr:
    """As far as that shortens it."""
    if not expr.is_Add:
        return expr
    plain = opaquely(lambda x: sp.factor_terms(x, fraction=False), expr)
    sums = [factor for factor in sp.Mul.make_args(plain) if factor.is_Add]
    if not any(part.has(sp.Pow, sp.Function) for part in sums) and len(expr.args) < 4:
        return plain
    return shortest(fully_factored(expr), plain)


def nested(expr: sp.Expr) -> sp.Expr:
    """I + (m + M) R² for I + m R² + M R², where such a bracket shortens a sum."""
    if not 2 < len(terms(expr)) <= MOST_TO_FACTOR:
        return expr
    forms = [expr]
    shared = {x for term in expr.args for x in sp.Mul.make_args(term) if not x.is_Number}
    for factor in sorted(shared, key=sp.default_sort_key):
        having = [term for term in expr.args if factor in sp.Mul.make_args(term)]
        if 1 < len(having) < len(expr.args):
            inner = sp.Add(*having)
            forms.append(factored(inner) + factored(expr - inner))
    return shortest(*forms)
