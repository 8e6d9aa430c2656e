"""The figures of a system's run. Nothing is known of its units, so none is shown."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from matplotlib.axes import Axes

from cradle_sym.analysis.columns import values_of
from cradle_sym.analysis.motion import states_with_impacts
from cradle_sym.figures import style
from cradle_sym.figures.catalogue import Figures
from cradle_sym.figures.forces import force_panels
from cradle_sym.figures.letters import as_symbols
from cradle_sym.figures.names import Names
from cradle_sym.figures.runs import OF_A_RUN, coordinate_panels, energy_panels, stacked
from cradle_sym.models.system.model import CompiledSystem
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_PANELS = 6  # with more coordinates than this, those of a like size share one
ALIKE = 10
NEGLIGIBLE = 1e-3  # of the momentum that the kinetic energy would give a coordinate


class SystemNames(Names[CompiledSystem]):
    unlike = True

    @cached_property
    def _symbols(self) -> list[str]:
        return as_symbols([label.name for label in self.labels[: self.count]])

    def name(self, i: int) -> str:
        name = self._symbols[i % self.count]
        return name if i < self.count else self.say(f"Rate of {name}", f"{name} 的变化率")

    def quantity(self, i: int) -> str:
        if [i] in self.groups(velocities=i >= self.count):
            return self.name(i)
        return self.member() if i < self.count else self.say("Rate", "变化率")

    def own_quantity(self, i: int) -> str:
        return self.name(i)

    def turns(self, i: int) -> bool:
        """Its name cannot tell. The forces repeat after a whole turn, and not after part of one."""
        if i >= self.count:
            return False
        (code, p), run = self.run.model.numbers, self.run
        rows = np.linspace(0, len(run.t) - 1, 7).astype(int)

        def forces(turn: float) -> Array:
            q = run.q[rows] + turn * (np.arange(self.count) == i)
            with np.errstate(all="ignore"):
                return np.array(code.evaluate("dynamics", run.t[rows], *q.T, *run.v[rows].T, *p))

        here = forces(0)
        noise = 1e-8 * np.abs(here).max()
        return bool(
            np.abs(forces(2 * np.pi) - here).max() <= noise < np.abs(forces(1) - here).max()
        )

    def contact_axis(self, english: str, chinese: str, unit: str) -> str:
        return self.say(english, chinese)

    def grouped(self, columns: Sequence[int]) -> list[list[int]]:
        if self.selected or len(columns) <= MOST_PANELS:
            return [[i] for i in columns]
        groups: list[list[int]] = []
        for i in columns:
            room = (g for g in groups if len(g) < MOST_PANELS and self._alike([*g, i]))
            if (group := next(room, None)) is None:
                groups.append(group := [])
            group.append(i)
        return groups

    def _alike(self, group: list[int]) -> bool:
        """Whether each would still be seen to move on an axis that holds them all."""
        values = values_of(self.run, group)
        return bool(np.ptp(values) <= ALIKE * np.ptp(values, axis=0).min())

    def representatives(self) -> list[int]:
        return list(range(self.count)) if self.count <= MOST_PANELS else super().representatives()

    def analysed(self) -> list[int]:
        return self.chosen()


def _momenta(run: Run[CompiledSystem], names: SystemNames) -> list[style.Panel]:
    """The generalised momentum of each coordinate: the Lagrangian's derivative by its rate."""
    names, (t, q, v) = names.as_coordinates(), states_with_impacts(run)
    momenta = run.model.numbers.momenta(t, q, v)
    # Or the rounding of a conserved momentum of zero would fill its panel.
    sizes = np.sqrt(run.energy.kinetic.max() * run.model.numbers.inertias(t[0], q[0]))

    def draw(i: int, axes: Axes) -> None:
        axes.plot(t, momenta[:, i], color=style.BLUE, linewidth=1.4)
        axes.update_datalim([(t[0], -NEGLIGIBLE * sizes[i]), (t[0], NEGLIGIBLE * sizes[i])])
        name = names.name(i)
        style.finish(axes, names.say(f"Momentum of {name}", f"{name} 的广义动量"))

    return [(partial(draw, i), names.panel_height(3.0)) for i in names.chosen()]


class SystemFigures(Figures):
    names = SystemNames
    of_run = OF_A_RUN | {
        "overview": stacked(coordinate_panels, force_panels, energy_panels),
        "momentum": stacked(_momenta),
    }
