"""How far rounding shakes the accelerations. A step that tried to resolve less would never end.

It matters where a velocity should stay zero, and so has no size of its own to be measured by.
"""

from math import sqrt

from cradle_sym.engine.contact.forces import add_contact_forces, free_rates
from cradle_sym.engine.thresholds import ROUNDING, along_contact
from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.intrinsics import call, tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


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
    """The rates after a nudge: by a share of each scale, and by what jitter does in a time h."""
    nq, nv, scales, nudged = w.model.nq, w.model.nv, w.scales, w.stepper.trial
    coordinates = w.group.count * nq
    for i in range(coordinates + w.group.count * nv):
        # No pattern, and another one each time, so that the nudges do not cancel as well.
        uneven = 0.25 + (0.618034 * (i + 2 + w.stepper.accepted % 97) ** 3) % 1.0
        if i < coordinates:
            c = i % nq
            nudge = share * scales.q[c] + (h * h * scales.jitter[c] if c < nv else 0.0)
        else:
            c = (i - coordinates) % nv
            nudge = share * scales.v[c] + h * scales.jitter[c]
        nudged[i] = w.group.y[i] + uneven * nudge
    free_rates(w, t, nudged, rates)
    if w.group.closed_count:
        add_contact_forces(w, t, nudged, rates)


@kernel
def widen_by_nudging(w: Workspace, t: float, share: float, h: float, scale: Floats) -> None:
    """Of three growing nudges take the smaller difference: the other may span a force's jump."""
    stages, start = w.stepper.stages, w.group.count * w.model.nq
    for n in range(1, 4):
        nudged_rates(w, t, n * share, n * h, stages[n])
    for i in range(start, start + w.group.count * w.model.nv):
        shake = min(abs(stages[2][i] - stages[1][i]), abs(stages[3][i] - stages[2][i]))
        if shake > scale[(i - start) % w.model.nv]:
            scale[(i - start) % w.model.nv] = shake


@kernel
def measure_free_jitter(w: Workspace, t: float, h: float) -> None:
    """From terms of a force that cancel, and then from the other velocities that this shakes.

    That echo is kept apart, so that it cannot feed on itself.
    """
    widen_by_nudging(w, t, ROUNDING, 0.0, w.scales.jitter)
    widen_by_nudging(w, t, 0.0, h, w.scales.echo)
