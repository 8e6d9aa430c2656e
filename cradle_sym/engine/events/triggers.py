"""The guards of a model's own events: each `when`, signed so that it is positive until it crosses.

Whatever disturbs the state makes the search forget which side of zero each is on. It learns that
again where `when` is next clear of zero, so no event fires twice, and a jump is no crossing.
"""

from math import inf

from cradle_sym.engine.events.rows import Point, velocity_row_at
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.thresholds import CASCADE_AT_SPEED, ROUNDOFF, contact_tolerance
from cradle_sym.engine.workspace import ACCUMULATED, Workspace
from cradle_sym.runtime.linking import kernel

CLEAR = CASCADE_AT_SPEED  # dead bands: nearer to zero, `when` is as good as on it
LOOKS = 32  # ahead, each twice as far as the one before and the last at the window's end


@kernel
def trigger_guard_at(w: Workspace, n: int, s: float) -> Point:
    value, _, _, rate = velocity_row_at(w, w.model.carriers + n, s)
    return s, w.triggers.side[n] * value, w.triggers.side[n] * rate


@kernel
def measure_trigger(w: Workspace, n: int, end: float) -> None:
    """Write the dead band of an event from now up to a time."""
    triggers, k, now = w.triggers, w.model.carriers + n, w.window.now
    value, size, _, rate = velocity_row_at(w, k, now)
    triggers.extent[n] = max(triggers.extent[n], abs(value))
    size = max(size, velocity_row_at(w, k, end)[1]) + abs(rate * model_time(w, now))
    triggers.band[n] = contact_tolerance(w) * triggers.extent[n] + ROUNDOFF * size


@kernel
def counts(w: Workspace, n: int, side: float) -> bool:
    """Whether the event is asked for on crossing from this side."""
    return w.model.direction[n] * side <= 0.0


@kernel
def find_side(w: Workspace, n: int) -> float:
    """Write an event's side. Returns the time from which that holds, or infinity.

    After a reset, a return to zero that is too slight to follow ends the run: more would follow.
    """
    triggers, k, now = w.triggers, w.model.carriers + n, w.window.now
    span, band = w.window.end - now, triggers.band[n]
    value, _, _, rate = velocity_row_at(w, k, now)
    s = now
    for look in range(LOOKS):
        if abs(value) > CLEAR * band:
            break
        s = now + span * 0.5 ** (LOOKS - 1 - look)
        value = velocity_row_at(w, k, s)[0]
    if not abs(value) > CLEAR * band:
        return inf
    side = triggers.side[n] = 1.0 if value > 0.0 else -1.0
    rebounds = triggers.was_reset and s > now and side * rate * span < -band
    if rebounds and w.model.resets[n] and counts(w, n, -side):
        w.status, w.event.culprit = ACCUMULATED, n
    return s


@kernel
def is_due(w: Workspace, n: int) -> bool:
    """Whether an event crosses now: it raised this instant, or could else be lost to it."""
    model, raised = w.model, w.event.trigger - w.model.carriers
    if raised == n:
        return True
    if raised >= 0 and not (model.resets[raised] or model.halts[raised] or w.window.drifted):
        return False
    _, value, rate = trigger_guard_at(w, n, w.window.now)
    return value <= CLEAR * w.triggers.band[n] and rate < 0.0
