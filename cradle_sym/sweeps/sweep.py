"""Plans a sweep, and sees it through."""

import hashlib
import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from cradle_sym.checks import number, numbers, shown
from cradle_sym.errors import CradleError, InputError
from cradle_sym.files import PathLike
from cradle_sym.model import Model
from cradle_sym.progress import Progress
from cradle_sym.quantities import Label
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import ModelScenario, Scenario
from cradle_sym.schedule import DEFAULT_TOLERANCE
from cradle_sym.simulation import simulate
from cradle_sym.sweeps.batches import Batch, Job, Rows, run_batch
from cradle_sym.sweeps.choice import chosen
from cradle_sym.sweeps.functions import OF_AN_OUTCOME
from cradle_sym.sweeps.grid import Axis, shape_of
from cradle_sym.sweeps.outcomes import outcomes_of
from cradle_sym.sweeps.recheck import MOST_ROWS, recheck_rows
from cradle_sym.sweeps.record import MOST_CELLS, Record
from cradle_sym.sweeps.storage import journal, read_table
from cradle_sym.sweeps.table import Sweep
from cradle_sym.sweeps.workers import checked_workers, pool_for

LARGEST_BATCH = 100
INSTANT = 1e-9  # s: a run that only loads the machine code


def sweep(
    subject: Any,
    /,
    vary: Mapping[Any, Any],
    *,
    outcomes: Any = None,
    after: float | None = None,
    path: PathLike | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    q0: Any = None,
    v0: Any = None,
    duration: float | None = None,
    start_time: float | None = None,
    sample: float | None = None,
    tolerance: float | None = None,
) -> Sweep:
    """Run every combination of the values in `vary`, and return a table with a row for each.

    Args:
        subject: A scenario; a run, to repeat; or a model, which needs `q0` and `duration`.
        vary: The values of each key or parameter. Numbers are in SI units and radians. Text is
            read as on the command line: "0.8:1:21", or ["-10 deg", "-20 deg"].
        outcomes: What to keep of each run: a list of names and of functions of the run, or a dict
            of such functions by name. A function returns a number, or a list of any length.
            "final" is the last state, and "x@event" or "x@impact" is x at each of those.
        after: The time from which "x@event" and its like count, to leave out a transient.
        path: A CSV file that gets the rows as they finish, and from which the sweep resumes.
            Some of its rows are first run again, and it is refused if they no longer hold.
        workers: How many runs at once. By default, one for each core.
        scheduler: The address of a Dask scheduler, or a `Client`, to run on its cluster.
        progress: Whether a long sweep shows on standard error how far it has come.
        q0, v0, duration, start_time, sample, tolerance: As for `simulate`. A scenario has its own.
    """
    start = {"q0": q0, "v0": v0, "duration": duration}
    start |= {"start_time": start_time, "sample": sample, "tolerance": tolerance}
    job, table = planned(subject, vary, outcomes, start, after)
    carried_out(job, table, path, workers, scheduler, progress)
    for doubt in filter(None, [table.doubt, *_doubts_of_outcomes(table)]):
        warnings.warn(doubt, stacklevel=2)
    return Sweep(table)


def _doubts_of_outcomes(table: Record) -> Iterator[str]:
    """A slip in a user's function must not pass for an outcome that did not occur."""
    if failed := _failed_by_outcomes(table):
        first = f"In run {failed[0] + 1}, {table.errors[failed[0]]}"
        yield f"{len(failed):,} of {len(table):,} runs are left empty. {first}"
    for column, (name, one) in enumerate(table.measures.items()):
        runs = range(len(table)) if one.own and table.succeeded.any() else ()
        if runs and not any(len(table.values_in(run, column)) for run in runs):
            yield f"The outcome {name!r} has no value in any run."


def _failed_by_outcomes(table: Record) -> list[int]:
    return sorted(run for run, error in table.errors.items() if error.startswith(OF_AN_OUTCOME))


def planned(
    subject: Any, vary: Any, outcomes: Any, start: dict[str, Any], after: Any = None
) -> tuple[Job, Record]:
    """Everything that can be refused is refused here, before any run."""
    given = {name: value for name, value in start.items() if value is not None}
    scenario = _scenario(subject, given).detached()
    if not isinstance(vary, Mapping) or not vary:
        raise InputError(f'vary is {shown(vary)}, but must be such as {{"mass": [0.1, 0.2]}}.')
    kind = outcomes_of(scenario)
    axes: list[Axis] = []
    for name, values in vary.items():
        axes.append(kind.axis(scenario.key(str(getattr(name, "name", name)).strip()), values))
        shape_of(axes)
        if axes[-1].name in (axis.name for axis in axes[:-1]):
            raise InputError(f"{axes[-1].name} is varied twice. Give all its values at once.")
    names, model = tuple(axis.name for axis in axes), kind.widest(axes)
    measures, final, own_facts = chosen(kind, outcomes, after, model)
    labels, sizes = [Label(name, one.unit) for name, one in measures.items()], (0, 0)
    if final:
        labels += [Label(f"final_{x.name}", x.unit) for x in model.labels]
        sizes = len(model.coordinates), len(model.velocities)
    facts = [scenario.identity(set(names)), [(axis.name, axis.values) for axis in axes]]
    identity = hashlib.sha256(json.dumps(facts + own_facts).encode()).hexdigest()[:12]
    job = Job(scenario, names, measures, len(labels), sizes)
    return job, Record(axes, labels, identity, measures)


