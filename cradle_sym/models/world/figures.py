"""The figures of a world's run: of a few bodies each by name, and of many their range."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.figures import style
from cradle_sym.figures.catalogue import Figures
from cradle_sym.figures.forces import LINES
from cradle_sym.figures.letters import as_text
from cradle_sym.figures.names import MOST_LINES, Names
from cradle_sym.figures.runs import (
    OF_A_RUN,
    coordinate_panels,
    energy_panels,
    stacked,
    unless_selected,
    velocity_panels,
)
from cradle_sym.figures.vectors import vector_panel
from cradle_sym.models.world.model import World
from cradle_sym.quantities import Array
from cradle_sym.run import Run


def _panel(run: Run[World], names: Names, values: Array, label: str, least: float) -> style.Panel:
    """`values` has a column for each body. The axis spans at least so much, to hide rounding."""

    def draw(axes: Axes) -> None:
        world = run.model
        if len(world.moving) <= MOST_LINES:
            for i, column, (colour, dashes) in zip(world.moving, values.T, cycle(LINES)):
                name = as_text(world.names[i])
                axes.plot(run.t, column, dashes, color=colour, linewidth=1.2, label=name)
        else:
            low, high, every = values.min(axis=1), values.max(axis=1), names.say("All", "全部")
            axes.fill_between(run.t, low, high, color=style.GREY, alpha=0.5, lw=0, label=every)
            axes.plot(run.t, values.mean(axis=1), color=style.BLUE, label=names.say("Mean", "平均"))
        axes.update_datalim([(run.t[0], values.min() + least)])
        style.finish(axes, label)

    return draw, 1.9


def _size(run: Run[World]) -> float:
    """A length that is too small to see."""
    return 1e-4 * run.model.bodies[run.model.moving[0]].geometry.inner


def _places(run: Run[World], names: Names) -> list[style.Panel]:
    centres = run.q.reshape(len(run.t), -1, 7)[..., :3]
    moved = np.linalg.norm(centres - centres[0], axis=2)
    return [
        _panel(run, names, centres[..., 2], names.say("Height z (m)", "高度 z (m)"), _size(run)),
        _panel(
            run, names, moved, names.say("Distance from\nthe start (m)", "位移 (m)"), _size(run)
        ),
    ]


def _speeds(run: Run[World], names: Names) -> list[style.Panel]:
    speeds = np.linalg.norm(run.v.reshape(len(run.t), -1, 2, 3), axis=3)
    return [
        _panel(run, names, speeds[..., 0], names.say("Speed (m/s)", "速率 (m/s)"), _size(run)),
        _panel(run, names, speeds[..., 1], names.say("Spin (rad/s)", "角速度 (rad/s)"), 1e-4),
    ]


def _momenta(run: Run[World], names: Names) -> list[style.Panel]:
    world, say = run.model, names.say
    mass = sum(world.bodies[i].mass for i in world.moving)
    size = mass * max(float(np.sqrt(2 * run.energy.kinetic.max() / mass)), 1.0)
    turning = say("Angular momentum about\nthe origin (kg m²/s)", "对原点的角动量\n(kg m²/s)")
    linear = say("Momentum (kg m/s)", "动量 (kg m/s)")
    return [
        vector_panel(run.t, world.linear_momentum(run), linear, size, 2.4),
        vector_panel(run.t, world.angular_momentum(run), turning, size * 1e4 * _size(run), 2.4),
    ]


class WorldNames(Names[World]):
    def representatives(self) -> list[int]:
        return [leading_coordinate(self.run)]

    def subject(self) -> str:
        count = len(self.run.model.moving)
        return self.say(
            f"{count:,} moving {'body' if count == 1 else 'bodies'}", f"{count:,} 个运动物体"
        )


class WorldFigures(Figures):
    names = WorldNames
    of_run = OF_A_RUN | {
        "overview": stacked(unless_selected(_places, coordinate_panels), energy_panels),
        "angles": stacked(unless_selected(_places, coordinate_panels)),
        "velocities": stacked(unless_selected(_speeds, velocity_panels)),
        "momentum": stacked(_momenta),
    }
