"""A cradle's momentum and kinetic energy on either side of its first collision."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cradle_sym.engine.run import Run, State
from cradle_sym.errors import InputError
from cradle_sym.generated import gap, linear_gap, linear_pendulum, pendulum
from cradle_sym.models.cradle import Cradle
from cradle_sym.models.cradle_checks import ELASTIC_LAWS
from cradle_sym.models.cradle_elastic import ElasticContacts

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


def first_collision(run: Run, /) -> FirstCollision | None:
    """The totals just before and just after a run's first collision, with all its impulses.

    None if there was no collision, or if an elastic one has no clear end: the run stopped during
    it, or its pulse went on through balls that lean on each other.
    """
    if not isinstance(run, Run) or not isinstance(run.model, Cradle):
        raise InputError("first_collision needs the run of a cradle. Give it simulate()'s result.")
    if run._first_collision is None:
        return None
    first = FirstCollision(*(_totals(run.model, state) for state in run._first_collision))
    before, after = (_stored_energy(run.model, state) for state in run._first_collision)
    return None if after - before > STILL_STORED * first.before.kinetic_energy else first


def _stored_energy(cradle: Cradle, state: State) -> float:
    if cradle.contact not in ELASTIC_LAWS:
        return 0.0
    formulas: Any = linear_gap if cradle.equations == "linear" else gap
    q, length, radius = state.q, cradle._each("length"), cradle._each("radius")
    sizes = (length[:-1], length[1:], radius[:-1], radius[1:], cradle._each("gap"))
    overlap = np.maximum(-formulas.gap(q[:-1], q[1:], *sizes), 0.0)
    contacts = ElasticContacts(cradle)
    return float(np.sum(contacts.law.stored_energy(overlap, contacts.stiffness)))


def _totals(cradle: Cradle, state: State) -> Totals:
    formulas: Any = linear_pendulum if cradle.equations == "linear" else pendulum
    across = formulas.centre_velocity(state.q, state.v, cradle._each("length"))[0]
    return Totals(
        t=state.t,
        momentum=float(cradle._each("mass") @ across),
        kinetic_energy=float(np.sum(formulas.kinetic_energy(state.v, cradle._inertia()))),
    )
