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
    slack = MISFIT * evaluate(code, "gap_sizes", t, q, v, p)
    moved = typed_start.settled(
        q, lambda x: evaluate(code, "gaps", t, x, v, p)[:count], slack, notes, held
    )
    if not held:
        return moved, v
    table = rows(code, t, moved, v, p)[-held:]
    gradients, wall_rates = table[:, :-3], table[:, -2]
    slack = MISFIT * (np.abs(gradients) @ np.abs(v) + np.abs(wall_rates))
    if not np.any(np.abs(gradients @ v + wall_rates) > slack):
        return moved, v
    turn = max((typed_start.rounding(x, short=True) / abs(x) for x in q[moved != q]), default=0)
    leeway = np.array([typed_start.rounding(x, short=True) for x in v]) + TURN * turn * np.abs(v)
    along = typed_start.nearest(v, leeway, lambda x: gradients @ x + wall_rates, slack, held)
    return moved, v if along is None else along
