"""Each row's guard: the function of time whose fall below zero is an event."""

from cradle_sym.engine.events.rows import PROBE_EFFORT, Point, row_at
from cradle_sym.engine.events.slips import slip_band, slip_guard_at
from cradle_sym.engine.events.triggers import trigger_guard_at
from cradle_sym.engine.interpolant import force_at, model_time, unpack_motion
from cradle_sym.engine.packing import contacts_within
from cradle_sym.engine.thresholds import release_acceleration, touch_distance
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import OPEN, SINGLE, STICKING, Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import call, part
from cradle_sym.runtime.linking import kernel

CLEARANCE = 0.25  # of the dead band: a guard this near to zero, or to the band's foot, is at it
LOOK_BACK = 2.0  # dead bands: from the foot, that is as far above zero as the foot is below
DRIFT = 0.5  # of a threshold: a persistent contact is put back before it could seem to have opened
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
    """A carrier's gap at a local time. Overwrites the search's SINGLE row, and its `gradient`."""
    model, search = w.model, w.search
    if model.bandwidth < MANY_CONTACTS and k < model.contacts:
        probe(w, model.first_body[k], model.reach, s, SINGLE)
        return s, search.gaps[SINGLE][k], search.rates[SINGLE][k]
    gap, wall_rate, _, rate = row_at(w, k, s)
    return s, gap, rate + wall_rate


@kernel
def is_persistent(w: Workspace, k: int) -> bool:
    """Whether a contact is closed and rigid."""
    return w.contacts.state[k] != OPEN and w.model.law != COMPLIANT


@kernel
def guards_force(w: Workspace, k: int) -> bool:
    """Whether a row's guard is a force: that of a persistent contact, or of a stuck friction."""
    if k < w.model.contacts:
        return is_persistent(w, k)
    return k < w.model.carriers and w.grips.mode[w.model.friction_of[k]] == STICKING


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


@unit
def further_guard_at(w: Workspace, k: int, s: float) -> Point:
    """That of a slip or a trigger."""
    if k >= w.model.carriers:
        return trigger_guard_at(w, k - w.model.carriers, s)
    return slip_guard_at(w, w.model.friction_of[k], s)


@kernel
def guard_at(w: Workspace, k: int, s: float) -> Point:
    """A row's guard at a local time. It asks the model for the gap only if that is needed."""
    if k >= w.model.contacts:
        return further_guard_at(w, k, s)
    return guard_from(w, k, (s, 0.0, 0.0) if is_persistent(w, k) else gap_at(w, k, s))


@kernel
def dead_band(w: Workspace, k: int) -> float:
    """How far below zero the guard must fall to count."""
    if k >= w.model.carriers:
        return w.triggers.band[k - w.model.carriers]
    if k >= w.model.contacts:
        return slip_band(w, w.model.friction_of[k])
    if is_persistent(w, k):
        return release_acceleration(w, k) / w.contacts.inverse_effective_mass[k]
    return touch_distance(w, k)
