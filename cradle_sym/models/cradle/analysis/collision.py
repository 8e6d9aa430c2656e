"""One collision in a row of touching balls, without any swinging."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.checks import listed, near, numbers
from cradle_sym.engine.driver import solve
from cradle_sym.engine.results import LOG_SHORTENED
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS, MAX_BALLS, OF_A_COLLISION
from cradle_sym.problem import Problem
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.schedule import DEFAULT_TOLERANCE, Schedule

LEAST_SPEED, MAX_SPEED = 1e-30, 1e12  # m/s, of the fastest ball
STRING = 2.0**39  # m: it plays no part, but must exceed the radii; a power of two rounds nothing
LONGEST = 1e12  # contact times
PULSE_ROWS = 1000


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
    warnings: list[Message]
    before: Array = field(repr=False)
    problem: Problem = field(repr=False)
    run: Run[Cradle] = field(repr=False)

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym collide --json` prints."""
        return {
            "velocities": self.velocities.tolist(),
            "energy_lost": self.energy_lost,
            "transfer_ratio": self.transfer_ratio,
            "warnings": list(map(str, self.warnings)),
        }

    def pulse(self) -> Run[Cradle] | None:
        """An elastic collision again, finely sampled until its balls first all part."""
        run = self.run
        if run.model.contact not in ELASTIC_LAWS or not run.impact_count:
            return None
        end = run.around_first_impact[1].t if run.around_first_impact else run.t[-1]
        return solve(run.model, self.problem, _schedule(end, PULSE_ROWS))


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
    if (fastest := np.abs(before).max()) < LEAST_SPEED:
        raise InputError(
            f"velocities are at most {fastest:g} m/s, too slow to compute with. "
            f"Give a ball at least {LEAST_SPEED:g} m/s."
        )
    row = _weightless_row(len(before), parameters)
    mass = row.each("mass")
    # An elastic collision takes time; seen from the centre of mass, the balls stay near zero.
    drift = np.average(before, weights=mass) if row.contact in ELASTIC_LAWS else 0.0
    problem, duration = _problem(row, before - drift)
    run = solve(row, problem, _schedule(duration, 1), until_parted=True)
    after = run.v[-1] * STRING + drift
    return Collision(
        velocities=after,
        energy_lost=float(run.energy.lost_in_impacts[-1]),
        transfer_ratio=float(mass[-1] * after[-1] ** 2 / np.sum(mass * before**2)),
        warnings=[warning for warning in run.warnings if warning.code != LOG_SHORTENED],
        before=before,
        problem=problem,
        run=run,
    )


def _problem(row: Cradle, velocities: Array) -> tuple[Problem, float]:
    """The collision for the engine, and a duration that it will not reach."""
    problem = row.problem(np.zeros(row.balls), velocities / STRING)
    problem = replace(problem, watches=(None,) * len(problem.watches))  # there are no strings
    speed = np.ptp(velocities)
    if row.contact not in ELASTIC_LAWS or speed == 0:
        return problem, 1.0
    law = ElasticContacts(row).law
    depth, time = law.greatest_overlap(v_rel=speed), law.contact_time(v_rel=speed)
    return replace(problem, q_scale=depth.min() / STRING), LONGEST * time.min()


def _schedule(duration: float, intervals: int) -> Schedule:
    return Schedule(0.0, np.linspace(0.0, duration, intervals + 1), DEFAULT_TOLERANCE)


def _weightless_row(balls: int, parameters: dict[str, Any]) -> Cradle:
    """Without gravity, the linear cradle is a row of balls on a straight line."""
    for name in parameters.keys() - OF_A_COLLISION:
        hint = near(name, OF_A_COLLISION) or f" It takes {listed(OF_A_COLLISION)}."
        raise InputError(f"collide has no parameter {name!r}.{hint}")
    return Cradle(balls, length=STRING, gravity=0.0, equations="linear", **parameters)
