"""Fills a sweep's table: with the rows of its file, and then with batches from the workers."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np

from cradle_sym.checks import shown
from cradle_sym.errors import CradleError, InputError
from cradle_sym.files import PathLike
from cradle_sym.progress import Progress
from cradle_sym.simulation import simulate
from cradle_sym.sweeps.batches import Batch, Job, Rows, run_batch
from cradle_sym.sweeps.functions import OF_AN_OUTCOME
from cradle_sym.sweeps.recheck import MOST_ROWS, recheck_rows
from cradle_sym.sweeps.record import MOST_CELLS, Record
from cradle_sym.sweeps.storage import journal, read_table
from cradle_sym.sweeps.workers import checked_workers, pool_for

LARGEST_BATCH = 100
INSTANT = 1e-9  # s: a run that only loads the machine code


def failed_by_outcomes(table: Record) -> list[int]:
    return sorted(run for run, error in table.errors.items() if error.startswith(OF_AN_OUTCOME))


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
        if hopeless := [] if table.succeeded.any() else failed_by_outcomes(table):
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
