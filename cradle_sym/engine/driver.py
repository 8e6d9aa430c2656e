"""Runs any model on the compiled engine."""

from itertools import pairwise
from math import comb
from operator import attrgetter

import numpy as np

from cradle_sym.engine.failures import failure
from cradle_sym.engine.machine_code import compiled_engine
from cradle_sym.engine.method import expansion_for
from cradle_sym.engine.pace import Pace
from cradle_sym.engine.results import collect_run
from cradle_sym.engine.workspace import (
    ABANDONED,
    FINISHED,
    NONE,
    RUNNING,
    TERMS,
    Model,
    Sizes,
    Workspace,
)
from cradle_sym.errors import EndlessRunError, SimulationError
from cradle_sym.model import M
from cradle_sym.problem import Kernels, Problem
from cradle_sym.progress import Progress
from cradle_sym.run import Run
from cradle_sym.runtime.structs import Ints
from cradle_sym.schedule import Schedule

FIRST_LOG, LOG_LIMIT = 1_500, 1_000_000  # rows of each log
EFFORT_PER_CALL = 5_000_000  # some tens of milliseconds
SIZES = [name for name in dir(Sizes) if name in Model.fields]
NUMBERS = (*Kernels._fields, *SIZES, "law")
_sizes_of = attrgetter(*SIZES)
POWERS = np.array([comb(i, k) / comb(TERMS - 1, k) for k in range(TERMS) for i in range(TERMS)])
LOGS = ("impacts", "states", "contacts", "sticking", "events")
# What a run is likely to call, in that order. A wrong guess costs only time, and only once.
UNITS_OF_CONTACT = (
    "cradle_sym.engine.contact.cascade:continue_cascade",
    "cradle_sym.engine.contact.persistent:settle",
)
UNITS_OF_DOP853 = (
    "cradle_sym.engine.stepping.dop853:take_step",
    "cradle_sym.engine.events.forecast:forecast_by_probing",
)


def solve(model: M, problem: Problem, schedule: Schedule, *, until_parted: bool = False) -> Run[M]:
    """`until_parted` ends the run as soon as no contact overlaps or closes."""
    w = workspace_for(problem, schedule)
    likely = UNITS_OF_CONTACT * bool(problem.contacts) + UNITS_OF_DOP853 * (not w.model.expand)
    advance = compiled_engine(*likely)
    w.model.until_parted = until_parted
    pace = Pace(problem)
    with Progress("Simulating", schedule.times[-1]) as progress:
        while not pace.verdict:
            advance(w.address, EFFORT_PER_CALL)
            if w.status != RUNNING:
                break
            _grow_logs(w)
            pace.check(w)
            progress.show(w.window.origin + w.window.now)
    if pace.verdict:
        w.status = ABANDONED
        advance(w.address, EFFORT_PER_CALL)  # which writes the last row
    run = collect_run(model, problem, w)
    if fault := problem.fault and problem.fault():
        if isinstance(fault, SimulationError):
            fault.run = run
        raise fault
    if pace.verdict:
        raise EndlessRunError(pace.verdict, run)
    if w.status != FINISHED:
        raise failure(w, run)
    return run


def workspace_for(problem: Problem, schedule: Schedule) -> Workspace:
    contacts_before, bandwidth = _contact_layout(problem)
    if problem.frictions:  # its slips can make even a single contact redundant
        bandwidth = max(bandwidth, problem.reach)
    series = expansion_for(problem, schedule.method)
    sizes = Sizes(
        bodies=problem.bodies,
        nq=problem.nq,
        nv=problem.nv,
        contacts=problem.contacts,
        reach=problem.reach,
        bandwidth=bandwidth,
        watches=len(problem.watches),
        frictions=len(problem.frictions),
        slips=sum(friction.slips for friction in problem.frictions),
        triggers=len(problem.events),
        series_rows=series.rows,
        spare_rows=series.spare_rows,
    )
    w = Workspace.allocate(sizes)
    model = w.model
    numbers = (*problem.code.kernels(), *_sizes_of(sizes), problem.law)
    for name, number in zip(NUMBERS, numbers, strict=True):
        setattr(model, name, number)
    model.rough, model.cornered = problem.rough, problem.cornered
    model.expand, model.series_guards = series.address, series.guards
    model.series_effort = series.rows + series.products
    w.taylor.powers = POWERS
    model.parameters, model.first_body = problem.parameters, problem.first_body
    model.restitution, model.gap_size = problem.restitution, problem.gap_size
    model.contacts_before = contacts_before
    model.unilateral = problem.contacts - problem.constraints
    model.holonomic = problem.contacts - problem.rolling
    if sizes.rows > sizes.contacts:
        _describe_further_rows(w, problem)
    model.stops = np.array(_stops(problem, schedule))
    model.ledgers = 2 if problem.driven else int(problem.damped)
    model.start = np.concatenate([problem.q0, problem.v0])
    model.start_time, model.duration = schedule.start_time, schedule.times[-1]
    model.longest_step = schedule.times[-1] / problem.fewest_steps
    model.tolerance = schedule.tolerance
    w.lcp.width, w.lcp.bandwidth = sizes.width, bandwidth
    w.lcp.may_be_redundant = sizes.redundant > 0
    w.scales.q = np.zeros(problem.nq) + problem.q_scale
    _provide_output(w, problem, schedule)
    return w


