"""Decides whether a long cascade only creeps toward the plastic solution, and skips ahead if so.

A cascade is successive over-relaxation with the factor 1 + e. Its oscillating modes, which alone
can end it, shrink by e for each impulse per contact. What outlives them is the creep, in which the
rates of all the contacts that are being struck fall in proportion.
"""

from math import inf, log

from cradle_sym.engine.contact.complementarity import shortfall
from cradle_sym.engine.contact.delassus import (
    ROW_TOLERANCE,
    add_responses,
    add_row,
    solve_carefully,
)
from cradle_sym.engine.contact.impulses import collide_together, is_jammed, rate_in_cascade
from cradle_sym.engine.contact.jacobians import project
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.thresholds import TINY
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import ENDLESS, Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Ints

FIRST_REVIEW = 100_000  # so few impulses take only milliseconds, and are always followed one by one
SHORTEST_STRETCH = 2_000  # impulses between later reviews
MOST_IMPULSES, IMPULSES_PER_PAIR = 100_000_000, 20  # some seconds, and what a long row may need
FADED = -log(1e-9)  # how far the oscillations must have died down
HALF_FADED = 3.0  # enough for an estimate, once the impulses have run out
LEAST_E = 0.5  # a lower restitution is not trusted to damp any faster
FEW = 16  # contacts. More creep so gently that the next one they reach cannot bounce away.
APPROACH = 0.9  # of the way to the next contact's impact, which must be followed as it comes
LEAST_SHORTFALL = 1e-6  # of the greatest: a contact with less is not among those confined
LEAST_PROGRESS = 1e-3  # of the creep: a smaller skip calls for a longer look


@kernel
def damping(restitution: float) -> float:
    """What one impulse per contact takes from the logarithm of an oscillation's size."""
    return -log(max(restitution, LEAST_E))


@kernel
def survey(w: Workspace) -> tuple[int, bool, float, float]:
    """Make the contacts struck since the last review, and the constraints, the members.

    Returns their count; whether just the same were struck in the stretch before; how far their
    oscillations have faded in this one; and the least damping of any contact that touches.
    """
    cascade, count, steady, faded, least = w.cascade, 0, True, 0.0, inf
    for i in range(w.island.touching_count):
        k = w.island.touching[i]
        strikes = cascade.strikes[k]
        if strikes or k >= w.model.unilateral:
            cascade.members[count] = k
            count += 1
        if k < w.model.unilateral:
            steady &= (strikes > 0) == (cascade.creeping[k] > 0)
            faded += strikes * damping(w.model.restitution[k])
            least = min(least, damping(w.model.restitution[k]))
        cascade.creeping[k], cascade.strikes[k] = strikes, 0
    return count, steady, faded / max(1, count - w.model.contacts + w.model.unilateral), least


@kernel
def solve_contacts(w: Workspace, contacts: Ints, count: int, parting: bool) -> None:
    """Solve for the impulses that stop contacts closing, or else set `parting` all that move."""
    w.lcp.count = 0
    for i in range(count):
        k = contacts[i]
        rate, tolerance = rate_in_cascade(w, k), ROW_TOLERANCE * w.cascade.still_speed[k]
        add_row(w.lcp, k, -abs(rate) if parting else rate, tolerance, k >= w.model.unilateral)
    solve_carefully(w)


@kernel
def is_slight(w: Workspace) -> bool:
    """Whether the plastic impulses in `w.lcp` take less energy than the tolerance allows."""
    lost = energy = 0.0
    for i in range(w.lcp.count):
        lost -= w.lcp.x[i] * w.lcp.b[i]
    for c in range(w.model.nv):
        energy += w.scales.inertia[c] * w.scales.v[c] * w.scales.v[c]
    return lost <= w.model.tolerance * energy


@kernel
def clear_share(w: Workspace) -> float:
    """The share of the plastic impulses in `w.lcp` that no other contact would interrupt.

    One does so as soon as it closes faster than those that creep.
    """
    cascade, change, share = w.cascade, w.settling.accelerations, 1.0
    for c in range(w.island.count * w.model.nv):
        change[c] = 0.0
    add_responses(w, change)
    for i in range(w.island.touching_count):
        k = w.island.touching[i]
        rate = rate_in_cascade(w, k)
        closing = -rate - project(w, k, change)  # at the end of the creep
        if k < w.model.unilateral and not cascade.creeping[k] and closing > cascade.still_speed[k]:
            lead = max(0.0, cascade.slowest + rate)
            share = min(share, APPROACH * lead / (lead + closing))
    return share


