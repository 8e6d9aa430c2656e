"""The engine's main loop: step, find the next event, resolve it, and step again.

It returns to Python after a set effort, in any phase, and resumes where it was.
"""

from math import inf

from cradle_sym.engine.contact.cascade import begin_cascade, continue_cascade
from cradle_sym.engine.contact.compliant import complete_log, settle_frictions, switch_compressions
from cradle_sym.engine.contact.islands import find_touching, island_of
from cradle_sym.engine.contact.persistent import settle
from cradle_sym.engine.effort import heed_signals
from cradle_sym.engine.events import queue
from cradle_sym.engine.events.forecast import confirm, forecast
from cradle_sym.engine.events.guards import probe
from cradle_sym.engine.interpolant import hold_state, load_island, local_time
from cradle_sym.engine.output import (
    log_state,
    must_pause,
    sample_contacts,
    take_snapshot,
    write_sample,
)
from cradle_sym.engine.packing import velocities
from cradle_sym.engine.reactions import react
from cradle_sym.engine.stepping.dop853 import carry_over
from cradle_sym.engine.stepping.stairs import weigh_velocities
from cradle_sym.engine.stepping.window import step_island
from cradle_sym.engine.thresholds import EPSILON, rest_speed, touch_distance, widen
from cradle_sym.engine.workspace import (
    CASCADE,
    CLOSED,
    COMMIT,
    FINISHED,
    GATHER,
    NONE,
    OPEN,
    RUNNING,
    SINGLE,
    STALLED,
    STEP,
    Workspace,
)
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.runtime.linking import kernel

FIRST_STEP = 1e-6  # of the duration; steps then grow tenfold until the error stops them
LONGEST_FIRST_STEP = 1.0  # s: an absurd duration must not make it leap over the whole motion
PARTED_OVERLAP = 2.0  # touching distances: more than the search lets an open contact overlap
# Events in one instant. A contact needs only a few, so this many means that they go in a circle.
MOST_REPEATS, REPEATS_PER_CONTACT = 10_000, 10
workspace_at = caster(Workspace)


@kernel
def start_run(w: Workspace) -> None:
    """Give every body a constant polynomial that holds its start, and foresee nothing yet."""
    model = w.model
    hold_state(w, model.start)
    for k in range(model.contacts):
        w.search.lowest[k] = inf
        w.contacts.state[k] = OPEN if k < model.unilateral else CLOSED
    for i in range(model.bodies * model.watches):
        w.search.alarm_time[i] = inf
    queue.clear(w.events, model.rows)
    weigh_velocities(w)
    w.stepper.proposal = min(FIRST_STEP * model.duration, LONGEST_FIRST_STEP)


@kernel
def measure_island(w: Workspace) -> None:
    """Widen `scales.q` and `scales.v` to the island's state."""
    widen(w.scales.q, w.model.nq, w.island.y, w.island.count)
    widen(w.scales.v, w.model.nv, velocities(w, w.island.y), w.island.count)


@kernel
def begin_event(w: Workspace) -> None:
    """Find the island's touching contacts, and switch them or start their cascade."""
    find_touching(w)
    if w.model.law == COMPLIANT:
        switch_compressions(w)
        if w.model.frictions:
            settle_frictions(w)
    else:
        begin_cascade(w)
        w.phase = CASCADE


@kernel
def gather(w: Workspace) -> None:
    """Load the island of the present event, or all bodies at a window's end, and set the phase."""
    model, trigger = w.model, w.event.trigger
    first, count = 0, model.bodies
    if trigger != NONE and model.law != COMPLIANT and model.rows == model.contacts:
        first, count = island_of(w, trigger)
    w.window.uninterrupted &= trigger == NONE and not w.window.drifted
    if w.window.uninterrupted:
        carry_over(w)
    else:
        load_island(w, first, count)
    measure_island(w)
    confirm(w)
    w.phase = STEP
    if trigger == NONE and not w.window.drifted:
        return
    if model.triggers:
        react(w)
        if trigger >= model.carriers and not (w.triggers.was_reset or w.window.drifted):
            return
        for n in range(model.triggers):
            w.triggers.side[n] = 0.0
    if model.carriers and w.status == RUNNING:
        begin_event(w)


