"""Finds where a `Piecewise` jumps. Its derivative, unlike that of `Heaviside`, does not tell."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import sympy as sp

from cradle_sym.models.system.equations import Equations
from cradle_sym.quantities import Array
from cradle_sym.symbolic.calculus import derivative
from cradle_sym.symbolic.emitter import Routine, emit_module
from cradle_sym.symbolic.source import load_source

_SIZES = np.logspace(-15, 15, 241)
PLACES = np.concatenate([-_SIZES[::-1], [0.0], _SIZES])
MOST_TESTED = 30
ROUNDING = 1e-9  # of a table's greatest value: its pieces meet no better than their coefficients


def piecewise_jump(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Rel | None:
    """A condition on the variables at whose edge the expression jumps, at trial values."""
    conditions = sorted((x for x in expr.atoms(sp.Rel) if x.has(*variables)), key=str)
    symbols = expr.free_symbols if conditions else set()
    for x in variables:
        if not (edged := [condition for condition in conditions if condition.has(x)]):
            continue
        trial = Equations.trial_values(symbols - {x})
        # Another condition may hide this one on one side of zero.
        for values in (trial, {s: -n if s.is_Dummy else n for s, n in trial.items()}):
            edges = ((one, (one.lhs - one.rhs).xreplace(values)) for one in edged)
            places = [(one, root) for one, edge in edges for root in _roots(edge, x)]
            along = expr.xreplace(values)
            for condition, root in _suspects(along, x, places):
                if _jumps(along, x, root):
                    return condition
    return None


def _suspects(
    expr: sp.Expr, x: sp.Symbol, places: list[tuple[sp.Rel, float]]
) -> list[tuple[sp.Rel, float]]:
    """Of many places, those where it seems to jump in doubles. An exact test of each is slow."""
    if len(places) <= MOST_TESTED:
        return places
    function = load_source(emit_module([Routine("formula", [x], expr)], "")).formula
    with np.errstate(all="ignore"):
        sides = np.nan_to_num(function(np.array([root + _steps(root) for _, root in places])))
    close, wide = np.abs(sides[:, 1::2] - sides[:, ::2]).T
    jumping = (close > wide / 2) & (close > ROUNDING * np.abs(sides).max())
    return [place for place, jumps in zip(places, jumping, strict=True) if jumps]


def _steps(root: float) -> Array:
    return (abs(root) or 1e-9) * np.array([-1e-13, 1e-13, -1e-7, 1e-7])


def _roots(edge: sp.Expr, x: sp.Symbol) -> Iterator[float]:
    if (slope := derivative(edge, x)).is_Number and (
        rest := edge.xreplace({x: sp.S.Zero})
    ).is_Number:
        yield from [float(-rest / slope)] if slope != 0 else []
        return
    from scipy.optimize import brentq

    # A function that NumPy lacks is left to the emitter, which refuses it by name.
    with np.errstate(all="ignore"), suppress(NameError, NotImplementedError, TypeError, ValueError):
        function = sp.lambdify(x, edge, "numpy")
        signs = np.sign(function(PLACES) + 0 * PLACES)
        crossings = np.flatnonzero((signs[:-1] != signs[1:]) & np.isfinite(signs[:-1] + signs[1:]))
        for i in sorted(crossings, key=lambda i: abs(PLACES[i]))[:4]:
            yield brentq(function, PLACES[i], PLACES[i + 1], xtol=1e-40)


def _jumps(expr: sp.Expr, x: sp.Symbol, root: float) -> bool:
    """Whether the difference across the root stays, as its two sides are brought together."""
    sides = [expr.xreplace({x: sp.Float(root + step, 40)}).evalf(40) for step in _steps(root)]
    if not all(side.is_Number and side.is_finite for side in sides):
        return False
    close, wide = abs(sides[1] - sides[0]), abs(sides[3] - sides[2])
    return bool(close > wide / 2)
