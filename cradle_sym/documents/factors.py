"""Gathers what SymPy spreads over the factors of a product or the entries of a matrix."""

from typing import Any

import sympy as sp


def under_one_root(number: sp.Expr, factors: list[sp.Expr]) -> tuple[sp.Expr, list[sp.Expr]]:
    """√(2gH) for √2 √g √H, and √(2g/3R) for ⅓ √6 √g/√R. All but one root must be positive."""
    halves = [f for f in factors if f.is_Pow and f.exp.is_Rational and f.exp.q == 2]
    numbers = [f for f in halves if f.base.is_Rational and f.base > 0]
    roots = [f for f in halves if abs(f.exp.p) == 1 and f not in numbers]
    unsure = [f for f in roots if not f.base.is_positive]
    roots = [f for f in roots if f not in unsure] + [f for f in unsure if f.exp > 0][:1]
    if roots:  # 1/L^(3/2) is a root too, where there is one already
        roots += [f for f in halves if f.exp < -1 and f.base.is_Symbol and f.base.is_positive]
    if not roots or len(roots + numbers) < 2:
        return number, factors
    scale = sp.Mul(*(f**2 for f in numbers))
    if number.is_Rational:  # SymPy has made the denominator rational; undo that
        shared = sp.gcd(scale.p, number.q)
        number, scale = number * shared, scale / shared**2
    parts = [sp.Pow(f.base, 2 * f.exp) for f in roots]
    below = all(f.exp < 0 for f in roots) and scale.p == 1
    if below:
        scale, parts = 1 / scale, [1 / part for part in parts]
    # Unevaluated, or SymPy would spread the number over a sum.
    own, rest = sp.Mul(*parts).as_coeff_Mul()
    inside = [*[scale * own] * (scale * own != 1), *sp.Mul.make_args(rest)]
    radicand = sp.Mul(*inside, evaluate=False)
    root = sp.Pow(radicand, -sp.S.Half if below else sp.S.Half, evaluate=False)
    first = next(f for f in factors if f in roots and abs(f.exp.p) == 1)
    kept = (f for f in factors if f is first or f not in roots + numbers)
    return number, [root if f is first else f for f in kept]


def is_below(factor: sp.Expr) -> bool:
    """Whether it goes under a bar. A sum of fractions does not, which would make three storeys."""
    if not (factor.is_Pow and factor.exp.is_Number and factor.exp < 0):
        return False
    terms = factor.base.args if factor.base.is_Add and factor.exp == -1 else ()
    return not (terms and all(any(map(is_below, sp.Mul.make_args(term))) for term in terms))


def fraction_sides(factors: list[sp.Expr]) -> tuple[list[sp.Expr], list[sp.Expr]]:
    """Numerator and denominator."""
    inverse = [f for f in factors if is_below(f)]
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
    terms = (term for entry in matrix if entry != 0 for term in sp.Add.make_args(entry))
    lacking = any(sp.denom(term) == 1 for term in terms)
    if lacking and (matrix.shape[1] == 1 or denominator.is_number):
        return sp.S.One, matrix  # it would only come back as a factor inside

    def scaled(entry: sp.Expr) -> sp.Expr:
        numerator, own = entry.as_numer_denom()
        return numerator if own != 1 else entry * denominator

    return denominator, matrix.applyfunc(scaled)


def common_factor(matrix: Any) -> tuple[sp.Expr, Any]:
    """What the entries are all multiples of, as k of a matrix of springs, and the numbers left."""
    parts = [entry.as_coeff_Mul() for entry in matrix if entry != 0]
    fewest = 2 if min(matrix.shape) > 2 else 3
    if len(parts) < fewest or len({rest for _, rest in parts}) > 1:
        return sp.S.One, matrix
    numbers, rest = [number for number, _ in parts], parts[0][1]
    whole = rest != 1 and all(number.is_Rational for number in numbers)
    scale = abs(sp.gcd(numbers)) if whole else sp.S.One
    return scale * rest, matrix.applyfunc(lambda entry: entry.as_coeff_Mul()[0] / scale)
