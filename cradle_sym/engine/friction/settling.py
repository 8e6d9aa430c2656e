"""The end of an event: which slips are at rest, and putting the modes that were chosen in force."""

from math import isfinite, sqrt

from cradle_sym.engine.contact.impulses import record_impulse
from cradle_sym.engine.contact.jacobians import gap_rate, project, update_row
from cradle_sym.engine.events.guards import guards_force
from cradle_sym.engine.friction.assembly import (
    add_contact,
    add_slips,
    clear,
    flush,
    hold,
    is_loaded,
    read_grip,
    slip_speed,
)
from cradle_sym.engine.friction.impacts import end_slip
from cradle_sym.engine.friction.modes import choose_modes
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.output import set_grip
from cradle_sym.engine.packing import copy, slips_of, velocities
from cradle_sym.engine.thresholds import (
    DRIFT_MARGIN,
    ROUNDOFF,
    acceleration_scale,
    creep_speed,
    is_past_corner,
    rest_speed,
)
from cradle_sym.engine.workspace import (
    APART,
    DRAGGING,
    GRIPPING,
    HOLDING,
    LEAVING,
    NEGATIVE_FRICTION,
    NONE,
    SLIDING,
    STATIC_BELOW_SLIDING,
    STICKING,
    Workspace,
)
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.linking import kernel

CREEPS = 4.0  # creep speeds: the slips of one body that stop together may be this far apart
LONGEST_REACH = 1.0  # s: a long wait at rest must not blur the motion that follows it


@kernel
def has_stopped(w: Workspace, f: int) -> bool:
    """Whether a slip is zero but for drift, or for the error in the time of its stop."""
    model, grips, trigger = w.model, w.grips, w.event.trigger
    v, before = velocities(w, w.island.y), w.event.v_before
    start, stop = slips_of(w, f)
    rest, change, drifting = 0.0, 0.0, True
    for k in range(start, stop):
        rest += rest_speed(w, k)
        change += abs(project(w, k, v) - project(w, k, before))
        drifting &= not is_past_corner(w, k, gap_rate(w, k, before))
    if change <= rest:
        if grips.mode[f] == STICKING:
            return drifting
        if trigger == start:
            rest *= DRIFT_MARGIN
        if model.contacts <= trigger < model.carriers and not guards_force(w, trigger):
            rest += CREEPS * creep_speed(w, f)
    return slip_speed(w, f, v) <= rest


@kernel
def examine_slips(w: Workspace) -> None:
    """Evaluate every friction. Write whether it is at rest, and else its direction."""
    grips, t, v = w.grips, model_time(w, w.window.now), velocities(w, w.island.y)
    for f in range(w.model.frictions):
        start, stop = slips_of(w, f)
        for k in range(start, stop):
            update_row(w, t, w.island.y, k)
            w.scales.wall[k] = max(w.scales.wall[k], abs(w.contacts.wall_rate[k]))
        read_grip(w, f, t, w.island.y)
        grips.at_rest[f] = has_stopped(w, f)
        speed = slip_speed(w, f, v)
        for k in range(start, stop * (1 - grips.at_rest[f])):
            grips.direction[k] = gap_rate(w, k, v) / speed


@kernel
def support(w: Workspace) -> None:
    """Choose the modes. Failing that, it ends a slip by an impulse, and sets `grips.struck`."""
    examine_slips(w)
    w.grips.struck = not choose_modes(w)
    if w.grips.struck:
        end_slip(w)


@kernel
def check_grip(w: Workspace, f: int) -> None:
    """Coefficients that depend on the state can be checked only now."""
    grips = w.grips
    if grips.sliding[f] < 0.0:
        w.status, w.event.culprit = NEGATIVE_FRICTION, f
    elif grips.at_rest[f] and grips.static[f] < grips.sliding[f] * (1.0 - sqrt(ROUNDOFF)):
        w.status, w.event.culprit = STATIC_BELOW_SLIDING, f


@kernel
def lend_scale(w: Workspace, f: int) -> None:
    """A body that sticks under no force at all has no scale but the limit of its friction."""
    start, stop = slips_of(w, f)
    nv, scales, force = w.model.nv, w.scales, sqrt(ROUNDOFF) * w.grips.static[f]
    for k in range(start, stop):
        for c in range(w.model.reach * nv):
            size = force * abs(w.contacts.response[k][c])
            scales.a[c % nv] = max(scales.a[c % nv], size)
            scales.roundoff[c % nv] = max(scales.roundoff[c % nv], ROUNDOFF * size)


@kernel
def stop_drift(w: Workspace, coupled: bool) -> bool:
    """Write to `settling.accelerations` the velocities without what is left of the rates at rest.

    If `coupled`, sliding contacts feel the normal impulses, as they would have felt the last
    bounces. False if that has no solution.
    """
    grips, c, v = w.grips, w.cones, w.settling.accelerations
    copy(velocities(w, w.island.y), v, w.model.bodies * w.model.nv)
    clear(w)
    for i in range(w.island.touching_count * (w.model.law != COMPLIANT)):
        k, mode = w.island.touching[i], w.settling.modes[i]
        if mode == HOLDING or (mode == LEAVING and gap_rate(w, k, v) < 0.0):
            add_contact(w, k)
    for f in range(w.model.frictions):
        if grips.mode[f] != APART and grips.at_rest[f]:
            add_slips(w, f, GRIPPING, 0.0)
        elif coupled and w.model.loaded_by[f] != NONE and is_loaded(w, f):
            add_slips(w, f, DRAGGING, grips.sliding[f])
    hold(w, v, w.contacts.wall_rate, False)
    flush(w, v, w.scales.v)
    total = 0.0
    for i in range(c.count):
        total += c.x[i]
    return isfinite(total)


@kernel
def enforce_modes(w: Workspace) -> None:
    """Set the frictions' modes, and take the drift out of `island.y` by a plastic impulse."""
    grips, c, v, after = w.grips, w.cones, velocities(w, w.island.y), w.settling.accelerations
    for f in range(w.model.frictions):
        if grips.choice[f] == SLIDING and grips.at_rest[f]:
            scale = acceleration_scale(w, w.model.first_slip[f])
            scale = max(scale, acceleration_scale(w, w.model.first_slip[f + 1] - 1))
            step = min(min(w.stepper.proposal, w.model.longest_step), LONGEST_REACH)
            grips.reach[f] = max(grips.reach[f], scale * step)
        set_grip(w, f, grips.choice[f])
        if grips.mode[f] != APART:
            check_grip(w, f)
        if grips.mode[f] == STICKING and w.model.loaded_by[f] == NONE:
            lend_scale(w, f)
    if not stop_drift(w, True):
        stop_drift(w, False)
    for i in range(c.count):
        k = c.rows[i]
        before, now = gap_rate(w, k, v), gap_rate(w, k, after)
        if k < w.model.contacts:
            record_impulse(w, k, c.x[i], before, now)
        else:
            w.record.lost_to_friction -= 0.5 * c.x[i] * (before + now)
            w.record.work -= c.x[i] * w.contacts.wall_rate[k]
    copy(after, v, w.model.bodies * w.model.nv)
    for f in range(w.model.frictions):
        grips.lead[f] = max(0.0, creep_speed(w, f) - slip_speed(w, f, v))
        start, stop = slips_of(w, f)
        along = 0.0
        for k in range(start, stop):  # redundant rows cannot all be brought to exactly zero
            along += grips.direction[k] * gap_rate(w, k, v)
        grips.backlash[f] = max(0.0, -along) * grips.at_rest[f]
