"""`cradle-sym run`."""

from pathlib import Path
from typing import Any

from cradle_sym.cli.options import File, Json, Out, given, scenario_flags
from cradle_sym.cli.output import output_folder, print_json, print_warnings, print_written
from cradle_sym.cli.summary import run_json, run_summary
from cradle_sym.engine.run import Run
from cradle_sym.errors import SimulationError
from cradle_sym.scenario.loading import load_with_flags


@scenario_flags()
def run(file: File = None, out: Out = None, json: Json = False, **flags: Any) -> None:
    """Simulate a cradle and print a summary.

    For example: cradle-sym run --lift 2 --angles -40 --length 25cm --out results
    """
    scenario = load_with_flags(file, given(flags))
    folder = None if out is None else output_folder(out)
    try:
        result = scenario.run()
    except SimulationError as error:
        if folder and error.run is not None:  # the motion up to the failure helps to explain it
            _write(error.run, folder)
        raise
    if not json:
        print(run_summary(result), flush=True)
    print_warnings(result.warnings)
    if folder:
        _write(result, folder)
    if json:  # last, so that a failure leaves standard output empty
        print_json(run_json(result))


def _write(result: Run, folder: Path) -> None:
    from cradle_sym.figures.plotting import plot
    from cradle_sym.figures.saving import save_figure

    paths = [folder / name for name in ("trajectory.csv", "impacts.csv", "run.png")]
    result.to_csv(paths[0])
    result.impacts_to_csv(paths[1])
    save_figure(plot(result), paths[2])
    print_written(paths)
