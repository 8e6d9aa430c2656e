"""At an event: which resting contacts hold, and which frictions stick.

The present modes are kept if they still obey the laws. Else the whole problem is solved, and its
modes are tried. Redundant contacts stick for as long as any forces within the cones can hold them:
if equal springs cannot, they are given a preload that lies well inside, and each takes a share
of further load that goes with the room that it has left. As the load grows, the preload is
renewed ever more often, and so closes in on the moment of breaking away.
"""

from math import isfinite, sqrt

from cradle_sym.engine.contact.delassus import ROW_TOLERANCE
from cradle_sym.engine.contact.jacobians import project
from cradle_sym.engine.friction.assembly import (
    add_contact,
    add_slips,
    assemble,
    clear,
    hold,
    is_loaded,
    length,
    limit_of,
    update_slacks,
)
from cradle_sym.engine.friction.cones import solve_cones
from cradle_sym.engine.friction.equalities import is_jamming
from cradle_sym.engine.friction.impacts import MOST_MISS
from cradle_sym.engine.packing import copy, slips_of, velocities
from cradle_sym.engine.thresholds import (
    DRIFT_MARGIN,
    MOST_PULL,
    TINY,
    breakaway_force,
    release_acceleration,
    reserve,
)
from cradle_sym.engine.workspace import (
    APART,
    BILATERAL,
    DRAGGING,
    GRIPPING,
    NONE,
    OPEN,
    RESTING,
    SLIDING,
    STICKING,
    UNILATERAL,
    Workspace,
)
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.linking import kernel

STILL = 10.0  # of the solver's tolerances: a row with less slack does not move
WIDEST_MARGIN, MARGIN_GROWTH = 0.5, 4.0  # of the widest cone; and over the margin found last
SOFTEST = 1e-4  # of the stiffest row: a softer one would cost too many digits


@kernel
def resting_contact(w: Workspace, i: int) -> int:
    """The ith touching contact if it is rigid and at rest, and else NONE."""
    rigid = w.model.law != COMPLIANT
    return w.island.touching[i] if rigid and w.settling.modes[i] == RESTING else NONE


@kernel
def moves(w: Workspace, i: int) -> bool:
    c = w.cones
    allowed = c.tolerance[i] + c.tolerance[c.last[i]] + c.noise / sqrt(c.mass[i])
    return length(w, c.slack, i) > STILL * allowed


@kernel
def solve_fixed(w: Workspace, preloaded: bool) -> None:
    """Write the forces and `settling.accelerations` for the modes chosen so far."""
    grips, a = w.grips, w.settling.accelerations
    clear(w)
    for i in range(w.island.touching_count):
        k = resting_contact(w, i)
        if k != NONE and w.settling.holds[k]:
            add_contact(w, k)
    for f in range(w.model.frictions):
        if not is_loaded(w, f):
            grips.choice[f] = APART
        elif grips.choice[f] == STICKING:
            add_slips(w, f, GRIPPING, grips.static[f])
        else:
            add_slips(w, f, DRAGGING, grips.sliding[f])
    copy(velocities(w, w.settling.free_rates), a, w.model.bodies * w.model.nv)
    hold(w, a, w.contacts.bias, preloaded)
    update_slacks(w, a, w.contacts.bias)


@kernel
def overloaded_row(w: Workspace) -> int:
    """After `solve_fixed`: the row that pulls most or is furthest outside its cone, or NONE."""
    c, worst, greatest = w.cones, NONE, MOST_PULL
    for i in range(c.count):
        k, excess = c.rows[i], 0.0
        if c.role[i] == UNILATERAL:
            excess = -c.x[i] * c.matrix[i][i] / (release_acceleration(w, k) + TINY)
        elif c.role[i] == GRIPPING and c.first[i] == i:
            limit = limit_of(w, i)
            band = breakaway_force(w, w.model.friction_of[k], limit)
            excess = -reserve(limit, length(w, c.x, i) ** 2) / (band + TINY)
        if excess > greatest:
            worst, greatest = i, excess
    return worst


