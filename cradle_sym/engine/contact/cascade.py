"""All the impulses of one instant, until no touching contact closes."""

from math import inf

from cradle_sym.engine.contact.collapse import FIRST_REVIEW, review
from cradle_sym.engine.contact.impulses import OWN, collide_one, collide_together, rate_in_cascade
from cradle_sym.engine.contact.islands import is_grazing
from cradle_sym.engine.contact.jacobians import gap_rate, project
from cradle_sym.engine.events import queue
from cradle_sym.engine.output import must_pause
from cradle_sym.engine.packing import contacts_within, velocities
from cradle_sym.engine.thresholds import (
    DRIFT_MARGIN,
    ROUNDOFF,
    TINY,
    is_past_corner,
    rest_speed,
    speed_scale,
    still_speed,
)
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import OPEN, RUNNING, Workspace
from cradle_sym.laws import SEQUENTIAL
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Ints

TIE = 1e-9  # rates this nearly equal collide together, so that round-off cannot break a symmetry
SHARED_DRIFT = 2.0  # times the drift of the persistent contacts
IMPULSE_EFFORT = 5


@kernel
def requeue(w: Workspace, start: int, stop: int) -> None:
    """Update `cascade.closing` for those of a range of contacts that are in the island."""
    low, high = contacts_within(w, w.island.first, w.island.count)
    for k in range(max(start, low), min(stop, min(high, w.model.unilateral))):
        rate = rate_in_cascade(w, k)
        queue.put(w.cascade.closing, k - low, rate if rate < -w.cascade.still_speed[k] else inf)


@kernel
def begin_cascade(w: Workspace) -> None:
    """Set up `w.cascade` for the island's touching contacts."""
    cascade, island = w.cascade, w.island
    low, high = contacts_within(w, island.first, island.count)
    for k in range(low, high):
        cascade.still_speed[k] = inf
    cascade.impulses, cascade.review_at, cascade.stretch = 0, FIRST_REVIEW, FIRST_REVIEW
    cascade.drift, cascade.faded, cascade.slowest = 0.0, 0.0, inf
    for i in range(island.touching_count):
        k = island.touching[i]
        cascade.still_speed[k] = still_speed(w, k)
        cascade.strikes[k] = cascade.creeping[k] = 0
        cascade.rate_offset[k] = w.contacts.wall_rate[k]
        rate = gap_rate(w, k, velocities(w, island.y))
        if w.contacts.state[k] != OPEN and not is_past_corner(w, k, rate):  # its rate is only drift
            cascade.rate_offset[k] = -project(w, k, velocities(w, island.y))
            cascade.drift += abs(rate) / (speed_scale(w, k) + TINY)
    for i in range(island.touching_count * (w.model.frictions > 0)):
        k = island.touching[i]  # one without load may be open, and drift with those that hold
        shared = SHARED_DRIFT * cascade.drift * speed_scale(w, k)
        # A contact that has never moved has only round-off for a scale, so `drift` can be near 1.
        if abs(rate_in_cascade(w, k)) < min(shared, DRIFT_MARGIN * rest_speed(w, k)):
            cascade.rate_offset[k] = -project(w, k, velocities(w, island.y))
    queue.clear(cascade.closing, high - low)
    requeue(w, low, high)


@kernel
def sort(items: Ints, count: int) -> None:
    """Shell's sort, in place: it needs neither memory nor recursion."""
    stride = count
    while stride > 1:
        stride = stride // 3 + 1 if stride > 2 else 1
        for i in range(stride, count):
            item, j = items[i], i
            while j >= stride and items[j - stride] > item:
                items[j], j = items[j - stride], j - stride
            items[j] = item


@kernel
def pop_fastest(w: Workspace) -> int:
    """Make the fastest-closing contact, its ties and the constraints the members. Counts them."""
    closing, low = w.cascade.closing, w.model.contacts_before[w.island.first]
    bar = queue.least_key(closing) * (1.0 - TIE)
    count = 0
    while queue.least_key(closing) <= bar:
        item = queue.least_item(closing)
        queue.put(closing, item, inf)
        w.cascade.members[count] = low + item
        count += 1
    sort(w.cascade.members, count)
    for constraint in range(w.model.unilateral, w.model.contacts):
        w.cascade.members[count] = constraint
        count += 1
    return count


@kernel
def drop_grazing(w: Workspace, count: int) -> int:
    """Take those that only graze out of the members. Counts the rest."""
    members, kept = w.cascade.members, 0
    for i in range(count):
        members[kept] = members[i]
        kept += not is_grazing(w, members[i])
    return kept


@kernel
def allow_for_roundoff(w: Workspace, k: int) -> None:
    """No impulse can stop a rate that is lost in the last digits of speeds gained just now."""
    v, nv, size = velocities(w, w.island.y), w.model.nv, 0.0
    start = (w.model.first_body[k] - w.island.first) * nv
    for c in range(w.lcp.width):
        size += abs(w.contacts.jacobian[k][c] * v[start + c])
    w.cascade.still_speed[k] = max(w.cascade.still_speed[k], ROUNDOFF * size)


@unit
def continue_cascade(w: Workspace) -> bool:
    """Apply impulses to `island.y`: fastest contact first, or all at once, as the law says.

    True once nothing closes; False if it paused for Python, or failed.
    """
    cascade, bandwidth = w.cascade, w.model.bandwidth
    low, high = contacts_within(w, w.island.first, w.island.count)
    while queue.least_key(cascade.closing) < inf:
        if must_pause(w):
            return False
        before, fastest = cascade.impulses, queue.least_item(cascade.closing)
        if before >= cascade.review_at:
            if review(w):
                break
            requeue(w, low, high)
            continue
        if w.lcp.may_be_redundant and is_grazing(w, low + fastest):
            queue.put(cascade.closing, fastest, inf)
            continue
        cascade.slowest = min(cascade.slowest, -queue.least_key(cascade.closing))
        if w.model.law == SEQUENTIAL:
            count = pop_fastest(w)
        else:
            count = w.island.touching_count
            for i in range(count):
                cascade.members[i] = w.island.touching[i]
        if count > 1:
            count = drop_grazing(w, count)
        if count == 1 and not w.model.gripping:
            collide_one(w, cascade.members[0])
        else:
            collide_together(w, count, OWN)
        cascade.impulses = max(cascade.impulses, before + 1)  # even if all were too slight to log
        for i in range(count * w.lcp.may_be_redundant):
            allow_for_roundoff(w, cascade.members[i])
        updated = 0
        for i in range(count):
            start = max(updated, cascade.members[i] - bandwidth)
            updated = cascade.members[i] + bandwidth + 1
            requeue(w, start, updated)
        w.effort.spent += count * IMPULSE_EFFORT + (bandwidth * w.lcp.width >> 1)
    return w.status == RUNNING
