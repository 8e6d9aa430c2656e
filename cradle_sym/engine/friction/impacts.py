"""Impacts with friction, by Moreau's law, and the impulse that resolves Painlevé's paradox.

Newton's law holds along each normal. The tangential impulse stops the slip, or else lies on the
cone and opposes the slip that is left.
"""

from math import inf, sqrt

from cradle_sym.engine.contact.delassus import ROW_TOLERANCE
from cradle_sym.engine.contact.impulses import LEAST_GAIN, count_impact, rate_in_cascade
from cradle_sym.engine.contact.jacobians import gap_rate, update_row
from cradle_sym.engine.friction.assembly import (
    add_contact,
    add_slips,
    apply_forces,
    assemble,
    clear,
    is_loaded,
    length,
    limit_of,
    read_grip,
)
from cradle_sym.engine.friction.cones import solve_cones
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.output import log_state, set_contact
from cradle_sym.engine.packing import slips_of, velocities
from cradle_sym.engine.thresholds import FINE, TINY, rest_speed, speed_scale, still_speed
from cradle_sym.engine.workspace import (
    BILATERAL,
    GRIPPING,
    JAMMED,
    NONE,
    RESTING,
    UNILATERAL,
    Workspace,
)
from cradle_sym.runtime.linking import kernel

MOST_MISS = 1.0 / (FINE * FINE * ROW_TOLERANCE)  # tolerances: a conflict that drift can explain
MOST_DOUBT = 1e-9  # of the energy of the motion
HALVINGS = 44  # of the restitution, down to the least gain that counts


@kernel
def add_loaded_slips(w: Workspace, stopped: int) -> None:
    """Append the slips of the contacts, and assemble. Friction `stopped` knows no limit."""
    t = model_time(w, w.window.now)
    for f in range(w.model.frictions):
        if w.model.loaded_by[f] != NONE and is_loaded(w, f):
            start, stop = slips_of(w, f)
            for k in range(start, stop):
                update_row(w, t, w.island.y, k)
            read_grip(w, f, t, w.island.y)
            add_slips(w, f, BILATERAL if f == stopped else GRIPPING, w.grips.sliding[f])
    assemble(w)


@kernel
def rate_before(w: Workspace, k: int) -> float:
    if k < w.model.contacts:
        return rate_in_cascade(w, k)
    return gap_rate(w, k, velocities(w, w.island.y))


@kernel
def solve_impulses(w: Workspace, ceiling: float) -> bool:
    """Solve for the impulses, with no restitution above a ceiling. False if there are none."""
    c = w.cones
    for i in range(c.count):
        k = c.rows[i]
        e = min(ceiling, w.model.restitution[k]) if k < w.model.unilateral else 0.0
        c.b[i], c.tolerance[i] = (1.0 + e) * rate_before(w, k), ROW_TOLERANCE * still_speed(w, k)
    return solve_cones(c) <= MOST_MISS


@kernel
def row_loss(w: Workspace, i: int) -> float:
    """Before the impulses are applied. Each works at the mean of the rates before and after."""
    c = w.cones
    return -c.x[i] * (rate_before(w, c.rows[i]) + 0.5 * (c.slack[i] - c.b[i]))


@kernel
def is_admissible(w: Workspace, ceiling: float) -> bool:
    """Solve for the impulses. True if there are some, and they are sure to gain no energy.

    A wedged body can bounce only on impulses so great that their round-off hides any gain.
    """
    c, solved = w.cones, solve_impulses(w, ceiling)
    gain = doubt = energy = 0.0
    for i in range(c.count):
        gain -= row_loss(w, i)
        error = LEAST_GAIN * abs(c.b[i]) + c.tolerance[i] + c.noise / sqrt(c.mass[i])
        doubt += error * abs(c.x[i])
        energy += c.mass[i] * max(abs(c.b[i]), speed_scale(w, c.rows[i])) ** 2
    for j in range(w.model.nv):
        energy += w.scales.inertia[j] * w.scales.v[j] * w.scales.v[j]
    return solved and gain <= doubt <= MOST_DOUBT * energy


