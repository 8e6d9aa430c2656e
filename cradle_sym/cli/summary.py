"""What the commands print and write of a run, for any model."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic

import numpy as np

from cradle_sym import kinds
from cradle_sym.analysis import modes
from cradle_sym.analysis.columns import ends_of, ledger_of
from cradle_sym.checks import counted
from cradle_sym.cli.output import MOST_ROWS, table
from cradle_sym.errors import InputError
from cradle_sym.model import M, Model
from cradle_sym.run import Run

if TYPE_CHECKING:
    from cradle_sym.cli.figure_flags import Drawing
    from cradle_sym.scenario.scenario import Scenario

LEDGER = {
    "initial": "at the start",
    "work": "work done",
    "lost_in_impacts": "lost in impacts",
    "lost_to_damping": "lost to damping",
    "lost_to_friction": "lost to friction",
    "lost_to_solver": "solver's error",
    "final": "at the end",
}
ONLY_IF_ANY = ("lost_to_friction", "lost_to_solver")  # most models can have neither
MOST_NAMED = 12  # parameters in a heading


class Summary(Generic[M]):
    """How one kind of model appears on the command line."""

    plots: ClassVar[tuple[str, ...]] = ("overview", "phase", "spectrum", "peaks")  # by default
    coordinates: ClassVar[str] = "coordinates"  # what they are called together

    def __init__(self, model: M) -> None:
        self.model = model

    def heading(self) -> str:
        """What was simulated, so that a value that was misread shows at once."""
        return f"A {self.model.noun}{self.values()}."

    def values(self) -> str:
        named = _named(self.model, self.model.parameters)
        more = [f"and {len(named) - MOST_NAMED} more"] * (len(named) > MOST_NAMED)
        return ": " * bool(named) + ", ".join(named[:MOST_NAMED] + more)

    def name(self, i: int) -> str:
        """Of a coordinate, within a sentence."""
        return self.model.coordinates[i].name

    def text(self, run: Run[M]) -> str:
        """A few lines that a student can read."""
        parts = [f"{self.heading()}\n{span_sentence(run)}", _states(run), _pushes(run), ledger(run)]
        return "\n\n".join(filter(None, parts))

    def whole_text(self, run: Run[M]) -> str:
        """With what any kind says of friction and events."""
        return "\n\n".join(filter(None, [self.text(run), _sticking(run), _events(run)]))

    def usual_plots(self, run: Run[M]) -> list[str]:
        rough, eventful = bool(run.friction_contacts), len(run.events) > 1
        return [*self.plots, *["modes", "friction"] * rough, *["poincare"] * eventful]

    def json(self, run: Run[M]) -> dict[str, Any]:
        return run.summary()

    def write_tables(self, run: Run[M], folder: Path) -> list[Path]:
        paths = [folder / "trajectory.csv", folder / "impacts.csv"]
        run.to_csv(paths[0])
        run.impacts_to_csv(paths[1])
        for name, write, wanted in (
            ("sticking.csv", run.sticking_to_csv, run.friction_contacts),
            ("events.csv", run.events_to_csv, len(run.events)),
        ):
            if wanted or (folder / name).exists():  # an earlier run's must not pass for this one's
                paths.append(folder / name)
                write(paths[-1])
        return paths

    def compare_integrators(
        self, scenario: Scenario[M], step: float | None, drawing: Drawing | None, json: bool
    ) -> None:
        raise InputError(
            f"--integrators is not for a {self.model.noun}: it sets textbook methods against the "
            "known period of one pendulum. Leave it out, or leave out the file."
        )


def summary_of(model: M) -> Summary[M]:
    return kinds.part(model.kind, "summary", Summary)(model)


def added_sentence(model: Model) -> str:
    """For a heading that does not list every parameter."""
    named = _named(model, model.added_parameters)
    return f" With {', '.join(named)}." * bool(named)


def _named(model: Model, values: Mapping[str, Any]) -> list[str]:
    """Those that are single numbers."""
    single = {name: x for name, x in values.items() if isinstance(x, float | int)}
    return [f"{name} = {x:g} {model.schema[name].unit}".strip() for name, x in single.items()]


def span_sentence(run: Run) -> str:
    span = f"From {run.t[0]:g} s to {run.t[-1]:g} s{', when an event stopped it' * run.stopped}."
    only_resets = not len(run.impacts) and _has_resets(run)
    return span if run.min_gap is None or only_resets else f"{span} {impact_sentence(run)}"


def _has_resets(run: Run) -> bool:
    """The ledger counts the kinetic energy that a reset takes with that of the impacts."""
    log = run.events
    return bool(
        len(log) and (np.any(log["v"] != log["v_after"]) or np.any(log["q"] != log["q_after"]))
    )


def impact_sentence(run: Run) -> str:
    if not len(run.impacts):
        return "No impacts."
    return f"{counted(run.impact_count, 'impact')}, the first at {run.impacts['t'][0]:.4g} s."


def ledger(run: Run, names: Mapping[str, str] | None = None, *, shares: bool = False) -> str:
    """`names` are the entries to show; by default both ends, and the others that are not zero."""
    energy = ledger_of(run)
    ends = ("initial", "final")
    names = names or {key: name for key, name in LEDGER.items() if energy[key] or key in ends}
    names = {key: name for key, name in names.items() if energy[key] or key not in ONLY_IF_ANY}
    if "lost_in_impacts" in names and _has_resets(run):
        names["lost_in_impacts"] = f"lost in {'impacts, ' * bool(len(run.impacts))}resets"
    lines, width = ["Energy"], max(16, *(len(name) + 1 for name in names.values()))
    for key, name in names.items():
        share = (
            f"{energy[key] / energy['initial']:z8.1%}" if shares and energy["initial"] > 0 else ""
        )
        lines.append(f"  {name:<{width}}{energy[key]:z12.5g} J{share}")
    lines.append(f"  {'numerical error':<{width}}{abs(energy['residual']):12.1e} J")
    return "\n".join(lines)


def _states(run: Run) -> str:
    ends = np.hstack((ends_of(run.q), ends_of(run.v))).T
    rows = [
        [str(x), *(f"{y:z.6g}" for y in pair)]
        for x, pair in zip(run.model.labels, ends, strict=True)
    ]
    if len(rows) > 2 * MOST_ROWS:
        rows[MOST_ROWS:-MOST_ROWS] = [["..."] * 3]
    return table(["", "start", "end"], rows)


def _sticking(run: Run) -> str:
    rows = []
    for place in modes.friction_places(run)[:MOST_ROWS]:
        spells, stuck, sliding, last = modes.times_at(run, place)
        rows.append([place.name[0], f"{spells:,}", f"{stuck:.6g}", f"{sliding:.6g}", last[0]])
    rows += [["..."] * 5] * (len(run.friction_contacts) > MOST_ROWS)
    header = ["", "times stuck", "sticking (s)", "sliding (s)", "at the end"]
    return table(header, rows) if rows else ""


def _events(run: Run) -> str:
    rows = [
        [f"Event {k + 1}", f"{len(times):,}", f"{times[0]:.6g}", f"{times[-1]:.6g}"]
        for k, times in modes.event_times(run).items()
    ]
    return table(["", "count", "first (s)", "last (s)"], rows) if rows else ""


def _pushes(run: Run) -> str:
    pressed = np.flatnonzero(run.forces[-1] > 0)
    if not len(pressed):
        return ""
    forces = ", ".join(f"{k + 1} with {run.forces[-1, k]:.5g}" for k in pressed[:MOST_ROWS])
    return f"Contacts that push at the end: {forces}{', ...' * (len(pressed) > MOST_ROWS)}."
