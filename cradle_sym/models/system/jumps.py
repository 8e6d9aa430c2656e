"""Finds where a `Piecewise` jumps. Its derivative, unlike that of `Heaviside`, does not tell."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import sympy as sp

from cradle_sym.models.system.equations import Equations

_SIZES = np.logspace(-15, 15, 241)
PLACES = np.concatenate([-_SIZES[::-1], [0.0], _SIZES])


def piecewise_jump(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Rel | None:
    """A condition on the variables at whose edge the expression jumps, at trial values."""
    for condition in sorted(expr.atoms(sp.Rel), key=str):
        edge = condition.lhs - condition.rhs
        for x in (x for x in variables if edge.has(x)):
            trial = Equations.trial_values(expr.free_symbols - {x})
            # Another condition may hide this one on one side of zero.
            for values in (trial, {s: -n if s.is_Dummy else n for s, n in trial.items()}):
                along = expr.xreplace(values)
                if any(_jumps(along, x, root) for root in _roots(edge.xreplace(values), x)):
                    return condition
    return None


def _roots(edge: sp.Expr, x: sp.Symbol) -> Iterator[float]:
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
    steps = (abs(root) or 1e-9) * np.array([-1e-13, 1e-13, -1e-7, 1e-7])
    sides = [expr.xreplace({x: sp.Float(root + step, 40)}).evalf(40) for step in steps]
    if not all(side.is_Number and side.is_finite for side in sides):
        return False
    close, wide = abs(sides[1] - sides[0]), abs(sides[3] - sides[2])
    return bool(close > wide / 2)
