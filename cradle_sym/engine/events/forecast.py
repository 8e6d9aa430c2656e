"""After a step: the next event of every row that touches the stepped bodies."""

from math import inf

from cradle_sym.engine.events import queue
from cradle_sym.engine.events.crossings import first_crossing, is_plainly_clear
from cradle_sym.engine.events.guards import (
    DRIFT,
    dead_band,
    gap_at,
    guard_at,
    guard_from,
    is_persistent,
    probe,
)
from cradle_sym.engine.events.rows import Point
from cradle_sym.engine.events.series import forecast_from_series
from cradle_sym.engine.events.triggers import find_side, measure_trigger
from cradle_sym.engine.events.watches import (
    ALARM_TIME,
    confirm_alarm,
    confirm_lowest,
    foresee_alarm,
    foresee_lowest,
)
from cradle_sym.engine.packing import contacts_within, copy, neighbourhood, slips_of
from cradle_sym.engine.thresholds import is_past_corner, rest_speed, touch_distance
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import APART, END, MIDDLE, NODES, START, STICKING, Workspace
from cradle_sym.runtime.linking import kernel

CORNER_HALVINGS = 50  # nearly all the digits of a double


@kernel
def node_time(w: Workspace, node: int) -> float:
    """The START, the MIDDLE or the END of what is left of the window."""
    return w.window.now + 0.5 * node * (w.window.end - w.window.now)


@kernel
def node_gap(w: Workspace, k: int, node: int) -> Point:
    """A contact's gap as it was probed at a node."""
    return node_time(w, node), w.search.gaps[node][k], w.search.rates[node][k]


@kernel
def time_past_corner(w: Workspace, k: int, middle: Point, end: Point) -> float:
    """Just after a persistent contact slides over a corner of its gap; infinite if it does not."""
    low, high = w.window.now, middle[0]
    if not is_past_corner(w, k, middle[2]):
        if not is_past_corner(w, k, end[2]):
            return inf
        low, high = middle[0], end[0]
    for _ in range(CORNER_HALVINGS):
        s = 0.5 * (low + high)
        low, high = (low, s) if is_past_corner(w, k, gap_at(w, k, s)[2]) else (s, high)
    return high


@kernel
def forecast_contact(w: Workspace, k: int) -> None:
    """Put a contact's next event in `w.events`. Also notes its lowest gap and its drift."""
    start, middle, end = node_gap(w, k, START), node_gap(w, k, MIDDLE), node_gap(w, k, END)
    lowest, when = start[1], inf
    if is_persistent(w, k):
        strayed = abs(end[1]) > DRIFT * touch_distance(w, k)
        w.window.drifted |= strayed or abs(end[2]) > DRIFT * rest_speed(w, k)
        when = time_past_corner(w, k, middle, end)
        if when == inf:
            lowest = min(lowest, min(middle[1], end[1]))
    else:
        foresee_lowest(w, k, start, middle)
        foresee_lowest(w, k, middle, end)
    if k >= w.model.unilateral:
        queue.put(w.events, k, when)
        return
    w.record.min_gap = min(w.record.min_gap, lowest)
    start, middle, end = guard_from(w, k, start), guard_from(w, k, middle), guard_from(w, k, end)
    if not is_plainly_clear(start, middle, end):
        when = min(when, first_crossing(w, k, start, middle, end, dead_band(w, k)))
    queue.put(w.events, k, when)


@kernel
def next_crossing(w: Workspace, k: int, since: float) -> float:
    """When the guard of a slip or a trigger first falls, from a time to the window's end."""
    start, end = guard_at(w, k, since), guard_at(w, k, w.window.end)
    middle = guard_at(w, k, 0.5 * (since + w.window.end))
    if is_plainly_clear(start, middle, end):
        return inf
    return first_crossing(w, k, start, middle, end, dead_band(w, k))


@unit
def forecast_friction(w: Workspace, f: int) -> None:
    """Put a friction's next event in `w.events`, under its first row. Also notes its drift."""
    start, stop = slips_of(w, f)
    when = inf if w.grips.mode[f] == APART else next_crossing(w, start, w.window.now)
    for k in range(start, stop * (w.grips.mode[f] == STICKING)):
        middle, end = gap_at(w, k, node_time(w, MIDDLE)), gap_at(w, k, w.window.end)
        w.window.drifted |= abs(end[2]) > DRIFT * rest_speed(w, k)
        when = min(when, time_past_corner(w, k, middle, end))
    queue.put(w.events, start, when)


@unit
def forecast_trigger(w: Workspace, n: int) -> None:
    measure_trigger(w, n, w.window.end)
    k, since = w.model.carriers + n, w.window.now if w.triggers.side[n] else find_side(w, n)
    queue.put(w.events, k, next_crossing(w, k, since) if since < w.window.end else inf)


@kernel
def confirm(w: Workspace) -> None:
    """Record what was foreseen around the island and has come to pass, and forget the rest."""
    first, count = neighbourhood(w)
    low, high = contacts_within(w, first, count)
    for k in range(low, high):
        confirm_lowest(w, k)
    for body in range(first, w.island.first + w.island.count):
        for watch in range(w.model.watches):
            confirm_alarm(w, body, watch)


@unit
def forecast_by_probing(w: Workspace) -> None:
    """After a step of DOP853, whose polynomials hold only the state."""
    first, count = neighbourhood(w)
    search, known = w.search, w.window.uninterrupted
    if known:  # this window starts where the last one ended
        copy(search.gaps[END], search.gaps[START], w.model.contacts)
        copy(search.rates[END], search.rates[START], w.model.contacts)
        copy(search.watches[END], search.watches[START], w.model.bodies * w.model.watches)
    for node in range(known, NODES):
        probe(w, first, count, node_time(w, node), node)
    low, high = contacts_within(w, first, count)
    for k in range(low, high):
        forecast_contact(w, k)
    for f in range(w.model.frictions):
        forecast_friction(w, f)
    for n in range(w.model.triggers):
        forecast_trigger(w, n)
    for watch in range(w.model.watches):
        if w.record.alarms[watch][ALARM_TIME] == inf:
            for body in range(first, w.island.first + w.island.count):
                foresee_alarm(w, body * w.model.watches + watch)


@kernel
def forecast(w: Workspace) -> None:
    """Foresee the events and the alarms on the island's new polynomials.

    Ends the window early if a search gave up, and sets `window.uninterrupted`.
    """
    window, w.search.horizon = w.window, inf
    if w.model.rows or w.model.watches:
        if w.taylor.intact:
            forecast_from_series(w)
        else:
            forecast_by_probing(w)
    w.triggers.was_reset = False
    whole = w.island.count == w.model.bodies and w.search.horizon == inf
    window.uninterrupted = whole and not w.taylor.intact
    if w.search.horizon < window.end:
        window.end, window.last = w.search.horizon, False
