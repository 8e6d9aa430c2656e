"""Constraints on the rates: whether they can be integrated, and small motions that obey them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.algebra.trials import trials
from cradle_sym.models.system.equations import Equations, Row
from cradle_sym.models.system.modes import ROUNDING, factored_roots, free_basis, free_directions
from cradle_sym.quantities import Array

_SINGULAR = 1e-11  # of the largest singular value
_MOST_COORDINATES = 8  # for roots in symbols; the determinant of a rolling body is sparse


def constraint_rows(e: Equations) -> list[Row]:
    return e.rows[len(e.definition.contacts) :]


def is_integrable(e: Equations) -> bool:
    """By Frobenius: no constraint's form has a curl between two moves that all of them allow."""
    from scipy.linalg import null_space

    forms = sp.Matrix([[*row.gradient, row.wall_rate] for row in constraint_rows(e)])
    slopes = [e.jacobian(forms.row(k).T, (*e.q, e.t)) for k in e.definition.rolling]
    for trial in trials([*e.q, e.t]):
        table, *curls = (trial.array(x) for x in (forms, *(x - x.T for x in slopes)))
        if np.isfinite(table).all():
            free = null_space(table)
            twists = ((np.abs(free.T @ x @ free).max(initial=0), np.abs(x).max()) for x in curls)
            if any(twist > 1e-9 * size for twist, size in twists):
                return False
    return True


def tied_rates(rows: Sequence[Row], rates: Sequence[sp.Symbol]) -> dict[sp.Symbol, sp.Expr]:
    """As many of the `rates` as the rows fix, in terms of the rest, the earlier ones first."""
    found: dict[sp.Symbol, sp.Expr] = {}
    for row in rows:
        rate = row.rate.xreplace(found)
        slopes = {v: x for v in rates if not is_zero(x := rate.diff(v))}
        if slopes:
            v = min(slopes, key=lambda v: sp.count_ops(slopes[v]))
            value = -rate.xreplace({v: sp.S.Zero}) / slopes[v]
            found = {x: old.xreplace({v: value}) for x, old in found.items()} | {v: value}
    return {v: sp.S.Zero if is_zero(value) else value for v, value in found.items()}


def steering(e: Equations) -> sp.Matrix:
    """The B of linear constraints A q' + B q = 0, by which a heading steers a wheel."""
    rates = [row.rate for row in constraint_rows(e)]
    return e.jacobian(sp.Matrix(len(rates), 1, rates), e.q)


def steered_matrix(s: sp.Symbol, matrices: Sequence[sp.Matrix]) -> sp.Matrix:
    """Its determinant is zero at each root. `matrices` are M, C, K, A and B."""
    M, C, K, A, B = matrices
    held = (s * A.row(k) + B.row(k) if any(B.row(k)) else A.row(k) for k in range(A.rows))
    return sp.Matrix.vstack(free_basis(A).T * (s**2 * M + s * C + K), *held)


def exact_steered_roots(tidy: Tidier, matrices: Sequence[sp.Matrix]) -> list[sp.Expr]:
    s = sp.Dummy("s")
    return factored_roots(tidy, steered_matrix(s, matrices), s, _MOST_COORDINATES)


def numeric_steered_roots(M: Array, C: Array, K: Array, A: Array, B: Array) -> Array:
    """The state is q and the free speeds u, with q' = N u + D q."""
    unit, N = free_directions(M, A)
    D = -unit @ np.linalg.pinv(A @ unit) @ B
    drag = C + M @ D
    speeds = -np.linalg.solve(N.T @ M @ N, N.T @ np.hstack([K + drag @ D, drag @ N]))
    roots = _deflated_roots(np.vstack([np.hstack([D, N]), speeds]))
    # A constraint that nothing steers keeps its A q, which is no motion and gives no root.
    return np.sort(roots[: len(roots) - np.count_nonzero(~B.any(axis=1))])


def _deflated_roots(state: Array) -> Any:
    """Place, heading and speed make a chain of zero roots, which rounding would scatter.

    The zeros come last.
    """
    from scipy.linalg import matrix_balance

    count, state = len(state), matrix_balance(state, permute=False)[0]
    size = np.linalg.norm(state, 2)
    while state.size:
        _, values, directions = np.linalg.svd(state)
        kept = directions[values > _SINGULAR * size]
        if len(kept) == len(state):
            break
        state = kept @ state @ kept.T
    roots = np.linalg.eigvals(state).astype(complex)
    roots.real[np.abs(roots.real) <= ROUNDING * size] = 0
    return np.append(roots, np.zeros(count - len(roots)))
