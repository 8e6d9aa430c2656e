"""The start of an event: which bodies it involves, and which of their contacts touch."""

from cradle_sym.engine.contact.jacobians import factorise_masses, gap_rate, update_row
from cradle_sym.engine.events.guards import gap_at
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.packing import contacts_within, copy, velocities
from cradle_sym.engine.thresholds import cascade_distance, is_violated, rest_speed, touch_distance
from cradle_sym.engine.workspace import CONSTRAINT_VIOLATED, OPEN, Workspace
from cradle_sym.runtime.linking import kernel


@kernel
def any_joins(w: Workspace, start: int, stop: int) -> bool:
    """Whether a contact that starts on one of these bodies is closed or touching."""
    before = w.model.contacts_before
    for k in range(before[max(0, start)], before[stop]):
        if w.contacts.state[k] != OPEN:
            return True
        _, gap, rate = gap_at(w, k, w.window.now)
        if gap <= cascade_distance(w, k, rate):
            return True
    return False


@kernel
def island_of(w: Workspace, k: int) -> tuple[int, int]:
    """The first and the count of the bodies that an event at this contact can disturb at once."""
    reach = w.model.reach
    first = w.model.first_body[k]
    stop = first + reach
    while any_joins(w, first - reach + 1, first):
        first -= 1
    while any_joins(w, stop - reach + 1, stop):
        stop += 1
    return first, stop - first


@kernel
def is_grazing(w: Workspace, k: int) -> bool:
    """Whether a touching contact is only passing: its gap curves away before it could overlap.

    Other contacts on its body could else wedge it, as where a disc just fits between two others.
    """
    contacts = w.contacts
    if not w.lcp.may_be_redundant or contacts.state[k] != OPEN or k == w.event.trigger:
        return False
    update_row(w, model_time(w, w.window.now), w.island.y, k)  # its bias follows the velocities
    rate = max(abs(gap_rate(w, k, velocities(w, w.island.y))), rest_speed(w, k))
    return rate * rate < contacts.bias[k] * max(0.0, 2.0 * contacts.gap[k] + touch_distance(w, k))


@kernel
def find_touching(w: Workspace) -> None:
    """Evaluate all the island's contacts, and list in `island.touching` those of the event.

    Also keeps `event.v_before`, widens `scales.wall`, and stops at a violated constraint.
    """
    island, contacts = w.island, w.contacts
    low, high = contacts_within(w, island.first, island.count)
    t = model_time(w, w.window.now)
    factorise_masses(w, t, island.y)
    count = 0
    for k in range(low, high):
        update_row(w, t, island.y, k)
        w.scales.wall[k] = max(w.scales.wall[k], abs(contacts.wall_rate[k]))
        near = contacts.gap[k] <= cascade_distance(w, k, gap_rate(w, k, velocities(w, island.y)))
        if near or contacts.state[k] != OPEN or k == w.event.trigger:
            island.touching[count] = k
            count += 1
        if k >= w.model.unilateral and is_violated(w, k):
            w.status = CONSTRAINT_VIOLATED
    island.touching_count = count
    copy(velocities(w, island.y), w.event.v_before, island.count * w.model.nv)
