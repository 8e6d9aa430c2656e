"""A run in a few lines that a student can read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

import cradle_sym
from cradle_sym.checks import counted
from cradle_sym.cli.output import ball_table

if TYPE_CHECKING:
    from cradle_sym.models.cradle.model import Cradle
    from cradle_sym.run import Run

MOST_PAIRS = 4  # that get a line each
NO_FORCE = 1e-9  # of the lightest ball's weight


def run_json(run: Run) -> dict[str, Any]:
    first = cradle_sym.first_collision(run)
    return run.summary() | {"first_collision": first and first.summary()}


def run_summary(run: Run) -> str:
    cradle = run.model
    law = f", {cradle.contact} contact" if cradle.balls > 1 else ""
    parts = [
        f"{cradle_heading(cradle)}\n{cradle.equations.capitalize()} equations{law}, "
        f"{run.t[-1] - run.t[0]:g} s." + (f" {impact_sentence(run)}" if cradle.balls > 1 else ""),
        ball_table(
            {
                "start (deg)": np.degrees(run.q[0]),
                "end (deg)": np.degrees(run.q[-1]),
                "end rate (deg/s)": np.degrees(run.v[-1]),
            }
        ),
        _first_collision(run),
        _lasting_contacts(run),
        _ledger(run),
    ]
    return "\n\n".join(filter(None, parts))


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


def impact_sentence(run: Run) -> str:
    if not len(run.impacts):
        return "No impacts."
    return f"{counted(run.impact_count, 'impact')}, the first at {run.impacts['t'][0]:.4g} s."


def _first_collision(run: Run) -> str:
    first = cradle_sym.first_collision(run)
    if first is None:
        return ""
    before, after = first.before, first.after
    # Opposite momenta cancel only to rounding, which must not read as a result.
    total_mass = run.model._each("mass").sum()
    noise = run.tolerance * np.sqrt(2 * total_mass * before.kinetic_energy)
    momenta = [side.momentum * (abs(side.momentum) > noise) for side in (before, after)]
    lasted = f" ({after.t - before.t:.3g} s long)" if after.t > before.t else ""
    return (
        f"{'First collision' + lasted:<34}{'before':>10}{'after':>12}\n"
        f"  {'horizontal momentum (kg m/s)':<30}{momenta[0]:z12.5g}{momenta[1]:z12.5g}\n"
        f"  {'kinetic energy (J)':<30}{before.kinetic_energy:12.5g}{after.kinetic_energy:12.5g}"
    )


def _lasting_contacts(run: Run) -> str:
    """The contacts that carry a force. Balls that merely touch are left out."""
    weight = run.model._each("mass").min() * run.model.gravity
    lines = _longest_push(run, NO_FORCE * weight) + _final_pushes(run, NO_FORCE * weight)
    return "\n".join(["Lasting contacts", *lines]) if lines else ""


def _longest_push(run: Run, least: float) -> list[str]:
    log = run.contacts[~np.isnan(run.contacts["opened"])]
    first = np.searchsorted(run.t, log["closed"], side="right")
    last = np.searchsorted(run.t, log["opened"])
    seen = np.flatnonzero(last > first + 1)  # on two rows or more, unlike an elastic impact
    for i in seen[np.argsort((log["closed"] - log["opened"])[seen], kind="stable")]:
        k, closed, opened = log[i]
        if (force := run.forces[first[i] : last[i], k].max()) > least:
            return [
                f"  the longest that let go: balls {k + 1} and {k + 2}, "
                f"from {closed:.4g} s to {opened:.4g} s, with up to {force:.3g} N"
            ]
    return []


def _final_pushes(run: Run, least: float) -> list[str]:
    forces = run.forces[-1]
    pressed = np.flatnonzero(forces > least)
    if len(pressed) > MOST_PAIRS:
        return [f"  at the end: {len(pressed):,} pairs push, with up to {forces.max():.4g} N"]
    since = dict(run.contacts[np.isnan(run.contacts["opened"])][["contact", "closed"]].tolist())
    return [
        f"  at the end: balls {k + 1} and {k + 2} push with {forces[k]:.4g} N"
        + (f", in contact since {since[k]:.4g} s" if k in since else "")
        for k in pressed
    ]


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
