"""`cradle-sym compare`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from cradle_sym.checks import number
from cradle_sym.cli import output
from cradle_sym.cli.figure_flags import (
    Drawing,
    Format,
    Lang,
    checked_drawing,
    checked_kinds,
    plots_option,
)
from cradle_sym.cli.options import File, Json, Out, given, scenario_flags
from cradle_sym.cli.summary import run_json
from cradle_sym.csv_tables import write_csv
from cradle_sym.errors import InputError
from cradle_sym.scenario.keys import Key
from cradle_sym.scenario.loader import load_cradle
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.text.values import converted

if TYPE_CHECKING:
    from cradle_sym.analysis.comparison import Comparison

AMPLITUDES = Key("amplitudes", "list", "deg", "The amplitudes of the period table, in degrees.")
APART = Key("apart", "number", "deg", "The angle at which the models part. (in deg, default 1)")
STEP = Key("step", "number", "s", "With --integrators: the fixed step. (in s, default period/100)")
INTEGRATORS = "Compare Euler, Verlet, RK4 and the adaptive method instead, on one pendulum."
PLOTS = ("overview", "phase", "impacts", "period")
Plots = Annotated[
    str | None, plots_option("overview, angles, difference, energy, phase, impacts, period", PLOTS)
]


@scenario_flags(equations="makes no difference here: both are run")
def compare(
    file: File = None,
    amplitudes: Annotated[
        str | None, typer.Option(metavar="X,X,...", help=AMPLITUDES.meaning)
    ] = None,
    apart: Annotated[str | None, typer.Option(metavar="X", help=APART.meaning)] = None,
    integrators: Annotated[bool, typer.Option("--integrators", help=INTEGRATORS)] = False,
    step: Annotated[str | None, typer.Option(metavar="X", help=STEP.meaning)] = None,
    out: Out = None,
    json: Json = False,
    plots: Plots = None,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Run the linear model beside the nonlinear one: their difference, impacts and periods.

    For example: cradle-sym compare --angles -60 --amplitudes 5,15,30
    """
    # Leaning balls that are lifted together under the linear gap would overlap under the exact one.
    scenario = load_cradle(file, given(flags), "compare")._with_keys({"equations": "nonlinear"})
    if integrators:
        _refuse("does not go with --integrators", amplitudes=amplitudes, apart=apart, plots=plots)
    else:
        _refuse("is only for --integrators", step=step)
    drawing = checked_drawing(out, lang, formats, plots)
    if integrators:
        from cradle_sym.models.cradle.commands.integrators import compare_integrators

        compare_integrators(
            scenario, None if step is None else converted(STEP, step), drawing, json
        )
    else:
        _compare_models(scenario, _options(amplitudes, apart), drawing, plots, json)


def _refuse(reason: str, **flags: str | None) -> None:
    for name in given(flags):
        raise InputError(f"--{name} {reason}. Leave it out.")


def _options(amplitudes: str | None, apart: str | None) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if amplitudes is not None:
        options["amplitudes"] = np.radians(converted(AMPLITUDES, amplitudes))
    if apart is not None:
        degrees = number("apart", converted(APART, apart), above=0, unit="deg")
        options["apart"] = math.radians(degrees)
    return options


def _compare_models(
    scenario: Scenario,
    options: dict[str, Any],
    drawing: Drawing | None,
    plots: str | None,
    json: bool,
) -> None:
    from cradle_sym.analysis import comparison
    from cradle_sym.cli.comparison_summary import comparison_summary

    kinds = checked_kinds(plots, comparison.Comparison, PLOTS)
    options = options | scenario._run_options()
    result = comparison.compare(scenario.model, scenario._given_q0, scenario.v0, **options)
    runs = {"linear": result.linear, "nonlinear": result.nonlinear}
    if not json:
        print(comparison_summary(result), flush=True)
    for name, run in runs.items():
        output.print_warnings(f"{name}: {warning}" for warning in run.warnings)
    if drawing:
        if plots is None:  # leave out those that would be empty
            kinds = [kind for kind in kinds if getattr(result, kind, True)]
        tables = _write_tables(result, drawing.folder)
        output.print_written(tables + drawing.plots(result, "compare", kinds))
    if json:
        output.print_json(result.summary() | {name: run_json(run) for name, run in runs.items()})


def _write_tables(result: "Comparison", folder: Path) -> list[Path]:
    paths = [folder / f"{name}.csv" for name in ("linear", "nonlinear", "period", "impact-times")]
    result.linear.to_csv(paths[0])
    result.nonlinear.to_csv(paths[1])
    periods = dict.fromkeys(("linear", "nonlinear", "series", "measured"), "s")
    _write_rows(paths[2], result.period, {"amplitude": "rad", **periods, "error_percent": "%"})
    _write_rows(paths[3], result.impacts, {"linear": "s", "nonlinear": "s"})
    return paths


def _write_rows(path: Path, rows: tuple[Any, ...], units: dict[str, str]) -> None:
    columns = [np.array([getattr(row, name) for row in rows]) for name in units]
    write_csv(path, [f"{name} ({unit})" for name, unit in units.items()], columns)
