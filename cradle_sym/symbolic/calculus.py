"""Calculus on expressions in coordinates q(t) and their rates."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.symbolic.branches import Selection

# The same symbol as sympy.physics.mechanics.dynamicsymbols._t, without that slow import.
TIME = sp.Symbol("t")
_BY_CHAIN_RULE = (sp.sin, sp.cos, sp.tan, sp.exp, sp.log, sp.sinh, sp.cosh, sp.tanh, sp.atan)


def coordinate(name: str) -> sp.Expr:
    """A real function of time."""
    return sp.Function(name, real=True)(TIME)


def rate(expr: Any, order: int = 1) -> Any:
    """The total derivative by time."""
    return sp.diff(expr, TIME, order)


def frozen(operation: Callable[..., Any], *exprs: Any) -> Any:
    """Apply `operation` with every coordinate and rate standing as an independent real symbol.

    SymPy does not know that the rate of a real function is real, and `subs` on a coordinate
    would reach inside its derivative.
    """
    moving = set().union(*(expr.atoms(AppliedUndef, sp.Derivative) for expr in exprs))
    stand_ins = {q: sp.Dummy("q", real=True) for q in sorted(moving, key=sp.default_sort_key)}
    result = operation(*(expr.xreplace(stand_ins) for expr in exprs))
    return result.xreplace({dummy: q for q, dummy in stand_ins.items()})


def partial(expr: Any, variable: sp.Expr) -> Any:
    """The partial derivative by a coordinate, a rate, a parameter or explicit time."""
    return frozen(lambda f, x: absorb_signs(f.diff(x)), sp.sympify(expr), variable)


def absorb_signs(expr: Any) -> Any:
    """Write x sign(x) as |x|."""

    def absorb(product: sp.Mul) -> sp.Expr:
        powers = product.as_powers_dict()
        for sign in [factor for factor in product.args if isinstance(factor, sp.sign)]:
            x = sign.args[0]
            if sp.sympify(powers.get(x, 0)).is_positive:
                product = product / sign / x * abs(x)
        return product

    return expr.replace(lambda term: term.is_Mul, absorb) if expr.has(sp.sign) else expr


def truncate(expr: Any, small: Sequence[sp.Expr], order: int) -> Any:
    """The Taylor polynomial of total degree `order` in the `small` quantities, about zero.

    All of them are scaled by one parameter, so that mixed terms such as q times a rate squared
    are counted at their true order.
    """

    def expand(f: Any, *variables: sp.Expr) -> Any:
        scale = sp.Dummy("epsilon", positive=True)
        term = f.xreplace({x: scale * x for x in variables})
        total = term.subs(scale, 0)
        for n in range(1, order + 1):
            term = term.diff(scale) / n
            total += term.subs(scale, 0)
        return total

    return frozen(expand, sp.sympify(expr), *small)


def half_angle(expr: sp.Expr, angle: sp.Expr) -> sp.Expr:
    """Rewrite cos(angle) by the sine of half the angle: 1 - cos loses its digits near zero."""
    half = sp.Dummy("half")
    cosine = sp.expand_trig(sp.cos(2 * half)).subs(sp.cos(half) ** 2, 1 - sp.sin(half) ** 2)
    return expr.xreplace({sp.cos(angle): cosine.subs(half, angle / 2)})


def solve_for(expr: sp.Expr, unknown: sp.Expr) -> sp.Expr:
    """The value of `unknown` that makes `expr`, which is linear in it, zero."""
    return sp.expand_mul(-expr.xreplace({unknown: 0}) / partial(expr, unknown))


@lru_cache(maxsize=2**17)
def derivative(expr: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """As `diff` by a plain symbol, but a part that occurs many times is worked out only once."""
    if expr.is_Atom:
        return sp.S.One if expr == x else sp.S.Zero
    if isinstance(expr, sp.Piecewise):
        return expr.func(*[(derivative(value, x), condition) for value, condition in expr.args])
    if isinstance(expr, Selection):
        return Selection(*[y for key, value in expr.pairs for y in (key, derivative(value, x))])
    if not (expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, _BY_CHAIN_RULE)):
        return expr.diff(x)
    args, slopes = expr.args, [derivative(part, x) for part in expr.args]
    changing = [(i, slope) for i, slope in enumerate(slopes) if slope is not sp.S.Zero]
    if expr.is_Add or not changing:
        return sp.Add(*(slope for _, slope in changing))
    if expr.is_Mul:
        return sp.Add(*(sp.Mul(*args[:i], slope, *args[i + 1 :]) for i, slope in changing))
    if expr.is_Pow:
        by_exponent = slopes[1] * sp.log(expr.base) if slopes[1] != 0 else 0
        return expr * (by_exponent + slopes[0] * expr.exp / expr.base)
    return expr.fdiff() * slopes[0]
