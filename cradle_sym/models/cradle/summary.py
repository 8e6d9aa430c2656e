"""A cradle's run in a few lines that a student can read."""

from typing import Any

import numpy as np

from cradle_sym.cli.figure_flags import Drawing
from cradle_sym.cli.summary import LEDGER, Summary, added_sentence, impact_sentence, ledger
from cradle_sym.models.cradle.analysis.first_collision import first_collision
from cradle_sym.models.cradle.console import ball_table, cradle_heading
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario

MOST_PAIRS = 4  # that get a line each
NO_FORCE = 1e-9  # of the lightest ball's weight


class CradleSummary(Summary[Cradle]):
    coordinates = "angles"

    def heading(self) -> str:
        return cradle_heading(self.model) + added_sentence(self.model)

    def name(self, i: int) -> str:
        return f"ball {i + 1}"

    def text(self, run: Run[Cradle]) -> str:
        cradle, several = self.model, self.model.balls > 1
        law = f", {cradle.contact} contact" * several
        angles = {"start (deg)": run.q[0], "end (deg)": run.q[-1], "end rate (deg/s)": run.v[-1]}
        parts = [
            f"{self.heading()}\n{cradle.equations.capitalize()} equations{law}, "
            f"{run.t[-1] - run.t[0]:g} s." + f" {impact_sentence(run)}" * several,
            ball_table({name: np.degrees(values) for name, values in angles.items()}),
            _first_collision(run),
            _lasting_contacts(run),
            ledger(run, {key: name for key, name in LEDGER.items() if key != "work"}, shares=True),
        ]
        return "\n\n".join(filter(None, parts))

    def json(self, run: Run[Cradle]) -> dict[str, Any]:
        first = first_collision(run)
        return run.summary() | {"first_collision": first and first.summary()}

    def compare_integrators(
        self, scenario: Scenario[Cradle], step: float | None, drawing: Drawing | None, json: bool
    ) -> None:
        from cradle_sym.models.cradle.commands.integrators import compare_integrators

        compare_integrators(scenario, step, drawing, json)


def _first_collision(run: Run[Cradle]) -> str:
    first = first_collision(run)
    if first is None:
        return ""
    before, after = first.before, first.after
    # Opposite momenta cancel only to rounding, which must not read as a result.
    total_mass = run.model.each("mass").sum()
    noise = run.tolerance * np.sqrt(2 * total_mass * before.kinetic_energy)
    momenta = [side.momentum * (abs(side.momentum) > noise) for side in (before, after)]
    lasted = f" ({after.t - before.t:.3g} s long)" if after.t > before.t else ""
    return (
        f"{'First collision' + lasted:<34}{'before':>10}{'after':>12}\n"
        f"  {'horizontal momentum (kg m/s)':<30}{momenta[0]:z12.5g}{momenta[1]:z12.5g}\n"
        f"  {'kinetic energy (J)':<30}{before.kinetic_energy:12.5g}{after.kinetic_energy:12.5g}"
    )


def _lasting_contacts(run: Run[Cradle]) -> str:
    """The contacts that carry a force. Balls that merely touch are left out."""
    weight = run.model.each("mass").min() * run.model.gravity
    lines = _longest_push(run, NO_FORCE * weight) + _final_pushes(run, NO_FORCE * weight)
    return "\n".join(["Lasting contacts", *lines]) if lines else ""


def _longest_push(run: Run[Cradle], least: float) -> list[str]:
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


def _final_pushes(run: Run[Cradle], least: float) -> list[str]:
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
