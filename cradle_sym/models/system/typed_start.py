"""Puts a start that was typed to a few digits onto the gaps and constraints that it rounds to."""

from decimal import Decimal

import numpy as np

from cradle_sym.models.system.code import SystemCode
from cradle_sym.models.system.values import MISFIT, evaluate, rows
from cradle_sym.quantities import Array

FEWEST_DIGITS = 5  # a shorter number, such as 0.7, is meant exactly
TURN = 1e-4  # by how much of itself so small a move can turn a velocity


def rounding(value: float) -> float:
    """Half a unit in the last decimal of a number that looks rounded, such as 0.707107."""
    _, digits, exponent = Decimal(repr(float(value))).normalize().as_tuple()
    return 0.5 * 10.0 ** int(exponent) if len(digits) >= FEWEST_DIGITS and value % 1 else 0.0


def settled(code: SystemCode, t: float, q: Array, v: Array, p: Array) -> tuple[Array, Array]:
    """The start, changed by no more than its rounding. What that cannot mend is left as it is."""
    contacts, typed = len(code.equations.definition.contacts), q
    if not code.row_names:
        return q, v

    leeway, slack = np.array([*map(rounding, q)]), MISFIT * evaluate(code, "gap_sizes", t, q, v, p)
    held = np.arange(len(slack)) >= contacts
    touching = held.copy()
    for _ in range(3):
        table = rows(code, t, q, v, p)
        touching |= table[:, -3] < -slack
        if np.any(np.abs(table[touching, -3]) > slack[touching]):
            q = q + _change(table[touching, :-3], table[touching, -3], leeway)
    table = rows(code, t, q, v, p)[held]
    leeway = np.array([*map(rounding, v)]) + TURN * np.abs(v) * np.any(q != typed)
    speeds = table[:, :-3] @ v + table[:, -2]
    if np.any(np.abs(speeds) > MISFIT * np.abs(table[:, :-3]) @ np.abs(v)):
        v = v + _change(table[:, :-3], speeds, leeway)
    return q, v


def _change(slopes: Array, misfits: Array, leeway: Array) -> Array:
    """The least that removes the misfits, if it is within the leeway."""
    if not np.isfinite(slopes).all() or not np.isfinite(misfits).all():
        return 0 * leeway
    shares = np.linalg.lstsq(slopes * leeway, -misfits)[0]
    return leeway * shares * (shares @ shares <= np.count_nonzero(leeway))
