"""Rewrites an expression so that no part overflows where the whole is finite.

In 1/cosh(x)² or exp(x)/(1 + exp(x))² the parts pass the range of a double at x = 710. Each such
part is carried as a mantissa times exp(exponent), and the exponents meet before exp is taken.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.symbolic.code_printer import Exp, Greatest, Power, Where

HIGH_POWER = 16
FAR_FROM_ONE = 30.0  # a factor's logarithm. SymPy makes exp(x - 900.0) into 1e-391*exp(x).
MOST_COMPARED = 4  # exponents of a sum, each with each
TINY = sp.Float(1e-300)
# These can be exactly 0 over a range, or make a sum so.
SWITCHES = (sp.Heaviside, sp.sign, sp.Piecewise, sp.Max, sp.Min, sp.tanh, sp.erf, sp.erfc)
RECIPROCALS = {sp.sech: sp.cosh, sp.csch: sp.sinh}


class Scaled(NamedTuple):
    mantissa: Any
    exponent: sp.Expr = sp.S.Zero


@lru_cache(maxsize=2**14)
def without_overflow(expr: Any) -> Any:
    """The same value. What is in no danger keeps its form."""
    if not _holds_growth(expr):
        return expr
    if _is_endangered(expr):
        mantissa, exponent = _scaled(expr)
        exponent = _absorbed(exponent)
        if exponent != 0 and mantissa.has(*SWITCHES):  # it may be 0 where the rest is infinite
            exponent = Where(sp.Eq(mantissa, 0, evaluate=False), 0, exponent)
        return mantissa * Exp(exponent)
    args = tuple([without_overflow(part) for part in expr.args])
    return expr if args == expr.args else expr.func(*args)


def is_exponential(expr: Any) -> bool:
    """Whether it can leave the range of a double for quite ordinary arguments."""
    if isinstance(expr, sp.Pow):
        return not expr.exp.is_number or bool(abs(expr.exp) > HIGH_POWER)
    return isinstance(expr, (sp.exp, sp.cosh, sp.sinh, *RECIPROCALS))


@lru_cache(maxsize=2**16)
def _holds_growth(expr: Any) -> bool:
    return is_exponential(expr) or any([_holds_growth(part) for part in expr.args])  # noqa: C419


@lru_cache(maxsize=2**14)
def _grows(expr: Any) -> bool:
    """Whether it has an exponent of its own: tanh(exp(x)) has none."""
    if is_exponential(expr):
        return True
    passes_on = expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, sp.Abs)
    return bool(passes_on) and any([_grows(part) for part in expr.args])  # noqa: C419


def _is_endangered(expr: Any) -> bool:
    if isinstance(expr, sp.log):
        return _grows(expr.args[0])
    if expr.is_Pow:
        return _grows(expr.base) and not (expr.exp.is_Integer and expr.exp > 0)
    if not expr.is_Mul:
        return type(expr) in RECIPROCALS
    growing = [factor for factor in expr.args if _grows(factor)]
    others = [factor for factor in expr.args if factor not in growing]
    if growing and any(_is_extreme(factor) or factor.has(*SWITCHES) for factor in others):
        return True
    return len(growing) > 1 and not _is_polynomial_in_one_exp(growing)


def _is_polynomial_in_one_exp(factors: list[sp.Expr]) -> bool:
    """As Morse's force is. Where such a product overflows, it is truly that large."""
    parts = {x for factor in factors for x in sp.preorder_traversal(factor) if _grows(x)}
    leaves = [x for x in parts if not (x.is_Add or x.is_Mul or x.is_Pow and x.exp in (2, 3, 4))]
    guarded = any(_is_endangered(part) for part in parts if part.is_Mul)
    return len(leaves) == 1 and isinstance(leaves[0], sp.exp) and not guarded


def _is_extreme(number: sp.Expr) -> bool:
    finite = number.is_Number and number.is_finite and number != 0
    return bool(finite) and abs(_logarithm(number)) > FAR_FROM_ONE


def _logarithm(number: sp.Expr) -> float:
    return float(sp.log(sp.Float(abs(number), 20)))


@lru_cache(maxsize=2**14)
def _scaled(expr: Any) -> Scaled:
    if isinstance(expr, sp.log) and _grows(expr.args[0]):
        mantissa, exponent = _scaled(expr.args[0])
        return Scaled(sp.log(mantissa, evaluate=mantissa.is_number) + _absorbed(exponent))
    if not _grows(expr):
        return Scaled(without_overflow(expr))
    if expr.is_Add:
        return _sum([_term(term) for term in expr.args])
    if expr.is_Mul:
        mantissas, exponents = zip(*[_factor(factor) for factor in expr.args], strict=True)
        return Scaled(sp.Mul(*mantissas), sp.Add(*exponents))
    if expr.is_Pow:
        return _power(expr.base, without_overflow(expr.exp), is_exponential(expr))
    if type(expr) in RECIPROCALS:
        return _power(RECIPROCALS[type(expr)](*expr.args), sp.S.NegativeOne, False)
    if isinstance(expr, sp.Abs):
        mantissa, exponent = _scaled(expr.args[0])
        return Scaled(Greatest(mantissa, -mantissa), exponent)
    x = without_overflow(expr.args[0])
    if isinstance(expr, sp.exp):
        return Scaled(sp.S.One, x)
    size = Greatest(x, -x)
    mantissa = (1 + Exp(-2 * size)) / 2
    return Scaled(mantissa * sp.tanh(x) if isinstance(expr, sp.sinh) else mantissa, size)


def _term(term: sp.Expr) -> Scaled:
    number, rest = term.as_coeff_Mul()
    if _grows(term) or not _is_extreme(number):
        return _scaled(term)
    sign, exponent = _factor(number)
    return Scaled(sign * without_overflow(rest), exponent)


def _factor(factor: sp.Expr) -> Scaled:
    if _is_extreme(factor):
        return Scaled(sp.sign(factor), sp.Float(_logarithm(factor)))
    return _scaled(factor)


def _power(base: sp.Expr, power: sp.Expr, is_high: bool) -> Scaled:
    mantissa, exponent = _scaled(base)
    if is_high and mantissa.is_number and mantissa.is_positive:
        return Scaled(sp.S.One, (exponent + math.log(mantissa)) * power)
    if is_high:
        size = Greatest(mantissa, -mantissa, TINY)
        return Scaled(Power(mantissa / size, power), (exponent + sp.log(size)) * power)
    return Scaled(mantissa**power, exponent * power)


def _sum(terms: list[Scaled]) -> Scaled:
    exponents = list(dict.fromkeys(term.exponent for term in terms))
    greatest = Greatest(*exponents)

    def share(own: sp.Expr) -> sp.Expr:
        if len(exponents) > MOST_COMPARED:
            return Exp(own - greatest)
        return Exp(-Greatest(*(_absorbed(other - own) for other in exponents)))

    return Scaled(sp.Add(*(term.mantissa * share(term.exponent) for term in terms)), greatest)


def _absorbed(exponent: sp.Expr) -> sp.Expr:
    """x - max(0, x) as -max(-x, 0), in which no great numbers have to cancel."""
    for term in sp.Add.make_args(exponent) if exponent.is_Add else ():
        factor, part = term.as_coeff_Mul()
        if isinstance(part, Greatest) and len(part.args) <= MOST_COMPARED:
            rest = (exponent - term) / factor
            if not rest.has(Greatest):
                return factor * Greatest(*(x + rest for x in part.args))
    return exponent
