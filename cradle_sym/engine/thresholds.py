"""When a gap, a speed or a force counts as zero. None of these is an absolute number.

Each reads `w.scales` and the contact's Jacobian as it was last evaluated.
"""

from math import sqrt
from sys import float_info

from cradle_sym.engine.packing import slips_of
from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

EPSILON = float_info.epsilon
ROUNDOFF = 16 * EPSILON  # relative, in the result of a formula of some dozen operations
TINY = 1e-300  # keeps a divisor from being zero
FINE = 0.01  # contact is resolved this much more finely than the tolerance of a step
COARSEST = 1e-8  # a looser tolerance takes longer steps, but does not blur contact further
SHORTEST_STEP = 4.0 * EPSILON  # of the time since the start: a few units of its last digit
EARLIEST_TIME = 1e-12  # of the duration: stands in for that time while it is still zero

# The cascade distance, in touching distances. The first is beyond where an event can leave a gap.
# The second is how far a gap at full speed moves in ten times the error of an event's time.
CASCADE_AT_REST, CASCADE_AT_SPEED = 4.0, 1000.0
DRIFT_MARGIN = 100.0  # the drift of one step is near the tolerance, and never this many times it
MOST_PULL = 0.5  # of what releases a contact, so that one just closed does not open at once
CREEP = 0.1  # of the root of the tolerance, since the error is of the second order in it
LEAST_VIOLATION = 1e-3  # of the motion's size: a formula that jumps does so by far more


@kernel
def along_contact(w: Workspace, k: int, scale: Floats) -> float:
    """|J| times a scale of the coordinates: that scale, carried over to a contact's gap."""
    nv, jacobian = w.model.nv, w.contacts.jacobian[k]
    total = 0.0
    for body in range(w.model.reach):
        for c in range(nv):
            total += abs(jacobian[body * nv + c]) * scale[c]
    return total


@kernel
def speed_scale(w: Workspace, k: int) -> float:
    """The size of the terms in a gap's rate."""
    return max(along_contact(w, k, w.scales.v) + w.scales.wall[k], w.scales.struck[k])


@kernel
def contact_tolerance(w: Workspace) -> float:
    """The share of a scale to which contact is resolved."""
    return FINE * min(w.model.tolerance, COARSEST) + ROUNDOFF


@kernel
def touch_distance(w: Workspace, k: int) -> float:
    """An overlap this shallow is none."""
    rounded = w.model.gap_size[k] + along_contact(w, k, w.scales.q_ahead)
    rounded += w.scales.wall[k] * abs(w.model.start_time + w.window.origin)
    distance = contact_tolerance(w) * along_contact(w, k, w.scales.q) + ROUNDOFF * rounded
    return distance + w.grips.sag[k] if w.model.frictions else distance


@kernel
def cascade_distance(w: Workspace, k: int, rate: float) -> float:
    """Bodies this close take part in an impact: its time is too uncertain to say otherwise."""
    speed = speed_scale(w, k)
    # A speed that was gained in this very instant may be far beyond its scale.
    moving = CASCADE_AT_SPEED * min(1.0, abs(rate) / speed) if speed > 0.0 else 0.0
    return touch_distance(w, k) * (CASCADE_AT_REST + moving)


@kernel
def still_speed(w: Workspace, k: int) -> float:
    """A contact that closes more slowly than this takes no impulse.

    Bodies that others hold at rest have no speed but what round-off gives them in a step.
    """
    noise = w.window.end * along_contact(w, k, w.scales.roundoff) if w.lcp.may_be_redundant else 0.0
    return max(contact_tolerance(w) * speed_scale(w, k), noise)


@kernel
def rest_speed(w: Workspace, k: int) -> float:
    """A contact that opens more slowly than this is at rest."""
    return still_speed(w, k) / FINE


