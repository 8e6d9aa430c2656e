"""Gathers what SymPy spreads over the factors of a product or the entries of a matrix."""

from typing import Any

import sympy as sp

from cradle_sym.documents.order import Rank, rank


def fraction_sides(factors: list[sp.Expr]) -> tuple[list[sp.Expr], list[sp.Expr]]:
    """Numerator and denominator, with the roots of positive quantities gathered under one sign."""
    roots = [f for f in factors if rank(f) == Rank.ROOT and f.base.is_positive]
    others = [f for f in factors if rank(f) == Rank.ROOT and f not in roots and f.exp > 0]
    if all(root.exp > 0 for root in roots):  # one root of any sign may join them
        roots += [f for f in others if not f.base.is_Add][:1]
    if len(roots) > 1:
        radicand = sp.Mul(*(root.base ** (2 * root.exp) for root in roots))
        place = factors.index(roots[0])
        factors = [factor for factor in factors if factor not in roots]
        if all(root.exp < 0 for root in roots):
            factors.insert(place, sp.Pow(1 / radicand, -sp.S.Half, evaluate=False))
        else:
            factors.insert(place, sp.Pow(radicand, sp.S.Half, evaluate=False))
    inverse = [f for f in factors if f.is_Pow and f.exp.is_Number and f.exp < 0]
    below = [f.base if f.exp == -1 else sp.Pow(f.base, -f.exp, evaluate=False) for f in inverse]
    return [factor for factor in factors if factor not in inverse], below


def under_one_power(number: sp.Expr, factors: list[sp.Expr]) -> tuple[sp.Expr, list[sp.Expr]]:
    """(a b²)^(2/5) for a^(2/5) b^(4/5), with the numbers inside where they come out rational."""
    powers = [f for f in factors if f.is_Pow and f.exp.is_Rational and f.exp.q > 2]
    numbers = [f for f in powers if f.base.is_Rational and f.base > 0]
    symbols = [f for f in powers if f.base.is_Symbol and f.base.is_positive]
    if len(symbols) < 2 or len({f.exp.q for f in symbols}) > 1:
        return number, factors
    exponent = sp.gcd([f.exp for f in symbols])
    inside = sp.Mul(*(f.base ** (f.exp / exponent) for f in symbols))
    scale = abs(number) * sp.Mul(*numbers)
    if numbers and number.is_Float:
        number = sp.sign(number) * sp.Float(scale.evalf(), precision=number._prec)  # noqa: SLF001
    elif numbers and (scale ** (1 / exponent)).is_Rational:
        number, inside = sp.sign(number), inside * scale ** (1 / exponent)
    else:
        numbers = []
    others = [f for f in factors if f not in symbols and f not in numbers]
    return number, [*others, sp.Pow(inside, exponent, evaluate=False)]


def common_denominator(matrix: Any) -> tuple[sp.Expr, Any]:
    """The one denominator that several entries share, and the matrix multiplied by it."""
    below = [entry.as_numer_denom()[1] for entry in matrix]
    shared = set(below) - {1}
    if len(shared) != 1 or len(below) - below.count(1) < 2:
        return sp.S.One, matrix
    denominator = shared.pop()

    def scaled(entry: sp.Expr) -> sp.Expr:
        numerator, own = entry.as_numer_denom()
        return numerator if own != 1 else entry * denominator

    return denominator, matrix.applyfunc(scaled)


def common_factor(matrix: Any) -> tuple[sp.Expr, Any]:
    """What the entries are all multiples of, as k of a matrix of springs, and the numbers left."""
    rests = [entry.as_coeff_Mul()[1] for entry in matrix if entry != 0]
    if len(rests) < 3 or len(set(rests)) > 1:
        return sp.S.One, matrix
    return rests[0], matrix.applyfunc(lambda entry: entry.as_coeff_Mul()[0])
