"""The order in which a textbook writes the terms of a sum and the factors of a product."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.documents.notation import Applied, Partial, Rate

# By convention e and masses lead a product, then coefficients, inertias and g; speeds close it.
# A small letter after an I would be taken for its subscript.
_FIRST = ["e", "m", "M", "mu", "rho", "c", "k", "I", "J", "g"]
_LAST = ["theta", "phi", "u", "v", "omega", "Omega", "t"]
_remembered = lru_cache(maxsize=4096)  # a long equation is printed many times to fit the line


class Rank(IntEnum):
    """Kinds of factor, from left to right."""

    NUMBER = 0
    BINOMIAL = 1  # 1 + e
    PARAMETER = 2
    PARAMETER_SUM = 3
    SPEED = 4  # a plain symbol with one of the closing letters
    ROOT = 5
    OPERATOR = 6
    FUNCTION_SUM = 7  # g − a cos ωt, the coefficient of a variable
    VARIABLE = 8
    VARIABLE_SUM = 9
    FUNCTION = 10


@_remembered
def rank(factor: sp.Expr) -> Rank:
    base, exponent = factor.args if factor.is_Pow else (factor, sp.S.One)
    if base.is_number and (base.is_Atom or base.is_Pow) and exponent.is_number:
        return Rank.NUMBER
    if exponent.is_Rational and exponent.q == 2 and abs(exponent.p) == 1:
        return Rank.ROOT
    if isinstance(base, Partial | Rate):
        return Rank.OPERATOR
    if isinstance(base, AppliedUndef | sp.Derivative):
        return Rank.VARIABLE
    if base.is_Symbol:
        return Rank.SPEED if _name_key(base)[0][0] > 0 else Rank.PARAMETER
    if not base.is_Add:
        return Rank.FUNCTION
    if _moves(base) or len(base.args) > 3:
        return Rank.VARIABLE_SUM
    if base.has(sp.Function):
        return Rank.FUNCTION_SUM
    binomial = len(base.args) == 2 and base.as_coeff_Add()[0] != 0
    return Rank.BINOMIAL if binomial else Rank.PARAMETER_SUM


def _moves(expr: sp.Expr) -> bool:
    """Whether it holds a coordinate, and not only a value such as U(r₀)."""
    return any(str(function.args[0]) == "t" for function in expr.atoms(AppliedUndef))


def ordered_factors(factors: Any) -> list[sp.Expr]:
    return sorted(factors, key=_factor_key)


def ordered_terms(expr: sp.Expr) -> list[sp.Expr]:
    """Highest time derivative first, then ascending powers; a positive term leads if it can."""
    counting = all(symbol.is_integer for symbol in expr.free_symbols)  # k + 1, but 1 + e
    terms = sorted(
        sp.Add.make_args(expr),
        key=lambda term: (bool(term.is_Order), counting and bool(term.is_number), _term_key(term)),
    )
    terms = _by_subscript(terms)
    adds = [not t.is_Order and not signed_factors(t)[0].is_negative for t in terms]
    if adds[0] or not any(adds):
        return terms
    # What would have led follows the next terms of its kind: a b + c d − e, not a b − e + c d.
    start = end = adds.index(True)
    while end + 1 < len(terms) and adds[end + 1] and _alike(terms[end + 1], terms[0], terms[start]):
        end += 1
    return [*terms[start : end + 1], *terms[:start], *terms[end + 1 :]]


def _alike(*terms: sp.Expr) -> bool:
    return len(set(map(_time_order, terms))) == 1


def _by_subscript(terms: list[sp.Expr]) -> list[sp.Expr]:
    """Where each term has its own one of x₁, x₂, … or of a_x, a_y, a_z, they keep that order."""
    families = list(map(_subscripts, terms))
    if not all(families) or not _alike(*terms):
        return terms
    for letter in sorted(set.intersection(*map(set, families))):
        each = [family[letter] for family in families]
        if all(len(own) == 1 for own in each) and len(frozenset().union(*each)) == len(terms):
            return [term for _, term in sorted(zip(map(min, each), terms, strict=True))]
    return terms


@_remembered
def _subscripts(term: sp.Expr) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for atom in term.atoms(sp.Symbol, AppliedUndef):
        if match := re.fullmatch(r"([A-Za-z]+?)(?:_?(\d+)|_([wxyz]))", atom.name):
            subscript = (match[2] or match[3]).zfill(6)
            found[match[1]] = found.get(match[1], frozenset()) | {subscript}
    return found


def is_negative(term: sp.Expr) -> bool:
    return bool(term.as_coeff_Mul()[0].is_negative)


def signed_factors(product: sp.Expr) -> tuple[sp.Expr, list[sp.Expr]]:
    """The number and the other factors, with a minus sign taken into a bracket that wants it."""
    number, rest = product.as_coeff_Mul()
    factors = ordered_factors(f for f in sp.Mul.make_args(rest) if f != 1)
    for index, factor in enumerate(factors):
        if factor.is_Add and len(factors) > 1 and all(map(is_negative, factor.args)):
            number, factors[index] = -number, -factor  # −x (a + b), not x (−a − b)
    for index, factor in enumerate(factors):
        if factor.is_Pow and factor.exp == -1 and factor.base.is_Add:
            size, total = factor.base.primitive()  # SymPy has spread the 3 of 3 (R − a)
            if number.is_negative and _turns_below(total, factors):
                number, total = -number, -total
            if size.is_Integer:
                number, factors[index] = number / size, sp.Pow(total, -1, evaluate=False)
    if number.is_negative:
        for index, factor in enumerate(factors):
            if factor.is_Add and any(map(is_negative, factor.args)):
                if factor.as_coeff_Add()[0].is_positive:
                    continue  # 1 - cos(x) stays as it is
                if _is_named_difference(factor):
                    continue
                factors[index] = -factor
                return -number, factors
    return number, factors


def _turns_below(total: sp.Expr, factors: list[sp.Expr]) -> bool:
    """g/(R − a) for −g/(a − R), where SymPy's factoring has put the small letter first."""
    if len(total.args) != 2 or any(factor.is_Add for factor in factors):
        return False
    plus, minus = sorted(total.args, key=is_negative)
    if not (plus.is_Symbol and (-minus).is_Symbol):
        return False
    return bool(plus.name[0].islower() and (-minus).name[0].isupper())


