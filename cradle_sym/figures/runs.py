"""The figures of one run."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.cones import friction_figure, why_no_friction
from cradle_sym.figures.coordinates import draw_columns, draw_map
from cradle_sym.figures.energies import draw_ledger, draw_residual
from cradle_sym.figures.forces import forces_figure
from cradle_sym.figures.modes import mode_panels, modes_figure, why_no_modes
from cradle_sym.figures.names import MOST_LINES, Names
from cradle_sym.figures.oscillations import peaks_figure, spectrum_figure
from cradle_sym.figures.phases import phase_figure
from cradle_sym.figures.sections import section_figure, why_no_section
from cradle_sym.run import Run

Draw = Callable[[Run[Any], Any], Figure]  # from a run and its Names
Panels = Callable[[Run[Any], Any], Sequence[style.Panel]]


def stacked(*parts: Panels) -> Draw:
    """Their panels, one above the other, against time."""

    def figure(run: Run, names: Names) -> Figure:
        panels = [panel for part in parts for panel in part(run, names)]
        return style.stack(panels, names.title(), names.time)

    return figure


def unless_selected(own: Panels, plain: Panels) -> Panels:
    """A kind's own panels give way to plain ones of the columns that the user has chosen."""
    return lambda run, names: (plain if names.selected else own)(run, names)


def coordinate_panels(run: Run, names: Names) -> list[style.Panel]:
    return _panels(run, names, names.groups())


def velocity_panels(run: Run, names: Names) -> list[style.Panel]:
    names = names.as_velocities()
    return _panels(run, names, names.groups(velocities=True))


def energy_panels(run: Run, names: Names) -> list[style.Panel]:
    return [
        *mode_panels(run, names),
        (partial(draw_ledger, run=run, names=names), 2.4),
        (partial(draw_residual, run=run, names=names), 0.9),
    ]


def _panels(run: Run, names: Names, groups: list[list[int]]) -> list[style.Panel]:
    panels: list[style.Panel] = []
    height = names.panel_height(3.0)
    for group in groups:
        panels.append((partial(draw_columns, run=run, names=names, group=group), height))
        if len(group) > MOST_LINES:
            panels.append((partial(draw_map, run=run, names=names, group=group), 2.4))
    return panels


def _energy_figure(run: Run, names: Names) -> Figure:
    title = names.say("Energy ledger", "能量收支")
    return style.stack(energy_panels(run, names), title, names.time)


OF_A_RUN: dict[str, Draw] = {
    "overview": stacked(coordinate_panels, energy_panels),
    "angles": stacked(coordinate_panels),
    "energy": _energy_figure,
    "forces": forces_figure,
    "phase": lambda run, names: phase_figure({"": run}, names),
    "spectrum": spectrum_figure,
    "peaks": peaks_figure,
    "velocities": stacked(velocity_panels),
}


class Occasional(NamedTuple):
    """A figure that only some runs have."""

    draw: Draw
    why_not: Callable[[Run[Any]], str]  # empty if a run has it


OF_SOME_RUNS = {
    "modes": Occasional(modes_figure, why_no_modes),
    "friction": Occasional(friction_figure, why_no_friction),
    "poincare": Occasional(lambda run, names: section_figure([run], names), why_no_section),
}
