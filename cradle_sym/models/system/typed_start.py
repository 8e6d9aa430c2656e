"""Puts a system's start, typed to a few digits, onto the gaps and constraints that it rounds to."""

import numpy as np

from cradle_sym.language import Message
from cradle_sym.models import typed_start
from cradle_sym.models.system.code import SystemCode
from cradle_sym.models.system.values import MISFIT, evaluate, rows
from cradle_sym.quantities import Array

TURN = 4  # a move turns a velocity by up to so many times its own share of the coordinates


def rounding(value: float) -> float:
    """That of a typed equilibrium. No note tells of its use, so it takes five digits."""
    return typed_start.rounding(value, fewest=5)


def settled(
    code: SystemCode, t: float, q: Array, v: Array, p: Array, notes: list[Message]
) -> tuple[Array, Array]:
    """The start, changed by no more than its rounding. What that cannot mend is left as it is."""
    count, held = len(code.row_names), len(code.equations.definition.constraints)
    if not count:
        return q, v
    slack, known = MISFIT * evaluate(code, "gap_sizes", t, q, v, p), len(notes)
    moved = typed_start.settled(
        q, lambda x: evaluate(code, "gaps", t, x, v, p)[:count], slack, notes, held
    )
    if not held:
        return moved, v
    along = _turned(rows(code, t, moved, v, p)[-held:], v, q[moved != q])
    if along is not None or not code.rolling:
        return moved, v if along is None else along

    def misses(state: Array) -> Array:
        gaps, rates = np.split(evaluate(code, "gaps", t, state[: code.n], state[code.n :], p), 2)
        return np.where(code.is_rolling, rates, gaps)

    # It may be a rounded heading, and not a rate, that keeps a wheel from rolling.
    del notes[known:]
    slack = np.where(code.is_rolling, _rate_slack(rows(code, t, q, v, p), v), slack)
    moved, rates = np.split(typed_start.settled(np.append(q, v), misses, slack, notes, held), 2)
    along = _turned(rows(code, t, moved, rates, p)[-held:], rates, q[moved != q])
    return moved, rates if along is None else along


def _rate_slack(table: Array, v: Array) -> Array:
    return np.asarray(MISFIT * (np.abs(table[:, :-3]) @ np.abs(v) + np.abs(table[:, -2])))


def _turned(table: Array, v: Array, typed: Array) -> Array | None:
    """The rates along the constraints of these rows, or None if that takes more than rounding.

    `typed` are those coordinates that were moved, as they were before.
    """
    gradients, wall_rates, slack = table[:, :-3], table[:, -2], _rate_slack(table, v)
    if not np.any(np.abs(gradients @ v + wall_rates) > slack):
        return v
    turn = max((typed_start.rounding(x, short=True) / abs(x) for x in typed), default=0)
    leeway = np.array([typed_start.rounding(x, short=True) for x in v]) + TURN * turn * np.abs(v)
    return typed_start.nearest(v, leeway, lambda x: gradients @ x + wall_rates, slack, len(table))
