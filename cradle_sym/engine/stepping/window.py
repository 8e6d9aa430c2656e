"""Moving through time: stepping an island to the window's end, and opening the next window."""

from math import sqrt

from cradle_sym.engine.interpolant import integral_at, local_time
from cradle_sym.engine.packing import contacts_within, integrals_start
from cradle_sym.engine.stepping.dop853 import take_step
from cradle_sym.engine.stepping.taylor import take_taylor_step
from cradle_sym.engine.thresholds import ROUNDOFF, shortest_step
from cradle_sym.engine.workspace import OPEN, Workspace
from cradle_sym.runtime.linking import kernel

STRETCH = 1.01  # a step grows by this much to reach a stop, and so leaves no sliver before it
MOST_OVERSHOOT = 1000.0  # times a coordinate's size: its rounding then nears the touching distance
LEAST_SPARE = 30.0  # times the last window: a step so long is never shortened
LEAST_REMAINDER = 1e-12  # of a step: an event at a window's very end still needs one of some length


@kernel
def limit_overshoot(w: Workspace) -> None:
    """Shorten the next step if an event cut off one that went vastly beyond the motion so far.

    Free flight has no error, so its steps would grow until their rounding hid whole bounces.
    """
    window, scales, overshoot = w.window, w.scales, 1.0
    if 0.0 < LEAST_SPARE * window.now < w.stepper.proposal:
        for c in range(w.model.nq):
            if scales.q[c] > 0.0:
                overshoot = max(overshoot, scales.q_ahead[c] / scales.q[c])
    if overshoot > 1.0:
        longest = max(window.end * sqrt(MOST_OVERSHOOT / overshoot), LEAST_SPARE * window.now)
        w.stepper.proposal = min(w.stepper.proposal, max(longest, shortest_step(w)))


@kernel
def open_window(w: Workspace) -> None:
    """Move the origin to the present, so that local times keep all their digits, and set the end.

    The origin is a compensated sum. The window is one step long, and passes no stop.
    """
    window = w.window
    limit_overshoot(w)
    shift = window.now + window.origin_error
    origin = window.origin + shift
    window.origin_error = shift - (origin - window.origin)
    window.origin = origin
    for body in range(w.model.bodies):
        window.start[body] -= window.now
    if w.search.unresolved:  # halve the steps until they resolve the gaps
        w.stepper.proposal = max(shortest_step(w), min(w.stepper.proposal, 0.5 * window.end))
    stops, duration, reached = w.model.stops, w.model.duration, origin * (1.0 + ROUNDOFF)
    while stops[window.next_stop] < duration and stops[window.next_stop] <= reached:
        window.next_stop += 1
    remaining = local_time(w, stops[window.next_stop])
    h = min(w.stepper.proposal, w.model.longest_step)
    reaches_stop = remaining <= STRETCH * h
    window.last = reaches_stop and stops[window.next_stop] == duration
    window.now, window.end = 0.0, remaining if reaches_stop else h
    window.drifted = w.search.unresolved = 0


@kernel
def list_closed(w: Workspace) -> None:
    """Write `island.closed`, and move the integrals so far from the state to `island.integrals`.

    A force is read as the slope of its impulse, whose digits a large sum would round away.
    """
    island, integrands = w.island, w.model.integrands
    low, high = contacts_within(w, island.first, island.count)
    n = 0
    for k in range(low, w.model.carriers if w.model.frictions else high):
        if w.contacts.state[k] != OPEN:
            island.closed[n] = k
            for entry in range(integrands):
                island.integrals[integrands * n + entry] = integral_at(w, k, entry, w.window.now)
                island.y[integrals_start(w, n) + entry] = 0.0
            n += 1
    island.closed_count = n


@kernel
def step_island(w: Workspace) -> None:
    """Step the island to the window's end. If it cannot get there, the window ends sooner.

    An island of all bodies opens a new window first. This is the seam of the steppers.
    """
    window = w.window
    list_closed(w)
    whole = w.island.count == w.model.bodies
    if whole:
        open_window(w)
    wanted = max(window.end - window.now, LEAST_REMAINDER * w.stepper.proposal)
    taken = take_taylor_step(w, wanted, whole)
    w.taylor.intact = taken > 0.0
    if not w.taylor.intact:
        taken = take_step(w, wanted, whole)
    if taken < wanted:
        window.end, window.last = window.now + taken, False