@kernel
def acceleration_scale(w: Workspace, k: int) -> float:
    """The size of the terms in a gap's acceleration.

    A contact across the motion has none, but others on its body pass it their round-off. So the
    scale is never so small that the tolerance would ask for less than that.
    """
    own, scales, greatest = along_contact(w, k, w.scales.a) + abs(w.contacts.bias[k]), w.scales, 0.0
    if not w.lcp.may_be_redundant:
        return own
    for c in range(w.model.nv):
        greatest = max(greatest, scales.inertia[c] * scales.a[c] * scales.a[c])
    passed = ROUNDOFF * sqrt(greatest * w.contacts.inverse_effective_mass[k])
    return max(own, passed / w.model.tolerance)


@kernel
def last_bounce(w: Workspace, k: int) -> float:
    """A bounce this low is the last.

    A body that has only passed impacts on has not moved. Its scale is how far they could throw it.
    """
    speed = w.scales.struck[k]
    flight = min(0.5 * speed / (acceleration_scale(w, k) + TINY), w.window.origin + w.window.now)
    return max(touch_distance(w, k), contact_tolerance(w) * speed * flight)


@kernel
def release_acceleration(w: Workspace, k: int) -> float:
    """A closed contact lets go when its gap would accelerate by more than this."""
    return (w.model.tolerance + ROUNDOFF) * acceleration_scale(w, k)


@kernel
def reserve(limit: float, square: float) -> float:
    """Nearly the limit less the size of a force, but with no corner where that force is zero."""
    return 2.0 * limit - sqrt(2.0 * (limit * limit + square))


@kernel
def breakaway_force(w: Workspace, f: int, limit: float) -> float:
    """A stuck friction slips when its `reserve` is this far below zero."""
    start, stop = slips_of(w, f)
    force = (w.model.tolerance + ROUNDOFF) * abs(limit)
    for k in range(start, stop):
        if w.contacts.inverse_effective_mass[k] > 0.0:
            force = max(force, release_acceleration(w, k) / w.contacts.inverse_effective_mass[k])
    return force


@kernel
def creep_speed(w: Workspace, f: int) -> float:
    """Below this, the direction of a slip over a plane is not followed exactly."""
    start, stop = slips_of(w, f)
    if stop == start + 1:
        return 0.0
    speed = max(w.grips.reach[f], max(speed_scale(w, start), speed_scale(w, start + 1)))
    return CREEP * sqrt(min(w.model.tolerance, COARSEST)) * speed


@kernel
def is_past_corner(w: Workspace, k: int, rate: float) -> bool:
    """Whether a persistent contact's gap, or a rate that is held, is far beyond any drift."""
    if k < w.model.holonomic and (not w.model.cornered or k >= w.model.unilateral):
        return False
    speed = speed_scale(w, k) + w.window.end * acceleration_scale(w, k)
    noise = rest_speed(w, k) if k >= w.model.contacts else 0.0
    return abs(rate) > DRIFT_MARGIN * (w.model.tolerance + ROUNDOFF) * speed + noise


@kernel
def is_violated(w: Workspace, k: int) -> bool:
    """Whether a constraint is further from zero than any drift could take it."""
    size = along_contact(w, k, w.scales.q) + w.model.gap_size[k]
    size += w.window.end * (w.scales.wall[k] + w.window.end * acceleration_scale(w, k))
    share = max(LEAST_VIOLATION, DRIFT_MARGIN * w.model.tolerance)
    return abs(w.contacts.gap[k]) > share * size > 0.0


@kernel
def widen(scale: Floats, size: int, values: Floats, bodies: int) -> None:
    """Raise each of a scale's `size` entries to the greatest magnitude that a body has in it."""
    for c in range(size):
        greatest = scale[c]
        for i in range(bodies):
            greatest = max(greatest, abs(values[i * size + c]))
        scale[c] = greatest


@kernel
def shortest_step(w: Workspace) -> float:
    """Below this the clock would not move. A jump in a force is crossed at this length."""
    return SHORTEST_STEP * max(w.window.origin + w.window.now, EARLIEST_TIME * w.model.duration)