@kernel
def collapse_all(w: Workspace) -> None:
    """Apply the plastic solution of all the touching contacts."""
    for i in range(w.island.touching_count):
        w.cascade.members[i] = w.island.touching[i]
    collide_together(w, w.island.touching_count, 0.0)


@kernel
def is_overdamped(w: Workspace, faded: float) -> bool:
    """Whether the slowest mode of the plastic problem in `w.lcp` creeps, and does not oscillate.

    For two contacts that is so if the sine of the angle between them is below (1 - e) / 2.
    """
    lcp, squared_sine = w.lcp, 1.0
    for j in range(lcp.rank):
        squared_sine = min(squared_sine, 1.0 / (lcp.factor[j][0] * lcp.diagonal[lcp.basis[j]]))
    per_impulse = faded * lcp.count / w.cascade.stretch
    return 4.0 * squared_sine < per_impulse * per_impulse


@kernel
def find_enclosed(w: Workspace) -> int:
    """If all that were struck have no room to part, make the members all that are so confined.

    Returns their count, or else 0. No velocities can open them all, so their cascade has no end.
    """
    cascade, lcp, touching = w.cascade, w.lcp, w.island.touching
    solve_contacts(w, touching, w.island.touching_count, True)
    if not (is_jammed(w) and lcp.neglected < w.model.tolerance):
        return 0
    bar, count = 0.0, 0
    for i in range(lcp.count):
        bar = max(bar, LEAST_SHORTFALL * shortfall(lcp, i) / lcp.lengths[i])
    for i in range(lcp.count):
        if cascade.creeping[touching[i]] and shortfall(lcp, i) <= bar * lcp.lengths[i]:
            return 0
    for i in range(lcp.count):
        if lcp.bilateral[i] or shortfall(lcp, i) > bar * lcp.lengths[i]:
            cascade.members[count], cascade.creeping[touching[i]] = touching[i], 1
            count += 1
    return count


@kernel
def skip_creep(w: Workspace, count: int, steady: bool, faded: float) -> float:
    """Skip as much as is certain of the creep of the members. Returns that share of it.

    Two kinds need not fade first. Enclosed contacts lose all in the end, to even the least loss.
    And two overdamped contacts whose impacts are still growing harder can never part.
    """
    cascade, elastic = w.cascade, True
    enclosed = find_enclosed(w) if w.lcp.may_be_redundant else 0
    count = enclosed or count
    solve_contacts(w, cascade.members, count, False)
    for i in range(count):
        elastic &= w.model.restitution[cascade.members[i]] == 1.0
    if enclosed and elastic and not is_slight(w):
        w.status = ENDLESS
        return 0.0
    cascade.overdamped = is_overdamped(w, faded)
    trapped = cascade.overdamped and count == 2 and cascade.slowest >= cascade.slowest_before
    share = clear_share(w)
    certain = enclosed > 0 or (steady and (faded >= FADED or (trapped and share == 1.0)))
    if not (certain and share > 0.0):
        return 0.0
    collide_together(w, count, share - 1.0)  # such a restitution leaves 1 - share of each rate
    for i in range(count):
        cascade.strikes[cascade.members[i]] = 0
    return share


@unit
def review(w: Workspace) -> bool:
    """Skip what can be skipped, and set the next review. True if that ends the cascade."""
    cascade, touching = w.cascade, w.island.touching_count
    count, steady, faded, least_damping = survey(w)
    cascade.faded, cascade.overdamped = cascade.faded + faded, False
    all_faded = FIRST_REVIEW + touching * FADED / (least_damping + TINY)
    most = MOST_IMPULSES + IMPULSES_PER_PAIR * touching * touching
    if count == 0 or (count > FEW and cascade.impulses >= all_faded):
        collapse_all(w)
        return True
    stretch = 2.0 * cascade.stretch
    if skip_creep(w, count, steady, faded) > LEAST_PROGRESS and cascade.impulses < 2 * most:
        stretch = SHORTEST_STRETCH + cascade.stretch * FADED / max(faded, FADED)
    elif cascade.impulses >= most:
        if cascade.faded < HALF_FADED and not cascade.overdamped:
            w.status = ENDLESS
        else:
            w.record.estimate_time = min(w.record.estimate_time, model_time(w, w.window.now))
            collapse_all(w)
        return True
    for due in (all_faded if count > FEW else inf, float(most)):
        if due > cascade.impulses:
            stretch = min(stretch, due - cascade.impulses + 1.0)
    cascade.stretch, cascade.slowest_before, cascade.slowest = int(stretch), cascade.slowest, inf
    cascade.review_at = cascade.impulses + cascade.stretch
    return False
