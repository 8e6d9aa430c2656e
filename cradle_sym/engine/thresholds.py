"""When a gap, a speed or a force counts as zero. None of these is an absolute number."""

from sys import float_info

from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

EPSILON = float_info.epsilon
ROUNDING = 16 * EPSILON
FINE = 0.01  # contact is resolved this much more finely than the tolerance of a step
COARSEST = 1e-8  # a looser tolerance takes longer steps, but does not blur contact further


@kernel
def along_contact(w: Workspace, k: int, scale: Floats) -> float:
    """The scale of the coordinates, carried over to a contact's gap."""
    nv, jacobian = w.model.nv, w.contacts.jacobian[k]
    total = 0.0
    for body in range(w.model.reach):
        for c in range(nv):
            total += abs(jacobian[body * nv + c]) * scale[c]
    return total


@kernel
def fineness(w: Workspace) -> float:
    return FINE * min(w.model.tolerance, COARSEST) + ROUNDING


@kernel
def touch_distance(w: Workspace, k: int) -> float:
    """An overlap this shallow is none, and a bounce this low is the last."""
    rounded = w.model.gap_size[k] + along_contact(w, k, w.scales.ahead)
    rounded += w.scales.wall[k] * abs(w.model.start_time + w.window.origin)
    return fineness(w) * along_contact(w, k, w.scales.q) + ROUNDING * rounded


@kernel
def cascade_distance(w: Workspace, k: int, rate: float) -> float:
    """Bodies this close take part in an impact: its time is too uncertain to say otherwise."""
    speed = along_contact(w, k, w.scales.v) + w.scales.wall[k]
    return touch_distance(w, k) * (4.0 + (1000.0 * abs(rate) / speed if speed > 0.0 else 0.0))


@kernel
def still_speed(w: Workspace, k: int) -> float:
    """A contact that closes more slowly than this takes no impulse."""
    return fineness(w) * (along_contact(w, k, w.scales.v) + w.scales.wall[k])


@kernel
def rest_speed(w: Workspace, k: int) -> float:
    """A contact that opens more slowly than this is at rest."""
    return still_speed(w, k) / FINE


@kernel
def acceleration_scale(w: Workspace, k: int) -> float:
    return along_contact(w, k, w.scales.a) + abs(w.contacts.bias[k])


@kernel
def idle_acceleration(w: Workspace, k: int) -> float:
    """A closed contact lets go when its gap would accelerate by more than this."""
    return (w.model.tolerance + ROUNDING) * acceleration_scale(w, k)


@kernel
def is_past_corner(w: Workspace, k: int, rate: float) -> bool:
    """Whether a lasting contact's gap changes far faster than drift could make it."""
    if not w.model.cornered or k >= w.model.unilateral:
        return False
    speed = along_contact(w, k, w.scales.v) + w.scales.wall[k]
    speed += w.window.end * acceleration_scale(w, k)
    return abs(rate) > 100.0 * (w.model.tolerance + ROUNDING) * speed


@kernel
def is_torn(w: Workspace, k: int) -> bool:
    """Whether a constraint is further from zero than any drift could take it."""
    size = along_contact(w, k, w.scales.q) + w.model.gap_size[k]
    size += w.window.end * (w.scales.wall[k] + w.window.end * acceleration_scale(w, k))
    return abs(w.contacts.gap[k]) > max(1e-3, 100.0 * w.model.tolerance) * size > 0.0


@kernel
def widen(scale: Floats, size: int, values: Floats, bodies: int) -> None:
    for c in range(size):
        greatest = scale[c]
        for i in range(bodies):
            greatest = max(greatest, abs(values[i * size + c]))
        scale[c] = greatest
