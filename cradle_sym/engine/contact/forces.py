"""The rates of the group's packed state, with the forces of its closed contacts."""

from cradle_sym.engine.contact.complementarity import enlist, solve
from cradle_sym.engine.contact.jacobians import gap_rate, project, push, update_rows, velocities
from cradle_sym.engine.thresholds import widen
from cradle_sym.engine.workspace import COMPLIANT, Workspace
from cradle_sym.runtime.intrinsics import call, tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def carried_start(w: Workspace) -> int:
    """Where the entries of the closed contacts start in a packed state."""
    return w.group.count * (w.model.nq + w.model.nv + w.model.ledgers)


@kernel
def free_rates(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    model, first, count = w.model, w.group.first, w.group.count
    v, dv = velocities(w, y), velocities(w, rates)
    dissipated = tail(dv, count * model.nv)
    supplied = tail(dissipated, count)
    call(model.motion, (t, y, v, model.parameters, first, count, rates, dv, dissipated, supplied))


@kernel
def measure_accelerations(w: Workspace, rates: Floats) -> None:
    widen(w.scales.a, w.model.nv, velocities(w, rates), w.group.count)


@kernel
def add_contact_forces(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    model, group, contacts = w.model, w.group, w.contacts
    a, carried = velocities(w, rates), tail(rates, carried_start(w))
    update_rows(w, t, y, group.closed, group.closed_count)
    if model.law != COMPLIANT:
        w.lcp.count = 0
        for i in range(group.closed_count):
            k = group.closed[i]
            enlist(w.lcp, k, project(w, k, a) + contacts.bias[k], 0.0, True)
        solve(w)
    for i in range(group.closed_count):
        k = group.closed[i]
        force, loss = w.lcp.x[i], 0.0
        if model.law == COMPLIANT:
            rate, terms = gap_rate(w, k, velocities(w, y)), contacts.terms
            call(model.push, (contacts.gap[k], rate, model.parameters, k, terms))
            force, loss = terms[0], (terms[1] - terms[0]) * rate
        push(w, k, force, a)
        carried[2 * i], carried[2 * i + 1] = force, loss
        if model.ledgers == 2:
            supplied = group.count * (model.nv + 1) + model.first_body[k] - group.first
            a[supplied] -= force * contacts.wall_rate[k]


@kernel
def state_size(w: Workspace) -> int:
    return carried_start(w) + 2 * w.group.closed_count
