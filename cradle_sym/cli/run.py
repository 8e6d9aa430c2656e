"""`cradle-sym run`."""

from collections.abc import Sequence
from typing import Annotated, Any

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
from cradle_sym.cli.options import File, Json, Out, Set, given, scenario_flags
from cradle_sym.cli.output import print_json, print_warnings, print_written
from cradle_sym.cli.summary import summary_of
from cradle_sym.errors import SimulationError
from cradle_sym.model import Model
from cradle_sym.run import Run
from cradle_sym.scenario.loader import load_with_flags

Plots = Annotated[
    str | None,
    plots_option(
        "overview, angles, velocities, momentum, energy, forces, phase, spectrum, peaks, modes, "
        "friction, poincare"
    ),
]


@scenario_flags()
def run(
    file: File = None,
    changes: Set = None,
    out: Out = None,
    json: Json = False,
    plots: Plots = None,
    coordinates: Coordinates = None,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Simulate a model, and print a summary.

    For example: cradle-sym run --lift 2 --angles -40 --length 25cm --out results
    """
    scenario = load_with_flags(file, given(flags, changes))
    drawing, summary = checked_drawing(out, lang, formats, plots), summary_of(scenario.model)
    kinds = None if plots is None else _kinds(scenario.model, plots)
    chosen = chosen_coordinates(scenario.model, coordinates, drawing)
    try:
        result = scenario.run()
    except SimulationError as error:
        if drawing and error.run is not None:  # the motion up to the failure helps to explain it
            write_run(error.run, drawing, ["overview"])
        raise
    if not json:
        print(summary.whole_text(result), flush=True)
    print_warnings(result.warnings)
    if drawing:
        write_run(result, drawing, _drawable(result, kinds or summary.usual_plots(result)), chosen)
    if json:  # last, so that a failure leaves standard output empty
        print_json(summary.json(result))


def _kinds(model: Model, plots: str) -> Sequence[str]:
    from cradle_sym.figures.catalogue import run_figures

    return chosen_kinds(plots, list(run_figures(model)))


def _drawable(result: Run, kinds: Sequence[str]) -> list[str]:
    """One that was asked for by name, and that the run lacks, gets a warning."""
    from cradle_sym.figures.catalogue import run_figures, why_not

    reasons = {kind: why_not(result, kind) for kind in kinds}
    if len(kinds) < len(run_figures(result.model)):
        print_warnings(f"There is no {kind} plot: {why}." for kind, why in reasons.items() if why)
    return [kind for kind, why in reasons.items() if not why]


def write_run(result: Run, drawing: Drawing, kinds: Sequence[str], chosen: Any = None) -> None:
    paths = summary_of(result.model).write_tables(result, drawing.folder)
    print_written(paths + drawing.plots(result, "run", kinds, chosen))