@kernel
def is_consistent(w: Workspace, preloaded: bool, clearance: float) -> bool:
    """Whether the modes obey the laws. An open contact must part by `clearance` thresholds."""
    c = w.cones
    solve_fixed(w, preloaded)
    obeyed = overloaded_row(w) == NONE
    for i in range(c.count):
        k, last = c.rows[i], c.last[i]
        threshold = release_acceleration(w, k) + release_acceleration(w, c.rows[last])
        obeyed &= isfinite(c.x[i])
        if c.role[i] in (UNILATERAL, GRIPPING):
            obeyed &= abs(c.slack[i]) <= DRIFT_MARGIN * threshold
        elif c.role[i] == DRAGGING and c.first[i] == i and w.grips.at_rest[w.model.friction_of[k]]:
            along = c.slack[i] * c.direction[i] + (last > i) * c.slack[last] * c.direction[last]
            obeyed &= along >= -MOST_PULL * threshold
    for i in range(w.island.touching_count):
        k = resting_contact(w, i)
        if k != NONE and not w.settling.holds[k]:
            parting = project(w, k, w.settling.accelerations) + w.contacts.bias[k]
            obeyed &= parting > clearance * release_acceleration(w, k)
    return obeyed


@kernel
def unload(w: Workspace) -> None:
    for k in range(w.model.carriers):
        w.grips.preload[k], w.grips.stiffness[k] = 0.0, 1.0


@kernel
def solve_free(w: Workspace, margin: float) -> bool:
    """Solve with every mode open, and the cones of those chosen to stick narrowed by a margin."""
    grips, c = w.grips, w.cones
    clear(w)
    for i in range(w.island.touching_count):
        if resting_contact(w, i) != NONE:
            add_contact(w, w.island.touching[i])
    for f in range(w.model.frictions):
        if is_loaded(w, f):
            coefficient = grips.sliding[f] if grips.broken[f] else grips.static[f]
            first = c.count
            add_slips(w, f, GRIPPING if grips.at_rest[f] else DRAGGING, coefficient)
            c.margin[first] = margin * (grips.choice[f] == STICKING)
    assemble(w)
    update_slacks(w, velocities(w, w.settling.free_rates), w.contacts.bias)
    for i in range(c.count):
        c.b[i], c.tolerance[i] = c.slack[i], ROW_TOLERANCE * release_acceleration(w, c.rows[i])
    return solve_cones(c) <= MOST_MISS


@kernel
def slide(w: Workspace, i: int) -> None:
    """Let the slips from row i on start sliding against their force, or if none, as they move."""
    c, f = w.cones, w.model.friction_of[w.cones.rows[i]]
    force, slack = length(w, c.x, i), length(w, c.slack, i)
    by_force = force * c.matrix[i][i] > slack
    start, stop = slips_of(w, f)
    for k in range(start, stop):
        j = i + k - start
        w.grips.direction[k] = -c.x[j] / force if by_force else c.slack[j] / (slack + TINY)
    if force == 0.0 and slack == 0.0:  # its limit has fallen below zero: any direction serves
        w.grips.direction[start] = 1.0
    w.grips.choice[f] = SLIDING


@kernel
def read_modes(w: Workspace, idle_hold: bool) -> None:
    """Choose the modes of the solution. A contact with no force and no slack may hold or not."""
    c = w.cones
    for i in range(c.count):
        k = c.rows[i]
        if c.role[i] == UNILATERAL:
            pressed = c.x[i] > c.mass[i] * c.tolerance[i] + c.noise * sqrt(c.mass[i])
            w.settling.holds[k] = pressed or (idle_hold and not moves(w, i))
        elif c.role[i] >= GRIPPING and c.first[i] == i:
            w.grips.choice[w.model.friction_of[k]] = STICKING if c.role[i] == GRIPPING else SLIDING
            if c.role[i] == GRIPPING and moves(w, i):
                slide(w, i)


@kernel
def break_away(w: Workspace, f: int) -> bool:
    """Lower a friction to its sliding coefficient. False if that changes nothing."""
    grips = w.grips
    weaker = not grips.broken[f] and grips.sliding[f] < grips.static[f]
    grips.broken[f] = True
    return weaker