@kernel
def log_struck_bodies(w: Workspace) -> None:
    """Log the state of each body whose velocity the present event has changed."""
    island, nv = w.island, w.model.nv
    v = velocities(w, island.y)
    for i in range(island.count):
        for c in range(i * nv, (i + 1) * nv):
            if v[c] != w.event.v_before[c]:
                log_state(w, island.first + i)
                break


@kernel
def have_parted(w: Workspace) -> bool:
    """Whether no contact overlaps or closes any more."""
    probe(w, 0, w.model.bodies, w.window.now, SINGLE)
    for k in range(w.model.contacts):
        overlapping = w.search.gaps[SINGLE][k] < -PARTED_OVERLAP * touch_distance(w, k)
        if overlapping or w.search.rates[SINGLE][k] < -rest_speed(w, k):
            return False
    return True


@kernel
def count_repeat(w: Workspace, count: int) -> None:
    """Add to the events of this instant."""
    w.event.repeats += count
    if w.event.repeats > MOST_REPEATS + REPEATS_PER_CONTACT * w.model.rows:
        w.status = STALLED


@kernel
def commit(w: Workspace) -> None:
    """Advance the present to the next event, or to the end of the window.

    Writes the samples on the way, `event.trigger`, and the status if the run is over.
    """
    window, record = w.window, w.record
    s = min(queue.least_key(w.events), window.end)
    w.event.trigger = queue.least_item(w.events) if s < window.end else NONE
    while record.times[record.rows] < w.model.duration:
        sample = local_time(w, record.times[record.rows])
        if sample > s:
            break
        write_sample(w, sample)
        heed_signals(w.effort)
    if window.origin + s > window.origin + window.now:
        w.event.repeats = 0
    else:
        count_repeat(w, 1)
    if w.island.closed_count or w.island.count < w.model.bodies or not w.taylor.intact:
        record.held_time += s - window.now
    window.now = s
    w.phase = GATHER
    if window.last and w.event.trigger == NONE:
        w.status = FINISHED


@kernel
def finish(w: Workspace) -> None:
    """Write the last row at the present time, however the run has ended, and close the record."""
    write_sample(w, w.window.now)
    for c in range(w.model.nv):
        speed = EPSILON * w.scales.a[c] * w.record.held_time
        w.record.least_energy += w.scales.inertia[c] * speed * speed
    w.island.first, w.island.count = 0, w.model.bodies
    confirm(w)
    probe(w, 0, w.model.bodies, w.window.now, SINGLE)
    for k in range(w.model.unilateral):
        w.record.min_gap = min(w.record.min_gap, w.search.gaps[SINGLE][k])
        complete_log(w, k)


def advance(address: int, most_effort: int) -> None:
    """Run the workspace at this address until it ends or has spent the effort."""
    w = workspace_at(address)
    record = w.record
    w.effort.spent, w.effort.allowed, w.effort.overdue = 0, most_effort, 2 * most_effort
    if record.rows == 0:
        start_run(w)
        write_sample(w, 0.0)
        w.event.trigger, w.window.drifted = NONE, True  # the start is an event for every contact
    while not must_pause(w):
        if w.phase == GATHER:
            gather(w)
        if w.phase == CASCADE and continue_cascade(w):
            if w.cascade.impulses:
                log_struck_bodies(w)
                measure_island(w)
            w.phase = STEP
            if settle(w) and w.status == RUNNING:
                w.event.trigger = NONE
                count_repeat(w, w.grips.struck)
                begin_event(w)
        if w.phase == STEP and w.status == RUNNING:
            if record.impact_count and record.snapshots == 0:  # the polynomials predate the impact
                take_snapshot(w)
            step_island(w)
            if w.stepper.accepted == 1:  # the first row was written before any contact closed
                sample_contacts(w, 0, 0.0)
            if record.snapshots == 1 and record.compressions == 0:
                take_snapshot(w)
            w.phase = COMMIT
        if w.phase == COMMIT and w.status == RUNNING:
            if w.model.until_parted and have_parted(w):
                w.status = FINISHED
            else:
                forecast(w)
                if w.status == RUNNING:
                    commit(w)
    if w.status != RUNNING:
        finish(w)