def _scenario(given: Any, start: dict[str, Any]) -> Scenario:
    if isinstance(given, Scenario):
        if start:
            name = next(iter(start))
            raise InputError(
                f"{name} is given, but a scenario has its own start and run. Change it in the "
                'file, or give its key one value in vary, such as "duration": [5].'
            )
        return given
    own: dict[str, Any] = {"v0": None, "start_time": 0.0, "tolerance": DEFAULT_TOLERANCE}
    if isinstance(given, Run):
        made = ModelScenario.of_run(given)
        own = {"q0": made.q0, "v0": made.v0, **made.options()}
        given = given.model
    if not isinstance(given, Model):
        raise InputError(
            f"cannot sweep {shown(given)}. Give a scenario from load(), a run, or a model such as "
            "a Cradle or system.compile({...})."
        )
    own |= start
    if not {"q0", "duration"} <= own.keys():
        raise InputError("a model has no start or duration. Give q0 and duration, as to simulate.")
    for name in ("duration", "start_time", "tolerance"):
        own[name] = number(name, own[name], above=None if name == "start_time" else 0)
    for name in ("q0", "v0"):
        if isinstance(own[name], Mapping):  # a system's, by coordinate
            own[name] = getattr(given.problem(own["q0"], own["v0"], own["start_time"]), name)
        elif own[name] is not None:
            own[name] = numbers(name, own[name])
    if (sample := own.pop("sample", None)) is not None:
        sample = number("sample", sample, above=0)
    return replace(ModelScenario.of(given, **own), sample=sample)


def carried_out(
    job: Job,
    table: Record,
    path: PathLike | None,
    workers: Any,
    scheduler: Any,
    progress: bool = True,
    receive: Callable[[Rows], None] | None = None,
) -> None:
    """`receive` sees every run, so those that the file already has are then done again."""
    workers = checked_workers(workers, scheduler)
    if not isinstance(path, str | os.PathLike | None):
        raise InputError(f"path is {shown(path)}, but must be a file's name.")
    if path is not None:
        read_table(path, table)
    stored = table.succeeded  # a failed run is tried again, since its cause may have been mended
    waiting = np.ones(len(table), dtype=bool) if receive else ~stored
    left = int(waiting.sum())
    if table.done.all() and not receive:  # a finished table needs no cluster
        scheduler = None
    if scheduler is None:
        _compile_first(job, table)
    with ExitStack() as stack:
        runs = max(left, min(MOST_ROWS, int(stored.sum())))
        pool = stack.enter_context(pool_for(job, runs, workers, scheduler))
        if path is not None and stored.any():
            doubt = recheck_rows(table, pool, path, progress)
            table.doubt = None if receive else doubt
        write = None if path is None else stack.enter_context(journal(path, table))
        bar, largest = stack.enter_context(Progress("Sweeping", len(table))), LARGEST_BATCH
        listed = sum(len(x) for lists in table.lists.values() for x in lists.values())
        while left:  # again for what slow batches handed back, in batches as small as theirs were
            sizes = []
            batches = _batches(table, np.flatnonzero(waiting), pool.size, largest)
            for rows in pool.run(run_batch, batches):
                if rows.misfit:
                    raise InputError(rows.misfit)
                listed += sum(
                    len(x)
                    for run in rows.lists
                    if not stored[run]
                    for x in rows.lists[run].values()
                )
                if listed > MOST_CELLS:
                    raise InputError(
                        f"the outcomes have passed the limit of {MOST_CELLS:,} values. Keep fewer "
                        "of each run, such as those after a time, or use fewer runs."
                    )
                new = _store(table, rows)
                if write:
                    write(new)
                if receive:
                    receive(rows)
                waiting[rows.runs], left = False, left - len(rows.runs)
                sizes.append(len(rows.runs))
                if progress:
                    bar.show(len(table) - left)
            largest = max(1, int(np.median(sizes)) // 2)
        if hopeless := [] if table.succeeded.any() else _failed_by_outcomes(table):
            table.done[:] = False  # so that the file takes the mended function's rows
    if hopeless:
        first = hopeless[0]
        raise InputError(f"every run failed. In run {first + 1}, {table.errors[first]}")


def _compile_first(job: Job, table: Record) -> None:
    """Here and once, so that workers find the machine code ready."""
    named = (axis for axis in table.axes if isinstance(axis.settings[0], str))
    words = [{axis.name: word} for axis in named for word in set(axis.settings)]
    for changes in words or [{}]:
        with suppress(CradleError):  # the rows will say so
            case = job.scenario.with_keys(changes)
            simulate(case.model, case.q0, case.v0, duration=INSTANT, sample=INSTANT)


def _batches(table: Record, runs: Any, workers: int, largest: int) -> Iterator[Batch]:
    """Smaller toward the end, so that the workers finish together."""
    first = 0
    while first < len(runs):
        size = min(largest, -(-(len(runs) - first) // (2 * workers)))
        part, first = runs[first : first + size], first + size
        places = zip(table.axes, np.unravel_index(part, table.shape), strict=True)
        columns = [[axis.settings[i] for i in indices.tolist()] for axis, indices in places]
        yield Batch(part.tolist(), list(zip(*columns, strict=True)))


def _store(table: Record, rows: Rows) -> list[int]:
    """Returns the runs that are new to the table."""
    new = np.compress(~table.done[rows.runs], rows.runs).tolist()
    for run in rows.runs if len(new) < len(rows.runs) else ():
        table.warnings.pop(run, None)
        table.errors.pop(run, None)
        table.lists.pop(run, None)
    table.values[rows.runs], table.done[rows.runs] = rows.values, True
    table.warnings.update(rows.warnings)
    table.errors.update(rows.errors)
    table.lists.update(rows.lists)
    return new
