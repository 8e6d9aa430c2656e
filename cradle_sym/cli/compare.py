"""`cradle-sym compare`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from cradle_sym.cli import output
from cradle_sym.cli.options import File, Json, Out, given, scenario_flags
from cradle_sym.cli.summary import cradle_heading, run_json
from cradle_sym.engine.run import Run
from cradle_sym.scenario.keys import Key
from cradle_sym.scenario.loading import load_with_flags
from cradle_sym.scenario.values import converted

if TYPE_CHECKING:
    from cradle_sym.analysis.comparison import Comparison

AMPLITUDES = Key("amplitudes", "list", "deg", "The amplitudes of the period table, in degrees.")
Amplitudes = Annotated[str | None, typer.Option(metavar="X,X,...", help=AMPLITUDES.meaning)]


@scenario_flags(equations="makes no difference here: both are run")
def compare(
    file: File = None,
    amplitudes: Amplitudes = None,
    out: Out = None,
    json: Json = False,
    **flags: Any,
) -> None:
    """Run the linear model beside the nonlinear one, and tabulate their periods.

    For example: cradle-sym compare --angles -60 --amplitudes 5,15,30
    """
    # Leaning balls that are lifted together under the linear gap would overlap under the exact one.
    scenario = load_with_flags(file, given(flags))._with_keys({"equations": "nonlinear"})
    radians = None if amplitudes is None else np.radians(converted(AMPLITUDES, amplitudes))
    folder = None if out is None else output.output_folder(out)

    from cradle_sym.analysis import comparison

    result = comparison.compare(
        scenario.model,
        scenario._given_q0,
        scenario.v0,
        amplitudes=radians,
        **scenario._run_options(),
    )
    if not json:
        print(_summary(result), flush=True)
    for name, run in _runs(result).items():
        output.print_warnings(f"{name}: {warning}" for warning in run.warnings)
    if folder:
        _write(result, folder)
    if json:
        runs = {name: run_json(run) for name, run in _runs(result).items()}
        output.print_json(result.summary() | runs)


def _runs(result: "Comparison") -> dict[str, Run]:
    return {"linear": result.linear, "nonlinear": result.nonlinear}


def _summary(result: "Comparison") -> str:
    from cradle_sym.analysis.motion import leading_coordinate

    linear, nonlinear = _runs(result).values()
    apart = np.abs(linear.q - nonlinear.q)
    row, ball = np.unravel_index(np.argmax(apart), apart.shape)
    facts = [_facts(run) for run in (linear, nonlinear)]
    parts = [
        cradle_heading(nonlinear.model),
        output.table(
            [f"over {linear.t[-1]:g} s", "linear", "nonlinear"],
            [[name, *(fact[name] for fact in facts)] for name in facts[0]],
        ),
        f"The angles differ by up to {math.degrees(apart[row, ball]):.3g} deg "
        f"(ball {ball + 1}, at {linear.t[row]:.4g} s).",
    ]
    if result.period:
        title = f"Period of ball {leading_coordinate(nonlinear) + 1}, swinging alone and undamped"
        parts.append(f"{title}\n{_period_table(result)}")
    return "\n\n".join(parts)


def _facts(run: Run) -> dict[str, str]:
    impacts = {
        "impacts": f"{run.impact_count:,}",
        "first impact (s)": f"{run.impacts['t'][0]:.5g}" if len(run.impacts) else "none",
    }
    return (impacts if run.model.balls > 1 else {}) | {
        "energy at the start (J)": f"{run.energy.total[0]:.5g}",
        "energy at the end (J)": f"{run.energy.total[-1]:.5g}",
    }


def _period_table(result: "Comparison") -> str:
    rows = [
        [
            f"{math.degrees(row.amplitude):.10g}",
            f"{row.linear:#.7g}",
            f"{row.nonlinear:#.7g}",
            f"{row.nonlinear / row.linear - 1:z.3%}",
        ]
        for row in result.period
    ]
    return output.table(["amplitude (deg)", "linear (s)", "nonlinear (s)", "longer by"], rows)


def _write(result: "Comparison", folder: Path) -> None:
    from cradle_sym.engine.tables import write_csv
    from cradle_sym.figures.plotting import plot
    from cradle_sym.figures.saving import save_figure

    paths = [folder / name for name in ("linear.csv", "nonlinear.csv", "period.csv", "compare.png")]
    result.linear.to_csv(paths[0])
    result.nonlinear.to_csv(paths[1])
    units = {"amplitude": "rad", "linear": "s", "nonlinear": "s"}
    write_csv(
        paths[2],
        [f"{name} ({unit})" for name, unit in units.items()],
        [np.array([getattr(row, name) for row in result.period]) for name in units],
    )
    save_figure(plot(result), paths[3])
    output.print_written(paths)
