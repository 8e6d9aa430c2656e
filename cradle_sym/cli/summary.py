"""A run in a few lines that a student can read."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from cradle_sym.cli.output import ball_table, counted

if TYPE_CHECKING:
    from cradle_sym.engine.run import Run
    from cradle_sym.models.cradle import Cradle


def run_summary(run: Run) -> str:
    cradle = run.model
    law = f", {cradle.contact} contact" if cradle.balls > 1 else ""
    parts = [
        f"{cradle_heading(cradle)}\n{cradle.equations.capitalize()} equations{law}, "
        f"{run.t[-1] - run.t[0]:g} s." + (f" {_impacts(run)}" if cradle.balls > 1 else ""),
        ball_table(
            {
                "start (deg)": np.degrees(run.q[0]),
                "end (deg)": np.degrees(run.q[-1]),
                "end rate (deg/s)": np.degrees(run.v[-1]),
            }
        ),
        _ledger(run),
    ]
    return "\n\n".join(parts)


def cradle_heading(cradle: Cradle) -> str:
    """What was simulated, so that a value that was misread shows at once."""
    sizes = f"mass {_span(cradle.mass)} kg, length {_span(cradle.length)} m"
    if cradle.balls == 1:
        return f"One pendulum: {sizes}."
    spacing = f"gap {_span(cradle.gap)} m" if np.any(cradle.gap) else "touching"
    return f"{cradle.balls:,} balls: {sizes}, {spacing}, restitution {_span(cradle.restitution)}."


def _span(values: float | tuple[float, ...]) -> str:
    least, most = np.min(values), np.max(values)
    return f"{least:g}" if least == most else f"{least:g} to {most:g}"


def _impacts(run: Run) -> str:
    if not len(run.impacts):
        return "No impacts."
    return f"{counted(run.impact_count, 'impact')}, the first at {run.impacts['t'][0]:.4g} s."


def _ledger(run: Run) -> str:
    energy = run.summary()["energy"]
    rows = {
        "at the start": energy["initial"],
        "lost in impacts": energy["lost_in_impacts"],
        "lost to damping": energy["lost_to_damping"],
        "at the end": energy["final"],
    }
    lines = ["Energy"]
    for name, joules in rows.items():
        share = f"{joules / energy['initial']:z8.1%}" if energy["initial"] > 0 else ""
        lines.append(f"  {name:<16}{joules:z12.5g} J{share}")
    lines.append(f"  {'numerical error':<16}{abs(energy['residual']):12.1e} J")
    return "\n".join(lines)
