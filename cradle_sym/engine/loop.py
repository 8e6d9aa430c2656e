"""The engine's main loop: step, find the next event, resolve it, and step again.

It returns to Python after a set effort, in any phase, and resumes where it was.
"""

from cradle_sym.engine.contact.cascade import begin_cascade, continue_cascade
from cradle_sym.engine.contact.compliant import complete_log, switch_compressions
from cradle_sym.engine.contact.islands import bodies_joined_to, find_touching
from cradle_sym.engine.contact.jacobians import velocities
from cradle_sym.engine.contact.persistent import settle
from cradle_sym.engine.events import queue
from cradle_sym.engine.events.forecast import confirm, forecast
from cradle_sym.engine.events.guards import SINGLE, probe
from cradle_sym.engine.interpolant import load_group
from cradle_sym.engine.output import (
    log_state,
    must_pause,
    sample_contacts,
    take_snapshot,
    write_sample,
)
from cradle_sym.engine.stepping.dop853 import carry_over
from cradle_sym.engine.stepping.window import local_time, start_run, step_group
from cradle_sym.engine.thresholds import rest_speed, touch_distance, widen
from cradle_sym.engine.workspace import (
    CASCADE,
    COMMIT,
    COMPLIANT,
    FINISHED,
    GATHER,
    NONE,
    RUNNING,
    STALLED,
    STEP,
    TOO_STIFF,
    Workspace,
)
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.runtime.linking import kernel

MOST_REPEATS = 10_000
STRETCH, MOST_STEPS = 300_000, 1e10
workspace_at = caster(Workspace)


@kernel
def measure_group(w: Workspace) -> None:
    widen(w.scales.q, w.model.nq, w.group.y, w.group.count)
    widen(w.scales.v, w.model.nv, velocities(w, w.group.y), w.group.count)


@kernel
def gather(w: Workspace) -> None:
    """Load the bodies that the present event concerns, or all of them at a window's end."""
    model, trigger = w.model, w.event.trigger
    first, count = 0, model.bodies
    if trigger != NONE and model.law != COMPLIANT:
        first, count = bodies_joined_to(w, trigger)
    w.window.unbroken &= trigger == NONE and not w.window.drifted
    if w.window.unbroken:
        carry_over(w)
    else:
        load_group(w, first, count)
    measure_group(w)
    confirm(w)
    w.phase = STEP
    if model.contacts and (trigger != NONE or w.window.drifted):
        find_touching(w)
        if model.law == COMPLIANT:
            switch_compressions(w)
        else:
            begin_cascade(w)
            w.phase = CASCADE


@kernel
def log_struck_bodies(w: Workspace) -> None:
    group, nv = w.group, w.model.nv
    v = velocities(w, group.y)
    for i in range(group.count):
        for c in range(i * nv, (i + 1) * nv):
            if v[c] != group.before[c]:
                log_state(w, group.first + i)
                break


@kernel
def have_parted(w: Workspace) -> bool:
    """Whether no contact overlaps or closes any more."""
    probe(w, 0, w.model.bodies, w.window.now, SINGLE)
    for k in range(w.model.contacts):
        overlapping = w.search.gaps[SINGLE][k] < -2.0 * touch_distance(w, k)
        if overlapping or w.search.rates[SINGLE][k] < -rest_speed(w, k):
            return False
    return True


@kernel
def is_hopeless(w: Workspace) -> bool:
    """Whether the last stretch of steps was too slow ever to end the run."""
    stepper, elapsed = w.stepper, w.window.origin + w.window.now
    steps = stepper.accepted - stepper.checked
    if steps < STRETCH * w.model.bodies or w.model.until_parted:
        return False
    gained = elapsed - stepper.checked_time
    stepper.checked, stepper.checked_time = stepper.accepted, elapsed
    return steps * w.model.duration > MOST_STEPS * gained


@kernel
def commit(w: Workspace) -> None:
    """Advance the present to the next event, or to the end of the window."""
    window, record = w.window, w.record
    s = min(queue.least_key(w.events), window.end)
    w.event.trigger = queue.least_item(w.events) if s < window.end else NONE
    while record.times[record.rows] < w.model.duration:
        sample = local_time(w, record.times[record.rows])
        if sample > s:
            break
        write_sample(w, sample)
    moved = window.origin + s > window.origin + window.now
    w.event.repeats = 0 if moved else w.event.repeats + 1
    window.now = s
    w.phase = GATHER
    if window.last and w.event.trigger == NONE:
        w.status = FINISHED
    elif w.event.repeats > MOST_REPEATS + 10 * w.model.contacts:
        w.status = STALLED
    elif is_hopeless(w):
        w.status = TOO_STIFF


@kernel
def finish(w: Workspace) -> None:
    """Write the last row at the present time, however the run has ended."""
    write_sample(w, w.window.now)
    w.group.first, w.group.count = 0, w.model.bodies
    confirm(w)
    probe(w, 0, w.model.bodies, w.window.now, SINGLE)
    for k in range(w.model.unilateral):
        w.record.min_gap = min(w.record.min_gap, w.search.gaps[SINGLE][k])
        complete_log(w, k)


def advance(address: int, most_effort: int) -> None:
    """Run the workspace at this address until it ends or has spent the effort."""
    w = workspace_at(address)
    record = w.record
    if record.rows == 0:
        start_run(w)
        write_sample(w, 0.0)
        w.event.trigger, w.window.drifted = NONE, True  # the start is an event for every contact
    w.effort = 0
    while not must_pause(w, most_effort):
        if w.phase == GATHER:
            gather(w)
        if w.phase == CASCADE and continue_cascade(w, most_effort):
            if w.event.impulses:
                log_struck_bodies(w)
                measure_group(w)
            settle(w)
            w.phase = STEP
        if w.phase == STEP and w.status == RUNNING:
            if record.impact_count and record.snapshots == 0:
                take_snapshot(w)
            step_group(w)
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
                commit(w)
    if w.status != RUNNING:
        finish(w)
