"""One collision in a row of touching balls, without any swinging."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.checks import listed, near, numbers
from cradle_sym.engine.run import Array, Run
from cradle_sym.engine.schedule import DEFAULT_TOLERANCE, Schedule
from cradle_sym.engine.simulation import solve
from cradle_sym.errors import InputError
from cradle_sym.models.cradle import Cradle
from cradle_sym.models.cradle_checks import MAX_BALLS

KEYS = ("mass", "radius", "restitution", "contact", "youngs_modulus", "poisson", "stiffness")
MAX_SPEED = 1e12  # m/s


@dataclass(frozen=True, eq=False)
class Collision:
    """The outcome of `collide`.

    Attributes:
        velocities: Afterwards, in m/s.
        energy_lost: In joules.
        transfer_ratio: The last ball's kinetic energy afterwards, over the total before.
    """

    velocities: Array
    energy_lost: float
    transfer_ratio: float
    warnings: list[str]
    _run: Run = field(repr=False)

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym collide --json` prints."""
        return {
            "velocities": self.velocities.tolist(),
            "energy_lost": self.energy_lost,
            "transfer_ratio": self.transfer_ratio,
            "warnings": list(self.warnings),
        }


def collide(velocities: ArrayLike, **parameters: Any) -> Collision:
    """Collide a row of touching balls that move at these velocities, in m/s, from the left.

    `parameters` are those of `Cradle` that matter to a collision, with the same defaults: mass,
    radius, restitution, contact, youngs_modulus, poisson and stiffness.
    """
    before = numbers("velocities", velocities, at_least=-MAX_SPEED, at_most=MAX_SPEED, unit="m/s")
    if not 2 <= len(before) <= MAX_BALLS:
        raise InputError(
            f"velocities has {len(before):,} values, but needs one for each of 2 to "
            f"{MAX_BALLS:,} balls, such as 1,0,0."
        )
    if not before.any():
        raise InputError("velocities are all 0, so nothing collides. Give a ball some speed.")
    row = _weightless_row(len(before), parameters)
    length = row._each("length")
    problem = row._problem(np.zeros(len(before)), before / length)
    schedule = Schedule(0.0, np.array([0.0, 1.0]), DEFAULT_TOLERANCE)
    run = solve(row, problem, schedule, until_parted=True)
    share = row._each("mass") * before**2
    after = run.v[-1] * length
    return Collision(
        velocities=after,
        energy_lost=float(run.energy.lost_in_impacts[-1]),
        transfer_ratio=float(row._each("mass")[-1] * after[-1] ** 2 / share.sum()),
        warnings=[warning for warning in run.warnings if "log was shortened" not in warning],
        _run=run,
    )


def _weightless_row(balls: int, parameters: dict[str, Any]) -> Cradle:
    """Without gravity, the linear cradle is a row of balls on a straight line."""
    for name in parameters.keys() - KEYS:
        hint = near(name, KEYS) or f" It takes {listed(KEYS)}."
        raise InputError(f"collide has no parameter {name!r}.{hint}")
    return Cradle(balls, length=1.0, gravity=0.0, equations="linear", **parameters)
