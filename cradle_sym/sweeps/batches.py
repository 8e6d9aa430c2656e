"""What a worker does: a batch of runs, each ending as a row."""

import json
import math
from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.errors import CradleError
from cradle_sym.progress import SILENT
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.sweeps.functions import OF_AN_OUTCOME, MisfitError
from cradle_sym.sweeps.outcomes import Outcome, outcomes_of
from cradle_sym.sweeps.record import MOST_PER_RUN, Lists
from cradle_sym.sweeps.repeater import Repeater

LONGEST_BATCH = 0.5  # s: a batch then hands back what it has, so that a kill loses little


class Job(NamedTuple):
    """What all runs share. `describe` makes an object for JSON of each run, if one is wanted."""

    scenario: Scenario
    names: tuple[str, ...]
    outcomes: Mapping[str, Outcome]
    width: int  # of the table of outcomes
    final_sizes: tuple[int, int]  # its last columns, for q and for v
    describe: Any = None

    @property
    def final(self) -> bool:
        return self.width > len(self.outcomes)


class Batch(NamedTuple):
    runs: list[int]
    settings: list[tuple[Any, ...]]
    stored: Sequence[float | Array] = ()  # what a file holds for its one run, to be checked


class Rows(NamedTuple):
    """Finished runs. The texts and lists are by run. A `misfit` ends the sweep."""

    runs: Sequence[int]
    values: Array
    warnings: dict[int, str]
    errors: dict[int, str]
    descriptions: dict[int, str]
    lists: dict[int, Lists]
    misfit: str = ""


def run_batch(job: Job, batch: Batch) -> Rows:
    rows = Rows(batch.runs, np.full((len(batch.runs), job.width), math.nan), {}, {}, {}, {})
    runner = Runner(job)
    due, token = monotonic() + LONGEST_BATCH, SILENT.set(True)
    try:
        for i, (number, settings) in enumerate(zip(batch.runs, batch.settings, strict=True)):
            try:
                _fill(rows, i, job, *runner.run(dict(zip(job.names, settings, strict=True))))
            except MisfitError as error:
                return rows._replace(misfit=f"in run {number + 1}, {error}")
            except Exception as error:  # also from a user's own load, or for lack of memory
                rows.lists.pop(number, None)
                rows.values[i], rows.errors[number] = math.nan, one_line(error)
            if monotonic() > due:
                return rows._replace(runs=batch.runs[: i + 1], values=rows.values[: i + 1])
    finally:
        SILENT.reset(token)
    return rows


class Runner:
    """Gives each run and its outcomes, from the last run's workspace where that will serve."""

    def __init__(self, job: Job) -> None:
        self.job, self.kind = job, outcomes_of(job.scenario)
        self.outcomes = list(job.outcomes.values())
        self.repeats = job.names[-1] == "restitution" and not any(o.sampled for o in self.outcomes)
        self.repeater: Repeater | None = None
        self.others: list[Any] = []

    def run(self, changes: dict[str, Any]) -> tuple[Run, list[float | Array]]:
        *others, last = changes.values()
        if self.repeater and others == self.others:
            if run := self.repeater.run(last):
                return run, [outcome.measure(run) for outcome in self.outcomes]
            self.repeats, self.repeater = False, None
        case = self.job.scenario.with_keys(changes)
        result = self.kind.measured(case, self.outcomes)
        # A list of restitutions may have set the number of balls.
        if (
            self.repeats
            and isinstance(last, float)
            and self.kind.with_restitution(case.model, last)
        ):
            ends_only = not self.job.describe and all(
                name == "impacts" and not one.own for name, one in self.job.outcomes.items()
            )
            self.repeater, self.others = Repeater(case, self.kind, ends_only), others
        return result


def row_of(job: Job, run: Run, values: Sequence[float | Array]) -> Array:
    """With NaN in place of a list."""
    row, first = np.full(job.width, math.nan), len(values)
    row[:first] = [math.nan if isinstance(x, np.ndarray) else x for x in values]
    if job.final:
        second = first + job.final_sizes[0]
        row[first:second][: run.q.shape[1]] = run.q[-1]
        row[second:][: run.v.shape[1]] = run.v[-1]
    return row


def _fill(rows: Rows, i: int, job: Job, run: Run, values: list[float | Array]) -> None:
    if lists := {k: x for k, x in enumerate(values) if isinstance(x, np.ndarray)}:
        if sum(map(len, lists.values())) > MOST_PER_RUN:
            name = list(job.outcomes)[max(lists, key=lambda k: len(lists[k]))]
            raise CradleError(
                f"{OF_AN_OUTCOME}{name!r} takes the run past the limit of {MOST_PER_RUN:,} values. "
                "Keep fewer, such as those after a time."
            )
        rows.lists[rows.runs[i]] = lists
    rows.values[i] = row_of(job, run, values)
    if run.warnings:
        rows.warnings[rows.runs[i]] = " ".join(" ".join(run.warnings).split())
    if job.describe:
        rows.descriptions[rows.runs[i]] = json.dumps(job.describe(run), allow_nan=False)


def one_line(error: Exception) -> str:
    kind = "" if isinstance(error, CradleError) else f"{type(error).__name__}: "
    return " ".join(f"{kind}{error}".split())
