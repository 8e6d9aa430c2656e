"""The figures of a rigid body's run. Its vectors are drawn by their components."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from cradle_sym.analysis.motion import leading_coordinate, states_with_impacts
from cradle_sym.figures import style
from cradle_sym.figures.catalogue import Figures
from cradle_sym.figures.forces import draw_impulses, force_panels, forces_figure
from cradle_sym.figures.names import Names
from cradle_sym.figures.runs import (
    OF_A_RUN,
    coordinate_panels,
    energy_panels,
    stacked,
    unless_selected,
    velocity_panels,
)
from cradle_sym.figures.vectors import ROUNDING, vector_panel
from cradle_sym.models.body.model import RigidBody
from cradle_sym.run import Run

SPIN = ("Angular velocity in\nbody axes (rad/s)", "体坐标系中的\n角速度 (rad/s)")
STEADY = 1e-4  # of the angular velocity: a shorter path is drawn as a point


def _motion(run: Run[RigidBody], names: Names) -> list[style.Panel]:
    (t, q, v), say, size = states_with_impacts(run), names.say, run.model.extent
    centre = vector_panel(t, q[:, :3], say("Centre of mass (m)", "质心位置 (m)"), size)
    return [
        *([centre] if np.ptp(q[:, :3], axis=0).max() > ROUNDING * size else []),
        vector_panel(t, q[:, 3:], say("Quaternion", "四元数")),
        vector_panel(t, v[:, 3:], say(*SPIN), abs(v[:, :3]).max() / size),
    ]


def _velocities(run: Run[RigidBody], names: Names) -> list[style.Panel]:
    (t, _, v), size = states_with_impacts(run), run.model.extent
    speed, spin = abs(v[:, :3]).max(), abs(v[:, 3:]).max()
    label = names.say("Velocity of the\ncentre (m/s)", "质心速度 (m/s)")
    return [
        vector_panel(t, v[:, :3], label, spin * size, 2.4),
        vector_panel(t, v[:, 3:], names.say(*SPIN), speed / size, 2.4),
    ]


def _pivot(run: Run[RigidBody], names: Names) -> list[style.Panel]:
    label = names.say("Force of the pivot (N)", "支点约束力 (N)")
    return [] if run.model.pivot is None else [vector_panel(run.t, run.constraint_forces, label)]


def _momenta(run: Run[RigidBody], names: Names) -> list[style.Panel]:
    body, say = run.model, names.say
    about, chinese = ("centre", "质心") if body.pivot is None else ("pivot", "支点")
    linear, angular = body.linear_momentum(run), body.angular_momentum(run, about)
    turning = say(f"Angular momentum about\nthe {about}", f"对{chinese}的角动量\n")
    return [
        vector_panel(run.t, values, label, size, 2.4)
        for values, label, size in (
            (linear, say("Momentum (kg m/s)", "动量 (kg m/s)"), abs(angular).max() / body.extent),
            (angular, f"{turning} (kg m²/s)", abs(linear).max() * body.extent),
        )
    ]


def _forces(run: Run[RigidBody], names: Names) -> Figure:
    if run.model.pivot is None:
        return forces_figure(run, names)
    panels = force_panels(run, names)[: int(run.forces.any())] + _pivot(run, names)
    if len(run.impacts):
        panels.append((partial(draw_impulses, run=run, names=names), 2.0))
    return style.stack([(draw, 2.4) for draw, _ in panels], names.title(), names.time)


def _polhode(run: Run[RigidBody], names: Names) -> Figure:
    """The path of the angular velocity through the body, seen along each axis."""
    if names.selected:
        return OF_A_RUN["phase"](run, names)
    spin, figure = states_with_impacts(run)[2][:, 3:], style.new_figure(style.WIDTH, 3.5)
    middle, span = (spin.min(axis=0) + spin.max(axis=0)) / 2, np.ptp(spin, axis=0).max()
    reach = 0.55 * span if span > STEADY * abs(spin).max() else abs(spin).max() or 1.0
    for axes, pair in zip(figure.subplots(1, 3), ([0, 1], [0, 2], [1, 2]), strict=True):
        across, up = (rf"$\omega_{'xyz'[i]}$ (rad/s)" for i in pair)
        axes.plot(*spin[:, pair].T, color=style.BLUE, linewidth=0.9)
        axes.plot(*spin[0, pair], "o", color=style.BLACK, label=names.say("Start", "起点"))
        style.finish(axes, up, legend=False)
        xlim, ylim = ((middle[i] - reach, middle[i] + reach) for i in pair)
        axes.set(xlabel=across, xlim=xlim, ylim=ylim, aspect="equal")
    figure.suptitle(names.say("Angular velocity in body axes", "体坐标系中的角速度"))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", frameon=False)
    return figure


class BodyNames(Names[RigidBody]):
    def representatives(self) -> list[int]:
        return [leading_coordinate(self.run)]

    def subject(self) -> str:
        return self.say("Rigid body", "刚体")


class BodyFigures(Figures):
    names = BodyNames
    of_run = OF_A_RUN | {
        "overview": stacked(unless_selected(_motion, coordinate_panels), _pivot, energy_panels),
        "angles": stacked(unless_selected(_motion, coordinate_panels)),
        "forces": _forces,
        "phase": _polhode,
        "velocities": stacked(unless_selected(_velocities, velocity_panels)),
        "momentum": stacked(_momenta),
    }
