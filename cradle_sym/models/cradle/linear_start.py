"""A cradle under both kinds of equations, each with a start that fits its own geometry."""

from contextlib import suppress
from typing import Any

import numpy as np

from cradle_sym.checks import numbers
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.model import ModelPair, Started
from cradle_sym.models.cradle.parameters import Pendulums
from cradle_sym.models.cradle.rest import Row, held_angle
from cradle_sym.models.cradle.start import checked_start
from cradle_sym.quantities import Array


def model_pair(cradle: Pendulums, q0: Any, v0: Any, at: Any) -> ModelPair:
    if at is not None:
        raise InputError("at is for a System. A cradle is linearised as it hangs: leave it out.")
    given = numbers("angles", q0)
    moved: list[Message] = []
    own = Started(cradle, *checked_start(cradle, given, v0, moved), moved)
    equations = "nonlinear" if cradle.equations == "linear" else "linear"
    try:
        model = cradle.with_parameters(equations=equations)
        q, notes = fitted_start(model, given, own.q0)
    except InputError as error:
        raise InputError(f"with the {equations} equations: {error}") from error
    other = Started(model, q, own.v0, notes)
    return ModelPair(other, own) if equations == "linear" else ModelPair(own, other)


def fitted_start(model: Pendulums, given: Array, start: Array) -> tuple[Array, list[Message]]:
    """The given angles or, with a warning, `start` spread outward until no balls overlap.

    Unequal balls that just touch in one geometry can overlap a little in the other.
    """
    notes: list[Message] = []
    with suppress(InputError):
        return checked_start(model, given, None, notes)[0], notes
    row, q = Row(model), start.copy()
    middle = int(np.argmin(np.abs(q)))
    outward = [(pair, pair + 1, pair, "right") for pair in reversed(range(middle))]
    outward += [(pair, pair, pair + 1, "left") for pair in range(middle, len(q) - 1)]
    for pair, inner, outer, side in outward:
        if row.gaps(q)[pair] < -row.rounding[pair]:
            touching = held_angle(row, pair, q[inner], side)
            q[outer] = q[outer] if touching is None else touching
    ball = int(np.argmax(np.abs(q - start)))
    moved = f"{np.degrees(abs(q[ball] - start[ball])):.3g}"
    note = Message(
        "start-spread",
        f"The starting balls would overlap under the {model.equations} equations, so that run "
        f"starts with them moved apart: most of all ball {ball + 1}, by {moved} degrees.",
        "在这组方程下各球起初会相互重叠，因此已将它们移开；"
        f"移动最多的是第 {ball + 1} 个球，为 {moved} 度。",
    )
    return q, [note]