def _is_named_difference(total: sp.Expr) -> bool:
    """R − a is a length, and a − R is none. Between m₁ and m₂ the order is free."""
    parts = [-term if is_negative(term) else term for term in total.args]
    if not all(isinstance(part, sp.Symbol | AppliedUndef) for part in parts):
        return False
    return len({re.split(r"[\d_]", part.name)[0] for part in parts}) > 1


def _time_order(expr: Any) -> int:
    if isinstance(expr, Rate):
        return 9
    if isinstance(expr, sp.Derivative):
        primed = isinstance(expr.expr, AppliedUndef) and str(expr.expr.args[0]) != "t"  # U'(r)
        return 0 if primed else int(expr.derivative_count)
    if expr.is_Symbol:
        return int(expr.name.startswith("p_"))  # a momentum stands where a rate would
    if expr.is_Mul and (below := [f for f in expr.args if f.is_Pow and f.exp.is_negative]):
        above = max(map(_time_order, set(expr.args) - set(below)), default=0)
        return max(above - max(map(_time_order, below)), 0)  # a ratio of rates is no rate
    return (
        0
        if isinstance(expr, Partial | Applied | sp.Abs | sp.Subs)
        else max(map(_time_order, expr.args), default=0)
    )


def _degree(expr: Any) -> float:
    if expr.is_number:
        return 0
    if expr.is_Pow and expr.exp.is_number and expr.exp.is_real:
        return _degree(expr.base) * max(float(expr.exp), 0)
    if expr.is_Mul:
        return sum(map(_degree, expr.args))
    return max(map(_degree, expr.args)) if expr.is_Add else 1


@_remembered
def _term_key(term: sp.Expr) -> tuple[Any, ...]:
    bare = term.as_coeff_Mul()[1]
    if isinstance(bare, Partial):  # by a coordinate, then by its rate
        return (1 + _time_order(bare.args[1]), 0, 0, [_factor_key(bare)])
    factors = ordered_factors(sp.Mul.make_args(bare))
    variables = [f for f in factors if rank(f) == Rank.SPEED or rank(f) > Rank.OPERATOR]
    moving = [_name_key(sp.Tuple(*f.atoms(AppliedUndef)) or f) for f in variables]
    return (-_time_order(term), bool(moving), _degree(term), moving, [*map(_factor_key, factors)])


def _name_key(expr: Any) -> list[tuple[int, str, list[Any]]]:
    """Names in the conventional order of their letters, and x2 before x10."""
    keys = []
    for atom in expr.atoms(sp.Symbol, AppliedUndef):
        if atom.name == "t" and expr.has(AppliedUndef):
            continue
        letter, *rest = re.split(r"(\d+|_.*|'+)", atom.name)
        place = _FIRST.index(letter) - len(_FIRST) if letter in _FIRST else 0
        place = _LAST.index(letter) + 1 if letter in _LAST else place
        if re.match(r"\\[Dd]elta ", letter):  # b ΔT, since ΔT b reads as the change of T b
            place = len(_LAST) + 1
        keys.append((place, letter.lower(), [letter, *(part.zfill(6) for part in rest)]))
    return sorted(keys)


def _is_total_mass(factor: sp.Expr) -> bool:
    """A sum of masses stands where one mass would."""
    return bool(factor.is_Add) and all(
        term.is_Symbol and re.fullmatch(r"[mM](\d+|_\w+)?", term.name) for term in factor.args
    )


@_remembered
def _factor_key(factor: sp.Expr) -> tuple[Any, ...]:
    base = factor.base if factor.is_Pow else factor
    trigonometric = {sp.sin: 1, sp.cos: 2}.get(base.func, 0)
    place = Rank.PARAMETER if _is_total_mass(factor) else rank(factor)
    if place == Rank.VARIABLE_SUM and _moves(base) and not _time_order(base):
        place = Rank.VARIABLE  # (l + x)² θ̇²: after the coordinates, and before the rates
    kind = (place, not base.is_NumberSymbol, 0 if base.is_Symbol else _time_order(base))
    return (
        *kind,
        place == Rank.VARIABLE and bool(base.is_Add),
        _name_key(base),
        trigonometric,
        sp.default_sort_key(factor),
    )
