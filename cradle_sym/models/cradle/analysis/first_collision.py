"""A cradle's momentum and kinetic energy on either side of its first collision."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.models.cradle.analysis.pulse import (
    around_blow,
    end_of_pulse,
    first_blow,
    stored_energy,
)
from cradle_sym.models.cradle.formulas import SWING
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS
from cradle_sym.run import Run, State

STILL_STORED = 1e-3  # of the kinetic energy: with more in the contacts, the collision is not over


@dataclass(frozen=True)
class Totals:
    """All the balls at the time `t`: horizontal momentum in kg m/s, kinetic energy in J."""

    t: float
    momentum: float
    kinetic_energy: float


@dataclass(frozen=True)
class FirstCollision:
    before: Totals
    after: Totals

    def summary(self) -> dict[str, Any]:
        """The `first_collision` of `cradle-sym run --json`."""
        return asdict(self)


def first_collision(run: Run[Cradle], /) -> FirstCollision | None:
    """The totals just before and just after a run's first collision, with all its impulses.

    None if there was no collision, or if an elastic one has no clear end: the run stopped during
    it, or its balls stay pressed together.
    """
    if not isinstance(run, Run) or not isinstance(run.model, Cradle):
        raise InputError("first_collision needs the run of a cradle. Give it simulate()'s result.")
    states = collision_states(run)
    return states and FirstCollision(*(_totals(run.model, state) for state in states))


def collision_states(run: Run[Cradle]) -> tuple[State, State] | None:
    """The whole cradle on either side of its first collision."""
    if run.model.contact not in ELASTIC_LAWS:
        return run.around_first_impact
    blow = first_blow(run)
    if blow is None:
        return None
    states = run.around_first_impact if blow == 0 else around_blow(run, blow)
    if states is None:
        return None
    before, after = states
    kinetic_energy = _totals(run.model, before).kinetic_energy
    calm = float(stored_energy(run.model, before.q)) + STILL_STORED * kinetic_energy
    if blow == 0 and stored_energy(run.model, after.q) <= calm:
        return states
    end = end_of_pulse(run, blow, after, calm)
    return end and (before, end)


def _totals(cradle: Cradle, state: State) -> Totals:
    formulas = SWING[cradle.equations].of(cradle, theta=state.q, omega=state.v)
    across = formulas.centre_velocity()[0]
    return Totals(
        t=state.t,
        momentum=float(cradle.each("mass") @ across),
        kinetic_energy=float(np.sum(formulas.kinetic_energy())),
    )
