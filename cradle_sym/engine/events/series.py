"""After a Taylor step: the events and the alarms, from the series of the gaps and the watches."""

from math import inf

from cradle_sym.engine.events import queue
from cradle_sym.engine.events.bernstein import first_fall, solve_between
from cradle_sym.engine.events.guards import CLEARANCE, DRIFT, LOOK_BACK, gap_at
from cradle_sym.engine.events.triggers import find_side, measure_trigger
from cradle_sym.engine.events.watches import ALARM_TIME, foresee_lowest
from cradle_sym.engine.packing import contacts_within, neighbourhood
from cradle_sym.engine.polynomials import (
    LAST,
    derivative_at,
    early_size,
    floor_of,
    higher_terms,
    last_terms,
    polynomial_at,
    reach_of,
)
from cradle_sym.engine.thresholds import contact_tolerance, rest_speed, touch_distance
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import LEDGERS, OPEN, Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

ERROR_IN_BANDS = 10.0  # for the last terms of a guard, which far exceed those left out
ERROR_OF_CLEARANCE = 1e-6  # a guard that stays clear of zero need be known no better
LEAST_TRUST = 1e-3  # of a step, for a guard that starts so flat that it has no size
SHORTER, MOST_SHORTENINGS = 0.9, 100  # beyond what the error asks, since its allowance shrinks too
STRAIGHT = 1e-4  # of the dead band: a guard that bends less than this across it is straight there
FAR, NEARER = 1e6, 1 / 16  # in dead bands, and of the guard's start
MOST_GROWTH = 1000.0  # of an event's `when` within a step
QUARTERS = 4


@kernel
def series_of(w: Workspace, body: int, row: int) -> Floats:
    return w.taylor.rows[(body - w.taylor.first) * w.model.series_rows + row]


@kernel
def guard_series(w: Workspace, k: int) -> Floats:
    """That of a gap or an event."""
    model, body = w.model, w.model.first_body[k]
    before = model.nq + model.nv + LEDGERS + model.watches
    return series_of(w, body, before + k - model.contacts_before[body])


@kernel
def trusted_reach(w: Workspace, c: Floats, end: float, band: float) -> float:
    """How far up to `end` the series of a guard is accurate enough."""
    for _ in range(MOST_SHORTENINGS):
        allowed = ERROR_IN_BANDS * band + ERROR_OF_CLEARANCE * max(0.0, floor_of(c, end))
        allowed += contact_tolerance(w) * early_size(c, end)
        if not last_terms(c) * end ** (LAST - 1) > allowed:
            break
        if allowed == 0.0:
            return LEAST_TRUST * end
        end = SHORTER * reach_of(last_terms(c) / allowed)
    return end


@kernel
def end_window_at(w: Workspace, x: float, end: float) -> None:
    if x < end:
        w.search.horizon = min(w.search.horizon, w.window.now + w.taylor.span * x)


@kernel
def is_plainly_clear(c: Floats, end: float) -> bool:
    """The usual case, which needs no threshold. `end` is at most 1."""
    return ERROR_OF_CLEARANCE * floor_of(c, end) > last_terms(c) * end


@kernel
def time_of_fall(
    w: Workspace, c: Floats, sign: float, since: float, end: float, band: float
) -> float:
    """The zero where a guard came from clearly above it, and else the foot of the dead band.

    Writes `search.horizon` if its series does not hold to the end. Nor is a graze judged from afar,
    where a series has lost digits and that of a distance has another scale.
    """
    now, span, reach = w.window.now, w.taylor.span, trusted_reach(w, c, end, band)
    far = since == 0.0 and sign * c[0] > FAR * band
    x, depth = inf, -band if far else band
    if since < reach and (sign < 0.0 or floor_of(c, reach) < -depth):
        x = first_fall(w, c, sign, since, reach, depth)
    if x == inf:
        end_window_at(w, max(since, reach), end)
        return inf
    back = -band / (sign * derivative_at(c, x))
    if far:
        if 0.0 <= back < x / FAR and higher_terms(c, x) * (back / x) ** 2 <= STRAIGHT * band:
            return now + span * (x + back)
        x = first_fall(w, c, sign, 0.0, x, -NEARER * sign * c[0])
        if now + span * x > now:
            end_window_at(w, x, inf)
            return inf
        return now
    earlier = max(since, x - LOOK_BACK * back)
    if earlier < x and sign * polynomial_at(c, earlier) > CLEARANCE * band:
        sides = (earlier, x) if sign > 0.0 else (x, earlier)
        x = solve_between(c, 0.0, sides[0], sides[1], 0.5 * (earlier + x))
    return now + span * x


