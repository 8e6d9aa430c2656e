"""How far rounding shakes the accelerations. A step that tried to resolve less would never end.

It matters where a velocity should stay zero, and so has no size of its own to be measured by.
"""

from math import sqrt

from cradle_sym.engine.compiled.dynamics import add_contact_forces, free_rates
from cradle_sym.engine.compiled.linking import kernel
from cradle_sym.engine.compiled.native import call, tail
from cradle_sym.engine.compiled.rows import velocities
from cradle_sym.engine.compiled.thresholds import ROUNDING, along_contact
from cradle_sym.engine.structs import Floats
from cradle_sym.engine.workspace import Workspace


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
def measure_support(w: Workspace) -> None:
    """Forces that cancel in the acceleration count toward its scale too. Call it after a solve.

    Their rounding reaches every velocity that they touch at all, in proportion to its mobility.
    """
    nv, scale, jitter = w.model.nv, w.scales.a, w.scales.jitter
    for i in range(w.lcp.count):
        k, force = w.lcp.contacts[i], abs(w.lcp.x[i])
        response = w.contacts.response[k]
        for body in range(w.model.reach):
            factor = tail(w.group.masses, (w.model.first_body[k] + body - w.group.first) * nv * nv)
            for c in range(nv):
                if response[body * nv + c] != 0.0:
                    scale[c] = max(scale[c], force * abs(response[body * nv + c]))
                    most = force * sqrt(w.contacts.mobility[k] * factor[c * nv + c])
                    jitter[c] = max(jitter[c], ROUNDING * most)


@kernel
def nudged_rates(w: Workspace, t: float, share: float, h: float, rates: Floats) -> None:
    """The rates after a nudge: by a share of each number, and by what jitter does in a time h."""
    nv, coordinates, nudged = w.model.nv, w.group.count * w.model.nq, w.stepper.trial
    for i in range(coordinates + w.group.count * nv):
        # No pattern, and another one each time, so that the nudges do not cancel as well.
        uneven = 0.25 + (0.618034 * (i + 2 + w.stepper.accepted % 97) ** 3) % 1.0
        c = i % w.model.nq if i < coordinates else (i - coordinates) % nv
        shift = h * w.scales.jitter[c] * (h if i < coordinates else 1.0) if c < nv else 0.0
        nudged[i] = w.group.y[i] + uneven * (share * w.group.y[i] + shift)
    free_rates(w, t, nudged, rates)
    if w.group.closed_count:
        add_contact_forces(w, t, nudged, rates)


@kernel
def widen_by_difference(w: Workspace, scale: Floats, first: Floats, second: Floats) -> None:
    for i in range(w.group.count * w.model.nv):
        shake = abs(velocities(w, first)[i] - velocities(w, second)[i])
        if shake > scale[i % w.model.nv]:
            scale[i % w.model.nv] = shake


@kernel
def measure_free_jitter(w: Workspace, t: float, h: float) -> None:
    """From terms of a force that cancel, and then from the other velocities that this shakes.

    It compares nudged states only, since the state itself may lie on a jump of a force. The echo
    is kept apart so that it cannot feed on itself.
    """
    stages = w.stepper.stages
    nudged_rates(w, t, ROUNDING, 0.0, stages[1])
    nudged_rates(w, t, 2.0 * ROUNDING, 0.0, stages[2])
    widen_by_difference(w, w.scales.jitter, stages[1], stages[2])
    nudged_rates(w, t, ROUNDING, h, stages[1])
    nudged_rates(w, t, ROUNDING, 2.0 * h, stages[2])
    widen_by_difference(w, w.scales.echo, stages[1], stages[2])
