"""`cradle-sym run`."""

from collections.abc import Sequence
from typing import Annotated, Any

from cradle_sym.cli.figure_flags import (
    Drawing,
    Format,
    Lang,
    checked_drawing,
    checked_kinds,
    chosen_kinds,
    plots_option,
)
from cradle_sym.cli.options import ALL_TABLES, File, Json, Out, given, scenario_flags
from cradle_sym.cli.output import print_json, print_warnings, print_written
from cradle_sym.cli.summary import run_json, run_summary
from cradle_sym.errors import SimulationError
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.summary import drum_json, drum_summary, write_drum_csv
from cradle_sym.run import Run
from cradle_sym.scenario.loader import load_with_flags

PLOTS = ("overview", "phase", "spectrum", "peaks")
Plots = Annotated[
    str | None,
    plots_option(
        "overview, angles, energy, forces, phase, spectrum, peaks; for a drum, the first four",
        PLOTS,
    ),
]


@scenario_flags(tables=ALL_TABLES)
def run(
    file: File = None,
    out: Out = None,
    json: Json = False,
    plots: Plots = None,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Simulate a cradle or a drum, and print a summary.

    For example: cradle-sym run --lift 2 --angles -40 --length 25cm --out results
    """
    scenario = load_with_flags(file, given(flags))
    drawing = checked_drawing(out, lang, formats, plots)
    drum = isinstance(scenario.model, Drum)
    kinds = _drum_kinds(plots) if drum else checked_kinds(plots, Run, PLOTS)
    try:
        result = scenario.run()
    except SimulationError as error:
        if drawing and error.run is not None:  # the motion up to the failure helps to explain it
            write_run(error.run, drawing, ["overview"])
        raise
    if not json:
        print((drum_summary if drum else run_summary)(result), flush=True)
    print_warnings(result.warnings)
    if drawing:
        write_run(result, drawing, kinds)
    if json:  # last, so that a failure leaves standard output empty
        print_json((drum_json if drum else run_json)(result))


def _drum_kinds(plots: str | None) -> Sequence[str]:
    if plots is None:
        return ["overview"]

    from cradle_sym.models.drum.figures import KINDS

    return chosen_kinds(plots, list(KINDS))


def write_run(result: Run, drawing: Drawing, kinds: Sequence[str]) -> None:
    paths = [drawing.folder / name for name in ("trajectory.csv", "impacts.csv")]
    result.to_csv(paths[0])
    result.impacts_to_csv(paths[1])
    if isinstance(result.model, Drum):
        paths.append(drawing.folder / "drum.csv")
        write_drum_csv(result, paths[-1])
    print_written(paths + drawing.plots(result, "run", kinds))
