"""The guards of friction: a sliding slip falls to zero, or a stuck force reaches its cone."""

from math import sqrt

from cradle_sym.engine.events.rows import Point, velocity_row_at
from cradle_sym.engine.interpolant import force_at, slope_at
from cradle_sym.engine.packing import slips_of
from cradle_sym.engine.thresholds import (
    FINE,
    TINY,
    breakaway_force,
    creep_speed,
    reserve,
    still_speed,
)
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import LIMIT, STICKING, Workspace
from cradle_sym.runtime.linking import kernel


@kernel
def reserve_at(w: Workspace, f: int, s: float) -> Point:
    start, stop = slips_of(w, f)
    limit, limit_rate = slope_at(w, start, LIMIT, s)
    square, growth = 0.0, limit * limit_rate
    for k in range(start, stop):
        force, rate = force_at(w, k, s)
        square, growth = square + force * force, growth + force * rate
    rate = 2.0 * limit_rate - growth / (sqrt(0.5 * (limit * limit + square)) + TINY)
    return s, reserve(limit, square), rate


@kernel
def slip_guard_at(w: Workspace, f: int, s: float) -> Point:
    """While it slides, that is the slip along the direction that it had at the step's start."""
    if w.grips.mode[f] == STICKING:
        return reserve_at(w, f, s)
    start, stop = slips_of(w, f)
    value = rate = 0.0
    for k in range(start, stop):
        _, wall_rate, speed, acceleration = velocity_row_at(w, k, s)
        value += w.grips.direction[k] * (speed + wall_rate)
        rate += w.grips.direction[k] * acceleration
    return s, value, rate


@unit
def slip_band(w: Workspace, f: int) -> float:
    start, stop = slips_of(w, f)
    if w.grips.mode[f] == STICKING:
        return breakaway_force(w, f, slope_at(w, start, LIMIT, w.window.now)[0])
    still = max(still_speed(w, start), still_speed(w, stop - 1))
    return max(FINE * creep_speed(w, f), still) + 2.0 * w.grips.backlash[f]
