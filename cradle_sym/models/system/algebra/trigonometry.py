"""Polynomials in sines and cosines."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import sympy as sp

from cradle_sym.models.system.algebra.forms import opaquely, shortest, terms

_MOST_WAVES = 6  # sines and cosines in a product that is turned into a sum


def is_wave(factor: sp.Expr) -> bool:
    base, power = factor.as_base_exp()
    return isinstance(base, sp.sin | sp.cos) and bool(power.is_Integer and power > 0)


@lru_cache(maxsize=1024)
def combined(waves: sp.Expr) -> sp.Expr:
    """The shortest form of a polynomial in sines and cosines."""
    if not waves.is_Add or len(waves.args) > 64:
        return waves
    summed = sp.Add(*map(_as_sum, waves.args))
    doubled = summed.is_Add and single_angles(summed) != summed and single_angles(waves) == waves
    return shortest(waves, *[summed] * (not doubled), *without_squares(waves))


def single_angles(expr: sp.Expr) -> sp.Expr:
    """sin 2x as 2 sin x cos x, and likewise up to 4x."""

    def is_multiple(part: Any) -> bool:
        return isinstance(part, sp.sin | sp.cos) and part.args[0].as_coeff_Mul()[0] in (2, 3, 4)

    return expr.replace(is_multiple, sp.expand_trig)


def without_tangents(expr: sp.Expr) -> sp.Expr:
    expr = expr.replace(sp.tan, lambda angle: sp.sin(angle) / sp.cos(angle))
    return expr.replace(sp.cot, lambda angle: sp.cos(angle) / sp.sin(angle))


def without_squares(expr: sp.Expr) -> list[sp.Expr]:
    """With the squares of its sines as cosines, and the reverse, where it has any."""
    forms = []
    for one, other in ((sp.sin, sp.cos), (sp.cos, sp.sin)):
        squares = {
            x: x.base ** (x.exp % 2) * (1 - other(*x.base.args) ** 2) ** (x.exp // 2)
            for term in terms(expr)
            for x in sp.Mul.make_args(term)
            if x.is_Pow and isinstance(x.base, one) and is_wave(x) and x.exp <= _MOST_WAVES
        }
        if 0 < len(squares) <= _MOST_WAVES:
            changed = (
                sp.Mul(*(squares.get(x, x) for x in sp.Mul.make_args(term))) for term in terms(expr)
            )
            forms.append(opaquely(sp.expand, sp.Add(*changed)))
    return forms


def put(expr: Any, values: Mapping[Any, Any]) -> Any:
    """With the values in, and such as cos(2 arccos x) worked out."""

    def has_inverse(part: Any) -> bool:
        return isinstance(part, sp.sin | sp.cos | sp.tan) and part.has(sp.asin, sp.acos, sp.atan)

    return expr.xreplace(values).replace(has_inverse, sp.expand_trig)


def _as_sum(term: sp.Expr) -> sp.Expr:
    """A product of sines and cosines, by those of the sums and differences of their angles."""
    number, product = term.as_coeff_Mul()
    powers = product.as_powers_dict()
    if product == 1 or sum(powers.values()) > _MOST_WAVES:
        return term
    total = number
    for wave in (wave for wave, power in powers.items() for _ in range(power)):
        parts = (part.as_independent(sp.sin, sp.cos, as_Add=False) for part in terms(total))
        total = sp.Add(*(n * x for n, other in parts for x in terms(_times(other, wave))))
    return total


def _times(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    if not isinstance(first, sp.sin | sp.cos):
        return first * second
    if isinstance(first, sp.cos) and isinstance(second, sp.sin):
        first, second = second, first
    plus, minus = first.args[0] + second.args[0], first.args[0] - second.args[0]
    if first.func != second.func:
        return (sp.sin(plus) + sp.sin(minus)) / 2
    return (sp.cos(minus) + (1 if isinstance(first, sp.cos) else -1) * sp.cos(plus)) / 2
