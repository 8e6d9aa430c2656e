"""The start and the end of a compliant contact. One compression is one impact."""

from cradle_sym.engine.contact.forces import push_apart
from cradle_sym.engine.contact.jacobians import gap_rate
from cradle_sym.engine.dynamics import free_rates, measure_accelerations
from cradle_sym.engine.interpolant import integral_at, model_time
from cradle_sym.engine.output import IMPACT_IMPULSE, IMPACT_LOSS, log_impact, log_state, set_contact
from cradle_sym.engine.packing import velocities
from cradle_sym.engine.requests import request
from cradle_sym.engine.thresholds import still_speed, touch_distance
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import ENFORCE_MODES, IMPULSE, LOSS, OPEN, SUPPORT, Workspace
from cradle_sym.runtime.linking import kernel


@kernel
def complete_log(w: Workspace, k: int) -> None:
    """Put the impulse and the loss of a compression, so far, in its row of the log."""
    record = w.record
    if 0 < record.impact_row[k] <= record.log_limit:
        row = record.impacts[record.impact_row[k] - 1]
        row[IMPACT_IMPULSE] = integral_at(w, k, IMPULSE, w.window.now)
        row[IMPACT_LOSS] = integral_at(w, k, LOSS, w.window.now)


@kernel
def begin_impact(w: Workspace, k: int, speed: float) -> None:
    """Log a compression whose impulse and loss are yet to come."""
    log_impact(w, k, speed, 0.0, 0.0)
    w.record.impact_row[k] = w.record.impact_count
    w.record.compressions += 1


@kernel
def release(w: Workspace, k: int) -> None:
    """End a compression: complete its row of the log, and record its loss."""
    complete_log(w, k)
    w.record.lost += integral_at(w, k, LOSS, w.window.now)
    w.record.compressions -= w.record.impact_row[k] > 0
    w.record.impact_row[k] = 0


@unit
def switch_compressions(w: Workspace) -> None:
    """Close the touching contacts that press, open those that have parted, and log both."""
    island, contacts = w.island, w.contacts
    for i in range(island.touching_count):
        k = island.touching[i]
        gap, touch = contacts.gap[k], touch_distance(w, k)
        rate, raised = gap_rate(w, k, velocities(w, island.y)), k == w.event.trigger
        was_open = contacts.state[k] == OPEN
        if was_open and (raised or (gap <= touch and rate < -still_speed(w, k))):
            begin_impact(w, k, -rate)
        elif not was_open and (raised or (gap > touch and rate > 0.0)):
            release(w, k)
        elif not (was_open and gap < -touch):  # else it leans from the start: that is no impact
            continue
        set_contact(w, k, was_open)
        for body in range(w.model.reach):
            log_state(w, w.model.first_body[k] + body)


@unit
def settle_frictions(w: Workspace) -> None:
    """Choose their modes, under the forces of the compressed contacts."""
    rates = w.settling.free_rates
    free_rates(w, model_time(w, w.window.now), w.island.y, rates)
    measure_accelerations(w, rates)
    for k in range(w.model.contacts):
        if w.contacts.state[k] != OPEN:
            push_apart(w, k, w.island.y, rates)
    request(w, SUPPORT)
    request(w, ENFORCE_MODES)
