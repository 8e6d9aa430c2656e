"""Newton's impact law for one contact, and for several as one complementarity problem."""

from math import inf

from cradle_sym.engine.contact.complementarity import enlist, is_contradictory, solve
from cradle_sym.engine.contact.jacobians import coupling, project, push, velocities
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.output import log_impact
from cradle_sym.engine.workspace import JAMMED, Workspace
from cradle_sym.runtime.linking import kernel

OWN = inf  # as a ceiling on restitution: every contact keeps its own
SLACK = 0.01  # of the still speed


@kernel
def rate_in_cascade(w: Workspace, k: int) -> float:
    return project(w, k, velocities(w, w.group.y)) + w.event.offset[k]


@kernel
def apply_impulse(w: Workspace, k: int, impulse: float, before: float, after: float) -> float:
    """Push, and book the loss and the work from the gap's rates. Returns the loss."""
    push(w, k, impulse, velocities(w, w.group.y))
    loss = -0.5 * impulse * (before + after)
    w.record.lost += loss
    w.record.work -= impulse * w.contacts.wall_rate[k]
    return loss


@kernel
def strike(w: Workspace, k: int, impulse: float, before: float, after: float) -> None:
    log_impact(w, k, -before, impulse, apply_impulse(w, k, impulse, before, after))
    w.event.impulses += 1
    w.effort += 5


@kernel
def collide_one(w: Workspace, k: int) -> None:
    rate, e = rate_in_cascade(w, k), w.model.restitution[k]
    strike(w, k, -(1.0 + e) * rate / w.contacts.mobility[k], rate, -e * rate)


@kernel
def solve_impact(w: Workspace, ceiling: float) -> bool:
    """Solve for the enlisted contacts, with no restitution above a ceiling.

    True if the result would gain energy, or there is none.
    """
    lcp = w.lcp
    for i in range(lcp.count):
        k = lcp.contacts[i]
        lcp.b[i] = (1.0 + min(ceiling, w.model.restitution[k])) * rate_in_cascade(w, k)
    solve(w)
    gain = scale = 0.0
    for i in range(lcp.count):
        e = min(ceiling, w.model.restitution[lcp.contacts[i]])
        gain += lcp.x[i] * lcp.b[i] * (1.0 - e) / (1.0 + e)
        scale += abs(lcp.x[i] * lcp.b[i])
    return gain > 1e-13 * scale or is_contradictory(lcp, w.model.bandwidth)


@kernel
def collide_enlisted(w: Workspace, ceiling: float) -> None:
    lcp = w.lcp
    smallest = ceiling
    for i in range(lcp.count):
        smallest = min(smallest, w.model.restitution[lcp.contacts[i]])
    while solve_impact(w, ceiling) and ceiling > smallest:
        ceiling = smallest
        w.record.gain_time = min(w.record.gain_time, model_time(w, w.window.now))
    if is_contradictory(lcp, w.model.bandwidth):
        w.status = JAMMED
        return
    for i in range(lcp.count):
        k = lcp.contacts[i]
        if k >= w.model.unilateral:
            apply_impulse(w, k, lcp.x[i], 0.0, 0.0)
        elif lcp.x[i] * w.contacts.mobility[k] > lcp.slack[i]:
            e = min(ceiling, w.model.restitution[k])
            before = lcp.b[i] / (1.0 + e)
            strike(w, k, lcp.x[i], before, -e * before)


@kernel
def enlist_connected(w: Workspace, seed: int, count: int) -> None:
    """Enlist the members that a chain of couplings joins to one of them, and mark them done."""
    event, bandwidth = w.event, w.model.bandwidth
    members, marks = event.members, event.marks
    event.pending[0], marks[seed] = seed, seed + 1
    waiting, last = 1, seed
    while waiting:
        waiting -= 1
        i = event.pending[waiting]
        for j in range(max(seed, i - bandwidth), min(count, i + bandwidth + 1)):
            if not marks[j] and coupling(w, members[min(i, j)], members[max(i, j)]) != 0.0:
                event.pending[waiting], marks[j] = j, seed + 1
                waiting, last = waiting + 1, max(last, j)
    w.lcp.count = 0
    for i in range(seed, last + 1):
        if marks[i] == seed + 1:
            k = members[i]
            enlist(w.lcp, k, 0.0, SLACK * event.stillness[k], k >= w.model.unilateral)


@kernel
def collide_together(w: Workspace, count: int, ceiling: float) -> None:
    """Collide the first `count` members of the event, which ascend, in the same instant."""
    for i in range(count):
        w.event.marks[i] = 0
    for i in range(count):
        if not w.event.marks[i]:
            enlist_connected(w, i, count)
            collide_enlisted(w, ceiling)
