"""Where an elastic collision begins and ends among balls that lean on each other.

Their contacts are closed already, so the run holds no event that marks the end of the pulse.
"""

import numpy as np

from cradle_sym.engine.driver import solve
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS
from cradle_sym.models.cradle.problem import cradle_problem
from cradle_sym.models.cradle.rest import Row
from cradle_sym.quantities import Array
from cradle_sym.run import Run, State
from cradle_sym.schedule import Schedule

SETTLING = 1e-4  # of the speed that the cradle's energy would give all its balls
SLOWEST_PULSE = 4  # contact times for each pair that it passes
ROWS_PER_CONTACT, ROWS_AT_ONCE = 50, 200


def first_blow(run: Run[Cradle]) -> int | None:
    """The row of the first impact that is more than hard balls settling against each other."""
    cradle, least = run.model, -np.inf
    if cradle.contact in ELASTIC_LAWS and np.any(cradle.each("gap") < 0):
        least = SETTLING * np.sqrt(2 * run.energy.total[0] / cradle.each("mass").sum())
    blows = np.flatnonzero(run.impacts["speed"] > least)
    return int(blows[0]) if len(blows) else None


def around_blow(run: Run[Cradle], blow: int) -> tuple[State, State] | None:
    """The states at an impact and one contact time later, unless the run ends before that."""
    t, pair = run.impacts[["t", "contact"]][blow]
    lasts = _contact_times(run, blow)[pair]
    if t + lasts > run.t[-1]:
        return None
    before = State(float(run.t[0]), run.q[0], run.v[0])
    if t > before.t:
        before = _state(_continued(run, before, t - before.t, 1), before, -1)
    return before, _state(_continued(run, before, lasts, 1), before, -1)


def end_of_pulse(run: Run[Cradle], blow: int, state: State, calm: float) -> State | None:
    """Go on from `state` until the energy in the contacts is below `calm` and falls no more."""
    times = _contact_times(run, blow)
    latest = min(run.t[-1], state.t + SLOWEST_PULSE * np.sum(times))
    while latest - state.t > (step := np.mean(times) / ROWS_PER_CONTACT):
        part = _continued(run, state, min(ROWS_AT_ONCE * step, latest - state.t), ROWS_AT_ONCE)
        stored = stored_energy(run.model, part.q)
        over = np.flatnonzero((stored[:-1] <= calm) & (np.diff(stored) >= 0))
        if len(over):
            return _state(part, state, over[0])
        state = _state(part, state, -1)
    return None


def stored_energy(cradle: Cradle, q: Array) -> Array:
    """In all the contacts together, for one set of angles or for each row of them."""
    overlap = np.maximum(-Row(cradle).geometry.gap(angles=(q[..., :-1], q[..., 1:])), 0.0)
    return np.asarray(np.sum(ElasticContacts(cradle).law.stored_energy(delta=overlap), axis=-1))


def _contact_times(run: Run[Cradle], blow: int) -> Array:
    """Of each pair by itself, at the speed of the blow. Without a speed they are unknown."""
    contacts, speed = ElasticContacts(run.model), run.impacts["speed"][blow]
    if speed <= 0:
        return np.full(run.model.balls - 1, np.inf)
    return np.asarray(contacts.law.contact_time(v_rel=speed))


def _continued(run: Run[Cradle], state: State, duration: float, intervals: int) -> Run:
    """A run from `state` on, with its time counted from there."""
    schedule = Schedule(0.0, np.linspace(0.0, duration, intervals + 1), run.tolerance)
    return solve(run.model, cradle_problem(run.model, state.q, state.v), schedule)


def _state(part: Run, start: State, row: int) -> State:
    return State(float(start.t + part.t[row]), part.q[row], part.v[row])
