"""Whether small motions about a point of balance stay small."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.models.system.algebra.conditions import positive, with_positive
from cradle_sym.models.system.algebra.determinants import TooLarge, determinant
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.algebra.trigonometry import put
from cradle_sym.models.system.equations import Equations, EventRow
from cradle_sym.models.system.modes import grows, numeric_roots
from cradle_sym.symbolic.calculus import derivative

_MOST_TERMS = 24  # of a minor
_HIGHEST_DERIVATIVE = 8


class Linearisation(NamedTuple):
    """mass ξ'' + damping ξ' + stiffness ξ = 0, with held ξ = 0."""

    mass: sp.Matrix
    damping: sp.Matrix
    stiffness: sp.Matrix
    held: sp.Matrix


def leading_minors(tidy: Tidier, matrix: sp.Matrix) -> list[sp.Expr]:
    """All positive where it is positive definite. Uncoupled blocks are taken apart."""
    blocks = map(sorted, matrix.connected_components())
    corners = (block[: n + 1] for block in blocks for n in range(len(block)))
    return [tidy.ratio(determinant(matrix.extract(x, x), _MOST_TERMS)) for x in corners]


def restricted(tidy: Tidier, matrix: sp.Matrix, held: sp.Matrix, fixed: list[int]) -> sp.Matrix:
    """Along the directions that the constraints leave free, with the `fixed` coordinates held."""
    moving = [i for i in range(matrix.rows) if i not in fixed]
    matrix = matrix.extract(moving, moving)
    if not held.rows:
        return matrix
    free = held.extract(list(range(held.rows)), moving).nullspace(iszerofunc=is_zero)
    basis = sp.Matrix.hstack(sp.zeros(len(moving), 0), *free)
    return (basis.T * matrix * basis).applyfunc(tidy.ratio)


def is_passive(tidy: Tidier, damping: sp.Matrix) -> Any:
    """The condition that the symmetric part of the damping never supplies energy."""
    friction = tidy(damping + damping.T)
    parts = [friction.extract(x, x) for x in friction.connected_components()]
    if any(part.rows > 4 for part in parts):
        others = (
            sum(map(abs, friction.row(i))) - abs(friction[i, i]) for i in range(friction.rows)
        )
        margins = (friction[i, i] - other for i, other in enumerate(others))
        return sp.true if all(x.is_nonnegative for x in margins) else None
    picks = (
        part.extract(list(x), list(x))
        for part in parts
        for n in range(part.rows)
        for x in combinations(range(part.rows), n + 1)
    )
    return sp.And(*(positive(tidy, determinant(pick), or_zero=True) for pick in picks))


def is_symmetric(matrix: sp.Matrix) -> bool:
    return all(map(is_zero, matrix - matrix.T))


def stability(tidy: Tidier, linear: Linearisation, fixed: list[int], exists: Any) -> Any:
    """A condition; or None where the stiffness does not decide and there are no values.

    A move of the `fixed` coordinates leads only to another equilibrium, and does not count.
    """
    try:
        minors = leading_minors(tidy, restricted(tidy, linear.stiffness, linear.held, fixed))
    except TooLarge:
        minors = None
    if all(x.is_number for matrix in linear for x in matrix):
        arrays = [np.array(matrix, float).reshape(matrix.shape) for matrix in linear]
        if np.linalg.matrix_rank(np.vstack([arrays[0], arrays[3]])) == linear.mass.rows:
            if grows(numeric_roots(*arrays)):
                return sp.false
            return None if minors and any(map(is_zero, minors)) else sp.true
    if minors is None or not is_symmetric(linear.stiffness):
        return None
    signs = [positive(tidy, minor, or_zero=is_zero(minor)) for minor in minors]
    # A condition that existence implies is kept, so that it can be read by itself.
    if any(
        positive(tidy, minor, given=exists) is sp.false for minor in minors if not is_zero(minor)
    ):
        signs.append(sp.false)
    if with_positive(sp.And(*signs), _masses(tidy, linear.mass)) is sp.false:
        signs.append(sp.false)
    minimum, passive = sp.And(*signs), is_passive(tidy, linear.damping)
    if passive is not sp.true and (passive is None or linear.mass.rows > 1):
        return None
    if not is_symmetric(linear.damping) and minimum is not sp.true:
        return None  # a gyroscopic force may hold it on a hill
    if any(map(is_zero, minors)):
        return sp.false if minimum is sp.false else None
    return sp.And(minimum, passive)


def _masses(tidy: Tidier, mass: sp.Matrix) -> list[sp.Symbol]:
    """The symbols that must be positive for each inertia to be, as the m of m l²."""
    signs = (positive(tidy, x) for x in mass.diagonal() if x.is_Mul or x.is_Symbol)
    return [x.gts for x in signs if isinstance(x, sp.Rel) and x.gts.is_Symbol and x.lts == 0]


def meeting_resets(e: Equations, state: dict[Any, Any]) -> list[int]:
    """The events that may reset a motion however near it stays to a state."""

    def meets(event: EventRow) -> bool:
        when = put(event.when, state)
        return bool(when.has(e.t, *e.q)) or is_zero(when)

    resets = (k for k, event in enumerate(e.definition.events) if event.reset)
    return [k for k in resets if meets(e.event_rows[k])]


def flat_stability(tidy: Tidier, force: sp.Expr, x: sp.Symbol, at: dict[Any, Any]) -> Any:
    """Of one coordinate without stiffness, by the first derivative of the force that is left."""
    for order in range(1, _HIGHEST_DERIVATIVE):
        force = derivative(force, x)
        value = put(force, at)
        if value.has(sp.nan, sp.zoo, sp.DiracDelta):
            break
        if not is_zero(value):
            return positive(tidy, -value) if order % 2 else sp.false
    return None
