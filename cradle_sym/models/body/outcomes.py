"""What a sweep keeps of a rigid body's run."""

import math
from dataclasses import replace
from typing import Any

from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.pose import QUATERNION
from cradle_sym.run import Run
from cradle_sym.schema import Parameter
from cradle_sym.sweeps.grid import Axis
from cradle_sym.sweeps.outcomes import PERIOD, Outcomes, swing_period


def _period(run: Run[RigidBody]) -> float:
    """A quaternion that changes its sign has peaks, but they are not those of a swing."""
    turn = run.q[:, QUATERNION]
    turns_round = leading_coordinate(run) >= QUATERNION.start and min(turn @ turn.mean(axis=0)) <= 0
    return math.nan if turns_round else swing_period(run)


class BodyOutcomes(Outcomes[RigidBody]):
    own = {"period": PERIOD._replace(measure=_period)}
    in_python = True  # its loads may be functions

    def axis(self, key: Parameter, values: Any) -> Axis:
        """Stored tables head the body's own parameters without their units."""
        axis = super().axis(key, values)
        return replace(axis, unit="") if key.name in RigidBody.schema else axis
