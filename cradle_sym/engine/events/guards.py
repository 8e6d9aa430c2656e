"""Each contact's guard: the function of time whose fall below zero is an event."""

from cradle_sym.engine.interpolant import force_at, model_time, unpack_motion
from cradle_sym.engine.packing import contacts_within
from cradle_sym.engine.thresholds import release_acceleration, touch_distance
from cradle_sym.engine.workspace import OPEN, SINGLE, Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import call, part, stack
from cradle_sym.runtime.ldl import dot
from cradle_sym.runtime.linking import kernel

Point = tuple[float, float, float]  # local time, value, rate
PROBE_EFFORT = 3  # for each coordinate and velocity
MANY_CONTACTS = 12  # on a body: one of so many is found sooner from its row than by probing all


@kernel
def probe(w: Workspace, first: int, count: int, s: float, row: int) -> None:
    """Write the gaps, rates and watches of consecutive bodies to a row of the search's tables."""
    model, search, y = w.model, w.search, w.window.sampled
    unpack_motion(w, first, count, s, y)
    q, v = part(y, 0, count * model.nq), part(y, count * model.nq, count * model.nv)
    low, high = contacts_within(w, first, count)
    gaps, rates = part(search.gaps[row], low, high - low), part(search.rates[row], low, high - low)
    watches = part(search.watches[row], first * model.watches, count * model.watches)
    t = model_time(w, s)
    call(model.probe, (t, q, v, model.parameters, first, count, gaps, rates, watches))
    w.effort.spent += PROBE_EFFORT * count * (model.nq + model.nv) + high - low


@kernel
def gap_at(w: Workspace, k: int, s: float) -> Point:
    """A contact's gap at a local time. Overwrites the search's SINGLE row, and its `gradient`."""
    model, search, y = w.model, w.search, w.window.sampled
    if model.bandwidth < MANY_CONTACTS:
        probe(w, model.first_body[k], model.reach, s, SINGLE)
        return s, search.gaps[SINGLE][k], search.rates[SINGLE][k]
    unpack_motion(w, model.first_body[k], model.reach, s, y)
    nq, nv, terms = model.reach * model.nq, model.reach * model.nv, stack(3)
    q, v, gradient = part(y, 0, nq), part(y, nq, nv), part(search.gradient, 0, nv)
    call(model.row, (model_time(w, s), q, v, model.parameters, k, gradient, terms))
    w.effort.spent += PROBE_EFFORT * (nq + nv)
    return s, terms[0], dot(gradient, v, nv) + terms[1]


@kernel
def is_persistent(w: Workspace, k: int) -> bool:
    """Whether a contact is closed and rigid."""
    return w.contacts.state[k] != OPEN and w.model.law != COMPLIANT


@kernel
def guard_from(w: Workspace, k: int, gap: Point) -> Point:
    """An open contact's gap, a persistent contact's force, or a compressed contact's overlap."""
    if w.contacts.state[k] == OPEN:
        return gap
    s, value, rate = gap
    if w.model.law == COMPLIANT:
        return s, touch_distance(w, k) - value, -rate
    force, force_rate = force_at(w, k, s)
    return s, force, force_rate


@kernel
def guard_at(w: Workspace, k: int, s: float) -> Point:
    """A contact's guard at a local time. It asks the model for the gap only if that is needed."""
    return guard_from(w, k, (s, 0.0, 0.0) if is_persistent(w, k) else gap_at(w, k, s))


@kernel
def dead_band(w: Workspace, k: int) -> float:
    """How far below zero the guard must fall to count."""
    if is_persistent(w, k):
        return release_acceleration(w, k) / w.contacts.inverse_effective_mass[k]
    return touch_distance(w, k)
