"""The round-off in the accelerations. A step that tried to resolve less would never end.

It matters where a velocity should stay zero, and so has no size of its own to be measured by.
"""

from math import sqrt

from cradle_sym.engine.contact.forces import add_contact_forces
from cradle_sym.engine.dynamics import compliant_force, free_rates
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.thresholds import ROUNDOFF, along_contact
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

# Nudges that followed a pattern could cancel just as the forces do. The fractional parts of cubes
# times the golden ratio follow none, and a prime number of steps passes before they repeat.
GOLDEN, PATTERNS, FIRST_CUBED = 0.618034, 97, 2
LEAST_NUDGE = 0.25  # added to that part, so that every entry moves


@unit
def measure_compliant_roundoff(w: Workspace) -> None:
    """Set `scales.roundoff` to what round-off in the gaps does through the compliant forces."""
    model, contacts, roundoff = w.model, w.contacts, w.scales.roundoff
    for c in range(model.nv):
        roundoff[c] = 0.0
    for i in range(w.island.closed_count):
        k = w.island.closed[i]
        if k >= model.contacts:
            break
        blur = ROUNDOFF * (along_contact(w, k, w.scales.q) + model.gap_size[k])
        _, elastic, _ = compliant_force(w, k, contacts.gap[k], 0.0)
        _, deeper, _ = compliant_force(w, k, min(0.0, contacts.gap[k]) - blur, 0.0)
        for c in range(model.reach * model.nv):
            change = abs((deeper - elastic) * contacts.response[k][c])
            roundoff[c % model.nv] = max(roundoff[c % model.nv], change)


@unit
def measure_rigid_roundoff(w: Workspace) -> None:
    """Widen `scales.a` and `scales.roundoff` to the rigid forces, which may cancel unseen.

    A force's round-off reaches every velocity that it touches at all. It accelerates velocity c
    by at most force √(J M⁻¹ Jᵀ M⁻¹[c, c]), where 1/D of the mass's factors stands in for M⁻¹.
    """
    model, scale, roundoff = w.model, w.scales.a, w.scales.roundoff
    nv = model.nv
    for i in range(w.island.closed_count):
        k = w.island.closed[i]
        if model.law == COMPLIANT and k < model.contacts:
            continue
        force = abs(w.contacts.force[k])
        response, inverse_mass = w.contacts.response[k], w.contacts.inverse_effective_mass[k]
        for body in range(model.reach):
            at = (model.first_body[k] + body - w.island.first) * nv * nv
            factor = tail(w.island.mass_factors, at)
            for c in range(nv):
                if response[body * nv + c] != 0.0:
                    scale[c] = max(scale[c], force * abs(response[body * nv + c]))
                    most = force * sqrt(inverse_mass * factor[c * nv + c])
                    roundoff[c] = max(roundoff[c], ROUNDOFF * most)


@kernel
def rates_when_nudged(w: Workspace, t: float, rates: Floats) -> None:
    """Write the rates of `nudges.y`, with the forces of the closed contacts."""
    free_rates(w, t, w.nudges.y, rates)
    if w.island.closed_count:
        add_contact_forces(w, t, w.nudges.y, rates)


@kernel
def nudged_rates(w: Workspace, t: float, share: float, h: float, rates: Floats) -> None:
    """Write the rates after a nudge: by a share of each scale, and by what round-off does in h."""
    nq, nv, scales, nudged = w.model.nq, w.model.nv, w.scales, w.nudges.y
    coordinates = w.island.count * nq
    for i in range(coordinates + w.island.count * nv):
        cube = (i + FIRST_CUBED + w.stepper.accepted % PATTERNS) ** 3
        uneven = LEAST_NUDGE + (GOLDEN * cube) % 1.0
        if i < coordinates:
            c = i % nq
            nudge = share * scales.q[c] + (h * h * scales.roundoff[c] if c < nv else 0.0)
        else:
            c = (i - coordinates) % nv
            nudge = share * scales.v[c] + h * scales.roundoff[c]
        nudged[i] = w.island.y[i] + uneven * nudge
    rates_when_nudged(w, t, rates)


@kernel
def widen_by_nudging(w: Workspace, t: float, share: float, h: float, scale: Floats) -> None:
    """Widen a scale to the change of the accelerations between growing nudges.

    Of the two differences it takes the smaller: the other may span a jump in a force.
    """
    rates, start = w.nudges.rates, w.island.count * w.model.nq
    for n in (1, 2, 3):
        nudged_rates(w, t, n * share, n * h, rates[n - 1])
    for i in range(start, start + w.island.count * w.model.nv):
        change = min(abs(rates[1][i] - rates[0][i]), abs(rates[2][i] - rates[1][i]))
        if change > scale[(i - start) % w.model.nv]:
            scale[(i - start) % w.model.nv] = change


@kernel
def measure_clock_roundoff(w: Workspace) -> None:
    """Widen `scales.clock` to what the last digits of the time do, as in a ramp from rest.

    Of two differences it takes the smaller: the other may span a jump in a force.
    """
    t, rates, nv = model_time(w, w.window.now), w.nudges.rates, w.model.nv
    start, tick = w.island.count * w.model.nq, ROUNDOFF * (abs(t) + abs(w.model.start_time))
    for n in range(3):
        nudged_rates(w, t + (n + 1) * tick, 0.0, 0.0, rates[n])
    for i in range(start, start + w.island.count * nv):
        change = min(abs(rates[1][i] - rates[0][i]), abs(rates[2][i] - rates[1][i]))
        w.scales.clock[(i - start) % nv] = max(w.scales.clock[(i - start) % nv], change)


@kernel
def measure_roundoff(w: Workspace, h: float) -> None:
    """Widen `scales.roundoff` around `island.y`, and `scales.propagated` to what it causes in h.

    The second is kept apart, so that it cannot feed on itself.
    """
    if w.model.law != COMPLIANT:  # else each step sets it anew, from the gaps
        t = model_time(w, w.window.now)
        widen_by_nudging(w, t, ROUNDOFF, 0.0, w.scales.roundoff)
        widen_by_nudging(w, t, 0.0, h, w.scales.propagated)
