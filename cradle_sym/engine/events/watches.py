"""What a run reports without acting on it: the smallest gap, and the model's watches."""

from math import inf, sqrt

from cradle_sym.engine.events.guards import gap_at, probe
from cradle_sym.engine.events.rows import Point
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.workspace import END, MIDDLE, SINGLE, START, Workspace
from cradle_sym.runtime.linking import kernel

ALARM_TIME, ALARM_BODY = range(2)  # the columns of `record.alarms`
GOLDEN = (sqrt(5.0) - 1.0) / 2.0
# Near a minimum the error of the value is the square of that of the time, so few steps do.
SECANT_STEPS, GOLDEN_STEPS = 4, 24
ALARM_HALVINGS = 40  # to 1e-12 of the window, well beyond the digits that a warning shows


@kernel
def foresee_lowest(w: Workspace, k: int, left: Point, right: Point) -> None:
    """Note in `search.lowest` the gap's minimum between two points, if it may be the least yet."""
    if not left[2] < 0.0 <= right[2]:
        return
    if left[1] + (right[0] - left[0]) * left[2] >= w.record.min_gap:
        return
    point = left
    for _ in range(SECANT_STEPS):
        s = left[0] + (right[0] - left[0]) * left[2] / (left[2] - right[2])
        point = gap_at(w, k, s)
        left, right = (point, right) if point[2] < 0.0 else (left, point)
    if point[1] < w.search.lowest[k]:
        w.search.lowest_time[k], w.search.lowest[k] = point[0], point[1]


@kernel
def confirm_lowest(w: Workspace, k: int) -> None:
    """Move a foreseen minimum to `record.min_gap` if its time has come, and else forget it."""
    if w.search.lowest_time[k] <= w.window.now:
        w.record.min_gap = min(w.record.min_gap, w.search.lowest[k])
    w.search.lowest[k] = w.search.lowest_time[k] = inf


@kernel
def watch_at(w: Workspace, index: int, s: float) -> float:
    """A watch at a local time. The index counts through all watches, body by body."""
    body = index // w.model.watches
    probe(w, body, min(w.model.reach, w.model.bodies - body), s, SINGLE)
    return w.search.watches[SINGLE][index]


@kernel
def find_negative(w: Workspace, index: int, low: float, high: float) -> float:
    """A time at which a watch is below zero, by golden-section search for its minimum."""
    inner = low + GOLDEN * (high - low)
    value = watch_at(w, index, inner)
    for _ in range(GOLDEN_STEPS):
        if value < 0.0:
            return inner
        other = low + high - inner
        other_value = watch_at(w, index, other)
        if other_value < value:
            inner, other, value = other, inner, other_value
        low, high = (other, high) if other < inner else (low, other)
    return inf


@kernel
def foresee_alarm(w: Workspace, index: int) -> None:
    """Note in `search.alarm_time` when a watch first goes below zero in the rest of the window.

    It looks between the nodes only if they curve upward enough to hide a dip.
    """
    values, low, high = w.search.watches, w.window.now, w.window.end
    start, middle, end = values[START][index], values[MIDDLE][index], values[END][index]
    if not min(start, min(middle, end)) < max(0.0, 0.5 * (start - 2.0 * middle + end)):
        return  # it stays clear, and `confirm_alarm` has left no time behind
    if start < 0.0:
        high = low
    elif middle < 0.0:
        high = 0.5 * (low + high)
    elif not end < 0.0:
        high = find_negative(w, index, low, high)
    if high < inf:
        for _ in range(ALARM_HALVINGS):
            s = 0.5 * (low + high)
            low, high = (low, s) if watch_at(w, index, s) < 0.0 else (s, high)
    w.search.alarm_time[index] = high


@kernel
def confirm_alarm(w: Workspace, body: int, watch: int) -> None:
    """Move a foreseen alarm to `record.alarms` if its time has come, and else forget it."""
    index = body * w.model.watches + watch
    s, alarm = w.search.alarm_time[index], w.record.alarms[watch]
    if s <= w.window.now and model_time(w, s) < alarm[ALARM_TIME]:
        alarm[ALARM_TIME], alarm[ALARM_BODY] = model_time(w, s), body
    w.search.alarm_time[index] = inf