@kernel
def still_stick(w: Workspace) -> bool:
    """Whether those chosen to stick do so in the solution. Those without load do not count."""
    c, stuck = w.cones, True
    for i in range(c.count):
        if c.role[i] == GRIPPING and c.first[i] == i and moves(w, i):
            stuck &= w.grips.choice[w.model.friction_of[c.rows[i]]] != STICKING
    return stuck


@kernel
def room(w: Workspace, i: int) -> float:
    """How far the force of a held row is from its limit."""
    c = w.cones
    if c.role[i] == GRIPPING:
        return limit_of(w, i) - length(w, c.x, c.first[i])
    return c.x[i] if c.role[i] == UNILATERAL else 0.0


@kernel
def preload_inside(w: Workspace) -> None:
    """Take the modes and the preload from a solution that is as far inside the cones as may be."""
    grips, c, widest, most = w.grips, w.cones, 0.0, TINY
    for i in range(c.count):
        widest = max(widest, limit_of(w, i) if c.role[i] == GRIPPING else 0.0)
    margin = min(WIDEST_MARGIN, MARGIN_GROWTH * grips.margin) if grips.margin else WIDEST_MARGIN
    least = ROW_TOLERANCE * w.model.tolerance
    while not (solve_free(w, margin * widest) and still_stick(w)) and margin > 0.0:
        margin = 0.5 * margin if margin > least and widest > 0.0 else 0.0
    grips.margin = max(margin, least)
    read_modes(w, False)
    for i in range(c.count):
        most = max(most, room(w, i))
    for i in range(c.count):
        share = 1.0 if c.role[i] == BILATERAL else max(SOFTEST, room(w, i) / most)
        grips.preload[c.rows[i]], grips.stiffness[c.rows[i]] = c.x[i], share


@kernel
def shed_overloads(w: Workspace) -> bool:
    """Let go of one overloaded row after another. False if a limit fell, which changes all.

    These are rows at their very limit, where the solution could not show which way they go.
    """
    while True:
        solve_fixed(w, True)
        i = overloaded_row(w)
        if i == NONE:
            return True
        k = w.cones.rows[i]
        if k < w.model.contacts:
            w.settling.holds[k] = False
        elif break_away(w, w.model.friction_of[k]):
            return False
        else:
            slide(w, i)


@kernel
def share_equally(w: Workspace) -> bool:
    """Whether the modes obey the laws as equal springs, once redundant ones that pull let go."""
    c = w.cones
    while not is_consistent(w, False, -MOST_PULL):
        i = overloaded_row(w)
        if not c.redundant or i == NONE or c.role[i] != UNILATERAL:
            return False
        w.settling.holds[c.rows[i]] = False
    return True


@kernel
def choose_modes(w: Workspace) -> bool:
    """Write `settling.holds`, `grips.choice` and the accelerations. False if no force will do."""
    grips = w.grips
    for i in range(w.island.touching_count):
        k = w.island.touching[i]
        w.settling.holds[k] = w.contacts.state[k] != OPEN
    for f in range(w.model.frictions):
        grips.broken[f] = not grips.at_rest[f]
        grips.choice[f] = STICKING if grips.at_rest[f] else SLIDING
    drifted = w.event.trigger == NONE and w.stepper.accepted > 0 and w.cascade.impulses == 0
    kept = is_consistent(w, False, -MOST_PULL if drifted else MOST_PULL)  # idle contacts close
    if not kept and w.cones.redundant and is_consistent(w, True, -MOST_PULL):
        return not is_jamming(w.cones)
    unload(w)
    if kept:
        return not is_jamming(w.cones)
    while solve_free(w, 0.0):
        read_modes(w, True)
        weakened = False
        for f in range(w.model.frictions):
            if grips.choice[f] == SLIDING and is_loaded(w, f):
                weakened |= break_away(w, f)
        unload(w)
        if weakened:
            continue
        solve_fixed(w, False)
        redundant = w.cones.redundant
        if share_equally(w):
            return True
        solve_free(w, 0.0)
        read_modes(w, True)
        if redundant:
            preload_inside(w)
        if shed_overloads(w):
            return True
    return False