@kernel
def foresee_minima(w: Workspace, k: int, end: float) -> None:
    """A gap's series is not the gap itself, but turns about where that does."""
    c, now, piece = guard_series(w, k), w.window.now, w.taylor.span * end / QUARTERS
    after = c[1]
    for i in range(QUARTERS):
        before, after = after, derivative_at(c, (i + 1) * end / QUARTERS)
        if before < 0.0 <= after:
            left = gap_at(w, k, now + i * piece)
            foresee_lowest(w, k, left, gap_at(w, k, now + (i + 1) * piece))


@kernel
def forecast_contact(w: Workspace, k: int, end: float) -> None:
    """A closed one carries no force in such a step, and so can only drift."""
    c, when = guard_series(w, k), inf
    w.record.min_gap = min(w.record.min_gap, c[0])
    if w.contacts.state[k] != OPEN:
        strayed = abs(polynomial_at(c, end)) > DRIFT * touch_distance(w, k)
        moving = abs(derivative_at(c, end)) > DRIFT * rest_speed(w, k) * w.taylor.span
        w.window.drifted |= strayed or moving
    elif not is_plainly_clear(c, end):
        when = time_of_fall(w, c, 1.0, 0.0, end, touch_distance(w, k))
    if w.record.impact_count + w.record.contact_count == 0:  # else the least gap is zero
        foresee_minima(w, k, min(end, (w.search.horizon - w.window.now) / w.taylor.span))
    queue.put(w.events, k, when)


@unit
def forecast_trigger(w: Workspace, n: int, end: float) -> None:
    """The dead band follows the greatest size ahead, so it looks only as far as that is modest."""
    k, now, span = w.model.carriers + n, w.window.now, w.taylor.span
    c, when = guard_series(w, k), inf
    extent = max(w.triggers.extent[n], abs(c[0]))
    reach = trusted_reach(w, c, end, contact_tolerance(w) * extent)
    while 0.0 < MOST_GROWTH * extent < higher_terms(c, reach):
        reach *= 0.5
    end_window_at(w, reach, end)
    measure_trigger(w, n, now + span * reach)
    since = 0.0 if w.triggers.side[n] else (find_side(w, n) - now) / span
    if since < reach:
        when = time_of_fall(w, c, w.triggers.side[n], since, reach, w.triggers.band[n])
    else:
        w.triggers.side[n] = 0.0  # it was found beyond the window's new end
    queue.put(w.events, k, when)


@kernel
def foresee_alarms(w: Workspace, body: int, end: float) -> None:
    """Up to the body's next impact, after which they are foreseen again."""
    model, now, span = w.model, w.window.now, w.taylor.span
    for k in range(model.contacts_before[body], model.contacts_before[body + 1]):
        end = min(end, (queue.key_of(w.events, k) - now) / span)
    for watch in range(model.watches):
        c = series_of(w, body, model.nq + model.nv + LEDGERS + watch)
        if not is_plainly_clear(c, end) and w.record.alarms[watch][ALARM_TIME] == inf:
            reach = trusted_reach(w, c, end, 0.0)
            end_window_at(w, reach, end)
            x = first_fall(w, c, 1.0, 0.0, reach, 0.0)
            w.search.alarm_time[body * model.watches + watch] = now + span * x


@kernel
def forecast_from_series(w: Workspace) -> None:
    first, count = neighbourhood(w)
    low, high = contacts_within(w, first, count)
    end = (w.window.end - w.window.now) / w.taylor.span
    for k in range(low, high):
        forecast_contact(w, k, end)
    for n in range(w.model.triggers):
        forecast_trigger(w, n, end)
    for body in range(first, w.island.first + w.island.count):
        foresee_alarms(w, body, end)
