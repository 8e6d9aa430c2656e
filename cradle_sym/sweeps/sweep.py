"""`sweep`: plans the runs, carries them out, and warns of what is in doubt."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from cradle_sym.files import PathLike
from cradle_sym.sweeps.execution import carried_out, failed_by_outcomes
from cradle_sym.sweeps.plan import planned
from cradle_sym.sweeps.record import Record
from cradle_sym.sweeps.table import Sweep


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
    if failed := failed_by_outcomes(table):
        first = f"In run {failed[0] + 1}, {table.errors[failed[0]]}"
        yield f"{len(failed):,} of {len(table):,} runs are left empty. {first}"
    for column, (name, one) in enumerate(table.measures.items()):
        runs = range(len(table)) if one.own and table.succeeded.any() else ()
        if runs and not any(len(table.values_in(run, column)) for run in runs):
            yield f"The outcome {name!r} has no value in any run."
