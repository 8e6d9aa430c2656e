"""All the impulses of one instant, until no touching contact closes."""

from math import inf, log

from cradle_sym.engine.contact.impulses import OWN, collide_one, collide_together, rate_in_cascade
from cradle_sym.engine.contact.jacobians import gap_rate, project
from cradle_sym.engine.events import queue
from cradle_sym.engine.output import must_pause
from cradle_sym.engine.packing import contacts_within, velocities
from cradle_sym.engine.thresholds import is_past_corner, still_speed
from cradle_sym.engine.workspace import ENDLESS, OPEN, RUNNING, Workspace
from cradle_sym.laws import SEQUENTIAL
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Ints

TIE = 1e-9  # rates this nearly equal collide together, so that round-off cannot break a symmetry
LEAST_IMPULSES = 100_000  # so few take only milliseconds, and are always followed one by one
FADING = 1e-9  # how far the rattle among the bodies dies down before its limit is taken
LEAST_E, GREATEST_E = 0.5, 1.0 - 1e-4  # keep the restitution's logarithm finite, and off zero
# An elastic cascade has no limit to be taken, so it is an error after some seconds' worth of
# impulses, beyond those that a long row may need for each pair of its contacts.
MOST_ELASTIC, ELASTIC_PER_PAIR = 100_000_000, 20


@kernel
def impulse_limit(contacts: int, restitution: float) -> int:
    """After how many impulses a cascade has either ended or is collapsing.

    The cascade is successive over-relaxation with the factor 1 + e. Its oscillating modes, which
    alone can end it, shrink by e for each impulse per contact. What outlives them only creeps
    toward the plastic solution.
    """
    sweeps = log(FADING) / log(min(max(restitution, LEAST_E), GREATEST_E))
    return LEAST_IMPULSES + int(contacts * sweeps)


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
    greatest_e, least_e = 0.0, 1.0
    for i in range(island.touching_count):
        k = island.touching[i]
        cascade.still_speed[k] = still_speed(w, k)
        cascade.rate_offset[k] = w.contacts.wall_rate[k]
        rate = gap_rate(w, k, velocities(w, island.y))
        if w.contacts.state[k] != OPEN and not is_past_corner(w, k, rate):  # its rate is only drift
            cascade.rate_offset[k] = -project(w, k, velocities(w, island.y))
        if k < w.model.unilateral:
            greatest_e = max(greatest_e, w.model.restitution[k])
            least_e = min(least_e, w.model.restitution[k])
    cascade.impulses = 0
    cascade.elastic = least_e == 1.0
    cascade.limit = MOST_ELASTIC + ELASTIC_PER_PAIR * island.touching_count * island.touching_count
    if island.touching_count > 1 and not cascade.elastic:
        cascade.limit = impulse_limit(island.touching_count, greatest_e)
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
def continue_cascade(w: Workspace, most_effort: int) -> bool:
    """Apply impulses to `island.y`: fastest contact first, or all at once, as the law says.

    True once nothing closes; False if it paused for Python, or failed.
    """
    cascade, bandwidth = w.cascade, w.model.bandwidth
    while queue.least_key(cascade.closing) < inf:
        collapsing = cascade.impulses >= cascade.limit
        if collapsing and cascade.elastic:  # it loses nothing, so it has no limit
            w.status = ENDLESS
        if must_pause(w, most_effort):
            return False
        if w.model.law == SEQUENTIAL and not collapsing:
            count = pop_fastest(w)
        else:
            count = w.island.touching_count
            for i in range(count):
                cascade.members[i] = w.island.touching[i]
        if count == 1:
            collide_one(w, cascade.members[0])
        else:
            collide_together(w, count, 0.0 if collapsing else OWN)
        if collapsing:
            return w.status == RUNNING
        for i in range(count):
            requeue(w, cascade.members[i] - bandwidth, cascade.members[i] + bandwidth + 1)
    return True
