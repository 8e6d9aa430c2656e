"""The run's output: samples on the grid, and the bounded logs of impacts and contacts."""

from math import nan

from cradle_sym.engine.events.guards import gap_at
from cradle_sym.engine.interpolant import (
    carried_at,
    contact_row,
    force_at,
    ledger_at,
    model_time,
    unpack_motion,
)
from cradle_sym.engine.workspace import CLOSED, COEFFICIENTS, COMPLIANT, OPEN, RUNNING, Workspace
from cradle_sym.runtime.intrinsics import call, tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

KINETIC, POTENTIAL, LOST_IN_IMPACTS, LOST_TO_DAMPING, WORK = range(5)


@kernel
def copy(source: Floats, target: Floats, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


@kernel
def needs_room(w: Workspace) -> bool:
    record = w.record
    longest = max(record.impact_count, max(record.state_count, record.contact_count))
    return record.log_margin > 0 and longest + record.log_margin > record.log_limit


@kernel
def must_pause(w: Workspace, most_effort: int) -> bool:
    return w.effort >= most_effort or w.status != RUNNING or needs_room(w)


@kernel
def write_sample(w: Workspace, s: float) -> None:
    model, record, y = w.model, w.record, w.window.spare
    row, coordinates = record.rows, model.bodies * model.nq
    q, v, energy = record.q[row], record.v[row], record.energy[row]
    unpack_motion(w, 0, model.bodies, s, y)
    copy(y, q, coordinates)
    copy(tail(y, coordinates), v, model.bodies * model.nv)
    terms = w.contacts.terms
    terms[2] = 0.0
    call(model.energy, (model_time(w, s), q, v, model.parameters, terms))
    energy[KINETIC], energy[POTENTIAL], energy[WORK] = terms[0], terms[1], record.work + terms[2]
    energy[LOST_IN_IMPACTS], energy[LOST_TO_DAMPING] = record.lost, 0.0
    for entry in range(model.ledgers):
        for body in range(model.bodies):
            energy[LOST_TO_DAMPING + entry] += ledger_at(w, body, entry, s)
    record.rows = row + 1
    sample_contacts(w, row, s)
    w.effort += 3 * coordinates


@kernel
def sample_contacts(w: Workspace, row: int, s: float) -> None:
    """Add the closed contacts to a row of the output."""
    model, forces, energy = w.model, w.record.forces[row], w.record.energy[row]
    for k in range(model.contacts):
        if w.contacts.state[k] == OPEN:
            continue
        if model.law == COMPLIANT:
            _, gap, rate = gap_at(w, k, s)
            terms = w.contacts.terms
            call(model.push, (gap, rate, model.parameters, k, terms))
            forces[k] = terms[0]
            energy[POTENTIAL] += terms[2]
            energy[LOST_IN_IMPACTS] += carried_at(w, k, 1, s)
        else:
            force = force_at(w, k, s)[0]
            forces[k] = max(0.0, force) if k < model.unilateral else force


@kernel
def take_snapshot(w: Workspace) -> None:
    """Keep the whole state, as the polynomials have it now, for one side of the first collision."""
    row = w.record.first_collision[w.record.snapshots]
    row[0] = model_time(w, w.window.now)
    unpack_motion(w, 0, w.model.bodies, w.window.now, tail(row, 1))
    w.record.snapshots += 1


@kernel
def log_impact(w: Workspace, k: int, speed: float, impulse: float, loss: float) -> None:
    record = w.record
    if record.impact_count < record.log_limit:
        row = record.impacts[record.impact_count]
        row[0], row[1], row[2] = model_time(w, w.window.now), k, speed
        row[3], row[4] = impulse, loss
    record.impact_count += 1


@kernel
def log_state(w: Workspace, body: int) -> None:
    """Keep a body's state on both sides of the present event."""
    record, group, nq, nv = w.record, w.group, w.model.nq, w.model.nv
    if record.state_count < record.log_limit:
        row, i = record.states[record.state_count], body - group.first
        row[0], row[1] = model_time(w, w.window.now), body
        copy(tail(group.y, i * nq), tail(row, 2), nq)
        copy(tail(group.before, i * nv), tail(row, 2 + nq), nv)
        copy(tail(group.y, group.count * nq + i * nv), tail(row, 2 + nq + nv), nv)
    record.state_count += 1


@kernel
def set_contact(w: Workspace, k: int, closed: bool) -> None:
    """Close or open a contact, and log it if that is a change."""
    record, t = w.record, model_time(w, w.window.now)
    if closed == (w.contacts.state[k] == CLOSED):
        return
    w.contacts.state[k] = CLOSED if closed else OPEN
    if closed:
        record.contact_row[k] = record.contact_count
        record.contact_count += 1
        for entry in range(2):
            for order in range(COEFFICIENTS):
                w.window.polynomials[contact_row(w, k) + entry][order] = 0.0
    if record.contact_row[k] < record.log_limit:
        row = record.contacts[record.contact_row[k]]
        row[0], row[1], row[2] = k, t if closed else row[1], nan if closed else t
