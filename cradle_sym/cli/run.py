"""`cradle-sym run`."""

from collections.abc import Sequence
from typing import Annotated, Any

from cradle_sym.cli.drawing import (
    Drawing,
    Format,
    Lang,
    checked_drawing,
    checked_kinds,
    plots_option,
)
from cradle_sym.cli.options import File, Json, Out, given, scenario_flags
from cradle_sym.cli.output import print_json, print_warnings, print_written
from cradle_sym.cli.summary import run_json, run_summary
from cradle_sym.engine.run import Run
from cradle_sym.errors import SimulationError
from cradle_sym.scenario.loading import load_with_flags

PLOTS = ("overview", "phase", "spectrum", "peaks")
Plots = Annotated[
    str | None, plots_option("overview, angles, energy, phase, spectrum, peaks", PLOTS)
]


@scenario_flags()
def run(
    file: File = None,
    out: Out = None,
    json: Json = False,
    plots: Plots = None,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Simulate a cradle and print a summary.

    For example: cradle-sym run --lift 2 --angles -40 --length 25cm --out results
    """
    scenario = load_with_flags(file, given(flags))
    drawing = checked_drawing(out, lang, formats, plots)
    kinds = checked_kinds(plots, Run, PLOTS)
    try:
        result = scenario.run()
    except SimulationError as error:
        if drawing and error.run is not None:  # the motion up to the failure helps to explain it
            _write(error.run, drawing, ["overview"])
        raise
    if not json:
        print(run_summary(result), flush=True)
    print_warnings(result.warnings)
    if drawing:
        _write(result, drawing, kinds)
    if json:  # last, so that a failure leaves standard output empty
        print_json(run_json(result))


def _write(result: Run, drawing: Drawing, kinds: Sequence[str]) -> None:
    paths = [drawing.folder / name for name in ("trajectory.csv", "impacts.csv")]
    result.to_csv(paths[0])
    result.impacts_to_csv(paths[1])
    print_written(paths + drawing.plots(result, "run", kinds))
