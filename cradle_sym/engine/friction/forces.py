"""The forces of rigid contacts and of friction during a step, when each keeps its mode."""

from math import sqrt

from cradle_sym.engine.contact.forces import write_integrands
from cradle_sym.engine.contact.jacobians import factorise_masses, gap_rate, update_row
from cradle_sym.engine.friction.assembly import (
    add_contact,
    add_slips,
    clear,
    flush,
    hold,
    limit_of,
    read_grip,
    slip_speed,
)
from cradle_sym.engine.friction.equalities import is_jamming
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.packing import integrals_start, slips_of, velocities
from cradle_sym.engine.thresholds import ROUNDOFF, TINY, along_contact, creep_speed, speed_scale
from cradle_sym.engine.workspace import (
    APART,
    DRAGGING,
    GRIPPING,
    LIMIT,
    NEGATIVE_FRICTION,
    NONE,
    SLIDING,
    STICKING,
    Workspace,
)
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

LONGEST_SAG = 1.0  # s: a long run must not blur its contacts


@kernel
def steer(w: Workspace, f: int, v: Floats) -> tuple[float, float]:
    """The direction of a slip over a plane.

    Past a stop it is the opposite, so that the forces stay smooth and the search finds that stop.
    """
    grips, k = w.grips, w.model.first_slip[f]
    x = gap_rate(w, k, v) + grips.lead[f] * grips.direction[k]
    y = gap_rate(w, k + 1, v) + grips.lead[f] * grips.direction[k + 1]
    along = x * grips.direction[k] + y * grips.direction[k + 1]
    if along == 0.0:
        return grips.direction[k], grips.direction[k + 1]
    slope = (y * grips.direction[k] - x * grips.direction[k + 1]) / along
    share = 1.0 / sqrt(1.0 + slope * slope)
    x = share * (grips.direction[k] - slope * grips.direction[k + 1])
    y = share * (grips.direction[k + 1] + slope * grips.direction[k])
    length = sqrt(x * x + y * y) + TINY
    return x / length, y / length


@kernel
def add_forces(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """Add them to the rates of a packed state whose closed rows are evaluated."""
    model, island, grips, c = w.model, w.island, w.grips, w.cones
    v = velocities(w, y)
    clear(w)
    for n in range(island.closed_count * (model.law != COMPLIANT)):
        if island.closed[n] < model.contacts:
            add_contact(w, island.closed[n])
    for f in range(model.frictions):
        if grips.mode[f] == APART:
            continue
        read_grip(w, f, t, y)
        if grips.mode[f] == STICKING:
            add_slips(w, f, GRIPPING, grips.static[f])
            continue
        i = c.count
        add_slips(w, f, DRAGGING, grips.sliding[f])
        if c.count == i + 2:
            c.direction[i], c.direction[i + 1] = steer(w, f, v)
    hold(w, velocities(w, rates), w.contacts.bias, True)
    flush(w, velocities(w, rates), w.scales.a)
    if grips.starting:
        w.window.drifted |= is_jamming(c)  # which calls for an event at the end of the step
        grips.starting = False
    for n in range(island.closed_count):
        k = island.closed[n]
        i = grips.index[k]
        if i == NONE:
            continue
        loss = -c.x[i] * gap_rate(w, k, v) if c.role[i] == DRAGGING else 0.0
        write_integrands(w, n, c.x[i], loss, rates)
        if c.role[i] >= GRIPPING:
            rates[integrals_start(w, n) + LIMIT] = limit_of(w, i)


@kernel
def turn(w: Workspace, f: int) -> None:
    """Take the present direction of a slip over a plane as the one that the step turns from.

    Near zero that direction turns infinitely fast, which no explicit step can follow. So a slip
    below the creep speed is given a lead, along the direction that it has.
    """
    grips, contacts, k = w.grips, w.contacts, w.model.first_slip[f]
    v, nv = velocities(w, w.island.y), w.model.nv
    grips.direction[k], grips.direction[k + 1] = steer(w, f, v)
    speed, terms = slip_speed(w, f, v), speed_scale(w, k) + speed_scale(w, k + 1)
    grips.lead[f] = max(0.0, creep_speed(w, f) - speed)
    grips.jitter = max(grips.jitter, ROUNDOFF * terms / (speed + grips.lead[f] + TINY))
    give = contacts.inverse_effective_mass[k] + contacts.inverse_effective_mass[k + 1] + TINY
    for c in range(w.model.reach * nv):
        response = abs(contacts.response[k][c]) + abs(contacts.response[k + 1][c])
        w.scales.reach[c % nv] = max(w.scales.reach[c % nv], grips.reach[f] * response / give)


@kernel
def begin_step(w: Workspace) -> None:
    """Check the frictions at the start of a step, and turn those that slide over a plane."""
    grips, t, y, factorised = w.grips, model_time(w, w.window.now), w.island.y, False
    grips.starting, grips.jitter = True, 0.0
    for c in range(w.model.nv):
        w.scales.reach[c] = 0.0
    span = min(max(w.window.end, min(w.window.origin, w.model.longest_step)), LONGEST_SAG)
    for k in range(w.model.contacts * (w.model.law != COMPLIANT)):
        grips.sag[k] = span * span * along_contact(w, k, w.scales.roundoff)
    for f in range(w.model.frictions):
        if grips.mode[f] == APART:
            continue
        read_grip(w, f, t, y)
        if grips.sliding[f] < 0.0:
            w.status, w.event.culprit = NEGATIVE_FRICTION, f
        start, stop = slips_of(w, f)
        for k in range(start, stop):
            w.scales.wall[k] = max(w.scales.wall[k], abs(w.contacts.wall_rate[k]))
        if grips.mode[f] == SLIDING and stop > start + 1:
            if not factorised:
                factorise_masses(w, t, y)
                factorised = True
            update_row(w, t, y, start)
            update_row(w, t, y, start + 1)
            turn(w, f)
