"""`cradle-sym sweep`."""

import re
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cradle_sym.checks import counted
from cradle_sym.cli.figure_flags import Format, Lang, checked_drawing
from cradle_sym.cli.options import File, Json, Out, Set, assigned, given, scenario_flags
from cradle_sym.cli.output import print_warnings, print_written
from cradle_sym.errors import CradleError, InputError
from cradle_sym.scenario.loader import is_script, load_with_flags
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.schema import Parameter
from cradle_sym.text.encoding import plain
from cradle_sym.text.values import converted

if TYPE_CHECKING:
    from cradle_sym.sweeps.table import Sweep

AFTER = Parameter(("From", "起始"), unit="s", name="--after")

Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KEY=VALUES",
        help="A range FIRST:LAST:COUNT (add :log for equal ratios, or drop the count for whole "
        "numbers) or a list X,X,... in the units of the key's flag. Repeat it for a grid.",
        show_default=False,
    ),
]
Outcomes = Annotated[
    str | None,
    typer.Option(
        metavar="WORD,...",
        help="What to keep of each run: impacts, first_impact, final_energy, final, events, "
        "time_stuck, and those of the model's own kind, such as period or first_peak. x@event and "
        "x@impact keep x at each of those, for a bifurcation diagram. "
        "(default: those that suit it)",
    ),
]
After = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="Keep x@event and x@impact only from this time on, in s."),
]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Runs at once. (default one for each core)")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the cluster of this Dask scheduler.")
]


@scenario_flags()
def sweep(
    file: File = None,
    changes: Set = None,
    vary: Vary = None,
    outcomes: Outcomes = None,
    after: After = None,
    out: Out = None,
    json: Json = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Run a scenario for many values, with one row for each run. With --out it can resume.

    For example: cradle-sym sweep --vary restitution=0.8:1:21 --vary balls=2:7 --out results
    """
    from cradle_sym.cli.sweep_summary import JsonRuns, describe_run, sweep_summary, troubles
    from cradle_sym.sweeps.execution import carried_out
    from cradle_sym.sweeps.plan import planned
    from cradle_sym.sweeps.table import Sweep

    values = _varied(vary or [])
    scenario = _scenario(file, given(flags, changes), values)
    print_warnings(scenario.notes)
    since = None if after is None else converted(AFTER, after)
    job, table = planned(scenario, values, outcomes, {}, since)
    drawing = checked_drawing(out, lang, formats)
    path = drawing.folder / "sweep.csv" if drawing else None
    with ExitStack() as stack:
        runs = stack.enter_context(JsonRuns(table)) if json else None
        job = job._replace(describe=describe_run if json else None)
        carried_out(job, table, path, workers, scheduler, receive=runs.add if runs else None)
        if table.resumed:
            print(f"{path} already had {counted(table.resumed, 'row')}.", file=sys.stderr)
        if not json:
            print(sweep_summary(table), flush=True)
        print_warnings(troubles(table))
        if drawing and path:
            drawable = sum(count > 1 for count in table.shape) <= 2
            paths = [path, *_write_points(Sweep(table), drawing.folder)]
            print_written(paths + (drawing.plots(Sweep(table), "sweep") if drawable else []))
        if runs:
            runs.print()
    if len(table.errors) == len(table):
        raise CradleError("every run failed.")


def _write_points(result: "Sweep", folder: Path) -> list[Path]:
    """A file for each outcome with many values, named with letters that any system allows."""
    paths: list[Path] = []
    for column in sorted(result.record.many_valued):
        name = result.record.outcomes[column].name
        stem = re.sub(r"\W+", "-", name.replace("'", "_dot").replace("@", "-at-"))
        if any(path.stem.lower() == f"sweep-{stem}".lower() for path in paths):
            stem += f"-{column + 1}"
        paths.append(folder / f"sweep-{stem}.csv")
        result.to_csv(paths[-1], name)
    return paths


def _varied(words: list[str]) -> dict[str, str]:
    example = "such as --vary restitution=0.8:1:21 or --vary contact=sequential,hertz"
    if not words:
        raise InputError(f"there is nothing to vary. Give a key and its values, {example}.")
    return assigned("--vary", words, example)


def _scenario(file: Path | None, flags: dict[str, Any], values: dict[str, str]) -> Scenario:
    """The first values may be what chooses the kind of model, or what makes the other flags fit."""
    if not is_script(file):
        first = {
            name: re.split(r":|,(?![^\[]*\])", plain(text))[0] for name, text in values.items()
        }
        with suppress(InputError):
            return load_with_flags(file, flags | first)
    return load_with_flags(file, flags)
