"""The rates of the group's packed state, with the forces of its closed contacts."""

from cradle_sym.engine.compiled.complementarity import enlist, solve
from cradle_sym.engine.compiled.linking import kernel
from cradle_sym.engine.compiled.native import call, tail
from cradle_sym.engine.compiled.rows import gap_rate, project, push, update_rows, velocities
from cradle_sym.engine.compiled.thresholds import ROUNDING, along_contact, widen
from cradle_sym.engine.structs import Floats
from cradle_sym.engine.workspace import COMPLIANT, Workspace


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
def measure_contact_jitter(w: Workspace) -> None:
    """How far rounding in the gaps shakes the compliant forces. No step can resolve less."""
    model, contacts, jitter, terms = w.model, w.contacts, w.scales.jitter, w.contacts.terms
    for c in range(model.nv):
        jitter[c] = 0.0
    for i in range(w.group.closed_count):
        k = w.group.closed[i]
        blur = ROUNDING * (along_contact(w, k, w.scales.q) + model.gap_size[k])
        call(model.push, (contacts.gap[k], 0.0, model.parameters, k, terms))
        force = terms[1]
        call(model.push, (min(0.0, contacts.gap[k]) - blur, 0.0, model.parameters, k, terms))
        for c in range(model.reach * model.nv):
            shake = abs((terms[1] - force) * contacts.response[k][c])
            jitter[c % model.nv] = max(jitter[c % model.nv], shake)


@kernel
def measure_free_jitter(w: Workspace, t: float) -> None:
    """The same for the model's own forces, whose terms may cancel and leave only rounding.

    It compares two nudged states, since the state itself may lie on a jump of a force.
    """
    nv, nudged = w.model.nv, w.stepper.trial
    first, second = w.stepper.stages[1], w.stepper.stages[2]
    for side in range(2):
        for i in range(w.group.count * (w.model.nq + nv)):
            # No pattern, and another one each time, so that the nudges do not cancel as well.
            uneven = 0.25 + (0.618034 * (i + 2 + w.stepper.accepted % 97) ** 3) % 1.0
            nudged[i] = w.group.y[i] * (1.0 + (1 + side) * uneven * ROUNDING)
        free_rates(w, t, nudged, second if side else first)
    for c in range(nv):
        w.scales.jitter[c] *= 0.5
    for i in range(w.group.count * nv):
        shake = abs(velocities(w, first)[i] - velocities(w, second)[i])
        if shake > w.scales.jitter[i % nv]:
            w.scales.jitter[i % nv] = shake


@kernel
def measure_support(w: Workspace) -> None:
    """Forces that cancel in the acceleration count toward its scale too. Call it after a solve."""
    nv, scale = w.model.nv, w.scales.a
    for i in range(w.lcp.count):
        response = w.contacts.response[w.lcp.contacts[i]]
        for c in range(w.model.reach * nv):
            scale[c % nv] = max(scale[c % nv], abs(w.lcp.x[i] * response[c]))


@kernel
def state_size(w: Workspace) -> int:
    return carried_start(w) + 2 * w.group.closed_count