def _describe_further_rows(w: Workspace, problem: Problem) -> None:
    """Those of the frictions and the events."""
    model, frictions = w.model, problem.frictions
    slips = [friction.slips for friction in frictions]
    owners = [f for f, count in enumerate(slips) for _ in range(count)]
    bodies = [frictions[f].first_body for f in owners] + [0] * len(problem.events)
    model.first_body = np.concatenate([problem.first_body, bodies])
    model.friction_of = np.array([NONE] * problem.contacts + owners)
    model.first_slip = np.cumsum([problem.contacts, *slips])
    model.loaded_by = np.array([NONE if one.contact is None else one.contact for one in frictions])
    model.gripping = any(friction.contact is not None for friction in frictions)
    model.direction, model.resets, model.halts = np.reshape(problem.events, (-1, 3)).T


def _contact_layout(problem: Problem) -> tuple[Ints, int]:
    """How many contacts start before each body, and how many later ones a contact can affect."""
    if not problem.contacts:
        return np.zeros(problem.bodies + 1, np.int64), 0
    before = problem.first_body.searchsorted(np.arange(problem.bodies + 1))
    sharing = before[problem.first_body + problem.reach] - np.arange(problem.contacts)
    return before, int(sharing.max()) - 1


def _stops(problem: Problem, schedule: Schedule) -> list[float]:
    duration = schedule.times[-1]
    if not problem.switches:
        return [duration]
    elapsed = (time - schedule.start_time for time in problem.switches)
    inside = sorted({time for time in elapsed if 0 < time < duration})
    return [*((early + late) / 2 for early, late in pairwise(inside)), duration]


def _provide_output(w: Workspace, problem: Problem, schedule: Schedule) -> None:
    record, rows = w.record, len(schedule.times)
    record.times = schedule.times
    record.q, record.v = np.empty((rows, len(problem.q0))), np.empty((rows, len(problem.v0)))
    record.energy = np.empty((rows, 6))
    record.forces = np.zeros((rows, w.model.carriers))
    margin = (problem.reach + 1) * w.model.rows + problem.bodies  # what one event can add
    record.log_limit = limit = min(LOG_LIMIT, FIRST_LOG + 2 * margin)
    record.log_margin = margin if limit < LOG_LIMIT else 0
    record.impacts, record.contacts = np.empty((limit, 5)), np.empty((limit, 3))
    record.states = np.empty((limit, 2 + problem.nq + 2 * problem.nv))
    record.first_collision = np.empty((2, 1 + len(problem.q0) + len(problem.v0)))
    record.alarms = np.zeros((len(problem.watches), 2)) + np.inf
    record.min_gap = record.gain_time = record.estimate_time = np.inf
    record.friction_gain_time = record.paradox_time = np.inf
    if w.model.rows > problem.contacts:
        record.limits = np.zeros((rows, len(problem.frictions)))
        record.sticking = np.empty((limit, 3))
        record.events = np.empty((limit, 2 + 2 * len(w.model.start)))


def _grow_logs(w: Workspace) -> None:
    record = w.record
    longest = max(record.impact_count, record.state_count, record.contact_count)
    longest = max(longest, record.sticking_count, record.event_count)
    if not record.log_margin or longest + record.log_margin <= record.log_limit:
        return
    record.log_limit = limit = min(LOG_LIMIT, 4 * record.log_limit)
    if limit == LOG_LIMIT:
        record.log_margin = 0
    for name in LOGS if w.model.rows > w.model.contacts else LOGS[:3]:
        log = getattr(record, name)
        larger = np.empty((limit, log.shape[1]))
        larger[: len(log)] = log
        setattr(record, name, larger)
