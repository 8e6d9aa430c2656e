"""All the impulses of one instant, until no touching contact closes."""

from math import inf, log

from cradle_sym.engine.contact.impulses import OWN, collide_one, collide_together, rate_in_cascade
from cradle_sym.engine.contact.jacobians import contacts_within, gap_rate, project, velocities
from cradle_sym.engine.events import queue
from cradle_sym.engine.output import must_pause
from cradle_sym.engine.thresholds import is_past_corner, still_speed
from cradle_sym.engine.workspace import ENDLESS, OPEN, RUNNING, SEQUENTIAL, Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Ints

TIE = 1e-9
LEAST_PATIENCE = 100_000
FADING = 1e-9  # how far the rattle within a group dies down before its limit is taken
MOST_ELASTIC = 100_000_000  # impulses, beyond twenty for each pair of contacts


@kernel
def patience(contacts: int, restitution: float) -> int:
    """After how many impulses a cascade has either ended or is collapsing.

    The cascade is successive over-relaxation with the factor 1 + e. Its oscillating modes, which
    alone can end it, shrink by e for each impulse per contact. What outlives them only creeps
    toward the plastic solution.
    """
    sweeps = log(FADING) / log(min(max(restitution, 0.5), 1.0 - 1e-4))
    return LEAST_PATIENCE + int(contacts * sweeps)


@kernel
def requeue(w: Workspace, start: int, stop: int) -> None:
    low, high = contacts_within(w, w.group.first, w.group.count)
    for k in range(max(start, low), min(stop, min(high, w.model.unilateral))):
        rate = rate_in_cascade(w, k)
        queue.put(w.event.closing, k - low, rate if rate < -w.event.stillness[k] else inf)


@kernel
def begin_cascade(w: Workspace) -> None:
    event, group = w.event, w.group
    low, high = contacts_within(w, group.first, group.count)
    for k in range(low, high):
        event.stillness[k] = inf
    liveliest, dullest = 0.0, 1.0
    for i in range(group.touching_count):
        k = group.touching[i]
        event.stillness[k] = still_speed(w, k)
        event.offset[k] = w.contacts.wall_rate[k]
        rate = gap_rate(w, k, velocities(w, group.y))
        if w.contacts.state[k] != OPEN and not is_past_corner(w, k, rate):  # its rate is only drift
            event.offset[k] = -project(w, k, velocities(w, group.y))
        if k < w.model.unilateral:
            liveliest = max(liveliest, w.model.restitution[k])
            dullest = min(dullest, w.model.restitution[k])
    event.impulses = 0
    event.elastic = dullest == 1.0
    event.patience = MOST_ELASTIC + 20 * group.touching_count * group.touching_count
    if group.touching_count > 1 and not event.elastic:
        event.patience = patience(group.touching_count, liveliest)
    queue.clear(event.closing, high - low)
    requeue(w, low, high)


@kernel
def sort(items: Ints, count: int) -> None:
    """Shell's sort."""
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
    closing, low = w.event.closing, w.model.contacts_before[w.group.first]
    bar = queue.least_key(closing) * (1.0 - TIE)
    count = 0
    while queue.least_key(closing) <= bar:
        item = queue.least_item(closing)
        queue.put(closing, item, inf)
        w.event.members[count] = low + item
        count += 1
    sort(w.event.members, count)
    for constraint in range(w.model.unilateral, w.model.contacts):
        w.event.members[count] = constraint
        count += 1
    return count


@kernel
def continue_cascade(w: Workspace, most_effort: int) -> bool:
    """True once nothing closes; False if it paused for Python, or failed."""
    event, bandwidth = w.event, w.model.bandwidth
    while queue.least_key(event.closing) < inf:
        collapsing = event.impulses >= event.patience
        if collapsing and event.elastic:  # it loses nothing, so it has no limit
            w.status = ENDLESS
        if must_pause(w, most_effort):
            return False
        if w.model.law == SEQUENTIAL and not collapsing:
            count = pop_fastest(w)
        else:
            count = w.group.touching_count
            for i in range(count):
                event.members[i] = w.group.touching[i]
        if count == 1:
            collide_one(w, event.members[0])
        else:
            collide_together(w, count, 0.0 if collapsing else OWN)
        if collapsing:
            return w.status == RUNNING
        for i in range(count):
            requeue(w, event.members[i] - bandwidth, event.members[i] + bandwidth + 1)
    return True
