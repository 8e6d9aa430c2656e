"""Runs a system that reads tables, so that no step passes over what one of them holds.

A table that is read at a steady pace has its knots at known times, and a step ends at each.
For any other, the steps are made as short as the passage of its narrowest feature.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, inf, log2
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system import pulses
from cradle_sym.models.system.code import SystemCode
from cradle_sym.problem import Problem
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.schedule import FEWEST_DEFAULT_ROWS, Schedule
from cradle_sym.symbolic.calculus import derivative
from cradle_sym.symbolic.emitter import Routine, emit_module
from cradle_sym.symbolic.interpolation import Slope, Table, Tabulated
from cradle_sym.symbolic.source import load_source

MOST_KNOTS = 5_000_000  # that one run passes in a table that repeats
SLIVER = 1e-13  # of the time: just more than the engine tells apart
PILOT_ROWS = 10 * FEWEST_DEFAULT_ROWS


@dataclass(frozen=True)
class TabledProblem(pulses.PulsedProblem):
    engine = "cradle_sym.models.system.knots:solve"


class Reading(NamedTuple):
    """A table at one argument."""

    table: Table
    sloped: bool  # its slope is used too, which jumps at each knot
    steady: bool  # the argument is scale * (pace * t + phase, modulo a period) + shift
    terms: Any  # a function that gives those five if it is steady, and else the argument


def solve(model: Any, problem: Problem, schedule: Schedule) -> Run[Any]:
    (code, p), span = model.numbers, schedule.times[-1]
    switches, moving = list(problem.switches), []
    for reading in _readings(code):
        if reading.steady:
            terms = reading.terms(0.0, *problem.q0, *problem.v0, *p)
            switches += _switches(reading, schedule, *map(float, terms)).tolist()
        elif len((features := _features(reading))[0]):
            moving.append((reading, features))
    problem, dense = replace(problem, switches=switches), schedule
    if moving and len(schedule.times) < PILOT_ROWS:
        dense = schedule._replace(times=np.linspace(0, span, PILOT_ROWS))
    for runs_left in reversed(range(pulses.MOST_RUNS)):
        run = pulses.solve(model, problem, dense)
        width, time = min((_passage(run, p, *one) for one in moving), default=(inf, 0.0))
        missed = width < span / problem.fewest_steps
        if not (missed and runs_left) or width < span / pulses.MOST_STEPS:
            break
        doublings = ceil(log2(span / width / problem.fewest_steps))
        problem = replace(problem, fewest_steps=problem.fewest_steps * 2**doublings)
    if dense is not schedule:
        run = pulses.solve(model, problem, schedule)
    if missed:
        return replace(run, warnings=[*run.warnings, pulses.too_brief(time, width)])
    return run


@lru_cache(maxsize=16)
def _readings(code: SystemCode) -> list[Reading]:
    e = code.equations
    acting = (one.value for name, one in code.routines.items() if name != "points")
    sloped: dict[tuple[Table, sp.Expr], bool] = {}
    for part in sorted(sp.Tuple(*acting).atoms(Tabulated), key=str):
        if part.has(e.t, *e.q, *e.v):
            key = part.table, part.args[0]
            sloped[key] = sloped.get(key, False) or isinstance(part, Slope)
    readings = []
    for (table, argument), with_slope in sloped.items():
        terms = None if argument.has(*e.q, *e.v) else _steady_terms(argument, e.t)
        routine = Routine("terms", e.arguments, sp.Tuple(*terms) if terms else argument)
        function = load_source(emit_module([routine], "Where a table is read")).terms
        readings.append(Reading(table, with_slope, bool(terms), function))
    return readings


def _steady_terms(argument: sp.Expr, t: sp.Symbol) -> tuple[Any, ...] | None:
    """Scale, shift, pace, phase and period. The last is zero where it never repeats."""

    def line(expr: sp.Expr, x: sp.Symbol) -> tuple[Any, Any] | None:
        slope = derivative(expr, x)
        terms = slope, expr.xreplace({x: sp.S.Zero})
        straight = not sp.Tuple(*terms).has(x, t) and expr.is_polynomial(x)
        return terms if straight else None

    saws = [saw for saw in argument.atoms(sp.Mod) if saw.has(t)]
    if len(saws) != 1 or saws[0].args[1].has(t):
        return (inner := line(argument, t)) and (1, 0, *inner, 0)
    (saw,), x = saws, sp.Dummy(real=True)
    outer, inner = line(argument.xreplace({saw: x}), x), line(saw.args[0], t)
    return outer and inner and (*outer, *inner, saw.args[1])


def _switches(reading: Reading, schedule: Schedule, *terms: float) -> Array:
    """The engine ends a step midway between each two of them."""
    scale, shift, pace, phase, period = terms
    if not (scale and pace):
        return np.zeros(0)
    table, start, end = reading.table, schedule.start_time, schedule.start_time + schedule.times[-1]
    places = (table.knots[table.bends != 0] - shift) / scale
    if period:
        places = np.append(places[(places / period > 0) & (places / period < 1)], 0.0)
        first, last = np.floor(sorted((pace * t + phase) / period for t in (start, end)))
        if (count := (last - first + 1) * len(places)) > MOST_KNOTS:
            raise InputError(
                f"duration is {end - start:g} s, in which the table {table} repeats with "
                f"{count:.3g} knots in all, but the limit is {MOST_KNOTS:,}. Shorten it."
            )
        places = np.add.outer(period * np.arange(first, last + 1), places).ravel()
    times = (places - phase) / pace
    times = times[(start < times) & (times < end), None]
    if reading.sloped:  # a knot may lie on either end
        inward = 4 * SLIVER * (abs(end) + abs(start) + abs(phase / pace))
        times = np.append(times, [[start + inward], [end - inward]], axis=0)
    sliver = SLIVER * (np.abs(times) + abs(start) + abs(phase / pace))
    # A jump gets a step of its own, or a stage at the end of the one before would fall past it.
    return (times + sliver * ([-2, 0, 2] if reading.sloped else [-1, 1])).ravel()


def _features(reading: Reading) -> tuple[Array, Array]:
    """Where each bump begins and ends. With the slope in use, a ramp is a bump too.

    Knots that bend the same way in a row make one turn, which lies at the sharpest of them. So a
    smooth curve has wide features, however many its points.
    """
    table = reading.table
    places, bends = table.knots[table.bends != 0], table.bends[table.bends != 0]
    turn = np.cumsum(np.diff(np.sign(bends), prepend=0) != 0)
    order = np.lexsort((-np.abs(bends), turn))
    turns, reach = places[order[np.diff(turn, prepend=0) > 0]], 1 if reading.sloped else 2
    return turns[:-reach], turns[reach:]


def _passage(
    run: Run[Any], p: Array, reading: Reading, features: tuple[Array, Array]
) -> tuple[float, float]:
    """How long the briefest feature that the run meets takes to pass, and about when."""
    with np.errstate(all="ignore"):
        x = np.nan_to_num(reading.terms(run.t, *run.q.T, *run.v.T, *p))
        speeds = np.nan_to_num(np.abs(np.diff(x) / np.diff(run.t)))
    (begins, ends), met = features, np.zeros(0, int)
    if len(speeds):
        met = np.flatnonzero((ends >= x.min()) & (begins <= x.max()))
    if len(speeds) > 2:  # a reset or a saw makes a jump, which passes nothing
        speeds = np.median([speeds[:-2], speeds[1:-1], speeds[2:]], axis=0)
    if not len(met) or not speeds.any():
        return inf, 0.0
    k = met[np.argmin((ends - begins)[met])]
    crossing = (np.maximum(x[:-1], x[1:]) >= begins[k]) & (np.minimum(x[:-1], x[1:]) <= ends[k])
    return float((ends[k] - begins[k]) / speeds.max()), float(run.t[np.argmax(crossing)])
