"""The figures of one run."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.coordinates import MOST_LINES, draw_map, draw_positions
from cradle_sym.figures.energies import draw_ledger, draw_residual
from cradle_sym.figures.forces import force_panels, forces_figure
from cradle_sym.figures.names import Names, SystemNames
from cradle_sym.figures.oscillations import peaks_figure, spectrum_figure
from cradle_sym.figures.phases import phase_figure
from cradle_sym.run import Run


def _overview(run: Run, names: Names) -> Figure:
    forces = force_panels(run, names) if isinstance(names, SystemNames) else []
    panels = _positions(run, names) + forces + energy_panels(run, names)
    return style.stack(panels, names.title(), names.time)


def _positions_figure(run: Run, names: Names) -> Figure:
    return style.stack(_positions(run, names), names.title(), names.time)


def _energy_figure(run: Run, names: Names) -> Figure:
    return style.stack(
        energy_panels(run, names), names.say("Energy ledger", "能量收支"), names.time
    )


def _positions(run: Run, names: Names) -> list[style.Panel]:
    panels: list[style.Panel] = []
    height = names.panel_height(3.0)
    for group in names.groups():
        panels.append((partial(draw_positions, run=run, names=names, group=group), height))
        if len(group) > MOST_LINES:
            panels.append((partial(draw_map, run=run, names=names, group=group), 2.4))
    return panels


def energy_panels(run: Run, names: Names) -> list[style.Panel]:
    return [
        (partial(draw_ledger, run=run, names=names), 2.4),
        (partial(draw_residual, run=run, names=names), 0.9),
    ]


KINDS: dict[str, Callable[[Run, Names], Figure]] = {
    "overview": _overview,
    "angles": _positions_figure,
    "energy": _energy_figure,
    "forces": forces_figure,
    "phase": lambda run, names: phase_figure({"": run}, names),
    "spectrum": spectrum_figure,
    "peaks": peaks_figure,
}
