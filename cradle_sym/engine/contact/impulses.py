"""Newton's impact law for one contact, and for several as one complementarity problem.

Impulses x take the gaps' rates from u to u + A x, for the Delassus matrix A. The law asks for at
least -e u, and for exactly that wherever x > 0. So the slack is A x + (1 + e) u.
"""

from math import inf

from cradle_sym.engine.contact.complementarity import is_contradictory
from cradle_sym.engine.contact.delassus import (
    ROW_TOLERANCE,
    add_responses,
    add_row,
    solve_rows,
)
from cradle_sym.engine.contact.jacobians import add_response, delassus_entry, project
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.output import log_impact
from cradle_sym.engine.packing import velocities
from cradle_sym.engine.requests import request_strike
from cradle_sym.engine.thresholds import FINE, ROUNDOFF, contact_tolerance
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import JAMMED, NONE, Workspace
from cradle_sym.runtime.linking import kernel

OWN = inf  # as a ceiling on restitution: every contact keeps its own
LEAST_GAIN = 1e-13  # of the energy exchanged: less is round-off


@kernel
def rate_in_cascade(w: Workspace, k: int) -> float:
    """A gap's rate after the impulses so far, without the drift of a persistent contact."""
    return project(w, k, velocities(w, w.island.y)) + w.cascade.rate_offset[k]


@kernel
def record_impulse(w: Workspace, k: int, impulse: float, before: float, after: float) -> float:
    """Record the loss and the work. Returns the loss.

    An impulse does work at the mean of the gap's rates before and after it.
    """
    loss = -0.5 * impulse * (before + after)
    w.record.lost += loss
    w.record.work -= impulse * w.contacts.wall_rate[k]
    return loss


@kernel
def count_impact(w: Workspace, k: int, impulse: float, before: float, loss: float) -> None:
    """Log an impact, and let the cascade and the scales know of it."""
    log_impact(w, k, -before, impulse, loss)
    w.cascade.impulses += 1
    w.cascade.strikes[k] += 1
    w.scales.struck[k] = max(w.scales.struck[k], abs(before))
    # Its bodies may have had no speed before this instant, and so no scale.
    w.cascade.still_speed[k] = max(w.cascade.still_speed[k], ROUNDOFF * abs(before))


@kernel
def record_impact(w: Workspace, k: int, impulse: float, before: float, after: float) -> None:
    """Record an impulse that counts as an impact."""
    count_impact(w, k, impulse, before, record_impulse(w, k, impulse, before, after))


@kernel
def collide_one(w: Workspace, k: int) -> None:
    """Strike one closing contact, as if there were no other."""
    rate, e = rate_in_cascade(w, k), w.model.restitution[k]
    impulse = -(1.0 + e) * rate / w.contacts.inverse_effective_mass[k]
    add_response(w, k, impulse, velocities(w, w.island.y))
    record_impact(w, k, impulse, rate, -e * rate)


@kernel
def is_jammed(w: Workspace) -> bool:
    """Whether the impulses in `w.lcp` fall short by more than drift and grazing can explain."""
    if w.lcp.direct:
        return False
    share = w.cascade.drift + w.lcp.count * w.lcp.neglected
    return is_contradictory(w.lcp, (1.0 / FINE + share / contact_tolerance(w)) / ROW_TOLERANCE)


@kernel
def solve_impact(w: Workspace, ceiling: float) -> bool:
    """Solve the rows of `w.lcp` for impulses, with no restitution above a ceiling.

    True if there are none, or if they would gain energy. Each adds x (1 - e) u / 2, which is
    positive for a contact that was opening, and only equal restitutions keep the sum from being so.
    """
    lcp = w.lcp
    for i in range(lcp.count):
        k = lcp.contacts[i]
        lcp.b[i] = (1.0 + min(ceiling, w.model.restitution[k])) * rate_in_cascade(w, k)
    solve_rows(w)
    gain = scale = 0.0
    for i in range(lcp.count):
        e = min(ceiling, w.model.restitution[lcp.contacts[i]])
        gain += lcp.x[i] * lcp.b[i] * (1.0 - e) / (1.0 + e)
        scale += abs(lcp.x[i] * lcp.b[i])
    return gain > LEAST_GAIN * scale or is_jammed(w)


@kernel
def collide_rows(w: Workspace, ceiling: float) -> None:
    """Strike the contacts of `w.lcp` at once: all with the least restitution, if they must."""
    lcp = w.lcp
    smallest = ceiling
    for i in range(lcp.count):
        smallest = min(smallest, w.model.restitution[lcp.contacts[i]])
    while solve_impact(w, ceiling) and ceiling > smallest:
        ceiling = smallest
        w.record.gain_time = min(w.record.gain_time, model_time(w, w.window.now))
    if is_jammed(w):
        w.status = JAMMED
        return
    add_responses(w, velocities(w, w.island.y))
    for i in range(lcp.count):
        k = lcp.contacts[i]
        if k < w.model.unilateral and lcp.x[i] * lcp.diagonal[i] > lcp.tolerance[i]:
            e = min(ceiling, w.model.restitution[k])
            before = lcp.b[i] / (1.0 + e)
            record_impact(w, k, lcp.x[i], before, -e * before)
        else:
            record_impulse(w, k, lcp.x[i], 0.0, 0.0)
        if lcp.shift[i] > lcp.tolerance[i]:  # no impulse could stop this much, so let it be
            w.cascade.rate_offset[k] += lcp.shift[i]


@kernel
def add_component(w: Workspace, seed: int, count: int) -> None:
    """Make the rows of `w.lcp` those members that the Delassus matrix connects to one of them.

    That `seed` is the first member that is in no component yet. It becomes their label.
    """
    cascade, bandwidth = w.cascade, w.model.bandwidth
    members, components = cascade.members, cascade.components
    cascade.pending[0], components[seed] = seed, seed
    waiting, last = 1, seed
    while waiting:
        waiting -= 1
        i = cascade.pending[waiting]
        for j in range(max(seed, i - bandwidth), min(count, i + bandwidth + 1)):
            if components[j] == NONE and delassus_entry(w, members[min(i, j)], members[max(i, j)]):
                cascade.pending[waiting], components[j] = j, seed
                waiting, last = waiting + 1, max(last, j)
    w.lcp.count = 0
    for i in range(seed, last + 1):
        if components[i] == seed:
            k = members[i]
            add_row(w.lcp, k, 0.0, ROW_TOLERANCE * cascade.still_speed[k], k >= w.model.unilateral)


@unit
def collide_together(w: Workspace, count: int, ceiling: float) -> None:
    """Strike the first `count` members of the cascade in one instant, component by component."""
    if w.model.gripping:
        request_strike(w, count, ceiling)
        return
    for i in range(count):
        w.cascade.components[i] = NONE
    for i in range(count):
        if w.cascade.components[i] == NONE:
            add_component(w, i, count)
            collide_rows(w, ceiling)
