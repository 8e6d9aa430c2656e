"""Whether a run could have given a stored row, with other rounding or another stepper.

The run is done again with other tolerances, and with its start and parameters nudged by more than
a stepper errs. How far an outcome then moves is how far the stored one may lie from it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.model import Model
from cradle_sym.progress import SILENT
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.schedule import TOLERANCES
from cradle_sym.sweeps.batches import Batch, Job, one_line, row_of
from cradle_sym.sweeps.outcomes import Outcome, outcomes_of, run_case

NUDGE, WIDEST_NUDGE = 1000.0, 1e-3  # in tolerances, since the errors of the steps add up
OTHER_TOLERANCES = (100, 0.01, 10, 30, 3, 300)  # times its own
MARGIN = 10.0  # times the farthest that a trial moved an outcome
TRIALS, MOST_TRIALS = 8, 24  # the second where the motion may take several courses
VISIBLE = 1e-4  # of an outcome's size: a difference that the user is told of
CHAOTIC = 0.05  # of the motion's size: a nudge that moves the last state so far has lost it
SLIGHT = 1e-3  # of the largest coordinate or impact: rounding can make or undo a lesser one
PILOT_ROWS = 200
STATISTICS = ("count", "first", "last", "least", "greatest", "mean")  # which stand for a list


class Verdict(Enum):
    AGREES = auto()
    BLURRED = auto()  # it differs visibly, but so do the trials
    SUSPECT = auto()  # no trial came near it, but they differ, and may all miss a rare course
    CHANGED = auto()


class Finding(NamedTuple):
    """`column` of `comparable` differs most, and `value` or `error` is what the run now gives."""

    run: int
    verdict: Verdict
    column: int = 0
    value: float = np.nan
    error: str = ""
    effort: int = 1  # in runs


def comparable(cells: Sequence[float | Array], own: Sequence[int]) -> Array:
    """A row's numbers, and after them the STATISTICS of each of the user's `own` outcomes."""
    row = [np.nan if isinstance(cell, np.ndarray) else cell for cell in cells]
    for x in (cells[column] for column in own):
        if not isinstance(x, np.ndarray):
            row += [np.nan] * len(STATISTICS)
        elif len(known := x[np.isfinite(x)]):
            row += [len(x), known[0], known[-1], known.min(), known.max(), known.mean()]
        else:
            row += [len(x)] + [np.nan] * (len(STATISTICS) - 1)
    return np.array(row)


def own_columns(outcomes: Mapping[str, Outcome]) -> list[int]:
    return [column for column, one in enumerate(outcomes.values()) if one.own]


def recheck(job: Job, batch: Batch) -> Finding:
    """Of a batch that is one stored run."""
    (number,), (settings,) = batch.runs, batch.settings
    token = SILENT.set(True)
    try:
        case = job.scenario.with_keys(dict(zip(job.names, settings, strict=True)))
        return _judged(job, case, number, comparable(batch.stored, own_columns(job.outcomes)))
    except Exception as error:  # also from a user's own load
        return Finding(number, Verdict.CHANGED, error=one_line(error))
    finally:
        SILENT.reset(token)


def _judged(job: Job, case: Scenario, number: int, stored: Array) -> Finding:
    run, row = _measured(job, case)
    miss, nudge = _distance(stored, row), min(NUDGE * case.tolerance, WIDEST_NUDGE)
    rounding = min(nudge, VISIBLE)
    if np.all(miss <= rounding * np.nan_to_num(np.abs(row))):
        return Finding(number, Verdict.AGREES)
    pilot = run_case(case, PILOT_ROWS)
    sizes, allowed = _outcome_sizes(job, pilot, row), np.zeros_like(row)
    names = list(job.outcomes)
    if "impacts" in names and not job.outcomes["impacts"].own:
        # Beside the same last state, another count is only another way to count.
        slack = np.inf if job.final else _slight_impacts(run)
        miss[names.index("impacts")] *= miss[names.index("impacts")] > slack
    miss[miss <= rounding * sizes] = 0.0
    shares, trials, done = miss / np.maximum(sizes, 1e-200), _trials(job, case, pilot, nudge), 0
    erratic = run.impact_count > 1 and shares.max() < CHAOTIC  # as if two impacts had swapped
    while np.any(miss > allowed) and done < (MOST_TRIALS if erratic else TRIALS):
        if not (trial := next(trials, None)):
            break
        allowed, done = np.maximum(allowed, MARGIN * _distance(trial[1], row)), done + 1
        moved = np.abs(_last_state(trial[0]) - _last_state(run))
        if lost := bool(np.any(moved > CHAOTIC * np.concatenate(_motion_sizes(pilot)))):
            allowed[len(names) :] = allowed[np.isinf(miss)] = np.inf  # any end may come of it
        erratic |= lost or trial[0].impact_count != run.impact_count
    if np.any(miss > allowed):
        verdict, shares[miss <= allowed] = Verdict.SUSPECT if erratic else Verdict.CHANGED, 0.0
    else:
        verdict = Verdict.BLURRED if shares.max() > VISIBLE else Verdict.AGREES
    column = int(shares.argmax())
    return Finding(number, verdict, column, row[column], effort=2 + done)


def _measured(job: Job, case: Scenario) -> tuple[Run, Array]:
    run, values = outcomes_of(job.scenario).measured(case, job.outcomes.values())
    cells = [*values, *row_of(job, run, values)[len(values) :]]
    return run, comparable(cells, own_columns(job.outcomes))


def _distance(one: Array, other: Array) -> Array:
    """Infinite between an outcome that occurs and one that does not."""
    same = (one == other) | (np.isnan(one) & np.isnan(other))
    with np.errstate(invalid="ignore"):
        return np.where(same, 0.0, np.nan_to_num(np.abs(one - other), nan=np.inf, posinf=np.inf))


def _last_state(run: Run) -> Array:
    return np.concatenate([run.q[-1], run.v[-1]])


def _motion_sizes(pilot: Run) -> tuple[Array, Array]:
    """Of each coordinate and each velocity, also of one that only rounding keeps from zero."""
    q, v = np.abs(pilot.q).max(axis=0), np.abs(pilot.v).max(axis=0)
    pace = v.max() if v.max() * np.ptp(pilot.t) > 1e-9 * q.max() else q.max() / np.ptp(pilot.t)
    return np.maximum(q, SLIGHT * q.max()), np.maximum(v, SLIGHT * pace)


def _outcome_sizes(job: Job, pilot: Run, row: Array) -> Array:
    """What the error of each outcome is a share of. Its own value may happen to be zero."""
    energy = pilot.energy
    least = {"J": max(energy.kinetic.max(), np.abs(energy.potential).max()), "s": 0.0}
    values = [least.get(one.unit, SLIGHT) for one in job.outcomes.values()]
    q, v = _motion_sizes(pilot)
    sizes = row_of(job, replace(pilot, q=q[None], v=v[None]), values)
    lists = np.abs(row[job.width :]).reshape(-1, len(STATISTICS))
    lists[:, 1:] = np.fmax.reduce(lists[:, 1:], axis=1, initial=SLIGHT, keepdims=True)
    return np.nan_to_num(np.fmax(np.append(sizes, lists), np.abs(row)))


def _slight_impacts(run: Run) -> int:
    speeds = np.abs(run.impacts["speed"])
    unlogged = run.impact_count - len(speeds)
    return unlogged + int(np.sum(speeds < SLIGHT * speeds.max(initial=0)))


def _trials(job: Job, case: Scenario, pilot: Run, nudge: float) -> Iterator[tuple[Run, Array]]:
    for varied in islice(_varied(case, pilot, nudge), 2 * MOST_TRIALS):
        try:
            yield _measured(job, varied)
        except Exception:  # a trial that fails shows nothing
            continue


def _varied(case: Scenario, pilot: Run, nudge: float) -> Iterator[Scenario]:
    """Nudges come in opposite pairs, so that one of each crosses a threshold that lies near."""
    for seed in count():
        for way in (1, -1):
            yield _nudged(case, pilot, way * nudge, seed)
        for tolerance in case.tolerance * np.array(OTHER_TOLERANCES[seed : seed + 1]):
            low, high = TOLERANCES["at_least"], max(case.tolerance, VISIBLE)
            yield replace(case, tolerance=min(max(float(tolerance), low), high))


def _nudged(case: Scenario, pilot: Run, nudge: float, seed: int) -> Scenario:
    """Each part moves as far as the model allows: contacts and constraints bind the start."""
    random, (q, v) = np.random.default_rng(seed), _motion_sizes(pilot)
    shares = {name: random.uniform(-1, 1) for name in case.model.parameters}
    dq, dv = (size * random.uniform(-1, 1, len(size)) for size in (q, v))
    case = replace(case, q0=pilot.q[0], v0=pilot.v[0])
    for part in ("model", "q0", "v0"):
        for size in (nudge, nudge / NUDGE, nudge / NUDGE**2):
            try:
                if part == "model":
                    moved: Any = _scaled(case.model, {name: size * x for name, x in shares.items()})
                else:
                    moved = getattr(case, part) + size * (dq if part == "q0" else dv)
                trial = replace(case, **{part: moved})
                trial.model.problem(trial.q0, trial.v0, trial.start_time)  # which checks them
            except InputError:
                continue
            case = trial
            break
    return case


def _scaled(model: Model, shares: dict[str, float]) -> Model:
    """A parameter at its upper bound stays there, as a restitution of 1 is exact."""
    values = {
        name: value * (1 + shares[name])
        for name, value in model.parameters.items()
        if isinstance(value, float) and value != model.schema[name].at_most
    }
    return model.with_parameters(**values)
