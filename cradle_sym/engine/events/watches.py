"""What a run reports without acting on it: the smallest gap, and the model's watches."""

from math import inf, sqrt

from cradle_sym.engine.events.guards import SINGLE, Point, gap_at, probe
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.linking import kernel

GOLDEN = (sqrt(5.0) - 1.0) / 2.0


@kernel
def foresee_lowest(w: Workspace, k: int, left: Point, right: Point) -> None:
    """Note the gap's minimum between two points, if it could be the lowest so far."""
    if not left[2] < 0.0 <= right[2]:
        return
    if left[1] + (right[0] - left[0]) * left[2] >= w.record.min_gap:
        return
    point = left
    for _ in range(4):
        s = left[0] + (right[0] - left[0]) * left[2] / (left[2] - right[2])
        point = gap_at(w, k, s)
        left, right = (point, right) if point[2] < 0.0 else (left, point)
    if point[1] < w.search.lowest[k]:
        w.search.lowest_time[k], w.search.lowest[k] = point[0], point[1]


@kernel
def confirm_lowest(w: Workspace, k: int) -> None:
    if w.search.lowest_time[k] <= w.window.now:
        w.record.min_gap = min(w.record.min_gap, w.search.lowest[k])
    w.search.lowest[k] = w.search.lowest_time[k] = inf


@kernel
def watch_at(w: Workspace, signal: int, s: float) -> float:
    body = signal // w.model.watches
    probe(w, body, min(w.model.reach, w.model.bodies - body), s, SINGLE)
    return w.search.signals[SINGLE][signal]


@kernel
def find_negative(w: Workspace, signal: int, low: float, high: float) -> float:
    """A time at which a watch is below zero, by golden-section search for its minimum."""
    inner = low + GOLDEN * (high - low)
    value = watch_at(w, signal, inner)
    for _ in range(24):
        if value < 0.0:
            return inner
        other = low + high - inner
        other_value = watch_at(w, signal, other)
        if other_value < value:
            inner, other, value = other, inner, other_value
        low, high = (other, high) if other < inner else (low, other)
    return inf


@kernel
def foresee_alarm(w: Workspace, signal: int) -> None:
    """Note when a watch first goes below zero in the rest of the window."""
    values, low, high = w.search.signals, w.window.now, w.window.end
    start, middle, end = values[0][signal], values[1][signal], values[2][signal]
    if not min(start, min(middle, end)) < max(0.0, 0.5 * (start - 2.0 * middle + end)):
        return  # it stays clear, and `confirm_alarm` has left no time behind
    if start < 0.0:
        high = low
    elif middle < 0.0:
        high = 0.5 * (low + high)
    elif not end < 0.0:
        high = find_negative(w, signal, low, high)
    if high < inf:
        for _ in range(40):
            s = 0.5 * (low + high)
            low, high = (low, s) if watch_at(w, signal, s) < 0.0 else (s, high)
    w.search.alarm_time[signal] = high


@kernel
def confirm_alarm(w: Workspace, body: int, watch: int) -> None:
    signal = body * w.model.watches + watch
    s, alarm = w.search.alarm_time[signal], w.record.alarms[watch]
    if s <= w.window.now and model_time(w, s) < alarm[0]:
        alarm[0], alarm[1] = model_time(w, s), body
    w.search.alarm_time[signal] = inf
