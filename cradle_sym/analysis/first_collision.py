"""A cradle's momentum and kinetic energy on either side of its first collision."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cradle_sym.engine.run import Array, Run, State
from cradle_sym.engine.schedule import Schedule
from cradle_sym.engine.simulation import solve
from cradle_sym.errors import InputError
from cradle_sym.generated import gap, linear_gap, linear_pendulum, pendulum
from cradle_sym.models.cradle import Cradle
from cradle_sym.models.cradle_checks import ELASTIC_LAWS
from cradle_sym.models.cradle_elastic import ElasticContacts
from cradle_sym.models.cradle_problem import cradle_problem

STILL_STORED = 1e-3  # of the kinetic energy: with more in the contacts, the collision is not over
SLOWEST_PULSE = 4  # contact times for each pair that it passes
ROWS_PER_CONTACT, ROWS_AT_ONCE = 50, 200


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
    it, or its balls stay pressed together.
    """
    if not isinstance(run, Run) or not isinstance(run.model, Cradle):
        raise InputError("first_collision needs the run of a cradle. Give it simulate()'s result.")
    states = collision_states(run)
    return states and FirstCollision(*(_totals(run.model, state) for state in states))


def collision_states(run: Run) -> tuple[State, State] | None:
    """The whole cradle on either side of its first collision."""
    if run._first_collision is None or run.model.contact not in ELASTIC_LAWS:
        return run._first_collision
    before, after = run._first_collision
    kinetic_energy = _totals(run.model, before).kinetic_energy
    calm = float(_stored_energy(run.model, before.q)) + STILL_STORED * kinetic_energy
    if _stored_energy(run.model, after.q) <= calm:
        return before, after
    end = _end_of_pulse(run, after, calm)
    return end and (before, end)


def _end_of_pulse(run: Run, state: State, calm: float) -> State | None:
    """Follow a pulse through leaning balls until the energy in their contacts is low and at rest.

    Those contacts were closed already, so the run holds no event that marks its end.
    """
    cradle, contacts = run.model, ElasticContacts(run.model)
    if (speed := run.impacts["speed"][0]) <= 0:
        return None
    times = contacts.law.contact_time(speed, contacts.reduced_mass, contacts.stiffness)
    latest = min(run.t[-1], state.t + SLOWEST_PULSE * np.sum(times))
    while latest - state.t > (step := np.mean(times) / ROWS_PER_CONTACT):
        grid = np.linspace(0.0, min(ROWS_AT_ONCE * step, latest - state.t), ROWS_AT_ONCE + 1)
        problem = cradle_problem(cradle, state.q, state.v)
        part = solve(cradle, problem, Schedule(0.0, grid, run.tolerance))
        stored = _stored_energy(cradle, part.q)
        over = np.flatnonzero((stored[:-1] <= calm) & (np.diff(stored) >= 0))
        row = over[0] if len(over) else -1
        state = State(float(state.t + part.t[row]), part.q[row], part.v[row])
        if len(over):
            return state
    return None


def _stored_energy(cradle: Cradle, q: Array) -> Array:
    """In all the contacts together, for one set of angles or for each row of them."""
    formulas: Any = linear_gap if cradle.equations == "linear" else gap
    length, radius = cradle._each("length"), cradle._each("radius")
    sizes = (length[:-1], length[1:], radius[:-1], radius[1:], cradle._each("gap"))
    overlap = np.maximum(-formulas.gap(q[..., :-1], q[..., 1:], *sizes), 0.0)
    contacts = ElasticContacts(cradle)
    return np.asarray(np.sum(contacts.law.stored_energy(overlap, contacts.stiffness), axis=-1))


def _totals(cradle: Cradle, state: State) -> Totals:
    formulas: Any = linear_pendulum if cradle.equations == "linear" else pendulum
    across = formulas.centre_velocity(state.q, state.v, cradle._each("length"))[0]
    return Totals(
        t=state.t,
        momentum=float(cradle._each("mass") @ across),
        kinetic_energy=float(np.sum(formulas.kinetic_energy(state.v, cradle._inertia()))),
    )