@kernel
def apply_impulses(w: Workspace) -> None:
    """Apply the solution to `island.y`, and record it.

    Only the sum of the normal and the tangential loss is sure to be positive. Where one part is
    negative, the other takes the sum.
    """
    c, record, contacts = w.cones, w.record, w.model.contacts
    normal = tangential = 0.0
    for i in range(c.count):
        loss = row_loss(w, i)
        normal += loss * (c.rows[i] < contacts)
        tangential += loss * (c.rows[i] >= contacts)
        record.work -= c.x[i] * w.contacts.wall_rate[c.rows[i]]
    rubbed = max(0.0, tangential + min(0.0, normal))
    struck = normal + tangential - rubbed
    record.lost, record.lost_to_friction = record.lost + struck, record.lost_to_friction + rubbed
    share = max(0.0, struck) / normal if normal > 0.0 else 0.0
    for i in range(c.count):
        if c.role[i] == UNILATERAL and c.x[i] > c.mass[i] * c.tolerance[i]:
            count_impact(w, c.rows[i], c.x[i], rate_before(w, c.rows[i]), share * row_loss(w, i))
    apply_forces(w, c.x, velocities(w, w.island.y))
    for i in range(c.count):
        if c.role[i] == UNILATERAL and c.slack[i] < 0.0:  # no impulse could stop this much
            w.cascade.rate_offset[c.rows[i]] -= c.slack[i]


@kernel
def strike(w: Workspace, count: int, ceiling: float) -> None:
    """Strike the first `count` members of the cascade at once.

    If that would gain energy, all take the least restitution among them, and failing that the
    greatest that gains none. A plastic impact never gains any.
    """
    record, t, smallest = w.record, model_time(w, w.window.now), ceiling
    clear(w)
    for i in range(count):
        add_contact(w, w.cascade.members[i])
        smallest = min(smallest, w.model.restitution[w.cascade.members[i]])
    add_loaded_slips(w, NONE)
    if not is_admissible(w, ceiling):
        if is_admissible(w, smallest):
            record.gain_time = min(record.gain_time, t)
        else:
            low, high = min(0.0, smallest), smallest
            for _ in range(HALVINGS * (low < high)):
                middle = 0.5 * (low + high)
                low, high = (middle, high) if is_admissible(w, middle) else (low, middle)
            if not solve_impulses(w, low):
                w.status = JAMMED
                return
            if low < smallest:
                record.friction_gain_time = min(record.friction_gain_time, t)
    apply_impulses(w)


@kernel
def solve_jam(w: Workspace, f: int) -> float:
    """Solve for the plastic impulses that end a slip. Returns their excess over its cone."""
    c = w.cones
    clear(w)
    for i in range(w.island.touching_count):
        if w.settling.modes[i] == RESTING:
            add_contact(w, w.island.touching[i])
    if not is_loaded(w, f):
        return inf
    add_loaded_slips(w, f)
    if not solve_impulses(w, 0.0):
        return inf
    i = w.grips.index[w.model.first_slip[f]]
    return 1.0 - limit_of(w, i) / (length(w, c.x, i) + TINY)


@kernel
def end_slip(w: Workspace) -> None:
    """No finite force solves the sliding contacts, so an impulse stops the one that it suits best.

    Where none slides, they are JAMMED.
    """
    chosen, least = NONE, inf
    for f in range(w.model.frictions):
        if w.model.loaded_by[f] != NONE and not w.grips.at_rest[f]:
            excess = solve_jam(w, f)
            if excess < least:
                chosen, least = f, excess
    if chosen == NONE:
        w.status = JAMMED
        return
    solve_jam(w, chosen)
    apply_impulses(w)
    log_state(w, 0)
    for c in range(w.model.nv):  # the forces that led here are no measure of those to come
        w.scales.a[c] = w.scales.roundoff[c] = w.scales.propagated[c] = 0.0
    for k in range(w.model.unilateral):
        if abs(gap_rate(w, k, velocities(w, w.island.y))) > rest_speed(w, k):
            set_contact(w, k, False)  # else its rate would pass for drift
    w.record.paradox_time = min(w.record.paradox_time, model_time(w, w.window.now))
