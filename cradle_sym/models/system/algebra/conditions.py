"""Inequalities among parameters, as a textbook states them: R Ω² > g."""

from collections.abc import Iterable
from typing import Any

import sympy as sp

from cradle_sym.models.system.algebra.forms import factored, terms
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.algebra.trials import Trial


def positive(tidy: Tidier, expr: sp.Expr, *, or_zero: bool = False, given: Any = sp.true) -> Any:
    """The condition that it is positive, without the factors whose sign is known or `given`."""
    if expr.is_number:
        return sp.S(or_zero) if Trial().is_zero(expr) else sp.S(bool(sp.re(expr.evalf()) > 0))
    sign, open_factors = 1, []
    for base, power in tidy.factors(expr).items():
        if base == 0:
            return sp.S(or_zero)
        if not power.is_odd or _is_known(tidy, base, given):  # a root is positive if it is real
            continue
        if _is_known(tidy, -base, given):
            sign = -sign
        elif not (base.is_nonnegative and or_zero):
            open_factors.append(base)
    if not open_factors:
        return sp.S(sign > 0)
    if len(open_factors) == 1:
        return _compared(tidy, sign * open_factors[0], or_zero)
    whole = tidy.ratio(sp.Mul(*open_factors))
    if whole.is_Add:
        return _compared(tidy, sign * whole, or_zero)
    if whole.could_extract_minus_sign():
        sign, whole = -sign, -whole
    return sp.Rel(whole, 0, (">" if sign > 0 else "<") + "=" * or_zero)


def with_positive(condition: Any, symbols: Iterable[sp.Symbol]) -> Any:
    """What is left of a condition where these are positive: sp.false if it then cannot hold."""
    signed = {x: sp.Dummy(positive=True) for x in symbols}
    return condition.xreplace(signed).xreplace({new: x for x, new in signed.items()})


def _is_known(tidy: Tidier, factor: sp.Expr, given: Any) -> bool:
    """Whether it is positive, but for isolated zeros such as that of 1 − cos x."""
    if factor.is_positive:
        return True
    constant, rest = factor.as_coeff_Add()
    parts = [term.as_coeff_Mul() for term in terms(rest)]
    waves = all(isinstance(x, sp.sin | sp.cos) for _, x in parts)
    if waves and constant >= sum(abs(number) for number, _ in parts):
        return True
    if factor.is_Add and all(x.is_nonnegative for x in factor.args):
        return True
    premises = [x.canonical for x in sp.And.make_args(given) if isinstance(x, sp.Rel)]
    return bool(premises) and any(
        getattr(_compared(tidy, factor, closed), "canonical", None) in premises
        for closed in (False, True)
    )


def _compared(tidy: Tidier, total: sp.Expr, or_zero: bool) -> Any:
    """What adds against what is taken away."""
    relation = sp.Ge if or_zero else sp.Gt
    parts = terms(total)
    less = sp.Add(*(-x for x in parts if x.as_coeff_Mul()[0] < 0))
    more = sp.Add(*parts) + less
    if tidy.decimals:
        size = max(abs(x.as_coeff_Mul()[0]) for x in terms(less if more.is_number else more))
        more, less = tidy(more / size), tidy(less / size)
    found = relation(factored(more), factored(less))
    return found.reversed if more.is_number and isinstance(found, sp.Rel) else found
