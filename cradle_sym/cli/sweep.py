"""`cradle-sym sweep`."""

import re
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.checks import counted
from cradle_sym.cli.figure_flags import Format, Lang, checked_drawing
from cradle_sym.cli.options import ALL_TABLES, Json, Out, given, scenario_flags
from cradle_sym.cli.output import print_warnings, print_written
from cradle_sym.errors import CradleError, InputError
from cradle_sym.run import Run
from cradle_sym.scenario.loader import load_with_flags
from cradle_sym.text.encoding import plain

Subject = Annotated[
    Path | None,
    typer.Argument(
        metavar="FILE",
        help="A scenario file, or a Python script that makes one run of a model of your own. "
        "Without one, the default cradle.",
        show_default=False,
    ),
]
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
        help="What to keep of each run. For a cradle: first_peak, energy_share, energy_left, "
        "impacts, period, time_together (the default), first_impact, final_energy, final. "
        "A drum has tilt and tilt_direction.",
    ),
]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Runs at once. (default one for each core)")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the cluster of this Dask scheduler.")
]


@scenario_flags(tables=ALL_TABLES)
def sweep(
    file: Subject = None,
    vary: Vary = None,
    outcomes: Outcomes = None,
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
    from cradle_sym.sweeps.sweep import carried_out, planned

    values = _varied(vary or [])
    job, table = planned(_subject(file, given(flags), values), values, outcomes, {})
    drawing = checked_drawing(out, lang, formats)
    path = drawing.folder / "sweep.csv" if drawing else None
    with ExitStack() as stack:
        runs = stack.enter_context(JsonRuns(table)) if json else None
        job = job._replace(describe=describe_run if json else None)
        carried_out(job, table, path, workers, scheduler, receive=runs.add if runs else None)
        if table._resumed:
            print(f"{path} already had {counted(table._resumed, 'row')}.", file=sys.stderr)
        if not json:
            print(sweep_summary(table), flush=True)
        print_warnings(troubles(table))
        if drawing and path:
            drawable = sum(count > 1 for count in table.shape) <= 2
            print_written([path, *(drawing.plots(table, "sweep") if drawable else [])])
        if runs:
            runs.print()
    if len(table._errors) == len(table):
        raise CradleError("every run failed.")


def _varied(words: list[str]) -> dict[str, str]:
    example = "such as --vary restitution=0.8:1:21 or --vary contact=sequential,hertz"
    if not words:
        raise InputError(f"there is nothing to vary. Give a key and its values, {example}.")
    values: dict[str, str] = {}
    for word in words:
        name, _, text = (part.strip() for part in word.replace("＝", "=").partition("="))
        if not name or not text:
            raise InputError(f"--vary is {word!r}, but must be KEY=VALUES, {example}.")
        if name in values:
            raise InputError(f"{name} is varied twice. Give all its values at once.")
        values[name] = text
    return values


def _subject(file: Path | None, flags: dict[str, Any], values: dict[str, str]) -> Any:
    if file and file.suffix.lower() == ".py":
        if flags:
            name = next(iter(flags))
            raise InputError(
                f"--{name} is for scenarios, but {file} is a script. Use --vary {name}=VALUE."
            )
        return _run_of(file)
    # The first values may be what makes it a drum, or what makes the other flags fit.
    first = {name: re.split(r":|,(?![^\[]*\])", plain(text))[0] for name, text in values.items()}
    with suppress(InputError):
        return load_with_flags(file, flags | first)
    return load_with_flags(file, flags)


def _run_of(script: Path) -> Run:
    from cradle_sym.documents.user_file import variables_of

    variables = variables_of(script, "__main__")
    runs = {name: value for name, value in variables.items() if isinstance(value, Run)}
    if "run" not in runs and len(runs) != 1:
        raise InputError(
            f"{script} makes {counted(len(runs), 'run')}. Give the one to repeat this name: "
            "run = cs.simulate(...)"
        )
    return runs.get("run") or next(iter(runs.values()))
