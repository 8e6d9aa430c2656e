"""The run's output, in `w.record`: samples on the grid, and bounded logs of impacts and contacts.

`results` reads the columns in the order in which they are named here.
"""

from math import nan, sqrt

from cradle_sym.engine.dynamics import compliant_force
from cradle_sym.engine.events.guards import gap_at
from cradle_sym.engine.interpolant import (
    contact_row,
    force_at,
    integral_at,
    ledger_at,
    model_time,
    slope_at,
    unpack_motion,
)
from cradle_sym.engine.packing import copy, slips_of
from cradle_sym.engine.thresholds import TINY
from cradle_sym.engine.workspace import (
    APART,
    CLOSED,
    COEFFICIENTS,
    LIMIT,
    LOSS,
    OPEN,
    RUNNING,
    STICKING,
    Workspace,
)
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import call, stack, tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats, Table

KINETIC, POTENTIAL, LOST_IN_IMPACTS, LOST_TO_DAMPING, WORK = range(5)  # the last two are ledgers
LOST_TO_FRICTION = 5
EVENT_TIME, EVENT_INDEX, EVENT_Q = range(3)  # q is followed by v, and then by both after a reset
IMPACT_TIME, IMPACT_CONTACT, IMPACT_SPEED, IMPACT_IMPULSE, IMPACT_LOSS = range(5)
STATE_TIME, STATE_BODY, STATE_Q = range(3)  # q is followed by v before and v after
CONTACT_INDEX, CONTACT_CLOSED, CONTACT_OPENED = range(3)  # and alike in the log of sticking
SNAPSHOT_TIME, SNAPSHOT_Q = range(2)  # q is followed by v
SAMPLE_EFFORT = 3  # for each coordinate


@kernel
def needs_room(w: Workspace) -> bool:
    """Whether one more event could overflow a log that Python may still lengthen."""
    record = w.record
    longest = max(record.impact_count, max(record.state_count, record.contact_count))
    longest = max(longest, max(record.sticking_count, record.event_count))
    return record.log_margin > 0 and longest + record.log_margin > record.log_limit


@kernel
def must_pause(w: Workspace) -> bool:
    """Whether the loop must return to Python."""
    return w.status != RUNNING or w.effort.spent >= w.effort.allowed or needs_room(w)


@kernel
def write_sample(w: Workspace, s: float) -> None:
    """Append the state, the energies and the forces at a local time, from the polynomials."""
    model, record, y = w.model, w.record, w.window.sampled
    row, coordinates = record.rows, model.bodies * model.nq
    q, v, energy = record.q[row], record.v[row], record.energy[row]
    unpack_motion(w, 0, model.bodies, s, y)
    copy(y, q, coordinates)
    copy(tail(y, coordinates), v, model.bodies * model.nv)
    terms = stack(3)
    terms[2] = 0.0  # a model need not write it
    call(model.energy, (model_time(w, s), q, v, model.parameters, terms))
    kinetic, potential, frame_work = terms[0], terms[1], terms[2]
    energy[KINETIC], energy[POTENTIAL], energy[WORK] = kinetic, potential, record.work + frame_work
    energy[LOST_IN_IMPACTS], energy[LOST_TO_DAMPING] = record.lost, 0.0
    energy[LOST_TO_FRICTION] = record.lost_to_friction
    for entry in range(model.ledgers):
        for body in range(model.bodies):
            energy[LOST_TO_DAMPING + entry] += ledger_at(w, body, entry, s)
    record.rows = row + 1
    sample_contacts(w, row, s)
    w.effort.spent += SAMPLE_EFFORT * coordinates + model.contacts


@kernel
def sample_contacts(w: Workspace, row: int, s: float) -> None:
    """Add the closed carriers to a row of the output: their forces, stored energy and loss."""
    model, forces, energy = w.model, w.record.forces[row], w.record.energy[row]
    for k in range(model.contacts):
        if w.contacts.state[k] == OPEN:
            continue
        if model.law == COMPLIANT:
            _, gap, rate = gap_at(w, k, s)
            forces[k], _, stored = compliant_force(w, k, gap, rate)
            energy[POTENTIAL] += stored
            energy[LOST_IN_IMPACTS] += integral_at(w, k, LOSS, s)
        else:
            force = force_at(w, k, s)[0]
            forces[k] = max(0.0, force) if k < model.unilateral else force
    for f in range(model.frictions):
        if w.grips.mode[f] != APART:
            start, stop = slips_of(w, f)
            limit = w.record.limits[row][f] = max(0.0, slope_at(w, start, LIMIT, s)[0])
            for k in range(start, stop):
                forces[k] = force_at(w, k, s)[0]
                energy[LOST_TO_FRICTION] += integral_at(w, k, LOSS, s)
            if stop > start + 1 and w.grips.mode[f] != STICKING:  # only its direction is in doubt
                share = limit / (sqrt(forces[start] ** 2 + forces[start + 1] ** 2) + TINY)
                forces[start], forces[start + 1] = share * forces[start], share * forces[start + 1]


