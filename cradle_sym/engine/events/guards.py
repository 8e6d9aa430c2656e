"""What the search follows for each contact: a signal whose fall below zero is an event."""

from cradle_sym.engine.interpolant import force_at, model_time, unpack_motion
from cradle_sym.engine.thresholds import idle_acceleration, touch_distance
from cradle_sym.engine.workspace import COMPLIANT, NODES, OPEN, Workspace
from cradle_sym.runtime.intrinsics import call, tail
from cradle_sym.runtime.linking import kernel

Point = tuple[float, float, float]  # time, value, rate
SINGLE = NODES  # the row of the search's tables that single probes write to


@kernel
def probe(w: Workspace, first: int, count: int, s: float, node: int) -> None:
    """Put the gaps, their rates and the watches of consecutive bodies in one row of the tables."""
    model, search, y = w.model, w.search, w.window.spare
    unpack_motion(w, first, count, s, y)
    k = model.contacts_before[first]
    gaps, rates = tail(search.gaps[node], k), tail(search.rates[node], k)
    signals = tail(search.signals[node], first * model.watches)
    t, v = model_time(w, s), tail(y, count * model.nq)
    call(model.probe, (t, y, v, model.parameters, first, count, gaps, rates, signals))
    w.effort += 3 * count * (model.nq + model.nv)


@kernel
def gap_at(w: Workspace, k: int, s: float) -> Point:
    probe(w, w.model.first_body[k], w.model.reach, s, SINGLE)
    return s, w.search.gaps[SINGLE][k], w.search.rates[SINGLE][k]


@kernel
def is_lasting(w: Workspace, k: int) -> bool:
    return w.contacts.state[k] != OPEN and w.model.law != COMPLIANT


@kernel
def signal_from(w: Workspace, k: int, gap: Point) -> Point:
    """An open contact's gap, a lasting contact's force, or a compressed contact's overlap."""
    if w.contacts.state[k] == OPEN:
        return gap
    s, value, rate = gap
    if w.model.law == COMPLIANT:
        return s, touch_distance(w, k) - value, -rate
    force, force_rate = force_at(w, k, s)
    return s, force, force_rate


@kernel
def signal_at(w: Workspace, k: int, s: float) -> Point:
    return signal_from(w, k, (s, 0.0, 0.0) if is_lasting(w, k) else gap_at(w, k, s))


@kernel
def dead_band(w: Workspace, k: int) -> float:
    """How far below zero the signal must fall to count."""
    if is_lasting(w, k):
        return idle_acceleration(w, k) / w.contacts.mobility[k]
    return touch_distance(w, k)
