"""Moving through time: stepping a group to the window's end, and opening the next window."""

from math import inf

from cradle_sym.engine.contact.forces import carried_start
from cradle_sym.engine.contact.jacobians import contacts_within
from cradle_sym.engine.events import queue
from cradle_sym.engine.interpolant import body_row, carried_at
from cradle_sym.engine.stepping.dop853 import shortest_step, take_step
from cradle_sym.engine.thresholds import ROUNDING, widen
from cradle_sym.engine.workspace import CLOSED, OPEN, Workspace
from cradle_sym.runtime.linking import kernel

FIRST_STEP = 1e-6  # of the duration; steps then grow tenfold until the error stops them


@kernel
def start_run(w: Workspace) -> None:
    """Give every body a constant polynomial that holds its start."""
    model, polynomials = w.model, w.window.polynomials
    for body in range(model.bodies):
        row = body_row(w, body)
        for c in range(model.nq):
            polynomials[row + c][0] = model.start[body * model.nq + c]
        for c in range(model.nv):
            packed = model.bodies * model.nq + body * model.nv + c
            polynomials[row + model.nq + c][0] = model.start[packed]
    for k in range(model.contacts):
        w.search.lowest[k] = inf
        w.contacts.state[k] = OPEN if k < model.unilateral else CLOSED
    for signal in range(model.bodies * model.watches):
        w.search.alarm_time[signal] = inf
    queue.clear(w.events, model.contacts)
    w.stepper.proposal = FIRST_STEP * model.duration


@kernel
def local_time(w: Workspace, elapsed: float) -> float:
    return (elapsed - w.window.origin) - w.window.origin_error


@kernel
def open_window(w: Workspace) -> None:
    """Move the origin to the present, so that local times keep all their digits."""
    window = w.window
    shift = window.now + window.origin_error
    origin = window.origin + shift
    window.origin_error = shift - (origin - window.origin)
    window.origin = origin
    for body in range(w.model.bodies):
        window.start[body] -= window.now
    if w.search.crowded:
        w.stepper.proposal = max(shortest_step(w), min(w.stepper.proposal, 0.5 * window.end))
    stops, duration = w.model.stops, w.model.duration
    while stops[window.next_stop] < duration and stops[window.next_stop] <= origin * (
        1.0 + ROUNDING
    ):
        window.next_stop += 1
    remaining = local_time(w, stops[window.next_stop])
    h = min(w.stepper.proposal, w.model.longest_step)
    reaches_stop = remaining <= 1.01 * h
    window.last = reaches_stop and stops[window.next_stop] == duration
    window.now, window.end = 0.0, remaining if reaches_stop else h
    window.drifted = w.search.crowded = 0


@kernel
def list_closed(w: Workspace) -> None:
    """List the group's closed contacts, and set aside what they have carried so far."""
    group = w.group
    low, high = contacts_within(w, group.first, group.count)
    count = 0
    for k in range(low, high):
        if w.contacts.state[k] != OPEN:
            group.closed[count] = k
            for entry in range(2):
                group.before[2 * count + entry] = carried_at(w, k, entry, w.window.now)
                group.y[carried_start(w) + 2 * count + entry] = 0.0
            count += 1
    group.closed_count = count


@kernel
def step_group(w: Workspace) -> None:
    """Step the group to the window's end. If it cannot get there, the window ends sooner."""
    window = w.window
    list_closed(w)
    whole = w.group.count == w.model.bodies
    if whole:
        open_window(w)
    # An event at the very end of a window still needs a step of some length.
    wanted = max(window.end - window.now, 1e-12 * w.stepper.proposal)
    taken = take_step(w, wanted, whole)
    for c in range(w.model.nq):
        w.scales.ahead[c] = 0.0
    widen(w.scales.ahead, w.model.nq, w.stepper.new, w.group.count)
    if taken < wanted:
        window.end, window.last = window.now + taken, False