@kernel
def take_snapshot(w: Workspace) -> None:
    """Keep the whole state, as the polynomials have it now, for one side of the first collision."""
    row = w.record.first_collision[w.record.snapshots]
    row[SNAPSHOT_TIME] = model_time(w, w.window.now)
    unpack_motion(w, 0, w.model.bodies, w.window.now, tail(row, SNAPSHOT_Q))
    w.record.snapshots += 1


@kernel
def log_impact(w: Workspace, k: int, speed: float, impulse: float, loss: float) -> None:
    """Count an impact at the present time, and log it if there is room."""
    record = w.record
    if record.impact_count < record.log_limit:
        row = record.impacts[record.impact_count]
        row[IMPACT_TIME], row[IMPACT_CONTACT] = model_time(w, w.window.now), k
        row[IMPACT_SPEED], row[IMPACT_IMPULSE], row[IMPACT_LOSS] = speed, impulse, loss
    record.impact_count += 1


@kernel
def log_state(w: Workspace, body: int) -> None:
    """Log a body's state on both sides of the present event, from the island and `v_before`."""
    record, island, nq, nv = w.record, w.island, w.model.nq, w.model.nv
    if record.state_count < record.log_limit:
        row, i = record.states[record.state_count], body - island.first
        row[STATE_TIME], row[STATE_BODY] = model_time(w, w.window.now), body
        copy(tail(island.y, i * nq), tail(row, STATE_Q), nq)
        copy(tail(w.event.v_before, i * nv), tail(row, STATE_Q + nq), nv)
        copy(tail(island.y, island.count * nq + i * nv), tail(row, STATE_Q + nq + nv), nv)
    record.state_count += 1


@kernel
def log_event(w: Workspace, n: int, after: Floats) -> None:
    """Log one of the model's own events, which takes the state from `island.y` to another."""
    record, model = w.record, w.model
    if record.event_count < record.log_limit:
        row = record.events[record.event_count]
        row[EVENT_TIME], row[EVENT_INDEX] = model_time(w, w.window.now), n
        size = model.bodies * (model.nq + model.nv)
        copy(w.island.y, tail(row, EVENT_Q), size)
        copy(after, tail(row, EVENT_Q + size), size)
    record.event_count += 1


@kernel
def log_interval(w: Workspace, log: Table, row: int, index: int, begins: bool) -> None:
    """Note that a lasting contact, or a spell of sticking, begins or ends now."""
    if row < w.record.log_limit:
        entry, t = log[row], model_time(w, w.window.now)
        if begins:
            entry[CONTACT_INDEX], entry[CONTACT_CLOSED], entry[CONTACT_OPENED] = index, t, nan
        else:
            entry[CONTACT_OPENED] = t


@kernel
def set_state(w: Workspace, k: int, closed: bool) -> None:
    """Closing a row zeroes its integrals."""
    w.contacts.state[k] = CLOSED if closed else OPEN
    for entry in range(w.model.integrands * closed):
        for order in range(COEFFICIENTS):
            w.window.polynomials[contact_row(w, k) + entry][order] = 0.0


@kernel
def set_contact(w: Workspace, k: int, closed: bool) -> None:
    """Close or open a contact, and log it if that is a change."""
    record = w.record
    if closed == (w.contacts.state[k] == CLOSED):
        return
    set_state(w, k, closed)
    if closed:
        record.contact_row[k] = record.contact_count
        record.contact_count += 1
    log_interval(w, record.contacts, record.contact_row[k], k, closed)


@kernel
def set_grip(w: Workspace, f: int, mode: int) -> None:
    """Set a friction's mode, and log it if it sticks or ceases to."""
    record, before = w.record, w.grips.mode[f]
    w.grips.mode[f] = mode
    start, stop = slips_of(w, f)
    for k in range(start, stop * ((mode == APART) != (before == APART))):
        if mode == APART:
            record.lost_to_friction += integral_at(w, k, LOSS, w.window.now)
        set_state(w, k, mode != APART)
    if (mode == STICKING) != (before == STICKING):
        if mode == STICKING:
            record.sticking_row[f] = record.sticking_count
            record.sticking_count += 1
        log_interval(w, record.sticking, record.sticking_row[f], f, mode == STICKING)
