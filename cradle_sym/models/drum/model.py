"""The concentric drum as a model."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.errors import InputError
from cradle_sym.model import Coordinate, ModelPair
from cradle_sym.models import pose
from cradle_sym.models.drum import geometry
from cradle_sym.models.drum.formulas import formulas
from cradle_sym.models.drum.parameters import Team
from cradle_sym.models.drum.problem import drum_problem
from cradle_sym.problem import Problem
from cradle_sym.quantities import Array, Label
from cradle_sym.shapes import Shape

LEVEL = 1e-10  # rad: a smaller tilt is rounding, and has no direction
BALL = pose.place("ball_")
NO_EFFECT = (
    "ball_height has no effect, since this start places the ball itself. "
    "Change q0, or start from drum.rest()."
)


class Drum(Team):
    """A drum that a ring of players holds on ropes. Immutable; all values are in SI units.

    Its q is x, y, z and the quaternion w, x, y, z. Its v is the velocity in the world and the
    angular velocity in its own axes. A ball adds its position and its velocity to them.

    Args:
        players: 2 to 1,000. If left out it follows from a list given here, or else is 8.
        mass, radius, height: Of the drum, a thin cylindrical shell.
        rope, sag: A rope's length, and the drum's depth below the hands, both at rest.
        force, start, stop: A player pulls with `force` from `start` until `stop`, or for ever,
            and else holds `holding_tension`. Each is one value, or one per player.
        period: If given, the pulls repeat after this time.
        ball: Whether there is a ball. Giving any of its values adds one.
        ball_mass, ball_height, restitution: By default 0.27 kg, 0.4 m above the head, and 0.8.
        stiffness: Of ball and head together, in N/m. With it a strike takes time.
    """

    kind = noun = "drum"
    rests_at_zero = True

    def tilt(self, q: ArrayLike) -> Any:
        """The angle of the axis from the vertical, in radians, for one q or for `run.q`."""
        return formulas.tilt(k=_axis(q))

    def tilt_direction(self, q: ArrayLike) -> Any:
        """Where the rim is lowest: from 0 to 2π anticlockwise from player 1, or NaN if level."""
        bearing = formulas.tilt_direction(k=_axis(q))
        turn = np.round(bearing, 10) % (2 * np.pi)  # so -1e-16 is not 2π
        return np.where(self.tilt(q) > LEVEL, turn, np.nan)[()]

    @property
    def coordinates(self) -> Sequence[Coordinate]:
        return [*pose.COORDINATES, *BALL * self.ball]

    @property
    def velocities(self) -> Sequence[Label]:
        return [*pose.VELOCITIES, *(one.rate for one in BALL * self.ball if one.rate)]

    def problem(self, q0: Any, v0: Any, start_time: float = 0.0) -> Problem:
        return drum_problem(self, q0, v0, start_time)

    def topics(self) -> list[str]:
        return ["drum", *["drum_contact"] * self.soft]

    def linearised(self, q0: Any, v0: Any, start_time: float, at: Any) -> ModelPair:
        raise InputError(
            "a drum has no linear model to compare with: its players' pulls carry it away from "
            "its rest, and it does not swing about it. Run it instead."
        )

    def shapes(self, t: Array, q: Array) -> list[Shape]:
        return geometry.shapes(self, q)

    def rates(self, q: Array, v: Array) -> Array:
        return pose.rates(q, v)

    def leading_coordinate(self, t: Array, q: Array, v: Array) -> int:
        return pose.leading_coordinate(q, self.radius)

    def start_for(self, changed: Self, q0: Any, v0: Any) -> tuple[Any, Any]:
        """A start from rest follows the parameters, which place the ball."""
        if self.starts_at_rest(q0, v0):
            return changed.rest(), None
        if changed.ball_height != self.ball_height:
            raise InputError(NO_EFFECT)
        return q0, v0

    def starts_at_rest(self, q0: Any, v0: Any) -> bool:
        return np.array_equal(q0, self.rest()) and not np.any(v0)


def _axis(q: ArrayLike) -> tuple[Any, Any, Any]:
    states = np.asarray(q)
    if states.shape[-1:] not in ((7,), (10,)) or states.dtype.kind not in "fi":
        raise InputError("q must be a drum's coordinates, such as run.q or run.q[-1].")
    return pose.rigid.to_world(q=np.moveaxis(states[..., 3:7], -1, 0), c=(0.0, 0.0, 1.0))
