"""`cradle-sym compare`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from cradle_sym.checks import number, refuse_given
from cradle_sym.cli import output
from cradle_sym.cli.figure_flags import (
    Coordinates,
    Drawing,
    Format,
    Lang,
    checked_drawing,
    chosen_coordinates,
    chosen_kinds,
    plots_option,
)
from cradle_sym.cli.options import File, Json, Out, Set, given, number_flag, scenario_flags
from cradle_sym.cli.summary import summary_of
from cradle_sym.csv_tables import write_csv
from cradle_sym.model import Model
from cradle_sym.scenario.loader import load_with_flags
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.text.values import converted

if TYPE_CHECKING:
    from cradle_sym.analysis.comparison import Comparison

AMPLITUDES = "The amplitudes of the period table, in degrees."
APART = (
    "The difference at which the models part. (for angles in deg, default 1; else in each "
    "coordinate's unit, default a twentieth of its amplitude)"
)
AT = "The equilibrium to linearise about. (default: the stable one nearest the start)"
STEP = "With --integrators: the fixed step. (in s, default period/100)"
INTEGRATORS = "Compare Euler, Verlet, RK4 and the adaptive method instead, on one pendulum."
PLOTS = ("overview", "phase", "impacts", "period")
Plots = Annotated[
    str | None, plots_option("overview, angles, difference, energy, phase, impacts, period")
]


@scenario_flags(equations="makes no difference here: both are run")
def compare(
    file: File = None,
    changes: Set = None,
    amplitudes: Annotated[str | None, typer.Option(metavar="X,X,...", help=AMPLITUDES)] = None,
    apart: Annotated[str | None, typer.Option(metavar="X", help=APART)] = None,
    at: Annotated[str | None, typer.Option(metavar="X,X,...", help=AT)] = None,
    integrators: Annotated[bool, typer.Option("--integrators", help=INTEGRATORS)] = False,
    step: Annotated[str | None, typer.Option(metavar="X", help=STEP)] = None,
    out: Out = None,
    json: Json = False,
    plots: Plots = None,
    coordinates: Coordinates = None,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Run the linear model beside the nonlinear one: their difference, impacts and periods.

    For example: cradle-sym compare --angles -60 --amplitudes 5,15,30
    """
    scenario = load_with_flags(file, given(flags, changes)).for_comparing()
    output.print_warnings(scenario.notes)
    texts = {"amplitudes": amplitudes, "apart": apart, "at": at}
    if integrators:
        others = texts | {"plots": plots, "coordinates": coordinates}
        flagged = {f"--{name}": text for name, text in others.items()}
        refuse_given("does not go with --integrators. Leave it out", **flagged)
    else:
        refuse_given("is only for --integrators. Leave it out", **{"--step": step})
    drawing = checked_drawing(out, lang, formats, plots)
    if integrators:
        length = None if step is None else converted(number_flag("step", "s"), step)
        summary_of(scenario.model).compare_integrators(scenario, length, drawing, json)
    else:
        chosen = chosen_coordinates(scenario.model, coordinates, drawing)
        _compare_models(scenario, _options(scenario.model, **texts), drawing, plots, chosen, json)


def _options(
    model: Model, amplitudes: str | None, apart: str | None, at: str | None
) -> dict[str, Any]:
    def in_si(name: str, text: str) -> Any:
        return converted(replace(number_flag(name, "", "list"), any_unit=True), text)

    options: dict[str, Any] = {}
    if amplitudes is not None:
        degrees = converted(number_flag("amplitudes", "deg", "list"), amplitudes)
        options["amplitudes"] = np.radians(degrees)
    if apart is not None and all(one.unit == "rad" for one in model.coordinates):
        degrees = number(
            "apart", converted(number_flag("apart", "deg"), apart), above=0, unit="deg"
        )
        options["apart"] = math.radians(degrees)
    elif apart is not None:
        options["apart"] = in_si("apart", apart)
    if at is not None:
        options["at"] = in_si("at", at)
    return options


def _compare_models(
    scenario: Scenario,
    options: dict[str, Any],
    drawing: Drawing | None,
    plots: str | None,
    chosen: Any,
    json: bool,
) -> None:
    from cradle_sym.analysis import comparison
    from cradle_sym.cli.comparison_summary import comparison_summary

    kinds = None if plots is None else _kinds(plots)
    result = comparison.compare(
        scenario.model, scenario.q0, scenario.v0, **options | scenario.options()
    )
    runs = {"linear": result.linear, "nonlinear": result.nonlinear}
    if not json:
        print(comparison_summary(result), flush=True)
    for name, run in runs.items():
        output.print_warnings(f"{name}: {warning}" for warning in run.warnings)
    if drawing:
        kinds = kinds or [kind for kind in PLOTS if getattr(result, kind, True)]  # none empty
        tables = _write_tables(result, drawing.folder)
        output.print_written(tables + drawing.plots(result, "compare", kinds, chosen))
    if json:
        each = {name: summary_of(run.model).json(run) for name, run in runs.items()}
        output.print_json(result.summary() | each)


def _kinds(plots: str) -> Sequence[str]:
    from cradle_sym.figures.comparisons import OF_A_COMPARISON

    return chosen_kinds(plots, list(OF_A_COMPARISON))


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
