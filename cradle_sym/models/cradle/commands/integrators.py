"""`cradle-sym compare --integrators`."""

import math
from pathlib import Path
from typing import Any

from cradle_sym.cli import output
from cradle_sym.cli.figure_flags import Drawing
from cradle_sym.csv_tables import write_csv
from cradle_sym.models.cradle.analysis import integrators
from cradle_sym.models.cradle.analysis.fixed_step import NAMES
from cradle_sym.models.cradle.analysis.integrators import IntegratorComparison
from cradle_sym.models.cradle.console import cradle_heading
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.scenario.scenario import Scenario


def compare_integrators(
    scenario: Scenario[Cradle], step: float | None, drawing: Drawing | None, json: bool
) -> None:
    options: dict[str, Any] = {"duration": scenario.span, "tolerance": scenario.tolerance}
    study = integrators.compare_integrators(
        scenario.model, scenario.q0, scenario.v0, step=step, **options
    )
    if not json:
        print(f"{_heading(study)}\n\n{_drifts(study)}\n\n{_errors(study)}", flush=True)
    output.print_warnings(study.adaptive.warnings)
    if drawing:
        tables = _write_tables(study, drawing.folder)
        output.print_written(tables + drawing.plots(study, "integrators"))
    if json:
        output.print_json(study.summary())


def _heading(study: IntegratorComparison) -> str:
    run = study.adaptive
    rate = f" at {math.degrees(run.v[0, 0]):.6g} deg/s" if run.v[0, 0] else ""
    start = f"Nonlinear and undamped, from {math.degrees(run.q[0, 0]):.6g} deg{rate}."
    return f"{cradle_heading(run.model)}\n{start}"


def _drifts(study: IntegratorComparison) -> str:
    drifts = {NAMES[key]: method.drift for key, method in study.methods.items()}
    drifts["Adaptive"] = study.adaptive_drift
    rows = [[name, f"{one[-1]:+.2e}", f"{abs(one).max():.2e}"] for name, one in drifts.items()]
    title = (
        f"Energy drift, E/E0 - 1, over {study.adaptive.t[-1]:g} s at a step of {study.step:.3g} s"
    )
    return f"{title}\n{output.table(['method', 'at the end', 'largest'], rows)}"


def _errors(study: IntegratorComparison) -> str:
    methods = study.methods.values()
    rows = [
        [f"{step:.3g}", *(f"{math.degrees(method.errors[i]):.2e}" for method in methods)]
        for i, step in enumerate(study.steps)
    ]
    rows.append(["order", *("-" if one.order is None else f"{one.order:.2f}" for one in methods)])
    return (
        "Largest error in the phase plane (deg) over one period, and the measured order\n"
        f"{output.table(['step (s)', *(NAMES[key] for key in study.methods)], rows)}\n"
        f"The adaptive method, at a tolerance of {study.adaptive.tolerance:g}, "
        f"is off by {math.degrees(study.adaptive_error):.1e} deg."
    )


def _write_tables(study: IntegratorComparison, folder: Path) -> list[Path]:
    paths = [folder / "integrator-drift.csv", folder / "integrator-errors.csv"]
    keys, methods = list(study.methods), list(study.methods.values())
    write_csv(paths[0], ["t (s)", *keys], [methods[0].t, *(method.drift for method in methods)])
    header = ["step (s)", *(f"{key} (rad)" for key in keys)]
    write_csv(paths[1], header, [study.steps, *(method.errors for method in methods)])
    return paths
